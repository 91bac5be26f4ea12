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
from riskmin.report.analysis.past import earlier_rows
from riskmin.report.analysis.structure import Split

MOST_LAGS, ROWS_PER_WEIGHT = 13, 8
FEWEST_CHANGES, MOST_CHANGES = 10, 2000
# The past leaves at most this share of what the present would leave of such a column.
LEFT = 0.1
# A gap between two slopes that is so many times the bias is not due to it.
BEYOND_THE_BIAS = 1.5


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


def with_nickells_bias(split: Split, unit: float) -> Split | None:
    """Allow for the bias in a split of the target's past; or drop it, if that is all.

    ``unit`` is the weight at which the column would pass on all of its value.
    """
    length = len(split.grouping.labels) / split.grouping.count
    # In groups of T rows, a share ρ comes out too low by about (1 + ρ)/(T − 1).
    bias = (unit + split.within) / max(length - 2, VANISHED)
    if split.overall - split.within < BEYOND_THE_BIAS * bias:
        return None
    return replace(split, bias=-bias)
