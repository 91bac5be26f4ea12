"""Which solver serves which loss and penalty."""

from typing import NamedTuple

from riskmin import losses
from riskmin.solvers.base import FitProblem, PathSolver, Solver
from riskmin.solvers.huber.unpenalised import HuberSolver
from riskmin.solvers.kinked.solvers import Kinked, KinkedL1, KinkedL2
from riskmin.solvers.smooth.audit import audit
from riskmin.solvers.smooth.dense import Newton
from riskmin.solvers.smooth.sparse import ProximalNewton
from riskmin.solvers.sparse.lasso import LassoSolver
from riskmin.solvers.squared.least_squares import LeastSquaresSolver
from riskmin.solvers.squared.ridge import RidgeSolver


class Solvers(NamedTuple):
    """One loss's solver under each penalty; ``None`` where there is none."""

    unpenalised: type[Solver] | None = None
    l2: type[PathSolver] | None = None
    l1: type[PathSolver] | None = None
    elastic_net: type[PathSolver] | None = None


ANY_SMOOTH = Solvers(Newton, Newton, ProximalNewton, ProximalNewton)
ANY_KINK = Solvers(Kinked, KinkedL2, KinkedL1)
# Keyed by exact type, since a subclass may be another function altogether.
SPECIALISED: dict[type[losses.Loss], Solvers] = {
    losses.Squared: Solvers(LeastSquaresSolver, RidgeSolver, LassoSolver, LassoSolver),
    losses.Absolute: ANY_KINK,
    losses.Pinball: ANY_KINK,
    type(losses.hinge): ANY_KINK,
    losses.Huber: ANY_SMOOTH._replace(unpenalised=HuberSolver),
    type(losses.log): ANY_SMOOTH,
    losses.Poisson: ANY_SMOOTH,
    losses.Softmax: ANY_SMOOTH,
}


def solver_for(problem: FitProblem) -> Solver:
    """Set up the solver for this loss and penalty, or refuse the pair by name."""
    if problem.penalty.l1 or problem.penalty.l2:
        return path_solver_for(problem)
    solver = _solvers(problem).unpenalised
    assert solver is not None
    return solver(problem)


def path_solver_for(problem: FitProblem) -> PathSolver:
    """Do the same for a problem whose penalty is not zero."""
    solvers, penalty = _solvers(problem), problem.penalty
    if not (penalty.l1 or penalty.l2):
        raise ValueError(
            "penalty is what each λ multiplies, so it must not be None or zero: "
            "pass one such as L2() or L1()"
        )
    if penalty.l1 and penalty.l2:
        solver = solvers.elastic_net
    else:
        solver = solvers.l1 if penalty.l1 else solvers.l2
    if solver is None:
        raise ValueError(
            f"loss {problem.loss.name!r} cannot be fitted with the penalty {penalty}: "
            "a loss with a kink takes no penalty, L1 or L2"
        )
    return solver(problem)


def _solvers(problem: FitProblem) -> Solvers:
    loss = problem.loss
    if type(loss) in SPECIALISED:
        return SPECIALISED[type(loss)]
    if not loss.smooth:
        raise ValueError(
            f"loss {loss.name!r} cannot be fitted, since it is not smooth and convex. "
            "Of other losses, only absolute, pinball and hinge have a solver"
        )
    audit(loss, problem.data.y)
    return ANY_SMOOTH
