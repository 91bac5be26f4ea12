"""Intervals for coefficients, and which of them stand clear of zero."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.linear.result import Fit
from riskmin.linear.robust_errors import robust_errors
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


def sandwich(fit: Fit, X: Matrix, y: Vector) -> Coefficients:
    """Give a fit's weights HC3 errors, which let each row have its own spread."""
    errors = robust_errors(fit, X, y)
    return Coefficients(fit.coef, errors.stderr, errors.freedom)
