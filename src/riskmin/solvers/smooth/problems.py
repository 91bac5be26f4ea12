"""From a problem to its risk, and from a failed fit to its explanation."""

from dataclasses import replace

import numpy as np

from riskmin import losses
from riskmin.errors import ConvergenceError, NoMinimumError
from riskmin.inputs.arrays import Array, Matrix
from riskmin.solvers.base import FitProblem
from riskmin.solvers.smooth.classes import ClassRisk, helmert_contrasts
from riskmin.solvers.smooth.kinds import CountRisk, MarginRisk, OpenRisk, ResidualRisk
from riskmin.solvers.smooth.risk import Risk
from riskmin.solvers.smooth.separation import is_separated

# A loss that still falls at this margin is taken to fall for ever.
FAR_MARGIN = np.array([30.0])


def make_risk(problem: FitProblem, A: Matrix) -> Risk:
    """Set up the problem's risk on the rows (1, xᵢ), by its kind of target."""
    loss, y, weights = problem.loss, problem.data.y, problem.data.weights
    if isinstance(loss, losses.MarginLoss):
        is_open = loss.is_likelihood or loss.derivative(FAR_MARGIN)[0] < 0
        return (MarginRisk if is_open else Risk)(loss, A, y, weights)
    if isinstance(loss, losses.ResidualLoss):
        return ResidualRisk(loss, A, np.zeros(len(y)), weights, -y)
    if isinstance(loss, losses.Poisson):
        if problem.intercept and not y.any():
            raise NoMinimumError(
                "every count in y is zero, so a lower intercept always fits better, "
                "and no fit exists under any penalty."
            )
        return CountRisk(loss, A, y, weights, problem.data.offset)
    if isinstance(loss, losses.Softmax):
        count = int(y.max()) + 1
        C = (
            np.eye(count) - 1 / count
            if problem.penalty.l1
            else helmert_contrasts(count)
        )
        return ClassRisk(loss, A, y, weights, C=C)
    return Risk(loss, A, y, weights)


def refuse_if_separated(
    problem: FitProblem, risk: Risk, scores: Array, lam: float
) -> None:
    """Raise an error if a fit that reached these scores was running away."""
    if not isinstance(risk, OpenRisk) or not np.isfinite(scores).all():
        return
    if not risk.is_surely_unbounded(scores):
        # The data's own columns keep the exact ties that a change of basis blurs.
        A = problem.design.matrix()
        A[:, 1 + problem.design.dependence.redundant] = 0
        if not is_separated(replace(risk, A=A), scores):
            return
    penalty = problem.penalty * lam
    if strength := penalty.l1 + penalty.l2:
        consequence = (
            f"lam={strength:g} is too small to stop them, in the units of X. "
            "Use a larger penalty λ, or standardize=True"
        )
    else:
        estimate = (
            "maximum likelihood estimate" if risk.loss.is_likelihood else "minimum"
        )
        consequence = (
            f"no {estimate} exists. Use a penalty λ > 0, such as lam=1, "
            "or in fit penalty=L2(1)"
        )
    raise risk.no_minimum(consequence, lam if strength else 0.0)


def failure(problem: FitProblem) -> ConvergenceError:
    """Explain a failure that separation does not."""
    advice = "Look for extreme values in X, or use a larger lam."
    if not problem.loss.is_likelihood:
        advice += " The loss must have a minimum, no kink, and the right derivatives."
    return ConvergenceError(
        f"the fit under the {problem.loss.name} loss did not converge: no minimum "
        f"could be verified. {advice}"
    )
