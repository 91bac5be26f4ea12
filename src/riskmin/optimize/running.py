"""Follow the iterates of an algorithm: for some steps, or to the minimum."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import EPSILON, Matrix, Vector, as_count, as_positive
from riskmin.optimize.objectives import Objective
from riskmin.progress import progress

# A direction is flattening if it keeps less than this share of its first curvature.
FLAT = 0.5
# If J is no higher this many times further out, it is taken never to rise again.
FAR = 1e3
# The relative change in J that rounding in a sum can explain.
NOISE = 100 * EPSILON
# J is looked into when it falls to this share of its start, well before it underflows.
VANISHED = 1e-100


def trace(iterates: Iterable[Vector], *, steps: int) -> Matrix:
    """Collect the starting point and the next ``steps`` iterates.

    Returns
    -------
    ndarray of shape (steps + 1, d)
        One iterate per row. The last need not be near the minimum.

    Examples
    --------
    >>> from riskmin.optimize import LeastSquares, newton, trace
    >>> trace(newton(LeastSquares([[1]], [8]), [0]), steps=1)
    array([[0.],
           [8.]])
    """
    rows = as_count(steps, "steps", minimum=0) + 1
    return np.array(list(progress(islice(iterates, rows), "Steps", total=rows)))


def converge(
    objective: Objective,
    iterates: Iterable[Vector],
    *,
    tol: float = 1e-9,
    max_steps: int = 100_000,
) -> Vector:
    """Follow the iterates until they reach the minimum of a convex objective.

    Short steps prove nothing, since a tiny step size gives them anywhere. The test is
    how far the minimum still lies, as the gradient and the Hessian estimate it.

    Parameters
    ----------
    objective : Objective
        The function that the iterates minimise.
    iterates : iterable of ndarray of shape (d,)
        What one of the algorithms returns.
    tol : float
        The relative distance to accept, measured by its effect on the objective.
    max_steps : int
        When to give up.

    Returns
    -------
    ndarray of shape (d,)
        The minimiser.

    Raises
    ------
    ConvergenceError
        If the steps run out first, or the objective turns out to have no minimum.

    Examples
    --------
    >>> from riskmin.optimize import Lasso, converge, coordinate_descent
    >>> lasso = Lasso([[1, 1], [1, 0], [0, 1]], [3, 3, 0], lam=2)
    >>> converge(lasso, coordinate_descent(lasso, [0, 0])).round(6)
    array([2.5, 0. ])
    """
    tol, max_steps = as_positive(tol, "tol"), as_count(max_steps, "max_steps")
    next_test = 0
    for t, w in enumerate(progress(islice(iterates, max_steps + 1), "Steps")):
        if t == 0:
            start, floor = w.copy(), VANISHED * objective.value(w)
        if t >= next_test:
            is_near = _is_near_minimum(objective, w, tol)
            if is_near or 0 < objective.value(w) < floor:
                ways_out = _flattening_parts(objective, start, w)
                if all(_turns_up(objective, w, way) for way in ways_out) and is_near:
                    return w
            # The test costs more than a step, so it gets rarer as the run gets longer.
            next_test = min(t + 1 + t // 8, max_steps)
    raise ConvergenceError(
        f"the iterates did not converge within max_steps={max_steps}: the steps may be "
        "too short or too noisy, the columns badly scaled, or there may be no minimum"
    )


def _is_near_minimum(objective: Objective, w: Vector, tol: float) -> bool:
    """Compare gᵀH⁻¹g, twice the fall that a Newton step promises, with J's scale."""
    gradient, hessian = objective.gradient(w), objective.hessian(w)
    curvatures = np.diag(hessian)
    free = (w != 0) | (gradient != 0)  # the lasso's settled zeros take no part
    if not np.all(curvatures[free] > 0):
        # Where J is flat, only an exact zero tells a minimum from an underflow.
        if gradient[curvatures <= 0].any() or not curvatures.any():
            return False
        free &= curvatures > 0
    units = np.sqrt(curvatures[free])
    slope = gradient[free] / units
    bowl = hessian[np.ix_(free, free)] / units / units[:, np.newaxis]
    bowl += 10 * len(slope) * EPSILON * np.eye(len(slope))  # in case H is singular
    decrement = abs(slope @ np.linalg.solve(bowl, slope))
    scale = abs(objective.value(w)) + curvatures @ w**2
    return bool(np.isfinite(scale) and np.sqrt(decrement) <= tol * np.sqrt(scale))


def _turns_up(objective: Objective, w: Vector, outward: Vector) -> bool:
    """Tell a minimum from a slope that levels off for ever, as exp(−w) does.

    Both have next to no gradient. But past a minimum, J rises again.
    """
    height = objective.value(w)

    def rises(multiple: float) -> bool:
        with np.errstate(all="ignore"):
            there = objective.value(w + multiple * outward)
        return not there <= height + NOISE * abs(height)

    # Where J is level both ways, w is one of many minima.
    if rises(1) or not rises(-1):
        return True
    if rises(FAR):
        return False
    raise ConvergenceError(
        "the objective has no minimum: it keeps falling as the weights grow, as the "
        "log loss does when the classes are separated. Use a penalty, lam > 0"
    )


def _flattening_parts(objective: Objective, start: Vector, w: Vector) -> Matrix:
    """Project w on the 1, 2, … directions that have lost the most curvature."""
    before = objective.hessian(start)
    units = np.sqrt(np.where(np.diag(before) > 0, np.diag(before), 1))
    curvatures, axes = np.linalg.eigh(before / units / units[:, np.newaxis])
    curved = curvatures > len(w) * NOISE
    # Along these axes, the first Hessian is the identity.
    axes = axes[:, curved] / np.sqrt(curvatures[curved]) / units[:, np.newaxis]
    shares, turned = np.linalg.eigh(axes.T @ objective.hessian(w) @ axes)
    flat = axes @ turned[:, shares < FLAT]
    return np.cumsum(flat * (w @ before @ flat), axis=1).T
