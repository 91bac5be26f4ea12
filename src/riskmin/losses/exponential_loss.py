"""The exponential loss, of boosting."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import floats
from riskmin.losses.margin import MarginLoss


@dataclass(frozen=True)
class Exponential(MarginLoss):
    """The exponential loss exp(−m).

    Examples
    --------
    >>> from riskmin.losses import exponential
    >>> exponential([-1, 0, 2]).round(3)
    array([2.718, 1.   , 0.135])
    """

    name = "exponential"

    def __call__(self, m: ArrayLike) -> Array:
        """Return exp(−m)."""
        return np.exp(-floats(m))

    def derivative(self, m: ArrayLike) -> Array:
        """Return −exp(−m)."""
        return -self(m)

    def second_derivative(self, m: ArrayLike) -> Array:
        """Return exp(−m)."""
        return self(m)


exponential = Exponential()
