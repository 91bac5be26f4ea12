"""Weighted sums of products of the rows, in one pass and without copying X."""

from collections.abc import Iterator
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

    @cached_property
    def shift(self) -> Vector:
        """The mean of (x, y), measured from the origin."""
        return np.asarray(self.sums[-1, :-1] / self.sums[-1, -1])

    @property
    def accurate(self) -> bool:
        """Whether centring and subtraction have left enough digits of every sum."""
        if self.sums[-1, -1] < CANCELLATION * self.gross[-1]:
            return False
        centered = self.sums.diagonal()[:-1] - self.sums[-1, :-1] * self.shift
        return bool((centered >= CANCELLATION * self.gross[:-1]).all())

    def products(self, *, centered: bool) -> Matrix:
        """Return the sums of products of (x, y), about their mean or about zero."""
        total, shift = self.total_weight, self.shift
        products = self.sums[:-1, :-1] - total * (shift[:, np.newaxis] * shift)
        if not centered:
            mean = self.origin + shift
            products += total * (mean[:, np.newaxis] * mean)
        return products


def measure(data: Data, attempt: Moments | None = None) -> Moments:
    """Compute the moments of all rows, about an origin that keeps them accurate.

    An ``attempt`` at them, if there is one, is returned if its origin will do.
    """
    moments = attempt or moments_about(choose_origin(data), data)
    if not moments.accurate:
        moments = moments_about(moments.origin + moments.shift, data)
    squares = moments.gross[:-2]
    if squares.min() < SMALLEST**2:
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
    blocks = _shifted_blocks(origin, data, BLOCK_ROWS)
    sums = reduce(np.add, (_products(X, rest) for _, X, rest in blocks))
    return Moments(origin, sums, sums.diagonal())


def moments_by_label(
    origin: Vector, data: Data, labels: Indices, count: int
) -> list[Moments]:
    """Do so for the rows with each label below ``count``, reading X once, in order."""
    totals = np.zeros((count, len(origin) + 1, len(origin) + 1))
    labels = labels.astype(np.min_scalar_type(count))  # short integers sort fastest
    for rows, X, rest in _shifted_blocks(origin, data, count * BLOCK_ROWS):
        order = labels[rows].argsort(kind="stable")
        # Memory is slow to read out of order, so send each row to its sorted place.
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        grouped = np.empty(X.shape)
        grouped[places], rest = X, rest.take(order, axis=0)
        ends = np.bincount(labels[rows]).cumsum().tolist()
        for label, (start, end) in enumerate(pairwise([0, *ends])):
            totals[label] += _products(grouped[start:end], rest[start:end])
    return [Moments(origin, sums, sums.diagonal()) for sums in totals]


def _shifted_blocks(
    origin: Vector, data: Data, least: int
) -> Iterator[tuple[slice, Matrix, Matrix]]:
    """Yield runs of the rows √sᵢ·aᵢ, in two parts: that of x, and the rest."""
    shifted = np.count_nonzero(origin[:-1])
    for rows in row_blocks(*data.X.shape, least=least):
        X = data.X[rows] - origin[:-1] if shifted else data.X[rows]
        rest = np.empty((len(X), 2))
        rest[:, 0], rest[:, 1] = data.y[rows] - origin[-1], 1
        if data.weights is not None:
            roots = np.sqrt(data.weights[rows, np.newaxis])
            X, rest = np.multiply(X, roots, out=X if shifted else None), rest * roots
        yield rows, X, rest


def _products(X: Matrix, rest: Matrix) -> Matrix:
    """Return AᵀA for A = [X rest], without copying them into one array."""
    d = X.shape[1]
    sums = np.empty((d + 2, d + 2))
    sums[:d, :d], sums[d:, d:] = X.T @ X, rest.T @ rest
    sums[d:, :d] = rest.T @ X
    sums[:d, d:] = sums[d:, :d].T
    return sums
