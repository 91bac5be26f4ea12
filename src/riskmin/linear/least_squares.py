"""Ordinary least squares."""

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.linear.fitting import fit
from riskmin.linear.result import Fit


def least_squares(
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
) -> Fit:
    """Minimise ‖y − Xw − b‖².

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether to fit b, or hold it at zero.

    Returns
    -------
    Fit
        The estimates, with their standard errors under independent noise of constant
        variance. These are ``None`` when no rows are left over to estimate that
        variance, and NaN for an estimate that the data do not determine. With
        weights they are those of R's ``lm``: row i has variance σ²/sᵢ.

    Warns
    -----
    DependentColumnsWarning
        If many weights fit equally well, as they do when d ≥ n. The result is then
        the one with the least ‖w‖, the intercept not counted.

    See Also
    --------
    robust_errors : Standard errors that let each row have its own variance.

    Notes
    -----
    The normal equations are solved by Cholesky's factorisation. If an estimate of
    the rounding error says that they may have lost too much, the fit is redone by QR
    and refined in extra precision.

    Examples
    --------
    >>> import riskmin as rm
    >>> fit = rm.least_squares([[0, 1], [1, 0], [2, 1], [3, 0]], [4, 3, 8, 7])
    >>> round(fit.intercept, 6), fit.coef.round(6)
    (1.0, array([2., 3.]))
    """
    return fit(X, y, losses.squared, weights=weights, intercept=intercept)
