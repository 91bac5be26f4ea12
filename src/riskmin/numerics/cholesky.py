"""Triangular factors R with RᵀR = AᵀA, from that product or from the rows of A."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import blas, lapack

from riskmin.inputs.arrays import Array, Matrix, Vector, row_blocks

# SciPy's routines are the quicker to call. But from this size up they may wake SciPy's
# own BLAS threads, which then compete with NumPy's for the cores.
THREADED_SIZE = 64
BLOCK_ROWS = 1024  # a product of fewer runs well below the processor's speed
FEW_ENTRIES = 4096  # up to here, picking out rows costs more than it saves


def cholesky(matrix: Matrix) -> Matrix:
    """Return the upper triangular R with RᵀR = matrix.

    Raises ``LinAlgError`` unless the matrix is positive definite.
    """
    if len(matrix) >= THREADED_SIZE:
        return np.asarray(np.linalg.cholesky(matrix).T, dtype=np.float64)
    R, failed = lapack.dpotrf(matrix)
    if failed:
        raise np.linalg.LinAlgError("the matrix is not positive definite")
    return np.asarray(R)


def try_cholesky(matrix: Matrix) -> Matrix | None:
    """Return that factor, or None if there is none."""
    try:
        return cholesky(matrix)
    except np.linalg.LinAlgError:
        return None


def factor_rows(blocks: Iterable[Matrix], width: int) -> Matrix:
    """Return the R of a QR factorisation, reading the rows a block at a time.

    This is slower than Cholesky's way, but never squares the condition number.
    """
    R = np.empty((0, width))
    for block in blocks:
        R = np.asarray(np.linalg.qr(np.vstack([R, block]), mode="r"))
    return R


def plus_diagonal(matrix: Matrix, diagonal: Vector | float) -> Matrix:
    """Return a copy of a square matrix, with this added along its diagonal."""
    total = matrix.copy()
    total.ravel()[:: len(total) + 1] += diagonal
    return total


def solve_factored(R: Matrix, right: Vector) -> Vector:
    """Solve RᵀRx = right, by one substitution forwards and one backwards."""
    if not len(R):
        return right
    if right.ndim == 1:  # for which these are the quicker routines
        return np.asarray(blas.dtrsv(R, blas.dtrsv(R, right, trans=1)))
    return np.asarray(lapack.dpotrs(R, right)[0])


def solve_triangle(R: Matrix, right: Array, *, transposed: bool = False) -> Array:
    """Solve Rx = right, or Rᵀx = right, where R may have rows to spare at its foot.

    Several columns go one at a time, since a block would wake SciPy's threads.
    """
    R = np.asfortranarray(R)
    columns = right.reshape(len(right), -1).T
    solved = [lapack.dtrtrs(R, column, trans=transposed)[0] for column in columns]
    return np.column_stack(solved).reshape(right.shape)


def invert_triangle(R: Matrix) -> Matrix:
    """Invert an upper triangular matrix, so that R·R⁻¹ is I to within rounding."""
    if 0 < len(R) < THREADED_SIZE:
        # dtrtri promises that only with the inverse on the left, so transpose twice.
        return np.asarray(lapack.dtrtri(R.T, lower=True)[0].T)
    return np.asarray(np.linalg.inv(R), dtype=np.float64)


def weighted_gram(A: Matrix, weights: Vector) -> Matrix:
    """Return Σ weightsᵢ·aᵢaᵢᵀ for weights ≥ 0, at no cost for rows of weight 0."""
    if A.size <= FEW_ENTRIES:
        return np.asarray((A.T * weights).dot(A))
    p = A.shape[1]
    used = weights.nonzero()[0]
    gram = np.zeros((p, p))
    for block in row_blocks(len(used), p, least=BLOCK_ROWS):
        rows = A.take(used[block], axis=0)
        rows *= np.sqrt(weights[used[block]])[:, np.newaxis]
        gram += rows.T @ rows
    return gram
