"""A quick proposal for a whole path: Newton's method at every λ abreast.

With few columns, a step costs little but the reading of X and the calls themselves.
Stepping all the fits together shares both. Neighbours on a path have nearly the same
Hessian, so that is measured at a few of them and interpolated between.

There is no line search, and no care for a Hessian near singular. So only the fits that
pass the test of convergence are kept, and the rest are left to be made one by one.
"""

from functools import reduce

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Mask, Matrix, Vector, row_blocks
from riskmin.solvers.smooth.curvature import LIFT, TINY
from riskmin.solvers.smooth.newton import LARGEST_DRIFT, TOLERANCE, pilot_stride
from riskmin.solvers.smooth.objective import Objective
from riskmin.solvers.smooth.proximal import WORTH_ENTERING
from riskmin.solvers.smooth.risk import Risk

# These affect only the speed. Distances are changes of score, as in _distance.
FEW_LAMS, MANY_COLUMNS = 5, 64  # beyond these, one by one is the quicker
MAX_ROUNDS = 15
MAX_GUESSES = 8  # at the signs of the weights, in one round
LONGEST_STEP = 10.0
ANCHOR_SPACING, MAX_ANCHORS = 1.0, 12  # for the fits whose Hessians are measured
STALE = 0.1  # how far a fit may move before they are measured again
ROUGH = 0.1  # the tolerance for a first guess
COARSENESS = 4  # a long grid is first solved at one λ in so many
CHEAP_ROUND = 10**6  # multiplications, below which a first guess saves nothing


def propose_path(unit: Objective, lams: Vector, start: Vector) -> tuple[Matrix, Mask]:
    """Return θ under the penalty times each λ, and which of them have converged."""
    risk = unit.risk
    thetas = np.tile(start, (len(lams), 1))
    suits = risk.loss.is_likelihood and len(risk.shape) == 1
    if not suits or len(lams) < FEW_LAMS or len(start) > MANY_COLUMNS:
        return thetas, np.zeros(len(lams), dtype=bool)
    reach = reduce(np.maximum, (np.abs(rows).max(axis=0) for _, rows in risk.blocks))
    return _solve(unit, lams, start, reach, TOLERANCE)


def _solve(
    unit: Objective, lams: Vector, start: Vector, reach: Vector, tolerance: float
) -> tuple[Matrix, Mask]:
    risk, (k, p) = unit.risk, (len(lams), len(start))
    thetas = _first_guess(unit, lams, start, reach)
    stiffness = np.outer(lams, unit.stiffness)
    stiffness[:, 0] = unit.stiffness[0]
    converged, pending = np.zeros(k, dtype=bool), np.arange(k)
    hessians, anchors = np.empty((k, p, p)), np.empty((k, p))
    measured = np.full((k, p), np.inf)
    for _ in range(MAX_ROUNDS):
        current = thetas[pending]
        if not _distance(current - measured[pending], reach).max() <= STALE:
            H, anchors[pending] = _hessians(risk, current, reach, tolerance > TOLERANCE)
            diagonal = H.reshape(len(H), -1)[:, :: p + 1]
            diagonal += stiffness[pending] + LIFT * diagonal + TINY
            hessians[pending], measured[pending] = H, current
        gradients = _gradients(risk, current) + stiffness[pending] * current
        if unit.prices is None:
            steps, settled = (
                -_solve_each(hessians[pending], gradients),
                np.ones(len(pending), dtype=bool),
            )
        else:
            prices = np.outer(lams[pending], unit.prices)
            steps, settled = _sparse_steps(
                hessians[pending], gradients, current, prices
            )
        sizes = _distance(steps, reach)
        thetas[pending] += steps / np.maximum(sizes / LONGEST_STEP, 1)[:, np.newaxis]
        # As for one fit, only a Hessian measured nearby can vouch for a short step.
        vouched = _distance(current - anchors[pending], reach) <= LARGEST_DRIFT
        converged[pending] = (sizes <= tolerance) & settled & vouched
        measured[pending[(sizes <= tolerance) & ~vouched]] = np.inf
        pending = pending[np.isfinite(sizes) & ~converged[pending]]
        if not pending.size:
            break
    return thetas, converged


