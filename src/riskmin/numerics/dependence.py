"""Finding linearly dependent columns, and choosing among the fits they allow."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular

from riskmin.errors import DependentColumnsWarning
from riskmin.inputs.arrays import EPSILON, Indices, Matrix, Vector
from riskmin.inputs.data import Names, column_labels
from riskmin.numerics.centering import Centered
from riskmin.numerics.cholesky import plus_diagonal, try_cholesky

NAMES_SHOWN = 12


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
        """The columns whose weights the data do not determine."""
        return np.union1d(self.redundant, self.keep[self.combination.any(axis=1)])

    def ties_intercept(self, x_mean: Vector) -> bool:
        """Tell whether some dependence among the columns involves the constant too."""
        kept = x_mean[self.keep]
        constant = x_mean[self.redundant] - kept @ self.combination
        rounding = 1e-9 * (np.abs(kept) @ np.abs(self.combination))
        return bool((np.abs(constant) > rounding).any())

    def minimum_norm(self, weights: Vector) -> Vector:
        """Spread the kept columns' weights over all: same predictions, least ‖w‖."""
        spread = np.zeros(len(self.keep) + len(self.redundant))
        spread[self.keep] = weights
        if self.combination.any():
            tied, columns, Q, R = self._factor()
            spread[columns] = Q @ solve_triangular(R, weights[tied], trans="T")
        return spread

    def row_space(self) -> Matrix:
        """Return an orthonormal basis, (d, rank), for the weights of least norm."""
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

    def warn(self, names: Names, *, stacklevel: int = 3) -> None:
        """Name the dependent columns, if any. Call this from the public fitter."""
        if not self.redundant.size:
            return
        d = len(self.keep) + len(self.redundant)
        labels, involved = column_labels(names, d), self.involved
        listed = ", ".join(repr(labels[j]) for j in involved[:NAMES_SHOWN])
        if len(involved) > NAMES_SHOWN:
            listed += f" and {len(involved) - NAMES_SHOWN} more"
        warnings.warn(
            f"X has constant or linearly dependent columns ({listed}): its rank is "
            f"{len(self.keep)} of {d}. Many weights give the same predictions; "
            "these are the ones of least norm.",
            DependentColumnsWarning,
            stacklevel=stacklevel,
        )


def find_dependence(centered: Centered, gram: Matrix | None = None) -> Dependence:
    """Find the columns that the others reproduce to within rounding error.

    The verdict does not depend on the columns' units. Pass ``gram``, the product
    XᵀX of the centred columns, if it is at hand.
    """
    X, norms = centered.X, centered.norms
    n, d = X.shape
    noise = rounding_noise(n, norms, centered.x_mean / centered.scale)
    keep, constant = np.flatnonzero(norms), np.flatnonzero(norms == 0)
    if len(keep) <= n:
        if gram is None:
            gram = X.T @ X if d <= n else X[:, keep].T @ X[:, keep]
        if len(gram) > len(keep):
            gram = gram[np.ix_(keep, keep)]
        if clearly_independent(gram, noise[keep]):
            return Dependence(keep, constant, np.zeros((len(keep), len(constant))))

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


def rounding_noise(n: int, norms: Vector, means: Vector) -> Vector:
    """Bound the length of the rounding error in each centred column.

    Storing a column rounds it relative to its mean: Celsius + 273.15 is no longer
    exactly a shift of Celsius. Factorising adds error relative to its spread.
    """
    stored = 2 * EPSILON * n**0.5 * np.abs(means)
    factorised = 8 * EPSILON * max(n, len(norms)) ** 0.5 * norms
    return np.where(norms, stored + factorised, 1.0)


def clearly_independent(gram: Matrix, noise: Vector, *, margin: float = 1e-10) -> bool:
    """Tell whether every combination of the columns stands well clear of zero.

    With the columns scaled to length 1, each eigenvalue of the Gram matrix must
    exceed ``margin``, and the noise. Solving with it then magnifies rounding errors
    by about 1 / ``margin`` at most. Cholesky's factorisation is the cheapest test:
    it succeeds on positive definite matrices only.
    """
    floor = margin * gram.diagonal() + (10 * noise) ** 2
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
