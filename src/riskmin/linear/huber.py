"""Huber regression: least squares in the middle, least absolute in the tails."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import EPSILON, Vector, as_positive
from riskmin.inputs.data import check_data
from riskmin.linear.least_absolute import minimize_l1
from riskmin.linear.result import Fit
from riskmin.losses import HUBER_DELTA
from riskmin.solvers.huber.path import HuberPath
from riskmin.solvers.huber.scale import ZeroScale, reweight, robust_scale, settle_scale
from riskmin.solvers.kinked.robust_problem import RobustProblem, robust_problem
from riskmin.tables import Table

MAX_ROUNDS = 40


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HuberFit(Fit):
    """A Huber fit: a ``Fit`` that also carries its threshold and scale.

    Attributes
    ----------
    delta : float
        The threshold δ, in units of the scale.
    scale : float
        The scale of the noise, given or estimated, in the units of y. An estimate is 0
        when more than half of the rows lie on the fit.
    """

    delta: float
    scale: float

    def table(self) -> Table:
        """List the estimates, under a title that gives δ and the scale."""
        title = f"{self.model}, δ = {self.delta:.6g}, scale = {self.scale:.6g}"
        return replace(super().table(), title=title)


def huber(
    X: ArrayLike,
    y: ArrayLike,
    *,
    delta: float = HUBER_DELTA,
    scale: float | None = None,
    intercept: bool = True,
) -> HuberFit:
    """Minimise Σρ(r/scale), Huber's loss of the residuals r = y − Xw − b.

    The loss ρ(u) is u²/2 while ``|u| ≤ δ`` and ``δ(|u| − δ/2)`` beyond, so the fit is
    nearly as precise as least squares under Gaussian noise, yet no outlier in y can
    pull on it with more than a bounded force.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features. A flat sequence is one column.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    delta : float, default 1.345
        The threshold δ > 0, in units of the scale. The default keeps 95% of the
        efficiency of least squares under Gaussian noise.
    scale : float, optional
        The scale of the noise, in the units of y. By default it is estimated: the fit
        is the limit of reweighting from the least-squares fit, with the scale set to
        ``median|r| / 0.6745`` at each step, as in statsmodels' ``RLM``.
    intercept : bool, default True
        Whether to fit b; otherwise it is 0.

    Returns
    -------
    HuberFit
        The exact minimiser for the scale that it carries as ``scale``.

    Warns
    -----
    DependentColumnsWarning
        If columns are constant or linearly dependent. Of the weights that make the
        same predictions, those of least norm are returned.

    See Also
    --------
    least_absolute : The limit as the scale falls to 0.

    Notes
    -----
    If reweighting closes in on a fit through more than half of the rows, the estimated
    scale is 0, and the fit minimises the absolute loss. (``RLM`` stops as soon as the
    scale is 0, even if the other rows have not yet been reweighted.)

    Examples
    --------
    >>> import riskmin as rm
    >>> x, y = [1, 2, 3, 4, 5, 6, 7], [3.1, 4.8, 7.3, 90, 10.9, 13.2, 14.7]
    >>> fit = rm.huber(x, y)
    >>> round(fit.intercept, 3), fit.coef.round(3), round(fit.scale, 3)
    (1.182, array([1.971]), 0.302)
    """
    data = check_data(X, y)
    delta = as_positive(delta, "delta")
    scale = None if scale is None else as_positive(scale, "scale")
    problem = robust_problem(data, intercept=intercept)
    problem.dependence.warn(data.names)
    if scale is None:
        weights, scale = _fit_with_scale(problem, delta)
    else:
        weights = _minimize(problem, delta * scale)
    coef, offset = problem.restore(weights)
    return HuberFit(
        model="Huber",
        coef=coef,
        intercept=offset,
        names=data.names,
        delta=delta,
        scale=scale,
    )


def _minimize(problem: RobustProblem, threshold: float) -> Vector:
    """Return the weights that minimise Huber's loss with this threshold on r."""
    # Newton's method needs inliers. However small the threshold, the L1 fit has one
    # for each parameter, and it lies within a few thresholds of the answer.
    weights = minimize_l1(problem)
    sizes = np.abs(problem.y[problem.y != 0])
    if not sizes.size or threshold < EPSILON * sizes.min():
        return weights
    threshold = min(threshold, sizes.sum())  # past this, the fit is least squares
    for _ in range(MAX_ROUNDS):
        path = HuberPath(problem.Q, _residuals(problem, weights), threshold)
        weights = weights + problem.to_weights @ path.z
        if _agrees(problem, weights, path):
            return weights
    raise ConvergenceError("huber found no fit that it could verify")


def _fit_with_scale(problem: RobustProblem, delta: float) -> tuple[Vector, float]:
    """Return the weights and the scale at the limit of reweighting."""
    zero = ZeroScale(problem)
    try:
        return _settle(problem, reweight(problem, delta, zero), delta, zero)
    except ConvergenceError:
        # An outlier beyond 10¹⁶ scales can wipe out the digits of a least-squares
        # start for good. It leaves the L1 fit untouched.
        return _settle(problem, minimize_l1(problem), delta, zero)


def _settle(
    problem: RobustProblem, weights: Vector, delta: float, zero: ZeroScale
) -> tuple[Vector, float]:
    """Solve, from these weights, for a fit and a scale that reproduce each other."""
    for _ in range(MAX_ROUNDS):
        residuals = _residuals(problem, weights)
        scale, floor = robust_scale(residuals), zero(weights)
        if scale <= floor:
            return _fit_at_zero_scale(problem, weights, floor), 0.0
        path = HuberPath(problem.Q, residuals, delta * scale)
        settled = settle_scale(path, delta, floor / 2)
        weights = weights + problem.to_weights @ path.z
        if settled and _agrees(problem, weights, path):
            return weights, path.threshold / delta
    raise ConvergenceError("huber found no fit and scale that it could verify")


def _fit_at_zero_scale(problem: RobustProblem, weights: Vector, floor: float) -> Vector:
    """Finish a fit whose scale has vanished, where Huber's loss is the absolute one.

    If L1 fits tie, and reweighting has reached one of them, that one is kept.
    """
    vertex = minimize_l1(problem)
    moved = problem.A @ (weights - vertex)
    distance = np.abs(moved).max()
    # Clipping leaves the difference in loss as it is, and keeps outliers out of it.
    residuals = problem.residuals(vertex).clip(-distance, distance)
    extra_loss = (np.abs(residuals - moved) - np.abs(residuals)).sum()
    tied = extra_loss <= 10 * len(moved) * floor < distance / 1000
    return weights if tied else vertex


def _residuals(problem: RobustProblem, weights: Vector) -> Vector:
    """Return the residuals, with zeros for those that are only rounding error."""
    residuals = problem.residuals(weights)
    residuals[np.abs(residuals) <= 2 * problem.rounding(weights)] = 0
    return residuals


def _agrees(problem: RobustProblem, weights: Vector, path: HuberPath) -> bool:
    """Check the residuals at which the gradient vanished against the true ones.

    They drift apart on a long journey, as from a start that an outlier has spoilt.
    """
    drift = np.abs(problem.residuals(weights) - path.residuals)
    allowed = 1e-13 * min(path.threshold, problem.y_size)
    return bool((drift <= allowed + 8 * problem.rounding(weights)).all())
