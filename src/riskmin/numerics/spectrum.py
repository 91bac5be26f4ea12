"""The singular value decomposition X = USVᵀ of the centred data.

There are three ways to it. The d × d matrix XᵀX is the fastest for tall data and
the n × n matrix XXᵀ for wide data, but both square the condition number. When that
would cost too many digits, X itself is factored.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, qr

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Matrix, Vector
from riskmin.numerics.design import Design, Factor
from riskmin.numerics.tolerances import WELL_CONDITIONED

# Singular values within this ratio of the largest lose at most three digits to it.
NARROW_SPREAD = 1e-3


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The decomposition of centred data of rank r, without its zero singular values.

    The factor that would be as large as X is formed only on demand.

    Attributes
    ----------
    singular_values : ndarray of shape (r,)
        The diagonal of S.
    projections : ndarray of shape (r,)
        Uᵀy.
    left : callable
        Gives a slice of the rows of U.
    to_coef : callable
        Multiplies a matrix of shape (k, r) by Vᵀ.
    """

    singular_values: Vector
    projections: Vector
    left: Callable[[slice], Matrix]
    to_coef: Callable[[Matrix], Matrix]


def spectrum_of(design: Design) -> Spectrum:
    """Decompose ``design.centered`` in the fastest way that is accurate for it."""
    if design.factor:
        return _from_factor(design, design.factor)
    return (None if design.tall else _from_kernel(design)) or _from_rows(design)


def _from_factor(design: Design, factor: Factor) -> Spectrum:
    """Decompose Cholesky's factor R, which has the S and V of X.

    Unlike the eigenvalues of XᵀX, it loses nothing to columns in very different units.
    """
    if factor.dependence.redundant.size:
        basis = factor.dependence.row_space()
        U, s, Vt = accurate_svd(factor.R @ basis)
        Vt = Vt @ basis.T
    else:
        U, s, Vt = accurate_svd(factor.R)
    return Spectrum(
        s,
        factor.z @ U,
        lambda rows: design.centered_times(Vt.T / s, rows),
        lambda along: along @ Vt,
    )


def _from_kernel(design: Design) -> Spectrum | None:
    """Decompose wide data through the kernel XXᵀ = US²Uᵀ, if that is accurate."""
    X, y = design.centered.X, design.centered.y
    constant = np.sqrt(design.weights) if design.intercept else None
    if (factors := factor_kernel(design.kernel, constant)) is None:
        return None
    s, U = factors
    return Spectrum(s, y @ U, lambda rows: U[rows], lambda along: (along / s) @ U.T @ X)


def factor_kernel(
    kernel: Matrix, constant: Vector | None
) -> tuple[Vector, Matrix] | None:
    """Return S and U from XXᵀ, if that is accurate.

    If there is an intercept, ``constant`` is its column: the roots of the weights.
    X need not be centred yet, since that column is projected out here.
    """
    largest = kernel.diagonal().max()
    if constant is not None:
        unit = constant / np.linalg.norm(constant)
        along = kernel @ unit
        half = np.outer(along - (along @ unit / 2) * unit, unit)
        kernel = kernel - half - half.T
    squares, U = np.linalg.eigh(kernel)
    if constant is not None:  # its eigenvalue is zero, and so the first
        squares, U = squares[1:], U[:, 1:]
    if not squares.size or squares[0] <= WELL_CONDITIONED * max(squares[-1], largest):
        return None
    return np.sqrt(squares), U


def _from_rows(design: Design) -> Spectrum:
    """Decompose X itself, after setting aside directions that are only rounding."""
    basis = design.dependence.row_space()
    centered = design.center() if design.tall else design.centered
    if basis.size:
        reduced = (basis.T @ centered.X.T).T  # column by column, as LAPACK stores it
        Q, R = qr(reduced, mode="economic", overwrite_a=True)
        U, s, Vt = accurate_svd(np.asarray(R, dtype=np.float64))
    else:
        Q, U, s, Vt = np.empty((design.n, 0)), np.eye(0), np.ones(0), np.eye(0)
    return Spectrum(
        s,
        centered.y @ Q @ U,
        lambda rows: Q[rows] @ U,
        lambda along: along @ Vt @ basis.T,
    )


def accurate_svd(R: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """Return U, S and Vᵀ for a square matrix, small singular values included.

    The usual algorithm errs by a fraction of the largest singular value, which can
    swamp a column in small units. Jacobi's slower one does not (Drmač and Veselić,
    "New fast and accurate Jacobi SVD algorithm I", 2008).
    """
    U, s, Vt = np.linalg.svd(R)
    if s[-1] > NARROW_SPREAD * s[0]:
        return U, s, Vt
    s, U, V, scales, _, failed = lapack.dgejsv(R, joba=0, jobr=0, jobp=0)
    if failed:
        raise ConvergenceError("the singular value decomposition did not converge")
    return U, s * (scales[0] / scales[1]), V.T
