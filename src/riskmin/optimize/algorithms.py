"""Gradient descent, its stochastic form, Newton's method and coordinate descent."""

from collections.abc import Iterator
from itertools import count, cycle

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import (
    Array,
    Matrix,
    Seed,
    Vector,
    as_count,
    as_generator,
    as_nonnegative,
    as_positive,
    as_vector,
)
from riskmin.optimize.divergence import DescentGuard, GrowthGuard
from riskmin.optimize.objectives import Lasso, LinearObjective, Objective


def gradient_descent(
    objective: Objective, start: ArrayLike, *, step: float, may_diverge: bool = False
) -> Iterator[Vector]:
    """Yield the iterates of w ← w − η∇J(w), from ``start`` of shape (d,).

    A ``step`` η below 2/L always goes downhill. Going uphill raises
    ``DivergenceError``, unless ``may_diverge`` is set in order to watch it happen.

    Examples
    --------
    >>> from riskmin.optimize import LeastSquares, gradient_descent, trace
    >>> parabola = LeastSquares([[1]], [8])
    >>> trace(gradient_descent(parabola, [0], step=0.25), steps=3).ravel()
    array([0., 4., 6., 7.])
    """
    w, step = as_vector(start, "start").copy(), as_positive(step, "step")
    guard = DescentGuard(objective, w, may_diverge)
    while True:
        yield w
        w = w - step * objective.gradient(w)
        guard.check(w)


def stochastic_gradient_descent(
    objective: LinearObjective,
    start: ArrayLike,
    *,
    step: float,
    batch_size: int = 1,
    decay: float = 0.0,
    rng: Seed = 0,
    may_diverge: bool = False,
) -> Iterator[Vector]:
    """Yield the iterates of w ← w − ηₜg, where g estimates ∇J(w) from random rows.

    Step t = 0, 1, … draws ``batch_size`` distinct rows and has ηₜ = step/(1 + decay·t).
    A run that blows up raises ``DivergenceError``, unless ``may_diverge`` is set.

    Examples
    --------
    >>> from riskmin.optimize import LeastSquares, stochastic_gradient_descent, trace
    >>> line = LeastSquares([[1], [2], [3]], [2, 4, 6])
    >>> trace(stochastic_gradient_descent(line, [0], step=0.02), steps=99)[-1].round(3)
    array([2.])
    """
    w, step = as_vector(start, "start").copy(), as_positive(step, "step")
    decay, n = as_nonnegative(decay, "decay"), len(objective.y)
    if as_count(batch_size, "batch_size") > n:
        raise ValueError(f"batch_size is {batch_size}, but X has only {n} rows")
    guard = GrowthGuard(objective, w, None if decay else step, may_diverge)
    generator = as_generator(rng)
    for t in count():
        yield w
        rows = generator.choice(n, batch_size, replace=False)
        w = w - step / (1 + decay * t) * objective.gradient(w, rows)
        guard.check(w)


def newton(
    objective: Objective, start: ArrayLike, *, may_diverge: bool = False
) -> Iterator[Vector]:
    """Yield the iterates of w ← w − H⁻¹∇J(w), where H is the Hessian at w.

    H must be invertible. From a ``start`` far from the minimum a step can go uphill,
    which raises ``DivergenceError`` unless ``may_diverge`` is set.

    Examples
    --------
    >>> from riskmin.optimize import Logistic, newton, trace
    >>> coin = Logistic([[1], [1], [1], [1]], [1, 1, 1, 0])
    >>> trace(newton(coin, [0]), steps=3).ravel().round(4)
    array([0.    , 1.    , 1.0963, 1.0986])
    """
    w = as_vector(start, "start").copy()
    guard = DescentGuard(objective, w, may_diverge, advice="start nearer the minimum")
    while True:
        yield w
        w = w - _solve(objective.hessian(w), objective.gradient(w))
        guard.check(w)


def _solve(hessian: Matrix, gradient: Vector) -> Vector:
    try:
        return np.asarray(np.linalg.solve(hessian, gradient))
    except np.linalg.LinAlgError:
        raise ValueError(
            "the objective's Hessian has no inverse, as when columns are dependent "
            "or classes are separated: drop a column, or use lam > 0"
        ) from None


def soft_threshold(c: ArrayLike, lam: float) -> Array:
    """Move each entry of c towards zero by λ ≥ 0, and stop at zero.

    Examples
    --------
    >>> from riskmin.optimize import soft_threshold
    >>> soft_threshold([-3.0, -0.5, 2.0], 1.0)
    array([-2.,  0.,  1.])
    """
    if not lam >= 0:
        raise ValueError(f"lam must not be negative, but is {lam}")
    cancelled: Array = np.clip(np.asarray(c, dtype=np.float64), -lam, lam)
    return np.subtract(c, cancelled)


def coordinate_descent(objective: Lasso, start: ArrayLike) -> Iterator[Vector]:
    """Yield the iterates of minimising the lasso objective over one weight at a time.

    Each step sets one wⱼ to soft_threshold(cⱼ, λ)/aⱼ, so d steps make a sweep.

    Examples
    --------
    >>> from riskmin.optimize import Lasso, coordinate_descent, trace
    >>> trace(coordinate_descent(Lasso([[1]], [1], lam=1), [0]), steps=1).ravel()
    array([0. , 0.5])
    """
    X, y, w = objective.X, objective.y, as_vector(start, "start").copy()
    if len(w) != X.shape[1]:
        raise ValueError(f"start has {len(w)} weights, but X has {X.shape[1]} columns")
    a = 2 * np.sum(X**2, axis=0)
    residual = y - X @ w
    for j in cycle(range(len(w))):
        yield w.copy()
        residual += X[:, j] * w[j]  # what the other features leave unexplained
        c = 2 * X[:, j] @ residual
        w[j] = soft_threshold(c, objective.lam) / a[j] if a[j] > 0 else 0.0
        residual -= X[:, j] * w[j]
