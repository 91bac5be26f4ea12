"""Some tokens play a part that only their neighbours show, as the + of X^{+} does."""

import re
from itertools import pairwise

from riskmin.equations.syntax.tokens import Token

_WHOLE_AXIS = (":", r"\cdot", r"\bullet")
_INDEX_LETTERS = set("ijklmn")


def by_neighbours(tokens: list[Token]) -> list[Token]:
    """Give each such token its kind."""
    tokens = _with_labels_joined(_with_raised_primes_lowered(tokens))
    edge = Token("", "", 0, 0)
    padded = [edge, *tokens, edge]
    return list(map(_role, padded, tokens, padded[2:]))


def _role(before: Token, token: Token, after: Token) -> Token:
    is_alone = (before.text, after.text) == ("{", "}")
    is_outermost = before.text in ("{", ",") or after.text in ("}", ",")
    if token.kind == "SIGN" and is_alone:
        return token._replace(kind="MARK")
    if token.text in _WHOLE_AXIS and is_outermost:
        return token._replace(kind="ALL", text=":")
    if token.text in (r"\min", r"\max") and is_alone:
        return token._replace(kind="WORD")
    if token.text == r"\star" and not is_outermost:
        return token._replace(kind="TIMES", text=r"\cdot")
    return token


def _with_raised_primes_lowered(tokens: list[Token]) -> list[Token]:
    r"""Rewrite ``f^{\prime\prime}`` as ``f''``."""
    kept: list[Token] = []
    for token in tokens:
        primes = 0
        while token.kind == "RBRACE" and kept[-1 - primes].kind == "PRIME":
            primes += 1
        if primes and [t.text for t in kept[-2 - primes : -primes]] == ["^", "{"]:
            del kept[-2 - primes : -primes]
        else:
            kept.append(token)
    return kept


def _with_labels_joined(tokens: list[Token]) -> list[Token]:
    """Read the subscript of ``w_{ridge}`` as a word: no array has so many indices."""
    kept: list[Token] = []
    for token in tokens:
        count = 0
        while token.kind == "RBRACE" and re.fullmatch(
            "[a-zA-Z]", kept[-1 - count].text
        ):
            count += 1
        letters = kept[len(kept) - count :]
        word = "".join(letter.text for letter in letters)
        if (
            count > 2
            and [t.text for t in kept[-2 - count : -count]] == ["_", "{"]
            and all(a.end == b.start for a, b in pairwise(letters))
            and not set(word) <= _INDEX_LETTERS
        ):
            span = letters[0].start, letters[-1].end
            kept[-count:] = [Token("WORD", rf"\text{{{word}}}", *span)]
        kept.append(token)
    return kept
