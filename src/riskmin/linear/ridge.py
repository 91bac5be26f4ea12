"""Ridge regression, at one λ or along a grid."""

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.linear.fitting import fit, fit_path
from riskmin.linear.result import Fit, Path
from riskmin.penalties import L2


def ridge(
    X: ArrayLike,
    y: ArrayLike,
    lam: float,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Fit:
    """Minimise ‖y − Xw − b‖² + λ‖w‖².

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lam : float
        The penalty λ ≥ 0, which is scikit-learn's ``alpha``. Zero gives the limit
        as λ → 0: the least-squares fit of least norm.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        The coefficients are in the original units either way.

    Returns
    -------
    Fit
        The estimates.

    Warns
    -----
    DependentColumnsWarning
        If λ is zero and many weights fit equally well.

    Examples
    --------
    >>> import riskmin as rm
    >>> X = [[1, 2], [2, 1], [3, 4], [4, 3], [5, 6], [6, 5]]
    >>> rm.ridge(X, [3, 2, 8, 7, 14, 11], lam=6)
    Ridge, λ = 6
    term       estimate
    ---------  --------
    intercept  0.131579
    x0         0.774854
    x1          1.33041
    """
    return fit(
        X,
        y,
        losses.squared,
        L2(lam),
        weights=weights,
        intercept=intercept,
        standardize=standardize,
    )


def ridge_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """Minimise ‖y − Xw − b‖² + λ‖w‖² for many λ, at about the cost of one.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lams : array_like of shape (k,), optional
        The penalties, in any order. By default 100 decreasing values, from one that
        leaves almost nothing of any weight to one that changes almost nothing.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        The coefficients are in the original units either way.

    Returns
    -------
    Path
        One fit per λ, in the order of ``lams``.

    Examples
    --------
    >>> import riskmin as rm
    >>> path = rm.ridge_path([0, 1, 2, 3], [1, 3, 4, 8], [0, 5, 50])
    >>> path.coefs.round(6).ravel()
    array([2.2, 1.1, 0.2])
    """
    return fit_path(
        X,
        y,
        losses.squared,
        L2(),
        lams,
        weights=weights,
        intercept=intercept,
        standardize=standardize,
    )
