"""Losses for numeric targets, which depend on the residual r = y − f(x)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import ScalarLoss, floats, targets_and_predictions


class ResidualLoss(ScalarLoss):
    """A loss for numeric targets: a function of the residual r = y − f(x).

    A subclass gives that function and its two derivatives. If it is smooth and convex,
    ``fit``, ``fit_path`` and ``fit_cv`` can then minimise it, with any penalty.

    Examples
    --------
    >>> import numpy as np
    >>> import riskmin as rm
    >>> class PseudoHuber(rm.losses.ResidualLoss):
    ...     def __call__(self, r):
    ...         return np.hypot(1, r) - 1
    ...
    ...     def derivative(self, r):
    ...         return r / np.hypot(1, r)
    ...
    ...     def second_derivative(self, r):
    ...         return np.hypot(1, r) ** -3
    >>> rm.fit([1, 2, 3, 4, 5], [2, 4, 60, 8, 10], PseudoHuber()).coef.round(3)
    array([2.])
    """

    def value(self, y: Array, f: Array) -> Array:
        """Return the loss of the residual y − f."""
        return self(y - f)

    def slope(self, y: Array, f: Array) -> Array:
        """Return ∂L/∂f, by the chain rule."""
        return -self.derivative(y - f)

    def curvature(self, y: Array, f: Array) -> Array:
        """Return ∂²L/∂f²."""
        return self.second_derivative(y - f)

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return the loss of each residual ``y - model.predict(X)``."""
        targets, predictions = targets_and_predictions(model, X, y)
        residuals = floats(targets, "y") - floats(predictions, "the learner's output")
        if not np.isfinite(residuals).all():
            raise ValueError("y or the learner's predictions hold NaN or infinity")
        return self(residuals)
