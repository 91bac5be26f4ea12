"""Huber's loss with no penalty, at a given threshold or with the scale estimated.

The loss is from Huber, "Robust estimation of a location parameter" (1964).
"""

import numpy as np

from riskmin import losses
from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import EPSILON, Vector
from riskmin.numerics.cholesky import weighted_gram
from riskmin.numerics.orthonormal import IndependentColumns, orthonormalise
from riskmin.numerics.tolerances import ROUNDING
from riskmin.solvers.base import Estimate, FitProblem, Solver
from riskmin.solvers.huber.path import HuberPath
from riskmin.solvers.huber.scale import Yardstick, reweight, settle_scale
from riskmin.solvers.kinked.kinks import Kinks
from riskmin.solvers.kinked.vertex import best_vertex

MAX_ROUNDS = 40  # each wins back some 13 digits from an outlier
# In rounding errors of a residual: what counts as zero, and how far it may drift.
ZERO_ERRORS, DRIFT_ERRORS = 2, 8
# Two fits tie if their losses agree to this many rounding errors a row, and are
# different fits if they lie this many times further apart than that.
TIE_ERRORS, APART = 10, 1000


class HuberSolver(Solver):
    """Minimises Σ sᵢ·ρ(yᵢ − xᵢᵀw − b) exactly."""

    def __init__(self, problem: FitProblem) -> None:
        super().__init__(problem)
        assert isinstance(problem.loss, losses.Huber)
        self._delta, weights = problem.loss.delta, problem.data.weights
        # With no penalty only the weights' ratios matter, so let them average 1.
        given = None if weights is None else weights / weights.mean()
        self._weights = problem.design.weights if given is None else given
        self._columns = IndependentColumns(problem.design, given)
        self._regression = self._columns.regression
        self._yardstick = Yardstick(self._regression, given)
        Q = self._regression.Q
        self._gram = Q.T @ Q if given is None else weighted_gram(Q, given)

    def solve(self, scale: float = 1.0) -> Estimate:
        """Minimise the loss of the residuals divided by ``scale``."""
        # Newton's method needs inliers. However small the threshold, the fit under
        # absolute loss has one for each parameter, and lies within a few thresholds.
        theta, y, weights = self._least_absolute(), self._regression.y, self._weights
        threshold, sizes = self._delta * scale, np.abs(y[y != 0])
        if not sizes.size or threshold < EPSILON * sizes.min():
            return self._estimate(theta)
        # No residual of least squares exceeds this, so no larger threshold matters.
        threshold = min(threshold, sizes.sum() * (weights.max() / weights.min()) ** 0.5)
        for _ in range(MAX_ROUNDS):
            path = self._path(self._residuals(theta), threshold)
            theta = theta + self._regression.to_theta @ path.z
            if self._agrees(theta, path):
                return self._estimate(theta)
        raise ConvergenceError("huber found no fit that it could verify")

    def solve_with_scale(self) -> tuple[Estimate, float]:
        """Return the fit and the scale at the limit of reweighting."""
        try:
            start = reweight(
                self._regression,
                self._gram,
                self._weights,
                self._delta,
                self._yardstick,
            )
            theta, scale = self._settle(start)
        except ConvergenceError:
            # An outlier beyond 10¹⁶ scales can wipe out the digits of a least-squares
            # start for good. It leaves the fit under absolute loss untouched.
            theta, scale = self._settle(self._least_absolute())
        return self._estimate(theta), scale

    def _settle(self, theta: Vector) -> tuple[Vector, float]:
        """Solve, from θ, for a fit and a scale that reproduce each other."""
        delta, yardstick = self._delta, self._yardstick
        for _ in range(MAX_ROUNDS):
            residuals = self._residuals(theta)
            scale, floor = yardstick.scale(residuals), yardstick.floor(theta)
            if scale <= floor:
                return self._at_zero_scale(theta, floor), 0.0
            path = self._path(residuals, delta * scale)
            settled = settle_scale(path, yardstick.scale, delta, floor / 2)
            theta = theta + self._regression.to_theta @ path.z
            if settled and self._agrees(theta, path):
                return theta, path.threshold / delta
        raise ConvergenceError("huber found no fit and scale that it could verify")

    def _at_zero_scale(self, theta: Vector, floor: float) -> Vector:
        """Finish a fit whose scale has vanished, where the loss is the absolute one.

        If fits tie under that loss, and reweighting has reached one, that one is kept.
        """
        vertex = self._least_absolute()
        moved = self._regression.A @ (theta - vertex)
        distance = np.abs(moved).max()
        # Clipping leaves the difference in loss as it is, and keeps outliers out of it.
        residuals = self._regression.residuals(vertex).clip(-distance, distance)
        extra_loss = self._weights @ (np.abs(residuals - moved) - np.abs(residuals))
        tied = extra_loss <= TIE_ERRORS * len(moved) * floor < distance / APART
        return theta if tied else vertex

    def _least_absolute(self) -> Vector:
        regression = self._regression
        if self.problem.data.weights is not None:  # the kinks carry them instead
            regression = orthonormalise(regression.A, regression.y)
        return best_vertex(regression, Kinks(-self._weights, self._weights)).theta

    def _path(self, residuals: Vector, threshold: float) -> HuberPath:
        Q = self._regression.Q
        return HuberPath(Q, self._gram, self._weights, residuals, threshold)

    def _residuals(self, theta: Vector) -> Vector:
        """Return the residuals, with zeros for those that are only rounding error."""
        residuals = self._regression.residuals(theta)
        rounding = self._regression.rounding(theta)
        residuals[np.abs(residuals) <= ZERO_ERRORS * rounding] = 0
        return residuals

    def _agrees(self, theta: Vector, path: HuberPath) -> bool:
        """Check the residuals at which the gradient vanished against the true ones.

        They drift apart on a long journey, as from a start that an outlier has spoilt.
        """
        regression = self._regression
        drift = np.abs(regression.residuals(theta) - path.residuals)
        allowed = ROUNDING * min(path.threshold, regression.y_size)
        return bool(
            (drift <= allowed + DRIFT_ERRORS * regression.rounding(theta)).all()
        )

    def _estimate(self, theta: Vector) -> Estimate:
        coef, b = self._columns.restore(theta)
        return Estimate(coef, b, dependence=self._columns.dependence)
