"""Losses for numeric targets, which depend on the residual r = y − f(x)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import Loss, floats, targets_and_predictions


class ResidualLoss(Loss):
    """A loss for numeric targets: a function of the residual r = y − f(x)."""

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return the loss of each residual ``y - model.predict(X)``."""
        targets, predictions = targets_and_predictions(model, X, y)
        residuals = floats(targets, "y") - floats(predictions, "the learner's output")
        if not np.isfinite(residuals).all():
            raise ValueError("y or the learner's predictions hold NaN or infinity")
        return self(residuals)
