"""Meet a condition such as uᵀv = 0, which no draw would, by solving it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from riskmin.equations.checking.instances import Input, inputs_of
from riskmin.equations.errors import ShapeError
from riskmin.equations.evaluation import entries, matrices, names, numerics, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.observation import NO_VALUE, Map
from riskmin.equations.evaluation.scope import Run, Scope, Trait
from riskmin.equations.evaluation.scripts import mapped
from riskmin.equations.evaluation.values import Value, mp
from riskmin.equations.syntax.tree import Node

WEAK = (r"\le", r"\ge")
ALL_ORDERS = (*WEAK, "<", ">", r"\ne")
_MAX_STEPS = 25


def stated(compiler: Compiler, nodes: Sequence[Node]) -> Iterator[tuple[str, Run]]:
    """Find conditions of the form w = …, and yield each symbol with its value."""
    for node in _relations(nodes):
        if key := _stated_symbol(compiler, node):
            yield key, compiler.compile(node.children[2])


def solved(
    compiler: Compiler, nodes: Sequence[Node], orders: Sequence[str]
) -> Iterator[Run]:
    """Yield ways to meet all these equations, and to sit on the edge of ``orders``.

    Each gives a scope in which one variable has moved, or None if it fails.
    """
    equations, edges = [], []
    for node in _relations(nodes):
        for sign, sides in zip(node.signs, pairwise(node.children[::2]), strict=True):
            if sign == "=" and not _stated_symbol(compiler, node):
                equations.append(sides)
            elif sign in orders:
                edges.append([sides])
    for system in [equations, *edges] if equations else edges:
        with compiler.binding() as reads:
            gaps = [mapped(values.subtract, *map(compiler.compile, s)) for s in system]
        inputs = [
            v for v in inputs_of(compiler.namespace, reads) if v.key in reads.free
        ]
        alone = [v for v in inputs if any(v.key == s.text for s in system[0])]
        inputs = alone if len(system) == 1 and alone else inputs  # as λ is, in λ ≥ …
        if inputs and not reads.traits & {Trait.FLOAT, Trait.APPROXIMATE}:
            yield _solver(gaps, inputs)


def _relations(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.kind in ("both", "either"):
            yield from _relations(node.children)
        elif node.kind == "group":
            yield from _relations(node.items)
        elif node.signs:
            yield node


def _stated_symbol(compiler: Compiler, node: Node) -> str | None:
    symbol = names.as_symbol(node.children[0]) if node.signs == ["="] else None
    if not symbol or symbol.scripts:
        return None
    is_variable = isinstance(
        compiler.namespace.values.get(symbol.key), entries.Variable
    )
    is_given = all(part.text != symbol.key for part in node.children[2].walk())
    return symbol.key if is_variable and is_given else None


def _solver(gaps: list[Run], inputs: list[Input]) -> Run:
    def run(scope: Scope) -> Scope | None:
        # Each variable has its turn at each size.
        variable = inputs[-1 - scope.instance.number // 2 % len(inputs)]
        start = values.as_array(scope.local.get(variable.key, variable.value(scope)))

        def at(point: Value) -> Scope:
            value = values.collapse(values.as_array(point).reshape(start.shape))
            return scope.bind({variable.key: value})

        def gap(point: Value) -> Value:
            parts = (values.as_array(gap(at(point))).reshape(-1, 1) for gap in gaps)
            return values.stack(list(parts))

        try:
            root = _gauss_newton(gap, values.collapse(start.reshape(-1, 1)))
        except (*NO_VALUE, ShapeError):
            return None
        if root is None:
            return None
        value = at(root).local[variable.key]
        fitted = variable.domain(scope).fit(value)
        is_allowed = fitted is not None and not matrices.largest(fitted - value)
        return at(root) if is_allowed else None

    return run


def _gauss_newton(gap: Map, point: Value) -> Value | None:
    """Return a root to full precision. A multiple root is approached too slowly."""
    scale = matrices.largest(point)
    for _ in range(_MAX_STEPS):
        slopes = values.transpose(numerics.derivative(gap, point))
        step = values.multiply(matrices.pseudoinverse(slopes), gap(point))
        point = values.subtract(point, step)
        if matrices.largest(step) <= values.small(0.6) * scale:
            return values.entrywise(
                lambda x: mp.chop(x, values.small(0.9) * scale), point
            )
        if matrices.largest(step) > 1e3 * scale:
            break
    return None
