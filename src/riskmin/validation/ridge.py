"""Choosing ridge's λ by cross-validation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Matrix, Seed, Vector, as_flag
from riskmin.inputs.data import Data, check_data, check_lams
from riskmin.linear.result import Fit
from riskmin.linear.ridge import default_lams, unpenalised
from riskmin.numerics.centering import Centered, center
from riskmin.numerics.moments import Moments
from riskmin.numerics.spectrum import (
    decompose,
    factor_gram,
    factor_kernel,
    shrink,
)
from riskmin.penalties import L2
from riskmin.progress import progress
from riskmin.solvers.squared.leave_one_out import leave_one_out_errors
from riskmin.validation.curve import Curve, best_index, lower_lams
from riskmin.validation.folds import FoldsLike, make_folds
from riskmin.validation.held_out import Fold, hold_out, measure_folds


def ridge_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    folds: FoldsLike = 10,
    intercept: bool = True,
    standardize: bool = False,
    rng: Seed = 0,
) -> Curve[Fit]:
    """Choose the λ in ‖y − Xw − b‖² + λ‖w‖² with the least held-out squared error.

    The errors are those that ``cross_validate`` gives for ``ridge`` at each λ.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lams : array_like of shape (k,), optional
        The penalties to try, in any order. By default those of ``ridge_path``, and
        smaller ones if the error is still falling at the last of them.
    folds : int, "loo" or array_like of shape (n,), default 10
        A number of shuffled folds, leave-one-out, or a fold label per row.
        Leave-one-out costs about one fit, unless ``standardize`` rescales each fold.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        Each fold is scaled by its training rows alone.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    Curve
        The error at each λ, in the order of ``lams``; ``best_lam`` and
        ``one_se_lam``; and the ``fit`` to all rows at ``best_lam``.

    Examples
    --------
    >>> import riskmin as rm
    >>> X, y = rm.datasets.longley()
    >>> lams = [0.0001, 0.001, 0.01, 0.1]
    >>> rm.ridge_cv(X, y, lams, folds="loo", standardize=True).best_lam
    0.001
    """
    data = check_data(X, y)
    grid = None if lams is None else check_lams(lams)
    split = make_folds(folds, X, y, rng=rng)
    intercept = as_flag(intercept, "intercept")
    options = {"intercept": intercept, "standardize": standardize}
    total, held_out = measure_folds(data, split)
    spectrum = decompose(data, moments=total, **options)
    if grid is None:
        grid = default_lams(spectrum.singular_values)

    scorer = _FoldScorer(data, grid, **options)
    if split.leaves_one_out and not standardize:
        errors, refit = leave_one_out_errors(
            spectrum, data.y, grid, intercept=intercept
        )
        for row in progress(refit, "Rows"):
            errors[:, row] = scorer(hold_out(data, np.array([row]), total))
        if not isinstance(folds, str):
            errors = errors[:, np.concatenate(list(split.tests()))]
    else:
        shown = progress(held_out, "Folds", total=len(split))
        errors = np.column_stack([scorer(fold) for fold in shown])

    if lams is None and (longer := lower_lams(grid, errors)) is not None:
        return ridge_cv(
            X,
            y,
            longer,
            folds=split,
            intercept=intercept,
            standardize=standardize,
        )

    lam = grid[best_index(grid, errors)]
    if lam == 0:
        coef, b = unpenalised(data, **options)
    else:
        (coef,), (b,) = spectrum.ridge(np.array([lam]))
    fit = Fit(model="Ridge", coef=coef, intercept=b, names=data.names, penalty=L2(lam))
    errors.flags.writeable = False  # so that the result need not copy it
    return Curve(lams=grid, fold_errors=errors, fit=fit, scheme=split.name)


@dataclass(frozen=True)
class _FoldScorer:
    """Gives one fold's error at every λ, reusing products formed from all the rows."""

    data: Data
    lams: Vector
    intercept: bool
    standardize: bool

    def __call__(self, fold: Fold) -> Vector:
        errors = None
        if (moments := fold.train_moments()) is not None:
            errors = self._from_moments(fold, moments)
        elif fold.total is None and not self.standardize:
            errors = self._from_kernel(fold)
        return self._from_rows(fold) if errors is None else errors

    def _from_moments(self, fold: Fold, moments: Moments) -> Vector | None:
        """Factor the training rows' XᵀX, and never read the rows themselves."""
        equations = moments.normal_equations(
            intercept=self.intercept, standardize=self.standardize
        )
        if (factors := factor_gram(equations)) is None:
            return None
        s, projections, Vt = factors
        fits = equations.restore(shrink(s, projections, self.lams) @ Vt)
        return fold.squared_errors(*fits)

    @cached_property
    def _kernel(self) -> tuple[Centered, Matrix]:
        centered = center(self.data, intercept=self.intercept)
        return centered, centered.X @ centered.X.T

    def _from_kernel(self, fold: Fold) -> Vector | None:
        """Cut the training rows' block out of XXᵀ, and never form the weights."""
        (centered, kernel), train, test = self._kernel, fold.train, fold.test
        inner, cross = kernel[np.ix_(train, train)], kernel[np.ix_(train, test)]
        if (factors := factor_kernel(inner, self.intercept)) is None:
            return None
        s, U = factors
        y = centered.y
        if self.intercept:
            y, cross = y - y[train].mean(), cross - inner.mean(axis=1, keepdims=True)
        predictions = shrink(s, y[train] @ U, self.lams) / s @ (U.T @ cross)
        return np.asarray(np.mean((y[test] - predictions) ** 2, axis=1))

    def _from_rows(self, fold: Fold) -> Vector:
        """Start again from the training rows, where reuse would lose digits."""
        spectrum = decompose(
            self.data.take(fold.train),
            intercept=self.intercept,
            standardize=self.standardize,
        )
        return fold.squared_errors(*spectrum.ridge(self.lams))
