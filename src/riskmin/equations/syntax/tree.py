"""The syntax tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

_PUNCTUATION = {
    *("OPEN", "CLOSE", "LBRACE", "RBRACE", "LSET", "RSET", "LFENCE", "RFENCE"),
    *("SUB", "SUP", "SQRT", "FRACTION", "CASES", "MATRIX", "END", "ROW", "AMP"),
    *("IF", "AND", "OR"),
}


@dataclass(frozen=True, eq=False)
class Node:
    """A rule of the grammar (``kind`` in lower case) or a token (in upper case).

    ``text`` is the standard spelling, so two nodes mean the same if their texts are
    equal. ``start`` and ``end`` are offsets into the source.
    """

    kind: str
    text: str
    start: int
    end: int
    parts: tuple["Node", ...] = ()

    @staticmethod
    def of(kind: str, parts: Sequence["Node"]) -> "Node":
        """Return the node made of these parts."""
        text = " ".join(part.text for part in parts)
        start, end = min(p.start for p in parts), max(p.end for p in parts)
        return Node(kind, text, start, end, tuple(parts))

    def beside(self, kind: str, text: str) -> "Node":
        """Return a token that the source only implies, in this node's place."""
        return Node(kind, text, self.start, self.end)

    def rebuilt(self, change: Callable[["Node"], "Node"]) -> "Node":
        """Return this node with each of its parts changed."""
        parts = tuple(map(change, self.parts))
        return self if parts == self.parts else Node.of(self.kind, parts)

    def moved_to(self, place: "Node") -> "Node":
        """Return this node as if it stood in another's place."""
        parts = tuple(part.moved_to(place) for part in self.parts)
        return Node(self.kind, self.text, place.start, place.end, parts)

    def with_atom(self, atom: "Node") -> "Node":
        """Return the factor that has this one's scripts on another atom."""
        return atom.with_scripts(self.scripts)

    def with_scripts(self, scripts: Sequence["Node"]) -> "Node":
        """Return the factor that has other scripts on this one's atom."""
        return Node.of("scripted", [self.atom, *scripts]) if scripts else self.atom

    @cached_property
    def children(self) -> tuple["Node", ...]:
        """The parts without brackets and other punctuation."""
        return tuple(part for part in self.parts if part.kind not in _PUNCTUATION)

    @property
    def atom(self) -> "Node":
        """The factor without its subscripts and superscripts."""
        return self.children[0] if self.kind == "scripted" else self

    @property
    def scripts(self) -> tuple["Node", ...]:
        """The factor's subscripts, superscripts, primes and factorials."""
        return self.children[1:] if self.kind == "scripted" else ()

    @property
    def factors(self) -> tuple["Node", ...]:
        """The factors of this term, with the signs of multiplication between them."""
        return self.children if self.kind == "term" else (self,)

    @property
    def content(self) -> "Node":
        """The list inside this bracket or script."""
        return self if self.kind == "items" else self.children[0]

    @property
    def items(self) -> tuple["Node", ...]:
        """The entries of the list inside this bracket or script."""
        return self.content.children[::2]

    @property
    def signs(self) -> list[str]:
        """The relation signs of this node, if it is a chain of them."""
        return [s.text for s in self.children[1::2]] if self.kind == "chain" else []

    @property
    def is_condition(self) -> bool:
        """Whether this is true or false, and not a value."""
        return self.kind in ("chain", "logic", "both", "either")

    def divided(
        self, *separators: str
    ) -> tuple[tuple["Node", ...], tuple["Node", ...]]:
        """Return the items before, and those after, the first of these separators."""
        for position, separator in enumerate(self.content.children[1::2], start=1):
            if separator.text in separators:
                return self.items[:position], self.items[position:]
        return self.items, ()

    def script(self, kind: str) -> "Node | None":
        """Return this factor's ``"sub"`` or ``"sup"``, if it has one."""
        return next((script for script in self.scripts if script.kind == kind), None)

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all those below it."""
        yield self
        for part in self.parts:
            yield from part.walk()
