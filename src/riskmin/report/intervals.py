"""Intervals for coefficients, and which of them stand clear of zero."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from riskmin.inputs.arrays import Indices, Matrix, Vector, row_blocks
from riskmin.numerics.centering import Centered
from riskmin.numerics.dependence import Dependence
from riskmin.report.comparison import LEVEL


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Weights with their uncertainty, which is NaN where the data cannot give it.

    Attributes
    ----------
    estimate, stderr, freedom : ndarray of shape (d,)
        Each weight, its standard error, and the degrees of freedom of that error.
    """

    estimate: Vector
    stderr: Vector
    freedom: Vector

    @property
    def intervals(self) -> Matrix:
        """The two ends of each weight's own 95% interval, of shape (d, 2)."""
        margin = stdtrit(self.freedom, (1 + LEVEL) / 2) * self.stderr
        return np.column_stack([self.estimate - margin, self.estimate + margin])

    @property
    def clear(self) -> Indices:
        """The weights that differ from zero by Bonferroni's rule, the surest first."""
        t = np.abs(self.estimate) / self.stderr
        p = 2 * stdtr(self.freedom, -t)
        order = np.lexsort((-t, p))
        return order[p[order] < (1 - LEVEL) / len(p)]


def without_intervals(estimate: Vector) -> Coefficients:
    """Wrap weights whose uncertainty is unknown."""
    return Coefficients(estimate, *np.full((2, len(estimate)), np.nan))


def sandwich(
    coef: Vector, residuals: Vector, centered: Centered, dependence: Dependence
) -> Coefficients:
    """Give least-squares weights HC3 errors, which let each row have its own spread.

    A weight is Σ aᵢyᵢ, so its variance is Σ aᵢ²σᵢ², and σᵢ is estimated by row i's
    leave-one-out residual. Only the rows with a large aᵢ inform that sum, so the
    degrees of freedom count those: (Σ aᵢ²)²/Σ aᵢ⁴ − 1. A rare category has few.
    """
    keep, n = dependence.keep, len(residuals)
    spare = n - 1 - len(keep)
    if spare < 1 or not residuals.any():
        return without_intervals(coef)
    X = centered.X[:, keep]
    root = np.linalg.inv(np.linalg.qr(X, mode="r"))
    variance, second, fourth, unchecked = np.zeros((4, len(keep)))
    for rows in row_blocks(*X.shape):
        Q = X[rows] @ root
        slack = 1 - 1 / n - (Q**2).sum(axis=1)
        squares = (Q @ root.T) ** 2
        # The fit passes through a row of leverage 1, which hides that row's spread.
        pinned = slack < 1e-8
        variance += (residuals[rows] / np.where(pinned, np.inf, slack)) ** 2 @ squares
        second += squares.sum(axis=0)
        fourth += (squares**2).sum(axis=0)
        unchecked += squares[pinned].sum(axis=0)

    known = (unchecked < 1e-8 * second) & (variance > 0)
    stderr, freedom = np.full((2, len(coef)), np.nan)
    stderr[keep] = np.where(known, variance**0.5 / centered.scale[keep], np.nan)
    stderr[dependence.involved] = np.nan
    freedom[keep] = np.clip(second**2 / fourth - 1, 1, spare)
    return Coefficients(coef, stderr, freedom)
