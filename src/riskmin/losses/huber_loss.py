"""Huber's loss, and the noise that it stands for."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array, as_positive
from riskmin.losses.base import (
    floats,
)
from riskmin.losses.noise import Noise
from riskmin.losses.residual import ResidualLoss
from riskmin.losses.squared_loss import ROOT_TWO_PI, Gaussian

# Under Gaussian noise, this threshold keeps 95% of the efficiency of least squares.
HUBER_DELTA = 1.345


@dataclass(frozen=True)
class Huber(ResidualLoss):
    """Huber's loss ρ(r): r²/2 while ``|r| ≤ δ``, and ``δ(|r| − δ/2)`` beyond.

    Attributes
    ----------
    delta : float
        The threshold δ > 0, in the units of r.

    Examples
    --------
    >>> from riskmin.losses import Huber
    >>> Huber(delta=1.0)([0.5, 3.0])
    array([0.125, 2.5  ])
    """

    name = "huber"
    delta: float = HUBER_DELTA

    def __post_init__(self) -> None:
        as_positive(self.delta, "delta")

    def __call__(self, r: ArrayLike) -> Array:
        """Return ρ(r)."""
        size = np.abs(floats(r))
        capped = np.minimum(size, self.delta)
        return capped * (size - capped / 2)

    def derivative(self, r: ArrayLike) -> Array:
        """Return r, clipped to [−δ, δ]."""
        return np.clip(floats(r), -self.delta, self.delta)

    def second_derivative(self, r: ArrayLike) -> Array:
        """Return 1 up to the threshold and 0 beyond it."""
        return floats(np.abs(floats(r)) <= self.delta)

    def weight(self, r: ArrayLike) -> Array:
        """Return ρ′(r)/r, the weight of a row in reweighted least squares."""
        return self.delta / np.maximum(np.abs(floats(r)), self.delta)


@dataclass(frozen=True)
class HuberNoise(Noise):
    """Noise that is Gaussian within δ scales of 0 and Laplace beyond.

    Attributes
    ----------
    delta : float
        The threshold δ > 0, in units of the scale.

    Examples
    --------
    >>> from riskmin.losses import HuberNoise
    >>> HuberNoise(scale=1.0, delta=1.345).quantile([0.025, 0.975]).round(2)
    array([-2.47,  2.47])
    """

    delta: float = HUBER_DELTA

    def __post_init__(self) -> None:
        super().__post_init__()
        as_positive(self.delta, "delta")

    @property
    def loss(self) -> ResidualLoss:
        """Huber's loss, to be applied to ε/σ."""
        return Huber(self.delta)

    @property
    def normaliser(self) -> float:
        """Z = √(2π)·erf(δ/√2) + (2/δ)·exp(−δ²/2)."""
        return self._middle_area + 2 * self._tail_area

    @property
    def variance(self) -> float:
        """The variance, which falls to σ² as δ grows."""
        moment = self._middle_area + 4 * self._tail_area * (1 + 1 / self.delta**2)
        return self.scale**2 * moment / self.normaliser

    @property
    def _middle_area(self) -> float:
        return ROOT_TWO_PI * math.erf(self.delta / math.sqrt(2))

    @property
    def _tail_area(self) -> float:
        return math.exp(-(self.delta**2) / 2) / self.delta

    @property
    def _excess_area(self) -> float:
        """How much more area one tail has than the Gaussian tail it replaces."""
        return self._tail_area - ROOT_TWO_PI * float(Gaussian().cdf(-self.delta))

    def _lower_cdf(self, u: Array) -> Array:
        tail = np.exp(-self.loss(u)) / self.delta
        middle = self._excess_area + ROOT_TWO_PI * Gaussian().cdf(u)
        return np.where(u < -self.delta, tail, middle) / self.normaliser

    def _lower_quantile(self, p: Array) -> Array:
        area = p * self.normaliser
        tail = np.log(area * self.delta) / self.delta - self.delta / 2
        middle = Gaussian()._lower_quantile((area - self._excess_area) / ROOT_TWO_PI)
        return np.where(area < self._tail_area, tail, middle)
