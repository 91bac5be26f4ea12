"""Logistic regression: the log loss, with an optional ℓ2 penalty."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.inputs.arrays import Matrix
from riskmin.linear.fitting import fit
from riskmin.linear.result import ClassifierFit
from riskmin.penalties import L2


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LogisticFit(ClassifierFit):
    """A fitted classifier: xᵀw + b is the log odds of ``classes[1]``.

    ``predict`` gives the more probable label; ``classes[0]`` at a tie.

    Attributes
    ----------
    classes : ndarray of shape (2,)
        The two labels, in sorted order.
    """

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
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> LogisticFit:
    """Minimise Σ sᵢ·log(1 + exp(−y(xᵀw + b))) + λ‖w‖², for labels y = ±1.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features.
    y : array_like of shape (n,)
        Labels that take any two values. The one that sorts last is +1.
    lam : float, default 0
        The penalty λ ≥ 0; scikit-learn's ``C`` is 1/(2λ). At 0 the fit is the maximum
        likelihood estimate, and comes with standard errors.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row, in the standard errors too.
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
    SeparationError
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
    fitted = fit(
        X,
        y,
        losses.log,
        L2(lam),
        weights=weights,
        intercept=intercept,
        standardize=standardize,
    )
    return cast(LogisticFit, fitted)
