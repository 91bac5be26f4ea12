"""Learners, and the labelled rows that one is trained and scored on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin import losses
from riskmin.inputs.arrays import Indices, is_pandas, require_same_rows
from riskmin.inputs.data import check_data, check_features, check_labels


class Estimator(Protocol):
    """An object in the style of scikit-learn."""

    def fit(self, X: Any, y: Any) -> Any:
        """Learn from the rows, and return the fitted model."""


Learner: TypeAlias = Callable[[Any, Any], Any] | Estimator


def as_function(learner: Learner) -> Callable[[Any, Any], Any]:
    """Return a function of ``(X, y)`` that fits afresh, leaving the learner alone."""
    if isinstance(learner, type) and hasattr(learner, "get_params"):
        raise ValueError(f"learner is a class: pass an instance, {learner.__name__}()")
    if hasattr(learner, "fit") and hasattr(learner, "get_params"):
        from sklearn.base import clone

        return lambda X, y: clone(learner).fit(X, y)
    if callable(learner):
        return learner
    raise ValueError(
        "learner must be a function of (X, y) or a scikit-learn estimator, "
        f"but is of type {type(learner).__name__}"
    )


@dataclass(frozen=True, eq=False)
class Task:
    """Checked rows, and the loss by which a model of them is judged.

    Attributes
    ----------
    X : ndarray or DataFrame of shape (n, d)
        The features. A table stays a table, so that a learner sees its names.
    y : ndarray of shape (n,)
        The targets, or for a classification loss the labels as they were given.
    loss : Loss
        The price of each prediction.
    classes : ndarray or None
        The sorted labels, for a classification loss.
    """

    X: Any
    y: NDArray[Any]
    loss: losses.Loss
    classes: NDArray[Any] | None

    def take(self, rows: Indices) -> tuple[Any, NDArray[Any]]:
        """Copy out some rows, so that no learner can change the caller's data."""
        return self.X.iloc[rows] if is_pandas(self.X) else self.X[rows], self.y[rows]

    def error(self, model: Any, rows: Indices) -> float:
        """Return a fitted model's mean loss on some rows."""
        return float(self.loss.of_model(model, *self.take(rows), self.classes).mean())


def check_task(X: Any, y: ArrayLike, loss: str | losses.Loss) -> Task:
    """Check the rows, reading y as labels or as numbers, as the loss requires."""
    loss = losses.by_name(loss)
    if isinstance(loss, losses.MarginLoss):
        features, targets = check_features(X)[0], check_labels(y, "y")
        require_same_rows(X, y, "y")
        classes = np.unique(targets)
    else:
        try:
            data = check_data(X, y)
        except ValueError as error:
            if str(error).startswith("y must hold real numbers"):
                error.add_note('For labels, pass loss="log" or loss="zero_one".')
            raise
        features, targets, classes = data.X, data.y, None
    if is_pandas(X):
        features = X if X.ndim == 2 else X.to_frame()
    return Task(features, targets, loss, classes)
