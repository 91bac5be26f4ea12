"""An exact active-set method for the lasso, along a decreasing sequence of λ.

The problem here is to minimise ‖y − Xw‖² + λ Σ priceⱼ·abs(wⱼ), where every column of
X has length one or zero. With r = y − Xw, the weights are optimal exactly when

- xⱼᵀr = (λ/2)·priceⱼ·sign(wⱼ) for each wⱼ ≠ 0, and
- abs(xⱼᵀr) ≤ (λ/2)·priceⱼ for each wⱼ = 0.

Once the non-zero weights and their signs are chosen, the first condition is a linear
system. So the method searches for that choice: it adds columns that break the second
condition, moves towards the new system's solution, and drops any column whose weight
reaches zero on the way. Each solution that it arrives at has a lower objective than the
last, so no choice comes up twice, even when columns tie.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.progress import progress
from riskmin.solvers.sparse.active_set import ActiveSet

# Rounding errors in xⱼᵀr stay below this fraction of ‖y‖.
ROUNDING = 1e-13

# These affect only the speed.
SPARE_COLUMNS = 300  # inactive columns kept in view
BATCH_RATIO = 0.4  # how far λ may fall before they are chosen again
MAX_BATCH = 128  # values of λ tried together
MAX_ENTERING = 20  # columns added in one step


@dataclass(frozen=True, eq=False)
class UnitLasso:
    """A lasso problem with no intercept, on columns of length one or zero.

    Attributes
    ----------
    columns : ndarray of shape (d, m)
        Xᵀ.
    y : ndarray of shape (m,)
        The targets.
    prices : ndarray of shape (d,)
        The penalty per unit of each weight, as a multiple of λ.
    """

    columns: Matrix
    y: Vector
    prices: Vector

    @cached_property
    def xy(self) -> Vector:
        """Xᵀy, the correlations at w = 0."""
        return self.columns @ self.y

    @property
    def lam_max(self) -> float:
        """The least λ at which w = 0 meets the second condition."""
        return float(2 * (np.abs(self.xy) / self.prices).max())

    @cached_property
    def noise(self) -> float:
        """The size below which a correlation or a weight may be only rounding."""
        return ROUNDING * math.sqrt(self.y @ self.y)

    @property
    def least_weight(self) -> float:
        """The size of weight that any column earns by entering; a smaller one is 0."""
        return self.noise / 4

    def correlations(self, weights: Matrix) -> Matrix:
        """Return Xᵀ(y − Xw) for each row w of ``weights``."""
        used = weights.any(axis=0)
        return (self.y - weights[:, used] @ self.columns[used]) @ self.columns.T

    def optimal(self, weights: Matrix, correlations: Matrix, lams: Vector) -> Mask:
        """Tell which rows of weights meet both conditions."""
        limits = lams[:, np.newaxis] / 2 * self.prices
        excess = np.abs(correlations) - limits
        mismatch = np.abs(correlations - np.copysign(limits, weights))
        faults = np.where(weights == 0, excess, mismatch)
        return np.asarray((faults <= self._slack(weights)).all(axis=1))

    def may_tie(self, weights: Matrix, correlations: Matrix, lams: Vector) -> Mask:
        """Tell which optima leave out a column that is exactly worth its price.

        Only then can there be a second optimum.
        """
        limits, slack = lams[:, np.newaxis] / 2 * self.prices, self._slack(weights)
        borderline = (weights == 0) & (np.abs(correlations) >= limits - slack)
        # Under a price that is itself near rounding, every column would seem to tie.
        borderline &= limits > 1e6 * slack
        return np.asarray(borderline.any(axis=1) & weights.any(axis=1))

    def _slack(self, weights: Matrix) -> Matrix:
        # y − Xw is a sum, and its rounding error grows with the size of the terms.
        sizes = np.abs(weights).sum(axis=1, keepdims=True)
        return np.asarray(2 * (self.noise + ROUNDING * sizes))


def follow_path(problem: UnitLasso, lams: Vector) -> tuple[Matrix, Mask]:
    """Solve a few λ at a time on the likeliest columns, and verify on them all.

    Returns the weights, a row per λ, and which rows may tie with other optima.
    """
    d = len(problem.columns)
    active = ActiveSet(problem.y, capacity=min(problem.columns.shape))
    weights, tied = np.zeros((len(lams), d)), np.zeros(len(lams), dtype=bool)
    latest = problem.xy
    done, spare = 0, SPARE_COLUMNS
    for _ in progress(repeat(None), "Batches of λ", capped=True):
        if done == len(lams):
            break
        count = active.size + spare
        if count >= d:
            chosen, batch = np.arange(d), slice(done, done + MAX_BATCH)
        else:
            promise = np.abs(latest) / problem.prices
            promise[active.indices] = np.inf
            chosen = np.sort(np.argpartition(-promise, count)[:count])
            near = int(np.count_nonzero(lams >= BATCH_RATIO * lams[done]))
            batch = slice(done, min(near, done + MAX_BATCH))
        weights[batch] = fits = descend(problem, active, chosen, lams[batch])

        correlations = problem.correlations(fits)
        tied[batch] = problem.may_tie(fits, correlations, lams[batch])
        solved = _leading_rows(problem.optimal(fits, correlations, lams[batch]))
        if not solved and count >= d:
            raise _failure(lams[done])
        done += solved
        if solved < len(fits):
            spare += spare // 2 + 1
        latest = correlations[-1]
    return weights, tied


def descend(
    problem: UnitLasso, active: ActiveSet, chosen: Indices, lams: Vector
) -> Matrix:
    """Add and drop the chosen columns until each λ in turn is solved on them."""
    columns, prices = problem.columns[chosen], problem.prices[chosen]
    noise, least_weight = problem.noise, problem.least_weight
    limits = lams[:, np.newaxis] / 2 * prices + noise
    points = np.array([np.ones(len(lams)), -lams / 2]).T  # where to read the lines
    weights = np.zeros((len(lams), len(problem.columns)))
    done = 0
    for _ in range(100 * (len(columns) + len(lams))):
        # One set often suits several λ, so try it on all that remain.
        weight_line, fit_line = active.lines()
        targets = points[done:] @ weight_line
        positive, solved = _leading_rows(targets >= least_weight), 0
        if positive:
            correlation_line = active.residual_line(fit_line) @ columns.T
            rows = slice(done, done + positive)
            correlations = points[rows] @ correlation_line
            excess = np.abs(correlations) - limits[rows]
            solved = _leading_rows(excess <= 0)
        if solved:
            active.weights[:] = targets[solved - 1]
            rows = slice(done, done + solved)
            weights[rows, active.indices] = targets[:solved] * active.signs
            done += solved
            if done == len(lams):
                return weights

        if solved < positive:
            # The best fit on this set leaves out columns that are worth their price.
            active.weights[:] = targets[solved]
            (wanted,) = (excess[solved] > 0).nonzero()
            wanted = wanted[(-excess[solved, wanted]).argsort()[:MAX_ENTERING]]
            signs = np.sign(correlations[solved, wanted])
            active.add(chosen[wanted], columns[wanted], signs, prices[wanted])
        else:
            # On the way to the target a weight would change sign: stop there.
            active.move_until_zero(targets[solved] - least_weight - active.weights)
    raise _failure(lams[done])


def _leading_rows(flags: Mask) -> int:
    """Count the rows that come before the first false value."""
    if not flags.size or flags.item(first := int(flags.argmin())):
        return len(flags)
    return first * len(flags) // flags.size


def _failure(lam: float) -> ConvergenceError:
    return ConvergenceError(
        f"the lasso could not meet its optimality conditions at lam={lam:.6g}. If "
        "columns of X are nearly dependent, drop some, or use a larger lam."
    )
