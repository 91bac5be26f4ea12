"""Losses for numeric targets, which depend on the residual r = y − f(x)."""

from riskmin.inputs.arrays import Array
from riskmin.losses.base import ScalarLoss


class ResidualLoss(ScalarLoss):
    """A loss for numeric targets: a function of the residual r = y − f(x).

    A subclass gives that function and its two derivatives. If it is smooth and convex,
    ``fit``, ``fit_path`` and ``fit_cv`` can then minimise it, with any penalty.

    Examples
    --------
    >>> import numpy as np
    >>> import riskmin as rm
    >>> class PseudoHuber(rm.losses.ResidualLoss):
    ...     def __call__(self, r):
    ...         return np.hypot(1, r) - 1
    ...
    ...     def derivative(self, r):
    ...         return r / np.hypot(1, r)
    ...
    ...     def second_derivative(self, r):
    ...         return np.hypot(1, r) ** -3
    >>> rm.fit([1, 2, 3, 4, 5], [2, 4, 60, 8, 10], PseudoHuber()).coef.round(3)
    array([2.])
    """

    def value(self, y: Array, f: Array) -> Array:
        """Return the loss of the residual y − f."""
        return self(y - f)

    def slope(self, y: Array, f: Array) -> Array:
        """Return ∂L/∂f, by the chain rule."""
        return -self.derivative(y - f)

    def curvature(self, y: Array, f: Array) -> Array:
        """Return ∂²L/∂f²."""
        return self.second_derivative(y - f)
