"""Losses for labels −1 and +1, which depend on the margin m = y·f(x)."""

from typing import Any

from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import Loss


class MarginLoss(Loss):
    """A loss for labels: a function of the margin, which is positive when right."""

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Refuse: labels and probabilities do not determine a model's margins."""
        raise ValueError(
            f"loss {self.name!r} cannot score a fitted model; use 'log' or 'zero_one'"
        )
