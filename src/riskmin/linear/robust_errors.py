"""Standard errors that hold even when the noise is not what the loss assumes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert

from riskmin.inputs.arrays import Array, Vector
from riskmin.inputs.data import check_new_features
from riskmin.inputs.frames import column_labels, column_names
from riskmin.linear.posing import pose
from riskmin.linear.result import Fit, Result
from riskmin.losses import ResidualLoss
from riskmin.numerics.orthonormal import IndependentColumns
from riskmin.numerics.sandwich import sandwich
from riskmin.numerics.tolerances import ROUNDING
from riskmin.solvers.base import FitProblem
from riskmin.tables import Table

# A fit that lies further than this many standard errors from the minimum for the rows
# given was made on other rows.
LARGEST_STEP = 0.05


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RobustErrors(Result):
    """The HC3 standard errors of a fit, which are NaN where the data cannot tell.

    Attributes
    ----------
    fit : Fit
        The fit that they describe.
    stderr : ndarray, shaped like ``fit.coef``
        The standard error of each weight.
    intercept_stderr : float, ndarray or None
        That of the intercept, if one was fitted.
    freedom : ndarray, shaped like ``fit.coef``
        Degrees of freedom, for an interval from Student's t. They count the rows that
        inform each error, so a rare category has few.
    """

    fit: Fit
    stderr: Array
    intercept_stderr: float | Array | None
    freedom: Array

    def table(self) -> Table:
        """List the estimates with these errors, class by class if there are several."""
        fit, d = self.fit, self.fit.coef.shape[-1]
        first = (
            fit.intercept if self.intercept_stderr is None else self.intercept_stderr
        )
        estimates = np.column_stack([np.ravel(fit.intercept), fit.coef.reshape(-1, d)])
        errors = np.column_stack([np.ravel(first), self.stderr.reshape(-1, d)])
        terms = ["intercept", *column_labels(fit.names, d)]
        groups = [f"{c}: " for c in vars(fit)["classes"]] if len(errors) > 1 else [""]
        rows = [
            (group + terms[j], estimates[k, j], errors[k, j])
            for k, group in enumerate(groups)
            for j in range(not fit.has_intercept, 1 + d)
        ]
        return Table(fit.table().title, ["term", "estimate", "robust std. error"], rows)


def robust_errors(
    fit: Fit,
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> RobustErrors:
    """Estimate standard errors that let each row have its own spread (HC3).

    The usual ones trust the model's noise: one variance for least squares, or a
    variance equal to the mean for counts. These ask only that rows be independent.

    Parameters
    ----------
    fit : Fit
        A fit of a smooth loss with no penalty, such as ``least_squares``,
        ``logistic``, ``poisson`` or ``softmax``.
    X, y, weights, offset
        The data that it was fitted to. A row is one observation, whatever its weight.

    Returns
    -------
    RobustErrors
        With ``stderr``, ``intercept_stderr`` and ``freedom``. An error is NaN if the
        data leave its estimate open, if that rests on a row which is fitted exactly
        (the only one of its category, say), or if every residual is zero.

    Raises
    ------
    ValueError
        If the fit has a penalty or a loss with a kink, or was made on other data.

    Examples
    --------
    >>> import riskmin as rm
    >>> x, y = [0, 1, 2, 3, 4, 5], [0.1, 0.9, 2.2, 2.5, 5.5, 3.0]
    >>> rm.robust_errors(rm.least_squares(x, y), x, y).stderr.round(3)
    array([0.488])
    """
    if not isinstance(fit, Fit) or fit.loss is None:
        raise ValueError(f"fit must come from a fitter, but is {type(fit).__name__}")
    if not fit.loss.smooth:
        raise ValueError(f"robust errors need a smooth loss, not {fit.loss.name!r}")
    if fit.penalty is not None and (fit.penalty.l1 or fit.penalty.l2):
        raise ValueError(
            "robust errors need a fit with no penalty, since a penalty adds a bias "
            f"that no standard error shows; but this one has {fit.penalty}"
        )
    d = fit.coef.shape[-1]
    features = check_new_features(X, fit.names, d)
    X = X if column_names(X) == fit.names else features  # now in the fit's own order
    problem = pose(
        X, y, fit.loss, None, weights, offset, fit.has_intercept, False
    ).problem
    stderr, freedom = _measure(problem, fit)
    return RobustErrors(
        fit=fit,
        stderr=stderr[..., 1:],
        intercept_stderr=stderr[..., 0][()] if fit.has_intercept else None,
        freedom=freedom[..., 1:],
    )


def _measure(problem: FitProblem, fit: Fit) -> tuple[Array, Array]:
    """Return the standard errors of (b, w), and their degrees of freedom."""
    design, shape = problem.design, (*fit.coef.shape[:-1], 1 + problem.design.d)
    columns = IndependentColumns(design, design.weights / design.weights.mean())
    Q, keep = columns.regression.Q, columns.dependence.keep
    stderr, freedom = np.full((2, *shape), np.nan)
    if not 0 < Q.shape[1] < design.n:
        return stderr, freedom

    # The rows of this turn z into b and the kept weights, each scaled to length 1.
    readout = columns.regression.to_theta.copy()
    if design.intercept:
        readout[0] -= design.origin[keep] @ readout[1:]
    lengths = np.abs(readout).max(axis=1)
    slopes, curvatures, to_scores = _derivatives(problem, fit)
    found = sandwich(Q, slopes, curvatures, np.kron(to_scores, readout.T / lengths))
    if (np.abs(found.step) > LARGEST_STEP * found.stderr).any():
        raise ValueError(
            "fit is not the minimum for these data: pass the same X, y, weights and "
            "offset that it was fitted to"
        )
    fitted = np.append(0, 1 + keep)[not design.intercept :]
    stderr[..., fitted] = found.stderr.reshape(*shape[:-1], -1) * lengths
    spare_rows = design.n - len(fitted)
    freedom[..., fitted] = np.clip(found.rows - 1, 1, spare_rows).reshape(
        *shape[:-1], -1
    )
    stderr[..., design.undetermined] = np.nan
    return stderr, freedom


def _derivatives(problem: FitProblem, fit: Fit) -> tuple[Array, Array, Array]:
    """Return the slopes, (n, K), and curvatures, (n, K, K), along K free scores.

    The last array turns those into the model's own. Softmax has one free score fewer
    than it has classes, since its scores sum to zero.
    """
    data, loss = problem.data, problem.loss
    scores = fit.coef @ data.X.T + np.asarray(fit.intercept)[..., np.newaxis]
    if data.offset is not None:
        scores += data.offset
    if isinstance(loss, ResidualLoss):  # a residual within rounding is no evidence
        sizes: Vector = np.abs(data.X) @ np.abs(fit.coef) + abs(fit.intercept)
        exact = np.abs(data.y - scores) <= ROUNDING * sizes.mean()
        scores = np.where(exact, data.y, scores)
    K, n = scores.size // len(data.y), len(data.y)
    free = helmert(K) if K > 1 else np.ones((1, 1))
    weights = problem.design.weights / problem.design.weights.mean()
    slopes = (loss.slope(data.y, scores) * weights).reshape(K, n).T @ free.T
    curvatures = (loss.curvature(data.y, scores) * weights).reshape(K, K, n).T
    return slopes, free @ curvatures @ free.T, free
