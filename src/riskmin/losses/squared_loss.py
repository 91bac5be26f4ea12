"""The squared loss, and the Gaussian noise that it stands for."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import (
    floats,
)
from riskmin.losses.noise import Noise
from riskmin.losses.residual import ResidualLoss

ROOT_TWO_PI = math.sqrt(2 * math.pi)


@dataclass(frozen=True)
class Squared(ResidualLoss):
    """The squared loss r², ready made as ``squared``.

    Examples
    --------
    >>> from riskmin.losses import squared
    >>> squared([-3, 2])
    array([9., 4.])
    """

    name = "squared"

    def __call__(self, r: ArrayLike) -> Array:
        """Return r²."""
        return floats(r) ** 2

    def derivative(self, r: ArrayLike) -> Array:
        """Return 2r."""
        return 2 * floats(r)

    def second_derivative(self, r: ArrayLike) -> Array:
        """Return 2."""
        return np.full_like(floats(r), 2.0)


squared = Squared()


@dataclass(frozen=True)
class Gaussian(Noise):
    """Gaussian noise, with density exp(−ε²/(2σ²))/(σ√(2π)).

    Examples
    --------
    >>> from riskmin.losses import Gaussian
    >>> Gaussian(scale=1.0).quantile([0.025, 0.975]).round(2)
    array([-1.96,  1.96])
    """

    @property
    def loss(self) -> ResidualLoss:
        """The squared loss."""
        return squared

    @property
    def normaliser(self) -> float:
        """Z = √(2π)."""
        return ROOT_TWO_PI

    @property
    def variance(self) -> float:
        """The variance, σ²."""
        return float(self.scale) ** 2

    def _energy(self, u: Array) -> Array:
        return squared(u) / 2

    def _lower_cdf(self, u: Array) -> Array:
        from scipy.special import ndtr

        return ndtr(u)

    def _lower_quantile(self, p: Array) -> Array:
        from scipy.special import ndtri

        return ndtri(p)
