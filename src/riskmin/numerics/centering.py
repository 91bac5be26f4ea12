"""Centring, which removes the intercept from a fit, and scaling."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Array, Mask, Matrix, Vector, as_flag
from riskmin.inputs.data import SMALLEST, Data


@dataclass(frozen=True, eq=False, kw_only=True)
class Scaling:
    """What was taken out of the data before a fit, and the way back.

    Attributes
    ----------
    x_mean : ndarray of shape (d,)
        The column means; zeros for a model with no intercept.
    y_mean : float
        The mean target; zero for a model with no intercept.
    scale : ndarray of shape (d,)
        What each column was divided by; ones unless standardised.
    """

    x_mean: Vector
    y_mean: float
    scale: Vector

    def restore(self, weights: Array) -> tuple[Array, Array]:
        """Turn weights, (d,) or (k, d), into original coefficients and intercepts."""
        coef = weights / self.scale
        return coef, self.y_mean - coef @ self.x_mean


@dataclass(frozen=True, eq=False, kw_only=True)
class Centered(Scaling):
    """Data with the means taken out and, on request, the columns scaled.

    Attributes
    ----------
    X : ndarray of shape (n, d)
        ``(X − x_mean) / scale``, a new array. Constant columns are exactly zero.
    y : ndarray of shape (n,)
        ``y − y_mean``.
    norms : ndarray of shape (d,)
        The length of each column of this ``X``.
    """

    X: Matrix
    y: Vector
    norms: Vector

    @property
    def constant(self) -> Mask:
        """The columns that are exactly zero here, and so explain nothing."""
        return np.asarray(self.norms == 0)


def center(
    data: Data, *, intercept: bool = True, standardize: bool = False
) -> Centered:
    """Centre the data if there is an intercept, and scale it if asked to.

    Standardising divides by the standard deviation about the mean, with or
    without an intercept, and leaves a constant column unscaled.
    """
    n, d = data.X.shape
    standardize = as_flag(standardize, "standardize")
    if as_flag(intercept, "intercept"):
        X, x_mean, norms = subtract_means(data.X)
        column, (y_mean,), _ = subtract_means(data.y[:, np.newaxis])
        y, spread = column[:, 0], norms
    else:
        X, x_mean, norms = np.array(data.X), np.zeros(d), column_norms(data.X)
        y, y_mean = np.array(data.y), 0.0
        spread = subtract_means(X)[2] if standardize else norms
    require_resolvable(X, norms)
    scale = np.ones(d)
    if standardize:
        scale = standard_deviations(spread, n)
        X /= scale
    return Centered(
        X=X, y=y, norms=norms / scale, x_mean=x_mean, y_mean=float(y_mean), scale=scale
    )


def subtract_means(X: Matrix) -> tuple[Matrix, Vector, Vector]:
    """Return the centred columns, their means, and their lengths once centred."""
    n = len(X)
    mean = np.ones(n) @ X / n
    centered = X - mean
    norms = column_norms(centered)
    # A mean far larger than the spread leaves its rounding error in the column.
    # Measuring from the first row instead is exact, and zeroes a constant column.
    offset = norms < 1e-2 * n**0.5 * np.abs(mean)
    if offset.any():
        first = X[0, offset]
        shifted = X[:, offset]  # a copy
        shifted -= first
        rest = np.ones(n) @ shifted / n
        shifted -= rest
        centered[:, offset], mean[offset] = shifted, first + rest
        norms[offset] = column_norms(shifted)
    return centered, mean, norms


def column_norms(X: Matrix) -> Vector:
    """Return the length of each column, with no temporary the size of X."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", X, X)))


def standard_deviations(norms: Vector, n: int) -> Vector:
    """Turn centred columns' lengths into divisors: 1 for a constant column."""
    return np.where(norms > 0, norms / n**0.5, 1.0)


def require_resolvable(X: Matrix, norms: Vector) -> None:
    """Refuse a column so small that its squares vanish and it looks constant."""
    tiny = norms < SMALLEST
    if tiny.any() and X[:, tiny].any():
        column = np.flatnonzero(tiny)[X[:, tiny].any(axis=0)][0]
        raise ValueError(
            f"X varies by less than {SMALLEST:.0e} in column {column}, "
            "which is outside the supported range: change its units"
        )
