"""The step of the proximal Newton method, for a smooth loss with an ℓ1 penalty.

The step minimises the risk's quadratic model plus the penalty itself (Lee, Sun and
Saunders, 2014, "Proximal Newton-type methods for minimizing composite functions"). That
is a small lasso. Once its signs are known it is a linear system, so it is solved by a
search over signs, like that of Lee, Battle, Raina and Ng (2007, "Efficient sparse
coding algorithms").
"""

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Matrix, Vector
from riskmin.numerics.cholesky import plus_diagonal, solve_factored
from riskmin.solvers.smooth.curvature import Curvature, lifted_cholesky
from riskmin.solvers.smooth.objective import Objective, Point

# A weight leaves zero when its pull is this many times its price: a tie is not enough.
WORTH_ENTERING = 1 + 1e-10
# The search cannot cycle but through rounding. It stops after this many turns a weight.
MAX_TURNS = 10
FEW_WEIGHTS = 64  # up to here, a factorisation costs less than the steps it saves


class ProximalCurvature(Curvature):
    """The whole Hessian H, and its factor for the weights that are not zero."""

    def __init__(self, objective: Objective, scores: Array, hessian: Array) -> None:
        super().__init__(objective, scores, hessian)
        self.H = plus_diagonal(hessian, objective.stiffness)
        self._factored: tuple[bytes, Matrix] | None = None

    def learn(self, step: Vector, change: Vector) -> None:
        """Correct H by the BFGS formula, if it is small enough to factorise again."""
        if len(step) > FEW_WEIGHTS:
            return
        seen, expected = change + self.objective.stiffness * step, self.H.dot(step)
        bend, expected_bend = step.dot(seen), step.dot(expected)
        if bend > 0 and expected_bend > 0:  # they are, but for rounding
            self.H += np.outer(seen, seen / bend)
            self.H -= np.outer(expected, expected / expected_bend)
            self._factored = None

    def step(self, point: Point) -> Vector:
        """Return the step to the minimum of the model plus the ℓ1 penalty."""
        prices, theta = self.objective.prices, point.theta
        assert prices is not None
        gradient = pulls = self.objective.gradient(point)
        unpriced, step = prices == 0, np.zeros(len(theta))
        signs, limits = np.sign(theta) * ~unpriced, WORTH_ENTERING * prices
        is_best_for_signs = False
        for turn in range(MAX_TURNS * len(theta)):
            if is_best_for_signs or not turn:
                # Free the weights at zero that are worth their price.
                entering = (np.abs(pulls) > limits) & (signs == 0) & ~unpriced
                if is_best_for_signs and not entering.any():
                    return step
                signs[entering] = -np.sign(pulls[entering])
            # Head for the minimum under these signs, but stop if a weight reaches zero.
            (free,) = np.logical_or(signs, unpriced).nonzero()
            move = self._solve(free, -(pulls + prices * signs)[free])
            weights = (theta + step)[free]
            (crossing,) = ((weights + move) * signs[free] < 0).nonzero()
            is_best_for_signs = not crossing.size
            shares = -weights[crossing] / move[crossing]
            step[free] += (share := shares.min(initial=1.0)) * move
            dropped = free[crossing[shares == share]]
            step[dropped], signs[dropped] = -theta[dropped], 0
            pulls = gradient + self.H.dot(step)
        return step

    def _solve(self, free: Indices, right: Vector) -> Vector:
        if self._factored is None or self._factored[0] != free.tobytes():
            block = self.H.take(free, axis=0).take(free, axis=1)
            self._factored = free.tobytes(), lifted_cholesky(block)
        return solve_factored(self._factored[1], right)
