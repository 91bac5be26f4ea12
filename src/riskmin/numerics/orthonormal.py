"""A regression on independent columns, beside an orthonormal basis for their span."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import EPSILON, Matrix, Vector, row_blocks
from riskmin.inputs.data import SMALLEST
from riskmin.numerics.centering import middle, typical_size
from riskmin.numerics.cholesky import cholesky, invert_triangle, weighted_gram
from riskmin.numerics.dependence import (
    FACTORING_ERROR,
    Dependence,
    clearly_independent,
    rounding_noise,
)
from riskmin.numerics.design import Design

# However ill-conditioned the columns, a relative error above this is not excused.
LARGEST_NOISE = 1e-6
# A column this long keeps clear of underflow, however much centring takes off it.
SAFE_LENGTH = 1e6 * SMALLEST


@dataclass(frozen=True, eq=False)
class Regression:
    """Targets y, to be fitted by Aθ."""

    A: Matrix
    y: Vector

    @cached_property
    def y_size(self) -> float:
        """The size of a typical nonzero target; 1 if there is none."""
        return typical_size(self.y) or 1.0

    def residuals(self, theta: Vector) -> Vector:
        """Return y − Aθ."""
        return np.asarray(self.y - self.A.dot(theta))

    def rounding(self, theta: Vector) -> Vector:
        """Estimate the rounding error in each residual."""
        sizes = np.abs(self.y)
        for rows in row_blocks(*self.A.shape):
            sizes[rows] += np.abs(self.A[rows]) @ np.abs(theta)
        return np.asarray(EPSILON * sizes)


@dataclass(frozen=True, eq=False)
class Orthonormal(Regression):
    """A regression whose columns A are independent, with coordinates z for θ.

    Solvers search in z, where units and correlations have vanished. Their answers are
    checked against A, which keeps the data's own digits.

    Attributes
    ----------
    Q : ndarray of shape (n, p)
        ``A @ to_theta``, whose columns are orthonormal, under any weights given.
    to_theta : ndarray of shape (p, p)
        Turns z into θ, so that Qz = Aθ.
    noise : float
        The relative rounding error in Q.
    """

    Q: Matrix
    to_theta: Matrix
    noise: float


def orthonormalise(
    A: Matrix, y: Vector, weights: Vector | None = None, gram: Matrix | None = None
) -> Orthonormal:
    """Find the basis, from the weighted ``gram`` = AᵀSA if that is accurate."""
    gram = _gram(A, weights) if gram is None else gram
    if clearly_independent(gram, np.zeros(len(gram))):
        return _with_factor(A, y, gram, cholesky(gram))
    rows = A if weights is None else A * np.sqrt(weights)[:, np.newaxis]
    return _with_factor(A, y, gram, np.asarray(np.linalg.qr(rows, mode="r")))


def middle_target(design: Design) -> float:
    """Return the value to measure y from: zero, without an intercept.

    Subtracting a mean would smear the rounding error of one outlier over all rows.
    """
    return float(middle(design.data.y)) if design.intercept else 0.0


class IndependentColumns:
    """The intercept, if any, and the columns of a design that span all the others.

    Attributes
    ----------
    regression : Orthonormal
        Those columns of ``design.matrix()``, and y less its middle value.
    dependence : Dependence
        Which columns were kept.
    """

    def __init__(self, design: Design, weights: Vector | None = None) -> None:
        self._design, self._y_origin = design, middle_target(design)
        first, y = int(not design.intercept), design.data.y - self._y_origin
        A = np.ascontiguousarray(design.matrix()[:, first:])
        gram = _gram(A, weights) if design.tall else None
        if gram is not None and self._stands_clear(gram):
            self.dependence = Dependence.none(design.d)
            self.regression = _with_factor(A, y, gram, cholesky(gram))
            return
        self.dependence = design.dependence
        kept = np.append(0, 1 + self.dependence.keep)[first:] - first
        gram = None if gram is None else gram[np.ix_(kept, kept)]
        self.regression = orthonormalise(A.take(kept, axis=1), y, weights, gram)

    def restore(self, theta: Vector) -> tuple[Vector, float]:
        """Turn θ into the w of least norm and its b, in the data's own units."""
        design, keep = self._design, self.dependence.keep
        coef, b = np.zeros(design.d), theta[0] if design.intercept else 0.0
        coef[keep] = theta[int(design.intercept) :]
        coef, b = design.restore(coef, b + self._y_origin)
        if self.dependence.redundant.size:
            return design.spread(coef[keep], float(b))
        return coef, float(b)

    def _stands_clear(self, gram: Matrix) -> bool:
        """Tell from AᵀA alone that no column is dependent, or too small to resolve."""
        design, norms = self._design, np.sqrt(gram.diagonal())
        offsets = design.n**0.5 * design.origin / design.scale
        noise = np.zeros(len(gram))
        noise[-design.d :] = rounding_noise(
            design.n, norms[-design.d :], offsets, design.precision
        )
        return norms.min() > SAFE_LENGTH and clearly_independent(gram, noise)


def _gram(A: Matrix, weights: Vector | None) -> Matrix:
    return A.T @ A if weights is None else weighted_gram(A, weights)


def _with_factor(A: Matrix, y: Vector, gram: Matrix, R: Matrix) -> Orthonormal:
    to_theta = invert_triangle(R)
    condition = (np.sqrt(gram.diagonal()) @ np.abs(to_theta)).max(initial=1)
    noise = min(FACTORING_ERROR * float(condition), LARGEST_NOISE)
    return Orthonormal(A, y, A @ to_theta, to_theta, noise)
