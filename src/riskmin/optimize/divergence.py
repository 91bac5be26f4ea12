"""Notice that a run is diverging, long before its numbers overflow."""

import math

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Vector
from riskmin.optimize.objectives import Objective

# A change below this fraction may be nothing but rounding.
ROUNDING = 1e-10
# Noisy steps do go uphill, but not to this many times the height they started from.
BLOW_UP = 100.0


class DivergenceError(ConvergenceError):
    """An algorithm is moving away from the minimum."""


class DescentGuard:
    """Watch a method that should go downhill at every step."""

    def __init__(
        self,
        objective: Objective,
        start: Vector,
        may_diverge: bool = False,
        advice: str = "use a smaller step",
    ) -> None:
        self.objective, self.may_diverge, self.advice = objective, may_diverge, advice
        self.w, self.value = start, _height(objective, start)

    def check(self, w: Vector) -> None:
        """Raise if the step to w went uphill by more than rounding can explain."""
        if self.may_diverge:
            return
        value = _height(self.objective, w)
        rose = value > self.value + ROUNDING * abs(self.value)
        if rose and not np.abs(w - self.w).max() <= ROUNDING * np.abs(self.w).max():
            raise _diverged(self.value, value, self.advice)
        self.w, self.value = w, value


class GrowthGuard:
    """Watch a stochastic method, without reading all the rows at every step.

    A diverging run keeps setting records for the size of w, and a healthy one soon
    stops. So only a new record prompts a look at the whole objective.
    """

    def __init__(
        self,
        objective: Objective,
        start: Vector,
        constant_step: float | None,
        may_diverge: bool = False,
    ) -> None:
        self.objective, self.constant_step = objective, constant_step
        self.record = 0.0
        self.may_diverge = may_diverge
        self.initial = _height(objective, start)
        # A start at the minimum says nothing of the objective's scale; w = 0 does.
        self.ceiling = BLOW_UP * max(self.initial, objective.value(0 * start))

    def check(self, w: Vector) -> None:
        """Raise if the objective has blown up, or if even an exact step overshoots."""
        size = np.abs(w).max()
        if self.may_diverge or size <= 1.05 * self.record:
            return
        self.record = size
        if (value := _height(self.objective, w)) > self.ceiling:
            raise _diverged(self.initial, value, "use a smaller step or larger batches")
        if self.constant_step is not None:
            # The average of all possible steps is a step of gradient descent.
            average = w - self.constant_step * self.objective.gradient(w)
            DescentGuard(self.objective, w).check(average)


def _height(objective: Objective, w: Vector) -> float:
    """Return J(w), or infinity if computing it overflows."""
    with np.errstate(over="ignore", invalid="ignore"):
        value = float(objective.value(w))
    return math.inf if math.isnan(value) else value


def _diverged(before: float, after: float, advice: str) -> DivergenceError:
    return DivergenceError(
        f"the run diverged: the objective rose from {before:.10g} to {after:.10g}; "
        f"{advice}, or pass may_diverge=True to follow it anyway"
    )
