"""Least absolute deviations: the fit that Laplace noise calls for."""

import numpy as np
from numpy.typing import ArrayLike

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Indices, Vector, row_blocks
from riskmin.inputs.data import check_data
from riskmin.linear.result import Fit
from riskmin.solvers.kinked.interior_point import approximate_l1
from riskmin.solvers.kinked.robust_problem import (
    RobustProblem,
    robust_problem,
    typical_size,
)
from riskmin.solvers.kinked.simplex import descend, nearest_basis

MAX_ROUNDS = 30


def least_absolute(X: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> Fit:
    """Minimise ``Σ|y − Xw − b|``, the sum of the absolute residuals.

    This fits the median of y given x, as least squares fits the mean. Moving an
    outlier in y further out does not change it.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features. A flat sequence is one column.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    intercept : bool, default True
        Whether to fit b; otherwise it is 0.

    Returns
    -------
    Fit
        An exact minimiser, which passes through at least as many rows as it has
        independent parameters. Where several such fits tie, it is one of them.

    Warns
    -----
    DependentColumnsWarning
        If columns are constant or linearly dependent. Of the weights that make the
        same predictions, those of least norm are returned.

    See Also
    --------
    huber : Squared loss for small residuals and absolute loss for large ones.

    Notes
    -----
    The simplex method finds the fit, on larger data from a start that an
    interior-point method provides. The conditions for a minimum are checked against
    the data before the fit is returned.

    Examples
    --------
    >>> import riskmin as rm
    >>> fit = rm.least_absolute([1, 2, 3, 4, 5], [3, 5, 7, 90, 11])
    >>> round(fit.intercept, 6), fit.coef.round(6)
    (1.0, array([2.]))
    """
    data = check_data(X, y)
    problem = robust_problem(data, intercept=intercept)
    problem.dependence.warn(data.names)
    coef, offset = problem.restore(minimize_l1(problem))
    return Fit(
        model="Least absolute deviations", coef=coef, intercept=offset, names=data.names
    )


def minimize_l1(problem: RobustProblem) -> Vector:
    """Return the weights of a vertex that is verified to minimise ``Σ|y − Aw|``.

    A vertex is optimal if signs u can be given to the rows so that Aᵀu = 0, where u is
    the sign of a nonzero residual and may lie anywhere in [−1, 1] for a zero one.

    Ties can stall the simplex method, so it is given targets with a faint jitter. The
    signs that it finds satisfy Aᵀu = 0 whatever the targets. It remains to check them
    against the true residuals, and to walk on with a fainter jitter if any is wrong.
    """
    Q = problem.Q
    n, p = Q.shape
    if p == 0:
        return np.zeros(0)
    rng = np.random.default_rng(0)
    jitter = rng.random(n) - 0.5

    # Subtracting a rough fit and rescaling changes no vertex, and sets the jitter
    # against the size of the noise rather than the signal.
    targets = problem.y / problem.y_size
    targets -= Q @ (targets.clip(-1e3, 1e3) @ Q)
    targets = targets / max(typical_size(targets), 1e-5) + 1e-8 * jitter
    if n * p < 4000:  # so small that a few more edges cost less than a better start
        start = targets.clip(-10, 10) @ Q
    else:
        start = approximate_l1(Q, targets, rng)
    basis = nearest_basis(Q, targets - Q @ start)

    for _ in range(MAX_ROUNDS):
        basis, signs, balanced = descend(Q, targets, basis, noise=problem.noise)
        weights = _fit_through(problem, basis)
        residuals = problem.residuals(weights)
        residuals[basis] = 0
        if (signs * residuals < 0).any():
            residuals[np.abs(residuals) <= _tie_margin(problem, basis, weights)] = 0
        violation = -(signs * residuals).min()
        if balanced and violation <= 0:
            return weights
        targets = residuals + 1e-8 * (violation or problem.y_size) * jitter
    raise ConvergenceError("least_absolute found no fit that it could verify")


def _fit_through(problem: RobustProblem, basis: Indices) -> Vector:
    """Solve for the weights that leave no residual on the rows of the basis."""
    A, y = problem.A[basis], problem.y[basis]
    weights = np.linalg.solve(A, y)
    # Refining once keeps the rounding error of a large weight out of the small ones.
    return np.asarray(weights + np.linalg.solve(A, y - A @ weights), dtype=float)


def _tie_margin(problem: RobustProblem, basis: Indices, weights: Vector) -> Vector:
    """Bound the residual that rounding can give to a row that lies on the fit.

    Each row is a combination of the rows of the basis, and inherits their errors.
    """
    Q, rounding = problem.Q, 4 * problem.rounding(weights)
    errors = rounding[basis] + np.abs(problem.residuals(weights)[basis])
    edges = np.linalg.inv(Q[basis])
    inherited = [np.abs(Q[rows] @ edges) @ errors for rows in row_blocks(*Q.shape)]
    return rounding + np.concatenate(inherited)
