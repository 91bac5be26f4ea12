"""Telling a table that was sorted by a column from one in which a column keeps time.

Both have a column in order, and in both the residuals can persist. To tell them apart,
see how far each value lies from the line between two of its neighbours. Noise about a
curve lies as far from near neighbours as from further ones. A random walk strays as the
square root of their distance, and a curve with no noise as the square.
"""

import numpy as np

from riskmin.inputs.arrays import Array, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    bends,
    follows_itself,
    orthonormal_basis,
    unexplained,
    unit_columns,
)

MOSTLY_SORTED = 0.9
# A column that runs 1, 2, 3, 4 again and again still rises in three rows of four.
MOSTLY_REPEATED = 0.74
# In a fixed order each value has one successor, or a few more if rows are missing.
STRAY_MOVES = 1.35
# With fewer values, a column in order marks batches or treatments.
MIN_VALUES = 10
# Only a column that follows its last value this closely can be wandering.
PERSISTENT = 0.5
# A bend between far neighbours would pass for straying, so a polynomial goes first.
DEGREE = 4
# Each doubling of the distance makes a random walk stray √2 times as much.
WANDERING, SMOOTH = 1.18, 2.0
# With fewer rows, a wavy curve cannot be told from a single random walk.
ROWS_FOR_ONE = 80


def is_merely_sorted(X: Matrix, Y: Matrix) -> bool:
    """Tell whether sorting by some column would account for the order of the table."""
    if (_in_order(Y) > MOSTLY_SORTED).all():
        # So are things that grow. In a short table, only another such is evidence.
        grows = (_in_order(X) > MOSTLY_SORTED) | (len(X) >= ROWS_FOR_ONE)
        return not _wander(_growth(Y[:, 0], X[:, grows]))
    keys = (x for x in X[:, _in_order(X) == 1].T if len(np.unique(x)) >= MIN_VALUES)
    if (key := next(keys, None)) is None:
        return False
    of_target, of_columns = _growth(key, Y), _growth(key, X)
    if of_columns.size:
        return not _wander(np.hstack([of_target, of_columns]))
    # The target alone is easily a curve, so each doubling must show that it is not.
    return len(X) < ROWS_FOR_ONE or not all(map(_wander, of_target))


def design_curves(X: Matrix) -> Matrix:
    """Return curves in each column that runs through its values in a fixed order.

    One that does so just once, through many values, is left to ``is_merely_sorted``.
    """
    curves = [X[:, :0]]
    for x in X[:, _in_order(X) >= MOSTLY_REPEATED].T:
        values, ranks = np.unique(x, return_inverse=True)
        runs = ranks[np.append(True, ranks[1:] != ranks[:-1])]
        moves = len(np.unique(runs[1:] * len(values) + runs[:-1]))
        again = len(values) < MIN_VALUES or len(runs) > 1.5 * len(values)
        if again and len(values) > 2 and moves <= STRAY_MOVES * len(values):
            # Doses often go by powers of ten, so the curve is one in their ranks.
            degree = min(len(values) - 1, MIN_VALUES - 2)
            places = np.linspace(-1, 1, len(values))
            shapes = np.polynomial.legendre.legvander(places, degree).astype(float)
            curves.append(shapes[ranks, 1:])
    return np.hstack(curves)


def _in_order(M: Matrix) -> Vector:
    rises, falls = M[1:] >= M[:-1], M[1:] <= M[:-1]
    return np.asarray(np.maximum(rises.mean(axis=0), falls.mean(axis=0)))


def _wander(growth: Array) -> bool:
    return bool(growth.size and WANDERING < growth.mean() < SMOOTH)


def _growth(key: Vector, M: Matrix) -> Matrix:
    """For each persistent column, say by how much two doublings add to its straying."""
    Z, z = unit_columns(M), unit_columns(key[:, np.newaxis])
    persists = follows_itself(Z) > PERSISTENT
    if len(np.unique(key)) < MIN_VALUES or not persists.any():
        return np.empty((2, 0))
    curves = unit_columns(np.hstack([z, bends(z, DEGREE)[0]]))
    rest = unexplained(Z[:, persists], orthonormal_basis(curves))
    distances = np.array([_straying(key, rest, step) for step in (1, 2, 4)])
    distances = distances[:, (distances > 0).all(axis=0)]
    return np.asarray(distances[1:] / distances[:-1])


def _straying(key: Vector, Z: Matrix, step: int) -> Vector:
    """Return the usual distance from the line between the rows a step to each side."""
    before, now, after = slice(-2 * step), slice(step, -step), slice(2 * step, None)
    span = key[after] - key[before]
    way = np.divide(
        key[now] - key[before], span, np.full(len(span), 0.5), where=span != 0
    )
    way = np.clip(way, 0, 1)[:, np.newaxis]
    distances = np.abs(Z[now] - (1 - way) * Z[before] - way * Z[after])
    # Square roots keep a jump, or a sharp bend, from deciding it.
    return np.asarray(np.mean(np.sqrt(distances), axis=0) ** 2)
