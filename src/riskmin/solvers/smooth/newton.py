"""Newton's method for any smooth convex loss, reusing a Hessian while it serves.

Every gradient is exact, so an old or sampled Hessian can slow the method but not
change its answer. Progress is measured on the scores, so the units of X do not matter.

The likelihoods (log, Poisson, softmax) curve everywhere, and at a known rate. Other
losses may be straight for long stretches, so their Hessian is damped in the manner of
Levenberg and Marquardt, and their gradient is tested before a fit is accepted.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from riskmin.inputs.arrays import Array
from riskmin.progress import progress
from riskmin.solvers.smooth.curvature import Curvature
from riskmin.solvers.smooth.line_search import step_length
from riskmin.solvers.smooth.objective import Objective, Point
from riskmin.solvers.smooth.risk import Risk

MAX_STEPS = 500
FEW_STEPS = 30  # about twice what an ordinary fit takes
# The last step moves no score f by more than this multiple of |f| + one unit.
TOLERANCE = 1e-7
# If rounding alone can move a score by this multiple, the minimum is not located.
LARGEST_BLUR = 1e-3
# How many units a score may move from where the last Hessian was measured.
LARGEST_DRIFT = 3.0
# The damping is the size of the latest step, but at least this and at most 1.
LEAST_DAMPING = 1e-10
NEAR = 0.01  # the size of step to expect from a good guess

# These affect only the speed.
CHEAP_HESSIAN = 300_000  # multiplications, below which it pays to measure at each step
SMALL_DRIFT = 2e-3  # unless the step was this small
SLOW = 0.25  # a step that is this share of the last one calls for a new Hessian
COLUMNS_PER_STEP = 64  # but a Hessian costs as much as a step, for each so many columns
PILOT_ROWS, PILOT_ROWS_PER_COLUMN = 2000, 80  # the least size of a trial fit
PILOT_TOLERANCE = 0.1
PILOT_SHARE = 4  # its Hessian is measured on this many times as many rows


class Descent(NamedTuple):
    """Where the method stopped, with its last model, and whether at the minimum."""

    point: Point
    curvature: Curvature
    converged: bool


def minimise(
    objective: Objective,
    model: type[Curvature],
    nearby: tuple[Point, Curvature] | None = None,
    *,
    tolerance: float = TOLERANCE,
    patient: bool = True,
) -> Descent:
    """Minimise the objective, from a nearby point and Hessian if there are any.

    Unless ``patient``, each start is given up after ``FEW_STEPS``.
    """
    max_steps = MAX_STEPS if patient else FEW_STEPS
    for point, curvature in _starts(objective, model, nearby):
        descent = _descend(point, curvature, tolerance, max_steps)
        if descent.converged:
            break
    return descent


def measure(
    model: type[Curvature], objective: Objective, scores: Array, size: float = 1.0
) -> Curvature:
    """Measure the curvature at some scores, damped to suit steps of this size."""
    risk = objective.risk
    return model(
        objective, scores, model.measure(risk, scores, _damping(objective, size))
    )


def pilot_stride(risk: Risk) -> int:
    """Return one in how many rows a trial fit needs; 0 if it would save little."""
    n, p = risk.A.shape
    stride = n // max(PILOT_ROWS_PER_COLUMN * p, PILOT_ROWS)
    return stride if stride >= PILOT_SHARE else 0


def _damping(objective: Objective, size: float) -> float:
    if objective.risk.loss.is_likelihood:
        return 0.0
    return min(max(size, LEAST_DAMPING), 1.0)


def _starts(
    objective: Objective, model: type[Curvature], nearby: tuple[Point, Curvature] | None
) -> Iterator[tuple[Point, Curvature]]:
    """Offer starts, each with a Hessian: the fastest first, the safest last."""
    risk = objective.risk
    if nearby is not None:
        yield nearby
    elif stride := pilot_stride(risk):
        # Fit a sample of the rows, and estimate the Hessian from a larger sample.
        sample = objective.sample(stride)
        pilot = minimise(sample, model, tolerance=PILOT_TOLERANCE, patient=False)
        if pilot.converged:
            point, stride = objective.at(pilot.point.theta), stride // PILOT_SHARE
            scores, damping = point.scores[..., ::stride], _damping(objective, NEAR)
            hessian = model.measure(risk.sample(stride), scores, damping)
            yield point, model(objective, point.scores, stride * hessian)
    point = objective.at(risk.start())
    yield point, measure(model, objective, point.scores)


def _descend(
    point: Point, curvature: Curvature, tolerance: float, max_steps: int
) -> Descent:
    """Take steps until the next would hardly move a score."""
    objective, model = curvature.objective, type(curvature)
    risk, unpenalised = objective.risk, not (objective.l1 or objective.l2)
    n, p = len(risk.y), len(point.theta)
    age, last_size = 0, math.inf  # the steps taken with this Hessian, and the last
    for _ in progress(range(max_steps), "Newton steps", capped=True):
        step = curvature.step(point)
        trial, change = objective.move(point, step)
        unit, shifts = risk.unit(point.scores), np.abs(change)
        scale = np.abs(point.scores) + unit
        blur = curvature.blur(point.scores)
        size = ((shifts - blur if curvature.delicate else shifts) / scale).max()
        if not math.isfinite(size):
            break
        if size <= tolerance:
            # Moving a score by δ changes a likelihood's curvature by about exp(δ) at
            # most, so only a Hessian measured nearby can vouch for a short step.
            if np.abs(point.scores - curvature.scores).max() > LARGEST_DRIFT * unit:
                curvature, age = measure(model, objective, point.scores, size), 0
                continue
            if curvature.delicate and (blur > LARGEST_BLUR * scale).any():
                break
            rough = tolerance > TOLERANCE
            if risk.loss.is_likelihood or rough or objective.is_stationary(trial):
                return Descent(trial, curvature, True)

        length = step_length(objective, point, step, trial, change)
        if length == 0 and not age:
            break  # rounding blocks this step, and the next would be the same
        if length != 1:
            step = length * step
            trial, _ = objective.move(point, step)
        last, point, age = point, trial, age + 1
        if unpenalised and risk.is_surely_unbounded(point.scores):
            break
        cheap = n * p * p < CHEAP_HESSIAN and length * shifts.max() > SMALL_DRIFT * unit
        slow = size > SLOW * last_size and age > p // COLUMNS_PER_STEP
        if slow and not risk.loss.is_likelihood and objective.is_stationary(point):
            return Descent(point, curvature, True)  # on a plateau, steps never shrink
        if cheap or slow or curvature.delicate:
            curvature, age = measure(model, objective, point.scores, length * size), 0
        else:
            curvature.learn(step, point.risk_gradient - last.risk_gradient)
        last_size = size
    return Descent(point, curvature, False)
