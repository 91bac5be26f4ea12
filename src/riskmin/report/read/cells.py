"""What opening a file gives, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Cells:
    """A file's rows, with what was learnt in opening it.

    Attributes
    ----------
    rows : iterator of list
        Every row, empty ones too.
    height : int
        At least the number of rows.
    separator : str or None
        None for a workbook.
    notes : tuple of str
        What was assumed.
    guessed_encoding : str or None
        For text that is not Unicode, the encoding that was taken for it.
    joins_digits : bool
        Whether an underscore may stand between two digits, anywhere.
    """

    rows: Iterator[list[Any]]
    height: int
    separator: str | None
    notes: tuple[str, ...]
    guessed_encoding: str | None = None
    joins_digits: bool = True
