"""Infinite sums: added up if the terms fall fast, and otherwise extrapolated."""

from itertools import accumulate
from math import comb

from riskmin.equations.errors import UndecidedError, UndefinedError
from riskmin.equations.evaluation import values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.observation import (
    Map,
    Observation,
    observe,
    unwatched,
)
from riskmin.equations.evaluation.scope import Instance
from riskmin.equations.evaluation.values import Value, mp

_AHEAD = (2**8, 2**10, 2**12, 2**16, 2**20, 10**12, 10**24)  # the terms looked at first
_PATIENCE = 150  # terms, before extrapolation is tried
_SKIPPED = 5  # the first terms, which often break the pattern


def total(term: Map, start: Value, instance: Instance) -> Value:
    """Sum the terms from ``start`` on. A divergent sum is infinite, or undefined."""
    with meter.far_afield():
        ahead = [s for k in _AHEAD if (s := observe(term, start + k, instance))]
        if len(ahead) < 2:
            raise UndecidedError("the late terms of a sum cannot be evaluated")
        if limit := _divergent(unwatched(term, instance), *ahead[-2:]):
            return limit
        return _convergent(term, start, ahead, instance)


def _divergent(term: Map, late: Observation, later: Observation) -> Value:
    """Return ±∞ if terms of one sign fall no faster than 1/k, and otherwise 0."""
    if later.point < _AHEAD[-1]:
        return mp.zero
    run = [values.as_array(term(later.point + k)) for k in range(8)]
    signs = {mp.sign(entry) for array in run for entry in array.flat} - {0}
    if len(signs) == 1 and values.is_number(later.value):
        is_slow = later.size * later.point > 0.999 * late.size * late.point > 0
        return signs.pop() * mp.inf if is_slow else mp.zero
    if later.size > 0.999 * late.size > 0:
        raise UndefinedError("a sum diverges: state the condition under which it holds")
    return mp.zero


def _convergent(
    term: Map, start: Value, ahead: list[Observation], instance: Instance
) -> Value:
    result, mass, quiet, last_piece_from = mp.zero, mp.zero, 0, 0
    for k in range(values.MAX_TERMS):
        seen = observe(term, start + k, instance)
        if not seen:
            term(start + k)  # so that the cause is raised, if there is one
            raise UndefinedError("a term of a sum is infinite")
        result, mass = values.add(result, seen.value), mass + seen.size
        if seen.piece != ahead[-1].piece:
            last_piece_from = k + 1
        rest = [seen, *(s for s in ahead if s.point > seen.point)]
        negligible = values.small(values.GOOD) * mass
        is_quiet = all(s.size * (1 + abs(s.point)) <= negligible for s in rest)
        quiet = quiet + 1 if is_quiet and k >= last_piece_from else 0
        if quiet == 8:
            return result
        sizes = [s.size for s in rest]
        if k == last_piece_from + _PATIENCE and sizes == sorted(sizes, reverse=True):
            first = last_piece_from + _SKIPPED
            found = _extrapolated(unwatched(term, instance), start, first)
            if found is not None:
                return found
    raise UndecidedError(f"a sum does not settle within {values.MAX_TERMS} terms")


def _extrapolated(term: Map, start: Value, first: int) -> Value | None:
    """Extrapolate from term ``first`` on, if two orders agree."""
    order, allowed = mp.dps + 10, values.small(values.GOOD)
    with mp.workdps(4 * mp.dps):  # the transform cancels most of its digits
        terms = [term(start + k) for k in range(first + order + 10)]
        tail = [t for t in terms[first:] if values.is_number(t) and t]
        if len(tail) < order // 2:
            return None
        index = max(start + first, 1)
        rough, fine = _levin(tail[:-10], index), _levin(tail, index)
        is_settled = abs(fine - rough) <= allowed * abs(fine)
        return mp.fsum(terms[:first]) + fine if is_settled else None


def _levin(terms: list[Value], index: Value) -> Value:
    """Apply Levin's u transform (1973) to terms that are counted from ``index``."""
    k = len(terms) - 1
    meter.spend(50 * k)
    weights = [
        (-1) ** j * comb(k, j) * mp.mpf(index + j) ** (k - 2) / term
        for j, term in enumerate(terms)
    ]
    return mp.fdot(weights, accumulate(terms)) / mp.fsum(weights)
