"""Small operations on the columns of a matrix, which the tests share."""

from itertools import accumulate

import numpy as np

from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector

# A column that keeps less than this share of its length is left with rounding error.
VANISHED = 1e-7
SOME_ROWS = 10_000


def some_rows(M: Matrix) -> Matrix:
    """Return enough rows to give the quantiles: the same ones of any matrix so long."""
    if len(M) <= SOME_ROWS:
        return M
    # Evenly spaced rows could all fall on one side of a column that alternates.
    return M[np.sort(np.random.default_rng(0).choice(len(M), SOME_ROWS, replace=False))]


def tame(M: Matrix, *, keep_skew: bool = False) -> Matrix:
    """Pull in values more than three interquartile ranges beyond the quartiles.

    One typing error then cannot hide a relation. A column whose quartiles are equal,
    such as a rare indicator, stays as it is. With ``keep_skew``, so does a long tail,
    up to four times as far from the median as its decile.
    """
    first, low, median, high, last = np.quantile(
        some_rows(M), [0.1, 0.25, 0.5, 0.75, 0.9], axis=0
    )
    margin = np.where(high > low, 3 * (high - low), np.inf)
    floor, ceiling = low - margin, high + margin
    if keep_skew:
        floor = np.minimum(floor, median + 4 * (first - median))
        ceiling = np.maximum(ceiling, median + 4 * (last - median))
    return np.clip(M, floor, ceiling)


def unit_columns(M: Matrix) -> Matrix:
    """Centre each column and scale it to length 1. A constant one becomes zero."""
    Z: Matrix = np.subtract(M, M[0], dtype=float)
    Z -= Z.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    Z /= np.where(lengths > 0, lengths, 1)
    return Z


def orthonormal_basis(Z: Matrix) -> Matrix:
    """Return orthonormal columns that span those of Z."""
    lengths = np.linalg.norm(Z, axis=0)
    Z = Z / np.where(lengths > 0, lengths, 1)
    values, vectors = np.linalg.eigh(Z.T @ Z)
    kept = values > VANISHED**1.5 * values.max(initial=0)
    return np.asarray(Z @ (vectors[:, kept] / np.sqrt(values[kept])))


def unexplained(M: Matrix, basis: Matrix) -> Matrix:
    """Remove what an orthonormal basis explains, and scale the rest to length 1."""
    rest: Matrix = np.matmul(basis, -(basis.T @ M), out=np.empty_like(M))
    rest += M
    before, after = (np.sqrt(np.einsum("ij,ij->j", A, A)) for A in (M, rest))
    rest /= np.where(after > VANISHED * before, after, np.inf)
    return rest


def bends(X: Matrix, degree: int = 3) -> tuple[Matrix, Indices]:
    """Return the powers from 2 up of the columns that can bend, and whose each is."""
    inside = ((X.min(axis=0) < X) & (X.max(axis=0) > X)).any(axis=0)
    owners = np.flatnonzero(inside)
    Z = unit_columns(X[:, owners])
    powers = accumulate([Z] * (degree - 2), np.multiply, initial=Z * Z)
    return np.hstack(list(powers)), np.tile(owners, degree - 1)


def sums_by(labels: Indices, M: Matrix) -> Matrix:
    """Add up the rows of M that share a label. Labels run from 0."""
    sums = np.empty((labels.max() + 1, M.shape[1]))
    for j, column in enumerate(M.T):
        sums[:, j] = np.bincount(labels, column)
    return sums


def means_by(labels: Indices, M: Matrix) -> Matrix:
    """Average the rows of M that share a label."""
    return sums_by(labels, M) / np.bincount(labels)[:, np.newaxis]


def shares_by(labels: Indices, M: Matrix) -> Vector:
    """Return the share of each column's variation that lies between the labels."""
    return np.asarray(np.bincount(labels) @ means_by(labels, unit_columns(M)) ** 2)


def follows_itself(Z: Matrix) -> Vector:
    """Return each unit column's correlation with its value in the row above."""
    return np.asarray(np.einsum("ij,ij->j", Z[1:], Z[:-1]))


def blocks_of(M: Matrix) -> Indices:
    """Label the blocks of rows that indicators mark, in a table sorted by a label."""
    changes = M[1:] != M[:-1]
    starts = changes[:, changes.sum(axis=0) <= 2].any(axis=1)
    return np.append(0, np.cumsum(starts))


def never_turn(M: Matrix) -> Mask:
    """Tell which columns only rise, or only fall, down the rows."""
    steps = np.diff(M, axis=0)
    return np.asarray((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0))
