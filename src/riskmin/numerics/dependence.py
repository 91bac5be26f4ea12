"""Finding linearly dependent columns, and choosing among the fits they allow."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack, qr, solve_triangular

from riskmin.errors import DependentColumnsWarning, warn
from riskmin.inputs.arrays import EPSILON, Indices, Matrix, Vector
from riskmin.inputs.data import Data
from riskmin.inputs.frames import Names, column_labels
from riskmin.numerics.cholesky import plus_diagonal, try_cholesky
from riskmin.numerics.tolerances import INDEPENDENT

NAMES_SHOWN = 12
# The error of a QR factorisation, per unit of a column's length and root of its size.
FACTORING_ERROR = 8 * EPSILON
# A quick test passes only what stands this many times clear of the noise.
CLEARANCE = 10
# A combination's relative error is about the columns' precision times their
# conditioning. Allow for this much of the latter, and never count on more digits.
COMBINATION_GAIN, COMBINATION_ERROR = 100, 1e-9


@dataclass(frozen=True, eq=False)
class Dependence:
    """A split of the columns, with ``X[:, redundant] = X[:, keep] @ combination``.

    Attributes
    ----------
    keep : ndarray of shape (rank,)
        Independent columns that span all the others, in increasing order.
    redundant : ndarray of shape (d − rank,)
        The other columns.
    combination : ndarray of shape (rank, d − rank)
        How the kept columns make up each redundant one.
    """

    keep: Indices
    redundant: Indices
    combination: Matrix

    @classmethod
    def none(cls, d: int) -> "Dependence":
        """Describe d independent columns."""
        return cls(np.arange(d), np.arange(0), np.empty((d, 0)))

    @property
    def involved(self) -> Indices:
        """The columns whose coefficients the data do not determine."""
        return np.union1d(self.redundant, self.keep[self.combination.any(axis=1)])

    def rescaled(self, scale: Vector) -> "Dependence":
        """Describe the same columns, once each is divided by its entry of ``scale``."""
        ratios = scale[self.keep, np.newaxis] / scale[self.redundant]
        return replace(self, combination=self.combination * ratios)

    def ties_intercept(self, x_mean: Vector, precision: float) -> bool:
        """Tell whether some dependence among the columns involves the constant too."""
        kept = x_mean[self.keep]
        constant = x_mean[self.redundant] - kept @ self.combination
        error = max(COMBINATION_GAIN * precision, COMBINATION_ERROR)
        rounding = error * (np.abs(kept) @ np.abs(self.combination))
        return bool((np.abs(constant) > rounding).any())

    def minimum_norm(self, coef: Vector) -> Vector:
        """Share the kept columns' coefficients out: same predictions, least ‖w‖."""
        spread = np.zeros(len(self.keep) + len(self.redundant))
        spread[self.keep] = coef
        if self.combination.any():
            tied, columns, Q, R = self._factor()
            spread[columns] = Q @ solve_triangular(R, coef[tied], trans="T")
        return spread

    def row_space(self) -> Matrix:
        """Return an orthonormal basis, (d, rank), for the w of least norm."""
        rank = len(self.keep)
        basis = np.zeros((rank + len(self.redundant), rank))
        basis[self.keep, np.arange(rank)] = 1
        if self.combination.any():
            tied, columns, Q, _ = self._factor()
            basis[np.ix_(columns, tied)] = Q
        return basis

    def _factor(self) -> tuple[Indices, Indices, Matrix, Matrix]:
        """Factor the ties: ``X[:, columns] = X[:, keep[tied]] @ (Q @ R).T``."""
        tied = np.flatnonzero(self.combination.any(axis=1))
        columns = np.concatenate([self.keep[tied], self.redundant])
        A = np.vstack([np.eye(len(tied)), self.combination[tied].T])
        order = np.argsort(-np.abs(A).max(axis=1))  # keeps mixed units accurate
        Q, R, pivots = qr(A[order], mode="economic", pivoting=True)
        return tied[pivots], columns[order], Q, R

    def warn(self, names: Names) -> None:
        """Name the dependent columns, if any."""
        if not self.redundant.size:
            return
        d = len(self.keep) + len(self.redundant)
        labels, involved = column_labels(names, d), self.involved
        listed = ", ".join(repr(labels[j]) for j in involved[:NAMES_SHOWN])
        if len(involved) > NAMES_SHOWN:
            listed += f" and {len(involved) - NAMES_SHOWN} more"
        warn(
            f"X has constant or linearly dependent columns ({listed}): its rank is "
            f"{len(self.keep)} of {d}. Many weights give the same predictions; "
            "these are the ones of least norm.",
            DependentColumnsWarning,
        )


def dependence_from_rows(X: Matrix, noise: Vector) -> Dependence:
    """Find the columns that the others reproduce to within their ``noise``.

    The method is QR with column pivoting. Its verdict does not depend on units.
    """
    noise = np.where(noise > 0, noise, 1)  # a constant column has none
    # In units of its own noise, a column is redundant if under 1 of it is new.
    scaled = np.divide(X, noise, order="F")
    _, R, pivots = qr(scaled, mode="raw", pivoting=True, overwrite_a=True)
    R = np.asarray(R, dtype=np.float64)
    rank = np.count_nonzero(np.abs(np.diag(R)) > 1)
    keep, redundant = pivots[:rank].astype(np.intp), pivots[rank:].astype(np.intp)
    combination = _combination(R[:rank, :rank], R[:rank, rank:])
    combination *= noise[redundant] / noise[keep, np.newaxis]
    order = np.argsort(keep)
    return Dependence(keep[order], redundant, combination[order])


