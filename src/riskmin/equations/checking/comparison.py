"""Compile a link into a comparison of its two sides on one instance."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from riskmin.equations.checking.claims import Link
from riskmin.equations.errors import (
    MismatchError,
    RefusalError,
    SingularError,
    UndecidedError,
)
from riskmin.equations.evaluation import (
    conditions,
    entries,
    idioms,
    matrices,
    names,
    relations,
    values,
)
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.scope import Reads, Run, Scope, Trait
from riskmin.equations.evaluation.values import Value, mp
from riskmin.equations.syntax.parser import parse_list
from riskmin.equations.syntax.tree import Node

UP_TO_A_CONSTANT = (r"\overset{c}{=}", r"\propto")


class Outcome(NamedTuple):
    """Whether a link held, and the two values that were compared.

    It is ``idle`` if it could not have failed, as when neither side varied. A link that
    holds up to a constant looks at two points: ``points`` has each, with both sides.
    A failure ``is_ambiguous`` if the constant may be meant to depend on some symbol.
    """

    holds: bool
    left: Value
    right: Value
    idle: bool = False
    points: tuple[tuple[Scope, Value, Value], ...] = ()
    is_ambiguous: bool = False


Comparison: TypeAlias = Callable[[Scope], Outcome]

_LOGIC: dict[str, Callable[[bool, bool], bool]] = {
    r"\iff": lambda a, b: a == b,
    r"\implies": lambda a, b: b or not a,
}


def is_logical(link: Link) -> bool:
    """Tell whether the sides are conditions rather than values."""
    return link.sign.kind != "RELATION"


def standardised(compiler: Compiler, link: Link) -> Link:
    """Respell a link's parts, and read "+ const" as equality up to a constant."""
    left, right, first = map(compiler.read, (link.left, link.right, link.first))
    sign, bare = link.sign, [_without_constant(compiler, s) for s in (left, right)]
    if sign.text == "=" and bare != [left, right]:
        sign, (left, right) = sign.beside("RELATION", r"\overset{c}{=}"), bare
    guards = tuple(map(compiler.read, link.guards))
    if sign.text == r"\impliedby":
        left, sign, right = right, sign.beside("CONNECTIVE", r"\implies"), left
    if sign.text == r"\implies" and len(right.signs) == 1:
        # As a comparison under a condition, its closest calls can be followed up.
        guards, (left, sign, right) = (*guards, left), right.children
    return Link(left, sign, right, first, guards)


def _without_constant(compiler: Compiler, side: Node) -> Node:
    last = side.children[-1] if side.kind == "sum" else side
    words = [idioms.plain(f.text.replace(".", "")) for f in last.factors]
    if words not in (["const"], ["constant"]) or last.text in compiler.namespace.values:
        return side
    others = side.children[:-2] if side.kind == "sum" else ()
    return Node.of("sum", others) if others else side.beside("NUMBER", "0")


def tolerance(sign: str, reads: Reads) -> Value:
    """Return how close two sides must be to count as equal."""
    if sign in relations.STRICT or Trait.FLOAT in reads.traits:
        return conditions.tolerance(reads)
    return relations.EXACT_TOLERANCE


def compare(compiler: Compiler, link: Link, varying: str) -> Comparison:
    """Compile a link. ``varying`` names what a constant must not depend on."""
    sign, reads = link.sign.text, compiler.reads
    if is_logical(link):
        sides = (conditions.condition(compiler, s) for s in (link.left, link.right))
        return by(_LOGIC.get(sign, lambda a, b: a or b), *sides)
    left = compiler.side(link.left).run
    right = compiler.side(conditions.operand(sign, link.right)).run
    noises = (e for e in reads.entries if isinstance(e, entries.Noise))
    if link.right.text == r"\infty" and not all(noise.is_gaussian for noise in noises):
        raise UndecidedError("the laws that stand in for any noise are all bounded")
    if sign == r"\approx":
        reads.traits.add(Trait.ROUNDED)
        margin = _half_of_last_digit(link)
        return by(lambda a, b: abs(values.number(a) - b) <= margin, left, right)
    if sign not in UP_TO_A_CONSTANT:
        return by(
            lambda a, b: relations.holds(a, sign, b, tolerance(sign, reads)),
            left,
            right,
        )
    keys = frozenset(names.symbol(node).key for node in parse_list(varying))
    if keys := keys or _arguments_of_first_call(compiler, link.first):
        return _up_to_a_constant(left, sign, right, keys, reads)
    declared = compiler.namespace.values
    shown = {
        key for key in reads.free if isinstance(declared.get(key), entries.Variable)
    }
    in_all = _up_to_a_constant(left, sign, right, frozenset(shown), reads)
    return lambda scope: in_all(scope)._replace(is_ambiguous=len(shown) > 1)


def by(test: Callable[[Value, Value], bool], left: Run, right: Run) -> Comparison:
    """Compare two expressions by a test of their values."""

    def run(scope: Scope) -> Outcome:
        try:
            a = left(scope)
        except MismatchError:
            right(scope)  # cases may skip a point at which the other side has no value
            raise
        b = right(scope)
        return Outcome(test(a, b), a, b)

    return run


def _half_of_last_digit(link: Link) -> Value:
    power = r"(?: \\(?:cdot|times) 10 \^ \{ ((?:- )?\d+) \})?"
    decimal = re.fullmatch(r"(?:- )?\d+(?:\.(\d+))?" + power, link.right.text)
    if not decimal:
        fix = r"write a limit, a bound, or “% not checked, because …”"
        message = rf"\approx is tested only before a plain decimal: {fix}"
        raise RefusalError(message, link.right.start)
    exponent = int((decimal[2] or "0").replace(" ", "")) - len(decimal[1] or "")
    return mp.mpf(10) ** exponent / 2


def _arguments_of_first_call(compiler: Compiler, side: Node) -> frozenset[str]:
    for node in side.walk():
        for name, bracket in zip(node.factors, node.factors[1:], strict=False):
            symbol = names.as_symbol(name)
            is_value = symbol and symbol.key in compiler.namespace.values
            is_function = symbol and symbol.key in compiler.namespace.functions
            if symbol and names.is_arguments(bracket) and (is_function or not is_value):
                arguments = bracket.atom.divided(r"\mid", ";")[0]
                return frozenset(names.symbol(argument).key for argument in arguments)
    return frozenset()


def _up_to_a_constant(
    left: Run, sign: str, right: Run, varying: frozenset[str], reads: Reads
) -> Comparison:
    """Draw the varying symbols again: the difference, or the ratio, must not move."""

    def run(scope: Scope) -> Outcome:
        again = Scope(scope.instance.drawn_again(varying), scope.local)
        points = tuple((at, left(at), right(at)) for at in (scope, again))
        (_, a, b), (_, next_a, next_b) = points
        if sign == r"\propto":
            if not matrices.largest(a):
                raise SingularError("zero is proportional to anything")
            factor = values.divide(matrices.largest(a), matrices.largest(b))
            scaled = values.multiply(factor, b), values.multiply(factor, next_b)
            sides = values.stack([a, next_a]), values.stack(scaled)
        else:
            sides = values.subtract(next_a, a), values.subtract(next_b, b)
        allowed = tolerance(sign, reads)
        idle = relations.equal(a, next_a, allowed) and relations.equal(
            b, next_b, allowed
        )
        return Outcome(relations.equal(*sides, allowed), *sides, idle, points)

    return run
