"""The ℓp norms and their unit balls."""

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array, Matrix, as_array, as_count, as_positive

__all__ = ["lp_norm", "unit_ball"]


def lp_norm(x: ArrayLike, p: float) -> Array:
    """Return ``‖x‖ₚ = (Σ|xⱼ|ᵖ)^(1/p)``, or ``max|xⱼ|`` for p = ∞.

    It is infinite only if the norm itself is too large for a float. For p < 1 it is
    a norm in name only: the triangle inequality fails.

    Parameters
    ----------
    x : array_like of shape (..., d)
        A vector, or many along the last axis.
    p : float
        Any positive number, or ``np.inf``.

    Returns
    -------
    float or ndarray of shape (...)

    Examples
    --------
    >>> import numpy as np
    >>> from riskmin.norms import lp_norm
    >>> np.round([lp_norm([3, -4], p) for p in (1, 2, 1000, np.inf)], 6)
    array([7., 5., 4., 4.])
    """
    size, p = np.abs(np.atleast_1d(as_array(x, "x"))), _exponent(p)
    largest = size.max(axis=-1, initial=0.0)
    if p == np.inf:
        return np.asarray(largest)[()]

    # Measured against the largest entry, each power lies in [0, 1]. A large p could
    # overflow before the division, and a small p revives ratios that underflow.
    unit = np.where(largest > 0, largest, 1.0)[..., np.newaxis]
    powers = (size / unit) ** p if p >= 1 else size**p / unit**p
    total = powers.sum(axis=-1)
    with np.errstate(over="ignore", divide="ignore"):
        norm = largest * total ** (1 / p)
        by_logarithms = np.exp(np.log(largest) + np.log(total) / p)
    norms: Array = np.where(np.isinf(norm), by_logarithms, norm)[()]
    return norms


def unit_ball(p: float, *, points: int = 401) -> Matrix:
    """Trace the boundary of the plane's unit ball, ‖x‖ₚ = 1.

    Parameters
    ----------
    p : float
        Any positive number, or ``np.inf``.
    points : int, default 401
        How many points. One more than a multiple of 8 hits every corner.

    Returns
    -------
    ndarray of shape (points, 2)
        A closed curve, anticlockwise from (1, 0).

    Examples
    --------
    >>> from riskmin.norms import unit_ball
    >>> unit_ball(1, points=9)[:3].round(6)
    array([[1. , 0. ],
           [0.5, 0.5],
           [0. , 1. ]])
    """
    p = _exponent(p)
    angles = np.linspace(0, 2 * np.pi, as_count(points, "points", minimum=2))
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    if p < 1:  # even steps in direction would skip most of each spike
        return np.asarray(np.sign(circle) * np.abs(circle) ** (2 / p))
    return np.asarray(circle / lp_norm(circle, p)[:, np.newaxis])


def _exponent(p: float) -> float:
    return np.inf if np.ndim(p) == 0 and p == np.inf else as_positive(p, "p")
