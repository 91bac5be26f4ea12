"""Look over an integrand, and cut its range into pieces on which it is tame."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from riskmin.equations.errors import UndecidedError
from riskmin.equations.evaluation import values
from riskmin.equations.evaluation.observation import Observation
from riskmin.equations.evaluation.values import Value, mp

Observer: TypeAlias = Callable[[Value], Observation | None]

MAX_CUTS = 40
_DISTANCES = range(-24, 25, 2)  # from an end, as powers of two
_NARROW = 1000  # a peak is narrow if it stands this many times above its neighbours


def pieces(
    look: Observer, low: Value, high: Value, hints: Sequence[Value]
) -> list[tuple[Value, Value]]:
    """Cut at 0, at the hints, at each jump or kink, and at each narrow peak."""
    cuts = {low, high, *(x for x in (mp.zero, *hints) if low < x < high)}
    seen = _observed(look, {x for ends in pairwise(sorted(cuts)) for x in _grid(*ends)})
    turns = {x for x in _turning_points(seen) if low < x < high}
    seen = sorted([*seen, *_observed(look, turns)], key=lambda s: s.point)
    for left, right in pairwise(list(seen)):
        for cut, *sides in _changes_of_piece(look, left, right):
            cuts.add(cut)
            seen += sides
            if len(cuts) > MAX_CUTS:
                raise UndecidedError("an integrand has too many pieces")
    seen.sort(key=lambda s: s.point)
    for before, here, after in zip(seen, seen[1:], seen[2:], strict=False):
        is_one_piece = before.piece == here.piece == after.piece
        if is_one_piece and _NARROW * max(before.size, after.size) < here.size:
            cuts.add(here.point)
    return [_without_tails(seen, *ends) for ends in pairwise(sorted(cuts))]


def _observed(look: Observer, points: set[Value]) -> list[Observation]:
    return [seen for seen in map(look, sorted(points)) if seen]


def _grid(low: Value, high: Value) -> Iterator[Value]:
    if mp.isfinite(high - low):
        near_ends = [mp.ldexp(1, -power) for power in (6, 9, 14, 22, 40)]
        inner = [mp.mpf(k) / 17 for k in range(1, 17)]
        for share in (*near_ends, *inner, *(1 - share for share in near_ends)):
            yield low + share * (high - low)
    else:
        end, side = (low, 1) if mp.isfinite(low) else (high, -1)
        # Not round numbers, on which a kink or a pole may sit.
        yield from (end + side * mp.ldexp(mp.euler, power) for power in _DISTANCES)


def _turning_points(seen: list[Observation]) -> Iterator[Value]:
    """Find where a switch or an exponent turns back, as at a window or a peak."""
    for three in zip(seen, seen[1:], seen[2:], strict=False):
        x, y, z = (s.point for s in three)
        courses = zip(*([*s.exponents, *s.switches] for s in three), strict=False)
        logarithms = tuple(mp.log(s.size) for s in three)
        for a, b, c in (*courses, logarithms):
            if mp.isfinite(a + b + c) and (b - a) * (c - b) < 0:
                rise, fall = (b - a) / (y - x), (c - b) / (z - y)
                yield (x + y) / 2 + rise / (rise - fall) * (z - x) / 2  # the vertex


def _changes_of_piece(
    look: Observer, left: Observation, right: Observation
) -> Iterator[tuple[Value, Observation, Observation]]:
    """Yield each point between two where the piece changes, and a view of each side."""
    pairs = enumerate(zip(left.piece, right.piece, strict=False))
    switch = next((k for k, (a, b) in pairs if a != b), None)
    if switch is None:
        return
    root = _root(look, switch, left, right)
    step = values.small(2 / 3) * (right.point - left.point)
    before, after = look(root - step), look(root + step)
    if not before or not after:
        raise UndecidedError("an integrand has no value beside one of its kinks")
    if left.point < before.point:
        yield from _changes_of_piece(look, left, before)
    yield root, before, after
    if after.point < right.point:
        yield from _changes_of_piece(look, after, right)


def _root(look: Observer, switch: int, left: Observation, right: Observation) -> Value:
    """Close in on a switch's change of sign, by secants and halvings in turn."""
    a, b, at_a, at_b = (
        left.point,
        right.point,
        *(s.switches[switch] for s in (left, right)),
    )
    if a < 0 < b and (seen := look(mp.zero)) and seen.switches[switch:][:1] == [0]:
        return mp.zero
    close = values.small(0.9)
    last, at_last, x, at_x = a, at_a, b, at_b
    width = b - a
    for turn in range(6 * mp.dps):
        guess = x - at_x * (x - last) / (at_x - at_last) if at_x != at_last else mp.nan
        if a <= guess <= b and abs(guess - x) <= close * width and turn:
            return guess
        if not a < guess < b or turn % 8 == 7:
            guess = (a + b) / 2
        seen = look(guess)
        if not seen or switch >= len(seen.switches) or b - a <= close * width:
            return guess
        last, at_last, x, at_x = x, at_x, guess, seen.switches[switch]
        if not at_x:
            return x
        a, b = (x, b) if (at_x > 0) == (at_a > 0) else (a, x)
    raise UndecidedError("a kink of an integrand cannot be located")


def _without_tails(
    seen: list[Observation], low: Value, high: Value
) -> tuple[Value, Value]:
    """Drop an infinite tail if all that was seen of it is negligible."""
    if mp.isfinite(high - low):
        return low, high
    end = low if mp.isfinite(low) else high
    inside = [s for s in seen if low < s.point < high][:: 1 if end == low else -1]
    masses = [s.size * abs(s.point - end) for s in inside]
    negligible = values.small(values.NOISE) * max(masses, default=0)
    last = max((k for k, mass in enumerate(masses) if mass > negligible), default=0)
    if last + 1 >= len(inside):
        return low, high
    far = inside[last + 1].point
    return (end, far) if end == low else (far, end)
