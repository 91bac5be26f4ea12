"""Check a gradient worked out by hand against finite differences."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import EPSILON, Array, as_array, as_positive


def numerical_gradient(
    f: Callable[[Array], ArrayLike], x: ArrayLike, *, step: float | None = None
) -> Array:
    """Estimate each ∂f/∂xᵢ by the central difference (f(x + h) − f(x − h))/(2h).

    Parameters
    ----------
    f : callable
        A function of an array shaped like ``x``. It may return a number or an array.
    x : array_like
        The point: a number, a vector or a matrix.
    step : float, optional
        The distance h. The default, about ``6e-6 * max(1, |xᵢ|)``, balances rounding
        against curvature for a function that changes on a scale of 1 or more.

    Returns
    -------
    ndarray of shape x.shape + f(x).shape
        The derivative in denominator layout: for a real f, the shape of ``x``.

    Examples
    --------
    >>> from riskmin.optimize import numerical_gradient
    >>> numerical_gradient(lambda x: x @ x, [1.0, -2.0]).round(6)
    array([ 2., -4.])
    """
    x = as_array(x, "x")
    if step is None:
        steps = EPSILON ** (1 / 3) * np.maximum(1, np.abs(x))
    else:
        steps = np.full(x.shape, as_positive(step, "step"))
    slopes = []
    for i in np.ndindex(x.shape):
        above, below = x.copy(), x.copy()
        above[i] += steps[i]
        below[i] -= steps[i]
        if above[i] == below[i]:
            raise ValueError(f"step is too small to change the value {x[i]:g} in x")
        rise = as_array(f(above), "f(x + h)") - as_array(f(below), "f(x − h)")
        slopes.append(rise / (above[i] - below[i]))
    return np.reshape(slopes, x.shape + np.shape(f(x.copy())))


def gradient_error(
    f: Callable[[Array], ArrayLike],
    gradient: Callable[[Array], ArrayLike],
    x: ArrayLike,
    *,
    step: float | None = None,
) -> float:
    """Return ‖g − ĝ‖/max(‖g‖, ‖ĝ‖), for a claimed gradient g and the numerical one ĝ.

    A right gradient gives about 1e-7 or less, and a wrong one usually more than 1e-3.
    Choose a random ``x``: at a flat point, both gradients are only rounding error.

    Examples
    --------
    >>> from riskmin.optimize import gradient_error
    >>> gradient_error(lambda x: x @ x, lambda x: 2 * x, [1.0, -2.0]) < 1e-7
    True
    >>> round(gradient_error(lambda x: x @ x, lambda x: x, [1.0, -2.0]), 6)
    0.5
    """
    numerical = numerical_gradient(f, x, step=step)
    claimed = as_array(gradient(as_array(x, "x").copy()), "gradient(x)")
    if claimed.shape != numerical.shape:
        raise ValueError(
            f"gradient(x) must have shape {numerical.shape}, but has {claimed.shape}"
        )
    size = max(np.linalg.norm(claimed), np.linalg.norm(numerical))
    return float(np.linalg.norm(claimed - numerical) / size) if size else 0.0
