"""Which rows can be fitted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from riskmin.report.names import quote, quote_some
from riskmin.report.read.numerals import MISSING
from riskmin.report.table.columns import MIN_ROWS_PER_LEVEL, Column
from riskmin.report.table.prepared import Marked, RowsLeftOut

MIN_SHARE_OF_ROWS = 2 / 3
MAX_EXTRA_HEADINGS = 2
SAMPLE_ROWS = 1000


def count_heading_rows(table: pd.DataFrame) -> int:
    """Count the rows below the names that are headings too, such as units.

    Such a row has no number, and most of its words occur nowhere else in columns that
    otherwise hold numbers or a few categories.
    """
    below = table.iloc[MAX_EXTRA_HEADINGS:SAMPLE_ROWS]
    for count, (_, row) in enumerate(table.iloc[:MAX_EXTRA_HEADINGS].iterrows()):
        cells = row[row.notna() & ~row.isin(MISSING)]
        if not all(isinstance(cell, str) for cell in cells):
            return count
        odd = [
            not (below[name] == cell).any()
            for name, cell in cells.items()
            if _is_regular(below[name].dropna())
        ]
        if sum(odd) < max(2, len(odd) / 2):
            return count
    return MAX_EXTRA_HEADINGS


def _is_regular(cells: pd.Series) -> bool:
    words = [cell for cell in cells if isinstance(cell, str)]
    return MIN_ROWS_PER_LEVEL * len(set(words)) < len(cells)


def too_gappy(target: Column, features: Sequence[Column]) -> dict[str, str]:
    """Name the columns that must go for most rows to be complete.

    The one whose going wins the most rows goes first. Then any that the later ones
    have made harmless comes back.
    """
    has_target = target.values.notna().to_numpy()
    gaps = {c.name: c.values.isna().to_numpy()[has_target] for c in features}
    rows = int(has_target.sum())
    gaps_in_row = sum(gaps.values(), start=np.zeros(rows, dtype=np.intp))
    needed = MIN_SHARE_OF_ROWS * rows
    staying, gone = set(gaps), []
    while len(staying) > 1 and np.count_nonzero(gaps_in_row == 0) < needed:
        one_short = gaps_in_row == 1
        *_, name = max((gaps[n][one_short].sum(), gaps[n].sum(), n) for n in staying)
        gaps_in_row -= gaps[name]
        staying.remove(name)
        gone.append(name)
    reasons = {}
    for name in reversed(gone):
        complete = np.count_nonzero(gaps_in_row + gaps[name] == 0)
        if complete >= needed:
            gaps_in_row += gaps[name]
        else:
            reasons[name] = (
                f"no value in {gaps[name].sum():,} of {rows:,} rows; keeping it would "
                "have left under two thirds of the rows complete"
            )
    return reasons


def complete_rows(
    columns: Sequence[Column], labels: pd.Index
) -> tuple[pd.Index, list[RowsLeftOut]]:
    """Return the positions of the rows with every value, and account for the rest."""
    kept = columns[0].values.index
    left_out = []
    for column in columns:
        name = quote(column.name)
        lost = kept.intersection(column.values.index[column.values.isna()])
        if lost.empty:
            continue
        strays = column.strays[column.strays.index.isin(lost)]
        if len(gaps := lost.difference(strays.index)):
            left_out.append(RowsLeftOut(tuple(labels[gaps]), f"no value for {name}"))
        is_code = strays.isin(column.codes)
        for what, cells in {
            "not a number": strays[~is_code],
            "a code for a gap": strays[is_code],
        }.items():
            if len(cells):
                reason = f"{what} in {name}: {quote_some(list(cells.unique()), 3)}"
                left_out.append(RowsLeftOut(tuple(labels[cells.index]), reason))
        kept = kept.difference(lost)
    return kept, left_out


def marked_cells(columns: Sequence[Column], labels: pd.Index) -> list[Marked]:
    """List the marks and codes that were taken for gaps in more than one row."""
    found = []
    for column in columns:
        is_code = column.strays.isin(column.codes)
        words = column.strays[~is_code]
        repeated = words[words.duplicated(keep=False)]
        for cells, are_codes in (column.strays[is_code], True), (repeated, False):
            if len(cells):
                marks, rows = tuple(cells.unique()), tuple(labels[cells.index])
                found.append(Marked(column.name, marks, rows, are_codes))
    return found
