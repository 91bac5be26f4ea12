"""Integrals, by the double exponential rule (Takahasi and Mori, 1974).

A change of variable makes the integrand vanish so fast at both ends that the trapezoid
rule converges at once, even beside a singularity. Halving the step shows the error.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from itertools import count
from math import ceil

from riskmin.equations.errors import TooLargeError, UndecidedError, UndefinedError
from riskmin.equations.evaluation import matrices, survey, values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.observation import NO_VALUE, Map, observe, unwatched
from riskmin.equations.evaluation.scope import Instance
from riskmin.equations.evaluation.values import Value, mp

_FIRST_STEP = 0.25
_HALVINGS = 6
_BITS = 128  # precision is added in steps, since results are remembered for each
# Each halving nearly doubles the right digits, so a change this small leaves enough.
_SETTLED = 0.38
# In the new variable, 3 is about 10⁻¹⁴ from a finite end, and 9 is 10⁻⁵⁵⁰⁰ from it.
_NEAR_END, _FARTHEST = 3, 9
_UNSETTLED = "an integral does not settle: it may oscillate, or have a pole or a peak"


def integral(
    function: Map, low: Value, high: Value, hints: Sequence[Value], instance: Instance
) -> Value:
    """Integrate a number or an array. An integral that diverges is infinite."""
    if values.number(low) > values.number(high):
        return values.negate(integral(function, high, low, hints, instance))
    if low == high:
        return mp.zero
    with meter.far_afield():
        look = partial(observe, function, instance=instance)
        parts = [
            _over_one_piece(unwatched(function, instance), *ends)
            for ends in survey.pieces(look, low, high, hints)
        ]
    total = reduce(values.add, (part for part, _, _ in parts))
    if values.is_number(total) and mp.isnan(total):
        raise UndefinedError("an integral does not settle: it diverges both ways")
    allowed = values.small(_SETTLED) * sum(mass for _, mass, _ in parts)
    if any(change > allowed for _, _, change in parts):
        raise UndecidedError(_UNSETTLED)
    return total


@cache
def _node(t: float, *, is_finite: bool, precision: int) -> tuple[Value, Value]:
    """Return the distance from an end and the weight, on a range of unit size."""
    stretch, slope = mp.pi * mp.sinh(t), mp.pi * mp.cosh(t)
    if not is_finite:
        return mp.exp(stretch / 2), mp.exp(stretch / 2) * slope / 2
    distance = 1 / (1 + mp.exp(abs(stretch)))
    return distance, slope * distance * (1 - distance)


def _over_one_piece(function: Map, low: Value, high: Value) -> tuple[Value, ...]:
    """Return the integral, that of the absolute value, and the last step's change."""
    is_finite = mp.isfinite(high - low)
    length = high - low if is_finite else mp.one

    def term(t: float, *, is_singular: bool = False) -> Value:
        distance, weight = _node(t, is_finite=is_finite, precision=mp.prec)
        from_low = t < 0 if is_finite else mp.isfinite(low)
        end, offset = (low, distance) if from_low else (high, -distance)
        # Near a singular end at 1, say, x must keep the digits of its distance from 1.
        lost = mp.mag(end) - mp.mag(offset * length) if end and is_singular else 0
        with mp.extraprec(_BITS * ceil(max(lost, 0) / _BITS)):
            value = function(mp.fadd(end, offset * length, exact=True))
        return values.multiply(weight * length, value)

    reach, terms = {}, [term(0)]
    for side in (-1, 1):
        tail, is_singular = _tail(term, side, matrices.largest(terms[0]))
        if values.is_number(tail[-1]) and mp.isinf(tail[-1]):
            return tail[-1], mp.zero, mp.zero
        reach[side] = len(tail) * _FIRST_STEP, is_singular
        terms += tail
    step, total = _FIRST_STEP, reduce(values.add, terms)
    mass = mp.fsum(map(matrices.largest, terms))
    for halving in range(_HALVINGS):
        between = [
            _finite(term, side * (k + 0.5) * step, is_singular=is_singular)
            for side, (end, is_singular) in reach.items()
            for k in range(int(end / step))
        ]
        added = reduce(values.add, between)
        step, change = step / 2, matrices.largest(values.subtract(added, total))
        total = values.add(total, added)
        mass += mp.fsum(map(matrices.largest, between))
        if halving and change <= values.small(_SETTLED) * mass:
            break
    return values.multiply(mp.mpf(step), total), step * mass, step * change


def _finite(term: Callable[..., Value], t: float, *, is_singular: bool) -> Value:
    value = term(t, is_singular=is_singular)
    if not mp.isfinite(mp.fsum(values.as_array(value).flat)):
        raise UndecidedError(_UNSETTLED)
    return value


def _tail(
    term: Callable[..., Value], side: int, mass: Value
) -> tuple[list[Value], bool]:
    """Walk towards an end until the terms are negligible, or grow without bound.

    Also tell whether they fell so slowly that the integrand must be singular there.
    """
    terms: list[Value] = []
    sizes, is_singular = [mass], False
    for t in (k * _FIRST_STEP for k in count(1)):
        is_growing = t > _NEAR_END and sizes[-1] > sizes[-2] > sizes[-3]
        try:
            if t > _FARTHEST:
                raise UndecidedError(_UNSETTLED)
            terms.append(_finite(term, side * t, is_singular=is_singular))
        except (*NO_VALUE, TooLargeError):
            meter.spend(1000)  # if it is the work that ran out
            if is_growing and _keeps_its_sign(terms):
                return [mp.sign(terms[-1]) * mp.inf], is_singular
            if t > _NEAR_END:
                raise UndecidedError(_UNSETTLED) from None
            raise
        sizes.append(matrices.largest(terms[-1]))
        is_singular |= t == _NEAR_END and sizes[-1] > 1e-10 * max(sizes)
        if t >= _NEAR_END and sizes[-1] <= values.small(values.GOOD) * max(sizes):
            break
    return terms, is_singular


def _keeps_its_sign(terms: list[Value]) -> bool:
    return values.is_number(terms[-1]) and len(set(map(mp.sign, terms[-8:]))) == 1
