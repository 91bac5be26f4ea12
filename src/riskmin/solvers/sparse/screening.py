"""Following a sparse path on the likeliest columns, and verifying it on them all."""

from itertools import repeat
from typing import Protocol

import numpy as np

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.progress import progress
from riskmin.solvers.sparse.unit_problem import UnitProblem

# These affect only the speed.
SPARE_COLUMNS = 300  # unused columns kept in view
MAX_BATCH = 128  # values of λ tried together


class Search(Protocol):
    """A method that starts each fit from its last."""

    problem: UnitProblem
    reach: float  # the factor by which λ may fall before the columns are chosen again

    @property
    def used(self) -> Indices:
        """The columns that its last fit uses."""

    def solve(self, chosen: Indices, lams: Vector) -> Matrix:
        """Return a row of coefficients for each λ, optimal on the chosen columns."""


def follow_path(search: Search, lams: Vector) -> tuple[Matrix, Mask]:
    """Solve the decreasing ``lams`` a few at a time.

    Returns the coefficients, a row per λ, and which rows may tie with other optima.
    """
    problem, d = search.problem, len(search.problem.columns)
    coefs, tied = np.zeros((len(lams), d)), np.zeros(len(lams), dtype=bool)
    latest = problem.xy
    done, spare = 0, SPARE_COLUMNS
    for _ in progress(repeat(None), "Batches of λ", capped=True):
        if done == len(lams):
            break
        count = len(search.used) + spare
        if count >= d:
            chosen, batch = np.arange(d), slice(done, done + MAX_BATCH)
        else:
            promise = np.abs(latest) / problem.prices
            promise[search.used] = np.inf
            chosen = np.sort(np.argpartition(-promise, count)[:count])
            near = int(np.count_nonzero(lams >= search.reach * lams[done]))
            batch = slice(done, min(near, done + MAX_BATCH))
        coefs[batch] = fits = search.solve(chosen, lams[batch])

        correlations = problem.correlations(fits)
        tied[batch] = problem.may_tie(fits, correlations, lams[batch])
        solved = leading_rows(problem.optimal(fits, correlations, lams[batch]))
        if not solved and count >= d:
            raise failure()
        done += solved
        if solved < len(fits):
            spare += spare // 2 + 1
        latest = correlations[-1]
    return coefs, tied


def leading_rows(flags: Mask) -> int:
    """Count the rows that come before the first false value."""
    if not flags.size or flags.item(first := int(flags.argmin())):
        return len(flags)
    return first * len(flags) // flags.size


def failure() -> ConvergenceError:
    """Explain that no fit could be verified."""
    return ConvergenceError(
        "the fit could not meet the optimality conditions of its L1 penalty. If "
        "columns of X are nearly dependent, drop some, or use a larger penalty."
    )
