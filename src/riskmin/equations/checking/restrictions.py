"""Find the conditions that a display states without saying "if"."""

from collections.abc import Iterator, Sequence

from riskmin.equations.evaluation import entries, idioms, names
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.syntax.parser import Statement
from riskmin.equations.syntax.tree import Node

_BOUNDS = {"<", r"\le", ">", r"\ge", r"\ne", r"\in"}
_FREE = entries.Variable | entries.Dimension


def restricted(node: Node, namespace: Namespace) -> set[str]:
    """Name the symbols that a statement such as |r| < 1 or uᵀv = 0 only restricts.

    Nobody would claim that of all values. Any other statement gives no names.
    """
    sides = node.children[:1] if node.signs == [r"\in"] else node.children[::2]
    named = [side for side in sides if names.loose(side)]
    is_against_a_number = len(named) == 1
    allowed = _BOUNDS | {"="} if is_against_a_number else _BOUNDS
    if not node.signs or not set(node.signs) <= allowed:
        return set()
    symbols = set()
    for side in named:
        factors = idioms.standardised(side, namespace, frozenset()).factors
        if len(factors) > 1 and not is_against_a_number:
            return set()
        for factor in factors:
            core = factor.atom.items[0] if factor.atom.kind == "fence" else factor
            symbols.add(core.text.removesuffix(r" ^ { \top }"))
    are_free = (isinstance(namespace.values.get(key), _FREE) for key in symbols)
    return symbols if all(are_free) else set()


def with_premises_joined(
    statements: Sequence[Statement], namespace: Namespace
) -> list[Statement]:
    r"""Read ``a > 0, b > 0 \implies ab > 0`` as one statement."""
    joined: list[Statement] = []
    for node, lead in statements:
        while node.kind == "logic" and lead == "," and joined:
            if not restricted(joined[-1].node, namespace):
                break
            earlier, lead = joined.pop()
            both = [earlier, node.beside("AND", r"\land"), node.parts[0]]
            node = Node.of("logic", [Node.of("both", both), *node.parts[1:]])
        joined.append(Statement(node, lead))
    return joined


def distributed(guards: Sequence[Node]) -> Iterator[Node]:
    """Read "a, b > 0" as two conditions. "For all x" alone is none."""
    waiting: list[Node] = []
    for guard in guards:
        if names.as_symbol(guard):
            waiting.append(guard)
            continue
        if len(guard.signs) == 1 and names.as_symbol(guard.children[0]):
            yield from (Node.of("chain", [name, *guard.parts[1:]]) for name in waiting)
        waiting = []
        yield guard
