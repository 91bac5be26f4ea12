"""From data to the lasso solver's problem, and from its weights back to a fit.

The solver sees the data only through XᵀX and Xᵀy. So tall data can first be replaced
by the triangular factor R of [X y], which has the same products and d + 1 rows.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from riskmin.inputs.arrays import Matrix, Vector, row_blocks
from riskmin.inputs.data import Data
from riskmin.numerics.centering import Scaling, center, column_norms
from riskmin.numerics.cholesky import cholesky, factor_rows
from riskmin.numerics.dependence import clearly_independent
from riskmin.numerics.moments import Moments, NormalEquations, measure
from riskmin.numerics.spectrum import MARGIN
from riskmin.solvers.sparse import homotopy
from riskmin.solvers.sparse.lasso_solver import UnitLasso, follow_path

GRID_SIZE = 100
STRIDE = 0.9  # in log λ, between waypoints
MAX_WAYPOINTS = 200
# A change of prices that is far above rounding, and seldom reaches a kink in the path.
DISCOUNT = 1e-7


@dataclass(frozen=True, eq=False)
class LassoProblem:
    """One data set, ready to be fitted at any λ > 0.

    Attributes
    ----------
    unit : UnitLasso
        The problem on unit columns. A long column needs only a small coefficient,
        so its price is one over its length.
    scaling : Scaling
        The way from weights on unit columns to the original units.
    distinct : bool
        Whether the columns are known to be far from dependent, so that no optima tie.
    """

    unit: UnitLasso
    scaling: Scaling
    distinct: bool = False

    def default_lams(self) -> Vector:
        """Fall from λ_max to where even the shortest column is barely penalised."""
        unit = self.unit
        pulls = np.abs(unit.xy)
        # With more columns than rows the fits soon interpolate, so stop earlier.
        depth = 1e-4 if len(unit.columns) < len(unit.y) else 1e-3
        top, bottom = 1.0, depth
        if pulls.any():
            top = unit.lam_max
            bottom *= 2 * pulls.max() / unit.prices[pulls > 0].max()
        return np.asarray(top * (bottom / top) ** np.linspace(0, 1, GRID_SIZE))

    def solve(self, lams: Vector) -> tuple[Matrix, Vector]:
        """Return the coefficients, (k, d), and intercepts, (k,), at each λ.

        Where λ = 0 the weights are left at zero, for least squares to fill in.
        """
        weights = np.zeros((len(lams), len(self.unit.columns)))
        below = (lams > 0) & (lams < self.unit.lam_max)
        if below.any():
            fits = self._by_homotopy(lams[below])
            weights[below] = self._by_search(lams[below]) if fits is None else fits
        return self.scaling.restore(weights)

    def _by_homotopy(self, lams: Vector) -> Matrix | None:
        """Take the quick method's fits, if it suits the data and all are optimal."""
        unit = self.unit
        if not self.distinct or len(unit.columns) > homotopy.MAX_COLUMNS:
            return None
        with np.errstate(all="ignore"):  # whatever goes wrong fails the verification
            fits = homotopy.propose_path(unit, lams)
            optimal = unit.optimal(fits, unit.correlations(fits), lams)
        return fits if optimal.all() and np.isfinite(fits).all() else None

    def _by_search(self, lams: Vector) -> Matrix:
        """Fit by the active-set method, which copes with any columns."""
        route = _route(lams, self.unit.lam_max)
        # If λ·price overflows, infinity rightly keeps that column out.
        with np.errstate(over="ignore"):
            fits, tied = follow_path(self.unit, route)
            if tied.any():
                _break_ties(self.unit, route, fits)
        return fits[np.searchsorted(-route, -lams)]


def prepare(
    data: Data, moments: Moments | None = None, *, intercept: bool, standardize: bool
) -> LassoProblem:
    """Set up the problem in the fastest way that is accurate for the data."""
    n, d = data.X.shape
    if d < n:
        moments = moments or measure(data)
        system = moments.normal_equations(intercept=intercept, standardize=standardize)
        if problem := from_normal_equations(system):
            return problem
    return from_rows(data, intercept=intercept, standardize=standardize)


def from_normal_equations(system: NormalEquations) -> LassoProblem | None:
    """Find R by Cholesky's factorisation of XᵀX, if that is accurate."""
    (varying,) = system.gram.diagonal().nonzero()
    gram, noise = system.gram[varying][:, varying], system.noise[varying]
    if not varying.size or not clearly_independent(gram, noise, margin=MARGIN):
        return None
    R = cholesky(gram)
    explained = lapack.dtrtrs(R, system.xy[varying], trans=1)[0]
    unexplained = math.sqrt(max(system.yy - explained @ explained, 0))
    columns = np.zeros((len(system.xy), len(R) + 1))
    columns[varying, :-1] = R.T
    y = np.concatenate([explained, [unexplained]])
    return _on_unit_columns(columns, y, system, distinct=True)


def from_rows(data: Data, *, intercept: bool, standardize: bool) -> LassoProblem:
    """Find R by orthogonal factorisation; or keep the rows, if there are few."""
    centered = center(data, intercept=intercept, standardize=standardize)
    n, d = data.X.shape
    if n <= d:
        return _on_unit_columns(centered.X.T, centered.y, centered)
    X, y, runs = centered.X, centered.y, row_blocks(n, d, least=4 * d)
    R = factor_rows((np.column_stack([X[run], y[run]]) for run in runs), d + 1)
    return _on_unit_columns(R[:, :-1].T, R[:, -1], centered)


def _on_unit_columns(
    columns: Matrix, y: Vector, scaling: Scaling, *, distinct: bool = False
) -> LassoProblem:
    """Scale the columns, in place, so that no tolerance depends on their units."""
    lengths = column_norms(columns.T)
    lengths[lengths == 0] = 1
    columns /= lengths[:, np.newaxis]
    scale = scaling.scale * lengths
    return LassoProblem(
        UnitLasso(columns, y, 1 / lengths),
        Scaling(x_mean=scaling.x_mean, y_mean=scaling.y_mean, scale=scale),
        distinct,
    )


def _route(lams: Vector, lam_max: float) -> Vector:
    """Put ``lams`` in decreasing order, with waypoints in any wide gap below λ_max.

    Each fit then starts close to its answer. This also matters for accuracy: a λ so
    small that rounding hides the penalty still gets the fit that the path leads to.
    """
    depths = math.log(lam_max) - np.log(lams)
    stride = max(STRIDE, depths.max() / MAX_WAYPOINTS)
    (gaps,) = (np.bincount((depths / stride).astype(np.intp)) == 0).nonzero()
    waypoints = np.exp(math.log(lam_max) - stride * (gaps + 0.5))
    return np.sort(np.concatenate([lams, waypoints]))[::-1]


def _break_ties(problem: UnitLasso, lams: Vector, weights: Matrix) -> None:
    """Where several weights are optimal, choose one that ignores the way there.

    Tied optima can predict differently on new rows, so a fit must not depend on the
    other λ in its grid. Small unequal discounts on the prices leave a single optimum.
    It moves along a straight line as they shrink, so two points locate its limit.
    """
    discounts = DISCOUNT * np.random.default_rng(0).random(len(problem.prices))
    near, far = (
        follow_path(replace(problem, prices=problem.prices * (1 - share)), lams)[0]
        for share in (discounts, 2 * discounts)
    )
    limit = 2 * near - far
    limit[np.abs(limit) < problem.noise] = 0
    straight = (np.sign(near) == np.sign(far)).all(axis=1)
    optimal = problem.optimal(limit, problem.correlations(limit), lams)
    weights[straight & optimal] = limit[straight & optimal]
