"""Squared loss with no penalty: by Cholesky if that is accurate, or else by QR."""

import math

import numpy as np
from scipy.linalg import qr

from riskmin.inputs.arrays import EPSILON, Matrix, Vector
from riskmin.numerics.cholesky import invert_triangle
from riskmin.numerics.design import Design
from riskmin.numerics.refinement import power_of_two_above, refined_solution
from riskmin.numerics.tolerances import CANCELLATION
from riskmin.solvers.base import Estimate, Solver
from riskmin.solvers.squared.ridge import RidgeSolver
from riskmin.validation.folds import Folds

# The quick method must be this accurate, relative to each number that it returns.
TOLERANCE = 1e-12
# A generous figure for the relative error of a computed sum of products.
PRODUCT_ERROR = 4 * EPSILON
# The intercept is a difference of large terms, and earns this much wider a berth.
INTERCEPT_CAUTION = 10

# (b, w) on the columns that the design keeps, and their standard errors if any.
Kept = tuple[Vector, Vector | None]


class LeastSquaresSolver(Solver):
    """Minimises Σ sᵢ(yᵢ − xᵢᵀw − b)²; of several minimisers, finds the shortest w."""

    def solve(self) -> Estimate:
        """Fit independent columns, then share their coefficients with the others."""
        design = self.problem.design
        beta, stderr = _by_cholesky(design) or _by_qr(design)
        coef, intercept = design.spread(beta[1:], beta[0])
        if stderr is None:
            return Estimate(coef, intercept, dependence=design.dependence)
        if design.dependence.redundant.size:
            kept, stderr = stderr, np.empty(1 + design.d)
            stderr[0], stderr[1 + design.dependence.keep] = kept[0], kept[1:]
            stderr[design.undetermined] = np.nan
        first = stderr[0] if design.intercept else None
        return Estimate(coef, intercept, stderr[1:], first, design.dependence)

    def fold_errors(self, folds: Folds, lams: Vector) -> Matrix:
        """Use ridge's shortcuts, which hold with no penalty too."""
        return RidgeSolver(self.problem).fold_errors(folds, lams)


def _by_cholesky(design: Design) -> Kept | None:
    """Solve the normal equations; or return None if rounding may have cost too much."""
    if (factor := design.factor) is None:
        return None
    n, rank, data = design.n, len(factor.z), design.data
    if (spare_rows := n - rank - design.intercept) <= 0:
        return None
    keep = slice(rank) if rank == design.d else factor.dependence.keep
    scale, x_mean, y_mean = (
        design.scale[keep],
        design.mean[keep],
        float(design.mean[-1]),
    )
    root = invert_triangle(factor.R[:, keep] * scale)
    w = root.dot(factor.z)
    b = y_mean - float(w.dot(x_mean))

    # Rounding errors go with the size of the sums, before centring cancels any of it.
    products, total = design.products.diagonal(), design.moments.total_weight
    squares = np.maximum(products[keep] * scale * scale, design.moments.gross[keep])
    size = math.sqrt(products[-1] + squares.dot(w * w))
    rss = float(products[-1] - factor.z.dot(factor.z))
    if rss < CANCELLATION * size**2:
        coef = np.zeros(design.d)
        coef[keep] = w
        rss = float(design.weights @ (data.y - data.X @ coef - b) ** 2)
    sigma = (rss / spare_rows) ** 0.5

    # (b, w) = (ȳ, 0) + response @ Xᵀy, and Xᵀy has covariance σ²XᵀX.
    response, beta = np.empty((1 + rank, rank)), np.empty(1 + rank)
    response[1:] = root
    response[0] = -x_mean.dot(root)
    variances = np.vecdot(response, response)
    variances[0] += design.intercept / total
    response = response.dot(root.T)
    beta[0], beta[1:], stderr = b, w, sigma * np.sqrt(variances)

    # Each estimate magnifies an error in the sums by the root of its gain.
    gains = (response * response).dot(squares)
    offset = abs(y_mean) + float(np.abs(w).dot(np.abs(x_mean)))
    errors = PRODUCT_ERROR * size * np.sqrt(gains)
    errors[0] = INTERCEPT_CAUTION * (errors[0] + EPSILON * offset)
    # An estimate that is zero but for noise is judged against that noise.
    rough = errors > TOLERANCE * np.maximum(np.abs(beta), n**0.5 * stderr)
    rough |= gains > TOLERANCE / EPSILON * variances  # or its standard error is
    sigma_error = EPSILON * (size + total**0.5 * offset) / n
    if np.count_nonzero(rough) or not sigma_error <= TOLERANCE * sigma:
        return None
    return beta, stderr


def _by_qr(design: Design) -> Kept:
    """Factor the rows themselves, and refine the solution in extra precision."""
    first = int(not design.intercept)  # the place in (b, w) of the first one fitted
    transform = _orthonormaliser(design)[first:, first:]
    system, units = _unit_system(design)
    # With weights of at most 1, no entry of the system grows by being weighted.
    heaviest = power_of_two_above(design.weights.max())
    scaled, variances, rss = refined_solution(
        system,
        design.weights / heaviest,
        transform * units[:-1, np.newaxis] * heaviest**0.5,
    )
    beta, stderr = np.zeros((2, first + len(scaled)))
    beta[first:] = scaled * units[-1] / units[:-1]
    if (spare_rows := design.n - len(scaled)) == 0:
        return beta, None
    stderr[first:] = np.sqrt(variances * rss / spare_rows) * units[-1] / units[:-1]
    return beta, stderr


def _orthonormaliser(design: Design) -> Matrix:
    """Return a T that makes the weighted columns of [1, X]T roughly orthonormal."""
    keep = design.dependence.keep
    transform = np.zeros((len(keep) + 1, len(keep) + 1))
    transform[0, 0] = design.data.total_weight**-0.5
    if keep.size:
        _, R = qr(design.center().X[:, keep], mode="raw", overwrite_a=True)
        transform[1:, 1:] = invert_triangle(np.asarray(R) * design.scale[keep])
        transform[0, 1:] = -design.mean[keep] @ transform[1:, 1:]
    return transform


def _unit_system(design: Design) -> tuple[Matrix, Vector]:
    """Lay out [1, X, y, 0], each column divided by a power of two to be at most 1."""
    data, keep, intercept = design.data, design.dependence.keep, design.intercept
    system = np.zeros((design.n, intercept + len(keep) + 2), order="F")
    system[:, :intercept] = 1
    system[:, intercept:-2] = data.X[:, keep]
    system[:, -2] = data.y
    sizes = np.maximum(system.max(axis=0), -system.min(axis=0))[:-1]
    sizes[-1] = np.linalg.norm(data.y)  # which bounds the residuals too
    units = power_of_two_above(sizes)
    system[:, :-1] /= units
    return system, units
