"""Solving (XᵀX + D)w = v again and again, on a set of columns that keeps changing.

D is diagonal and positive, and the columns have unit length.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.linalg import lapack

from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.numerics.cholesky import plus_diagonal, solve_factored, try_cholesky
from riskmin.numerics.tolerances import WELL_CONDITIONED

# Up to this many columns, factorising afresh costs less than updating.
FEW_COLUMNS = 48


class RidgeSystem(ABC):
    """The systems of one matrix, given as its transpose ``columns``."""

    def __init__(self, columns: Matrix) -> None:
        self._columns = columns
        self._ridges = np.zeros(len(columns))

    def restart(self, ridges: Vector) -> None:
        """Take this as the diagonal of D."""
        self._ridges = ridges

    @abstractmethod
    def times(self, coef: Vector) -> Vector:
        """Return XᵀXw."""

    @abstractmethod
    def solve(self, used: Mask, right: Vector, sureness: Vector) -> Vector | None:
        """Solve on the used columns, with zeros elsewhere; None if near singular.

        ``sureness`` ranks the columns by how likely they are to stay in use.
        """


class GramSystem(RidgeSystem):
    """Keeps Cholesky's factor of XᵀX + D, and redoes it from the first change on."""

    def __init__(self, columns: Matrix) -> None:
        super().__init__(columns)
        self._gram = columns @ columns.T
        self._order: Indices = np.arange(0)
        self._R = np.empty((0, 0))

    def restart(self, ridges: Vector) -> None:
        """Take this as the diagonal of D, which leaves nothing of the factor."""
        self._ridges, self._order = ridges, self._order[:0]

    def times(self, coef: Vector) -> Vector:
        """Return XᵀXw."""
        return np.asarray(self._gram.dot(coef))

    def solve(self, used: Mask, right: Vector, sureness: Vector) -> Vector | None:
        """Solve on the used columns, with zeros elsewhere; None if near singular."""
        (new,), kept = used.nonzero(), 0
        if len(new) > FEW_COLUMNS:
            kept = int(np.append(used[self._order], False).argmin())
            new = np.setdiff1d(new, self._order[:kept], assume_unique=True)
            new = new[np.argsort(-sureness[new])]
        if not self._extend(kept, new):
            return None
        coef = np.zeros(len(used))
        coef[self._order] = solve_factored(self._R, right[self._order])
        return coef

    def _extend(self, kept: int, new: Indices) -> bool:
        """Keep the factor of the first columns, and border it with the new ones."""
        old, rows = self._order[:kept], self._gram.take(new, axis=0)
        block = plus_diagonal(rows.take(new, axis=1), self._ridges[new])
        R = np.zeros((kept + len(new),) * 2, order="F")
        R[:kept, :kept] = self._R[:kept, :kept]
        if kept and new.size:
            R[:kept, kept:] = border = lapack.dtrtrs(
                R[:, :kept], rows[:, old].T, trans=1
            )[0]
            block -= border.T @ border
        if new.size:
            corner = try_cholesky(block)
            if corner is None or corner.diagonal().min() ** 2 < WELL_CONDITIONED:
                return False
            R[kept:, kept:] = corner
        self._order, self._R = np.concatenate([old, new]), R
        return True


class KernelSystem(RidgeSystem):
    """For more columns than rows: Woodbury's identity leaves I + XD⁻¹Xᵀ to factorise.

    D may change only by a common factor, so that XD⁻¹Xᵀ can be kept up to date.
    """

    def __init__(self, columns: Matrix) -> None:
        super().__init__(columns)
        self._used = np.zeros(len(columns), dtype=bool)
        self._kernel = np.zeros((columns.shape[1],) * 2)  # times the least ridge

    def times(self, coef: Vector) -> Vector:
        """Return XᵀXw."""
        return np.asarray(self._columns @ (coef @ self._columns))

    def solve(self, used: Mask, right: Vector, sureness: Vector) -> Vector | None:
        """Solve on the used columns, with zeros elsewhere; None if near singular."""
        columns, ridges, least = self._columns, self._ridges, self._ridges.min()
        if least < WELL_CONDITIONED:
            return None
        for sign, changed in (1, used & ~self._used), (-1, self._used & ~used):
            rows = columns[changed] * np.sqrt(least / ridges[changed, np.newaxis])
            self._kernel += sign * (rows.T @ rows)
        self._used = used
        if (R := try_cholesky(plus_diagonal(self._kernel / least, 1.0))) is None:
            return None

        def inverse_times(vector: Vector) -> Vector:
            fitted = solve_factored(R, (used * vector / ridges) @ columns)
            return np.asarray(used * (vector - columns @ fitted) / ridges)

        # That difference cancels digits, and one step of refinement restores them.
        coef = inverse_times(right)
        return coef + inverse_times(right - self.times(coef) - ridges * coef)
