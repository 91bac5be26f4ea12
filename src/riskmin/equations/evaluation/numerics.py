"""Derivatives and limits of Python functions, to many digits."""

from contextlib import AbstractContextManager
from itertools import pairwise

import numpy as np

from riskmin.equations.errors import (
    ShapeError,
    SingularError,
    TooLargeError,
    UndecidedError,
    UndefinedError,
)
from riskmin.equations.evaluation import relations, values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.observation import Map
from riskmin.equations.evaluation.values import Interval, Value, mp

_SAME_SLOPE = 1e-6


def _more_digits(digits: int) -> AbstractContextManager[None]:
    """Raise the precision at its cost, which nested derivatives or limits compound."""
    meter.spend(digits**2 // 1000)
    manager: AbstractContextManager[None] = mp.workdps(digits)
    return manager


def nudged(point: Value, position: int, step: Value) -> Value:
    """Return the point with one entry moved."""
    moved = values.as_array(point).copy()
    meter.work += moved.size // 20
    moved.flat[position] += step
    return values.collapse(moved)


def partial(function: Map, point: Value, position: int = 0) -> Value:
    """Take a central difference in one entry, with enough digits to lose none."""
    digits = mp.dps
    with _more_digits(digits * 3 // 2 + 5):
        step = mp.mpf(10) ** -(digits // 2)
        above, below = (function(nudged(point, position, h)) for h in (step, -step))
        slope = values.multiply(1 / (2 * step), values.subtract(above, below))
        one_sided = values.multiply(1 / step, values.subtract(above, function(point)))
    if not relations.equal(slope, one_sided, _SAME_SLOPE):
        raise SingularError(r"there is no derivative at a kink: write \partial")
    return slope


def derivative(function: Map, point: Value) -> Value:
    """Differentiate by a number, a vector or a matrix, in denominator layout."""
    if values.is_number(point):
        return partial(function, point)
    partials = [partial(function, point, k) for k in range(values.as_array(point).size)]
    if all(map(values.is_number, partials)):
        return np.array(partials, dtype=object).reshape(point.shape)
    if point.shape[1] > 1 or min(partials[0].shape) > 1:
        shapes = f"{values.describe(partials[0])} by {values.describe(point)}"
        raise ShapeError(f"the derivative of {shapes} is not a matrix")
    return np.array([list(row.flat) for row in partials], dtype=object)


def subdifferential(function: Map, point: Value, position: int = 0) -> Interval:
    """Return the slopes between the derivatives from the left and the right."""
    digits = mp.dps
    with _more_digits(2 * digits + 5):
        step, here = mp.mpf(10) ** -digits, values.number(function(point))
        left, right = (
            (function(nudged(point, position, h)) - here) / h for h in (-step, step)
        )
    return Interval(left, right)


def limit(function: Map, target: Value, side: int, *, is_whole: bool) -> Value:
    """Approach the target from above (side 1) or below (−1), in lengthening strides."""
    digits, allowed = mp.dps, values.small(values.GOOD)
    found: list[Value] = []
    for stride in (digits * 2**k // 3 for k in range(1, 6)):
        with _more_digits(digits + 3 * stride), meter.far_afield():
            # Not a round number, at which sin(πt) would seem to have settled.
            gap = mp.mpf(10) ** -stride / mp.e
            point = (
                target + side * gap if mp.isfinite(target) else mp.sign(target) / gap
            )
            if is_whole:  # even and odd in turn
                point = 2 * mp.nint(point) + len(found)
            try:
                found.append(function(point))
            except TooLargeError:
                if len(found) < 2:
                    raise
                break
        if len(found) > 1 and relations.equal(found[-2], found[-1], allowed):
            return found[-1]
    steps = [b - a for a, b in pairwise(found)] if values.is_number(found[0]) else []
    is_gaining = all(a * b > 0 and abs(b) > 1.5 * abs(a) for a, b in pairwise(steps))
    if steps and is_gaining and abs(found[-1]) > 1.5 * abs(found[0]) > 1.5:
        return mp.sign(found[-1]) * mp.inf
    if len(found) > 2 and relations.equal(found[0], found[2], allowed):  # it alternates
        raise UndefinedError("a limit does not exist")
    raise UndecidedError("a limit does not exist, or is approached too slowly")
