"""Columns that need a second look: wild values and near-copies."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import unit_columns
from riskmin.report.analysis.kinds import Kind
from riskmin.report.table.prepared import Prepared

# A value is far if the gap to the rest is this many times their whole range.
# Up to a twentieth of the rows may hold such values, or a quarter if very far.
FAR, VERY_FAR = 2, 10
MAX_FAR_VALUES = 3
# The share of a column's variance from which the others hide its own effect.
NEARLY_DEPENDENT = 0.98


@dataclass(frozen=True, eq=False)
class FarValues:
    """The rows in which a column lies far outside the range of its other values."""

    column: int
    rows: Indices
    low: float
    high: float


def far_values(X: Matrix) -> list[FarValues]:
    """Find up to three values of each column that stand apart, however often each."""
    found = []
    for j, column in enumerate(np.asfortranarray(X).T):
        values = np.unique(column)
        cuts = [
            (below, len(values) - 1 - above)
            for below in range(MAX_FAR_VALUES + 1)
            for above in range(MAX_FAR_VALUES + 1 - below)
        ]
        for first, last in reversed(cuts[1:]):
            if last - first < 2:
                continue
            low, high = values[first], values[last]
            gaps = [low - values[first - 1]] if first else []
            gaps += [values[last + 1] - high] if last + 1 < len(values) else []
            if (distance := min(gaps) / (high - low)) > FAR:
                rows = np.flatnonzero((column < low) | (column > high))
                if len(rows) <= len(column) * (0.25 if distance > VERY_FAR else 0.05):
                    found.append(FarValues(j, rows, low, high))
                    break
    return found


def near_copies(data: Prepared, X: Matrix) -> list[str]:
    """Name the table's columns that the others predict almost exactly."""
    if 2 * X.shape[1] >= len(X):
        return []  # then they would by chance
    Z = unit_columns(X)
    gram, found = Z.T @ Z, set()
    inverse = np.linalg.inv(gram + 1e-10 * np.eye(len(gram)))
    for name in data.features:
        own = np.ix_(*[[term.column == name for term in data.terms]] * 2)
        # The inflation of variance, in the direction of this column where it is worst.
        inflation = np.linalg.eigvals(gram[own] @ inverse[own]).real.max()
        if inflation > 1 / (1 - NEARLY_DEPENDENT):
            found.add(name)
    return [name for name in data.features if name in found]


def separating(kind: Kind, X: Matrix, y: Vector) -> Indices:
    """List the columns on which, taken alone, two classes do not overlap."""
    apart = np.zeros(X.shape[1], dtype=bool)
    for rows, target in kind.contrasts(y):
        a, b = X[rows & (target == 0)], X[rows & (target == 1)]
        below, above = a.max(axis=0) <= b.min(axis=0), b.max(axis=0) <= a.min(axis=0)
        apart |= below != above  # both hold if the column is constant here
    return np.flatnonzero(apart)
