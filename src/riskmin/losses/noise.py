"""What every noise law can do. Its negative log-likelihood is a loss."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array, Seed, as_generator, as_positive
from riskmin.losses.base import (
    floats,
)
from riskmin.losses.residual import ResidualLoss


@dataclass(frozen=True)
class Noise(ABC):
    """A law symmetric about 0, with density exp(−ρ(ε/σ))/(σZ).

    Attributes
    ----------
    scale : float
        The scale σ > 0. Only for Gaussian noise is it the standard deviation.
    """

    scale: float = 1.0

    def __post_init__(self) -> None:
        as_positive(self.scale, "scale")

    @property
    @abstractmethod
    def loss(self) -> ResidualLoss:
        """The loss that maximum likelihood minimises under this noise."""

    @property
    @abstractmethod
    def normaliser(self) -> float:
        """The integral Z of exp(−ρ(u))."""

    @property
    @abstractmethod
    def variance(self) -> float:
        """The variance of the noise."""

    def log_density(self, noise: ArrayLike) -> Array:
        """Return the logarithm of the density at each value."""
        energy = self._energy(floats(noise) / self.scale)
        return -energy - math.log(self.scale * self.normaliser)

    def density(self, noise: ArrayLike) -> Array:
        """Return the density at each value."""
        return np.exp(self.log_density(noise))

    def cdf(self, noise: ArrayLike) -> Array:
        """Return the probability of falling at or below each value."""
        u = floats(noise) / self.scale
        tail = self._lower_cdf(-np.abs(u))
        return np.where(u <= 0, tail, 1 - tail)[()]

    def quantile(self, p: ArrayLike) -> Array:
        """Return the value below which the noise falls with each probability p."""
        p = floats(p, "p")
        if not np.all((p >= 0) & (p <= 1)):
            raise ValueError("p must lie between 0 and 1")
        return self._quantile(p)

    def sample(self, size: int | tuple[int, ...], *, rng: Seed = 0) -> Array:
        """Draw an array of shape ``size``; ``rng`` is a seed or a generator."""
        return self._quantile(as_generator(rng).random(size))

    def _quantile(self, p: Array) -> Array:
        with np.errstate(divide="ignore"):  # the quantiles at 0 and 1 are infinite
            u = self._lower_quantile(np.minimum(p, 1 - p))
        return self.scale * np.copysign(u, p - 0.5)

    def _energy(self, u: Array) -> Array:
        """Return ρ(u)."""
        return self.loss(u)

    @abstractmethod
    def _lower_cdf(self, u: Array) -> Array:
        """Return the cdf at scale 1, for u ≤ 0."""

    @abstractmethod
    def _lower_quantile(self, p: Array) -> Array:
        """Return the quantile at scale 1, for p ≤ ½."""
