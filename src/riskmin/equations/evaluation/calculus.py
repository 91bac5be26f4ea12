"""Integrals and limits."""

from riskmin.equations.errors import RefusalError, UndefinedError
from riskmin.equations.evaluation import (
    conditions,
    entries,
    meanings,
    names,
    numerics,
    quadrature,
    relations,
    values,
)
from riskmin.equations.evaluation.compiler import Compiler, Factors, operator
from riskmin.equations.evaluation.scope import Run, Scope, Trait
from riskmin.equations.evaluation.scripts import constant, mapped, only_item
from riskmin.equations.evaluation.values import Interval, Value, mp
from riskmin.equations.syntax.tree import Node

_SIDES = {r"\to": [1, -1], r"\downarrow": [1], r"\uparrow": [-1], "+": [1], "-": [-1]}


def kinks_of(compiler: Compiler, key: str) -> list[Run]:
    """Compile the points at which the setting cuts integrals over this variable."""
    entry = compiler.namespace.kinks.get(key)
    return [compiler.compile(point) for point in entry.points] if entry else []


@operator(r"\int")
def _integral(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    depth, end = 1, len(rest)
    for position, factor in enumerate(rest):
        depth += (factor.atom.text == r"\int") - (factor.text == r"\mathrm{d}")
        if depth == 0:
            end = position
            break
    if end + 1 >= len(rest):
        raise RefusalError(r"close the integral with its \mathrm{d}x", node.start)
    key = names.variable(rest[end + 1]).key
    ends, kinks = _range(compiler, node, key), kinks_of(compiler, key)
    body = compiler.operand(rest[:end] or [node.beside("NUMBER", "1")], node, key).run
    compiler.reads.traits.add(Trait.APPROXIMATE)

    def run(scope: Scope) -> Value:
        over = ends(scope)
        if not isinstance(over, Interval):
            raise RefusalError("an integral runs over an interval: give its two limits")
        return quadrature.integral(
            lambda x: body(scope.bind({key: x})),
            over.low,
            over.high,
            [kink(scope) for kink in kinks],
            scope.instance,
        )

    return compiler.once(run, node, rest[: end + 2]), rest[end + 2 :]


def _range(compiler: Compiler, sign: Node, key: str) -> Run:
    """Compile an integral's limits. Without any, it runs over all values of ``key``."""
    sub, sup = sign.script("sub"), sign.script("sup")
    if sub and sup:
        return mapped(Interval, *(compiler.compile(only_item(s)) for s in (sub, sup)))
    if sup:
        raise RefusalError("an upper limit needs a lower one", sup.start)
    if sub:
        return compiler.compile(conditions.as_set(only_item(sub)))
    compiler.integrated.add(key)
    return _declared_range(compiler, key)


def _declared_range(compiler: Compiler, key: str) -> Run:
    """Compile the interval of a positive number, a probability or a density."""
    entry = compiler.namespace.values.get(key)
    support = (
        entry.support if isinstance(entry, entries.Variable | entries.Law) else None
    )
    if support and support.kind == "group":
        return compiler.compile(conditions.as_set(support))
    return constant(Interval(-mp.inf, mp.inf))


@operator(r"\lim")
def _limit(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    sub = node.script("sub")
    parts = only_item(sub).children if sub else ()
    if len(parts) != 3 or parts[1].text not in _SIDES:
        raise RefusalError(r"write a limit as \lim_{h \to 0}", node.start)
    key, goal = names.variable(parts[0]).key, parts[2]
    entry, sides = compiler.namespace.values.get(key), _SIDES[parts[1].text]
    if (sup := goal.script("sup")) and only_item(sup).text in _SIDES:
        sides, goal = _SIDES[only_item(sup).text], goal.atom
    support = _declared_range(compiler, key)
    target = compiler.compile(goal)
    body, reads = compiler.operand(rest, node, key)
    if key not in reads.free:
        raise RefusalError(
            f"the body of this limit does not depend on {key}", node.start
        )
    meanings.require_exact(reads, node)
    compiler.reads.traits.add(Trait.APPROXIMATE)
    is_whole = isinstance(entry, entries.Index | entries.Dimension) or (
        isinstance(entry, entries.Variable) and entry.is_discrete
    )

    def run(scope: Scope) -> Value:
        at, ends = values.number(target(scope)), support(scope)
        inward = [1] if at == ends.low else [-1] if at == ends.high else sides
        first, *other = (
            numerics.limit(
                lambda x: body(scope.bind({key: x})), at, side, is_whole=is_whole
            )
            for side in (inward if mp.isfinite(at) else [1])
        )
        if other and not relations.equal(first, other[0], relations.EXACT_TOLERANCE):
            raise UndefinedError("the limits from the two sides differ: write 0^+")
        return first

    return compiler.once(run, node, rest), ()
