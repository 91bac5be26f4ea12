"""Ordinary least squares."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr

from riskmin.inputs.arrays import EPSILON, Indices, Matrix, Vector, as_flag
from riskmin.inputs.data import Data, check_data
from riskmin.linear.result import Fit
from riskmin.numerics.centering import center
from riskmin.numerics.cholesky import cholesky, invert_triangle, solve_factored
from riskmin.numerics.dependence import Dependence, clearly_independent, find_dependence
from riskmin.numerics.moments import NormalEquations, measure
from riskmin.numerics.refinement import power_of_two_above, refined_solution

TOLERANCE = 1e-12


def least_squares(X: ArrayLike, y: ArrayLike, *, intercept: bool = True) -> Fit:
    """Minimise ‖y − Xw − b‖².

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    intercept : bool, default True
        Whether to fit b, or hold it at zero.

    Returns
    -------
    Fit
        The estimates, with their standard errors under independent noise of constant
        variance. These are ``None`` when no rows are left over to estimate that
        variance, and NaN for an estimate that the data do not determine.

    Warns
    -----
    DependentColumnsWarning
        If many weights fit equally well, as they do when d ≥ n. The result is then
        the one with the least ‖w‖, the intercept not counted.

    Notes
    -----
    The normal equations are solved by Cholesky's factorisation. If an estimate of
    the rounding error says that they may have lost too much, the fit is redone by QR
    and refined in extra precision.

    Examples
    --------
    >>> import riskmin as rm
    >>> fit = rm.least_squares([[0, 1], [1, 0], [2, 1], [3, 0]], [4, 3, 8, 7])
    >>> round(fit.intercept, 6), fit.coef.round(6)
    (1.0, array([2., 3.]))
    """
    data = check_data(X, y)
    solution = solve_least_squares(data, intercept=as_flag(intercept, "intercept"))
    solution.warn(data)
    stderr = solution.stderr
    return Fit(
        model="Least squares",
        coef=solution.beta[1:],
        intercept=solution.beta[0],
        names=data.names,
        stderr=None if stderr is None else stderr[1:],
        intercept_stderr=stderr[0] if stderr is not None and intercept else None,
    )


@dataclass(frozen=True, eq=False)
class Solution:
    """A least-squares solution, with the intercept first in each array.

    Attributes
    ----------
    beta : ndarray of shape (d + 1,)
        The estimates (b, w).
    stderr : ndarray of shape (d + 1,), or None
        Their standard errors.
    dependence : Dependence or None
        The dependent columns, if there was reason to look for any.
    """

    beta: Vector
    stderr: Vector | None
    dependence: Dependence | None = None

    def warn(self, data: Data) -> None:
        """Name any dependent columns. Call this from the public fitter."""
        if self.dependence is not None:
            self.dependence.warn(data.names, stacklevel=4)


def solve_least_squares(data: Data, *, intercept: bool) -> Solution:
    """Solve by the fast method if it is accurate here, or else by the careful one."""
    return _by_cholesky(data, intercept) or _by_qr(data, intercept)


def solve_normal_equations(gram: Matrix, xy: Vector, lam: float) -> Vector:
    """Solve (XᵀX + λI)w = Xᵀy, given ``gram`` = XᵀX and ``xy`` = Xᵀy.

    The matrix is factored as RᵀR with R triangular, and never inverted.
    """
    R = cholesky(gram + lam * np.eye(len(gram)))
    return solve_factored(R, xy)


def _by_cholesky(data: Data, intercept: bool) -> Solution | None:
    n, d = data.X.shape
    spare_rows = n - d - intercept
    if spare_rows <= 0:
        return None
    moments = measure(data)
    equations = moments.normal_equations(intercept=intercept)
    if not clearly_independent(equations.gram, equations.noise, margin=1e-3):
        return None
    R = cholesky(equations.gram)
    w = solve_factored(R, equations.xy)
    b = equations.y_mean - w @ equations.x_mean
    # Rounding errors go with the size of the sums, before centring cancels any of it.
    squares = np.maximum(equations.gram.diagonal(), moments.gross[:-2])
    size = float(equations.yy + squares @ w**2) ** 0.5
    rss = equations.yy - w @ equations.xy
    if 100 * rss < size**2:  # over two digits cancelled, so read the rows again
        residuals = data.y - data.X @ w - b
        rss = residuals @ residuals
    sigma = (rss / spare_rows) ** 0.5

    # (b, w) = (ȳ, 0) + response @ Xᵀy, and Xᵀy has covariance σ²XᵀX.
    response = np.empty((d + 1, d))
    root = invert_triangle(R)
    response[1:] = inverse = root @ root.T
    response[0] = -equations.x_mean @ inverse
    variances = np.empty(d + 1)
    variances[0] = intercept / n - response[0] @ equations.x_mean
    variances[1:] = inverse.diagonal()
    solution = Solution(np.concatenate([[b], w]), sigma * np.sqrt(variances))
    gains = np.sqrt((response * response) @ squares)
    accurate = _accurate_enough(solution, equations, gains, size, sigma, n)
    return solution if accurate else None


def _accurate_enough(
    solution: Solution,
    equations: NormalEquations,
    gains: Vector,
    size: float,
    sigma: float,
    n: int,
) -> bool:
    """Estimate the rounding errors of the normal equations, and judge them.

    ``size`` is the length of y and of the terms of Xw together. ``gains`` says how
    much each estimate magnifies an error in them.
    """
    assert solution.stderr is not None
    w = solution.beta[1:]
    offset = abs(equations.y_mean) + np.abs(w) @ np.abs(equations.x_mean)
    errors = 4 * EPSILON * size * gains
    # The intercept is a difference of large terms, and earns a wider berth.
    errors[0] = 10 * (errors[0] + EPSILON * offset)
    # A weight that is zero but for noise is judged against the size of that noise.
    scales = np.maximum(np.abs(solution.beta), n**0.5 * solution.stderr)
    sigma_error = EPSILON * (size / n**0.5 + offset) / n**0.5
    return bool(
        (errors <= TOLERANCE * scales).all() and sigma_error <= TOLERANCE * sigma
    )


def _by_qr(data: Data, intercept: bool) -> Solution:
    n, d = data.X.shape
    dependence, x_mean, transform = _orthogonalise(data, intercept)
    keep = dependence.keep
    fitted = np.append(0, keep + 1) if intercept else keep + 1
    system, units = _unit_system(data, keep, intercept)
    scaled, variances, rss = refined_solution(
        system, transform * units[:-1, np.newaxis]
    )

    beta = np.zeros(d + 1)
    beta[fitted] = scaled * units[-1] / units[:-1]
    w = dependence.minimum_norm(beta[keep + 1])
    beta[0] += (beta[1:] - w) @ x_mean
    beta[1:] = w
    if n == len(fitted):
        return Solution(beta, None, dependence)

    stderr = np.full(d + 1, np.nan)
    stderr[fitted] = (
        np.sqrt(variances * rss / (n - len(fitted))) * units[-1] / units[:-1]
    )
    stderr[dependence.involved + 1] = np.nan
    if dependence.ties_intercept(x_mean):
        stderr[0] = np.nan
    return Solution(beta, stderr, dependence)


def _orthogonalise(data: Data, intercept: bool) -> tuple[Dependence, Vector, Matrix]:
    """Choose independent columns, and a T that makes [1, X]T roughly orthonormal."""
    centered = center(data, intercept=intercept)
    dependence = find_dependence(centered)
    keep, x_mean = dependence.keep, centered.x_mean
    transform = np.zeros((len(keep) + 1, len(keep) + 1))
    transform[0, 0] = len(data.y) ** -0.5
    if keep.size:
        _, R = qr(centered.X[:, keep], mode="raw", overwrite_a=True)
        transform[1:, 1:] = invert_triangle(np.asarray(R, dtype=np.float64))
        transform[0, 1:] = -x_mean[keep] @ transform[1:, 1:]
    return dependence, x_mean, transform if intercept else transform[1:, 1:]


def _unit_system(data: Data, keep: Indices, intercept: bool) -> tuple[Matrix, Vector]:
    """Lay out [1, X, y, 0], each column divided by a power of two to be at most 1."""
    system = np.zeros((len(data.y), intercept + len(keep) + 2), order="F")
    system[:, :intercept] = 1
    system[:, intercept:-2] = data.X[:, keep]
    system[:, -2] = data.y
    sizes = np.maximum(system.max(axis=0), -system.min(axis=0))[:-1]
    sizes[-1] = np.linalg.norm(data.y)  # no residual is larger than this
    units = power_of_two_above(sizes)
    system[:, :-1] /= units
    return system, units
