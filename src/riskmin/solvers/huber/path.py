"""The exact minimiser of Huber's loss, followed as its threshold c changes.

Call a row an *inlier* while its residual lies within ±c. As long as no row crosses
that threshold, the objective is a quadratic whose Hessian is the Gram matrix of the
inliers. So Newton's method lands on the minimum as soon as it has the inliers right,
and the minimum moves along a straight line as c changes.
"""

import math
from bisect import bisect_left

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import EPSILON, Mask, Matrix, Vector
from riskmin.numerics.cholesky import (
    cholesky,
    invert_triangle,
    plus_diagonal,
    try_cholesky,
    weighted_gram,
)
from riskmin.numerics.tolerances import ROUNDING
from riskmin.solvers.kinked.simplex import max_steps

FLAT = 1e-11  # curvature below this is rounding error; with all rows in, it is 1
# Forces below this share of the threshold are too slight to set the gradient's scale.
LEAST_FORCE = 1e-3
# The fit slides if this share of the slope lies along axes with no curvature.
SLIDING = 0.1
LEVEL = 1e-10  # the share of its first rate of descent at which a line has levelled out
KINK_GAP = 4 * EPSILON  # relative to a residual: it keeps a row's two kinks apart


class HuberPath:
    """A correction Qz to a fit, moved so as to minimise Σ sᵢ·ρ(residualᵢ).

    The residuals are updated rather than recomputed, which keeps them precise on the
    scale of the threshold however small that is beside the targets.

    Attributes
    ----------
    z : ndarray of shape (p,)
        The correction so far, in the coordinates of Q, whose columns are orthonormal
        under the weights s.
    residuals : ndarray of shape (n,)
        The residuals given at the start, less Qz.
    threshold : float
        The threshold c for which z is the minimiser.
    """

    def __init__(
        self,
        Q: Matrix,
        gram: Matrix,
        weights: Vector,
        residuals: Vector,
        threshold: float,
    ) -> None:
        n, p = Q.shape
        self.z = np.zeros(p)
        self.residuals = residuals.copy()
        self.threshold = threshold
        self._Q, self._weights = Q, weights
        self._inliers: Mask = np.ones(n, dtype=bool)
        self._hessian = gram.copy()
        self._root, self._flat_axes = np.eye(p), np.empty((p, 0))
        self._minimize()

    def move_to(self, threshold: float) -> None:
        """Follow the minimiser to a nearby threshold."""
        # Go straight on as if the inliers stayed the same, then correct.
        self._update_hessian()
        pull = (
            np.where(self._inliers, 0, np.copysign(self._weights, self.residuals))
            @ self._Q
        )
        step = self._newton((threshold - self.threshold) * pull)
        self.z += step
        self.residuals -= self._Q @ step
        self.threshold = threshold
        self._minimize()

    def _minimize(self) -> None:
        """Take Newton steps until the gradient vanishes."""
        Q, weights, c = self._Q, self._weights, self.threshold
        for _ in range(max_steps(len(self.z))):
            forces = self.residuals.clip(-c, c) / c
            weighted = weights * forces
            downhill = weighted.dot(Q)
            size = max(math.sqrt(weighted.dot(forces)), LEAST_FORCE)
            if _length(downhill) <= ROUNDING * size:
                return
            self._update_hessian()
            flat = downhill @ self._flat_axes
            # Too few inliers leave directions with slope but no curvature. There the
            # fit slides until it meets a row that can hold it.
            slide = _length(flat) > SLIDING * _length(downhill)
            step = c * (self._flat_axes @ flat if slide else self._newton(downhill))
            motion = Q.dot(step)
            limit = np.inf if slide else 1.0
            length = _line_search(self.residuals, weights, motion, c, limit)
            self.z += length * step
            self.residuals -= length * motion
        raise ConvergenceError("huber did not reach the minimum of its objective")

    def _newton(self, downhill: Vector) -> Vector:
        """Return Newton's step, along the axes that have curvature."""
        return np.asarray(self._root.dot(downhill.dot(self._root)))

    def _update_hessian(self) -> None:
        """Bring the Hessian and its inverse up to date with the inliers."""
        inliers = np.abs(self.residuals) <= self.threshold
        if (inliers != self._inliers).any():
            self._hessian += _change(self._Q, self._weights, self._inliers, inliers)
            self._inliers = inliers
            self._root, self._flat_axes = _invert(self._hessian)


def _change(A: Matrix, weights: Vector, before: Mask, after: Mask) -> Matrix:
    """Add up the rows that have become inliers, less those that have left."""
    joined = weighted_gram(A, weights * (after > before))
    return joined - weighted_gram(A, weights * (after < before))


def _invert(hessian: Matrix) -> tuple[Matrix, Matrix]:
    """Return a root of the inverse along the curved axes, and the other axes."""
    if is_curved(hessian):
        return invert_triangle(cholesky(hessian)), np.empty((len(hessian), 0))
    curvatures, axes = np.linalg.eigh(hessian)
    curved = curvatures > FLAT
    return axes[:, curved] / np.sqrt(curvatures[curved]), axes[:, ~curved]


def is_curved(hessian: Matrix) -> bool:
    """Tell whether the inliers hold the fit in every direction."""
    return try_cholesky(plus_diagonal(hessian, -FLAT)) is not None


def _line_search(
    residuals: Vector, weights: Vector, motion: Vector, c: float, limit: float
) -> float:
    """Return the t in [0, limit] that minimises Σ sᵢ·ρ(residualᵢ − t·motionᵢ)."""
    direction = weights * (motion / np.abs(motion).max())

    def descent(t: float) -> float:
        return float((residuals - t * motion).clip(-c, c) @ direction)

    level = LEVEL * descent(0)
    if limit < np.inf and descent(limit) >= -level:
        return limit
    # The rate of descent is linear in t, but for a kink where a row meets ±c.
    reach = c + KINK_GAP * np.abs(residuals)
    with np.errstate(all="ignore"):
        kinks = np.append((residuals - reach) / motion, (residuals + reach) / motion)
        kinks = np.sort(kinks[(kinks > 0) & (kinks < limit)])
        points = [0.0, *kinks.tolist()] + ([limit] if limit < np.inf else [])
        k = bisect_left(points, True, 1, key=lambda t: not descent(t) > level)
    if k == len(points):
        return float(points[-1])
    before, after = points[k - 1], points[k]
    high, low = descent(before), descent(after)
    return float(before + (after - before) * min(high / (high - low), 1.0))


def _length(vector: Vector) -> float:
    return math.sqrt(vector.dot(vector))
