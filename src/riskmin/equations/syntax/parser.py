"""Parse tokens with the grammar in ``grammar.lark``."""

from functools import cache
from typing import NamedTuple

import lark

from riskmin.equations.errors import RefusalError
from riskmin.equations.syntax import layout, vocabulary
from riskmin.equations.syntax.tokens import Token
from riskmin.equations.syntax.tree import Node


class Statement(NamedTuple):
    """A statement, and what leads in to it: "where", "," or nothing."""

    node: Node
    lead: str


class Parsed(NamedTuple):
    """The statements of a display that parse, and what is wrong with the others."""

    statements: tuple[Statement, ...]
    faults: tuple[RefusalError, ...]


@cache
def parse_display(latex: str) -> Parsed:
    """Parse a display. The same text gives the same nodes, which caches rely on."""
    statements, faults = [], []
    try:
        pieces = layout.statements(latex)
    except RefusalError as fault:
        return Parsed((), (fault,))
    for lead, tokens in pieces:
        if unknown := _unknown_commands(tokens):
            faults += unknown
            continue
        try:
            node = _law(tokens) or _parse(tokens, "statement")
        except RefusalError as fault:
            faults.append(fault)
        else:
            statements.append(Statement(node, lead))
    return Parsed(tuple(statements), tuple(faults))


@cache
def parse_list(latex: str) -> tuple[Node, ...]:
    """Return the expressions in a list that commas separate."""
    tokens = layout.bare_tokens(latex)
    if unknown := _unknown_commands(tokens):
        raise unknown[0]
    return _parse(tokens, "items").items if tokens else ()


def filled(template: str, place: Node, **holes: Node) -> Node:
    """Parse a template, and put these nodes for its one-letter names."""

    def fill(node: Node) -> Node:
        if node.parts:
            return node.rebuilt(fill)
        return holes.get(node.text) or place.beside(node.kind, node.text)

    return fill(*parse_list(template))


def _law(tokens: list[Token]) -> Node | None:
    """Return, for a statement such as y | x ~ N(μ, σ²), its subject and its sign."""
    signs = [k for k, kind in enumerate(layout.top_level(tokens)) if kind == "RELATION"]
    if not signs or tokens[signs[0]].text != r"\sim" or not signs[0]:
        return None
    subject = _parse(tokens[: signs[0]], "items").items[0]
    return Node.of("law", [subject, Node(*tokens[signs[0]])])


def _unknown_commands(tokens: list[Token]) -> list[RefusalError]:
    unknown = {t.text: t.start for t in reversed(tokens) if t.kind == "UNKNOWN"}
    return [
        RefusalError(
            f"{text} is not in the language: "
            + vocabulary.ADVICE.get(text, "check its spelling, or write a macro out"),
            start,
        )
        for text, start in reversed(unknown.items())
        if not text.startswith(r"\end")
    ]


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open(
        "grammar.lark",
        rel_to=__file__,
        parser="lalr",
        start=["statement", "items"],
        maybe_placeholders=False,
    )


def _parse(tokens: list[Token], start: str) -> Node:
    parser = _parser().parse_interactive(start=start)
    for token in tokens:
        try:
            parser.feed_token(lark.Token(token.kind, token))
        except lark.UnexpectedToken:
            message = f"{token.text} cannot stand here: drop it, or add what it lacks"
            raise RefusalError(message, token.start) from None
    try:
        return _node(parser.feed_eof())  # type: ignore[no-untyped-call]
    except lark.UnexpectedToken:
        message = f"the statement breaks off after {tokens[-1].text}: complete it"
        raise RefusalError(message, tokens[-1].start) from None


def _node(parsed: lark.Tree[lark.Token] | lark.Token) -> Node:
    if isinstance(parsed, lark.Token):
        return Node(*parsed.value)
    return Node.of(str(parsed.data), [_node(child) for child in parsed.children])
