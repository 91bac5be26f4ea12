"""The 0-1 loss, which counts mistakes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import floats, targets_and_predictions
from riskmin.losses.margin import MarginLoss


@dataclass(frozen=True)
class ZeroOne(MarginLoss):
    """The 0-1 loss: 1 for a mistake (m ≤ 0), otherwise 0.

    Examples
    --------
    >>> from riskmin.losses import zero_one
    >>> zero_one([-1, 0, 2])
    array([1., 1., 0.])
    """

    name = "zero_one"
    smooth = False

    def __call__(self, m: ArrayLike) -> Array:
        """Return 1 where m ≤ 0."""
        return np.heaviside(-floats(m), 1.0)

    def derivative(self, m: ArrayLike) -> Array:
        """Return 0, which is why gradient methods need a surrogate."""
        return np.zeros_like(floats(m))

    def second_derivative(self, m: ArrayLike) -> Array:
        """Return 0."""
        return np.zeros_like(floats(m))

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return 1 for each row whose predicted label is wrong."""
        labels, predictions = targets_and_predictions(model, X, y)
        if classes is not None:
            strangers = set(predictions.tolist()) - set(np.ravel(classes).tolist())
            if strangers:
                raise ValueError(
                    "loss 'zero_one' needs a learner that predicts labels, but it "
                    f"predicted {min(strangers, key=str)!r}, which is not a value of y"
                )
        return floats(labels != predictions)


zero_one = ZeroOne()
