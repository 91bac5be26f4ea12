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
)
from riskmin.solvers.kinked.robust_problem import weighted_gram

FLAT = 1e-11  # curvature below this is rounding error; with all rows in, it is 1
TOLERANCE = 1e-13


class HuberPath:
    """A correction Qz to a fit, moved so as to minimise Σρ(residuals).

    The residuals are updated rather than recomputed, which keeps them precise on the
    scale of the threshold however small that is beside the targets.

    Attributes
    ----------
    z : ndarray of shape (p,)
        The correction so far, in the coordinates of the orthonormal columns Q.
    residuals : ndarray of shape (n,)
        The residuals given at the start, less Qz.
    threshold : float
        The threshold c for which z is the minimiser.
    """

    def __init__(self, Q: Matrix, residuals: Vector, threshold: float) -> None:
        n, p = Q.shape
        self.z = np.zeros(p)
        self.residuals = residuals.copy()
        self.threshold = threshold
        self._Q = Q
        self._inliers: Mask = np.ones(n, dtype=bool)
        self._hessian = Q.T @ Q
        self._root, self._flat_axes = np.eye(p), np.empty((p, 0))
        self._minimize()

    def move_to(self, threshold: float) -> None:
        """Follow the minimiser to a nearby threshold."""
        # Go straight on as if the inliers stayed the same, then correct.
        self._update_hessian()
        pull = np.where(self._inliers, 0, np.sign(self.residuals)) @ self._Q
        step = self._newton((threshold - self.threshold) * pull)
        self.z += step
        self.residuals -= self._Q @ step
        self.threshold = threshold
        self._minimize()

    def _minimize(self) -> None:
        """Take Newton steps until the gradient vanishes."""
        Q, c = self._Q, self.threshold
        for _ in range(1000 + 100 * len(self.z)):
            forces = self.residuals.clip(-c, c) / c
            downhill = forces @ Q
            negligible = TOLERANCE * max(_length(forces), 1e-3)
            if _length(downhill) <= negligible:
                return
            self._update_hessian()
            flat = downhill @ self._flat_axes
            # Too few inliers leave directions with slope but no curvature. There the
            # fit slides until it meets a row that can hold it.
            slide = _length(flat) > _length(downhill) / 10
            step = c * (self._flat_axes @ flat if slide else self._newton(downhill))
            motion = Q @ step
            length = _line_search(self.residuals, motion, c, np.inf if slide else 1.0)
            self.z += length * step
            self.residuals -= length * motion
        raise ConvergenceError("huber did not reach the minimum of its objective")

    def _newton(self, downhill: Vector) -> Vector:
        """Return Newton's step, along the axes that have curvature."""
        return np.asarray(self._root.dot(downhill.dot(self._root)))

    def _update_hessian(self) -> None:
        """Add the rows that have become inliers, and subtract those that left."""
        inliers = np.abs(self.residuals) <= self.threshold
        if (inliers != self._inliers).any():
            self._hessian += weighted_gram(self._Q, inliers & ~self._inliers)
            self._hessian -= weighted_gram(self._Q, ~inliers & self._inliers)
            self._inliers = inliers
            self._root, self._flat_axes = _invert(self._hessian)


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


def _line_search(residuals: Vector, motion: Vector, c: float, limit: float) -> float:
    """Return the t in [0, limit] that minimises Σρ(residuals − t·motion)."""
    direction = motion / np.abs(motion).max()

    def descent(t: float) -> float:
        return float((residuals - t * motion).clip(-c, c) @ direction)

    level = 1e-10 * descent(0)  # what is left of the descent where it levels out
    if limit < np.inf and descent(limit) >= -level:
        return limit
    # The rate of descent is linear in t, but for a kink where a row meets ±c.
    reach = c + 4 * EPSILON * np.abs(residuals)  # rounding must not merge two kinks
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
