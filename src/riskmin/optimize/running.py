"""Follow the iterates of an algorithm: for some steps, or to the minimum."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import EPSILON, Matrix, Vector, as_count, as_positive
from riskmin.optimize.objectives import Objective
from riskmin.progress import progress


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
        If the steps run out first.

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
        if t >= next_test:
            if _is_near_minimum(objective, w, tol):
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
