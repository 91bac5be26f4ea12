r"""Read a factor as a name: ``\hat{w}_{\lambda, j}^{(-i)}`` has three slots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from riskmin.equations.errors import RefusalError
from riskmin.equations.syntax.tree import Node


class UnknownSymbolError(RefusalError):
    """The factor ``node`` names nothing. It may be an index, or be called."""

    def __init__(
        self,
        message: str,
        node: Node,
        *,
        is_index: bool = False,
        call: Node | None = None,
    ) -> None:
        super().__init__(message, node.start)
        self.node, self.is_index, self.call = node, is_index, call


@dataclass(frozen=True)
class Symbol:
    """A name, split into its pieces.

    ``tags`` holds a superscript in round brackets. ``scripts`` are what is left over:
    the powers and transposes that act on the symbol's value.
    """

    base: str
    subs: tuple[Node, ...]
    tags: tuple[Node, ...]
    primes: int
    scripts: tuple[Node, ...]

    @property
    def slots(self) -> tuple[Node, ...]:
        """The subscripts and tags."""
        return self.subs + self.tags

    @property
    def key(self) -> str:
        """The standard spelling of the whole name."""
        return self.spelled([slot.text for slot in self.slots])

    @property
    def is_squared(self) -> bool:
        """Whether a square is all that acts on the symbol."""
        return [script.text for script in self.scripts] == ["^ { 2 }"]

    def spelled(self, slots: Sequence[str]) -> str:
        """Spell the name with these texts in its slots."""
        subs, tags = slots[: len(self.subs)], slots[len(self.subs) :]
        name = f"{{{self.base}}}" if tags and "^" in self.base else self.base
        name += "'" * self.primes
        name += f"_{{{', '.join(subs)}}}" if subs else ""
        return name + (f"^{{({', '.join(tags)})}}" if tags else "")

    def shortened(self, subs: int) -> "Symbol":
        """Return the name with only its first few subscripts."""
        return replace(self, subs=self.subs[:subs])


def as_symbol(node: Node) -> Symbol | None:
    """Read ``node`` as a name, if it is one."""
    if node.atom.kind not in ("NAME", "WORD"):
        return None
    base, primes = node.atom.text, 0
    subs: tuple[Node, ...] = ()
    tags: tuple[Node, ...] = ()
    scripts = []
    for script in node.scripts:
        item = script.items[0] if script.parts and len(script.items) == 1 else script
        if script.kind == "PRIME":
            primes += 1
        elif script.kind == "sub" and not subs:
            subs = subscripts(script)
        elif script.kind == "sup" and (item.kind == "WORD" or item.text == r"\star"):
            base += f"^{{{item.text}}}"
        elif script.kind == "sup" and item.kind == "group" and base != "e":
            tags = item.items
        else:
            scripts.append(script)
    return Symbol(base, subs, tags, primes, tuple(scripts))


def symbol(node: Node) -> Symbol:
    """Read ``node`` as a name, which it must be."""
    if found := as_symbol(node):
        return found
    raise RefusalError("a symbol must stand here", node.start)


def unsquared(node: Node) -> tuple[Node, bool]:
    """Return σ and true for the variable σ² or (σ²), and any other with false."""
    if node.kind == "group" and len(node.items) == 1:
        node = node.items[0]
    if (found := as_symbol(node)) and found.is_squared:
        return node.with_scripts(
            [s for s in node.scripts if s not in found.scripts]
        ), True
    return node, False


def variable(node: Node) -> Symbol:
    """Read ``node`` as the variable of an operator, on which nothing may act."""
    if scripts := symbol(node).scripts:
        message = "a variable must be a plain symbol: give this one a name"
        raise RefusalError(message, scripts[0].start)
    return symbol(node)


def subscripts(script: Node) -> tuple[Node, ...]:
    """Return a subscript's slots. Without commas, ``ij`` and ``12`` are two each."""
    if len(script.items) > 1:
        return script.items
    (item,) = script.items
    if re.fullmatch(r"\d\d", item.text):
        return tuple(replace(item, text=digit) for digit in item.text)
    if all(re.fullmatch(r"[a-zA-Z\d:]", factor.text) for factor in item.factors):
        return item.factors
    return (item,)


def word(letters: Sequence[Node]) -> Node | None:
    """Read letters that touch, as in ``RSS`` or ``softmax_k``, as one name."""
    atoms = [letter.atom for letter in letters]
    text = "".join(atom.text for atom in atoms)
    is_word = len(text) == len(atoms) > 1 and text.isalpha()
    if not is_word or any(a.end != b.start for a, b in pairwise(letters)):
        return None
    if any(letter.scripts for letter in letters[:-1]):
        return None
    name = Node("WORD", rf"\text{{{text}}}", atoms[0].start, atoms[-1].end)
    return letters[-1].with_atom(name)


def as_head(node: Node) -> Node:
    """Join the letters of a name that is being declared, since it is no product."""
    *letters, last = node.factors
    if name := word(node.factors):
        return name
    return Node.of("term", [name, last]) if (name := word(letters)) else node


def loose(node: Node, hidden: frozenset[str] = frozenset()) -> set[str]:
    """Return the names that stand somewhere outside the reach of a sum over them."""
    if not node.parts:
        return {node.text} - hidden if node.kind == "NAME" else set()
    found: set[str] = set()
    for part in node.parts:
        if part.atom.text in (r"\sum", r"\prod") and (sub := part.script("sub")):
            hidden |= {name.text for name in sub.walk()}
        found |= loose(part, hidden)
    return found


def without_minus(slot: Node) -> tuple[Node, bool]:
    """Return ``i`` and true for the slot ``-i``, and any other slot with false."""
    if slot.kind == "sum" and len(slot.children) == 2 and slot.children[0].text == "-":
        return slot.children[1], True
    return slot, False


def placeholder(slot: Node, sign: str) -> str:
    """Return what stands for this slot in the name of a family."""
    return "-" * without_minus(slot)[1] + sign


def is_arguments(node: Node) -> bool:
    """Tell whether ``node`` is in round brackets, as the arguments of a call are."""
    return node.atom.text.startswith("(") and node.atom.text.endswith(")")


def signature(arguments: Node) -> str:
    r"""Spell an argument list without subscripts, so ``p(y_i \mid x)`` finds its p."""
    return " ".join(part.atom.text for part in arguments.content.children)