def dependence_from_gram(
    gram: Matrix, noise: Vector, n: int, lengths: Callable[[Matrix], Vector]
) -> Dependence | None:
    """Propose the dependence from XᵀX, and verify it on X; or return None.

    This is the quick way for columns that are either plainly dependent or plainly
    not, such as all the levels of a category. XᵀX alone has too few digits to tell
    dependent from nearly so. For that, ``lengths(C)`` measures the columns of XC.
    """
    norms = np.sqrt(gram.diagonal())
    units = np.where(norms > 0, norms, 1)
    gram, noise = gram / np.outer(units, units), noise / units
    keep, redundant = np.flatnonzero(norms), np.flatnonzero(norms == 0)
    if clearly_independent(gram[np.ix_(keep, keep)], noise[keep]):
        return Dependence(keep, redundant, np.zeros((len(keep), len(redundant))))

    # Solving with the kept columns magnifies rounding by up to 1/√margin, which
    # must stay within the noise, and that grows as √n.
    margin = CLEARANCE / n
    _, pivots, rank, _ = lapack.dpstrf(gram, tol=margin)
    order = pivots.astype(np.intp) - 1
    keep, redundant = np.sort(order[:rank]), order[rank:]
    kept, cross = gram[np.ix_(keep, keep)], gram[np.ix_(keep, redundant)]
    if not rank or not clearly_independent(kept, noise[keep], margin=margin):
        return None
    inverse = np.linalg.inv(kept)
    rough = np.abs(inverse @ cross)
    allowed = np.maximum(
        noise[redundant], (rough * noise[keep, np.newaxis]).max(axis=0)
    )
    significant = rough > np.outer(np.sqrt(inverse.diagonal()), allowed)
    combination = np.zeros(cross.shape)
    for j, used in enumerate(significant.T):
        combination[used, j] = np.linalg.solve(kept[np.ix_(used, used)], cross[used, j])

    vanishing = np.zeros((len(gram), len(redundant)))
    vanishing[keep], vanishing[redundant] = combination, -np.eye(len(redundant))
    if (lengths(vanishing / units[:, np.newaxis]) > allowed).any():
        return None
    return Dependence(keep, redundant, combination).rescaled(1 / units)


def rounding_noise(
    n: int, norms: Vector, offsets: Vector, precision: Vector | float
) -> Vector:
    """Bound the length of the rounding error in each centred column.

    Storing a column rounds it relative to its whole length, that of the part taken
    off included: Celsius + 273.15 is no longer exactly a shift of Celsius.
    Factorising adds error relative to what is left. A constant column is exact.
    """
    stored, factored = precision + EPSILON, FACTORING_ERROR * max(n, len(norms)) ** 0.5
    return np.asarray(
        stored * np.abs(offsets) * (norms > 0) + (stored + factored) * norms
    )


def stored_precision(data: Data) -> Vector | float:
    """Return each column's relative error. Small integers are exact in any type."""
    if isinstance(data.precision, float) and data.precision == EPSILON:
        return EPSILON
    suspects = np.flatnonzero((data.X[0] % 1 == 0) & (data.precision > EPSILON))
    columns, precision = data.X[:, suspects], np.full(data.X.shape[1], data.precision)
    exact = (columns == np.rint(columns)) & (np.abs(columns) <= 2 / precision[suspects])
    precision[suspects[exact.all(axis=0)]] = EPSILON
    return precision


def clearly_independent(
    gram: Matrix, noise: Vector, *, margin: float = INDEPENDENT
) -> bool:
    """Tell whether every combination of the columns stands well clear of zero.

    With the columns scaled to length 1, each eigenvalue of the Gram matrix must
    exceed ``margin``, and the noise. Solving with it then magnifies rounding errors
    by about 1 / ``margin`` at most. Cholesky's factorisation is the cheapest test:
    it succeeds on positive definite matrices only.
    """
    floor = margin * gram.diagonal() + (CLEARANCE * noise) ** 2
    return not gram.size or try_cholesky(plus_diagonal(gram, -floor)) is not None


def _combination(kept: Matrix, redundant: Matrix) -> Matrix:
    """Solve ``kept @ C = redundant``, with exact zeros for columns that play no part.

    Left in, a rounding error would tie an unrelated column into the dependence, and
    in small enough units it would decide which solution has the least norm.
    """
    if not kept.size or not redundant.size:
        return np.zeros(redundant.shape)
    combination = np.asarray(solve_triangular(kept, redundant), dtype=np.float64)
    uncertainty = np.linalg.norm(solve_triangular(kept, np.eye(len(kept))), axis=1)
    significant = np.abs(combination) > uncertainty[:, np.newaxis]
    for j in np.flatnonzero(~significant.all(axis=0)):
        used = significant[:, j]
        Q, R = np.linalg.qr(kept[:, used])
        along = Q.T @ redundant[:, j]
        if np.linalg.norm(redundant[:, j] - Q @ along) <= 1:
            combination[:, j] = 0
            combination[used, j] = np.linalg.solve(R, along)
    return combination
