"""An exact active-set method for the lasso, along a decreasing sequence of λ.

Once the non-zero coefficients and their signs are chosen, the first condition for an
optimum is a linear system. So the method searches for that choice: it adds columns that
break the second condition, moves towards the new system's solution, and drops any
column whose coefficient reaches zero on the way. Each solution that it arrives at has
a lower objective than the last, so no choice comes up twice, even when columns tie.

See Osborne, Presnell and Turlach, "A new approach to variable selection in least
squares problems" (2000).
"""

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.solvers.sparse.active_set import ActiveSet
from riskmin.solvers.sparse.screening import failure, leading_rows
from riskmin.solvers.sparse.unit_problem import UnitProblem

MAX_ENTERING = 20  # columns added in one step, which affects only the speed
MAX_STEPS = 100  # for each column and each λ; a few are usual


class ActiveSearch:
    """The search, with the set of columns that it has arrived at."""

    reach = 0.4  # how far λ may fall between screenings; it affects only the speed

    def __init__(self, problem: UnitProblem) -> None:
        self.problem = problem
        self.active = ActiveSet(problem.y, capacity=min(problem.columns.shape))

    @property
    def used(self) -> Indices:
        """The columns that the last fit uses."""
        return self.active.indices

    def solve(self, chosen: Indices, lams: Vector) -> Matrix:
        """Add and drop the chosen columns until each λ in turn is solved on them."""
        problem, active = self.problem, self.active
        columns, prices = problem.columns[chosen], problem.prices[chosen]
        limits, least = (
            lams[:, np.newaxis] / 2 * prices + problem.noise,
            problem.least_coef,
        )
        points = np.array([np.ones(len(lams)), -lams / 2]).T  # where to read the lines
        coefs = np.zeros((len(lams), len(problem.columns)))
        done = 0
        for _ in range(MAX_STEPS * (len(columns) + len(lams))):
            # One set often suits several λ, so try it on all that remain.
            size_line, fit_line = active.lines()
            targets = points[done:] @ size_line
            positive, solved = leading_rows(targets >= least), 0
            if positive:
                correlation_line = active.residual_line(fit_line) @ columns.T
                rows = slice(done, done + positive)
                correlations = points[rows] @ correlation_line
                excess = np.abs(correlations) - limits[rows]
                solved = leading_rows(excess <= 0)
            if solved:
                active.sizes[:] = targets[solved - 1]
                rows = slice(done, done + solved)
                coefs[rows, active.indices] = targets[:solved] * active.signs
                done += solved
                if done == len(lams):
                    return coefs

            if solved < positive:
                # The best fit on this set leaves out columns worth their price.
                active.sizes[:] = targets[solved]
                (wanted,) = (excess[solved] > 0).nonzero()
                wanted = wanted[(-excess[solved, wanted]).argsort()[:MAX_ENTERING]]
                signs = np.sign(correlations[solved, wanted])
                active.add(chosen[wanted], columns[wanted], signs, prices[wanted])
            else:
                # On the way to the target a coefficient would change sign: stop there.
                active.move_until_zero(targets[solved] - least - active.sizes)
        raise failure()
