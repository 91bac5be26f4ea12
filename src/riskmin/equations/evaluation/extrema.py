"""Minima and maxima, and the points at which they are reached."""

from functools import reduce

import numpy as np

from riskmin.equations.errors import RefusalError, UndecidedError
from riskmin.equations.evaluation import domains, ellipses, names, relations, values
from riskmin.equations.evaluation.compiler import Compiler, Factors, operator, rule
from riskmin.equations.evaluation.functions import BRACKETS
from riskmin.equations.evaluation.scope import Run, Scope, Trait, remembered
from riskmin.equations.evaluation.scripts import with_scripts
from riskmin.equations.evaluation.searches import ContinuousSearch, ListedSearch, Search
from riskmin.equations.evaluation.values import Region, Value, mp
from riskmin.equations.syntax.tree import Node

_OPTIMISERS, _EXTREMES = (r"\arg\min", r"\arg\max"), (r"\min", r"\max")


def reaching_over(compiler: Compiler, node: Node) -> Node | None:
    """Regroup a sum that starts with an optimum, if that reaches over all of it."""
    for position, term in enumerate(node.children[:-1]):
        for factor in term.factors:
            name, sub = factor.atom.text, factor.script("sub")
            if not sub or name not in _OPTIMISERS + _EXTREMES:
                continue
            leads = position == 0 and factor is term.factors[0]
            variables = map(domains.variable_of, domains.parts_of(sub)[0])
            keys = {names.symbol(variable).shortened(0).key for variable in variables}
            later = Node.of("sum", node.children[position + 1 :])
            with compiler.binding(*keys) as reads:
                for other in later.children[1::2]:
                    compiler.compile(other)
            if leads and (name in _OPTIMISERS or keys & reads.free):
                return Node.of("term", _over_all(node))
            if keys & reads.free:
                message = f"it is unclear how far {name} reaches: add brackets"
                raise RefusalError(message, factor.start)
    return None


def _over_all(node: Node) -> Factors:
    """Split a side into the operator that starts it, and all the rest as one factor."""
    if node.kind != "sum" or len(node.children[0].factors) == 1:
        return node.factors
    operator, *first = node.children[0].factors
    objective = Node.of("sum", [Node.of("term", first), *node.children[1:]])
    return operator, Node.of("objective", [objective])


@operator("objective")
def _objective(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    return compiler.compile(node.children[0]), rest


def _search(compiler: Compiler, node: Node, rest: Factors) -> tuple[Search, Run]:
    """Compile the operator and its objective. The run lists the best points."""
    sub = node.script("sub")
    if not sub:
        raise RefusalError(f"name the variable, as in {node.atom.text}_w", node.start)
    items, _ = domains.parts_of(sub)
    if not items:
        raise RefusalError("name the variable, as in w : Xw = y", sub.start)
    is_finite = all(domains.is_finite(compiler, item, rest) for item in items)
    with compiler.binding() as reads:
        kind = ListedSearch if is_finite else ContinuousSearch
        search = kind(compiler, node, sub, rest)
    name = search.sign, *(part.text for part in (*node.scripts, *rest))
    return search, remembered(search.solve, reads, name)


@operator(*_OPTIMISERS)
def _optimiser(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    search, best = _search(compiler, node, rest)

    def run(scope: Scope) -> Value:
        point, *others = best(scope)
        if not all(
            relations.equal(point, p, relations.FLOAT_TOLERANCE) for p in others
        ):
            raise UndecidedError(r"several points tie for the optimum: write \in")
        if not search.allows(scope, point, relations.EXACT_TOLERANCE):
            raise UndecidedError("the optimum seems not to be attained")
        return search.as_written(point)

    return run, ()


@rule("optimal_set")
def _optimal_set(compiler: Compiler, node: Node) -> Run:
    operator, *rest = _over_all(node.children[0])
    search, best = _search(compiler, operator, rest)

    def run(scope: Scope) -> Region:
        least = search.cost(scope, best(scope)[0])

        def contains(point: Value, tolerance: float) -> bool:
            point = search.as_searched(point)
            return search.allows(scope, point, tolerance) and relations.holds(
                search.cost(scope, point), r"\le", least, tolerance
            )

        optimum = mp.nstr(search.sign * least, 10)
        return Region(f"the points where the objective is {optimum}", contains)

    return run


@operator(*_EXTREMES)
def _extreme(compiler: Compiler, node: Node, rest: Factors) -> tuple[Run, Factors]:
    if node.scripts:
        search, best = _search(compiler, node, rest)
        return lambda scope: search.body(search.at(scope, best(scope)[0])), ()
    if not rest or rest[0].atom.kind not in BRACKETS:
        raise RefusalError(
            f"{node.text} needs a variable, or a list in brackets", node.start
        )
    items = ellipses.members(compiler, rest[0].atom.items)
    compiler.reads.traits.add(Trait.PIECEWISE)
    pick, sign = (min, -1) if node.text == r"\min" else (max, 1)

    def run(scope: Scope) -> Value:
        def of_two(a: Value, b: Value) -> Value:
            if scope.instance.kinks is None:
                return pick(a, b)
            return (a + b + sign * scope.absolute(a - b)) / 2

        arguments = [values.as_array(item) for item in items(scope)]
        if len(arguments) == 1:
            return reduce(of_two, arguments[0].flat)
        return values.collapse(reduce(np.frompyfunc(of_two, 2, 1), arguments))

    return with_scripts(compiler, run, rest[0].scripts), rest[1:]
