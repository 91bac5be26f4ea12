"""Choosing the penalty of logistic regression by cross-validation."""

import numpy as np
from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.errors import SeparationError
from riskmin.inputs.arrays import Seed, Vector
from riskmin.inputs.data import Data, check_labelled_data, check_lams
from riskmin.linear.logistic import LogisticFit, LogisticFitter
from riskmin.numerics.design import Centered, Design
from riskmin.progress import progress
from riskmin.validation.curve import Curve, best_index
from riskmin.validation.folds import FoldsLike, make_folds

GRID_SIZE = 50


def logistic_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    folds: FoldsLike = 10,
    intercept: bool = True,
    standardize: bool = False,
    rng: Seed = 0,
) -> Curve[LogisticFit]:
    """Choose λ for ``logistic`` by the log loss on held-out rows.

    The errors are those of ``cross_validate`` with ``loss="log"``. They come faster
    because each fit starts from the one at the next larger λ.

    Parameters
    ----------
    X : array_like of shape (n, d)
        The features.
    y : array_like of shape (n,)
        Labels that take any two values.
    lams : array_like of shape (k,), optional
        The penalties to try, in any order. By default, up to 50 values that fall
        geometrically, from one that flattens every weight to one that barely acts.
    folds : int, "loo" or array_like of shape (n,), default 10
        A number of shuffled folds, leave-one-out, or a fold label per row.
    intercept : bool, default True
        Whether to fit an intercept.
    standardize : bool, default False
        Whether to penalise standardised columns, scaled on each fold's training rows.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    Curve
        With ``lams``, ``errors``, ``best_lam``, ``one_se_lam``, and ``fit``, the model
        fitted to all rows at ``best_lam``.

    Examples
    --------
    >>> import riskmin as rm
    >>> x, y = [1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 0, 1, 0, 1, 1, 1]
    >>> curve = rm.logistic_cv(x, y, [0.01, 1, 100], folds="loo")
    >>> curve.best_lam
    1.0
    """
    data, classes = check_labelled_data(X, y)
    split = make_folds(folds, X, y, rng=rng)
    options = {"intercept": intercept, "standardize": standardize}
    grid = (
        _default_grid(Design(data, **options).centered)
        if lams is None
        else check_lams(lams)
    )

    fold_errors = np.empty((len(grid), len(split)))
    for fold, (train, test) in enumerate(progress(split, "Folds")):
        _require_both_classes(data.y[train], classes.tolist())
        fitter = LogisticFitter(data.take(train), grid.min(), **options)
        held_out = data.take(test)
        for i in np.argsort(-grid):
            try:
                fold_errors[i, fold] = _log_loss(fitter, float(grid[i]), held_out)
            except SeparationError as error:
                if lams is not None:
                    raise SeparationError(f"without fold {fold}, {error}") from None
                # Our own grid ends where λ is lost in rounding.
                grid, fold_errors = grid[:i], fold_errors[:i]
                break
        del fitter  # so that two folds' rows are never held at once

    best = float(grid[best_index(grid, fold_errors)])
    fit = LogisticFitter(data, best, **options).fit(best, classes)
    return Curve(lams=grid, fold_errors=fold_errors, fit=fit, scheme=split.name)


def _log_loss(fitter: LogisticFitter, lam: float, held_out: Data) -> float:
    coef, intercept = fitter.coefficients(lam)
    return float(losses.log(held_out.y * (held_out.X @ coef + intercept)).mean())


def _default_grid(centered: Centered) -> Vector:
    """Run from above the loss's whole curvature to far below any one row's share."""
    squares = centered.norms[centered.norms > 0] ** 2
    if not squares.size:
        return np.ones(1)  # no column varies, so every λ gives the same fit
    smallest = 1e-3 * squares.min() / len(centered.X)
    return np.geomspace(10 * squares.sum(), smallest, GRID_SIZE)


def _require_both_classes(y: Vector, classes: list[object]) -> None:
    if np.ptp(y) == 0:
        raise ValueError(
            "y must have two classes among the training rows, but one of the folds "
            f"holds every row labelled {classes[int(y[0] < 0)]!r}"
        )
