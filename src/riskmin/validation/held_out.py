"""What squared loss needs of each fold: its moments, and the errors of fits on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector, row_blocks
from riskmin.inputs.data import Data
from riskmin.numerics.moments import (
    Moments,
    choose_origin,
    measure,
    moments_about,
    moments_by_label,
)
from riskmin.numerics.spectrum import MARGIN
from riskmin.validation.folds import Folds, Partition


@dataclass(frozen=True, eq=False)
class Fold:
    """Some held-out rows.

    Attributes
    ----------
    data : Data
        All the rows.
    test : ndarray of shape (m,)
        Which of them are held out.
    test_moments, total : Moments or None
        The moments of those rows, and of all; ``None`` for wide data.
    """

    data: Data
    test: Indices
    test_moments: Moments | None = None
    total: Moments | None = None

    @property
    def train(self) -> Indices:
        """The other rows."""
        return np.delete(np.arange(len(self.data.y)), self.test)

    def train_moments(self) -> Moments | None:
        """Subtract the held-out moments from the total, if that is accurate."""
        if self.total is None or self.test_moments is None:
            return None
        rest = self.total - self.test_moments
        return rest if rest.accurate else None

    def squared_errors(self, coefs: Matrix, intercepts: Vector) -> Vector:
        """Return each fit's mean squared error, from the moments if they suffice."""
        m, moments = len(self.test), self.test_moments
        if moments is not None and m > len(moments.sums):
            # A residual is v·(x − origin, y − origin, 1), so the squares sum to vᵀAᵀAv.
            v = np.ones((len(coefs), len(moments.sums)))
            v[:, :-2] = -coefs
            v[:, -1] = moments.origin[-1] - coefs @ moments.origin[:-1] - intercepts
            squares = np.vecdot(v @ moments.sums, v)
            if (squares > MARGIN * (v**2 @ moments.gross)).all():
                return np.asarray(squares / m)
        squares = np.zeros(len(coefs))
        for block in row_blocks(m, len(coefs)):
            rows = self.data.take(self.test[block])
            residuals = rows.y[:, np.newaxis] - rows.X @ coefs.T - intercepts
            squares += (residuals**2).sum(axis=0)
        return np.asarray(squares / m)


def hold_out(data: Data, test: Indices, total: Moments | None) -> Fold:
    """Set some rows aside, measuring them from the same origin as the total."""
    moments = None if total is None else moments_about(total.origin, data.take(test))
    return Fold(data, test, moments, total)


def measure_folds(data: Data, split: Folds) -> tuple[Moments | None, Iterator[Fold]]:
    """Return the moments of all rows, or ``None`` for wide data, and the folds."""
    if not isinstance(split, Partition):
        raise ValueError("folds must train on all the rows that they do not test")
    n, d = data.X.shape
    if len(split) * (d + 2) <= n:
        # The folds' moments take less room than X, and add up to the total.
        origin = choose_origin(data)
        parts = moments_by_label(origin, data, split.labels, len(split))
        total = measure(data, attempt=reduce(Moments.__add__, parts))
        if total.origin is origin:
            pairs = zip(split.tests(), parts, strict=True)
            return total, (Fold(data, test, part, total) for test, part in pairs)
    whole = measure(data) if d < n else None
    return whole, (hold_out(data, test, whole) for test in split.tests())
