"""The form in which the L1 and Huber solvers see the data."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import EPSILON, Mask, Matrix, Vector, as_flag, row_blocks
from riskmin.inputs.data import SMALLEST, Data
from riskmin.numerics.centering import center
from riskmin.numerics.cholesky import cholesky, invert_triangle
from riskmin.numerics.dependence import (
    Dependence,
    clearly_independent,
    find_dependence,
    rounding_noise,
)
from riskmin.numerics.moments import typical_row


@dataclass(frozen=True, eq=False)
class RobustProblem:
    """The regression of y on independent columns A, the intercept's among them.

    Solvers search in the coordinates z of Q, where units and correlations have
    vanished. Their answers are checked against A, which keeps the data's own digits.

    Attributes
    ----------
    A : ndarray of shape (n, p)
        The independent columns less ``x_origin``, then ones if there is an intercept.
    y : ndarray of shape (n,)
        The targets less ``y_origin``.
    Q : ndarray of shape (n, p)
        Orthonormal columns with the same span, ``A @ to_weights``.
    to_weights : ndarray of shape (p, p)
        Turns coordinates z into weights w, so that Qz = Aw.
    noise : float
        The relative rounding error in Q.
    y_size : float
        The size of a typical nonzero entry of ``y``; 1 if there is none.
    x_origin : ndarray of shape (d,)
        A middle value of each column of X; zeros with no intercept.
    y_origin : float
        A middle target; zero with no intercept.
    x_mean : ndarray of shape (d,)
        The mean of each column of X; zeros with no intercept.
    dependence : Dependence
        Which columns of X were kept.
    """

    A: Matrix
    y: Vector
    Q: Matrix
    to_weights: Matrix
    noise: float
    y_size: float
    x_origin: Vector
    y_origin: float
    x_mean: Vector
    dependence: Dependence

    def residuals(self, weights: Vector) -> Vector:
        """Return y − Aw."""
        return np.asarray(self.y - self.A.dot(weights))

    def rounding(self, weights: Vector) -> Vector:
        """Estimate the rounding error in each residual."""
        sizes = np.abs(self.y)
        for rows in row_blocks(*self.A.shape):
            sizes[rows] += np.abs(self.A[rows]) @ np.abs(weights)
        return np.asarray(EPSILON * sizes)

    def restore(self, weights: Vector) -> tuple[Vector, float]:
        """Turn weights on A into coefficients of least norm, and an intercept."""
        keep = self.dependence.keep
        kept, offset = weights[: len(keep)], weights[len(keep) :]
        coef = self.dependence.minimum_norm(kept)
        intercept = self.y_origin - kept @ self.x_origin[keep] + offset.sum()
        # Spreading the weights shifts all predictions alike: undo that at the mean.
        shift = coef.copy()
        shift[keep] -= kept
        return coef, float(intercept - shift @ self.x_mean)


def robust_problem(data: Data, *, intercept: bool) -> RobustProblem:
    """Drop the dependent columns, shift the origin, and orthonormalise."""
    n, d = data.X.shape
    intercept = as_flag(intercept, "intercept")
    # Subtracting a mean would smear the rounding error of one outlier over all rows.
    x_origin, y_origin = np.zeros(d), 0.0
    if intercept:
        x_origin, y_origin = typical_row(data)[:-1], float(middle(data.y))
    y = data.y - y_origin
    y_size = typical_size(y) or 1.0

    A = _design(data.X, x_origin, intercept) if d < n else None
    if A is not None and _stands_clear(gram := A.T @ A, x_origin, n):
        dependence = Dependence.none(d)
        x_mean = x_origin + gram[-1, :d] / n if intercept else x_origin
        R = cholesky(gram)
    else:
        del A  # as large as X
        dependence, x_mean = _look_closely(data, intercept)
        A = _design(data.X[:, dependence.keep], x_origin[dependence.keep], intercept)
        gram = A.T @ A
        if clearly_independent(gram, np.zeros(len(gram))):
            R = cholesky(gram)
        else:
            R = np.asarray(np.linalg.qr(A, mode="r"))
    to_weights = invert_triangle(R)
    condition = (np.sqrt(gram.diagonal()) @ np.abs(to_weights)).max(initial=1)
    noise = min(8 * EPSILON * float(condition), 1e-6)
    Q = A @ to_weights
    return RobustProblem(
        A, y, Q, to_weights, noise, y_size, x_origin, y_origin, x_mean, dependence
    )


def _design(X: Matrix, origin: Vector, intercept: bool) -> Matrix:
    n, d = X.shape
    A = np.empty((n, d + intercept))
    A[:, d:] = 1
    np.subtract(X, origin, out=A[:, :d])
    return A


def _stands_clear(gram: Matrix, x_origin: Vector, n: int) -> bool:
    """Tell from AᵀA alone that no column is dependent, or too small to resolve."""
    norms, origin = np.sqrt(gram.diagonal()), np.zeros(len(gram))
    origin[: len(x_origin)] = x_origin
    noise = rounding_noise(n, norms, origin)
    return norms.min() > 1e6 * SMALLEST and clearly_independent(gram, noise)


def _look_closely(data: Data, intercept: bool) -> tuple[Dependence, Vector]:
    """Return the dependence among the columns, and their means."""
    centered = center(data, intercept=intercept)
    return find_dependence(centered), centered.x_mean


def weighted_gram(A: Matrix, weights: Vector | Mask) -> Matrix:
    """Return Σ weightsᵢ·aᵢaᵢᵀ for weights ≥ 0, at no cost for rows of weight 0.

    A mask stands for weights of 0 and 1.
    """
    if A.size <= 4096:  # so small that picking out the rows costs more than it saves
        return np.asarray((A.T * weights).dot(A))
    p = A.shape[1]
    used = weights.nonzero()[0]
    gram = np.zeros((p, p))
    for block in row_blocks(len(used), p, least=1024):
        rows = A.take(used[block], axis=0)
        if weights.dtype != bool:
            rows *= np.sqrt(weights[used[block]])[:, np.newaxis]
        gram += rows.T @ rows
    return gram


def middle(values: Matrix) -> Vector:
    """Return each column's middle value: a median that is one of the values."""
    half = len(values) // 2
    return np.asarray(np.partition(values, half, axis=0)[half])


def typical_size(values: Vector) -> float:
    """Return the middle magnitude of the nonzero values, or 0 if there are none."""
    sizes = np.abs(values[values != 0])
    return float(middle(sizes)) if sizes.size else 0.0
