"""Columns that hold the target's own past, such as last month's sales.

Such a column explains persistence, which a filter would otherwise take from it. And it
shares the last row's noise, so its weight among changes, or within short groups, is too
low (Nickell's bias), and may have the wrong sign.
"""

import numpy as np

from riskmin.inputs.arrays import Indices, Mask, Matrix
from riskmin.report.analysis.columnwise import (
    VANISHED,
    orthonormal_basis,
    unit_columns,
)
from riskmin.report.analysis.past import earlier_rows

MOST_LAGS, ROWS_PER_LAG = 13, 8
MIN_ROWS, AMPLE_ROWS = 10, 2000
# The past leaves at most this share of what the present would leave of such a column.
LEFT = 0.1


def own_past(X: Matrix, Y: Matrix, previous: Indices) -> Mask:
    """Tell which columns change as the target did before: its lags, or their means."""
    length = len(X) / np.sum(previous < 0)
    lags = int(max(min(MOST_LAGS, length / 3, len(X) / ROWS_PER_LAG / Y.shape[1]), 1))
    earlier = earlier_rows(previous, lags + 1)
    rows = np.flatnonzero(earlier[-1] >= 0)[:AMPLE_ROWS]
    if len(rows) < MIN_ROWS:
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
