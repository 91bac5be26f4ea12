"""Any loss and penalty as a scikit-learn estimator, for pipelines and grid searches.

Both classes only call ``riskmin.fit``. This module alone needs scikit-learn.

Examples
--------
>>> from sklearn.model_selection import GridSearchCV
>>> import riskmin as rm
>>> from riskmin.sklearn import Regressor
>>> median = Regressor("absolute", rm.penalties.L1(), standardize=True)
>>> search = GridSearchCV(median, {"lam": [0.1, 1000]})
>>> search.fit(*rm.datasets.engel()).best_params_
{'lam': 0.1}
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from riskmin import losses
from riskmin.errors import warn
from riskmin.inputs.arrays import Array, Matrix, as_nonnegative, to_float
from riskmin.inputs.frames import is_frame
from riskmin.linear.fitting import fit
from riskmin.penalties import L2, Penalty

__all__ = ["Classifier", "Regressor"]

RIDGE = L2()


class _LinearModel(BaseEstimator):
    """What the two estimators share."""

    def __init__(
        self,
        loss: str | losses.Loss = "squared",
        penalty: Penalty | None = None,
        *,
        lam: float = 1.0,
        intercept: bool = True,
        standardize: bool = False,
    ) -> None:
        self.loss = loss
        self.penalty = penalty
        self.lam = lam
        self.intercept = intercept
        self.standardize = standardize

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict one target per row of X."""
        features = self._new_features(X)
        return np.asarray(self.fit_.predict(features))

    def _fit(self, X: Any, y: ArrayLike, loss: losses.Loss, weights: Any) -> Any:
        lam, penalty = as_nonnegative(self.lam, "lam"), self.penalty
        if penalty is None and lam != 1:
            message = "lam has no effect without a penalty: pass one, such as L2()."
            warn(message, UserWarning)
        return fit(
            X,
            y,
            loss,
            lam * penalty if isinstance(penalty, Penalty) else penalty,
            # scikit-learn pairs rows by position, whatever their index.
            weights=None if weights is None else to_float(weights, "sample_weight"),
            intercept=self.intercept,
            standardize=self.standardize,
        )

    def _training_rows(self, X: Any, y: ArrayLike) -> tuple[Any, NDArray[Any]]:
        """Check as scikit-learn does, but let a frame keep its names and types."""
        features, targets = validate_data(self, X, y)
        return X if is_frame(X) else features, targets

    def _new_features(self, X: ArrayLike) -> Matrix:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False))


class Regressor(RegressorMixin, _LinearModel):
    """Minimise Σ sᵢ·loss(yᵢ, xᵢᵀw + b) + lam·penalty(w), for numbers or counts.

    Parameters
    ----------
    loss : str or Loss, default "squared"
        Such as ``"absolute"``, ``"poisson"`` or ``Pinball(0.9)``.
    penalty : Penalty, optional
        ``L2``, ``L1`` or ``ElasticNet``.
    lam : float, default 1
        What multiplies the penalty, so that a search can try plain numbers.
    intercept, standardize : bool
        As for ``riskmin.fit``.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The weights w.
    intercept_ : float
        The intercept b.
    fit_ : Fit
        The whole result.
    """

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit the rows, each with its loss multiplied by its ``sample_weight``."""
        loss = losses.by_name(self.loss)
        if _is_for_labels(loss):
            raise ValueError(f"loss {loss.name!r} is for labels: use Classifier")
        self.fit_ = self._fit(*self._training_rows(X, y), loss, sample_weight)
        self.coef_, self.intercept_ = self.fit_.coef, self.fit_.intercept
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.loss in ("poisson", losses.poisson)
        return tags


class Classifier(ClassifierMixin, _LinearModel):
    """Minimise Σ sᵢ·loss(yᵢ, xᵢᵀw + b) + lam·penalty(w), for labels.

    Parameters
    ----------
    loss : str or Loss, default "log"
        The log loss becomes softmax for more than two classes. Any other loss of the
        margin, such as ``"hinge"``, takes two classes and gives no probabilities.
    penalty : Penalty or None, default L2(1)
        With none, separated classes are refused.
    lam : float, default 1
        What multiplies the penalty, so that a search can try plain numbers.
    intercept, standardize : bool
        As for ``riskmin.fit``.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The labels, in sorted order.
    coef_ : ndarray of shape (K, d), or (1, d) for two classes
        The weights.
    intercept_ : ndarray of shape (K,), or (1,) for two classes
        The intercepts.
    fit_ : Fit
        The whole result.
    """

    def __init__(
        self,
        loss: str | losses.Loss = "log",
        penalty: Penalty | None = RIDGE,
        *,
        lam: float = 1.0,
        intercept: bool = True,
        standardize: bool = False,
    ) -> None:
        options = {"intercept": intercept, "standardize": standardize}
        super().__init__(loss, penalty, lam=lam, **options)

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit the rows, each with its loss multiplied by its ``sample_weight``."""
        loss = losses.by_name(self.loss)
        if not _is_for_labels(loss):
            raise ValueError(f"loss {loss.name!r} is for numbers: use Regressor")
        X, y = self._training_rows(X, y)
        check_classification_targets(y)
        if len(np.unique(y)) > 2:
            if not self._is_probabilistic():
                raise ValueError(
                    "Only binary classification is supported. For more classes under "
                    f"loss {loss.name!r}, wrap this in OneVsRestClassifier."
                )
            loss = losses.softmax
        self.fit_ = self._fit(X, y, loss, sample_weight)
        self.classes_ = self.fit_.classes
        coef, b = np.atleast_2d(self.fit_.coef), np.atleast_1d(self.fit_.intercept)
        if len(coef) == 2:  # scikit-learn wants one score for two classes
            coef, b = np.diff(coef, axis=0), np.diff(b)
        self.coef_, self.intercept_ = coef, b
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Return a score per class; for two classes, that of the second alone."""
        scores: Array = self._new_features(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def _is_probabilistic(self) -> bool:
        return self.loss in ("log", "softmax", losses.log, losses.softmax)

    @available_if(_is_probabilistic)
    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return probabilities of shape (m, K), in the order of ``classes_``."""
        features = self._new_features(X)
        return np.asarray(self.fit_.predict_proba(features))

    @available_if(_is_probabilistic)
    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        """Return their logarithms, finite even where a probability rounds to 0."""
        features = self._new_features(X)
        return np.asarray(self.fit_.predict_log_proba(features))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._is_probabilistic()
        return tags


def _is_for_labels(loss: losses.Loss) -> bool:
    return isinstance(loss, losses.MarginLoss | losses.Softmax)
