"""The standard functions, written as operators: log, exp, tr, diag and the rest."""

from collections.abc import Callable
from functools import partial

from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import (
    conditions,
    elementary,
    ellipses,
    matrices,
    values,
)
from riskmin.equations.evaluation.compiler import Compiler, Factors, operator
from riskmin.equations.evaluation.scope import Run, Scope, Trait
from riskmin.equations.evaluation.scripts import mapped, only_item, with_scripts
from riskmin.equations.evaluation.values import Identity, Value, mp
from riskmin.equations.syntax.tree import Node

BRACKETS = ("group", "set")
_DOTS = (r"\cdot", r"\times")
# In \log a \log b the first argument has ended, but in \log a \exp b it may go on.
_MAY_CONTINUE = (r"\exp", r"\sum", r"\prod", r"\int")
_PIECEWISE = (r"\operatorname{sign}", r"\operatorname{median}", r"\operatorname{rank}")


def _median(value: Value) -> Value:
    ordered = sorted(values.as_array(value).flat)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _sized(value: Value) -> Value:
    if isinstance(value, Identity):
        raise RefusalError("the size of this identity is unknown: write I_d")
    return matrices.square(value)


_OF_ENTRIES: dict[str, Callable[[Value], Value]] = {
    r"\exp": elementary.exp,
    r"\log": elementary.log,
    r"\tan": lambda x: mp.tan(values.moderate(x)),
    r"\arctan": mp.atan,
    r"\sin": lambda x: mp.sin(values.moderate(x)),
    r"\cos": lambda x: mp.cos(values.moderate(x)),
    r"\tanh": elementary.tanh,
    r"\sinh": lambda x: (elementary.exp(x) - elementary.exp(-x)) / 2,
    r"\cosh": lambda x: (elementary.exp(x) + elementary.exp(-x)) / 2,
    r"\operatorname{sign}": elementary.sign,
    r"\operatorname{erf}": elementary.erf,
}
_OF_WHOLE: dict[str, Callable[[Value], Value]] = {
    r"\det": lambda matrix: matrices.determinant(_sized(matrix)),
    r"\operatorname{tr}": lambda matrix: mp.fsum(_sized(matrix).diagonal()),
    r"\operatorname{diag}": matrices.diagonal,
    r"\operatorname{rank}": lambda matrix: mp.mpf(len(matrices.svd(matrix)[1])),
    r"\operatorname{median}": _median,
}


def refuse_power(name: Node, bracket: Node) -> None:
    r"""Refuse ``\log(x)^2``, which readers take in two ways."""
    sup = bracket.script("sup")
    if sup and only_item(sup).text != r"\top":
        f = name.atom.text
        fix = f"write ({f}(x))^2 or {f}(x^2)"
        raise RefusalError(f"this power may be inside {f} or outside: {fix}", sup.start)


@operator(*_OF_ENTRIES, *_OF_WHOLE)
def _function(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    name = node.atom.text
    if not rest:
        raise RefusalError(f"nothing follows {name}", node.start)
    scripts = [script for script in node.scripts if script.kind != "sub"]
    if any(script.text == "^ { - 1 }" for script in scripts):
        message = f"this could be the inverse of {name}: write a fraction"
        raise RefusalError(message, node.start)
    if rest[0].atom.kind in BRACKETS:
        if name in _OF_ENTRIES:
            refuse_power(node, rest[0])
        argument = mapped(_as_one, ellipses.members(compiler, rest[0].atom.items))
        scripts, rest = [*scripts, *rest[0].scripts], rest[1:]
    else:
        argument, rest = _bare_argument(compiler, node, rest)
    if name in _PIECEWISE:
        compiler.reads.traits.add(Trait.PIECEWISE)
    if name == r"\operatorname{sign}":
        argument = _as_switches(argument)
    if name in (r"\exp", r"\log"):
        argument = mapped(matrices.not_square, argument)
    function = _OF_WHOLE.get(name) or partial(values.entrywise, _OF_ENTRIES[name])
    run = mapped(function, argument)
    if sub := node.script("sub"):
        if name != r"\log":
            raise RefusalError(f"{name} takes no subscript", sub.start)
        base = compiler.compile(only_item(sub))
        run = mapped(
            lambda value, b: values.divide(value, mp.log(values.number(b))), run, base
        )
    return with_scripts(compiler, run, scripts), rest


def _as_one(items: list[Value]) -> Value:
    return items[0] if len(items) == 1 else values.stack(items)


def _as_switches(argument: Run) -> Run:
    def run(scope: Scope) -> Value:
        return values.entrywise(scope.switch, argument(scope))

    return run


def _bare_argument(
    compiler: Compiler, name: Node, rest: Factors
) -> tuple[Run, Factors]:
    r"""Compile the x of ``\log x``, the 2π of ``\log 2\pi`` or the AB of tr AB."""
    is_product = rest[0].kind == "NUMBER" or name.atom.text == r"\operatorname{tr}"
    argument, rest = compiler.lone(rest)
    while is_product and rest and rest[0].atom.kind == "NAME":
        factor, rest = compiler.lone(rest)
        argument = mapped(values.multiply, argument, factor)
    following = rest[0].atom if rest else None
    is_apart = (
        following
        and following.kind == "OPERATOR"
        and following.text not in _MAY_CONTINUE
    )
    if following and not is_apart and following.text not in _DOTS:
        message = f"it is unclear how far {name.atom.text} reaches: add brackets"
        raise RefusalError(message, rest[0].start)
    return argument, rest


@operator(r"\mathbb{1}")
def _indicator(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    sub = node.script("sub")
    if sub and (sub.items[0].is_condition or sub.items[0].kind in BRACKETS):
        powers = [script for script in node.scripts if script is not sub]
        return with_scripts(compiler, conditions.indicator(compiler, sub), powers), rest
    if node.scripts or not rest or rest[0].atom.kind not in BRACKETS:
        ones = node.with_atom(node.beside("NAME", r"\mathbf{1}"))
        return compiler.first([ones, *rest])
    run = conditions.indicator(compiler, rest[0].atom)
    return with_scripts(compiler, run, rest[0].scripts), rest[1:]
