"""The hinge loss, of the support vector machine."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import floats
from riskmin.losses.margin import MarginLoss


@dataclass(frozen=True)
class Hinge(MarginLoss):
    """The hinge loss max(0, 1 − m).

    Examples
    --------
    >>> from riskmin.losses import hinge
    >>> hinge([-1, 0, 2])
    array([2., 1., 0.])
    """

    name = "hinge"
    smooth = False

    def __call__(self, m: ArrayLike) -> Array:
        """Return max(0, 1 − m)."""
        return np.maximum(1 - floats(m), 0)

    def derivative(self, m: ArrayLike) -> Array:
        """Return −1 where m < 1, otherwise 0."""
        return np.where(floats(m) < 1, -1.0, 0.0)

    def second_derivative(self, m: ArrayLike) -> Array:
        """Return 0."""
        return np.zeros_like(floats(m))


hinge = Hinge()
