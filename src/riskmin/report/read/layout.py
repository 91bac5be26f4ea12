"""Where the table lies among a file's rows."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from riskmin.report.errors import ReportError
from riskmin.report.names import distinct, quote, tidy
from riskmin.report.read.numerals import is_numeral

HEAD_ROWS = 100
MIN_SECTION_ROWS = 3

NumberedRow = tuple[int, list[Any]]


def filled_rows(rows: Iterable[list[Any]]) -> Iterator[NumberedRow]:
    """Yield the rows that are not empty, numbered as a spreadsheet numbers them."""
    for number, row in enumerate(rows, start=1):
        if row and (str(row[0]).strip() or any(str(cell).strip() for cell in row)):
            yield number, row


def names_column(row: list[Any], name: str | None) -> bool:
    """Tell whether a cell of the row is this name, in any letter case."""
    return bool(name) and tidy(name).casefold() in {tidy(c).casefold() for c in row}


def find_header(head: list[NumberedRow], target: str | None) -> NumberedRow:
    """Find the row of column names below any title or details of the export.

    It is the fullest row that names the target and holds no number. Failing that, it is
    the first row that is about as full as those below it.
    """
    if not head:
        raise ReportError("The table has no rows of data.")
    filled = {number: sum(bool(tidy(cell)) for cell in row) for number, row in head}
    usual = sorted(filled.values())[len(filled) // 2]
    wide = [(n, row) for n, row in head if filled[n] >= min(usual, max(2, usual / 2))]
    words_only = [(n, row) for n, row in wide if not any(map(is_numeral, row))]
    if naming := [(n, row) for n, row in words_only if names_column(row, target)]:
        return max(naming, key=lambda candidate: filled[candidate[0]])
    # The column of row numbers that pandas and R write has no name, hence the one.
    number, row = next((n, row) for n, row in wide if filled[n] >= usual - 1)
    if 2 * sum(map(is_numeral, row)) > filled[number]:
        raise ReportError(
            f"Row {number} holds numbers where the names of the columns should be. "
            "Add a row of names, or point to it with --header-row."
        )
    return number, row


def has_row_names(header: list[Any], below: list[NumberedRow]) -> bool:
    """Tell whether each row starts with a label that the header skips, as R writes."""
    rows = [row for _, row in below]
    return (
        {len(row) for row in rows} == {len(header) + 1}
        and len({row[0] for row in rows}) == len(rows) > 1
        and any(tidy(row[-1]) for row in rows)  # or it is a separator at the end
    )


def with_sections(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Turn headings that stand alone above blocks of rows into a column, with a note.

    The first row must be one, and none may occur in the first column again.
    """
    first, others = frame.iloc[:, 0], frame.iloc[:, 1:]
    if others.shape[1] < 2 or others.iloc[0].notna().any():
        return frame, ""
    alone = others.isna().all(axis=1).to_numpy()
    # Lone rows at the end are footnotes.
    starts = np.flatnonzero(alone[:-1] & ~alone[1:])
    headings = first.iloc[starts]
    lengths = np.diff(starts, append=len(frame))
    if len(starts) < 2 or starts[0] > 0 or np.median(lengths) <= MIN_SECTION_ROWS:
        return frame, ""
    if first.isin(headings).sum() > len(starts):
        return frame, ""
    name = distinct([*frame.columns, "section"])[-1]
    sections = headings.map(tidy).reindex(frame.index).ffill().astype(object)
    note = (
        f"Headings such as {quote(headings.iloc[0])} became the column {quote(name)}."
    )
    return frame.assign(**{name: sections})[~alone], note


def fit_to_header(number: int, row: list[Any], width: int) -> list[Any]:
    """Pad or trim a row to the header's width, provided that no value is lost."""
    if any(tidy(cell) for cell in row[width:]):
        raise ReportError(
            f"Row {number} has {len(row)} cells, but the header has {width}. Put "
            "quotes round any value that holds the separator, or set --separator "
            "or --header-row."
        )
    return row[:width] + [""] * (width - len(row))
