"""Huber regression: least squares in the middle, least absolute in the tails."""

import math
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.inputs.arrays import as_positive
from riskmin.linear.posing import pose
from riskmin.linear.result import Fit
from riskmin.losses import HUBER_DELTA
from riskmin.solvers.huber.unpenalised import HuberSolver
from riskmin.tables import Table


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
    weights: ArrayLike | None = None,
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
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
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
    delta = as_positive(delta, "delta")
    posed = pose(X, y, losses.Huber(delta), None, weights, None, intercept, False)
    solver = HuberSolver(posed.problem)
    if scale is None:
        estimate, scale = solver.solve_with_scale()
    else:
        scale = as_positive(scale, "scale")
        estimate = solver.solve(scale)
    fields: dict[str, Any] = {"loss": _on_residuals(delta * scale), "delta": delta}
    return HuberFit(**vars(posed.fit(estimate, None)) | fields, scale=scale)


def _on_residuals(threshold: float) -> losses.Loss:
    """Return the loss with the same minimiser, as a function of r and not r/scale."""
    if threshold == 0:
        return losses.absolute
    return losses.Huber(threshold) if math.isfinite(threshold) else losses.squared
