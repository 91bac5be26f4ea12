"""Quantile regression (Koenker and Bassett, "Regression quantiles", 1978)."""

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.linear.fitting import fit
from riskmin.linear.result import Fit


def quantile(
    X: ArrayLike,
    y: ArrayLike,
    tau: float,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
) -> Fit:
    """Minimise Σ max(τr, (τ − 1)r), the pinball loss of the residuals r = y − Xw − b.

    This fits the τ-quantile of y given x: about a share τ of the rows lie below it.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    tau : float
        The level τ, strictly between 0 and 1. One half gives ``least_absolute``.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether to fit b, or hold it at zero.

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
    fit : Given ``losses.Pinball(tau)``, adds the penalty ``L1`` or ``L2``.

    Examples
    --------
    >>> import riskmin as rm
    >>> x, y = [0, 0, 0, 1, 1, 1], [1, 2, 3, 2, 5, 8]
    >>> [rm.quantile(x, y, tau).coef.round(6).item() for tau in (0.1, 0.5, 0.9)]
    [1.0, 3.0, 5.0]
    """
    return fit(X, y, losses.Pinball(tau), weights=weights, intercept=intercept)
