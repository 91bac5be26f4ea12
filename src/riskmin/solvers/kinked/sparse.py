"""The exact minimum of a sum of kinked losses plus λ‖w‖₁.

The penalty on wⱼ is itself a kinked loss: that of one more row, which has the target 0
and only the jth feature. So the simplex method applies as it is, and a coefficient is
zero when the fit passes through its row.

A column stays out exactly if the rows' forces pull on it with at most λ. With many
columns, only those that have failed this test are given to the simplex method.
"""

import numpy as np

from riskmin.inputs.arrays import Indices, Vector
from riskmin.numerics.centering import column_norms
from riskmin.numerics.orthonormal import Orthonormal, Regression, orthonormalise
from riskmin.numerics.tolerances import ROUNDING
from riskmin.solvers.kinked.kinks import Kinks
from riskmin.solvers.kinked.vertex import best_vertex, rows_on_fit

# These affect only the speed.
LEAST_ENTERING = 30  # columns added at once; or as many as are in use, if that is more
WARM_ROWS = 2000  # with more rows, a fresh start costs less than walking from the last


class SparseProgram:
    """Minimises the loss of y − Aθ plus λ‖w‖₁, each time from the last minimum.

    With an intercept, the first column of A is ones and θ = (b, w). Otherwise θ = w.
    """

    def __init__(self, regression: Regression, kinks: Kinks, intercept: bool) -> None:
        self._regression, self._kinks, self._first = regression, kinks, int(intercept)
        self._norms = column_norms(regression.A)
        # No forces can pull harder than this on a column of length 1.
        self._strongest = float(np.linalg.norm(kinks.widths))
        self._forces = kinks.forces_on_constant(regression.y, intercept)
        self._theta = np.zeros(len(self._norms))
        self._chosen: Indices = np.arange(0)
        self._extended: Orthonormal | None = None
        self._basis: Indices | None = None

    def minimize(self, lam: float) -> Vector:
        """Return the θ that is verified to be the minimum for this λ."""
        solved = False
        while (wanted := self._wanted(lam)).size or not solved:
            if wanted.size or self._extended is None:
                self._choose(wanted, prune=not solved)
            self._solve(lam)
            solved = True
        return self._theta

    def _wanted(self, lam: float) -> Indices:
        """Return the columns left out on which the forces pull hardest, beyond λ."""
        noise = ROUNDING * np.linalg.norm(self._forces) * self._norms
        excess = np.abs(self._forces @ self._regression.A) - lam - noise
        excess[: self._first] = excess[self._chosen] = 0
        (wanted,) = (excess > 0).nonzero()
        count = max(LEAST_ENTERING, np.count_nonzero(self._theta))
        order = np.argsort(-excess[wanted] / self._norms[wanted])
        return np.asarray(wanted[order[:count]])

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

    def _solve(self, lam: float) -> None:
        assert self._extended is not None
        n, chosen, first = len(self._regression.y), self._chosen, self._first
        slopes = np.minimum(lam / self._norms[chosen], self._strongest)
        kinks = Kinks(
            np.append(self._kinks.below, -slopes), np.append(self._kinks.above, slopes)
        )
        start = self._basis if n <= WARM_ROWS else None
        vertex = best_vertex(self._extended, kinks, start)
        self._basis, self._forces = vertex.basis, vertex.forces[:n]
        on_fit = rows_on_fit(self._extended, vertex.theta, vertex.basis)[n:]
        self._theta = np.zeros(len(self._norms))
        self._theta[:first] = vertex.theta[:first]
        self._theta[chosen] = np.where(on_fit, 0, vertex.theta[first:])
