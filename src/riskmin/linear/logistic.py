"""Logistic regression, with an optional ℓ2 penalty."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin import losses
from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Matrix, Vector, as_flag, as_nonnegative
from riskmin.inputs.data import Data, check_labelled_data
from riskmin.linear.result import Fit
from riskmin.numerics.centering import column_norms
from riskmin.numerics.dependence import Dependence
from riskmin.numerics.design import Design
from riskmin.numerics.row_space import row_space
from riskmin.penalties import L2
from riskmin.solvers.smooth.newton import Solution, solve
from riskmin.solvers.smooth.objective import Curvature, Problem
from riskmin.solvers.smooth.separation import is_separated, separation_error


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LogisticFit(Fit):
    """A fitted classifier: xᵀw + b is the log odds of ``classes[1]``.

    Attributes
    ----------
    classes : ndarray of shape (2,)
        The two labels, in sorted order.
    """

    classes: NDArray[Any]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the more probable label for each row; ``classes[0]`` at a tie."""
        return self.classes[(self.linear_predictor(X) > 0).astype(np.intp)]

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return probabilities of shape (m, 2), in the order of ``classes``."""
        return losses.sigmoid(np.outer(self.linear_predictor(X), [-1, 1]))

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        """Return their logarithms, finite even where a probability rounds to 0."""
        return -losses.log(np.outer(self.linear_predictor(X), [-1, 1]))


def logistic(
    X: ArrayLike,
    y: ArrayLike,
    lam: float = 0.0,
    *,
    intercept: bool = True,
    standardize: bool = False,
) -> LogisticFit:
    """Minimise Σ log(1 + exp(−y(xᵀw + b))) + λ‖w‖², the labels read as −1 and +1.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features.
    y : array_like of shape (n,)
        Labels that take any two values. The one that sorts last is +1.
    lam : float, default 0
        The penalty λ ≥ 0; scikit-learn's ``C`` is 1/(2λ). At 0 the fit is the maximum
        likelihood estimate, and comes with standard errors.
    intercept : bool, default True
        Whether to fit b, which is never penalised.
    standardize : bool, default False
        Whether the penalty applies to columns scaled to unit standard deviation. The
        coefficients come back in the original units either way.

    Returns
    -------
    LogisticFit
        With ``coef``, ``intercept``, ``classes``, ``predict`` and ``predict_proba``.

    Raises
    ------
    ValueError
        If a hyperplane separates the classes, even with some rows lying on it, and λ
        is 0 or so small that it is lost in rounding.

    Warns
    -----
    DependentColumnsWarning
        If λ = 0 and columns are constant or dependent. The weights are then the ones
        of least norm, and those that the data leave open have a NaN standard error.

    Notes
    -----
    The method is Newton's, with a line search that lengthens or shortens the steps. On
    large data a Hessian serves for several quasi-Newton steps, and the first comes
    from a sample of the rows. With more columns than rows, the fit is made in the span
    of the rows.

    When the classes are separated but for rows on the hyperplane, only the penalty
    limits the weights, and their relative error is up to about 1e-17/λ for columns of
    size 1. A fit that would keep fewer than three digits is refused.

    Examples
    --------
    >>> import riskmin as rm
    >>> hours = [1, 2, 3, 4, 5, 6]
    >>> fit = rm.logistic(hours, ["fail", "fail", "pass", "fail", "pass", "pass"])
    >>> fit.coef.round(3), round(fit.intercept, 3)
    (array([1.214]), -4.249)
    >>> fit.predict([2, 5]).tolist()
    ['fail', 'pass']
    >>> fit.predict_proba([5]).round(2)
    array([[0.14, 0.86]])
    """
    data, classes = check_labelled_data(X, y)
    lam = as_nonnegative(lam, "lam")
    fitter = LogisticFitter(data, lam, intercept=intercept, standardize=standardize)
    return fitter.fit(lam, classes)


class LogisticFitter:
    """Training rows, prepared once for fits at any λ from ``smallest_lam`` up.

    Each fit starts from the one before it.
    """

    def __init__(
        self, data: Data, smallest_lam: float, *, intercept: bool, standardize: bool
    ) -> None:
        self.data = data
        self.intercept = as_flag(intercept, "intercept")
        self.standardize = as_flag(standardize, "standardize")
        self.design = Design(data, intercept=intercept, standardize=standardize)
        self.space = row_space(self.design, smallest_lam)
        self.rows = self.space.matrix
        self.rows *= data.y[:, np.newaxis]
        self.latest: Solution | None = None

    def coefficients(self, lam: float) -> tuple[Vector, float]:
        """Return w and b, in the units of the data."""
        theta = self._solve(lam).theta
        coef = self.space.expand(theta[1:]) / self.design.scale
        return coef, float(theta[0] - coef @ self.space.origin)

    def fit(self, lam: float, classes: NDArray[Any]) -> LogisticFit:
        """Return the whole result, with standard errors if λ = 0."""
        coef, intercept = self.coefficients(lam)
        stderr, intercept_stderr = None, None
        if lam == 0:
            self._dependence.warn(self.data.names)
            stderr, intercept_stderr = self._standard_errors()
        return LogisticFit(
            model="Logistic regression",
            coef=coef,
            intercept=intercept,
            names=self.data.names,
            penalty=L2(lam),
            stderr=stderr,
            intercept_stderr=intercept_stderr,
            classes=classes,
        )

    @cached_property
    def _dependence(self) -> Dependence:
        if self.space.independent:
            return Dependence.none(self.design.d)
        return self.design.dependence

    def _solve(self, lam: float) -> Solution:
        problem = Problem(self.rows, lam, self.intercept)
        # With no penalty, a long search usually means that there is nothing to find.
        for patient in [True] if lam else [False, True]:
            solution = solve(problem, self.latest, patient=patient)
            doubtful = not solution.converged or (lam == 0 and solution.may_be_runaway)
            if doubtful and self._is_separated(solution.margins):
                raise separation_error(lam)
            if solution.converged:
                self.latest = solution
                return solution
        raise ConvergenceError(
            "logistic regression did not converge: rounding error hides the "
            "minimum. Look for extreme values in X, or use a larger lam."
        )

    def _is_separated(self, margins: Vector) -> bool:
        if margins.min() > 1:
            return True
        # The data's own columns keep the exact ties that a change of basis blurs.
        redundant = self._dependence.redundant
        rows = self.design.matrix()
        rows *= self.data.y[:, np.newaxis]
        rows[:, 1 + redundant] = 0
        return is_separated(rows, margins)

    def _standard_errors(self) -> tuple[Vector, float | None]:
        """Read the standard errors of w and b off the inverse Hessian."""
        assert self.latest is not None
        space = self.space
        problem = Problem(self.rows, 0.0, self.intercept)
        root = Curvature(problem, self.latest.margins).inverse_root()
        coef_root = space.expand(root[1:]) / self.design.scale[:, np.newaxis]
        stderr = column_norms(coef_root.T)
        intercept_stderr = math.hypot(*(root[0] - space.origin @ coef_root))
        if self._dependence.redundant.size:
            stderr[self._dependence.involved] = np.nan
            if self.design.undetermined[0]:
                intercept_stderr = np.nan
        return stderr, intercept_stderr if self.intercept else None
