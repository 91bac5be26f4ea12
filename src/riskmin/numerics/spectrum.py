"""The singular value decomposition X = USVᵀ, which solves ridge for every λ at once.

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
from riskmin.inputs.data import Data
from riskmin.numerics.centering import Centered, Scaling, center
from riskmin.numerics.cholesky import cholesky
from riskmin.numerics.dependence import Dependence, clearly_independent, find_dependence
from riskmin.numerics.moments import Moments, NormalEquations, measure

# A squared matrix is used only if that costs at most about 5 of 16 digits.
MARGIN = 1e-5


def shrink(singular_values: Vector, projections: Vector, lams: Vector) -> Matrix:
    """Return ridge's weights along each direction vⱼ, one row per λ.

    Least squares puts weight uⱼᵀy / sⱼ on direction vⱼ. Ridge keeps the fraction
    sⱼ² / (sⱼ² + λ) of it: nearly all where the data vary much, little elsewhere.
    """
    s, lam = singular_values, lams[:, np.newaxis]
    return s / (s**2 + lam) * projections


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The decomposition of centred data of rank r, without its zero singular values.

    The factor that would be as large as X is formed only on demand.

    Attributes
    ----------
    scaling : Scaling
        The centring and scaling that came first.
    singular_values : ndarray of shape (r,)
        The diagonal of S.
    projections : ndarray of shape (r,)
        Uᵀy.
    left : callable
        Gives a slice of the rows of U.
    to_weights : callable
        Multiplies a matrix of shape (k, r) by Vᵀ.
    """

    scaling: Scaling
    singular_values: Vector
    projections: Vector
    left: Callable[[slice], Matrix]
    to_weights: Callable[[Matrix], Matrix]

    def ridge(self, lams: Vector) -> tuple[Matrix, Vector]:
        """Return the coefficients, (k, d), and intercepts, (k,), at each λ."""
        shrunk = shrink(self.singular_values, self.projections, lams)
        return self.scaling.restore(self.to_weights(shrunk))


def decompose(
    data: Data, *, intercept: bool, standardize: bool, moments: Moments | None = None
) -> Spectrum:
    """Decompose the centred data in the fastest way that is accurate for them."""
    n, d = data.X.shape
    if d >= n:
        centered = center(data, intercept=intercept, standardize=standardize)
        kernel = centered.X @ centered.X.T
        return from_kernel(centered, kernel, intercept) or from_rows(centered)
    moments = moments or measure(data)
    return from_moments(data, moments, intercept, standardize) or from_rows(
        center(data, intercept=intercept, standardize=standardize)
    )


def from_moments(
    data: Data, moments: Moments, intercept: bool, standardize: bool
) -> Spectrum | None:
    """Decompose tall data through XᵀX, if that is accurate."""
    equations = moments.normal_equations(intercept=intercept, standardize=standardize)
    factors = factor_gram(equations)
    if factors is None:
        return None
    s, projections, Vt = factors

    def left(rows: slice) -> Matrix:
        to_left = Vt.T / s / equations.scale[:, np.newaxis]
        if not intercept:
            return data.X[rows] @ to_left
        # In two steps, because the sum of origin and shift would be rounded.
        U = (data.X[rows] - moments.origin[:-1]) @ to_left
        U -= moments.shift[:-1] @ to_left
        return U

    return Spectrum(equations, s, projections, left, lambda shrunk: shrunk @ Vt)


def factor_gram(equations: NormalEquations) -> tuple[Vector, Vector, Matrix] | None:
    """Return S, Uᵀy and Vᵀ from the normal equations, if that is accurate.

    Cholesky's factor R, with RᵀR = XᵀX, has the S and V of X. Unlike the eigenvalues
    of XᵀX, it loses nothing to columns in very different units.
    """
    varying = np.flatnonzero(equations.gram.diagonal())
    gram = equations.gram[varying][:, varying]
    noise = equations.noise[varying]
    if not varying.size or not clearly_independent(gram, noise, margin=MARGIN):
        return None
    R = cholesky(gram)
    U, s, varying_Vt = accurate_svd(R)
    Vt = np.zeros((len(s), len(equations.xy)))
    Vt[:, varying] = varying_Vt
    return s, U.T @ lapack.dtrtrs(R, equations.xy[varying], trans=1)[0], Vt


def from_kernel(centered: Centered, kernel: Matrix, intercept: bool) -> Spectrum | None:
    """Decompose wide data through the kernel XXᵀ = US²Uᵀ, if that is accurate."""
    factors = factor_kernel(kernel, intercept)
    if factors is None:
        return None
    s, U = factors
    return Spectrum(
        centered,
        s,
        U.T @ centered.y,
        lambda rows: U[rows],
        lambda shrunk: (shrunk / s) @ U.T @ centered.X,
    )


def factor_kernel(kernel: Matrix, intercept: bool) -> tuple[Vector, Matrix] | None:
    """Return S and U from XXᵀ, if that is accurate. X need not be centred yet."""
    largest = kernel.diagonal().max()
    if intercept:
        means = kernel.mean(axis=0)
        kernel = kernel - means - means[:, np.newaxis] + means.mean()
    squares, U = np.linalg.eigh(kernel)
    # Centred rows sum to zero, which makes the smallest eigenvalue zero.
    squares, U = squares[int(intercept) :], U[:, int(intercept) :]
    if not squares.size or squares[0] <= MARGIN * max(squares[-1], largest):
        return None
    return np.sqrt(squares), U


def from_rows(centered: Centered, dependence: Dependence | None = None) -> Spectrum:
    """Decompose X itself, after setting aside directions that are only rounding."""
    basis = (dependence or find_dependence(centered)).row_space()
    if basis.size:
        reduced = (basis.T @ centered.X.T).T  # column by column, as LAPACK stores it
        Q, R = qr(reduced, mode="economic", overwrite_a=True)
        U, s, Vt = accurate_svd(np.asarray(R, dtype=np.float64))
    else:
        Q, U, s, Vt = centered.X[:, :0], np.eye(0), np.ones(0), np.eye(0)
    return Spectrum(
        Scaling(x_mean=centered.x_mean, y_mean=centered.y_mean, scale=centered.scale),
        s,
        centered.y @ Q @ U,
        lambda rows: Q[rows] @ U,
        lambda shrunk: shrunk @ Vt @ basis.T,
    )


def accurate_svd(R: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """Return U, S and Vᵀ for a square matrix, small singular values included.

    The usual algorithm errs by a fraction of the largest singular value, which can
    swamp a column in small units. Jacobi's slower one does not.
    """
    U, s, Vt = np.linalg.svd(R)
    if s[-1] > 1e-3 * s[0]:
        return U, s, Vt
    s, U, V, scales, _, failed = lapack.dgejsv(R, joba=0, jobr=0, jobp=0)
    if failed:
        raise ConvergenceError("the singular value decomposition did not converge")
    return U, s * (scales[0] / scales[1]), V.T
