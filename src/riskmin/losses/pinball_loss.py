"""The pinball loss, whose minimiser is a quantile."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array, as_number
from riskmin.losses.base import floats
from riskmin.losses.residual import ResidualLoss


@dataclass(frozen=True)
class Pinball(ResidualLoss):
    """The pinball loss max(τr, (τ − 1)r): τ per unit too low, 1 − τ per unit too high.

    Attributes
    ----------
    tau : float
        The level τ of the quantile, strictly between 0 and 1.

    Examples
    --------
    >>> from riskmin.losses import Pinball
    >>> Pinball(tau=0.75)([-4, 4])
    array([1., 3.])
    """

    name = "pinball"
    smooth = False
    tau: float

    def __post_init__(self) -> None:
        tau = as_number(self.tau, "tau")
        if not 0 < tau < 1:
            raise ValueError(f"tau must lie strictly between 0 and 1, but is {tau:g}")
        object.__setattr__(self, "tau", tau)

    def __call__(self, r: ArrayLike) -> Array:
        """Return max(τr, (τ − 1)r)."""
        r = floats(r)
        return np.maximum(self.tau * r, (self.tau - 1) * r)

    def derivative(self, r: ArrayLike) -> Array:
        """Return τ − 1 where r < 0, otherwise τ."""
        return np.where(floats(r) < 0, self.tau - 1, self.tau)

    def second_derivative(self, r: ArrayLike) -> Array:
        """Return 0."""
        return np.zeros_like(floats(r))
