r"""Decide what each bare bar does: open, close, or mean "given".

A bar closes the last one opened if a value stands before it, and otherwise opens. If
that leaves one over, it is the "given" of ``\Pr(A | B)``, or a divergence's bar.
"""

from riskmin.equations.errors import RefusalError
from riskmin.equations.syntax.tokens import Token

_FENCES = {"|": "vert", r"\|": "Vert"}
_OPENING = ("OPEN", "LBRACE", "LSET", "LFENCE", "CASES", "MATRIX")
_CLOSING = ("CLOSE", "RBRACE", "RSET", "RFENCE", "END")
_ENDS_A_VALUE = (*_CLOSING, "NAME", "WORD", "NUMBER", "PRIME", "BANG")


def resolved(tokens: list[Token]) -> list[Token]:
    """Return the tokens with a left fence, a right one or a separator for each bar."""
    tokens = list(tokens)
    groups: list[list[int]] = [[]]  # the bars directly inside each open bracket
    openers = [""]
    for position, token in enumerate(tokens):
        is_subscripted = [t.kind for t in tokens[position + 1 : position + 2]] == [
            "SUB"
        ]
        if token.text == r"\rvert" and is_subscripted and openers[-1] != r"\lvert":
            tokens[position] = token._replace(kind="OPERATOR", text="|")
        elif token.kind == "BAR":
            groups[-1].append(position)
        elif token.kind in _OPENING:
            groups.append([])
            openers.append(token.text)
        elif token.kind in _CLOSING and len(groups) > 1:
            _resolve(tokens, groups.pop(), may_divide=True)
            openers.pop()
    is_law = any(token.text == r"\sim" for token in tokens)  # as y | x ~ … is
    for group in groups:
        _resolve(tokens, group, may_divide=is_law)
    return _with_double_bars_joined(tokens)


def _resolve(tokens: list[Token], bars: list[int], *, may_divide: bool) -> None:
    dividers: list[list[int]] = [[]]
    for bar in bars if may_divide else ():
        if tokens[bar - 1].kind in (*_ENDS_A_VALUE, "BAR"):
            dividers.append([bar, bar + 1] if _is_double(tokens, bar) else [bar])
            dividers.append([bar])
    for divider in dividers:
        roles = _paired(tokens, [bar for bar in bars if bar not in divider])
        if roles is not None:
            roles |= dict.fromkeys(divider[1:], ("", ""))
            roles |= dict.fromkeys(divider[:1], ("SEPARATOR", r"\mid"))
            for bar, (kind, text) in roles.items():
                tokens[bar] = tokens[bar]._replace(kind=kind, text=text)
            return
    message = r"these bars do not pair up: write \lvert … \rvert, or \mid for “given”"
    raise RefusalError(message, tokens[bars[0]].start)


def _is_double(tokens: list[Token], at: int) -> bool:
    first, *second = tokens[at : at + 2]
    is_pair = [first.text, *(token.text for token in second)] == ["|", "|"]
    return is_pair and first.end == second[0].start


def _paired(tokens: list[Token], bars: list[int]) -> dict[int, tuple[str, str]] | None:
    """Give each bar its kind and text, or return None if one is left open."""
    roles: dict[int, tuple[str, str]] = {}
    opened: list[str] = []
    for bar in bars:
        text = tokens[bar].text
        before = roles[bar - 1][0] if bar - 1 in roles else tokens[bar - 1].kind
        after = [token.kind for token in tokens[bar + 1 : bar + 2]]
        if opened[-1:] == [text] and before in _ENDS_A_VALUE:
            roles[bar] = "RFENCE", rf"\r{_FENCES[opened.pop()]}"
        elif text == "|" and after == ["SUB"]:
            roles[bar] = "OPERATOR", "|"  # "evaluated at"
        else:
            roles[bar] = "LFENCE", rf"\l{_FENCES[text]}"
            opened.append(text)
    return None if opened else roles


def _with_double_bars_joined(tokens: list[Token]) -> list[Token]:
    """Read ``||x||`` as a norm, but ``||a| - |b||`` as absolute values."""
    opened: list[int] = []
    inner = -1, -1  # the pair that was closed last
    for end, token in enumerate(tokens):
        if token.text == r"\lvert":
            opened.append(end)
        elif token.text == r"\rvert" and opened:
            start = opened.pop()
            if inner == (start + 1, end - 1):
                tokens[start] = tokens[start]._replace(text=r"\lVert")
                tokens[end] = token._replace(text=r"\rVert")
                for position in inner:
                    tokens[position] = tokens[position]._replace(kind="")
            inner = start, end
    return [token for token in tokens if token.kind]
