"""Rewrite the commands that only arrange their arguments, into the plain language."""

from collections.abc import Callable
from typing import TypeAlias

from riskmin.equations.errors import RefusalError
from riskmin.equations.syntax.brackets import closing
from riskmin.equations.syntax.tokens import Token, styled

Tokens: TypeAlias = list[Token]

_MEANS_DEFINED = (r"\text{def}", r"\text{def.}", "def", r"\Delta", r"\triangle")
# Over a relation sign these change its meaning, to "in law" or "almost surely".
_MEANS_ANOTHER = (r"\text{d}", r"\text{D}", r"\text{law}", r"\text{a.s.}")
_ACCENTS = ("hat", "tilde", "check", "bar", "vec")


def rewritten(tokens: Tokens) -> Tokens:
    """Rewrite each such command, the innermost first."""
    tokens = list(tokens)
    for position in reversed(range(len(tokens))):
        command = tokens[position]
        rule = _styled if command.kind == "STYLE" else _RULES.get(command.text)
        if rule:
            tokens[position:] = rule(command, tokens[position + 1 :])
    for infix in [token for token in tokens if token.text in (r"\choose", r"\over")]:
        tokens = _as_fraction(tokens, tokens.index(infix))
    return tokens


def _argument(command: Token, rest: Tokens) -> tuple[Tokens, Tokens]:
    """Split a command's next argument, without its braces, from what follows."""
    if not rest:
        raise RefusalError(f"{command.text} lacks an argument", command.start)
    if rest[0].kind != "LBRACE":
        return rest[:1], rest[1:]
    end = closing(rest, 0)
    return rest[1:end], rest[end + 1 :]


def _braced(place: Token, tokens: Tokens) -> Tokens:
    last = tokens[-1] if tokens else place
    return [place.beside("LBRACE", "{"), *tokens, last.beside("RBRACE", "}")]


def _unwrapped(command: Token, rest: Tokens) -> Tokens:
    body, rest = _argument(command, rest)
    return body + rest


def _stacked(command: Token, rest: Tokens) -> Tokens:
    """Read the rows under a sum as a list."""
    rows, rest = _argument(command, rest)
    return [t.beside("SEPARATOR", ",") if t.kind == "ROW" else t for t in rows] + rest


def _underset(command: Token, rest: Tokens) -> Tokens:
    below, rest = _argument(command, rest)
    body, rest = _argument(command, rest)
    return [*body, command.beside("SUB", "_"), *_braced(command, below), *rest]


def _overset(command: Token, rest: Tokens) -> Tokens:
    """Read a label over a sign: "def", "c" for "up to a constant", or a reason."""
    above, rest = _argument(command, rest)
    body, rest = _argument(command, rest)
    if [token.kind for token in body] not in (["RELATION"], ["CONNECTIVE"]):
        return [*body, command.beside("SUP", "^"), *_braced(command, above), *rest]
    label, sign = "".join(token.text for token in above), body[0].text
    is_reason = label.startswith((r"\text", "(", "?")) and label not in _MEANS_ANOTHER
    if sign == "=" and label in _MEANS_DEFINED:
        sign = ":="
    elif sign == "=" and label in ("c", "+c", "+C", r"\text{c}"):
        sign = r"\overset{c}{=}"
    elif sign != r"\sim" and not is_reason:
        message = rf"{label} may change the sign under it: write a reason as \text"
        raise RefusalError(message, command.start)
    return [body[0]._replace(text=sign), *rest]


def _arg(command: Token, rest: Tokens) -> Tokens:
    if not rest or rest[0].text not in (r"\min", r"\max"):
        raise RefusalError(r"\min or \max must follow \arg", command.start)
    joined = Token("OPERATOR", r"\arg" + rest[0].text, command.start, rest[0].end)
    return [joined, *rest[1:]]


def _styled(command: Token, rest: Tokens) -> Tokens:
    r"""Read ``\hat{y_i}`` as ``\hat{y}_i``, and ``\mathbf{Xw}`` as two bold letters."""
    body, rest = _argument(command, rest)
    is_subscripted = [token.kind for token in body[:2]] == ["NAME", "SUB"]
    is_one_name = is_subscripted and not _argument(command, body[2:])[1]
    if command.text.endswith((*_ACCENTS, "overline")) and not is_one_name:
        message = f"{command.text} takes one letter: give this a name with :="
        raise RefusalError(message, command.start)
    position = 0
    while position < len(body):
        token, position = body[position], position + 1
        if token.kind == "NAME":
            body[position - 1] = token._replace(text=styled(command.text, token.text))
        elif token.kind in ("SUB", "SUP"):  # an index stays as it is
            position = len(body) - len(_argument(token, body[position:])[1])
    return body + rest


def _as_fraction(tokens: Tokens, at: int) -> Tokens:
    r"""Rewrite ``{n \choose k}`` and ``{a \over b}``."""
    infix = tokens[at]
    braces = [k for k in range(at) if tokens[k].kind == "LBRACE"]
    start = max((k for k in braces if closing(tokens, k) > at), default=None)
    if start is None:
        raise RefusalError(f"put braces around {infix.text} and its parts", infix.start)
    text = r"\binom" if infix.text == r"\choose" else r"\frac"
    opening, end = tokens[start], closing(tokens, start)
    return [
        *tokens[: start + 1],
        opening.beside("FRACTION", text),
        *_braced(opening, tokens[start + 1 : at]),
        *_braced(infix, tokens[at + 1 : end]),
        *tokens[end:],
    ]


_RULES: dict[str, Callable[[Token, Tokens], Tokens]] = {
    r"\mathop": _unwrapped,
    r"\substack": _stacked,
    r"\underset": _underset,
    r"\overset": _overset,
    r"\arg": _arg,
}
