"""Solving (XᵀX + D)w = v again and again, on a set of columns that keeps changing.

D is diagonal and positive, and the columns have unit length.
"""

from abc import ABC, abstractmethod

import numpy as np

from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.numerics.cholesky import (
    plus_diagonal,
    solve_factored,
    solve_triangle,
    try_cholesky,
)
from riskmin.numerics.tolerances import WELL_CONDITIONED


class RidgeSystem(ABC):
    """The systems of one matrix, given as its transpose ``columns``."""

    def __init__(self, columns: Matrix) -> None:
        self._columns = columns
        self._ridges = np.zeros(len(columns))

    def restart(self, ridges: Vector) -> None:
        """Take this as the diagonal of D."""
        self._ridges = ridges

    def times(self, coef: Vector) -> Vector:
        """Return XᵀXw."""
        return np.asarray(self._columns.dot(coef.dot(self._columns)))

    @abstractmethod
    def solve(self, used: Mask, right: Vector, sureness: Vector) -> Vector | None:
        """Solve on the used columns, with zeros elsewhere; None if near singular.

        ``sureness`` ranks the columns by how likely they are to stay in use.
        """


class GramSystem(RidgeSystem):
    """Keeps Cholesky's factor of XᵀX + D, and redoes it from the first change on.

    Products are formed only among the columns that have been used, in order of arrival.
    """

    def __init__(self, columns: Matrix) -> None:
        super().__init__(columns)
        d = len(columns)
        self._places, self._count = np.full(d, -1), 0
        self._gram, self._arrived = np.empty((d, d)), np.empty(columns.shape)
        self._order: Indices = np.arange(0)
        self._R = np.empty((0, 0))

    def restart(self, ridges: Vector) -> None:
        """Take this as the diagonal of D, which leaves nothing of the factor."""
        self._ridges, self._order = ridges, self._order[:0]

    def solve(self, used: Mask, right: Vector, sureness: Vector) -> Vector | None:
        """Solve on the used columns, with zeros elsewhere; None if near singular."""
        kept = int(np.append(used[self._order], False).argmin())
        missing = used.copy()
        missing[self._order[:kept]] = False
        (new,) = missing.nonzero()
        new = new[np.argsort(-sureness[new])]
        self._admit(new[self._places[new] < 0])
        if (R := self._bordered(kept, new)) is None:
            return None
        self._order, self._R = np.concatenate([self._order[:kept], new]), R
        coef = np.zeros(len(used))
        coef[self._order] = solve_factored(R, right[self._order])
        return coef

    def _admit(self, newcomers: Indices) -> None:
        start, end = self._count, self._count + len(newcomers)
        self._places[newcomers], self._count = np.arange(start, end), end
        self._arrived[start:end] = self._columns[newcomers]
        products = self._arrived[start:end] @ self._arrived[:end].T
        self._gram[start:end, :end], self._gram[:end, start:end] = products, products.T

    def _bordered(self, kept: int, new: Indices) -> Matrix | None:
        """Keep the factor of the first columns, and border it with the new ones."""
        rows = self._gram[self._places[new], : self._count]
        block = rows.take(self._places[new], axis=1)
        block.ravel()[:: len(new) + 1] += self._ridges[new]
        if not kept:
            return _clear_factor(block)
        R = np.zeros((kept + len(new),) * 2, order="F")
        R[:kept, :kept] = self._R[:kept, :kept]
        if new.size:
            cross = rows.take(self._places[self._order[:kept]], axis=1)
            border = solve_triangle(R[:, :kept], cross.T, transposed=True)
            if (corner := _clear_factor(block - border.T @ border)) is None:
                return None
            R[:kept, kept:], R[kept:, kept:] = border, corner
        return R


def _clear_factor(block: Matrix) -> Matrix | None:
    R = try_cholesky(block) if block.size else block
    clear = R is not None and (R.diagonal() ** 2 >= WELL_CONDITIONED).all()
    return R if clear else None


class KernelSystem(RidgeSystem):
    """For more columns than rows: Woodbury's identity leaves I + XD⁻¹Xᵀ to factorise.

    D may change only by a common factor, so that XD⁻¹Xᵀ can be kept up to date.
    """

    def __init__(self, columns: Matrix) -> None:
        super().__init__(columns)
        self._used = np.zeros(len(columns), dtype=bool)
        self._kernel = np.zeros((columns.shape[1],) * 2)  # times the least ridge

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
