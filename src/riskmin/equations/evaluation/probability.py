"""Expectations, variances and probabilities."""

from collections.abc import Sequence

from riskmin.equations.errors import RefusalError, SingularError
from riskmin.equations.evaluation import (
    averages,
    conditions,
    entries,
    names,
    relations,
    values,
)
from riskmin.equations.evaluation.averages import Average
from riskmin.equations.evaluation.compiler import Compiler, Factors, operator
from riskmin.equations.evaluation.functions import BRACKETS, refuse_power
from riskmin.equations.evaluation.scope import Reads, Run, Scope, Trait, remembered
from riskmin.equations.evaluation.scripts import mapped, with_scripts
from riskmin.equations.evaluation.values import Value, mp
from riskmin.equations.syntax.tree import Node


@operator(r"\mathbb{E}", r"\Pr", r"\operatorname{Var}", r"\operatorname{Cov}")
def _moment(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    name = node.atom.text
    outer, compiler.reads = compiler.reads, Reads()
    arguments, given, scripts, after = _arguments(compiler, node, rest)
    events = conditions.all_of(compiler, tuple(g for g in given if g.is_condition))
    given = [g for g in given if not g.is_condition]
    with compiler.binding() as held:
        known = [compiler.compile(g) for g in given]
    keys = _averaged(compiler, node)
    if all(_is_root(compiler, g) for g in given):  # to be given these is to fix them
        keys, known = [k for k in keys if k not in held.free], []
    named = dict(compiler.named)
    average = averages.over(compiler, keys)
    compiler.named = named  # the symbols of a law are not the equation's own
    reads, compiler.reads = compiler.reads, outer
    reads.free = reads.free - set(keys) | held.free
    outer.include(reads)
    compiler.varied.update(keys)
    is_conditional = known or r"\mid" in rest[0].atom.text

    def run(scope: Scope) -> Value:
        mean = (
            _conditional(average, events, known, scope) if is_conditional else average
        )
        if name in (r"\mathbb{E}", r"\Pr"):
            return mean(arguments[0], scope)
        a, b = arguments[0], arguments[-1]
        a_mean = mean(a, scope)
        b_mean = a_mean if a is b else mean(b, scope)

        def product(inner: Scope) -> Value:
            left = values.subtract(a(inner), a_mean)
            right = left if a is b else values.subtract(b(inner), b_mean)
            return values.multiply(left, values.transpose(right))

        return mean(product, scope)

    texts = (factor.text for factor in rest[: len(rest) - len(after)])
    once = remembered(run, reads, (node.text, *texts, *keys))
    return with_scripts(compiler, once, scripts), after


def _arguments(
    compiler: Compiler, node: Node, rest: Factors
) -> tuple[list[Run], Sequence[Node], Sequence[Node], Factors]:
    """Return the arguments, what is given, the scripts, and the factors left over."""
    name = node.atom.text
    if not rest or node.script("sup"):
        raise RefusalError(f"{name} needs its argument in brackets", node.start)
    if rest[0].atom.kind not in BRACKETS:
        argument, after = compiler.lone(rest)
        if name == r"\Pr" or (
            after and after[0].atom.kind not in ("OPERATOR", "TIMES")
        ):
            raise RefusalError(f"{name} needs its argument in brackets", node.start)
        return [argument], (), (), after
    bracket = rest[0]
    items, given = bracket.atom.divided(r"\mid")
    if name == r"\Pr":
        compiler.reads.traits.add(Trait.PIECEWISE)
        event = conditions.all_of(compiler, items)
        arguments = [mapped(lambda holds: mp.mpf(int(holds)), event)]
    elif len(items) > 1 + ("Cov" in name):
        raise RefusalError(f"{name} has too many arguments", items[-1].start)
    else:
        refuse_power(node, bracket)
        arguments = [compiler.compile(item) for item in items]
    return arguments, given, bracket.scripts, rest[1:]


def _is_root(compiler: Compiler, node: Node) -> bool:
    """Tell whether this is a declared symbol whose law depends on nothing random."""
    symbol, namespace = names.as_symbol(node), compiler.namespace
    entry = namespace.values.get(symbol.key) if symbol and not symbol.scripts else None
    is_declared = isinstance(entry, entries.Random | entries.Variable)
    return bool(symbol and is_declared and not averages.parents(namespace, symbol.key))


def _averaged(compiler: Compiler, node: Node) -> list[str]:
    """Name the variables to average over."""
    namespace = compiler.namespace
    if not (sub := node.script("sub")):
        free = sorted(compiler.reads.free - compiler.bound)
        keys = [k for k in free if isinstance(namespace.values.get(k), entries.Random)]
        if not keys:
            fix = "declare a variable with noise, random or density"
            raise RefusalError(
                f"nothing inside {node.text} is random: {fix}", node.start
            )
        return keys
    keys = []
    for item in sub.divided(r"\mid")[0]:
        if item.signs == [r"\sim"]:
            fix = "declare the law in the setting, and name only the variable here"
            raise RefusalError(fix, item.start)
        group = namespace.groups.get(names.symbol(item).key)
        keys += [names.symbol(m).key for m in (group.members if group else [item])]
    for key in keys:
        if not isinstance(namespace.values.get(key), entries.Random | entries.Index):
            fix = "declare it with noise, random, density or group"
            raise RefusalError(f"{key} is not a random variable: {fix}", sub.start)
    return sorted(set(keys))


def _conditional(
    average: Average, events: Run, known: Sequence[Run], at: Scope
) -> Average:
    """Average over the outcomes in which the events hold and the known values recur."""
    seen = [value(at) for value in known]

    def agrees(scope: Scope) -> bool:
        return events(scope) and all(
            relations.equal(value(scope), was, relations.EXACT_TOLERANCE)
            for value, was in zip(known, seen, strict=True)
        )

    chance = average(lambda scope: mp.mpf(int(agrees(scope))), at)
    if not chance:
        raise SingularError("the condition has probability zero")
    return lambda run, scope: values.divide(
        average(lambda inner: run(inner) if agrees(inner) else mp.zero, scope), chance
    )
