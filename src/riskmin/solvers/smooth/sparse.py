"""The solver for a smooth loss with an ℓ1 or elastic-net penalty.

Most weights are zero, so each fit is made on a working set of columns, and then checked
on all the rest. The set is foreseen by extending the gradient along the path, in the
spirit of Tibshirani and others (2012, "Strong rules for discarding predictors in
lasso-type problems").
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from riskmin.inputs.arrays import Array, Vector
from riskmin.solvers.base import PathSolver
from riskmin.solvers.default_grids import l1_grid
from riskmin.solvers.smooth.abreast import propose_path
from riskmin.solvers.smooth.classes import ClassRisk
from riskmin.solvers.smooth.newton import NEAR, TOLERANCE, measure, minimise
from riskmin.solvers.smooth.objective import Objective, Point
from riskmin.solvers.smooth.problems import failure, make_risk, refuse_if_separated
from riskmin.solvers.smooth.proximal import WORTH_ENTERING, ProximalCurvature
from riskmin.solvers.smooth.risk import Risk

GRID_SIZE = 100
# How far below λ_max the default grid ends. Wide data are soon fitted perfectly.
TALL_DEPTH, WIDE_DEPTH = 1e-4, 1e-2

# These affect only the speed.
FEW_COLUMNS = 100  # up to here, the working set is every column
STRIDE = 0.5  # in log λ, between the waypoints that lead down to a small λ
MAX_WAYPOINTS = 50
WAYPOINT_TOLERANCE = 1e-2
MEMORY = 3  # the fits through which the path is extended to guess the next
FURTHEST = 2.0  # times their spacing, beyond which it is not extended
LIKELY = 0.99  # a column whose foreseen pull is this share of its price is tried


class Landmark(NamedTuple):
    """A fit on the way down the path."""

    lam: float
    point: Point


class ProximalNewton(PathSolver):
    """The proximal Newton method, down the path from where every weight is zero."""

    @property
    def _is_narrow(self) -> bool:
        return self.problem.design.d <= FEW_COLUMNS

    @cached_property
    def _risk(self) -> Risk:
        A = self.problem.design.matrix()
        # Working sets copy columns out, which is quick if each lies in one piece.
        return make_risk(self.problem, A if self._is_narrow else np.asfortranarray(A))

    @cached_property
    @np.errstate(all="ignore")
    def _flat(self) -> Point:
        """The best fit with w = 0."""
        risk = self._risk
        alone = Objective(risk.on_columns(np.zeros(1, dtype=np.intp)), 1.0, 0.0)
        intercepts = minimise(alone, ProximalCurvature).minimiser
        if intercepts is None:
            raise failure(self.problem)
        theta = np.zeros(risk.shape)
        theta[..., :1] = intercepts.reshape(alone.risk.shape)
        return Objective(risk, 0.0, 0.0).at(theta.ravel())

    def _pulls(self, gradient: Vector) -> Vector:
        """Return the largest pull on each column of A; infinite on the intercept's."""
        pulls = np.abs(gradient).reshape(-1, self._risk.shape[-1]).max(axis=0)
        pulls[0] = np.inf
        return np.asarray(pulls)

    @cached_property
    def lam_max(self) -> float:
        """The least λ at which every weight is zero."""
        pulls = self._pulls(self._flat.risk_gradient)[1:]
        return float(pulls.max()) / self.problem.penalty.l1

    def default_lams(self) -> Vector:
        """Fall from λ_max to where even the shortest column is barely penalised."""
        design, pulls = self.problem.design, self._pulls(self._flat.risk_gradient)[1:]
        depth = TALL_DEPTH if design.tall else WIDE_DEPTH
        lams = l1_grid(pulls, design.center().norms, depth, GRID_SIZE)
        return lams / self.problem.penalty.l1

    @np.errstate(all="ignore")  # a step that overflows is found too long, and cut
    def path(self, lams: Vector) -> tuple[Array, Array]:
        """Return w and b under the penalty times each λ."""
        thetas = np.tile(self._flat.theta, (len(lams), 1))
        (below,) = (lams < self.lam_max).nonzero()
        unit = Objective(self._risk, self.problem.penalty.l1, self.problem.penalty.l2)
        thetas[below], converged = propose_path(unit, lams[below], self._flat.theta)
        trail = [Landmark(self.lam_max, self._flat)]
        for i in below[~converged]:
            for waypoint in self._waypoints(trail[-1].lam, lams[i]):
                trail.append(self._advance(trail, waypoint, WAYPOINT_TOLERANCE))
            trail = [*trail[1 - MEMORY :], self._advance(trail, lams[i], TOLERANCE)]
            thetas[i] = trail[-1].point.theta
        return self._restore(thetas.reshape(len(lams), *self._risk.shape))

    def _restore(self, fits: Array) -> tuple[Array, Array]:
        design = self.problem.design
        if not isinstance(self._risk, ClassRisk):
            return design.restore(fits[:, 1:], fits[:, 0])
        # Only differences between classes matter. Of all the weights that have the
        # same ones, those about their median have the least ℓ1 norm.
        if not self.problem.penalty.l2:
            fits -= np.median(fits, axis=1, keepdims=True)
        coefs, intercepts = design.restore(fits[..., 1:], fits[..., 0])
        return coefs, intercepts - intercepts.mean(axis=1, keepdims=True)

    def _waypoints(self, last: float, lam: float) -> list[float]:
        """Bridge a wide gap in λ, across which too many columns would enter at once."""
        count = min(int((math.log(last) - math.log(lam)) / STRIDE), MAX_WAYPOINTS)
        if not count or self._is_narrow:
            return []
        return list(np.geomspace(last, lam, count + 2)[1:-1])

    def _advance(self, trail: list[Landmark], lam: float, tolerance: float) -> Landmark:
        """Fit at the next λ, adding columns to the working set until none is missed."""
        risk = self._risk
        l1, l2 = lam * self.problem.penalty.l1, lam * self.problem.penalty.l2
        theta, gradient = _extrapolate(trail[-MEMORY:], lam)
        if self._is_narrow:
            guess = None if len(trail) == 1 else theta
            return Landmark(
                lam, self._fit(Objective(risk, l1, l2), guess, lam, tolerance)
            )

        table = theta.reshape(-1, risk.shape[-1])  # a view, with a column for each of A
        working = table.any(axis=0) | (self._pulls(gradient) >= LIKELY * l1)
        while True:
            (columns,) = working.nonzero()
            objective = Objective(risk.on_columns(columns), l1, l2)
            point = self._fit(objective, table[:, columns].ravel(), lam, tolerance)
            table[:, columns] = point.theta.reshape(len(table), -1)
            gradient = risk.pack(risk.slopes(point.scores) @ risk.A)
            missed = ~working & (self._pulls(gradient) > WORTH_ENTERING * l1)
            if not missed.any():
                return Landmark(lam, Point(theta, point.scores, gradient))
            working |= missed

    def _fit(
        self, objective: Objective, guess: Vector | None, lam: float, tolerance: float
    ) -> Point:
        nearby = None
        if guess is not None:
            start = objective.at(guess)
            nearby = start, measure(ProximalCurvature, objective, start.scores, NEAR)
        theta, point, _ = minimise(
            objective, ProximalCurvature, nearby, tolerance=tolerance
        )
        if theta is None:
            refuse_if_separated(self.problem, self._risk, point.scores, lam)
            raise failure(self.problem)
        return point._replace(theta=theta)


def _extrapolate(trail: list[Landmark], lam: float) -> tuple[Vector, Vector]:
    """Guess θ and the risk's gradient, by polynomials in log λ through some fits."""
    last = trail[-1].point
    times = [math.log(landmark.lam) - math.log(lam) for landmark in trail]
    if len(trail) < 2 or times[-1] > FURTHEST * -np.diff(times).max():
        return last.theta.copy(), last.risk_gradient
    shares = [math.prod(u / (u - t) for u in times if u != t) for t in times]
    theta = np.dot(shares, [landmark.point.theta for landmark in trail])
    gradient = np.dot(shares, [landmark.point.risk_gradient for landmark in trail])
    # A weight that would pass through zero is more likely to stay there.
    return np.where(theta * last.theta > 0, theta, 0.0), gradient
