"""Squared loss with the L1 penalty, alone or beside L2: which method fits which λ."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Matrix, Vector
from riskmin.numerics.design import Design
from riskmin.solvers.default_grids import l1_grid
from riskmin.solvers.sparse import elastic_net, homotopy
from riskmin.solvers.sparse.elastic_net import SignSearch
from riskmin.solvers.sparse.screening import follow_path
from riskmin.solvers.sparse.search import ActiveSearch
from riskmin.solvers.sparse.unit_problem import UnitProblem, on_unit_columns
from riskmin.solvers.squared.held_out import SquaredPathSolver

GRID_SIZE = 100
# How far the default grid falls. With more columns than rows the fits soon
# interpolate, so it stops earlier.
TALL_DEPTH, WIDE_DEPTH = 1e-4, 1e-3
# It also falls until any ridge is this multiple of that depth, beside its column.
RIDGE_DEPTH = 10
FAINTEST = 1e-100  # l1, relative to l2: it is lost in rounding, but l2/l1 is finite
STRIDE = 0.9  # in log λ, between waypoints
MAX_WAYPOINTS = 200
# A change of prices that is far above rounding, and seldom reaches a kink in the path.
DISCOUNT = 1e-7


class LassoSolver(SquaredPathSolver):
    """Minimises Σ sᵢ(yᵢ − xᵢᵀw − b)² + λ(l1‖w‖₁ + l2‖w‖²), where l2 may be zero."""

    @property
    def lam_max(self) -> float:
        """The least λ at which w is zero."""
        return self._whole[0].lam_max / self._l1

    def default_lams(self) -> Vector:
        """Fall from λ_max to where even the shortest column is barely penalised."""
        unit, lengths = self._whole
        pulls = 2 * np.abs(unit.xy) / unit.prices
        depth = TALL_DEPTH if self.problem.design.tall else WIDE_DEPTH
        lams = l1_grid(pulls, lengths, depth, GRID_SIZE)
        if unit.ridges is not None and pulls.any():
            slight = RIDGE_DEPTH * depth / unit.ridges[pulls > 0].max()
            lams = np.geomspace(lams[0], min(lams[-1], slight), GRID_SIZE)
        return lams / self._l1

    def fit(self, design: Design, lams: Vector) -> tuple[Matrix, Vector]:
        """Take the quick method's fits where it applies, and search otherwise."""
        whole = design is self.problem.design
        unit, lengths = self._whole if whole else self._on_unit_columns(design)
        coefs, lams = np.zeros((len(lams), design.d)), lams * self._l1
        below = lams < unit.lam_max
        if np.count_nonzero(below):
            fits = _by_proposal(design, unit, lams[below])
            coefs[below] = _by_search(unit, lams[below]) if fits is None else fits
        return design.restore_centered(coefs / lengths)

    @property
    def _l1(self) -> float:
        penalty = self.problem.penalty
        return max(penalty.l1, FAINTEST * penalty.l2)

    @cached_property
    def _whole(self) -> tuple[UnitProblem, Vector]:
        return self._on_unit_columns(self.problem.design)

    def _on_unit_columns(self, design: Design) -> tuple[UnitProblem, Vector]:
        return on_unit_columns(design, self.problem.penalty.l2 / self._l1)


def _by_proposal(design: Design, unit: UnitProblem, lams: Vector) -> Matrix | None:
    """Return a quick method's fits, if it suits the data and all are optimal.

    It needs a few columns that are far from dependent, so that no optima tie.
    """
    method = homotopy if unit.ridges is None else elastic_net
    factor = design.factor if design.d <= method.MAX_COLUMNS else None
    if factor is None or np.count_nonzero(factor.dependence.combination):
        return None
    with np.errstate(all="ignore"):  # whatever goes wrong fails the verification
        fits: Matrix = method.propose_path(unit, lams)
        optimal = unit.optimal(fits, unit.correlations(fits), lams)
    return fits if optimal.all() and np.isfinite(fits).all() else None


def _by_search(unit: UnitProblem, lams: Vector) -> Matrix:
    """Fit by an active-set method, which copes with any columns."""
    route = _route(lams, unit.lam_max)
    search = ActiveSearch(unit) if unit.ridges is None else SignSearch(unit)
    # If λ·price overflows, infinity rightly keeps that column out.
    with np.errstate(over="ignore"):
        fits, tied = follow_path(search, route)
        if tied.any():
            _break_ties(unit, route, fits)
    return fits[np.searchsorted(-route, -lams)]


def _route(lams: Vector, lam_max: float) -> Vector:
    """Add waypoints to the decreasing ``lams``, in any wide gap below λ_max.

    Each fit then starts close to its answer. This also matters for accuracy: a λ so
    small that rounding hides the penalty still gets the fit that the path leads to.
    """
    depths = math.log(lam_max) - np.log(lams)
    stride = max(STRIDE, depths.max() / MAX_WAYPOINTS)
    (gaps,) = (np.bincount((depths / stride).astype(np.intp)) == 0).nonzero()
    waypoints = np.exp(math.log(lam_max) - stride * (gaps + 0.5))
    return np.sort(np.concatenate([lams, waypoints]))[::-1]


def _break_ties(unit: UnitProblem, lams: Vector, coefs: Matrix) -> None:
    """Where several fits are optimal, choose one that ignores the way there.

    Tied optima can predict differently on new rows, so a fit must not depend on the
    other λ in its grid. Small unequal discounts on the prices leave a single optimum.
    It moves along a straight line as they shrink, so two points locate its limit.
    """
    discounts = DISCOUNT * np.random.default_rng(0).random(len(unit.prices))
    near, far = (
        follow_path(ActiveSearch(replace(unit, prices=unit.prices * kept)), lams)[0]
        for kept in (1 - discounts, 1 - 2 * discounts)
    )
    limit = 2 * near - far
    limit[np.abs(limit) < unit.noise] = 0
    straight = (np.sign(near) == np.sign(far)).all(axis=1)
    optimal = unit.optimal(limit, unit.correlations(limit), lams)
    coefs[straight & optimal] = limit[straight & optimal]
