"""The one search over λ: any loss and any penalty, judged on held-out rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.errors import NarrowGridWarning, warn
from riskmin.inputs.arrays import Array, Seed, Vector
from riskmin.inputs.data import check_lams
from riskmin.linear.posing import pose
from riskmin.linear.result import Fit
from riskmin.losses import Loss, Poisson, ResidualLoss
from riskmin.penalties import Penalty
from riskmin.solvers.base import Estimate, FitProblem, Solver
from riskmin.solvers.grid import on_default_grid, on_grid
from riskmin.solvers.table import path_solver_for, solver_for
from riskmin.validation.curve import Curve, best_index
from riskmin.validation.folds import Folds, FoldsLike, make_folds

# With little noise, even a slight penalty is most of the error. So if the default
# grid's last step still cuts the error to this fraction, these multiples of it follow.
STILL_FALLING = 0.99
FURTHER = np.logspace(-0.5, -8, 16)
# Errors that agree to this fraction differ by rounding only.
SAME_ERROR = 1e-9


def fit_cv(
    X: ArrayLike,
    y: ArrayLike,
    loss: str | Loss,
    penalty: Penalty,
    lams: ArrayLike | None = None,
    *,
    folds: FoldsLike = 10,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
    rng: Seed = 0,
) -> Curve[Fit]:
    """Choose the multiple λ of a penalty that gives the least loss on held-out rows.

    The errors are those that ``cross_validate`` gives for ``fit`` at each λ.

    Parameters
    ----------
    X, y, loss, penalty
        As for ``fit``. The loss that is minimised also judges the held-out rows.
    lams : array_like of shape (k,), optional
        The multiples to try, in any order. By default those of ``fit_path``; unless
        y holds labels, smaller ones too if the error is still falling.
    folds : int, "loo", array_like of shape (n,), splitter or pairs, default 10
        A number of shuffled folds, leave-one-out, a fold label per row, a scikit-learn
        splitter, or each fold's ``(train, test)``.
    weights, offset, intercept, standardize
        As for ``fit``. A fold's error is a weighted mean, and each fold is
        standardised by its training rows alone.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    Curve
        The error at each λ, in the order of ``lams``; ``best_lam`` and
        ``one_se_lam``; and the ``fit`` to all rows at ``best_lam``.

    Warns
    -----
    NarrowGridWarning
        If the error is still falling at an end of three or more given ``lams``.

    Examples
    --------
    >>> import riskmin as rm
    >>> x, counts = [0, 1, 2, 3, 4, 5, 6, 7], [2, 0, 3, 1, 6, 2, 4, 3]
    >>> L2 = rm.penalties.L2
    >>> rm.fit_cv(x, counts, "poisson", L2(), [0.1, 10, 1000], folds="loo").best_lam
    10.0
    """
    posed = pose(X, y, loss, penalty, weights, offset, intercept, standardize)
    problem, data = posed.problem, posed.problem.data
    grid = None if lams is None else check_lams(lams)
    split = make_folds(folds, X, y, rng=rng, kept=data.kept)
    if posed.classes is not None:
        _require_every_class(data.y, posed.classes, split)
    solver = path_solver_for(problem)

    def score(solver: Solver, lams: Vector) -> tuple[Array]:
        errors = solver.fold_errors(split, lams)
        if data.weights is not None:
            errors *= split.emphasis(data.weights)
        return (errors,)

    floors = _fold_floors(problem, split)
    floor = 0.0 if floors is None else floors.mean()
    if grid is not None:
        (errors,) = on_grid(solver, grid, score)
    else:
        grid, (errors,) = on_default_grid(solver, score)
        can_vanish = isinstance(problem.loss, ResidualLoss | Poisson)
        if can_vanish and _still_falling(grid, errors.mean(axis=1) - floor):
            further = grid[-1] * FURTHER
            grid = np.concatenate([grid, further])
            errors = np.vstack([errors, *score(solver, further)])

    means = errors.mean(axis=1)
    best = grid[best_index(grid, means)]
    if best > 0:
        (coef,), (b,) = solver.path(np.array([best]))
        estimate = Estimate(coef, b)
    else:
        estimate = solver_for(problem.times(0)).solve()
    errors.flags.writeable = False  # so that the result need not copy it
    fit = posed.fit(estimate, penalty * best)
    if lams is not None:
        _warn_if_narrow(grid, means - floor, best, fit)
    return Curve(
        lams=grid,
        fold_errors=errors,
        fit=fit,
        scheme=split.name,
        fold_floors=0.0 if floors is None else floors,
    )


def _fold_floors(problem: FitProblem, split: Folds) -> Vector | None:
    """Return the error that perfect predictions have on each fold, unless it is 0."""
    floors, weights = problem.loss.floor(problem.data.y), problem.data.weights
    if floors is None:
        return None
    means = [
        np.average(floors[test], weights=None if weights is None else weights[test])
        for test in split.tests()
    ]
    return np.array(means) * split.emphasis(weights)


def _require_every_class(y: Vector, classes: NDArray[Any], split: Folds) -> None:
    codes = np.unique(y)
    for fold, (train, _) in enumerate(split):
        labels = y[train]
        for code, label in zip(codes, classes.tolist(), strict=True):
            if code in labels:
                continue
            remedy = (
                "stratified_folds(y) spreads each class over the folds"
                if np.count_nonzero(y == code) > 1
                else "That class has only one row: drop it, or merge it with another"
            )
            raise ValueError(
                "y must have every class among the training rows, but one of the "
                f"folds holds every row labelled {label!r} back (fold {fold}). {remedy}"
            )


def _still_falling(lams: Vector, errors: Vector) -> bool:
    """Tell whether the error is least at the end of a decreasing grid, and by much."""
    if len(lams) < 2 or best_index(lams, errors) < len(lams) - 1:
        return False
    return bool(errors[-1] < STILL_FALLING * errors[-2])


def _warn_if_narrow(lams: Vector, errors: Vector, best: float, fit: Fit) -> None:
    """Warn if the best λ ends the grid, and going on could change the fit."""
    if best == lams.min() > 0:
        end, remedy = "smallest", "smaller"
    elif best == lams.max() and fit.coef.any():
        end, remedy = "largest", "larger"
    else:
        return
    others = errors[lams != best]
    # Of two values one has to win, which says nothing of the grid.
    if len(set(lams)) > 2 and others.min() - errors.min() > SAME_ERROR * abs(
        errors.min()
    ):
        warn(
            f"The best of the lams given is the {end}, {best:g}, and the error is "
            f"still falling there. Add {remedy} values, or leave lams out.",
            NarrowGridWarning,
        )
