"""Newton's method for logistic regression, reusing a Hessian while it serves.

Every gradient is exact, so an old or sampled Hessian can slow the method but not
change its answer. Progress is measured on the margins, which have no units.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from riskmin import losses
from riskmin.inputs.arrays import Vector
from riskmin.progress import progress
from riskmin.solvers.smooth.objective import Curvature, Point, Problem

MAX_STEPS = 500
FEW_STEPS = 30  # about twice what an ordinary fit takes
# The last step moves no margin m by more than this multiple of 1 + |m|.
TOLERANCE = 1e-7
# If rounding alone can move a margin by this multiple, the minimum is not located.
LARGEST_BLUR = 1e-3
# How far a margin may move from where the last Hessian was measured.
LARGEST_DRIFT = 3.0
# Below this many multiplications, a fresh Hessian costs less than the bookkeeping.
CHEAP_HESSIAN = 300_000
# Even then, a step that moves no margin by more than this leaves it as good as new.
SMALL_DRIFT = 2e-3
PILOT_ROWS_PER_WEIGHT = 80


@dataclass(frozen=True, eq=False)
class Solution:
    """Where the solver stopped: θ = (b, w), its margins, and the last Hessian used."""

    theta: Vector
    margins: Vector
    curvature: Curvature
    converged: bool

    @property
    def may_be_runaway(self) -> bool:
        """Whether rounding or underflow could be hiding a row's pull on the weights."""
        return self.curvature.delicate or bool(self.margins.max() > 700)


def solve(
    problem: Problem,
    nearby: Solution | None = None,
    *,
    tolerance: float = TOLERANCE,
    patient: bool = False,
) -> Solution:
    """Minimise the objective, from the solution at a nearby λ if there is one.

    Unless ``patient``, each start is given up after ``FEW_STEPS``.
    """
    max_steps = MAX_STEPS if patient else FEW_STEPS
    for point, curvature in _starts(problem, nearby):
        solution = _descend(problem, point, curvature, tolerance, max_steps)
        if solution.converged:
            break
    return solution


def _starts(
    problem: Problem, nearby: Solution | None
) -> Iterator[tuple[Point, Curvature]]:
    """Offer starts, each with a Hessian: the fastest first, the safest last."""
    n, p = problem.rows.shape
    labels = problem.rows[:, 0]  # zeros if there is no intercept
    stride = n // max(PILOT_ROWS_PER_WEIGHT * p, 2000)
    if nearby is not None:
        old = nearby.curvature
        yield problem.at(nearby.theta), Curvature(problem, old.margins, old.gram)
    elif stride >= 4 and abs(labels[::stride].mean()) < 1:
        # Fit a sample of the rows, and estimate the Hessian from a larger sample.
        pilot = solve(problem.sample(stride), tolerance=0.1)
        if pilot.converged:
            point, stride = problem.at(pilot.theta), stride // 4
            gram = problem.sample(stride).weighted_gram(point.margins[::stride])
            yield point, Curvature(problem, point.margins, stride * gram)
    theta = np.zeros(p)
    theta[0] = 2 * math.atanh(labels.sum() / n)  # their log odds
    point = problem.at(theta)
    yield point, Curvature(problem, point.margins)


def _descend(
    problem: Problem,
    point: Point,
    curvature: Curvature,
    tolerance: float,
    max_steps: int,
) -> Solution:
    """Take steps until the next would hardly move a margin."""
    n, p = problem.rows.shape
    history: list[tuple[Vector, Vector]] = []
    last_size = math.inf
    for _ in progress(range(max_steps), "Newton steps", capped=True):
        uphill = _quasi_newton(curvature, history, point.gradient)
        step = -_stretch(float(point.gradient.dot(uphill)) / n) * uphill
        trial = problem.move(point.theta, point.margins, step)
        scale = 1 + np.abs(point.margins)
        blur = curvature.blur(problem, point.margins) if curvature.delicate else 0.0
        shifts = np.abs(trial.change)
        size = ((shifts - blur) / scale).max()
        if size <= tolerance:
            # Moving a margin by δ changes its curvature by at most a factor exp(δ),
            # so only a Hessian measured nearby can vouch for a short step.
            if np.abs(point.margins - curvature.margins).max() <= LARGEST_DRIFT:
                located = bool((blur <= LARGEST_BLUR * scale).all())
                last = trial if located else point
                return Solution(last.theta, last.margins, curvature, located)
            curvature, history = Curvature(problem, point.margins), []
            continue

        length = _step_length(problem, point, trial, step)
        if length == 0 and not history:
            break  # rounding blocks this step, and the next would be the same
        if length != 1:
            trial = problem.move(point.theta, point.margins, length * step)
        history.append((length * step, trial.gradient - point.gradient))
        point = trial
        if problem.lam == 0 and point.margins.min() > 1:
            break  # every row is on its own side, so the loss falls for ever
        cheap = n * p * p < CHEAP_HESSIAN and length * shifts.max() > SMALL_DRIFT
        slow = size > last_size / 4 and len(history) > p // 64
        if cheap or slow or curvature.delicate:
            curvature, history = Curvature(problem, point.margins), []
        last_size = size
    return Solution(point.theta, point.margins, curvature, False)


def _stretch(promise: float) -> float:
    """Guess how many of Newton's steps lead to the minimum, from gᵀH⁻¹g / n.

    At w = 0, the step is a least-squares fit to the labels, and that number is its R².
    For Gaussian classes the minimum lies 1/(1 − R²) such steps away. The guess is a
    little less, and at most 4, since falling short is the cheaper error. Near the
    minimum g vanishes, and the guess is 1.
    """
    return 1 / max(1 - 0.9 * promise, 0.25)


def _quasi_newton(
    curvature: Curvature, history: list[tuple[Vector, Vector]], gradient: Vector
) -> Vector:
    """Apply H⁻¹, corrected (BFGS) to agree with each step and change of gradient."""
    if not history:
        return curvature.solve(gradient)
    *earlier, (step, change) = history
    bend = step @ change
    if not bend > 0:  # only through rounding, since the objective is convex
        return _quasi_newton(curvature, earlier, gradient)
    along = step @ gradient / bend
    rest = _quasi_newton(curvature, earlier, gradient - along * change)
    return np.asarray(rest + (along - change @ rest / bend) * step)


def _step_length(problem: Problem, point: Point, trial: Point, step: Vector) -> float:
    """Find a multiple of the step at which the objective has nearly levelled off.

    The search reads slopes, since near the minimum rounding hides changes of value.
    """
    level = abs(point.gradient @ step) / 4
    slope = float(trial.gradient @ step)
    # A slight overshoot is harmless over a stretch where the loss is nearly a bowl.
    if abs(slope) <= level and (slope <= 0 or np.abs(trial.change).max() <= 2):
        return 1.0

    def slope_at(length: float) -> float:
        slopes = losses.log.derivative(point.margins + length * trial.change)
        pull = problem.stiffness * (point.theta + length * step)
        return float(slopes @ trial.change + pull @ step)

    if slope < 0:
        # A loss that decays exponentially rewards steps much longer than Newton's.
        length = 1.0
        while length < 8 and slope_at(2 * length) < 0:
            length *= 2
        return length
    low, high = 0.0, 1.0
    for _ in range(60):
        middle = (low + high) / 2
        slope = slope_at(middle)
        if -level <= slope <= 0:
            return middle
        low, high = (middle, high) if slope < 0 else (low, middle)
    return low
