"""The squared loss, applied to labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import floats
from riskmin.losses.margin import MarginLoss


@dataclass(frozen=True)
class SquaredMargin(MarginLoss):
    """The loss (1 − m)², which is least squares on the labels −1 and +1.

    Examples
    --------
    >>> from riskmin.losses import squared_margin
    >>> squared_margin([-1, 0, 2])
    array([4., 1., 1.])
    """

    name = "squared_margin"

    def __call__(self, m: ArrayLike) -> Array:
        """Return (1 − m)²."""
        return (1 - floats(m)) ** 2

    def derivative(self, m: ArrayLike) -> Array:
        """Return 2(m − 1)."""
        return 2 * (floats(m) - 1)

    def second_derivative(self, m: ArrayLike) -> Array:
        """Return 2."""
        return np.full_like(floats(m), 2.0)


squared_margin = SquaredMargin()
