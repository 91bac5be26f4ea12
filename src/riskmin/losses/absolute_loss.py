"""The absolute loss, and the Laplace noise that it stands for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import floats
from riskmin.losses.noise import Noise
from riskmin.losses.residual import ResidualLoss


@dataclass(frozen=True)
class Absolute(ResidualLoss):
    """The absolute loss ``|r|``, ready made as ``absolute``.

    Examples
    --------
    >>> from riskmin.losses import absolute
    >>> absolute.derivative([-3, 0, 2])
    array([-1.,  0.,  1.])
    """

    name = "absolute"
    smooth = False

    def __call__(self, r: ArrayLike) -> Array:
        """Return ``|r|``."""
        return np.abs(floats(r))

    def derivative(self, r: ArrayLike) -> Array:
        """Return the sign of r."""
        return np.sign(floats(r))

    def second_derivative(self, r: ArrayLike) -> Array:
        """Return 0."""
        return np.zeros_like(floats(r))


absolute = Absolute()


@dataclass(frozen=True)
class Laplace(Noise):
    """Laplace noise, with density ``exp(−|ε|/σ)/(2σ)``.

    Examples
    --------
    >>> from riskmin.losses import Laplace
    >>> Laplace(scale=1.0).density([0.0, 1.0]).round(3)
    array([0.5  , 0.184])
    """

    @property
    def loss(self) -> ResidualLoss:
        """The absolute loss."""
        return absolute

    @property
    def normaliser(self) -> float:
        """Z = 2."""
        return 2.0

    @property
    def variance(self) -> float:
        """The variance, 2σ²."""
        return 2 * float(self.scale) ** 2

    def _lower_cdf(self, u: Array) -> Array:
        return np.exp(u) / 2

    def _lower_quantile(self, p: Array) -> Array:
        return np.log(2 * p)
