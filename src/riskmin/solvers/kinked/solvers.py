"""The solvers of a kinked loss: with no penalty, with L1 and with L2."""

from riskmin.numerics.orthonormal import IndependentColumns
from riskmin.solvers.base import Estimate, Solver
from riskmin.solvers.kinked.kinks import Kinks
from riskmin.solvers.kinked.vertex import best_vertex


class Kinked(Solver):
    """Finds a vertex that minimises the loss alone."""

    def solve(self) -> Estimate:
        """Fit independent columns, then share their coefficients with the others."""
        columns = IndependentColumns(self.problem.design)
        kinks = Kinks.of(self.problem.loss, self.problem.data)
        coef, b = columns.restore(best_vertex(columns.regression, kinks).theta)
        return Estimate(coef, b, dependence=columns.dependence)
