"""Any loss with any penalty: one fit, or a path of fits along λ."""

from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array, Vector
from riskmin.inputs.data import check_lams
from riskmin.linear.posing import pose
from riskmin.linear.result import Fit, Path
from riskmin.losses import Loss
from riskmin.penalties import Penalty
from riskmin.solvers.base import Solver
from riskmin.solvers.grid import on_default_grid, on_grid
from riskmin.solvers.table import path_solver_for, solver_for


def fit(
    X: ArrayLike,
    y: ArrayLike,
    loss: str | Loss = "squared",
    penalty: Penalty | None = None,
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Fit:
    """Minimise Σ sᵢ·loss(yᵢ, xᵢᵀw + b) + penalty(w).

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets: numbers, counts or labels, as the loss requires.
    loss : str or Loss, default "squared"
        A name, such as ``"absolute"``, ``"log"``, ``"hinge"``, ``"poisson"`` or
        ``"softmax"``, or an object, such as ``Pinball(0.9)`` or one of your own.
    penalty : Penalty, optional
        ``L2``, ``L1`` or ``ElasticNet``. A loss with a kink takes the first two only.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    offset : array_like of shape (n,), optional
        For the Poisson loss, a known term added to each score.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        The coefficients are in the original units either way.

    Returns
    -------
    Fit
        The estimates. For labels it has ``classes`` too, and ``predict_proba`` under
        the log and softmax losses.

    Raises
    ------
    NoMinimumError
        If the loss falls for ever as the weights grow, as when classes are separated.
    ValueError
        If a loss of your own is not convex, or its derivative is not its slope.
    ConvergenceError
        If no minimum could be verified.

    Warns
    -----
    DependentColumnsWarning
        If there is no penalty and many weights fit equally well.

    Examples
    --------
    >>> import riskmin as rm
    >>> X = [[1, 0], [2, 1], [3, 0], [4, 1], [5, 1], [6, 0]]
    >>> rm.fit(X, [0, 0, 1, 0, 1, 1], "log", rm.penalties.L1(1)).coef.round(3)
    array([0.674, 0.   ])
    """
    posed = pose(X, y, loss, penalty, weights, offset, intercept, standardize)
    return posed.fit(solver_for(posed.problem).solve(), penalty)


def fit_path(
    X: ArrayLike,
    y: ArrayLike,
    loss: str | Loss,
    penalty: Penalty,
    lams: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """Minimise Σ sᵢ·loss(yᵢ, xᵢᵀw + b) + λ·penalty(w) for many λ.

    Parameters
    ----------
    X, y, loss, penalty
        As for ``fit``.
    lams : array_like of shape (k,), optional
        The multiples of the penalty, in any order. By default they fall geometrically,
        from one that flattens every weight to one that barely acts.
    weights, offset, intercept, standardize
        As for ``fit``.

    Returns
    -------
    Path
        What ``fit`` gives at each λ, in the order of ``lams``.

    Examples
    --------
    >>> import riskmin as rm
    >>> x, counts = [0, 1, 2, 3], [1, 2, 4, 8]
    >>> path = rm.fit_path(x, counts, "poisson", rm.penalties.L1(), [20, 5, 0])
    >>> path.coefs.round(3).ravel()
    array([0.   , 0.359, 0.693])
    """
    problem, make_fit, _ = pose(
        X, y, loss, penalty, weights, offset, intercept, standardize
    )
    solver = path_solver_for(problem)
    if lams is None:
        grid, (coefs, intercepts) = on_default_grid(solver, _path)
    else:
        grid = check_lams(lams)
        coefs, intercepts = on_grid(solver, grid, _path)
        if not grid.all():
            problem.design.dependence.warn(problem.data.names)
    return Path(
        penalty=penalty,
        lams=grid,
        coefs=coefs,
        intercepts=intercepts,
        make_fit=make_fit,
    )


def _path(solver: Solver, lams: Vector) -> tuple[Array, Array]:
    return solver.path(lams)
