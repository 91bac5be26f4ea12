"""Derivatives of every kind, and the fractions that look like them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from riskmin.equations.errors import RefusalError, ShapeError
from riskmin.equations.evaluation import (
    meanings,
    names,
    numerics,
    values,
)
from riskmin.equations.evaluation.compiler import Compiler, Factors, operator
from riskmin.equations.evaluation.coordinates import Coordinate
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.observation import Map
from riskmin.equations.evaluation.scope import Run, Scope
from riskmin.equations.evaluation.scripts import mapped, only_item, with_scripts
from riskmin.equations.evaluation.values import Function, Value, mp
from riskmin.equations.syntax.tree import Node

_D = (r"\partial", r"\mathrm{d}")


def _order(node: Node) -> int:
    sup = node.script("sup")
    if sup and only_item(sup).text not in ("2", "3", "4"):
        raise RefusalError("a derivative has an order from 1 to 4", sup.start)
    return int(only_item(sup).text) if sup else 1


def _by(compiler: Compiler, body: Run, variable: Node, *, sub: bool = False) -> Run:
    """Differentiate by a symbol, an entry, its square or its transpose.

    ``sub`` asks for a subdifferential.
    """
    variable, is_squared = names.unsquared(variable)
    scripts = [script.text for script in names.symbol(variable).scripts]
    is_transposed = scripts == [r"^ { \top }"]
    if not is_transposed:
        names.variable(variable)
    coordinate = Coordinate.of(compiler, variable)
    compiler.varied.add(coordinate.key)

    def run(scope: Scope) -> Value:
        def function(value: Value) -> Value:
            return body(scope.bind({coordinate.key: value}))

        point = coordinate.whole(scope)
        if coordinate.slots or sub:
            method = numerics.subdifferential if sub else numerics.partial
            result = method(function, point, coordinate.position(scope))
        else:
            result = numerics.derivative(function, point)
        if is_squared:  # by the chain rule
            result = values.divide(result, 2 * values.number(point))
        return values.transpose(result) if is_transposed else result

    return run


def _variables(top: Node, bottom: Node) -> list[Node]:
    """Return the variable of each differentiation, from below a fraction's line."""
    signs, variables = bottom.factors[::2], bottom.factors[1::2]
    if len(signs) != len(variables) or any(sign.text not in _D for sign in signs):
        message = "write the variable of each derivative after its sign"
        raise RefusalError(message, bottom.start)
    if len(variables) == _order(top):  # so that σ² is a variable, and not a repeat
        return list(variables)
    steps = []
    for variable in variables:
        is_repeated = (sup := variable.script("sup")) and only_item(sup).text.isdigit()
        bare = variable.with_scripts([s for s in variable.scripts if s is not sup])
        steps += [bare] * _order(variable) if is_repeated else [variable]
    if len(steps) != _order(top):
        raise RefusalError("the orders above and below differ", top.start)
    return steps


def derivative_of_call(
    function: Run, arguments: Sequence[Run], order: int, by: int = 0
) -> Run:
    """Call a function, or its derivative of some order by one of its arguments."""

    def run(scope: Scope) -> Value:
        callee, actual = function(scope), [argument(scope) for argument in arguments]
        if not isinstance(callee, Function):
            raise ShapeError(f"{values.describe(callee)} stands where a function must")

        def varied(value: Value) -> Value:
            return callee.call([*actual[:by], value, *actual[by + 1 :]])

        result: Map = varied
        for _ in range(order):
            result = partial(numerics.derivative, result)
        return result(actual[by])

    return run


