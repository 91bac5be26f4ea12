"""Estimating the scale of the noise together with a Huber fit.

Reweighting alternates two steps: measure the scale s from the residuals, then refit by
least squares with less weight on the rows beyond δs. At its limit the fit minimises
Huber's loss for the scale s, and its residuals give back that same s. Reweighting only
approaches that point, so it is used to come close, and the last stretch is solved for.
"""

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Vector
from riskmin.losses import Huber
from riskmin.numerics.cholesky import (
    cholesky,
    plus_diagonal,
    solve_factored,
    try_cholesky,
)
from riskmin.progress import progress
from riskmin.solvers.huber.path import HuberPath, is_curved
from riskmin.solvers.kinked.robust_problem import RobustProblem, middle, weighted_gram

GAUSSIAN_MEDIAN = 0.6744897501960817  # of |ε|, for standard normal ε
TOLERANCE = 1e-12


def robust_scale(residuals: Vector) -> float:
    """Return ``median|r| / 0.6745``, which estimates σ if the noise is Gaussian."""
    n, sizes = len(residuals), np.abs(residuals)
    sizes.partition(n // 2)  # sorts just enough to put that entry in its place
    upper = sizes[n // 2]
    lower = upper if n % 2 else sizes[: n // 2].max()
    return float(lower + upper) / 2 / GAUSSIAN_MEDIAN


class ZeroScale:
    """The level below which a scale is only the rounding error of a typical row."""

    def __init__(self, problem: RobustProblem) -> None:
        self._y_size = problem.y_size
        self._x_size = middle(np.abs(problem.A[:: 1 + len(problem.y) // 500]))

    def __call__(self, weights: Vector) -> float:
        """Return the level for these weights."""
        return 1e-13 * (self._y_size + float(self._x_size.dot(np.abs(weights))))


def reweight(problem: RobustProblem, delta: float, zero: ZeroScale) -> Vector:
    """Reweight from the least-squares fit until it is clear where that leads."""
    Q = problem.Q
    # A trace of ridge keeps the steps finite, and cannot move their limit.
    gram = plus_diagonal(Q.T @ Q, 1e-14)
    weights = problem.to_weights @ solve_factored(cholesky(gram), problem.y @ Q)
    loss = Huber(delta)
    patience = 1e-3
    for _ in progress(range(300), "Reweighting", capped=True):
        residuals = problem.residuals(weights)
        scale, floor = robust_scale(residuals), zero(weights)
        if scale <= floor:
            break
        row_weights = loss.weight(residuals / scale)
        # Most rows keep weight 1, so subtract from the Gram matrix what the rest lose.
        lost = weighted_gram(Q, 1 - row_weights)
        if (R := try_cholesky(gram - lost)) is None:
            raise ConvergenceError("huber's row weights were lost in rounding")
        step = solve_factored(R, (row_weights * residuals).dot(Q))
        weights += problem.to_weights.dot(step)

        if np.abs(step).max(initial=0) <= max(patience * scale, floor):
            # If the inliers leave a direction free, many fits minimise the loss, and
            # only reweighting to the end tells which of them is the limit.
            hessian = gram - weighted_gram(Q, row_weights < 1)
            if patience == TOLERANCE or is_curved(hessian):
                break
            patience = TOLERANCE
    return weights


def settle_scale(path: HuberPath, delta: float, floor: float) -> bool:
    """Move along the path to a scale that the residuals give back.

    The excess of the measured scale over the assumed one is piecewise linear in the
    latter, so a secant through two points on the last piece finds its root exactly.
    Returns False if the scale fell to ``floor``, or no root was found.
    """
    low, high = 0.0, np.inf  # the root lies between
    last_scale = last_excess = np.nan
    for step in range(300):
        scale = path.threshold / delta
        excess = robust_scale(path.residuals) - scale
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
