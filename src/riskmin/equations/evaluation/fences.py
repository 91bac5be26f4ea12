"""Absolute values, norms, inner products, floors and ceilings."""

from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import elementary, idioms, matrices, values
from riskmin.equations.evaluation.compiler import Compiler, Factors, operator
from riskmin.equations.evaluation.scope import Run, Scope, Trait
from riskmin.equations.evaluation.scripts import (
    constant,
    mapped,
    only_item,
    with_scripts,
)
from riskmin.equations.evaluation.values import Identity, Value, mp
from riskmin.equations.syntax.tree import Node


@operator("fence")
def _fence(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    fence, scripts = node.atom.parts[0].text, node.scripts
    if fence == r"\langle":
        if len(node.atom.items) != 2:
            raise RefusalError("an inner product has two arguments", node.start)
        pair = map(compiler.compile, node.atom.items)
        run = mapped(
            lambda a, b: mp.fsum(values.as_array(values.hadamard(a, b)).flat), *pair
        )
        return with_scripts(compiler, run, scripts), rest
    inner, order = compiler.compile(only_item(node.atom)), node.script("sub")
    if fence != r"\lVert" or (order and only_item(order).text not in ("2", "F")):
        compiler.reads.traits.add(Trait.PIECEWISE)
    if fence == r"\lVert":
        run = _norm(compiler, inner, order)
        scripts = tuple(script for script in scripts if script.kind != "sub")
    elif fence == r"\lvert":
        run = _size(inner)
    else:
        run = _rounded(inner, 1 if fence == r"\lfloor" else -1)
    return with_scripts(compiler, run, scripts), rest


def _size(inner: Run) -> Run:
    def run(scope: Scope) -> Value:
        value = inner(scope)
        if isinstance(value, tuple):
            return mp.mpf(len(value))
        if isinstance(value, Identity) or min(values.as_array(value).shape) > 1:
            fix = r"write \det(A), \lVert A \rVert or \operatorname{abs}(A)"
            raise RefusalError(f"bars around a matrix have several readings: {fix}")
        return values.entrywise(scope.absolute, value)

    return run


def _rounded(inner: Run, sign: int) -> Run:
    """Round down if the sign is 1, and up if it is −1."""

    def run(scope: Scope) -> Value:
        def of_number(x: Value) -> Value:
            scope.switch(mp.sinpi(values.moderate(x)))
            return sign * elementary.floor(sign * x)

        return values.entrywise(of_number, inner(scope))

    return run


def _norm(compiler: Compiler, inner: Run, sub: Node | None) -> Run:
    name = idioms.plain(only_item(sub).text) if sub else "op"
    if name in ("F", "Fro", "fro"):
        return mapped(
            lambda a: matrices.norm(values.as_array(a).reshape(-1, 1), 2), inner
        )
    if name == r"\star":
        return mapped(lambda a: mp.fsum(matrices.svd(a)[1]), inner)
    order = compiler.compile(only_item(sub)) if sub and name != "op" else constant(2)

    def run(scope: Scope) -> Value:
        array, p = values.as_array(inner(scope)), order(scope)
        if values.is_array(p):  # the norm that a matrix defines
            return mp.sqrt(values.dot(array, values.multiply(p, array)))
        if p == 1 and min(array.shape) == 1:
            return mp.fsum(map(scope.absolute, array.flat))
        return matrices.norm(array, p)

    return run
