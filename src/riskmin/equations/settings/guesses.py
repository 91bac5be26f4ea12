"""Guess declarations for the symbols that a page uses and its setting lacks.

Each symbol starts as what its letter usually means. Then each in turn takes whichever
shape makes the most links fit.
"""

import re
from dataclasses import dataclass
from typing import Any

from riskmin.equations.evaluation import idioms, names
from riskmin.equations.evaluation.names import UnknownSymbolError
from riskmin.equations.settings.setting import Setting

_SIZES = {"n": (4, 5), "N": (4, 5), "m": (3, 4), "d": (2, 3), "D": (2, 3), "K": (2, 3)}
_INDICES = ("i", "j", "k", "l")
_POSITIVE = (r"\lambda", r"\sigma", r"\eta", r"\tau", r"\delta")
_ONE_PER_ROW = ("y", "r", r"\varepsilon", r"\epsilon")
_ONE_PER_COLUMN = ("w", "x", "u", "v", r"\beta", r"\theta")


@dataclass(frozen=True)
class Guess:
    """One call that a setting could make."""

    call: str
    arguments: tuple[str, ...] = ()
    options: tuple[tuple[str, Any], ...] = ()

    def declare(self, setting: Setting) -> None:
        """Make the call."""
        getattr(setting, self.call)(*self.arguments, **dict(self.options))

    def line(self, variable: str) -> str:
        """Write the call as Python."""
        quoted = [f'{"r" * (chr(92) in a)}"{a}"' for a in self.arguments]
        quoted += [f"{k}={v!r}".replace("'", '"') for k, v in self.options]
        return f"{variable}.{self.call}({', '.join(quoted)})"


def _usual_sizes(text: str) -> dict[str, str]:
    """Return the page's own letters for the n rows and the d columns."""
    tops = re.findall(r"\\(?:sum|prod)_\{[^}]*\}\^\{?([a-zA-Z])", text)
    return {
        usual: next((letter for letter in letters if letter in tops), usual)
        for usual, letters in (("n", "nNm"), ("d", "dDp"))
    }


def guesses(unknown: UnknownSymbolError, text: str) -> list[Guess]:
    """List what an unknown symbol in this LaTeX could be, the likeliest first."""
    n, d = _usual_sizes(text).values()
    symbol = names.symbol(unknown.node)
    has_indices = all(re.fullmatch(r"[a-z:]|[1-9]", slot.text) for slot in symbol.subs)
    name = symbol.shortened(0).key if has_indices else symbol.key
    letter = re.sub(r"\\(?:hat|bar|tilde)\{(.*)\}", r"\1", idioms.plain(symbol.base))
    if name in _INDICES or unknown.is_index:
        return [
            Guess("index", (name, size))
            for size in ((n, d) if name not in "jkl" else (d, n))
        ]
    if sizes := {**_SIZES, n: _SIZES["n"], d: _SIZES["d"]}.get(name):
        return [Guess("dimensions", options=((name, sizes),))]
    number = Guess("positive" if letter in _POSITIVE else "real", (name,))
    vectors = [Guess("vector", (name, size)) for size in (d, n)]
    matrices = [Guess("matrix", (name, *shape)) for shape in ((d, d), (n, d), (n, n))]
    if unknown.call and letter in ("f", "g", "h", "J", "L", r"\ell"):
        parameters = "stuv"[: len(unknown.call.atom.items)]
        body = " + ".join(rf"\lVert {p} \rVert^2" for p in parameters)
        return [Guess("let", (f"{name}({', '.join(parameters)}) := {body}",))]
    if letter in ("Z", "U", *_ONE_PER_ROW[2:]):
        is_gaussian = re.search(re.escape(name) + r"\S* *\\sim *(\\mathcal)?\{?N", text)
        law = (("gaussian", True),) * bool(is_gaussian)
        noises = [
            Guess("noise", (name,), (*law, *size)) for size in ((), (("size", n),))
        ]
        return [*noises, number, *vectors, *matrices]
    if letter == "X":
        return [matrices[1], *matrices[::2], number]
    if letter == "x" and symbol.subs and has_indices:  # x_i is often a row of X
        rows = Guess("matrix", ("X", n, d), (("rows", name),))
        return [rows, *vectors[::-1]] if "X" in text else [*vectors[::-1], rows]
    if letter.lstrip("\\")[:1].isupper() and len(symbol.subs) != 1:
        return [*matrices, number]
    if letter in _ONE_PER_ROW or [slot.text for slot in symbol.subs] == ["i"]:
        return [*vectors[::-1], number]
    is_vector = letter in _ONE_PER_COLUMN or (symbol.subs and has_indices)
    return [*vectors, number] if is_vector else [number, *vectors]
