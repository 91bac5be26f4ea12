"""A risk plus a penalty: the function that Newton's method minimises."""

import sys
from typing import NamedTuple

import numpy as np

from riskmin.inputs.arrays import Array, Vector
from riskmin.solvers.smooth.risk import Risk

# At a minimum, each entry of the gradient is below this share of its terms' size.
BALANCE = 1e-9
# A score is known to this share of its size.
SCORE_ROUNDING = 1e-14


class Point(NamedTuple):
    """θ, its scores, and the gradient of the risk there."""

    theta: Vector
    scores: Array
    risk_gradient: Vector


class Objective:
    """risk(θ) + l1·‖w‖₁ + l2·‖w‖².

    Attributes
    ----------
    stiffness : ndarray
        The penalty's second derivative along each entry of θ. An intercept that is not
        fitted has a column of zeros and a stiffness of 1, which pin it to 0.
    prices : ndarray or None
        The ℓ1 penalty per unit of each entry, if there is such a penalty.
    """

    def __init__(self, risk: Risk, l1: float, l2: float) -> None:
        self.risk, self.l1, self.l2 = risk, l1, l2
        self.stiffness = self._per_entry(not risk.has_intercept, 2 * l2)
        self.prices = self._per_entry(0, l1) if l1 else None

    def _per_entry(self, for_b: float, for_w: float) -> Vector:
        entries = np.full(self.risk.shape, min(for_w, sys.float_info.max))
        entries[..., 0] = for_b
        return entries.ravel()

    def at(self, theta: Vector) -> Point:
        """Evaluate the scores and the risk's gradient at θ."""
        return Point(theta, *self.risk.move(self.risk.origin, theta)[1:])

    def move(self, point: Point, step: Vector) -> tuple[Point, Array]:
        """Evaluate them one step on, and return the change in the scores as well."""
        change, scores, gradient = self.risk.move(point.scores, step)
        return Point(point.theta + step, scores, gradient), change

    def gradient(self, point: Point) -> Vector:
        """Return the gradient of all but the ℓ1 penalty, which has none."""
        return point.risk_gradient + self.stiffness * point.theta

    def penalty_slope(self, theta: Vector, step: Vector, *, arriving: bool) -> float:
        """Return the penalty's slope along a step, on arriving at θ or on leaving."""
        slope = float((self.stiffness * theta).dot(step)) if self.l2 else 0.0
        if self.prices is not None:
            sides = np.where(theta, theta, -step if arriving else step)
            slope += float(np.copysign(self.prices, sides).dot(step))
        return slope

    def is_stationary(self, point: Point) -> bool:
        """Test the conditions for a minimum directly, without trusting any Hessian."""
        risk, scores, gradient = self.risk, point.scores, self.gradient(point)
        if self.prices is not None:
            balancing = np.clip(-gradient, -self.prices, self.prices)
            pull = np.copysign(self.prices, point.theta)
            gradient += np.where(point.theta, pull, balancing)
        slopes = risk.slopes(scores)
        # What rounding a score does to its slope. The jump at a kink is no such excuse.
        nudges = SCORE_ROUNDING * risk.yardsticks(scores)
        seen = np.abs(risk.slopes(scores + nudges) - slopes)
        doubt = BALANCE * np.abs(slopes) + np.minimum(seen, risk.bends(scores) * nudges)
        return bool((np.abs(gradient) <= risk.gross(doubt)).all())

    def sample(self, stride: int) -> "Objective":
        """Keep one row in every ``stride``, with their share of the penalty."""
        return Objective(self.risk.sample(stride), self.l1 / stride, self.l2 / stride)