@operator("fraction")
def _fraction(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    top, bottom = node.atom.children
    if top.factors[0].atom.text not in _D:
        if (
            top.factors[0].atom.text == "d" == bottom.factors[0].text
            and len(bottom.factors) > 1
        ):
            raise RefusalError(
                r"d is a symbol: for a derivative write \mathrm{d}", top.start
            )
        is_binomial = node.atom.parts[0].text == r"\binom"
        combine: Callable[..., Value] = _binomial if is_binomial else values.divide
        run = mapped(combine, compiler.compile(top), compiler.compile(bottom))
        return with_scripts(compiler, run, node.scripts), rest

    steps = _variables(top.factors[0], bottom)
    inside = top.factors[1:]
    run, reads = compiler.operand(inside or rest, node)
    meanings.require_exact(reads, node)
    for variable in reversed(steps):
        run = _by(compiler, run, variable)
    run = compiler.once(run, node, () if inside else rest)
    return with_scripts(compiler, run, node.scripts), rest if inside else ()


def _binomial(n: Value, k: Value) -> Value:
    meter.spend(30)
    return mp.binomial(values.moderate(n), values.moderate(k))


@operator(r"\nabla")
def _gradient(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    sub, order = node.script("sub"), _order(node)
    rest = with_usual_arguments(compiler, rest)
    parameters, by = _parameters(compiler, rest), 0
    if sub:
        variable = only_item(sub)
        key = names.symbol(names.unsquared(variable)[0]).key
        is_call_alone = parameters and _ends_the_operand(compiler, rest, key)
        operand = [rest[0], rest[1].atom] if is_call_alone else rest
        run, reads = compiler.operand(operand, node)
        meanings.require_exact(reads, node)
        if key in reads.free or variable.text not in parameters:
            for _ in range(order):
                run = _by(compiler, run, variable)
            run = compiler.once(run, node, operand)
            if is_call_alone:
                return with_scripts(compiler, run, rest[1].scripts), rest[2:]
            return run, ()
        by = parameters.index(variable.text)  # the gradient at another point
    elif len(parameters) != 1:
        if rest:
            compiler.operand(rest, node)  # an unknown name is the likelier fault
        raise RefusalError(r"name the variable, as in \nabla_w", node.start)
    with compiler.binding() as reads:
        function = compiler.argument(rest[0])
    meanings.require_exact(reads, node)
    arguments = [compiler.compile(item) for item in rest[1].atom.items]
    run = derivative_of_call(function, arguments, order, by)
    return with_scripts(compiler, run, rest[1].scripts), rest[2:]


def _ends_the_operand(compiler: Compiler, factors: Factors, key: str) -> bool:
    r"""Tell whether a call is all that ∇ takes, as in ``\nabla_w J(w)^\top v``."""
    if scripts := factors[1].scripts:
        return [script.text for script in scripts] == [r"^ { \top }"]
    later = [factor for factor in factors[2:] if factor.kind != "TIMES"]
    return not later or key not in compiler.operand(later, factors[1]).reads.free


def with_usual_arguments(compiler: Compiler, factors: Factors) -> Factors:
    """Write J(w) for a bare J at the start, if that is all that it can mean."""
    symbol, namespace = factors and names.as_symbol(factors[0]), compiler.namespace
    if not symbol or (factors[1:] and names.is_arguments(factors[1])):
        return factors
    overloads = namespace.functions.get(replace(symbol, primes=0).key, {})
    if symbol.key in {*compiler.bound, *namespace.values} or len(overloads) != 1:
        return factors
    (entry,), node = overloads.values(), factors[0]
    name = node.with_scripts([s for s in node.scripts if s not in symbol.scripts])
    arguments = entry.head.factors[1].moved_to(node).with_scripts(symbol.scripts)
    return [name, arguments, *factors[1:]]


def _parameters(compiler: Compiler, factors: Factors) -> list[str]:
    """Name the parameters of the function that these factors start by calling."""
    if len(factors) < 2 or not names.is_arguments(factors[1]):
        return []
    symbol = names.as_symbol(factors[0])
    for entry in compiler.namespace.functions.get(
        symbol.key if symbol else "", {}
    ).values():
        arguments = compiler.namespace.heads[entry].arguments
        if arguments and len(arguments.items) == len(factors[1].atom.items):
            return [parameter.text for parameter in arguments.items]
    return []


@operator(r"\partial")
def _subdifferential(
    compiler: Compiler, node: Node, rest: Factors
) -> tuple[Run, Factors]:
    rest = with_usual_arguments(compiler, rest)
    run, reads = compiler.operand(rest, node)
    meanings.require_exact(reads, node)
    if sub := node.script("sub"):
        variable = only_item(sub)
    else:
        inner = rest[-1].atom
        if inner.kind not in ("fence", "group") or not names.as_symbol(
            only_item(inner)
        ):
            raise RefusalError(r"name the variable, as in \partial_z", node.start)
        variable = only_item(inner)
    return _by(compiler, run, variable, sub=True), ()