def _first_guess(unit: Objective, lams: Vector, start: Vector, reach: Vector) -> Matrix:
    """Solve roughly on a coarser grid, or else on a sample of the rows."""
    thetas, k = np.tile(start, (len(lams), 1)), len(lams)
    if unit.risk.A.size * k < CHEAP_ROUND:
        return thetas
    if k > COARSENESS * MAX_ANCHORS // 2:
        some = np.linspace(0, k - 1, k // COARSENESS).round().astype(np.intp)
        coarse, found = _solve(unit, lams[some], start, reach, ROUGH)
    elif stride := pilot_stride(unit.risk):
        some = np.arange(k)
        coarse, found = _solve(unit.sample(stride), lams, start, reach, ROUGH)
    else:
        return thetas
    return _shares(np.arange(k), some[found]) @ coarse[found] if found.any() else thetas


def _distance(steps: Matrix, reach: Vector) -> Vector:
    """Estimate the most that each step moves a score, from the columns' extremes."""
    moves = steps * reach
    return np.asarray(np.sqrt(np.vecdot(moves, moves)))


def _shares(places: Vector | Indices, known: Vector | Indices) -> Matrix:
    """Return the matrix that interpolates linearly from some known places to all."""
    position = np.interp(places, known, np.arange(len(known)))
    return np.asarray(
        np.maximum(1 - np.abs(position[:, np.newaxis] - np.arange(len(known))), 0)
    )


def _gradients(risk: Risk, thetas: Matrix) -> Matrix:
    gradients = np.zeros(thetas.shape)
    for run in row_blocks(len(risk.y), 4 * len(thetas)):
        rows = risk.A[run]
        scores = thetas @ rows.T
        if risk.offset is not None:
            scores += risk.offset[run]
        gradients += risk.slopes(scores, run) @ rows
    return gradients


def _hessians(
    risk: Risk, thetas: Matrix, reach: Vector, rough: bool
) -> tuple[Array, Matrix]:
    """Return a Hessian for each θ, and the nearest θ at which one was measured."""
    stride = max(pilot_stride(risk) // 4, 1) if rough else 1
    if stride > 1:
        risk = risk.sample(stride)
    way = np.append(0, _distance(thetas[1:] - thetas[:-1], reach).cumsum())
    spacing = max(ANCHOR_SPACING, way[-1] / MAX_ANCHORS)
    chosen = np.flatnonzero(np.diff(way // spacing, prepend=-1))
    if way[-1] - way[chosen[-1]] > STALE:
        chosen = np.append(chosen, len(way) - 1)
    scores = risk.scores(thetas[chosen])
    if risk.A.size * len(chosen) < 10**5:
        measured = risk.hessian(scores)
    else:
        measured = np.array([risk.hessian(each) for each in scores])
    shares = _shares(way, way[chosen])
    hessians = stride * shares @ measured.reshape(len(chosen), -1)
    return hessians.reshape(-1, *measured.shape[1:]), thetas[
        chosen[shares.argmax(axis=1)]
    ]


def _solve_each(hessians: Array, right: Matrix) -> Matrix:
    return np.asarray(np.linalg.solve(hessians, right[..., np.newaxis])[..., 0])


def _sparse_steps(
    hessians: Array, gradients: Matrix, thetas: Matrix, prices: Matrix
) -> tuple[Matrix, Mask]:
    """Guess the signs of each next θ, solve, and correct every wrong guess at once.

    Returns the steps, and whether each one's signs came out as guessed.
    """
    unpriced, limits = prices == 0, WORTH_ENTERING * prices
    signs = np.where(
        thetas, np.sign(thetas), -np.sign(gradients) * (np.abs(gradients) > limits)
    )
    steps, open_ = np.empty(thetas.shape), np.arange(len(thetas))
    identity = np.eye(thetas.shape[1])
    for _ in range(MAX_GUESSES):
        H, g, theta, guess = (
            hessians[open_],
            gradients[open_],
            thetas[open_],
            signs[open_],
        )
        free = (guess != 0) | unpriced[open_]
        # A weight that is held at zero swaps its equation for "step = −θ".
        system = np.where(free[..., np.newaxis], H, identity)
        step = -_solve_each(system, np.where(free, g + prices[open_] * guess, theta))
        steps[open_] = step = np.where(free, step, -theta)
        pulls = g + (H @ step[..., np.newaxis])[..., 0]
        leaving = ((theta + step) * guess < 0) & ~unpriced[open_]
        entering = ~free & (np.abs(pulls) > limits[open_])
        signs[open_] = np.where(entering, -np.sign(pulls), guess * ~leaving)
        open_ = open_[(leaving | entering).any(axis=1)]
        if not open_.size:
            break
    settled = np.ones(len(thetas), dtype=bool)
    settled[open_] = False
    return steps, settled
