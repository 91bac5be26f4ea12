"""Estimating the scale of the noise together with a Huber fit.

Reweighting alternates two steps: measure the scale s from the residuals, then refit by
least squares with less weight on the rows beyond δs. At its limit the fit minimises
Huber's loss for the scale s, and its residuals give back that same s. Reweighting only
approaches that point, so it is used to come close, and the last stretch is solved for.

See Holland and Welsch, "Robust regression using iteratively reweighted least-squares"
(1977).
"""

from collections.abc import Callable

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Matrix, Vector
from riskmin.losses import Huber
from riskmin.numerics.centering import middle, quantile_interval
from riskmin.numerics.cholesky import (
    cholesky,
    plus_diagonal,
    solve_factored,
    try_cholesky,
    weighted_gram,
)
from riskmin.numerics.orthonormal import Orthonormal
from riskmin.numerics.tolerances import ROUNDING
from riskmin.progress import progress
from riskmin.solvers.huber.path import HuberPath, is_curved

GAUSSIAN_MEDIAN = 0.6744897501960817  # of |ε|, for standard normal ε
# A change below these shares of the scale shows where reweighting leads, and ends it.
CLOSE, TOLERANCE = 1e-3, 1e-12
TRACE_OF_RIDGE = 1e-14  # keeps the steps finite, and cannot move their limit
SAMPLE_ROWS = 500  # enough to tell the size of a typical row
MAX_STEPS = 300


def robust_scale(residuals: Vector) -> float:
    """Return ``median|r| / 0.6745``, which estimates σ if the noise is Gaussian."""
    n, sizes = len(residuals), np.abs(residuals)
    sizes.partition(n // 2)  # sorts just enough to put that entry in its place
    upper = sizes[n // 2]
    lower = upper if n % 2 else sizes[: n // 2].max()
    return float(lower + upper) / 2 / GAUSSIAN_MEDIAN


class Yardstick:
    """Measures the scale of residuals, and tells when it is only rounding error."""

    def __init__(self, regression: Orthonormal, weights: Vector | None) -> None:
        A, self._weights = regression.A, weights
        self._y_size = regression.y_size
        self._x_size = middle(np.abs(A[:: 1 + len(A) // SAMPLE_ROWS]))

    def scale(self, residuals: Vector) -> float:
        """Return ``robust_scale``, counting each row as often as its weight says."""
        if self._weights is None:
            return robust_scale(residuals)
        lower, upper = quantile_interval(np.abs(residuals), self._weights)
        return (lower + upper) / 2 / GAUSSIAN_MEDIAN

    def floor(self, theta: Vector) -> float:
        """Return the rounding error of a typical row's residual under this fit."""
        return ROUNDING * (self._y_size + float(self._x_size.dot(np.abs(theta))))


def reweight(
    regression: Orthonormal,
    gram: Matrix,
    weights: Vector,
    delta: float,
    yardstick: Yardstick,
) -> Vector:
    """Reweight from the least-squares fit until it is clear where that leads."""
    Q, to_theta, loss = regression.Q, regression.to_theta, Huber(delta)
    gram = plus_diagonal(gram, TRACE_OF_RIDGE)
    theta = to_theta @ solve_factored(cholesky(gram), (weights * regression.y) @ Q)
    patience = CLOSE
    for _ in progress(range(MAX_STEPS), "Reweighting", capped=True):
        residuals = regression.residuals(theta)
        scale, floor = yardstick.scale(residuals), yardstick.floor(theta)
        if scale <= floor:
            break
        reduced = weights * loss.weight(residuals / scale)
        # Most rows keep their weight, so take from the Gram matrix what the rest lose.
        if (R := try_cholesky(gram - weighted_gram(Q, weights - reduced))) is None:
            raise ConvergenceError("huber's row weights were lost in rounding")
        step = solve_factored(R, (reduced * residuals).dot(Q))
        theta += to_theta.dot(step)

        if np.abs(step).max(initial=0) <= max(patience * scale, floor):
            # If the inliers leave a direction free, many fits minimise the loss, and
            # only reweighting to the end tells which of them is the limit.
            hessian = gram - weighted_gram(Q, weights * (reduced < weights))
            if patience == TOLERANCE or is_curved(hessian):
                break
            patience = TOLERANCE
    return theta


def settle_scale(
    path: HuberPath, measure: Callable[[Vector], float], delta: float, floor: float
) -> bool:
    """Move along the path to a scale that the residuals give back.

    The excess of the measured scale over the assumed one is piecewise linear in the
    latter, so a secant through two points on the last piece finds its root exactly.
    Returns False if the scale fell to ``floor``, or no root was found.
    """
    low, high = 0.0, np.inf  # the root lies between
    last_scale = last_excess = np.nan
    for step in range(MAX_STEPS):
        scale = path.threshold / delta
        excess = measure(path.residuals) - scale
        if abs(excess) <= TOLERANCE * scale:
            return True
        if scale <= floor:
            break
        low, high = (scale, high) if excess > 0 else (low, scale)

        if step == 0:
            guess = scale + excess
        elif (slope := (excess - last_excess) / (scale - last_scale)) < 0:
            guess = scale - excess / slope
        else:
            guess = np.copysign(np.inf, excess)
        # Short steps, so as not to leap over the root that reweighting would reach.
        guess = min(max(guess, scale / 2), scale * 2)
        if not low < guess < high:
            guess = (low + high) / 2
        if not low < guess < high:
            break
        last_scale, last_excess = scale, excess
        path.move_to(delta * guess)
    return False
