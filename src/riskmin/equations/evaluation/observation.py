"""Evaluate a function while watching for where it may jump, bend or peak."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from riskmin.equations.errors import TooLargeError, UndecidedError, UndefinedError
from riskmin.equations.evaluation import matrices, values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.scope import Instance, Kinks
from riskmin.equations.evaluation.values import Value, mp

Map: TypeAlias = Callable[[Value], Value]

NO_VALUE = (ArithmeticError, ValueError, UndefinedError, UndecidedError)


class Observation(NamedTuple):
    """A function's value at a point, and what it went through on the way.

    A ``switch`` is a number whose sign chooses a piece of the function: the argument of
    an absolute value, or the difference between the sides of a condition.
    """

    point: Value
    value: Value
    switches: list[Value]
    exponents: list[Value]

    @property
    def size(self) -> Value:
        """The largest absolute entry of the value."""
        return matrices.largest(self.value)

    @property
    def piece(self) -> list[bool]:
        """What tells this piece of the function from the others."""
        return [switch > 0 for switch in self.switches]


def observe(function: Map, point: Value, instance: Instance) -> Observation | None:
    """Evaluate a function, or return None where it has no finite value."""
    meter.work += 40
    outer, kinks = (instance.kinks, meter.exponents), Kinks({})
    instance.kinks, meter.exponents = kinks, []
    try:
        seen = Observation(point, function(point), kinks.switches, meter.exponents)
    except NO_VALUE:
        return None
    except TooLargeError:
        meter.spend(1000)  # if it is the work that ran out, and not this point's fault
        return None
    finally:
        instance.kinks, meter.exponents = outer
    return seen if all(map(mp.isfinite, values.as_array(seen.value).flat)) else None


def unwatched(function: Map, instance: Instance) -> Map:
    """Hide a function's pieces from whoever watches a total of it, which is smooth."""

    def call(point: Value) -> Value:
        outer = instance.kinks, meter.exponents
        instance.kinks = meter.exponents = None
        try:
            return function(point)
        finally:
            instance.kinks, meter.exponents = outer

    return call
