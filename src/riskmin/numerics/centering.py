"""Middles, means and lengths of columns, measured so that offsets do no harm."""

import numpy as np

from riskmin.inputs.arrays import EPSILON, Matrix, Vector, row_blocks
from riskmin.inputs.data import SMALLEST, Data
from riskmin.numerics.tolerances import CANCELLATION, ROUNDING

TYPICAL_ROWS = 9  # enough for a median that an outlier or two cannot move


def typical_row(data: Data) -> Vector:
    """Return a point (x, y) near the data: each column's median over a few rows.

    Unlike a computed mean it is a value from the column. So subtracting it leaves a
    constant column exactly zero, and rounds nothing in one with a large offset.
    """
    step = len(data.y) // TYPICAL_ROWS + 1
    sample = np.concatenate([data.X[::step], data.y[::step, np.newaxis]], axis=1)
    sample.sort(axis=0)
    return np.asarray(sample[len(sample) // 2])


def subtract_means(
    X: Matrix, mean: Vector, weights: Vector | None
) -> tuple[Matrix, Vector]:
    """Return the columns less their means, and their lengths.

    Each row is also multiplied by the root of its weight, if it has one.
    """
    centered = X - mean
    roots = np.ones(len(X)) if weights is None else np.sqrt(weights)
    if weights is not None:
        centered *= roots[:, np.newaxis]
    norms, total = column_norms(centered), roots.dot(roots)
    # A mean far larger than the spread leaves its rounding error in the column.
    offset = norms < CANCELLATION * total**0.5 * np.abs(mean)
    if offset.any():
        columns = centered[:, offset]  # a copy
        error = roots @ columns / total
        for rows in row_blocks(*columns.shape):
            columns[rows] -= np.outer(roots[rows], error)
        columns[:, (X[0] == X).all(axis=0)[offset]] = 0
        centered[:, offset], norms[offset] = columns, column_norms(columns)
    return centered, norms


def column_norms(X: Matrix) -> Vector:
    """Return the length of each column, with no temporary the size of X."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", X, X)))


def require_resolvable(X: Matrix, norms: Vector) -> None:
    """Refuse a column so small that its squares vanish and it looks constant."""
    tiny = norms < SMALLEST
    if tiny.any() and X[:, tiny].any():
        column = np.flatnonzero(tiny)[X[:, tiny].any(axis=0)][0]
        raise ValueError(
            f"X varies by less than {SMALLEST:.0e} in column {column}, "
            "which is outside the supported range: change its units"
        )


def middle(values: Matrix) -> Vector:
    """Return each column's middle value: a median that is one of the values."""
    half = len(values) // 2
    return np.asarray(np.partition(values, half, axis=0)[half])


def typical_size(values: Vector) -> float:
    """Return the middle magnitude of the nonzero values, or 0 if there are none."""
    sizes = np.abs(values[values != 0])
    return float(middle(sizes)) if sizes.size else 0.0


def quantile_interval(
    values: Vector, weights: Vector, share: float = 0.5
) -> tuple[float, float]:
    """Return the least and greatest value with this share of the weight below it.

    They differ only if the weights balance exactly, as an even count of rows does.
    """
    order = values.argsort()
    below = weights[order].cumsum()
    target = share * below[-1]
    slack = ROUNDING * min(target, below[-1] - target) + EPSILON * below[-1]
    places = below.searchsorted([target - slack, target + slack])
    lower, upper = values[order[np.minimum(places, len(values) - 1)]].tolist()
    return lower, upper
