"""The lasso and the elastic net on columns of unit length, and when a fit is optimal.

The problem is to minimise ‖y − Xw‖² + λ Σ (priceⱼ·abs(wⱼ) + ridgeⱼ·wⱼ²). Call
cⱼ = xⱼᵀ(y − Xw) − λ·ridgeⱼ·wⱼ column j's *correlation*. A fit is optimal just if

- cⱼ = (λ/2)·priceⱼ·sign(wⱼ) for each wⱼ ≠ 0, and
- abs(cⱼ) ≤ (λ/2)·priceⱼ for each wⱼ = 0.

These involve the data only through XᵀX and Xᵀy. So tall data are first replaced by the
triangular factor of [X y], which has the same products and at most d + 1 rows.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import EPSILON, Mask, Matrix, Vector, row_blocks
from riskmin.numerics.centering import column_norms
from riskmin.numerics.cholesky import factor_rows
from riskmin.numerics.design import Design
from riskmin.numerics.tolerances import OVERWHELMING, ROUNDING

# Under a price within this multiple of rounding, every column would seem to tie.
RESOLVED_PRICE = 1e6


@dataclass(frozen=True, eq=False)
class UnitProblem:
    """A problem with no intercept, on columns of length one or zero.

    Attributes
    ----------
    columns : ndarray of shape (d, m)
        Xᵀ.
    y : ndarray of shape (m,)
        The targets.
    prices : ndarray of shape (d,)
        The penalty per unit of each coefficient, as a multiple of λ.
    ridges : ndarray of shape (d,), or None
        Likewise per unit of its square; None for the lasso.
    """

    columns: Matrix
    y: Vector
    prices: Vector
    ridges: Vector | None = None

    @cached_property
    def xy(self) -> Vector:
        """Xᵀy, the correlations at w = 0."""
        return self.columns @ self.y

    @cached_property
    def lam_max(self) -> float:
        """The least λ at which w = 0 meets the second condition."""
        return float(2 * (np.abs(self.xy) / self.prices).max())

    @cached_property
    def noise(self) -> float:
        """The size below which a correlation or a coefficient may be only rounding."""
        return ROUNDING * math.sqrt(self.y @ self.y)

    @property
    def least_coef(self) -> float:
        """The size that any column earns by entering; a smaller coefficient is 0."""
        return self.noise / 4

    def ridges_at(self, lams: Vector) -> Matrix:
        """Return λ·ridge, a row for each λ."""
        assert self.ridges is not None
        return np.minimum(np.outer(lams, self.ridges), OVERWHELMING)

    def correlations(self, coefs: Matrix) -> Matrix:
        """Return Xᵀ(y − Xw) for each row w of ``coefs``."""
        used = coefs.any(axis=0)
        return (self.y - coefs[:, used] @ self.columns[used]) @ self.columns.T

    def optimal(self, coefs: Matrix, correlations: Matrix, lams: Vector) -> Mask:
        """Tell which rows of ``coefs`` meet both conditions."""
        limits, slack = lams[:, np.newaxis] / 2 * self.prices, self._slack(coefs)
        if self.ridges is not None:
            # A ridge lengthens its column, and the rounding errors with it.
            ridges = self.ridges_at(lams)
            correlations = correlations - ridges * coefs
            slack = slack * np.sqrt(1 + ridges)
        excess = np.abs(correlations) - limits
        mismatch = np.abs(correlations - np.copysign(limits, coefs))
        return np.asarray((np.where(coefs == 0, excess, mismatch) <= slack).all(axis=1))

    def may_tie(self, coefs: Matrix, correlations: Matrix, lams: Vector) -> Mask:
        """Tell which optima leave out a column that is exactly worth its price.

        Only then can there be a second optimum, and never under a ridge.
        """
        if self.ridges is not None:
            return np.zeros(len(lams), dtype=bool)
        limits, slack = lams[:, np.newaxis] / 2 * self.prices, self._slack(coefs)
        borderline = (coefs == 0) & (np.abs(correlations) >= limits - slack)
        borderline &= limits > RESOLVED_PRICE * slack
        return np.asarray(borderline.any(axis=1) & coefs.any(axis=1))

    def _slack(self, coefs: Matrix) -> Matrix:
        # y − Xw is a sum, and its rounding error grows with the size of the terms.
        sizes = np.abs(coefs).sum(axis=1, keepdims=True)
        return np.asarray(2 * (self.noise + ROUNDING * sizes))


def on_unit_columns(design: Design, ridge: float) -> tuple[UnitProblem, Vector]:
    """Pose λ(‖w‖₁ + ridge·‖w‖²), and return what each column was divided by.

    No tolerance then depends on their units. A long column needs only a small
    coefficient, so its price is one over its length.
    """
    columns, y = _few_rows(design)
    lengths = column_norms(columns.T)
    lengths[lengths == 0] = 1
    columns /= lengths[:, np.newaxis]
    if not ridge:
        return UnitProblem(columns, y, 1 / lengths), lengths
    with np.errstate(over="ignore"):  # ridges_at caps them
        return UnitProblem(columns, y, 1 / lengths, ridge / lengths**2), lengths


def _few_rows(design: Design) -> tuple[Matrix, Vector]:
    """Return new arrays Xᵀ and y, or stand-ins with fewer rows but equal products."""
    if factor := design.factor:
        unexplained = math.sqrt(max(design.products[-1, -1] - factor.z @ factor.z, 0))
        columns = np.zeros((design.d, len(factor.z) + 1))
        columns[:, :-1] = factor.R.T
        return columns, np.concatenate([factor.z, [unexplained]])
    centered = design.center()
    X, y = centered.X, centered.y
    if not design.tall:
        return X.T, y
    runs = row_blocks(*X.shape, least=4 * design.d)
    R = factor_rows((np.column_stack([X[run], y[run]]) for run in runs), design.d + 1)
    if np.max(design.precision) > EPSILON:
        # A narrow type's rounding is large enough to be fitted, so take it out.
        found = design.dependence
        R[:, found.redundant] = R[:, found.keep] @ found.combination
    return R[:, :-1].T, R[:, -1]
