"""Names that mean something unless a setting or a page says otherwise."""

import re

from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import (
    elementary,
    entries,
    idioms,
    matrices,
    named_functions,
    names,
    sums,
    values,
)
from riskmin.equations.evaluation.compiler import Compiler, Factors
from riskmin.equations.evaluation.scope import Run
from riskmin.equations.evaluation.scripts import (
    constant,
    indexed,
    mapped,
    only_item,
    with_scripts,
)
from riskmin.equations.evaluation.values import Identity, Interval, Region, Value, mp
from riskmin.equations.syntax.parser import filled
from riskmin.equations.syntax.tree import Node

_NUMBERS: dict[str, Run] = {
    r"\pi": lambda scope: +mp.pi,
    "e": lambda scope: +mp.e,
    r"\infty": constant(mp.inf),
    "I": constant(Identity(mp.one)),
    r"\mathbb{I}": constant(Identity(mp.one)),
    "0": constant(mp.zero),
    r"\mathbb{R}": constant(Interval(-mp.inf, mp.inf, (False, False))),
}
_FILLS = {"0": mp.zero, "1": mp.one}


def builtin(
    compiler: Compiler, node: Node, rest: Factors
) -> tuple[Run, Factors] | None:
    """Compile a constant or a standard function, if this factor is one."""
    symbol = names.symbol(node)
    is_called = rest and rest[0].atom.kind == "group" and not symbol.scripts
    if is_called and (run := _call(compiler, symbol, rest[0].atom)):
        return with_scripts(compiler, run, rest[0].scripts), rest[1:]
    name, sup = idioms.plain(symbol.key), node.script("sup")
    if name == "e" and sup and len(node.scripts) == 1:
        exponent = mapped(matrices.not_square, compiler.compile(only_item(sup)))
        return mapped(lambda z: values.entrywise(elementary.exp, z), exponent), rest
    if name == r"\mathbb{R}" and sup:
        factors = only_item(sup).factors
        is_matrix = len(factors) == 3 and factors[1].kind == "TIMES"
        sizes = factors[::2] if is_matrix else [only_item(sup)]
        return mapped(_space, *map(compiler.compile, sizes)), rest
    if run := _NUMBERS.get(name) or _array(compiler, node):
        return with_scripts(compiler, run, symbol.scripts), rest
    return None


def _call(compiler: Compiler, symbol: names.Symbol, bracket: Node) -> Run | None:
    name, base = idioms.plain(symbol.key), idioms.plain(symbol.base)
    count = len(bracket.items)
    if formula := named_functions.FORMULAS.get((name.lower(), count)):
        holes = dict(zip("AB", bracket.items, strict=False))
        return compiler.compile(filled(formula, bracket, **holes))
    function, slots = named_functions.FUNCTIONS.get((name, count)), symbol.subs[:0]
    if not function and count == len(symbol.subs) == 1:
        function, slots = named_functions.INDEXED.get(base), symbol.subs
    if not function:
        return None
    run = mapped(function, *map(compiler.compile, bracket.items))
    return indexed(compiler, run, slots)


def _array(compiler: Compiler, node: Node) -> Run | None:
    r"""Compile I_d, a vector of ones, e_j, δ_{jk}, or the mean of a vector."""
    symbol, sub = names.symbol(node), node.script("sub")
    base = idioms.plain(symbol.base)
    if base in ("I", r"\mathbb{I}") and len(symbol.subs) == 2:
        base = r"\delta"
    if base in ("I", r"\mathbb{I}") and sub:
        size = compiler.compile(only_item(sub).factors[0])
        return mapped(lambda d: values.collapse(values.identity(values.whole(d))), size)
    if base in _FILLS:
        size = compiler.compile(only_item(sub) if sub else _usual_size(compiler, node))
        return mapped(
            lambda n: values.stack([_FILLS[base] for _ in values.span(mp.one, n)]), size
        )
    are_indices = [compiler.is_index(slot.text) for slot in symbol.subs]
    if base == r"\delta" and are_indices == [True, True]:
        pair = map(compiler.compile, symbol.subs)
        return mapped(lambda j, k: mp.mpf(int(j == k)), *pair)
    if base == "e" and are_indices == [True]:
        support = sums.declared_support(compiler, symbol.subs[0])
        return mapped(_unit_vector, compiler.compile(symbol.subs[0]), support)
    if (barred := re.fullmatch(r"\\bar\{(.*)\}", symbol.key)) and not sub:
        entry = compiler.namespace.values.get(barred[1])
        is_vector = isinstance(entry, entries.Variable) and not entry.is_number
        if is_vector or (isinstance(entry, entries.Random) and entry.size):
            return mapped(_mean, compiler.compile(node.beside("NAME", barred[1])))
    return None


def _usual_size(compiler: Compiler, place: Node) -> Node:
    """Return n, or else N, or else the only size that the setting has."""
    known = compiler.namespace.values
    sizes = [k for k, entry in known.items() if isinstance(entry, entries.Dimension)]
    if "n" in known and not compiler.is_index("n"):
        return place.beside("NAME", "n")
    if "N" not in sizes and len(sizes) != 1:
        message = r"the length of this vector is unknown: write \mathbf{1}_d"
        raise RefusalError(message, place.start)
    return place.beside("NAME", "N" if "N" in sizes else sizes[0])


def _unit_vector(index: Value, support: tuple[Value, ...]) -> Value:
    return values.stack([mp.mpf(int(k == index)) for k in support])


def _mean(vector: Value) -> Value:
    array = values.as_array(vector)
    if array.shape[1] > 1:
        raise RefusalError("the mean of a matrix is ambiguous: define it with :=")
    return mp.fsum(array.flat) / len(array)


def _space(rows: Value, columns: Value = 1) -> Region:
    return Region(
        "ℝᵈ", lambda member, _: values.as_array(member).shape == (rows, columns)
    )
