"""Expressions that are true or false, and the values that hang on them."""

from itertools import pairwise

from riskmin.equations.errors import MismatchError, RefusalError
from riskmin.equations.evaluation import relations, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.scope import Branch, Reads, Run, Scope, Trait
from riskmin.equations.evaluation.values import Interval, Value, mp
from riskmin.equations.syntax.parser import filled
from riskmin.equations.syntax.tree import Node

_ORDERS = {"<", ">", r"\le", r"\ge"}


def tolerance(reads: Reads, *, is_sharp: bool = False) -> Value:
    """Return the relative tolerance, at the present precision, for what reads this.

    An inequality ``is_sharp``: it switches more exactly than an integral can notice.
    """
    if Trait.FLOAT in reads.traits:
        return relations.FLOAT_TOLERANCE
    is_sharp &= Trait.APPROXIMATE not in reads.traits
    return values.small(values.NOISE if is_sharp else 25 / values.DIGITS)


def as_set(node: Node) -> Node:
    r"""Read what follows ``\in``, where (a, b), [d] and an argmin are sets."""
    if node.kind == "group" and len(node.items) == 2:
        return Node("interval", node.text, node.start, node.end, node.parts)
    if node.kind == "group" and node.text.startswith("[") and len(node.items) == 1:
        return filled(r"\{1, \dots, D\}", node, D=node.items[0])
    if node.text.startswith((r"\arg\min", r"\arg\max")):
        return Node.of("optimal_set", [node])
    return node


def operand(relation: str, node: Node) -> Node:
    """Return the right side of a relation, as that relation reads it."""
    return as_set(node) if relation in (r"\in", r"\notin") else node


def condition(compiler: Compiler, node: Node) -> Run:
    """Compile a condition."""
    if node.kind in ("both", "either"):
        parts = [condition(compiler, part) for part in node.children]
        combine = all if node.kind == "both" else any
        return lambda scope: combine(part(scope) for part in parts)
    if node.kind in ("group", "set"):  # an event may stand in braces
        return all_of(compiler, node.items)
    if node.kind != "chain":
        message = "a condition must stand here, such as Z > 0"
        raise RefusalError(message, node.start)
    signs = node.signs
    with compiler.binding() as reads:
        sides = [
            compiler.compile(operand(sign, side))
            for sign, side in zip(["", *signs], node.children[::2], strict=True)
        ]
    is_sharp = set(signs) <= _ORDERS

    def run(scope: Scope) -> bool:
        pairs = list(pairwise([side(scope) for side in sides]))
        if scope.instance.kinks is not None:
            for left, right in pairs:
                _report_switches(scope, left, right)
        allowed = tolerance(reads, is_sharp=is_sharp)
        return all(
            relations.holds(left, sign, right, allowed)
            for sign, (left, right) in zip(signs, pairs, strict=True)
        )

    return run


def _report_switches(scope: Scope, left: Value, right: Value) -> None:
    others = right if isinstance(right, tuple) else (right,)
    if isinstance(right, Interval):
        others = right.low, right.high
    for other in others:
        if all(values.is_number(v) or values.is_array(v) for v in (left, other)):
            for gap in (values.as_array(left) - values.as_array(other)).flat:
                scope.switch(gap)


def all_of(compiler: Compiler, nodes: tuple[Node, ...]) -> Run:
    """Compile a list of conditions that must all hold."""
    parts = [condition(compiler, node) for node in nodes]
    return lambda scope: all(part(scope) for part in parts)


def indicator(compiler: Compiler, node: Node) -> Run:
    """Compile 1 if the conditions in this bracket hold, else 0. Both must occur."""
    holds = all_of(compiler, node.items)
    branches = {True: Branch(node.text, "true"), False: Branch(node.text, "false")}
    compiler.reads.branches.update(branches.values())

    def run(scope: Scope) -> Value:
        outcome = holds(scope)
        scope.instance.taken.add(branches[outcome])
        return mp.mpf(int(outcome))

    return run


def cases(compiler: Compiler, node: Node) -> Run:
    """Compile cases. Some case must apply, and those that overlap must agree."""
    guarded, fallback = [], []
    for case in node.children:
        value, when = case.children
        branch = Branch(node.text, when.text)
        compiler.reads.branches.add(branch)
        if when.items[0].kind == "OTHERWISE":
            fallback.append((branch, compiler.compile(value)))
        else:
            guarded.append(
                (all_of(compiler, when.items), branch, compiler.compile(value))
            )

    def run(scope: Scope) -> Value:
        chosen = [(branch, value) for holds, branch, value in guarded if holds(scope)]
        if not (chosen := chosen or fallback):
            raise MismatchError(r"none of the cases applies: add \text{otherwise}")
        scope.instance.taken.update(branch for branch, _ in chosen)
        first, *others = (value(scope) for _, value in chosen)
        if not all(
            relations.equal(first, v, relations.FLOAT_TOLERANCE) for v in others
        ):
            raise MismatchError("two cases apply at once, and they disagree")
        return first

    return run
