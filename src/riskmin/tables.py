"""Tables that show a result in a terminal and in Jupyter."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

MAX_ROWS = 40
SPELLED_OUT = {
    **{"λ": "lambda", "τ": "tau", "δ": "delta", "σ": "sigma", "ℓ": "l", "±": "+/-"},
    **{"‖": "||", "₁": "_1", "₂": "_2", "²": "^2", "…": "...", "−": "-", "×": "x"},
}


@dataclass(frozen=True)
class Table:
    """A titled table whose first column labels the rows.

    Attributes
    ----------
    title : str
        One line that says what the table shows.
    header : sequence of str
        The heading of each column.
    rows : sequence of sequences
        Text or numbers. Beyond 40 rows, the middle ones are left out.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | float]]

    def text(self) -> str:
        """Lay the table out in aligned columns."""
        cells = [[_cell(heading) for heading in self.header], *self._cells()]
        lines = [[printable(cell) for cell in row] for row in cells]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        aligned = [
            [label.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
            for label, *rest in lines
        ]
        body = ("  ".join(row).rstrip() for row in aligned)
        return "\n".join([printable(self.title), *body])

    def html(self) -> str:
        """Mark the table up as HTML, with all of its text escaped."""
        head = "".join(f'<th scope="col">{escape(text)}</th>' for text in self.header)
        body = "".join(
            f'<tr><th scope="row">{escape(label)}</th>'
            + "".join(f"<td>{escape(cell)}</td>" for cell in cells)
            + "</tr>"
            for label, *cells in self._cells()
        )
        # The two classes stop Jupyter from typesetting a name such as "$ per $".
        return (
            '<table class="riskmin tex2jax_ignore mathjax_ignore">'
            f"<caption>{escape(self.title)}</caption>"
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )

    def _cells(self) -> list[list[str]]:
        rows = list(self.rows)
        if len(rows) > MAX_ROWS:
            gap = [f"({len(rows) - MAX_ROWS // 2} more)"]
            gap += ["…"] * (len(self.header) - 1)
            rows = [*rows[: MAX_ROWS // 4], gap, *rows[-MAX_ROWS // 4 :]]
        return [[_cell(value) for value in row] for row in rows]


def printable(text: str) -> str:
    """Spell out the symbols that standard output cannot encode, and escape the rest.

    On Windows, a pipe or a redirected file is often cp1252, which has no λ.
    """
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    spelled = "".join(
        symbol if symbol.encode(encoding, "ignore") else SPELLED_OUT.get(symbol, symbol)
        for symbol in text
    )
    return spelled.encode(encoding, "backslashreplace").decode(encoding)


def _cell(value: str | float) -> str:
    if not isinstance(value, str):
        return f"{value + 0.0:.6g}"  # adding zero turns −0 into 0
    # A line break or an escape sequence in a name must not reach the terminal.
    return value if value.isprintable() else repr(value)


class Tabular(ABC):
    """A result that displays as its table. Declare dataclasses with ``repr=False``."""

    @abstractmethod
    def table(self) -> Table:
        """Summarise the result."""

    def __repr__(self) -> str:
        return self.table().text()

    def _repr_html_(self) -> str:
        return self.table().html()
