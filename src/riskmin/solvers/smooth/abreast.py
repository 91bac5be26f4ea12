"""A quick proposal for a whole path: Newton's method at every λ abreast.

With few columns, a step costs little but the reading of X and the calls themselves.
Stepping all the fits together shares both. Neighbours on a path have nearly the same
Hessian, so that is measured at a few of them and interpolated between.

There is no line search, and no care for a Hessian near singular. So only the fits that
pass the test of convergence are kept, and the rest are left to be made one by one.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Mask, Matrix, Vector, row_blocks
from riskmin.solvers.smooth.curvature import LIFT, TINY
from riskmin.solvers.smooth.newton import LARGEST_DRIFT, TOLERANCE, pilot_stride
from riskmin.solvers.smooth.objective import Objective
from riskmin.solvers.smooth.proximal import WORTH_ENTERING

# A step that is this share of the one before shows Newton's usual progress.
BRISK = 0.05

# These affect only the speed. Each distance is a change of score, as in _distance.
FEW_LAMS, MANY_COLUMNS = 5, 64  # beyond these, one by one is the quicker
MAX_ROUNDS = 20
MAX_GUESSES = 8  # at the signs of the weights, in one round
LONGEST_STEP = 10.0
CHEAP_ROUND = 10**6  # multiplications, below which the calls cost more than the sums
STALE, STALE_IF_CHEAP = 1.0, 0.1  # how far a fit moves before Hessians are measured
SPACING, MAX_ANCHORS = 3, 12  # that is done at fits so many times as far apart
ROWS_PER_COLUMN = 400  # and on a sample of this size, if there are many more
ARRAYS = 4  # of scores and slopes, which must share the cache
ROUGH = 0.3  # the tolerance for a first guess
LONG_GRID, COARSENESS = 24, 4  # a long grid is first solved at one λ in so many


def propose_path(unit: Objective, lams: Vector, start: Vector) -> tuple[Matrix, Mask]:
    """Return θ under the penalty times each λ, and which of them have converged."""
    risk = unit.risk
    suits = risk.loss.is_likelihood and len(risk.shape) == 1
    if not suits or len(lams) < FEW_LAMS or len(start) > MANY_COLUMNS:
        return np.tile(start, (len(lams), 1)), np.zeros(len(lams), dtype=bool)
    reach = reduce(np.maximum, (np.abs(rows).max(axis=0) for _, rows in risk.blocks))
    return _Abreast(unit, lams, start, reach).solve(TOLERANCE)


@dataclass(eq=False)
class _Abreast:
    """The fits under ``unit``'s penalty times each λ.

    ``start`` is a θ with w = 0, and ``reach`` each column's largest magnitude.
    """

    unit: Objective
    lams: Vector
    start: Vector
    reach: Vector

    @cached_property
    def is_cheap(self) -> bool:
        return self.unit.risk.A.size * len(self.lams) < CHEAP_ROUND

    def solve(self, tolerance: float) -> tuple[Matrix, Mask]:
        unit, thetas = self.unit, self._first_guess()
        (k, p), stale = thetas.shape, STALE_IF_CHEAP if self.is_cheap else STALE
        stiffness = np.outer(self.lams, unit.stiffness)
        stiffness[:, 0] = unit.stiffness[0]
        converged, pending = np.zeros(k, dtype=bool), np.arange(k)
        hessians, anchors = np.empty((k, p, p)), np.empty((k, p))
        last_sizes = np.full(k, np.inf)
        moved = np.inf  # the furthest that a fit has gone since they were measured
        for _ in range(MAX_ROUNDS):
            current = thetas[pending]
            if moved > stale:
                H, anchors[pending] = self._hessians(current, SPACING * stale)
                diagonal = H.reshape(len(H), -1)[:, :: p + 1]
                diagonal += stiffness[pending] + LIFT * diagonal + TINY
                hessians[pending], moved = H, 0.0
            else:
                H = hessians[pending]
            gradients = self._gradients(current) + stiffness[pending] * current
            if unit.prices is None:
                steps = -_solve_each(H, gradients)
            else:
                prices = np.outer(self.lams[pending], unit.prices)
                steps = _sparse_steps(H, gradients, current, prices)
            sizes = self._distance(steps)
            thetas[pending] += (
                steps / np.maximum(sizes / LONGEST_STEP, 1)[:, np.newaxis]
            )
            # While steps shrink slowly, those still to come add up to more.
            rates = np.clip(sizes / last_sizes[pending] / BRISK, 1, 1 / BRISK)
            last_sizes[pending] = sizes
            if (short := sizes * rates <= tolerance).any():
                # As for one fit, only a Hessian measured nearby can vouch for that.
                drifts = self._distance(current - anchors[pending])
                converged[pending] = short & (drifts <= LARGEST_DRIFT)
            going = ~short & np.isfinite(sizes)
            if not going.any():
                break
            pending, moved = pending[going], moved + sizes[going].max()
        return thetas, converged

    def _first_guess(self) -> Matrix:
        """Solve roughly on a coarser grid, or else on a sample of the rows."""
        k = len(self.lams)
        flat, some = np.tile(self.start, (k, 1)), np.arange(k)
        if k > LONG_GRID and not self.is_cheap:
            some = np.linspace(0, k - 1, k // COARSENESS).round().astype(np.intp)
            smaller = replace(self, lams=self.lams[some])
        elif stride := pilot_stride(self.unit.risk):
            smaller = replace(self, unit=self.unit.sample(stride))
        else:
            return flat
        thetas, found = smaller.solve(ROUGH)
        return (
            _shares(np.arange(k), some[found]) @ thetas[found] if found.any() else flat
        )

    def _distance(self, steps: Matrix) -> Vector:
        """Estimate the most that each step moves a score, without reading the rows."""
        moves = steps * self.reach
        return np.asarray(np.sqrt(np.vecdot(moves, moves)))

    def _gradients(self, thetas: Matrix) -> Matrix:
        risk, gradients = self.unit.risk, np.zeros(thetas.shape)
        for run in row_blocks(len(risk.y), ARRAYS * len(thetas)):
            scores = thetas @ risk.A[run].T
            if risk.offset is not None:
                scores += risk.offset[run]
            gradients += risk.slopes(scores, run) @ risk.A[run]
        return gradients

    def _hessians(self, thetas: Matrix, spacing: float) -> tuple[Array, Matrix]:
        """Return a Hessian for each θ, and the nearest θ at which one was measured."""
        way = np.append(0, self._distance(thetas[1:] - thetas[:-1]).cumsum())
        count = min(int(way[-1] / spacing), MAX_ANCHORS - 2) + 2
        chosen = np.unique(way.searchsorted(np.arange(count) / (count - 1) * way[-1]))
        risk, (n, p) = self.unit.risk, self.unit.risk.A.shape
        stride = max(n // (ROWS_PER_COLUMN * p), 1)
        if stride > 1:
            risk = risk.sample(stride)
        scores = risk.scores(thetas[chosen])
        if self.is_cheap:
            measured = risk.hessian(scores)
        else:  # a stack of scaled rows would not stay in the cache
            measured = np.array([risk.hessian(each) for each in scores])
        shares = _shares(way, way[chosen])
        hessians = stride * shares @ measured.reshape(len(chosen), -1)
        return hessians.reshape(-1, p, p), thetas[chosen[shares.argmax(axis=1)]]


def _shares(places: Vector | Indices, known: Vector | Indices) -> Matrix:
    """Return the matrix that interpolates linearly from some known places to all."""
    ranks = np.arange(len(known))
    gaps = np.interp(places, known, ranks)[:, np.newaxis] - ranks
    return np.asarray(np.maximum(1 - np.abs(gaps), 0))


def _solve_each(hessians: Array, right: Matrix) -> Matrix:
    return np.asarray(np.linalg.solve(hessians, right[..., np.newaxis])[..., 0])


def _sparse_steps(
    hessians: Array, gradients: Matrix, thetas: Matrix, prices: Matrix
) -> Matrix:
    """Guess the signs of each next θ, solve, and correct every wrong guess at once.

    That is quick, but can cycle. A step whose signs do not settle is NaN.
    """
    unpriced, limits = prices == 0, WORTH_ENTERING * prices
    pulled = -np.sign(gradients) * (np.abs(gradients) > limits)
    signs = np.where(thetas, np.sign(thetas), pulled)
    steps, rows = np.empty(thetas.shape), np.arange(len(thetas))
    H, identity = hessians, np.eye(thetas.shape[1])
    for _ in range(MAX_GUESSES):
        g, theta, guess = gradients[rows], thetas[rows], signs[rows]
        free = (guess != 0) | unpriced[rows]
        # A weight that is held at zero swaps its equation for "step = −θ".
        system = np.where(free[..., np.newaxis], H, identity)
        step = -_solve_each(system, np.where(free, g + prices[rows] * guess, theta))
        steps[rows] = step = np.where(free, step, -theta)
        pulls = g + (H @ step[..., np.newaxis])[..., 0]
        leaving = ((theta + step) * guess < 0) & ~unpriced[rows]
        entering = ~free & (np.abs(pulls) > limits[rows])
        signs[rows] = np.where(entering, -np.sign(pulls), guess * ~leaving)
        rows = rows[(leaving | entering).any(axis=1)]
        if not rows.size:
            break
        H = hessians[rows]
    steps[rows] = np.nan
    return steps
