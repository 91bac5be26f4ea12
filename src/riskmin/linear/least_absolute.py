"""Least absolute deviations: the fit that Laplace noise calls for."""

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.linear.fitting import fit
from riskmin.linear.result import Fit


def least_absolute(
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
) -> Fit:
    """Minimise ``Σ|y − Xw − b|``, the sum of the absolute residuals.

    This fits the median of y given x, as least squares fits the mean. Moving an
    outlier in y further out does not change it.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features. A flat sequence is one column.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether to fit b; otherwise it is 0.

    Returns
    -------
    Fit
        An exact minimiser, which passes through at least as many rows as it has
        independent parameters. Where several such fits tie, it is one of them.

    Warns
    -----
    DependentColumnsWarning
        If columns are constant or linearly dependent. Of the weights that make the
        same predictions, those of least norm are returned.

    See Also
    --------
    huber : Squared loss for small residuals and absolute loss for large ones.
    quantile : Any other quantile of y given x.

    Notes
    -----
    The simplex method finds the fit, on larger data from a start that an
    interior-point method provides. The conditions for a minimum are checked against
    the data before the fit is returned.

    Examples
    --------
    >>> import riskmin as rm
    >>> fit = rm.least_absolute([1, 2, 3, 4, 5], [3, 5, 7, 90, 11])
    >>> round(fit.intercept, 6), fit.coef.round(6)
    (1.0, array([2.]))
    """
    return fit(X, y, losses.absolute, weights=weights, intercept=intercept)
