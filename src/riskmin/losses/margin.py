"""Losses for labels −1 and +1, which depend on the margin m = y·f(x)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import ScalarLoss, flat_targets


class MarginLoss(ScalarLoss):
    """A loss for labels: a function of the margin, which is positive when right.

    A subclass gives that function and its two derivatives, as for ``ResidualLoss``.
    """

    def value(self, y: Array, f: Array) -> Array:
        """Return the loss of the margin y·f."""
        return self(y * f)

    def slope(self, y: Array, f: Array) -> Array:
        """Return ∂L/∂f, by the chain rule."""
        return y * self.derivative(y * f)

    def curvature(self, y: Array, f: Array) -> Array:
        """Return ∂²L/∂f², in which y² = 1."""
        return self.second_derivative(y * f)

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return the loss of each margin, for a model that shows its scores."""
        labels = np.asarray(getattr(model, "classes_", getattr(model, "classes", ())))
        score = getattr(
            model, "decision_function", getattr(model, "linear_predictor", None)
        )
        if score is None or labels.size != 2:
            raise ValueError(
                f"loss {self.name!r} cannot score a model that gives no margins; "
                "use 'log' or 'zero_one'"
            )
        scores = score(X)
        if scores.ndim == 2:  # a score for each class
            scores = scores[:, 1] - scores[:, 0]
        return self(np.where(flat_targets(X, y) == labels[1], scores, -scores))
