"""The symbols in force at one place on a page."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import entries, names
from riskmin.equations.evaluation.entries import Entry
from riskmin.equations.evaluation.names import Symbol
from riskmin.equations.evaluation.scope import Term
from riskmin.equations.syntax.tree import Node

# In the name of a family, these stand for an index (a_j) and a parameter (S_λ).
INDEX, PARAMETER = "#", "@"


@dataclass(frozen=True)
class Head:
    """The left side of a definition.

    ``slots`` gives the position and the symbol of each slot that the body takes as an
    argument. ``arguments`` is the bracket of a function.
    """

    symbol: Symbol
    keys: tuple[str, ...]
    slots: tuple[tuple[int, Node], ...]
    arguments: Node | None
    is_recurrence: bool

    @property
    def parameters(self) -> tuple[Node, ...]:
        """The symbols that a use of the definition gives values to."""
        arguments = self.arguments.items if self.arguments else ()
        return (*(slot for _, slot in self.slots), *arguments)

    @property
    def parameter_keys(self) -> frozenset[str]:
        """The names that the body takes as given."""
        return frozenset(names.symbol(parameter).key for parameter in self.parameters)


class Namespace:
    """Entries by name. Of two entries for one name, the later wins."""

    def __init__(self, declared: Iterable[Entry]) -> None:
        self.entries = tuple(declared)
        self.values: dict[str, Entry] = {}
        self.functions: dict[str, dict[str, Entry]] = {}
        self.groups: dict[str, entries.Group] = {}
        self.kinks: dict[str, entries.Kinks] = {}
        self.heads: dict[Entry, Head] = {}
        # Compiled entries. None marks one that is being compiled.
        self.terms: dict[Entry, Term | None] = {}
        for entry in self.entries:
            self._add(entry)

    def is_index(self, key: str) -> bool:
        """Tell whether ``key`` is a declared index."""
        return isinstance(self.values.get(key), entries.Index)

    def knows(self, symbol: Symbol) -> bool:
        """Tell whether a name is declared or defined, or is an entry of one that is."""
        for kept in range(len(symbol.subs) + 1):
            if not self.may_index(symbol, kept):
                continue
            for key in spellings(symbol.shortened(kept), lambda slot: True):
                if key in self.values or key in self.functions or key in self.groups:
                    return True
        return f"{symbol.key}_{{{INDEX}}}" in self.values

    def may_index(self, symbol: Symbol, kept: int) -> bool:
        """Tell whether the subscripts after the first few could name an entry."""
        entry, slots = self.values.get(symbol.shortened(kept).key), symbol.subs[kept:]
        is_number = isinstance(entry, entries.Variable) and entry.is_number
        return not any(is_number or slot.kind == "WORD" for slot in slots)

    def holder(self, head: Head) -> Entry | None:
        """Return the entry that now has the name, and the parameters, of ``head``."""
        if head.arguments is None:
            return self.values.get(head.keys[0])
        return self.functions.get(head.keys[0], {}).get(names.signature(head.arguments))

    def _add(self, entry: Entry) -> None:
        if isinstance(entry, entries.Definition | entries.Binding):
            head = self.heads[entry] = self._head(entry)
            for key in head.keys:
                if head.arguments is None:
                    self.values[key] = entry
                else:
                    overloads = self.functions.setdefault(key, {})
                    overloads[names.signature(head.arguments)] = entry
        elif isinstance(entry, entries.Group):
            self.groups[names.symbol(entry.head).key] = entry
        elif isinstance(entry, entries.Kinks):
            self.kinks[names.symbol(entry.head).key] = entry
        elif not isinstance(entry, entries.Assumption):
            self.values[names.symbol(entry.head).key] = entry

    def _head(self, entry: entries.Definition | entries.Binding) -> Head:
        name, *rest = entry.head.factors
        symbol = names.as_symbol(name)
        is_call = len(rest) == 1 and names.is_arguments(rest[0]) and not rest[0].scripts
        if (
            not symbol
            or (rest and not is_call)
            or (symbol.scripts and not symbol.is_squared)
        ):
            message = "only a symbol, or a function with its parameters, can be defined"
            raise RefusalError(message, entry.head.start)
        bodies = (entry.body,) if isinstance(entry, entries.Definition) else entry.given
        mentioned = {node.text for body in bodies for node in body.walk()}
        family, literal, slots, is_recurrence = [], [], [], False
        for position, slot in enumerate(symbol.slots):
            inner, _ = names.without_minus(slot)
            if inner.text.endswith(" + 1") and self.is_index(inner.text[:-4]):
                inner, is_recurrence = inner.children[0], True
            known = inner.text in self.values
            if inner.kind != "NAME" or not (known or inner.text in mentioned):
                family.append(slot.text)
                literal.append(slot.text)
                continue
            slots.append((position, inner))
            is_index = self.is_index(inner.text) or not known
            family.append(names.placeholder(slot, INDEX if is_index else PARAMETER))
            literal.append(family[-1] if is_index else slot.text)
        keys = (symbol.spelled(literal), symbol.spelled(family))
        return Head(
            symbol, keys, tuple(slots), rest[0] if rest else None, is_recurrence
        )


def spellings(
    symbol: Symbol, may_be_parameter: Callable[[Node], bool]
) -> Iterator[str]:
    """Yield the keys that ``symbol`` may be filed under, the most literal first."""
    options = []
    for slot in symbol.slots:
        signs = [INDEX, PARAMETER] if may_be_parameter(slot) else [INDEX]
        if slot.kind in ("WORD", "ALL", "MARK"):
            signs = []
        options.append([slot.text, *(names.placeholder(slot, sign) for sign in signs)])
    if len(options) > 4:
        raise RefusalError(
            "a symbol may have four indices at most", symbol.slots[0].start
        )
    return (symbol.spelled(slots) for slots in product(*options))
