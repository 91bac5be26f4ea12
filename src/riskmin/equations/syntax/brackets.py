"""Make the nesting explicit: brace every argument, and pair every bracket."""

from riskmin.equations.errors import RefusalError
from riskmin.equations.syntax.tokens import Token

MAX_DEPTH = 30

_CLOSERS = {
    "OPEN": "CLOSE",
    "LBRACE": "RBRACE",
    "LSET": "RSET",
    "LFENCE": "RFENCE",
    "CASES": "END",
    "MATRIX": "END",
}
_ARGUMENTS = {"SUB": 1, "SUP": 1, "SQRT": 1, "FRACTION": 2}


def depth_change(token: Token) -> int:
    """Return 1 for a token that opens a bracket, −1 for one that closes it, else 0."""
    return (token.kind in _CLOSERS) - (token.kind in _CLOSERS.values())


def closing(tokens: list[Token], opening: int) -> int:
    """Return the position of the brace that closes the one at ``opening``."""
    depth = 0
    for position in range(opening, len(tokens)):
        depth += {"LBRACE": 1, "RBRACE": -1}.get(tokens[position].kind, 0)
        if depth == 0:
            return position
    raise RefusalError("this brace is never closed", tokens[opening].start)


def brace_arguments(tokens: list[Token]) -> list[Token]:
    r"""Rewrite ``x^2`` as ``x^{2}`` and ``\frac12`` as ``\frac{1}{2}``."""
    tokens = list(tokens)
    for position in reversed(range(len(tokens))):
        command, argument = tokens[position], position + 1
        if command.kind == "SQRT" and "[" in [t.text for t in tokens[argument:][:1]]:
            ends = (
                k + 1 for k, t in enumerate(tokens) if k > position and t.text == "]"
            )
            argument = next(ends, argument)  # past the order of the root
        for _ in range(_ARGUMENTS.get(command.kind, 0)):
            if argument == len(tokens):
                raise RefusalError(f"{command.text} lacks an argument", command.start)
            if tokens[argument].kind == "FRACTION":  # e^\frac{1}{2}
                end = closing(tokens, closing(tokens, argument + 1) + 1) + 1
                tokens.insert(end, tokens[end - 1].beside("RBRACE", "}"))
                tokens.insert(argument, command.beside("LBRACE", "{"))
            elif tokens[argument].kind != "LBRACE":
                tokens[argument : argument + 1] = _braced(command, tokens[argument])
            argument = closing(tokens, argument) + 1
    return tokens


def _braced(command: Token, token: Token) -> list[Token]:
    rest = []
    if token.kind == "NUMBER" and len(token.text) > 1:
        if command.kind != "FRACTION" or "." in token.text:
            message = f"LaTeX takes only the first digit: write {{{token.text}}}"
            raise RefusalError(message, token.start)
        rest = [token._replace(text=token.text[1:], start=token.start + 1)]
        token = token._replace(text=token.text[0], end=token.start + 1)
    opening = Token("LBRACE", "{", token.start, token.start)
    return [opening, token, token.beside("RBRACE", "}"), *rest]


def require_paired(tokens: list[Token]) -> None:
    """Refuse brackets that do not match, or that nest too deeply."""
    opened: list[Token] = []
    for token in tokens:
        if token.kind in _CLOSERS:
            opened.append(token)
            if len(opened) > MAX_DEPTH:
                raise RefusalError(f"over {MAX_DEPTH} nested brackets", token.start)
        elif token.kind in _CLOSERS.values():
            _close(opened, token)
    if opened:
        raise _unclosed(opened[-1])


def _close(opened: list[Token], token: Token) -> None:
    if not opened:
        raise RefusalError(f"{token.text} closes nothing: open or drop it", token.start)
    opening = opened.pop()
    other_fence = token.kind == "RFENCE" and token.text[2:] != opening.text[2:]
    if _CLOSERS[opening.kind] != token.kind or other_fence:
        raise _unclosed(opening)


def _unclosed(token: Token) -> RefusalError:
    return RefusalError(f"{token.text} is never closed: close or drop it", token.start)
