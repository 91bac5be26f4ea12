"""Penalties on the weights w. The intercept is never penalised.

Each is l1·‖w‖₁ + l2·‖w‖² for some strengths l1 and l2, and multiplying one by a number
multiplies both.

Examples
--------
>>> from riskmin.penalties import L1, ElasticNet
>>> L1(2)([3, -4])
14.0
>>> 10 * ElasticNet(1, 0.5)
ElasticNet(l1=10.0, l2=5.0)
>>> L1(2).proximal([3.0, -1.0]).tolist()
[1.0, 0.0]
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array, as_array, as_nonnegative

__all__ = ["L1", "L2", "ElasticNet", "Penalty"]


class Penalty(ABC):
    """What every penalty can do. Calling it on w gives its value.

    Attributes
    ----------
    l1, l2 : float
        The strengths: the multiples of ‖w‖₁ and of ‖w‖².
    """

    l1: float
    l2: float

    def __call__(self, w: ArrayLike) -> float:
        """Return l1·‖w‖₁ + l2·‖w‖², over all the entries of w."""
        w = as_array(w, "w")
        return float(self.l1 * np.abs(w).sum() + self.l2 * np.square(w).sum())

    @abstractmethod
    def __mul__(self, lam: float) -> "Penalty":
        """Return the same kind of penalty, λ times as strong."""

    def __rmul__(self, lam: float) -> "Penalty":
        return self * lam

    @property
    def curvature(self) -> float:
        """The second derivative along any weight that is not zero, 2·l2."""
        return 2 * self.l2

    def proximal(self, w: ArrayLike, step: float = 1.0) -> Array:
        """Return the v that minimises ½‖v − w‖² + step·penalty(v).

        The ℓ1 part moves each weight towards zero, and stops there. The ℓ2 part then
        shrinks them all by one factor.
        """
        w, step = as_array(w, "w"), as_nonnegative(step, "step")
        reach = step * self.l1
        return (w - np.clip(w, -reach, reach)) / (1 + step * self.curvature)


@dataclass(frozen=True)
class L2(Penalty):
    """The ridge penalty λ‖w‖², which shrinks every weight.

    Attributes
    ----------
    lam : float, default 1
        The strength λ ≥ 0.
    """

    lam: float = 1.0

    def __post_init__(self) -> None:
        lam = as_nonnegative(self.lam, "lam")
        vars(self).update(lam=lam, l1=0.0, l2=lam)

    def __mul__(self, lam: float) -> "L2":
        return L2(lam * self.lam)


@dataclass(frozen=True)
class L1(Penalty):
    """The lasso penalty λ‖w‖₁, which sets some weights to exactly zero.

    Attributes
    ----------
    lam : float, default 1
        The strength λ ≥ 0.
    """

    lam: float = 1.0

    def __post_init__(self) -> None:
        lam = as_nonnegative(self.lam, "lam")
        vars(self).update(lam=lam, l1=lam, l2=0.0)

    def __mul__(self, lam: float) -> "L1":
        return L1(lam * self.lam)


@dataclass(frozen=True)
class ElasticNet(Penalty):
    """The sum l1·‖w‖₁ + l2·‖w‖², which keeps or drops similar columns together.

    Attributes
    ----------
    l1, l2 : float
        The two strengths, each 0 or more.
    """

    l1: float
    l2: float

    def __post_init__(self) -> None:
        l1, l2 = as_nonnegative(self.l1, "l1"), as_nonnegative(self.l2, "l2")
        vars(self).update(l1=l1, l2=l2)

    def __mul__(self, lam: float) -> "ElasticNet":
        return ElasticNet(lam * self.l1, lam * self.l2)
