"""Rows that sum up others: totals, subtotals and averages.

Such a row matters only if it has a value for the target. So the search starts there,
and the other columns and the row's label then say whether a match is a coincidence.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector

WORDS = r"(grand |sub-?)?totals?|sum|average|mean|median"
SUMMARY = re.compile(rf"({WORDS}):?", re.IGNORECASE)
# These might also be a name or a level, so they count only beside one of the above.
STATISTIC = re.compile(
    r"(n|count|(min|max)(imum)?|s\.?[de]|var(iance)?|std|st\w*\.? ?dev\w*)[.:]?",
    re.IGNORECASE,
)
HINT = re.compile(rf"^({WORDS}|all|both|overall)\b|\b({WORDS}):?$", re.IGNORECASE)
MAX_FOOT = 10
MAX_COLUMNS, SAMPLE_ROWS, FIRST_WINDOW = 8, 200, 256
# The chance of mistaking any row of a table, among those with a hint and the others.
HINTED_LEVEL, LEVEL = 0.01, 0.001


def find_totals(table: pd.DataFrame, target: str) -> Mask:
    """Mark the rows that are totals or averages of others."""
    found = np.zeros(len(table), dtype=bool)
    rows = np.flatnonzero(table[target].notna())
    foot = _foot(table, rows)
    found[foot], rows = True, rows[: len(rows) - len(foot)]
    # A column of numbers that has some words holds objects.
    is_number = [isinstance(c, float) for c in table[target].iloc[rows[:SAMPLE_ROWS]]]
    if sum(is_number) < 4:
        return found
    sheet = _Sheet.of(table, target, rows)
    left = np.arange(len(rows))
    for step in (1, -1):  # a subtotal may follow its rows, or head them
        left = np.delete(left[::step], sheet.subtotals(left[::step]))[::step]
    found[rows] = True
    found[rows[np.delete(left, sheet.grand_totals(left))]] = False
    return found


def _foot(table: pd.DataFrame, rows: Indices) -> Indices:
    """Take rows from the end, as long as their labels or their sums give them away."""
    count, is_sure = 0, False
    while count < min(MAX_FOOT, len(rows)):
        ends = [cells.iloc[: rows[-1 - count] + 1] for _, cells in table.items()]
        if any(_has_label(cells, SUMMARY) or _is_sum(cells) for cells in ends):
            is_sure = True
        elif not any(_has_label(cells, STATISTIC) for cells in ends):
            break
        count += 1
    return rows[len(rows) - count * is_sure :]


def _has_label(cells: pd.Series, pattern: re.Pattern[str]) -> bool:
    last = cells.iloc[-1]
    # "Average" could be a rating, but then it would occur higher up too.
    matches = isinstance(last, str) and pattern.fullmatch(last)
    return bool(matches and not (cells.iloc[:-1] == last).any())


def _is_sum(cells: pd.Series) -> bool:
    last, above = cells.to_numpy()[-1], cells.to_numpy()[:-1]
    if cells.dtype.kind != "f" or not 0 < last < np.inf or (above >= last).any():
        return False
    # Whatever its label, a sum of many positive numbers is no coincidence.
    all_positive = (above > 0).sum() >= 10 and not (above < 0).any()
    return bool(all_positive and abs(np.nansum(above / last) - 1) < 1e-6)


@dataclass(frozen=True, eq=False)
class _Sheet:
    """Some columns of numbers, the target first, and what a match in each row needs."""

    M: Matrix
    places: Vector
    hinted: Mask
    levels: Vector

    @classmethod
    def of(cls, table: pd.DataFrame, target: str, rows: Indices) -> "_Sheet":
        numeric = [name for name, dtype in table.dtypes.items() if dtype.kind == "f"]
        names = list(dict.fromkeys([target, *numeric[::-1]]))[:MAX_COLUMNS]
        M = np.array([pd.to_numeric(table[n], "coerce") for n in names]).T[rows]
        M[~(np.abs(M) < 1e100)] = np.nan  # their squares would overflow
        # A copy of a column matches whenever that does, and is no further evidence.
        M = M[:, np.sort(np.unique(M[:SAMPLE_ROWS], axis=1, return_index=True)[1])]
        hinted = np.zeros(len(rows), dtype=bool)
        for name in table.columns.difference(numeric):
            cells = table[name].iloc[rows]
            hints = [c for c in cells.unique() if isinstance(c, str) and HINT.search(c)]
            hinted |= cells.isin(hints).to_numpy()
        levels = np.where(hinted, HINTED_LEVEL / max(hinted.sum(), 1), LEVEL / len(M))
        levels[[0, -1]] = np.maximum(levels[[0, -1]], LEVEL)  # the usual places
        return cls(M, np.median(_last_places(M[:SAMPLE_ROWS]), axis=0), hinted, levels)

    def subtotals(self, rows: Indices) -> list[int]:
        """Find the rows that sum up those since the last such row."""
        found: list[int] = []
        start, length = 0, FIRST_WINDOW
        while start < len(rows):
            window = rows[start : start + length]
            terms = _moments(self.M[window])
            hits = self._matches(window, np.cumsum(terms, axis=1) - terms)
            if self.hinted[window[0]]:  # it may be the total of some subtotals
                runs = np.cumsum(self.M[rows[found[: -SAMPLE_ROWS - 1 : -1]], 0])[1:]
                if np.isclose(runs, self.M[window[0], 0]).any():
                    hits = np.arange(1)
            if hits.size:
                found.append(start + hits[0])
                start, length = found[-1] + 1, FIRST_WINDOW
            elif start + length < len(rows) and length < 16 * FIRST_WINDOW:
                length *= 16
            else:
                break
        return found

    def grand_totals(self, rows: Indices) -> Indices:
        """Find the first or the last row, if it sums up all the others."""
        ends, terms = np.array([0, len(rows) - 1]), _moments(self.M[rows])
        others = terms.sum(axis=1, keepdims=True) - terms[:, ends]
        return np.asarray(ends[self._matches(rows[ends], others)])

    def _matches(self, rows: Indices, moments: np.ndarray) -> Indices:
        """Say which rows equal the sums or means of others, too well for chance."""
        near = np.flatnonzero(self._chances(rows, moments, slice(1)) < 1)
        if not near.size:
            return near
        chances = self._chances(rows[near], moments[:, near], slice(None))
        # However many digits it has, a value that recurs is easily hit.
        chances = np.fmax(chances, self._recurrence[rows[near]])
        others = chances[:, 1:]
        # The more columns there are, the likelier it is that one of them matches.
        joint = chances[:, 0] * np.minimum(others * others.shape[1], 1).prod(axis=1)
        return np.asarray(near[joint < self.levels[rows[near]]])

    @cached_property
    def _recurrence(self) -> Matrix:
        """The share of the other rows that have each cell's value."""
        columns = (pd.factorize(each, use_na_sentinel=False)[0] for each in self.M.T)
        twins = [np.bincount(labels)[labels] - 1 for labels in columns]
        return np.asarray(np.transpose(twins) / len(self.M))

    def _chances(self, rows: Indices, moments: np.ndarray, columns: slice) -> Matrix:
        """Give each cell the chance of so good a match, which is 1 for none."""
        cells = self.M[rows, columns]
        counts, nonzero, sums, squares = moments[:, :, columns]
        places = np.minimum(_last_places(cells), self.places[columns])
        enough = np.where(self.hinted[rows], 1, 3)[:, np.newaxis]
        with np.errstate(divide="ignore", invalid="ignore"):
            means = sums / counts
            spreads = np.sqrt(squares / counts - means**2)
            # Each term of a sum may have been rounded.
            slack = places * np.sqrt(counts)
            is_sum = (np.abs(cells - sums) <= slack / 2) & (nonzero >= enough)
            is_mean = (np.abs(cells - means) <= places) & (counts >= 3)
            chances = [
                np.where(is_sum, slack / np.abs(cells), 1),
                np.where(is_mean, places / spreads, 1),
            ]
        return np.asarray(np.fmin.reduce([*chances, np.ones_like(cells)]))


def _moments(M: Matrix) -> np.ndarray:
    """Stack each cell's part in the count, the nonzeros, the sum and the squares."""
    filled = np.nan_to_num(M)
    return np.array([~np.isnan(M), filled != 0, filled, filled**2])


def _last_places(M: Matrix) -> Matrix:
    """Return the value of each number's last digit: 0.1 for 2.5, and 100 for 300."""
    places: Matrix = np.nan_to_num(1e-9 * np.abs(M), nan=np.inf)
    for digits in range(8, -7, -1):
        places[np.round(M, digits) == M] = 10.0**-digits
    return places
