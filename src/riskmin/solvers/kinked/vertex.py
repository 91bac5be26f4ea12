"""The exact minimum of a sum of kinked losses: proposed, then verified."""

from typing import NamedTuple

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.numerics.centering import typical_size
from riskmin.numerics.cholesky import solve_factored, try_cholesky
from riskmin.numerics.orthonormal import Orthonormal
from riskmin.solvers.kinked.interior_point import approximate
from riskmin.solvers.kinked.kinks import JITTER, MAX_ROUNDS, Kinks, tie_margin
from riskmin.solvers.kinked.simplex import nearest_basis, walk

# A rough fit sees no target beyond this many typical sizes, so that an outlier cannot
# drown the others' digits; and a starting fit, no residual beyond this many.
FAR_TARGET, FAR_RESIDUAL = 1e3, 10
# Residuals are magnified at most this much, or their rounding would outgrow the jitter.
LARGEST_ZOOM = 1e5
# Under this many entries, the interior-point method costs more than it saves.
SMALL_PROBLEM = 4000
# How far each of the cheap steps taken instead rounds off the kink, in typical sizes.
SOFTNESS = (0.2, 0.1, 0.06, 0.03, 0.02, 0.01)


class Vertex(NamedTuple):
    """A minimiser θ, the rows that it passes through, and the forces that prove it."""

    theta: Vector
    basis: Indices
    forces: Vector


def best_vertex(
    regression: Orthonormal, kinks: Kinks, basis: Indices | None = None
) -> Vertex:
    """Minimise the loss of y − Aθ, starting from ``basis`` if one is given.

    Ties can stall the simplex method, so it is given targets with a faint jitter. The
    forces that it finds balance whatever the targets. It remains to check them against
    the true residuals, and to walk on with a fainter jitter if any has the wrong side.
    """
    Q = regression.Q
    n, p = Q.shape
    if p == 0:
        return Vertex(np.zeros(0), np.arange(0), kinks.forces(regression.y))
    rng = np.random.default_rng(0)
    jitter = JITTER * (rng.random(n) - 0.5)

    # Subtracting a rough fit and rescaling changes no vertex, and sets the jitter
    # against the size of the noise rather than the signal.
    targets = regression.y / regression.y_size
    targets -= Q @ (targets.clip(-FAR_TARGET, FAR_TARGET) @ Q)
    targets = targets / max(typical_size(targets), 1 / LARGEST_ZOOM) + jitter
    if basis is None:
        few = n * p < SMALL_PROBLEM
        start = (
            _reweighted(Q, targets, kinks)
            if few
            else approximate(Q, targets, kinks, rng)
        )
        basis = nearest_basis(Q, targets - Q @ start)

    for _ in range(MAX_ROUNDS):
        basis, sides, forces = walk(Q, targets, kinks, basis, noise=regression.noise)
        theta = _fit_through(regression, basis)
        residuals = regression.residuals(theta)
        residuals[basis] = 0
        if (sides * residuals < 0).any():
            residuals[rows_on_fit(regression, theta, basis)] = 0
        violation = -(sides * residuals).min()
        if forces is not None and violation <= 0:
            return Vertex(theta, basis, forces)
        targets = residuals + (violation or regression.y_size) * jitter
    raise ConvergenceError("the simplex method found no fit that it could verify")


def _reweighted(Q: Matrix, y: Vector, kinks: Kinks) -> Vector:
    """Come near the minimum by a few weighted least-squares fits.

    Each weight is a row's force over its residual, with the kink rounded off.
    """
    y = y.clip(-FAR_RESIDUAL, FAR_RESIDUAL)
    place = int(kinks.share * (len(y) - 1))
    z = (y + (np.partition(y, place)[place] - y.sum() / len(y))).dot(Q)
    tilt = (kinks.above + kinks.below).dot(Q)
    for softness in SOFTNESS:
        scaled = Q.T * (kinks.widths / np.maximum(np.abs(y - Q.dot(z)), softness))
        if (R := try_cholesky(scaled.dot(Q))) is not None:
            z = solve_factored(R, scaled.dot(y) + tilt)
    return np.asarray(z)


def rows_on_fit(regression: Orthonormal, theta: Vector, basis: Indices) -> Mask:
    """Tell which rows a vertex passes through: its basis, and any that tie."""
    Q = regression.Q
    edges = np.asarray(np.linalg.inv(Q[basis]), dtype=float)
    margin = tie_margin(regression, theta, theta, basis, Q, edges)
    on_fit = np.abs(regression.residuals(theta)) <= margin
    on_fit[basis] = True
    return on_fit


def _fit_through(regression: Orthonormal, basis: Indices) -> Vector:
    """Solve for the θ that leaves no residual on the rows of the basis."""
    A, y = regression.A[basis], regression.y[basis]
    theta = np.linalg.solve(A, y)
    # Refining once keeps the rounding error of a large entry out of the small ones.
    return np.asarray(theta + np.linalg.solve(A, y - A @ theta), dtype=float)
