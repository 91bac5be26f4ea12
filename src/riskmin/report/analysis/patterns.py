"""Relations that escape a line and a parabola: products of two columns, and waves.

There are too many of these to scramble. So a quick look picks a few, each of whose
scores is set against the wider of its two spreads, under shuffles and under flips.
Bonferroni's rule allows for all that were looked at.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from riskmin.inputs.arrays import Indices, Matrix
from riskmin.report.analysis.columnwise import (
    orthonormal_basis,
    some_rows,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.scores import Scores

FINALISTS = 10
# How many half waves span a column's range. One is nearly a line, and two a parabola.
HALF_WAVES = np.arange(3, 11)


@dataclass(frozen=True)
class Pattern:
    """Some columns, the share of the target that their pattern explains, and its p."""

    columns: tuple[int, ...] = ()
    share: float = 0.0
    p_value: float = 1.0


class Patterns:
    """A search among the columns of X for what explains the target Y.

    R is that target as ``scores`` has it. Whatever the orthonormal ``basis`` explains
    is held fixed.
    """

    def __init__(
        self, X: Matrix, Y: Matrix, scores: Scores, R: Matrix, basis: Matrix
    ) -> None:
        self._X, self._scores, self._basis = X, scores, basis
        self._R = unexplained(R, basis)
        self._some, self._left = (unit_columns(some_rows(M)) for M in (X, Y))
        if 2 * X.shape[1] < len(self._some):
            self._left = unexplained(self._left, orthonormal_basis(self._some))

    def product(self) -> Pattern:
        """Find the pair of columns whose product matters most."""
        Z, pairs = self._some, np.column_stack(np.triu_indices(self._X.shape[1], k=1))
        if not len(pairs):
            return Pattern()
        squares = np.sum([((Z.T * r) @ Z) ** 2 for r in self._left.T], axis=0)
        sizes = (Z**2).T @ Z**2
        promise = squares / np.where(sizes > 0, sizes, 1)
        best = pairs[_finalists(promise[*pairs.T])]
        first, second = (unit_columns(self._X[:, each]) for each in best.T)
        return self._strongest(first * second, best, len(pairs))

    def wave(self) -> Pattern:
        """Find the column along which a cosine matters most."""
        low, span = self._X.min(axis=0), np.ptp(self._X, axis=0)
        step = np.pi / np.where(span > 0, span, 1)
        angles = ((some_rows(self._X) - low) * step).astype(np.float32)
        waves = (unit_columns(np.cos(int(k) * angles)) for k in HALF_WAVES)
        promise = np.array([np.sum((self._left.T @ W) ** 2, axis=0) for W in waves])
        kinds, best = np.unravel_index(_finalists(promise), promise.shape)
        W = np.cos(HALF_WAVES[kinds] * step[best] * (self._X[:, best] - low[best]))
        return self._strongest(unit_columns(W), best[:, np.newaxis], promise.size)

    def _strongest(self, shapes: Matrix, owners: Indices, tried: int) -> Pattern:
        C, R = unexplained(self._scores.prepare(shapes), self._basis), self._R
        squares, spare = (C.T @ R) ** 2, max(len(R) - self._basis.shape[1], 1)
        variances = np.maximum(1 / spare, self._scores.flip_variances(C, R))
        z = np.sqrt(np.max(squares / variances, axis=1))
        k = int(z.argmax())
        p_value = min(float(2 * ndtr(-z[k])) * tried * R.shape[1], 1)
        return Pattern(tuple(owners[k].tolist()), float(squares[k].sum()), p_value)


def _finalists(promise: Matrix) -> Indices:
    return np.argsort(-promise, axis=None, kind="stable")[:FINALISTS]
