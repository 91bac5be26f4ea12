"""The exact minimum of a sum of kinked losses plus λ‖w‖₁.

The penalty on wⱼ is itself a kinked loss: that of one more row, which has the target 0
and only the jth feature. So the simplex method applies as it is, and a coefficient is
zero when the fit passes through its row.

A column stays out exactly if the rows' forces pull on it with at most λ. With many
columns, only those that have failed this test are given to the simplex method.
"""

from itertools import count

import numpy as np

from riskmin.inputs.arrays import Indices, Vector
from riskmin.numerics.centering import column_norms, require_resolvable
from riskmin.numerics.orthonormal import Orthonormal, Regression, orthonormalise
from riskmin.numerics.tolerances import OVERWHELMING, ROUNDING
from riskmin.solvers.kinked.kinks import Kinks
from riskmin.solvers.kinked.vertex import best_vertex, rows_on_fit

# These affect only the speed.
FEW_COLUMNS = 150  # up to this many, all are given at once
LEAST_ENTERING = 100  # otherwise this many; or half as many as are in use, if more
PRUNING_ROUNDS = 20
# With more rows or new columns, a fresh start costs less than walking from the last.
WARM_ROWS, WARM_COLUMNS = 2000, 50


class SparseProgram:
    """Minimises the loss of y − Aθ plus λ‖w‖₁, each time from the last minimum.

    With an intercept, the first column of A is ones and θ = (b, w). Otherwise θ = w.
    """

    def __init__(self, regression: Regression, kinks: Kinks, intercept: bool) -> None:
        self._regression, self._kinks, self._first = regression, kinks, int(intercept)
        self._norms = column_norms(regression.A)
        require_resolvable(regression.A[:, self._first :], self._norms[self._first :])
        # No forces can pull harder than this on a column of length 1.
        self._strongest = float(np.linalg.norm(kinks.widths))
        self._forces = kinks.forces_on_constant(regression.y, intercept)
        self._theta = np.zeros(len(self._norms))
        self._chosen: Indices = np.arange(0)
        self._extended: Orthonormal | None = None
        self._basis: Indices | None = None

    def minimize(self, lam: float) -> Vector:
        """Return the θ that is verified to be the minimum for this λ."""
        wanted, many = self._wanted(lam), len(self._norms) > FEW_COLUMNS
        for round_ in count():
            if wanted.size or self._extended is None:
                # Dropping columns for ever could go round in a circle, among ties.
                self._choose(wanted, prune=many and round_ < PRUNING_ROUNDS)
            self._solve(lam, afresh=len(wanted) > WARM_COLUMNS)
            if not (wanted := self._wanted(lam)).size:
                break
        return self._theta

    def _wanted(self, lam: float) -> Indices:
        """Return the columns left out on which the forces pull hardest, beyond λ."""
        noise = ROUNDING * np.linalg.norm(self._forces) * self._norms
        excess = np.abs(self._forces @ self._regression.A) - lam - noise
        excess[: self._first] = excess[self._chosen] = 0
        if len(excess) <= FEW_COLUMNS and excess.max() > 0:
            (varying,) = self._norms[self._first :].nonzero()
            return np.setdiff1d(self._first + varying, self._chosen)
        (wanted,) = (excess > 0).nonzero()
        most = max(LEAST_ENTERING, int(np.count_nonzero(self._theta)) // 2)
        order = np.argsort(-excess[wanted] / self._norms[wanted])
        return np.asarray(wanted[order[:most]])

    def _choose(self, wanted: Indices, *, prune: bool) -> None:
        """Add columns at zero, drop any held there, and give each its row."""
        A, n = self._regression.A, len(self._regression.y)
        stays = np.ones(len(self._chosen), dtype=bool)
        if (basis := self._basis) is not None:
            held = basis[basis >= n] - n
            stays[held] = not prune
            places = (np.cumsum(stays) - 1)[held[stays[held]]]
            newcomers = np.count_nonzero(stays) + np.arange(len(wanted))
            self._basis = np.concatenate([basis[basis < n], n + places, n + newcomers])
        chosen = self._chosen = np.concatenate([self._chosen[stays], wanted])

        # A row as long as its column keeps the columns independent, whatever X is.
        extended = np.zeros((n + len(chosen), self._first + len(chosen)))
        extended[:n, : self._first] = 1
        extended[:n, self._first :] = A[:, chosen]
        extended[n:, self._first :] = np.diag(self._norms[chosen])
        y = np.append(self._regression.y, np.zeros(len(chosen)))
        self._extended = orthonormalise(extended, y)

    def _solve(self, lam: float, *, afresh: bool) -> None:
        assert self._extended is not None
        n, chosen, first = len(self._regression.y), self._chosen, self._first
        with np.errstate(over="ignore"):
            slopes = np.clip(
                lam / self._norms[chosen], 1 / OVERWHELMING, self._strongest
            )
        kinks = Kinks(
            np.append(self._kinks.below, -slopes), np.append(self._kinks.above, slopes)
        )
        start = None if afresh or n > WARM_ROWS else self._basis
        vertex = best_vertex(self._extended, kinks, start)
        self._basis, self._forces = vertex.basis, vertex.forces[:n]
        on_fit = rows_on_fit(self._extended, vertex.theta, vertex.basis)[n:]
        self._theta = np.zeros(len(self._norms))
        self._theta[:first] = vertex.theta[:first]
        self._theta[chosen] = np.where(on_fit, 0, vertex.theta[first:])
