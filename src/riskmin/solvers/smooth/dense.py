"""The solver for a smooth loss with no penalty, or with an ℓ2 penalty."""

import numpy as np

from riskmin.inputs.arrays import Array, Vector
from riskmin.numerics.row_space import RowSpace, row_space
from riskmin.solvers.base import Estimate, PathSolver
from riskmin.solvers.default_grids import l2_grid
from riskmin.solvers.smooth.abreast import propose_path
from riskmin.solvers.smooth.classes import ClassRisk
from riskmin.solvers.smooth.curvature import ClassCurvature, Curvature, FullCurvature
from riskmin.solvers.smooth.newton import Descent, minimise
from riskmin.solvers.smooth.objective import Objective
from riskmin.solvers.smooth.problems import failure, make_risk, refuse_if_separated
from riskmin.solvers.smooth.risk import Risk

GRID_SIZE = 50
# Beyond this score exp underflows, and a row's pull on the weights vanishes unseen.
UNDERFLOW = 700.0
# With more weights than this, softmax first tries its classes' own Hessians.
MANY_WEIGHTS = 400


class Newton(PathSolver):
    """Newton's method, in the span of the rows. The λ go abreast, or in turn."""

    def default_lams(self) -> Vector:
        """Run from above the risk's whole curvature to far below one row's share."""
        problem, design = self.problem, self.problem.design
        flat = make_risk(problem, np.full((design.n, 1), float(problem.intercept)))
        return l2_grid(design, flat.typical_curvature(), GRID_SIZE) / problem.penalty.l2

    @np.errstate(all="ignore")  # a step that overflows is found too long, and cut
    def path(self, lams: Vector) -> tuple[Array, Array]:
        """Return w and b under the penalty times each λ."""
        space = row_space(self.problem.design, lams[-1] * self.problem.penalty.l2)
        risk = make_risk(self.problem, space.matrix)
        unit = Objective(risk, 0.0, self.problem.penalty.l2)
        thetas, converged = propose_path(unit, lams, risk.start())
        latest = None
        for i in np.flatnonzero(~converged):
            latest = self._minimise(risk, float(lams[i]), latest)
            thetas[i] = latest.minimiser
        return _restore(space, risk, thetas)

    @np.errstate(all="ignore")
    def solve(self) -> Estimate:
        """Minimise the objective. An unpenalised likelihood gets standard errors."""
        problem, design = self.problem, self.problem.design
        space = row_space(design, problem.penalty.l2)
        risk = make_risk(problem, space.matrix)
        theta = self._minimise(risk, 1.0, None).minimiser
        assert theta is not None
        coef, b = _restore(space, risk, theta)
        if problem.penalty.l2:
            return Estimate(coef, b)
        dependence = None if space.independent else design.dependence
        if not problem.loss.is_likelihood:
            return Estimate(coef, b, dependence=dependence)
        stderr, b_stderr = _standard_errors(space, risk, theta)
        return Estimate(coef, b, stderr, b_stderr, dependence)

    def _minimise(self, risk: Risk, lam: float, nearby: Descent | None) -> Descent:
        """Try the quickest model first, and explain a failure if there is a reason."""
        objective = Objective(risk, 0.0, lam * self.problem.penalty.l2)
        attempts: list[tuple[type[Curvature], bool]] = [(FullCurvature, True)]
        if not objective.l2:
            # With no penalty, a long search usually means there is nothing to find.
            attempts.insert(0, (FullCurvature, False))
        elif isinstance(risk, ClassRisk) and len(objective.stiffness) > MANY_WEIGHTS:
            attempts.insert(0, (ClassCurvature, True))
        for model, patient in attempts:
            start = None
            if nearby is not None and isinstance(old := nearby.curvature, model):
                start = nearby.point, model(objective, old.scores, old.hessian)
            descent = minimise(objective, model, start, patient=patient)
            converged = descent.minimiser is not None
            if not converged or (not objective.l2 and _may_hide_pull(descent)):
                refuse_if_separated(self.problem, risk, descent.point.scores, lam)
            if converged:
                return descent
        raise failure(self.problem)


def _may_hide_pull(descent: Descent) -> bool:
    """Tell whether rounding, underflow or damping could have stalled a runaway fit."""
    curvature, scores = descent.curvature, descent.point.scores
    is_damped = not curvature.objective.risk.loss.is_likelihood
    extent = float(max(scores.max(), 0) - min(scores.min(), 0))
    return curvature.delicate or is_damped or extent > UNDERFLOW


def _standard_errors(
    space: RowSpace, risk: Risk, theta: Vector
) -> tuple[Array, Array | None]:
    """Read the standard errors of w and b off the inverse Hessian, as R's glm does."""
    design, scores = space.design, risk.scores(theta)
    curvature = FullCurvature(Objective(risk, 0.0, 0.0), scores, risk.hessian(scores))
    # The covariance of θ is H⁻¹ = R⁻¹R⁻ᵀ, and each column of R⁻¹ maps as θ does.
    coef_roots, b_roots = _restore(space, risk, curvature.inverse_root().T)
    stderr = np.linalg.norm(coef_roots, axis=0)
    b_stderr = np.hypot.reduce(b_roots, axis=0, initial=0)
    if not space.independent:
        undetermined = design.undetermined
        stderr[..., undetermined[1:]] = np.nan
        b_stderr = b_stderr * (np.nan if undetermined[0] else 1)
    return stderr, b_stderr if design.intercept else None


def _restore(space: RowSpace, risk: Risk, theta: Array) -> tuple[Array, Array]:
    """Turn θ, or a stack of them, into w and b in the units of the data."""
    fits = risk.unpack(theta)
    if fits.ndim <= 2:
        return space.restore(fits[..., 1:], fits[..., 0])
    rows = fits.reshape(-1, fits.shape[-1])
    coefs, intercepts = space.restore(rows[:, 1:], rows[:, 0])
    return coefs.reshape(*fits.shape[:-1], -1), intercepts.reshape(fits.shape[:-1])
