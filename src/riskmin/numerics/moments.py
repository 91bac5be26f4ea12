"""The Gram matrix of the centred data, in one pass and without copying X."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector, as_flag, row_blocks
from riskmin.inputs.data import SMALLEST, Data
from riskmin.numerics.centering import Scaling, require_resolvable, standard_deviations
from riskmin.numerics.dependence import rounding_noise

BLOCK_ROWS = 1024  # a product of fewer runs well below the processor's speed


@dataclass(frozen=True, eq=False, kw_only=True)
class NormalEquations(Scaling):
    """Both sides of XᵀXw = Xᵀy, for the X and y that ``center`` would return.

    Attributes
    ----------
    gram : ndarray of shape (d, d)
        XᵀX. A constant column's entries are exactly zero.
    xy : ndarray of shape (d,)
        Xᵀy.
    yy : float
        yᵀy.
    noise : ndarray of shape (d,)
        A bound on the length of each column's rounding error.
    """

    gram: Matrix
    xy: Vector
    yy: float
    noise: Vector


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums of products over some rows: all that squared loss needs of them.

    Moments about the same origin add and subtract as their sets of rows do.

    Attributes
    ----------
    origin : ndarray of shape (d + 1,)
        A point (x, y) near the data. Measuring from it removes large offsets.
    sums : ndarray of shape (d + 2, d + 2)
        AᵀA, where A has one row (x − origin, y − origin, 1) per observation.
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
    def n(self) -> int:
        """The number of rows."""
        return int(self.sums[-1, -1])

    @cached_property
    def shift(self) -> Vector:
        """The mean of (x, y), measured from the origin."""
        return np.asarray(self.sums[-1, :-1] / self.sums[-1, -1])

    @property
    def accurate(self) -> bool:
        """Whether centring and subtraction cancel at most two digits of any column."""
        centered = self.sums.diagonal()[:-1] - self.sums[-1, :-1] * self.shift
        return bool((100 * centered >= self.gross[:-1]).all())

    def normal_equations(
        self, *, intercept: bool = True, standardize: bool = False
    ) -> NormalEquations:
        """Centre the sums if there is an intercept, and scale them if asked to."""
        n, shift = self.n, self.shift
        mean = self.origin + shift
        products = self.sums[:-1, :-1] - n * (shift[:, np.newaxis] * shift)
        norms = spread = np.sqrt(products.diagonal()[:-1])
        if not as_flag(intercept, "intercept"):
            products += n * (mean[:, np.newaxis] * mean)
            mean, norms = np.zeros_like(mean), np.sqrt(products.diagonal()[:-1])
        gram, xy = products[:-1, :-1], products[-1, :-1]
        noise, scale = rounding_noise(n, norms, mean[:-1]), np.ones(len(xy))
        if as_flag(standardize, "standardize"):
            scale = standard_deviations(spread, n)
            gram, xy, noise = gram / np.outer(scale, scale), xy / scale, noise / scale
        return NormalEquations(
            gram=gram,
            xy=xy,
            yy=products[-1, -1],
            noise=noise,
            x_mean=mean[:-1],
            y_mean=mean[-1],
            scale=scale,
        )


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
    """Return a point to measure from: with x = 0 if that saves shifting many rows."""
    origin = typical_row(data)
    if len(data.y) > BLOCK_ROWS:
        sample = data.X[:: len(data.y) // 100]
        # Centring the sums afterwards then cancels less than one digit.
        if (np.abs(sample.mean(axis=0)) <= 2 * sample.std(axis=0)).all():
            origin[:-1] = 0
    return origin


def typical_row(data: Data) -> Vector:
    """Take each column's median over a few rows.

    Unlike a computed mean it is a value from the column, so subtracting it leaves
    a constant column exactly zero.
    """
    step = len(data.y) // 9 + 1
    sample = np.concatenate([data.X[::step], data.y[::step, np.newaxis]], axis=1)
    sample.sort(axis=0)
    return np.asarray(sample[len(sample) // 2])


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
    """Yield runs of rows of A, in two parts: x − origin, and (y − origin, 1)."""
    shifted = np.count_nonzero(origin[:-1])
    for rows in row_blocks(*data.X.shape, least=least):
        X = data.X[rows] - origin[:-1] if shifted else data.X[rows]
        rest = np.empty((len(X), 2))
        rest[:, 0], rest[:, 1] = data.y[rows] - origin[-1], 1
        yield rows, X, rest


def _products(X: Matrix, rest: Matrix) -> Matrix:
    """Return AᵀA for A = [X rest], without copying them into one array."""
    d = X.shape[1]
    sums = np.empty((d + 2, d + 2))
    sums[:d, :d], sums[d:, d:] = X.T @ X, rest.T @ rest
    sums[d:, :d] = rest.T @ X
    sums[:d, d:] = sums[d:, :d].T
    return sums
