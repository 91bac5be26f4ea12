"""The columns that a lasso fit uses, with a QR factorisation kept up to date."""

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.lapack import dpotrf, dtrtri, dtrtrs

from riskmin.inputs.arrays import Indices, Matrix, Vector

# A unit column this close to the span of the others lies in it, up to rounding.
IN_SPAN = 1e-14
# If projecting a column off others leaves less than this share of its squared length,
# rounding looms large: it is projected again, or waits to be added on its own.
CANCELLED = 0.25


class ActiveSet:
    """Independent unit columns with positive coefficients, and their factors Q and R.

    A column that needs a negative coefficient is stored negated, so that the penalty is
    the linear function λ Σ priceⱼ·sizeⱼ. Adding or dropping one of k columns of
    length m costs O(mk), where factorising afresh would cost O(mk²).
    """

    def __init__(self, y: Vector, capacity: int) -> None:
        self.y = y
        self.count = 0
        self._q = np.zeros((len(y), capacity), order="F")
        self._r = np.zeros((capacity, capacity), order="F")
        self._qy = np.zeros(capacity)  # Qᵀy
        self._indices = np.zeros(capacity, dtype=np.intp)
        self._signs = np.zeros(capacity)
        self._prices = np.zeros(capacity)
        self._sizes = np.zeros(capacity)

    @property
    def indices(self) -> Indices:
        """Which columns are in the set."""
        return self._indices[: self.count]

    @property
    def signs(self) -> Vector:
        """The signs of their coefficients."""
        return self._signs[: self.count]

    @property
    def sizes(self) -> Vector:
        """The magnitudes of their coefficients, as a view that may be assigned to."""
        return self._sizes[: self.count]

    def lines(self) -> tuple[Matrix, Matrix]:
        """Minimise ‖y − QRw‖² + λ·pricesᵀw, for every λ at once.

        The gradient vanishes where Rw = Qᵀy − (λ/2)·R⁻ᵀprices. This returns w and Rw
        as straight lines, each a pair of rows (a, b) that stands for a − (λ/2)·b.
        """
        fit = np.empty((2, self.count))
        fit[0] = self._qy[: self.count]
        fit[1] = self._solve(self._prices[: self.count], transposed=True)
        return np.array([self._solve(fit[0]), self._solve(fit[1])]), fit

    def residual_line(self, fit: Matrix) -> Matrix:
        """Turn the line of Rw into the line of the residual y − QRw."""
        line = -fit @ self._q[:, : self.count].T
        line[0] += self.y
        return line

    def add(
        self, indices: Indices, columns: Matrix, signs: Vector, prices: Vector
    ) -> None:
        """Add columns, one per row of ``columns``, that are worth their price.

        The first always gets in: if the set spans it, in the place of another, which
        is sure to pay at the set's best fit. The rest follow, with coefficient zero,
        while each is new.
        """
        columns = signs[:, np.newaxis] * columns
        size = 0.0
        inside, outside, gram = self._split(columns)
        while gram[0, 0] <= IN_SPAN**2 or self.count == len(self.y):
            # Growing the newcomer at the expense of the columns that add up to it
            # leaves the fit as it is, and lowers the penalty.
            size += self.move_until_zero(-self._solve(inside[0]))
            inside, outside, gram = self._split(columns)

        # Cholesky's factor of the outsides is R's new corner, and dividing them by it
        # makes them orthonormal: the new columns of Q.
        corner = _factor_distinct(gram)
        k, added = self.count, min(len(corner), len(self._qy) - self.count)
        new, corner = slice(k, k + added), corner[:added, :added]
        self._q[:, new] = (dtrtri(corner)[0].T @ outside[:added]).T
        self._qy[new] = self.y @ self._q[:, new]
        self._r[:k, new], self._r[new, new] = inside[:added].T, corner
        self._indices[new], self._signs[new] = indices[:added], signs[:added]
        self._prices[new], self._sizes[new] = prices[:added], 0
        self._sizes[k] = size
        self.count += added

    def fill(
        self, indices: Indices, columns: Matrix, coef: Vector, prices: Vector
    ) -> None:
        """Start an empty set from an earlier fit, on columns that are independent."""
        k = self.count = len(indices)
        Q, R = np.linalg.qr(columns.T * np.sign(coef))
        self._q[:, :k], self._r[:k, :k], self._qy[:k] = Q, R, self.y @ Q
        self._indices[:k], self._signs[:k] = indices, np.sign(coef)
        self._prices[:k], self._sizes[:k] = prices, np.abs(coef)

    def move_until_zero(self, direction: Vector) -> float:
        """Move the sizes until some hit zero, drop those, and return the step."""
        sizes = self.sizes
        falling = (direction < 0).nonzero()[0]
        steps = sizes[falling] / -direction[falling]
        step = float(steps.min())
        np.maximum(sizes + step * direction, 0, out=sizes)
        for position in reversed(falling[steps == step].tolist()):
            self.drop(position)
        return step

    def drop(self, position: int) -> None:
        """Remove a column; plane rotations make R triangular again, in place."""
        k = self.count
        qr_delete(
            self._q[:, :k],
            self._r[:k, :k],
            position,
            which="col",
            overwrite_qr=True,
            check_finite=False,
        )
        self._qy[position : k - 1] = self.y @ self._q[:, position : k - 1]
        for record in self._indices, self._signs, self._prices, self._sizes:
            record[position : k - 1] = record[position + 1 : k]
        self.count -= 1

    def _split(self, columns: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        """Write each column as Q @ inside + outside.

        Returns the insides, the outsides, and the Gram matrix of the outsides.
        """
        q = self._q[:, : self.count]
        inside = columns @ q
        outside = columns - inside @ q.T
        gram = outside @ outside.T
        if gram.diagonal().min() < CANCELLED:
            again = outside @ q  # what rounding left inside
            inside += again
            outside -= again @ q.T
            gram = outside @ outside.T
        return inside, outside, gram

    def _solve(self, right: Vector, *, transposed: bool = False) -> Vector:
        if not self.count:
            return right
        # LAPACK reads the leading square where it lies; solve_triangular would copy.
        return np.asarray(dtrtrs(self._r[:, : self.count], right, trans=transposed)[0])


def _factor_distinct(gram: Matrix) -> Matrix:
    """Return Cholesky's factor, up to the first vector too like those before it."""
    R, failed_at = dpotrf(gram)
    distinct = R.diagonal() ** 2 > np.maximum(CANCELLED * gram.diagonal(), IN_SPAN**2)
    if failed_at:
        distinct[failed_at - 1] = False
    count = len(gram) if distinct.all() else distinct.argmin()
    return np.asarray(R[:count, :count])
