"""Weighted sums of products of the rows, in one pass and without copying X."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector, row_blocks
from riskmin.inputs.data import SMALLEST, Data
from riskmin.numerics.centering import require_resolvable, typical_row
from riskmin.numerics.cholesky import BLOCK_ROWS
from riskmin.numerics.tolerances import CANCELLATION

# Centring sums about a point this many standard deviations off costs under one digit.
NEAR_ENOUGH = 2
SAMPLE_ROWS = 100  # enough to judge that by


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums of products over some rows: all that least squares needs of them.

    Moments about the same origin add and subtract as their sets of rows do.

    Attributes
    ----------
    origin : ndarray of shape (d + 1,)
        A point (x, y) near the data. Measuring from it removes large offsets.
    sums : ndarray of shape (d + 2, d + 2)
        Σ sᵢ·aᵢaᵢᵀ, where aᵢ = (xᵢ − origin, yᵢ − origin, 1) and sᵢ is its weight.
    gross : ndarray of shape (d + 2,)
        The diagonal before any subtraction, which sets the size of rounding errors.
    """

    origin: Vector
    sums: Matrix
    gross: Vector

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.origin, self.sums + other.sums, self.gross + other.gross)

    def __sub__(self, other: "Moments") -> "Moments":
        return Moments(self.origin, self.sums - other.sums, self.gross)

    @property
    def total_weight(self) -> float:
        """The sum of the weights; without any, the number of rows."""
        return float(self.sums[-1, -1])

    @property
    def shift(self) -> Vector:
        """The mean of (x, y), measured from the origin."""
        return np.asarray(self.sums[-1, :-1] / self.sums[-1, -1])

    @cached_property
    def about_mean(self) -> Matrix:
        """The sums of products of (x, y), measured from their mean."""
        sums, shift = self.sums, self.shift
        return np.asarray(
            sums[:-1, :-1] - sums[-1, -1] * (shift[:, np.newaxis] * shift)
        )

    @property
    def about_zero(self) -> Matrix:
        """The sums of products of (x, y) as they were given."""
        mean = self.origin + self.shift
        return np.asarray(self.about_mean + self.total_weight * np.outer(mean, mean))

    @property
    def accurate(self) -> bool:
        """Whether centring and subtraction have left enough digits of every sum."""
        least = CANCELLATION * self.gross
        if self.total_weight < least[-1]:
            return False
        return not np.count_nonzero(self.about_mean.diagonal() < least[:-1])


def measure(data: Data, attempt: Moments | None = None) -> Moments:
    """Compute the moments of all rows, about an origin that keeps them accurate.

    An ``attempt`` at them, if there is one, is returned if its origin will do.
    """
    moments = attempt or moments_about(choose_origin(data), data)
    if not moments.accurate:
        moments = moments_about(moments.origin + moments.shift, data)
    squares = moments.gross[:-2]
    if np.count_nonzero(squares < SMALLEST**2):
        require_resolvable(data.X - moments.origin[:-1], np.sqrt(squares))
    return moments


def choose_origin(data: Data) -> Vector:
    """Return a typical row; but with x = 0 if that saves shifting many rows."""
    origin = typical_row(data)
    if len(data.y) > BLOCK_ROWS:
        sample = data.X[:: len(data.y) // SAMPLE_ROWS]
        if (np.abs(sample.mean(axis=0)) <= NEAR_ENOUGH * sample.std(axis=0)).all():
            origin[:-1] = 0
    return origin


def moments_about(origin: Vector, data: Data) -> Moments:
    """Accumulate the sums of products, a block of rows at a time."""
    if len(data.y) <= BLOCK_ROWS:
        sums = _products(origin, data)
    else:
        blocks = row_blocks(*data.X.shape, least=BLOCK_ROWS)
        sums = reduce(np.add, (_products(origin, data.take(rows)) for rows in blocks))
    return Moments(origin, sums, sums.diagonal())


def moments_by_label(
    origin: Vector, data: Data, labels: Indices, count: int
) -> list[Moments]:
    """Do so for the rows with each label below ``count``, reading X once, in order."""
    totals = np.zeros((count, len(origin) + 1, len(origin) + 1))
    labels = labels.astype(np.min_scalar_type(count))  # short integers sort fastest
    for rows in row_blocks(*data.X.shape, least=count * BLOCK_ROWS):
        order = labels[rows].argsort(kind="stable")
        # Memory is slow to read out of order, so send each row to its sorted place.
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        X, part = np.empty((len(order), len(origin) - 1)), data.take(rows)
        X[places] = part.X
        weights = None if part.weights is None else part.weights[order]
        grouped = Data(X, part.y[order], weights=weights)
        ends = np.bincount(labels[rows]).cumsum().tolist()
        for label, (start, end) in enumerate(pairwise([0, *ends])):
            totals[label] += _products(origin, grouped.take(slice(start, end)))
    return [Moments(origin, sums, sums.diagonal()) for sums in totals]


def _rows(origin: Vector, data: Data) -> Matrix:
    """Return the rows √sᵢ·aᵢ."""
    A = np.empty((len(data.y), len(origin) + 1))
    np.subtract(data.X, origin[:-1], out=A[:, :-2])
    A[:, -2], A[:, -1] = data.y - origin[-1], 1
    if data.weights is not None:
        A *= np.sqrt(data.weights[:, np.newaxis])
    return A


def _products(origin: Vector, data: Data) -> Matrix:
    """Return Σ sᵢ·aᵢaᵢᵀ, without copying X if it needs neither shift nor weights."""
    X, d = data.X, len(origin) - 1
    if data.weights is not None or np.count_nonzero(origin[:-1]):
        A = _rows(origin, data)
        return np.asarray(A.T.dot(A))
    rest, sums = np.ones((len(X), 2)), np.empty((d + 2, d + 2))
    rest[:, 0] = data.y - origin[-1]
    sums[:d, :d], sums[d:, d:] = X.T @ X, rest.T @ rest
    sums[d:, :d] = rest.T @ X
    sums[:d, d:] = sums[d:, :d].T
    return sums
