"""Newton's method for any smooth convex loss, reusing a Hessian while it serves.

Every gradient is exact, so an old or sampled Hessian can slow the method but not
change its answer. Progress is measured on the scores, so the units of X do not matter.

The likelihoods (log, Poisson, softmax) curve everywhere, and at a known rate. Other
losses may be straight for long stretches, so their Hessian is damped in the manner of
Marquardt (1963, "An algorithm for least-squares estimation of nonlinear parameters"),
and their gradient is tested before a fit is accepted.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from riskmin.inputs.arrays import Array, Vector
from riskmin.progress import progress
from riskmin.solvers.smooth.curvature import Curvature
from riskmin.solvers.smooth.line_search import step_length
from riskmin.solvers.smooth.objective import Objective, Point
from riskmin.solvers.smooth.risk import Risk

MAX_STEPS = 500
FEW_STEPS = 30  # about twice what an ordinary fit takes
# The last step moves no score f by more than this share of its yardstick, 1 + |f|.
TOLERANCE = 1e-7
# Once a step is this small, the rate of progress can be trusted to foretell the next.
SETTLED = 1e-6
NEEDLESS = 1e-11  # and a next step foretold to be this small is not worth taking
# If rounding alone can move a score by this multiple, the minimum is not located.
LARGEST_BLUR = 1e-3
# Moving a score by δ changes a likelihood's curvature by about exp(δ) at most. So only
# a Hessian measured within this distance can vouch for a short step.
LARGEST_DRIFT = 3.0
# The damping is the size of the latest step, but at least this and at most 1.
LEAST_DAMPING = 1e-10
NEAR = 0.01  # the size of step to expect from a good guess

# These affect only the speed.
CHEAP_HESSIAN = 300_000  # multiplications, below which it pays to measure at each step
SMALL_STEP = 1e-3  # unless the step was this small
SLOW = 0.25  # a step that is this share of the last one calls for a new Hessian
COLUMNS_PER_STEP = 64  # but a Hessian costs as much as a step, for each so many columns
PILOT_ROWS, PILOT_ROWS_PER_COLUMN = 2000, 80  # the least size of a trial fit
PILOT_TOLERANCE = 0.1
PILOT_SHARE = 4  # its Hessian is measured on this many times as many rows


class Descent(NamedTuple):
    """Where the method stopped.

    Attributes
    ----------
    minimiser : ndarray or None
        The best θ, if it was found.
    point : Point
        The last θ that was evaluated, which may be one tiny step short of that.
    curvature : Curvature
        The last model.
    """

    minimiser: Vector | None
    point: Point
    curvature: Curvature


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
        if descent.minimiser is not None:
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
        if pilot.minimiser is not None:
            point, stride = objective.at(pilot.minimiser), stride // PILOT_SHARE
            scores, damping = point.scores[..., ::stride], _damping(objective, NEAR)
            hessian = model.measure(risk.sample(stride), scores, damping)
            yield point, model(objective, point.scores, stride * hessian)
    point = objective.at(risk.start())
    yield point, measure(model, objective, point.scores)


def _descend(
    point: Point, curvature: Curvature, tolerance: float, max_steps: int
) -> Descent:
    """Take steps until the next would hardly move a score.

    Each turn proposes a step, measures it, stops if it is short enough, finds how far
    to follow it, and then renews or corrects the model.
    """
    objective, model = curvature.objective, type(curvature)
    risk, unpenalised = objective.risk, not (objective.l1 or objective.l2)
    is_damped, p = not risk.loss.is_likelihood, len(point.theta)
    is_rough = tolerance > TOLERANCE
    is_cheap = len(risk.y) * p * p < CHEAP_HESSIAN
    age, last_size = 0, math.nan  # the steps taken with this Hessian, and the last
    for count in progress(range(max_steps), "Newton steps", capped=True):
        step = curvature.step(point)
        if count == 0 and not objective.l1:
            step *= risk.stretch(-float(point.risk_gradient.dot(step)))
        trial, change = objective.move(point, step)
        shifts, scale = np.abs(change), risk.yardsticks(point.scores)
        blur = curvature.blur(point.scores)
        size = float(((shifts if blur is None else shifts - blur) / scale).max())
        if not math.isfinite(size):
            break

        if is_damped:
            # A damped step is short by design, so the gradient has the last word.
            if size <= tolerance and (is_rough or objective.is_stationary(trial)):
                return Descent(trial.theta, trial, curvature)
        elif _is_last(size, last_size, tolerance) and (
            blur is None or size <= tolerance
        ):
            if np.abs(point.scores - curvature.scores).max() > LARGEST_DRIFT:
                curvature, age = measure(model, objective, point.scores), 0
                continue
            if blur is not None and (blur > LARGEST_BLUR * scale).any():
                break
            if blur is None and size**2 > NEEDLESS * last_size:
                # One more step needs no reading of the rows, and gains a digit or so.
                curvature.learn(step, trial.risk_gradient - point.risk_gradient)
                return Descent(trial.theta + curvature.step(trial), trial, curvature)
            return Descent(trial.theta, trial, curvature)

        length = step_length(objective, point, step, trial, change)
        if length == 0 and not age:
            break  # rounding blocks this step, and the next would be the same
        if length != 1:
            step = length * step
            trial, _ = objective.move(point, step)
        last, point, age = point, trial, age + 1
        if unpenalised and risk.is_surely_unbounded(point.scores):
            break

        is_slow = size > SLOW * last_size and age > p // COLUMNS_PER_STEP
        if is_slow and is_damped and objective.is_stationary(point):
            return Descent(point.theta, point, curvature)  # steps across a plateau
        if is_slow or blur is not None or (is_cheap and length * size > SMALL_STEP):
            curvature, age = measure(model, objective, point.scores, length * size), 0
        else:
            curvature.learn(step, point.risk_gradient - last.risk_gradient)
        last_size = size
    return Descent(None, point, curvature)


def _is_last(size: float, last_size: float, tolerance: float) -> bool:
    """Tell whether this step is short enough, or at this rate the next will be."""
    return size <= tolerance or (size <= SETTLED and size**2 <= tolerance * last_size)
