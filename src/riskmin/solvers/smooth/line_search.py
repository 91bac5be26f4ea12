"""How far to go along a proposed step.

The search reads slopes, since near the minimum rounding hides changes of value.
"""

import math

import numpy as np

from riskmin.inputs.arrays import Array, Vector
from riskmin.solvers.smooth.objective import Objective, Point

# The objective has levelled off once its slope is this share of what it first was.
LEVEL = 0.25
# Over this change of score, a likelihood is still nearly a bowl.
BOWL = 2.0
# How many times the proposed step may be taken. Damping can shorten a step greatly.
LONGEST, LONGEST_DAMPED = 8, 4096
MAX_BISECTIONS = 60  # enough to use up every digit of the length


def step_length(
    objective: Objective, point: Point, step: Vector, trial: Point, change: Array
) -> float:
    """Find a multiple of the step at which the objective has nearly levelled off.

    ``trial`` is where the whole step leads, and ``change`` its effect on the scores.
    """

    def slope_at(length: float) -> float:
        slopes = objective.risk.slopes(point.scores + length * change)
        theta = point.theta + length * step
        penalty = objective.penalty_slope(theta, step, arriving=True)
        return float(np.vdot(slopes, change)) + penalty

    is_likelihood = objective.risk.loss.is_likelihood
    first = point.risk_gradient.dot(step)
    level = LEVEL * abs(
        first + objective.penalty_slope(point.theta, step, arriving=False)
    )
    slope = trial.risk_gradient.dot(step)
    slope += objective.penalty_slope(trial.theta, step, arriving=True)
    if slope <= 0:
        # A loss that decays exponentially, or runs straight, rewards a step much longer
        # than Newton's. But only the step itself lands weights on exact zeros.
        length, longest = 1.0, LONGEST if is_likelihood else LONGEST_DAMPED
        if slope < -level and not step[trial.theta == 0].any():
            while length < longest and slope_at(2 * length) < 0:
                length *= 2
        return length
    if slope <= level:
        # A slight overshoot does no harm if the objective has fallen on the whole.
        is_bowl = is_likelihood and np.abs(change).max() <= BOWL
        if is_bowl or slope_at(0.5) + slope <= 0:
            return 1.0

    low, high = 0.0, 1.0
    for _ in range(MAX_BISECTIONS):
        # Bisect the exponent, since the step may be too long by many powers of ten.
        middle = math.sqrt(low) * math.sqrt(high) if low else high * min(high, 0.5)
        slope = slope_at(middle)
        if -level <= slope <= 0:
            return middle
        low, high = (middle, high) if slope < 0 else (low, middle)  # NaN is too far
    return low
