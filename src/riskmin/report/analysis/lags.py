"""Columns that hold the target's own past, such as last month's sales.

Such a column explains persistence, which a filter would otherwise take from it. And it
shares the last row's noise, so its weight among changes, or within short groups, is too
low (Nickell's bias), and may have the wrong sign.
"""

from dataclasses import replace

import numpy as np

from riskmin.inputs.arrays import Indices, Mask, Matrix
from riskmin.report.analysis.columnwise import (
    VANISHED,
    orthonormal_basis,
    unit_columns,
)
from riskmin.report.analysis.past import Series, earlier_rows
from riskmin.report.analysis.structure import ShortPast, Split, Structure
from riskmin.report.table.prepared import Prepared

MOST_LAGS, ROWS_PER_WEIGHT = 13, 8
FEWEST_CHANGES, MOST_CHANGES = 10, 2000
# The past leaves at most this share of what the present would leave of such a column.
LEFT = 0.1
# A gap between two slopes that is so many times the bias is not due to it.
BEYOND_THE_BIAS = 1.5
# The bias is about 1.5·√(K/T) standard errors in K groups of T rows: little if T > 10K.
ROWS_PER_SQUARED_GROUP = 10


def own_past(X: Matrix, Y: Matrix, previous: Indices) -> Mask:
    """Tell which columns change as the target did before: its lags, or their means."""
    length = len(X) / np.sum(previous < 0)
    affordable = len(X) / ROWS_PER_WEIGHT / Y.shape[1]
    lags = int(max(min(MOST_LAGS, length / 3, affordable), 1))
    earlier = earlier_rows(previous, lags + 1)
    rows = np.flatnonzero(earlier[-1] >= 0)[:MOST_CHANGES]
    if len(rows) < FEWEST_CHANGES:
        return np.zeros(X.shape[1], dtype=bool)
    steps = [rows, *(each[rows] for each in earlier)]

    def changes(M: Matrix, lag: int) -> Matrix:
        return unit_columns(M[steps[lag]] - M[steps[lag + 1]])

    now = changes(X, 0)

    def left_by(*parts: Matrix) -> Matrix:
        basis = orthonormal_basis(np.hstack(parts))
        return np.asarray(1 - np.sum((basis.T @ now) ** 2, axis=0))

    # Smooth or seasonal columns follow the target's past too, but no better than this.
    by_itself = 1 - np.sum(now * changes(X, 1), axis=0) ** 2
    otherwise = np.minimum(left_by(changes(Y, 0)), by_itself)
    by_the_past = left_by(*(changes(Y, k + 1) for k in range(lags)))
    return np.asarray((by_the_past < LEFT * otherwise) & (otherwise > VANISHED))


def short_pasts(
    data: Prepared, labels: Indices, X: Matrix, Y: Matrix
) -> list[ShortPast]:
    """List the columns that hold the target's own past within these groups."""
    holds = [own_past(X, Y, Series(t, labels).previous) for t in data.timelines]
    length = len(labels) / len(np.unique(labels))
    return [ShortPast(int(j), length) for j in np.flatnonzero(np.any(holds, axis=0))]


def is_mere_bias(split: Split, data: Prepared, X: Matrix, Y: Matrix) -> bool:
    """Tell whether a column's slope is lower within groups only by Nickell's bias."""
    x, gap = X[:, [split.column]], split.overall - split.within
    return any(
        Y.shape[1] > 1
        or gap < BEYOND_THE_BIAS * past.shortfall(split.within, Y.std() / x.std())
        for past in short_pasts(data, split.grouping.labels, x, Y)
    )


def with_short_pasts(
    structure: Structure, data: Prepared, X: Matrix, Y: Matrix
) -> Structure:
    """Find the target's past wherever groups have levels, as a category's do too."""
    least = (len(X) / ROWS_PER_SQUARED_GROUP) ** 0.5
    levels = [data.levels_of(c) for c in data.categories if len(c.indicators) >= least]
    levels += [each.labels for each in structure.with_intercepts]
    found = [past for labels in levels for past in short_pasts(data, labels, X, Y)]
    for split in structure.splits:
        pasts = short_pasts(data, split.grouping.labels, X, Y)
        found += [past for past in pasts if past.column == split.column]
    return replace(structure, short_pasts=tuple(found))
