"""Running a solver over a grid of λ: in any order, with zeros, or of its own choice."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from riskmin.errors import NoMinimumError
from riskmin.inputs.arrays import Array, Vector
from riskmin.solvers.base import PathSolver, Solver
from riskmin.solvers.table import solver_for

# Something that a solver does for decreasing λ. Each array has a row for each λ.
Job: TypeAlias = Callable[[Solver, Vector], tuple[Array, ...]]


def on_grid(solver: PathSolver, lams: Vector, job: Job) -> tuple[Array, ...]:
    """Do a job at each λ, leaving λ = 0 to the solver that has no penalty."""
    if lams[-1] > 0 and (lams[:-1] > lams[1:]).all():
        return job(solver, lams)
    negated, order = np.unique(-lams, return_inverse=True)
    positive = -negated[negated < 0]
    parts = [job(solver, positive)] if positive.size else []
    if not lams.all():
        parts.append(job(solver_for(solver.problem.times(0)), np.zeros(1)))
    return tuple(np.concatenate(arrays)[order] for arrays in zip(*parts, strict=True))


def on_default_grid(solver: PathSolver, job: Job) -> tuple[Vector, tuple[Array, ...]]:
    """Do it on the solver's own grid, cut off where λ is too small for a minimum."""
    lams = solver.default_lams()
    while True:
        try:
            return lams, job(solver, lams)
        except NoMinimumError as error:
            if not lams[0] > error.lam >= lams[-1]:
                raise
            lams = lams[lams > error.lam]
