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


class ProximalCurvature(Curvature):
    """The whole Hessian H, and its factor for the weights that are not zero."""

    def __init__(self, objective: Objective, scores: Array, hessian: Array) -> None:
        super().__init__(objective, scores, hessian)
        self.H = plus_diagonal(hessian, objective.stiffness)
        self._factored: tuple[bytes, Matrix] | None = None

    def learn(self, step: Vector, change: Vector) -> None:
        """Keep H as it is, and so its factor."""

    def step(self, point: Point) -> Vector:
        """Return the step to the minimum of the model plus the ℓ1 penalty."""
        prices, theta = self.objective.prices, point.theta
        assert prices is not None
        gradient = pulls = self.objective.gradient(point)
        signs, unpriced = np.sign(theta), prices == 0
        step, limits = np.zeros(len(theta)), WORTH_ENTERING * prices
        for turn in range(MAX_TURNS * len(theta)):
            # Free the weights at zero that are worth their price.
            entering = (np.abs(pulls) > limits) & (signs == 0) & ~unpriced
            if turn and not entering.any():
                break
            signs[entering] = -np.sign(pulls[entering])
            signs[unpriced] = 0
            # Head for the minimum under these signs, dropping what reaches zero first.
            while True:
                (free,) = np.logical_or(signs, unpriced).nonzero()
                move = self._solve(free, -(pulls + prices * signs)[free])
                weights = (theta + step)[free]
                (crossing,) = ((weights + move) * signs[free] < 0).nonzero()
                if not crossing.size:
                    step[free] += move
                    pulls = gradient + self.H.dot(step)
                    break
                shares = -weights[crossing] / move[crossing]
                dropped = free[crossing[shares == shares.min()]]
                step[free] += shares.min() * move
                step[dropped], signs[dropped] = -theta[dropped], 0
                pulls = gradient + self.H.dot(step)
        return step

    def _solve(self, free: Indices, right: Vector) -> Vector:
        if self._factored is None or self._factored[0] != free.tobytes():
            block = self.H.take(free, axis=0).take(free, axis=1)
            self._factored = free.tobytes(), lifted_cholesky(block)
        return solve_factored(self._factored[1], right)
