"""Poisson regression: the Poisson loss, with an optional ℓ2 penalty."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.inputs.arrays import Array, Vector
from riskmin.inputs.data import check_new_offset
from riskmin.linear.fitting import fit
from riskmin.linear.result import Fit
from riskmin.penalties import L2


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PoissonFit(Fit):
    """A fitted model of counts: xᵀw + b, plus any offset, is the log of the mean."""

    def predict(self, X: ArrayLike, offset: ArrayLike | None = None) -> Vector:
        """Return each row's mean count; with no offset, that per unit of exposure."""
        scores = self.linear_predictor(X) + check_new_offset(X, offset)
        return self._predict_from(scores)

    def _predict_from(self, scores: Array) -> Array:
        return np.exp(scores)


def poisson(
    X: ArrayLike,
    y: ArrayLike,
    lam: float = 0.0,
    offset: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> PoissonFit:
    """Minimise Σ sᵢ·(exp(fᵢ) − yᵢ·fᵢ) + λ‖w‖², where f = Xw + b + offset.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features.
    y : array_like of shape (n,)
        The counts, or any numbers that are not negative.
    lam : float, default 0
        The penalty λ ≥ 0; scikit-learn's ``alpha`` is 2λ/n. At 0 the fit is the maximum
        likelihood estimate, and comes with standard errors. They take the variance of
        a count to be its mean.
    offset : array_like of shape (n,), optional
        A known term in each score: usually the log of the time, or of the population,
        over which the count was made.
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
    PoissonFit
        With ``coef``, ``intercept``, and ``predict(X, offset)``, which gives the mean.

    Raises
    ------
    NoMinimumError
        If every count is zero. Or, as a ``SeparationError``, if λ = 0 and the means of
        some zero counts can be sent to zero while every other mean stays put, as when
        a whole category has no events.

    Warns
    -----
    DependentColumnsWarning
        If λ = 0 and columns are constant or dependent. The weights are then the ones
        of least norm, and those that the data leave open have a NaN standard error.

    Examples
    --------
    >>> import numpy as np
    >>> import riskmin as rm
    >>> night, crashes, years = [0, 0, 1, 1], [2, 4, 5, 13], [1, 2, 1, 2]
    >>> fit = rm.poisson(night, crashes, offset=np.log(years))
    >>> np.exp(fit.coef).round(6)  # the ratio of the two rates
    array([3.])
    >>> fit.predict([0, 1], offset=np.log([10, 10])).round(6)
    array([20., 60.])
    """
    fitted = fit(
        X,
        y,
        losses.poisson,
        L2(lam),
        weights=weights,
        offset=offset,
        intercept=intercept,
        standardize=standardize,
    )
    return cast(PoissonFit, fitted)
