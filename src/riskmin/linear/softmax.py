"""Softmax regression: the log loss for K classes, with an optional ℓ2 penalty."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin import losses
from riskmin.inputs.arrays import Array, Matrix, Vector
from riskmin.linear.fitting import fit
from riskmin.linear.result import Fit
from riskmin.penalties import L2
from riskmin.tables import Table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SoftmaxFit(Fit):
    """A fitted classifier: class k has probability proportional to exp(xᵀwₖ + bₖ).

    ``linear_predictor`` gives these scores, of shape (m, K), and ``predict`` the most
    probable label; at a tie, the first.

    Attributes
    ----------
    classes : ndarray of shape (K,)
        The labels, in sorted order.
    coef : ndarray of shape (K, d)
        A row of weights for each class. Only differences between classes matter, so
        each column sums to zero; under an ℓ1 penalty it is whichever costs least.
    intercept : ndarray of shape (K,)
        The intercepts, which sum to zero.
    stderr, intercept_stderr : ndarray of the same shapes, or None
        Their standard errors, if there was no penalty.
    """

    classes: NDArray[Any]
    intercept: Vector  # type: ignore[assignment]
    intercept_stderr: Vector | None = None  # type: ignore[assignment]

    def _predict_from(self, scores: Array) -> NDArray[Any]:
        return np.asarray(self.classes[scores.argmax(axis=-1)])

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return probabilities of shape (m, K), in the order of ``classes``."""
        return losses.softmax.probabilities(self.linear_predictor(X).T).T

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        """Return their logarithms, finite even where a probability rounds to 0."""
        return losses.softmax.log_probabilities(self.linear_predictor(X).T).T

    def table(self) -> Table:
        """List each class's estimates, with their standard errors if there are any."""
        columns = []
        for k, label in enumerate(self.classes):
            columns.append((str(label), self.intercept[k], self.coef[k]))
            if self.stderr is not None:
                first = 0 if self.intercept_stderr is None else self.intercept_stderr[k]
                columns.append(("std. error", first, self.stderr[k]))
        return self._table_of(columns)


def softmax(
    X: ArrayLike,
    y: ArrayLike,
    lam: float = 0.0,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> SoftmaxFit:
    """Minimise −Σ sᵢ·log p(yᵢ | xᵢ) + λ Σ ‖wₖ‖², where p(k | x) ∝ exp(xᵀwₖ + bₖ).

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features.
    y : array_like of shape (n,)
        Labels that take two or more values.
    lam : float, default 0
        The penalty λ ≥ 0; scikit-learn's ``C`` is 1/(2λ). At 0 the fit is the maximum
        likelihood estimate, and comes with standard errors. With two classes, the fit
        is that of ``logistic`` at λ/2.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row, in the standard errors too.
    intercept : bool, default True
        Whether to fit the bₖ, which are never penalised.
    standardize : bool, default False
        Whether the penalty applies to columns scaled to unit standard deviation. The
        coefficients come back in the original units either way.

    Returns
    -------
    SoftmaxFit
        With ``coef``, ``intercept``, ``classes``, ``predict`` and ``predict_proba``.

    Raises
    ------
    SeparationError
        If hyperplanes separate some classes from the others, even with rows lying on
        them, and λ is 0 or so small that it is lost in rounding.

    Warns
    -----
    DependentColumnsWarning
        If λ = 0 and columns are constant or dependent. The weights are then the ones
        of least norm, and those that the data leave open have a NaN standard error.

    Examples
    --------
    >>> import riskmin as rm
    >>> km = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    >>> by = ["foot", "foot", "bike", "foot", "bike", "bus", "bike", "bus", "bus"]
    >>> fit = rm.softmax(km, by)
    >>> fit.classes.tolist(), fit.coef.shape
    (['bike', 'bus', 'foot'], (3, 1))
    >>> fit.predict([1, 5, 9]).tolist()
    ['foot', 'bike', 'bus']
    """
    fitted = fit(
        X,
        y,
        losses.softmax,
        L2(lam),
        weights=weights,
        intercept=intercept,
        standardize=standardize,
    )
    return cast(SoftmaxFit, fitted)
