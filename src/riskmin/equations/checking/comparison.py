"""Compile a link into a comparison of its two sides on one instance."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from riskmin.equations.checking.claims import Link
from riskmin.equations.checking.instances import Instances
from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import conditions, matrices, names, relations, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.scope import Run, Scope, Trait
from riskmin.equations.evaluation.values import Value, mp
from riskmin.equations.syntax.parser import parse_list


class Outcome(NamedTuple):
    """Whether a link held, and what its two sides came to.

    It is ``idle`` if it could not have failed, as when neither side varied.
    """

    holds: bool
    left: Value
    right: Value
    idle: bool = False


Comparison: TypeAlias = Callable[[Scope], Outcome]

# Drawn values are themselves rounded a little below this.
_NEGLIGIBLE = mp.mpf(10) ** (20 - values.INPUT_DIGITS)

_LOGIC: dict[str, Callable[[bool, bool], bool]] = {
    r"\iff": lambda a, b: a == b,
    r"\implies": lambda a, b: b or not a,
    r"\text{or}": lambda a, b: a or b,
}


def is_logical(link: Link) -> bool:
    """Tell whether the sides are conditions rather than values."""
    return link.sign.kind != "RELATION"


def compare(
    compiler: Compiler, link: Link, varying: str, instances: Instances
) -> Comparison:
    """Compile a link. ``varying`` names what a constant must not depend on."""
    sign = link.sign.text
    if is_logical(link):
        truth = _LOGIC.get(sign, _LOGIC[r"\text{or}"])
        left, right = (
            conditions.condition(compiler, side) for side in (link.left, link.right)
        )
        return _by(truth, left, right)
    left = compiler.side(link.left).run
    right = compiler.side(conditions.operand(sign, link.right)).run
    tolerance = conditions.tolerance(compiler.reads)
    if sign == r"\approx":
        compiler.reads.traits.add(Trait.ROUNDED)
        margin = _half_of_last_digit(link)
        return _by(lambda a, b: abs(values.number(a) - b) <= margin, left, right)
    if sign in (r"\propto", r"\overset{c}{=}"):
        return _up_to_a_constant(
            left, sign, right, _varying(link, varying), tolerance, instances
        )
    compared = _by(lambda a, b: relations.holds(a, sign, b, tolerance), left, right)
    is_exact = not compiler.reads.traits & {Trait.FLOAT, Trait.SLOW}
    return _minding_tiny_sides(compared, sign) if is_exact else compared


def _minding_tiny_sides(compared: Comparison, sign: str) -> Comparison:
    """Tell sides that are truly tiny from rounding errors, which more digits shrink."""

    def run(scope: Scope) -> Outcome:
        outcome = compared(scope)
        size = _size(outcome)
        if not _NEGLIGIBLE < size < relations.FLOOR:
            return outcome
        with mp.workdps(2 * mp.dps):
            finer = compared(scope)
            if _size(finer) < size / 2:
                return outcome
            a, b = (values.divide(side, size) for side in (finer.left, finer.right))
            holds = relations.holds(a, sign, b, relations.EXACT_TOLERANCE)
        return finer._replace(holds=holds)

    return run


def _size(outcome: Outcome) -> Value:
    """Return the largest entry of either side, or 0 if one has no entries."""
    sides = outcome.left, outcome.right
    if all(values.is_number(side) or values.is_array(side) for side in sides):
        return max(map(matrices.largest, sides))
    return mp.zero


def _by(test: Callable[[Value, Value], bool], left: Run, right: Run) -> Comparison:
    def run(scope: Scope) -> Outcome:
        a, b = left(scope), right(scope)
        return Outcome(test(a, b), a, b)

    return run


def _half_of_last_digit(link: Link) -> Value:
    decimal = re.fullmatch(r"(?:- )?\d+(?:\.(\d+))?", link.right.text)
    if not decimal:
        raise RefusalError(r"a plain decimal must follow \approx", link.right.start)
    return mp.mpf(10) ** -len(decimal[1] or "") / 2


def _varying(link: Link, marked: str) -> frozenset[str]:
    if marked:
        return frozenset(names.symbol(node).key for node in parse_list(marked))
    for node in link.first.walk():
        for name, bracket in zip(node.factors, node.factors[1:], strict=False):
            if names.as_symbol(name) and names.is_arguments(bracket):
                arguments = bracket.atom.divided(r"\mid", ";")[0]
                return frozenset(names.symbol(argument).key for argument in arguments)
    raise RefusalError("say what varies, with “% varying: w”", link.sign.start)


def _up_to_a_constant(
    left: Run,
    sign: str,
    right: Run,
    varying: frozenset[str],
    tolerance: float,
    instances: Instances,
) -> Comparison:
    """Draw the varying symbols again: the difference, or the ratio, must not move."""

    def run(scope: Scope) -> Outcome:
        first = scope.instance
        edges = {key: edge for key, edge in first.edges.items() if key not in varying}
        again = Scope(instances.get(first.number, edges, varying), scope.local)
        a, b, next_a, next_b = left(scope), right(scope), left(again), right(again)
        if sign == r"\propto":
            factor = matrices.largest(a) / matrices.largest(b)
            if not factor:
                return Outcome(False, a, b)
            scaled = values.multiply(factor, b), values.multiply(factor, next_b)
            sides = values.stack([a, next_a]), values.stack(scaled)
        else:
            sides = values.subtract(next_a, a), values.subtract(next_b, b)
        idle = relations.equal(a, next_a, tolerance) and relations.equal(
            b, next_b, tolerance
        )
        return Outcome(relations.equal(*sides, tolerance), *sides, idle=idle)

    return run
