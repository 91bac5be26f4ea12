"""The solvers of a kinked loss: with no penalty, with L1 and with L2."""

from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Matrix, Vector
from riskmin.numerics.centering import quantile_interval
from riskmin.numerics.design import Design
from riskmin.numerics.orthonormal import IndependentColumns, Regression, middle_target
from riskmin.numerics.row_space import row_space
from riskmin.numerics.tolerances import ROUNDING
from riskmin.progress import progress
from riskmin.solvers.base import Estimate, PathSolver, Solver
from riskmin.solvers.default_grids import l1_grid, l2_grid
from riskmin.solvers.kinked.kinks import Kinks
from riskmin.solvers.kinked.quadratic import QuadraticProgram
from riskmin.solvers.kinked.sparse import SparseProgram
from riskmin.solvers.kinked.vertex import best_vertex

GRID_SIZE = 50
# How far an L1 grid falls. With more columns than rows the fits soon interpolate.
TALL_DEPTH, WIDE_DEPTH = 1e-3, 1e-2
PAST_TIES = 1 + 1e-6  # at λ_max itself, other fits may tie with the constant one


class Kinked(Solver):
    """Finds a vertex that minimises the loss alone."""

    def solve(self) -> Estimate:
        """Fit independent columns, then share their coefficients with the others."""
        columns = IndependentColumns(self.problem.design)
        kinks = Kinks.of(self.problem.loss, self.problem.data)
        coef, b = columns.restore(best_vertex(columns.regression, kinks).theta)
        return Estimate(coef, b, dependence=columns.dependence)


class _Penalised(PathSolver):
    @cached_property
    def _kinks(self) -> Kinks:
        return Kinks.of(self.problem.loss, self.problem.data)

    def _fit(
        self,
        program: type[QuadraticProgram | SparseProgram],
        matrix: Matrix,
        lams: Vector,
    ) -> tuple[Matrix, Vector]:
        """Return w and b at each λ, on the columns of a design's ``matrix``."""
        design, intercept = self.problem.design, self.problem.intercept
        y_origin = middle_target(design)
        regression = Regression(matrix[:, not intercept :], design.data.y - y_origin)
        thetas = np.zeros((len(lams), matrix.shape[1]))
        if regression.A.size:
            minimize = program(regression, self._kinks, intercept).minimize
            for i, lam in enumerate(progress(lams, "Values of λ")):
                thetas[i, not intercept :] = theta = minimize(float(lam))
                if intercept:  # the one part of the fit that a penalty may leave open
                    thetas[i, 0] += self._kinks.best_shift(regression.residuals(theta))
        return thetas[:, 1:], thetas[:, 0] + y_origin


class KinkedL1(_Penalised):
    """Minimises the loss plus λ‖w‖₁, a linear program."""

    def default_lams(self) -> Vector:
        """Start where the forces on the best constant fit leave every column out."""
        design = self.problem.design
        forces = self._kinks.forces_on_constant(design.data.y, design.intercept)
        centered, forces = design.center(), forces / np.sqrt(design.weights)
        pulls = np.abs(forces @ centered.X)
        pulls[pulls <= ROUNDING * np.linalg.norm(forces) * centered.norms] = 0
        depth = TALL_DEPTH if design.tall else WIDE_DEPTH
        lams = l1_grid(PAST_TIES * pulls, centered.norms, depth, GRID_SIZE)
        return lams / self.problem.penalty.l1

    def path(self, lams: Vector) -> tuple[Matrix, Vector]:
        """Walk from each λ's vertex to the next."""
        design, strengths = self.problem.design, self.problem.penalty.l1 * lams
        return design.restore(*self._fit(SparseProgram, design.matrix(), strengths))


class KinkedL2(_Penalised):
    """Minimises the loss plus λ‖w‖², a quadratic program."""

    def default_lams(self) -> Vector:
        """Take the loss's curvature to be its kink, spread over the scatter of y."""
        design = self.problem.design
        curvature = (
            self._kinks.widths.sum() / design.data.total_weight / _target_spread(design)
        )
        return l2_grid(design, curvature, GRID_SIZE) / self.problem.penalty.l2

    def path(self, lams: Vector) -> tuple[Matrix, Vector]:
        """Fit in the span of the rows, where the penalty is the same."""
        design, strengths = self.problem.design, self.problem.penalty.l2 * lams
        space = row_space(design, float(strengths.min()) * _target_spread(design))
        return space.restore(*self._fit(QuadraticProgram, space.matrix, strengths))


def _target_spread(design: Design) -> float:
    """Return the median distance of y from its median, among rows that differ."""
    y, weights = design.data.y, design.weights
    distances = np.abs(y - quantile_interval(y, weights)[0] * design.intercept)
    apart = distances > 0
    return (
        quantile_interval(distances[apart], weights[apart])[0] if apart.any() else 1.0
    )
