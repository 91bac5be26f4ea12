"""Choosing the lasso's λ by cross-validation."""

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Seed
from riskmin.inputs.data import check_data, check_lams
from riskmin.linear.result import Fit
from riskmin.linear.ridge import unpenalised
from riskmin.penalties import L1
from riskmin.progress import progress
from riskmin.solvers.sparse.lasso_problem import (
    LassoProblem,
    from_normal_equations,
    from_rows,
    prepare,
)
from riskmin.validation.curve import Curve, best_index, lower_lams
from riskmin.validation.folds import FoldsLike, make_folds
from riskmin.validation.held_out import Fold, measure_folds


def lasso_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    folds: FoldsLike = 10,
    intercept: bool = True,
    standardize: bool = False,
    rng: Seed = 0,
) -> Curve[Fit]:
    """Choose the λ in ‖y − Xw − b‖² + λ‖w‖₁ with the least held-out squared error.

    The errors are those that ``cross_validate`` gives for ``lasso`` at each λ.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lams : array_like of shape (k,), optional
        The penalties to try, in any order. By default those of ``lasso_path``, and
        smaller ones if the error is still falling at the last of them.
    folds : int, "loo" or array_like of shape (n,), default 10
        A number of shuffled folds, leave-one-out, or a fold label per row.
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
    >>> import numpy as np
    >>> import riskmin as rm
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(60, 8))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + rng.normal(size=60)
    >>> curve = rm.lasso_cv(X, y)
    >>> rm.lasso(X, y, curve.one_se_lam).coef.round(2).tolist()
    [2.67, -1.95, 0.0, 0.0, 0.06, 0.0, 0.0, 0.0]
    """
    data = check_data(X, y)
    grid = None if lams is None else check_lams(lams)
    split = make_folds(folds, X, y, rng=rng)
    options = {"intercept": intercept, "standardize": standardize}
    total, held_out = measure_folds(data, split)
    whole = prepare(data, total, **options)
    if grid is None:
        grid = whole.default_lams()

    fold_errors = np.empty((len(grid), len(split)))
    for i, fold in enumerate(progress(held_out, "Folds", total=len(split))):
        coefs, intercepts = _prepare_fold(fold, options).solve(grid)
        if not grid.all():
            zero, rows = grid == 0, data.take(fold.train)
            coefs[zero], intercepts[zero] = unpenalised(rows, **options)
        fold_errors[:, i] = fold.squared_errors(coefs, intercepts)

    if lams is None and (longer := lower_lams(grid, fold_errors)) is not None:
        return lasso_cv(
            X,
            y,
            longer,
            folds=split,
            intercept=intercept,
            standardize=standardize,
        )

    lam = grid[best_index(grid, fold_errors)]
    if lam == 0:
        coef, b = unpenalised(data, **options)
    else:
        (coef,), (b,) = whole.solve(np.array([lam]))
    fit = Fit(model="Lasso", coef=coef, intercept=b, names=data.names, penalty=L1(lam))
    return Curve(lams=grid, fold_errors=fold_errors, fit=fit, scheme=split.name)


def _prepare_fold(fold: Fold, options: dict[str, bool]) -> LassoProblem:
    """Use the training rows' moments, unless subtracting them lost too many digits."""
    problem = None
    if (moments := fold.train_moments()) is not None:
        problem = from_normal_equations(moments.normal_equations(**options))
    return problem or from_rows(fold.data.take(fold.train), **options)
