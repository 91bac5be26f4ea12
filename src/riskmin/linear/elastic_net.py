"""The elastic net: the penalties of the lasso and of ridge, together."""

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.linear.fitting import fit
from riskmin.linear.result import Fit
from riskmin.penalties import ElasticNet


def elastic_net(
    X: ArrayLike,
    y: ArrayLike,
    l1: float,
    l2: float,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Fit:
    """Minimise ‖y − Xw − b‖² + l1·‖w‖₁ + l2·‖w‖².

    Like the lasso, this leaves columns out. Like ridge, it has just one minimiser, and
    gives similar columns similar weights where the lasso would pick one of them.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    l1, l2 : float
        The two strengths, each 0 or more. scikit-learn's ``alpha`` is (l1/2 + l2)/n,
        and its ``l1_ratio`` is l1/(l1 + 2·l2).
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
        The estimates. A column that is left out has a weight of exactly zero.

    See Also
    --------
    fit_path, fit_cv : Given ``ElasticNet(l1, l2)``, fit or choose among its multiples.

    Examples
    --------
    >>> import riskmin as rm
    >>> X = [[1, 1, 0], [2, 2, 1], [3, 3, 1], [4, 4, 0]]
    >>> rm.elastic_net(X, [2, 4, 6, 8], l1=2, l2=2).coef.round(6)
    array([0.75, 0.75, 0.  ])
    """
    return fit(
        X,
        y,
        losses.squared,
        ElasticNet(l1, l2),
        weights=weights,
        intercept=intercept,
        standardize=standardize,
    )
