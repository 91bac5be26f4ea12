"""Split a display into the symbols that it defines and the links that it claims."""

from dataclasses import dataclass, field, replace
from functools import cache

from riskmin.equations.checking import messages, restrictions
from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import entries, idioms, names
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.entries import Definition
from riskmin.equations.evaluation.namespace import Namespace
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


@dataclass
class Claims:
    """What one display says, and what is wrong with the statements that say nothing."""

    definitions: list[Definition] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    faults: list[RefusalError] = field(default_factory=list)


def claims_of(latex: str, namespace: Namespace, kind: str) -> Claims:
    """Read a display whose mark is of this kind, among these symbols."""
    parsed = parse_display(latex)
    reader = _Reader(namespace, kind, Claims(faults=list(parsed.faults)))
    for node, lead in restrictions.with_premises_joined(parsed.statements, namespace):
        try:
            if not (lead and reader.restrict(node)):
                reader.read(
                    node, (), may_define=lead == "where" or kind == "definition"
                )
        except RefusalError as fault:
            reader.claims.faults.append(fault)
    reader.catch_unmarked_definitions()
    if not parsed.statements and not parsed.faults:
        reader.claims.faults.append(RefusalError("the display is empty: drop it", 0))
    return reader.claims


@cache
def _definition(head: Node, body: Node) -> Definition:
    """Return the same object for the same text, which caches rely on."""
    definition = Definition(head=names.as_head(head), body=body)
    Namespace([definition])  # refuses a head that cannot be defined
    return definition


@dataclass
class _Reader:
    namespace: Namespace
    kind: str
    claims: Claims

    def read(self, node: Node, guards: tuple[Node, ...], *, may_define: bool) -> None:
        """Add what a statement defines and claims."""
        parts = node.children
        if node.kind == "guarded":
            self.read(
                parts[0],
                tuple(restrictions.distributed(parts[1].items)),
                may_define=may_define,
            )
        elif node.kind == "both":
            for part in parts:
                self.read(part, guards, may_define=may_define)
        elif node.kind == "either":
            rest = Node.of("either", node.parts[2:]) if len(parts) > 2 else parts[1]
            self.claims.links.append(
                Link(parts[0], node.parts[1], rest, parts[0], guards)
            )
        elif node.kind == "law":
            if self.kind != "assumption" or not self._is_free(parts[0]):
                fix = "mark a model % assumption, and a result % quoted: …"
                raise RefusalError(f"a law cannot be tested: {fix}", parts[1].start)
        elif node.kind in ("chain", "logic"):
            for link in zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True):
                self._add(Link(*link, parts[0], guards), may_define=may_define)
        else:
            message = "this claims nothing: give it a relation sign, or set it inline"
            raise RefusalError(message, node.start)

    def _add(self, link: Link, *, may_define: bool) -> None:
        left, sign, right = link.left, link.sign.text, link.right
        is_model = _gives_a_value(link)
        may_define = is_model and (may_define or sign == r"\equiv")
        if sign == ":=" or (may_define and self._is_new(left)):
            self._define(left, right, link.guards)
        elif sign == "=:":
            self._define(right, left, link.guards)
        elif is_model and self.kind == "assumption" and self._is_free(left):
            return  # such as y = f(x) + ε
        elif left.text == right.text:
            raise RefusalError("the two sides are identical: drop one", link.sign.start)
        else:
            self.claims.links.append(link)

    def _define(self, head: Node, body: Node, guards: tuple[Node, ...]) -> None:
        definition = _definition(head, body)
        name = names.symbol(definition.head.factors[0])
        if name.primes and self._known.functions.get(replace(name, primes=0).key):
            message = "a derivative follows from its function: write = and not :="
            raise RefusalError(message, head.start)
        if any(definition.head.text == d.head.text for d in self.claims.definitions):
            message = f"{head.text} is defined twice here: write = the second time"
            raise RefusalError(message, head.start)
        mentioned = {part.text for part in head.walk() if part.kind == "NAME"}
        for guard in guards:  # one that names the range of a parameter is harmless
            if mentioned.isdisjoint(part.text for part in guard.walk()):
                message = "a definition holds everywhere: write it with cases"
                raise RefusalError(message, guard.start)
        self.claims.definitions.append(definition)

    def _name_in(self, node: Node) -> names.Symbol | None:
        """Return the symbol, if this is only one, or only one with its parameters."""
        standard = idioms.standardised(node, self.namespace, frozenset())
        name, *rest = names.as_head(standard).factors
        is_call = len(rest) == 1 and names.is_arguments(rest[0]) and not rest[0].scripts
        if rest and not (is_call and all(map(names.as_symbol, rest[0].items))):
            return None
        symbol = names.as_symbol(name)
        return symbol if symbol and (symbol.is_squared or not symbol.scripts) else None

    @property
    def _known(self) -> Namespace:
        return Namespace([*self.namespace.entries, *self.claims.definitions])

    def _is_new(self, node: Node) -> bool:
        """Tell whether this is a name that neither the setting nor the page has."""
        return bool((symbol := self._name_in(node)) and not self._known.knows(symbol))

    def _has_no_meaning(self, node: Node) -> bool:
        """Tell whether this is a new name, and not a standard one such as Φ."""
        compiler = Compiler(self._known)
        try:
            compiler.compile(compiler.read(node))
        except RefusalError as fault:
            return fault.at == node.start and self._is_new(node)
        return False

    def _is_free(self, node: Node) -> bool:
        """Tell whether a model may say what this is: nothing has fixed it already."""
        if not (symbol := self._name_in(node)):
            return False
        entry = self.namespace.values.get(symbol.shortened(0).key)
        return self._is_new(node) or isinstance(
            entry, entries.Variable | entries.Random
        )

    def catch_unmarked_definitions(self) -> None:
        """Refuse "new symbol = …", but define it, so that what follows is checked."""
        for link in list(self.claims.links):
            is_plain = _gives_a_value(link) and not link.guards
            if is_plain and self._has_no_meaning(link.left):
                fix = "write := to define it, or declare it in the setting"
                message = f"{messages.tidy(link.left.text)} is unknown: {fix}"
                self.claims.faults.append(RefusalError(message, link.left.start))
                self.claims.definitions.append(_definition(link.left, link.right))
                self.claims.links.remove(link)

    def restrict(self, node: Node) -> bool:
        """Make a closing restriction the condition of the claim that it is about."""
        node = node.items[0] if node.kind == "group" and len(node.items) == 1 else node
        links, symbols = (
            self.claims.links,
            restrictions.restricted(node, self.namespace),
        )
        last = [link for link in links if link.first is links[-1].first]
        used = {n.text for k in last for side in (k.left, k.right) for n in side.walk()}
        if not symbols or not symbols <= used:
            return False
        links[-len(last) :] = [replace(k, guards=(*k.guards, node)) for k in last]
        return True


def _gives_a_value(link: Link) -> bool:
    """Tell whether a link opens its chain with "left = something else"."""
    is_opening = link.left is link.first and link.sign.text in ("=", r"\equiv")
    return is_opening and all(part.text != link.left.text for part in link.right.walk())
