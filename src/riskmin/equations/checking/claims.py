"""Split a display into the symbols that it defines and the links that it claims."""

from dataclasses import dataclass
from functools import cache

from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation.entries import Definition
from riskmin.equations.syntax.parser import parse_display
from riskmin.equations.syntax.tree import Node


@dataclass(frozen=True, eq=False)
class Link:
    """Two sides and the sign between them, claimed wherever the ``guards`` hold.

    The sign is a relation, a connective between conditions, or "or". ``first`` is the
    first side of the chain, and so is shared by the links of one statement.
    """

    left: Node
    sign: Node
    right: Node
    first: Node
    guards: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Claims:
    """What one display says."""

    definitions: tuple[Definition, ...]
    links: tuple[Link, ...]


@cache
def claims_of(latex: str) -> Claims:
    """Parse a display. The same text gives the same objects, which caches rely on."""
    definitions: list[Definition] = []
    links: list[Link] = []

    def define(head: Node, body: Node, guards: tuple[Node, ...]) -> None:
        if any(head.text == earlier.head.text for earlier in definitions):
            raise RefusalError(f"{head.text} is defined twice here", head.start)
        mentioned = {part.text for part in head.walk() if part.kind == "NAME"}
        for guard in guards:  # one that names the range of a parameter is harmless
            if mentioned.isdisjoint(part.text for part in guard.walk()):
                message = "a definition holds everywhere: write it with cases"
                raise RefusalError(message, guard.start)
        definitions.append(Definition(head=head, body=body))

    def read(node: Node, guards: tuple[Node, ...]) -> None:
        parts = node.children
        if node.kind == "guarded":
            read(parts[0], parts[1].items)
        elif node.kind == "both":
            for part in parts:
                read(part, guards)
        elif node.kind == "either":
            word = node.parts[1]
            rest = Node.of("either", node.parts[2:]) if len(parts) > 2 else parts[1]
            links.append(Link(parts[0], word, rest, parts[0], guards))
        elif node.kind in ("chain", "logic"):
            for left, sign, right in zip(
                parts[:-1:2], parts[1::2], parts[2::2], strict=True
            ):
                if sign.text == ":=":
                    define(left, right, guards)
                elif sign.text == "=:":
                    define(right, left, guards)
                elif left.text == right.text:
                    raise RefusalError("the two sides are identical", sign.start)
                else:
                    links.append(Link(left, sign, right, parts[0], guards))
        else:
            raise RefusalError(
                "this claims nothing: it has no relation sign", node.start
            )

    for statement in parse_display(latex):
        read(statement, ())
    if not definitions and not links:
        raise RefusalError("the display is empty", 0)
    return Claims(tuple(definitions), tuple(links))
