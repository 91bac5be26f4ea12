"""The risk under the softmax loss, which gives each row a score for each class."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Array, Mask, Matrix, Vector, row_blocks
from riskmin.losses import softmax
from riskmin.solvers.smooth.kinds import FADED, Gains, OpenRisk


def helmert_contrasts(count: int) -> Matrix:
    """Return orthonormal columns, (K, K − 1), that span the vectors whose sum is 0."""
    k = np.arange(1, count)
    contrasts = np.triu(np.ones((count, count - 1)))
    contrasts[k, k - 1] = -k
    return np.asarray(contrasts / np.sqrt(k * (k + 1)))


@dataclass(eq=False)
class ClassRisk(OpenRisk):
    """The softmax risk. The scores, of shape (K, n), are CΘAᵀ.

    Adding one number to all of a row's scores changes no probability, so C makes them
    sum to zero. With orthonormal contrasts, ‖CΘ‖ = ‖Θ‖ and Θ has no idle direction.
    An ℓ1 penalty needs Θ to be the weights themselves, and then C only centres them.

    Attributes
    ----------
    C : ndarray of shape (K, J)
        Columns that span the vectors whose sum is zero.
    """

    C: Matrix = field(kw_only=True)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape (J, p) of Θ."""
        return self.C.shape[1], self.A.shape[1]

    def unpack(self, theta: Array) -> Array:
        """Return CΘ, of shape (K, p), for one θ or a stack."""
        return self.C @ theta.reshape(*theta.shape[:-1], *self.shape)

    def pack(self, gradient: Array) -> Vector:
        """Turn a gradient with respect to CΘ into one with respect to θ."""
        return np.ravel(self.C.T @ gradient)

    @property
    def origin(self) -> Array:
        """The scores at θ = 0."""
        return np.zeros((len(self.C), len(self.y)))

    @cached_property
    def _own(self) -> Mask:
        """Which class is each row's own, as a mask of shape (K, n)."""
        return np.asarray(self.y == np.arange(len(self.C))[:, np.newaxis])

    def _flat_intercept(self) -> Array:
        totals = np.bincount(self.y.astype(np.intp), self.weights, len(self.C))
        return np.asarray(np.log(totals / totals.max()) @ self.C)

    def typical_curvature(self) -> float:
        """Return p(1 − p) for a class with its even share."""
        return (1 - 1 / len(self.C)) / len(self.C)

    def gross(self, sizes: Array) -> Vector:
        """Bound the gradient that slopes of these sizes could give."""
        return np.ravel(np.abs(self.C.T) @ super().gross(sizes))

    def hessian(self, scores: Array, damping: float = 0.0) -> Matrix:
        """Return Σ sᵢ·Cᵀ(diag(pᵢ) − pᵢpᵢᵀ)C ⊗ aᵢaᵢᵀ, a block for each pair j ≤ l."""
        (J, p), C = self.shape, self.C
        first, second = np.triu_indices(J)
        sums = np.zeros((len(first) * p, p))
        for run in row_blocks(len(self.y), len(sums)):
            bends = softmax.curvature(self.y[run], scores[:, run])
            bends = (C.T @ np.tensordot(C, bends, (0, 0)))[first, second]
            if self.weights is not None:
                bends *= self.weights[run]
            columns = np.ascontiguousarray(self.A[run].T)
            sums += (bends[:, np.newaxis] * columns).reshape(len(sums), -1) @ columns.T
        hessian = np.empty((J, p, J, p))
        hessian[first, :, second] = hessian[second, :, first] = sums.reshape(-1, p, p)
        return hessian.reshape(J * p, J * p)

    def hessian_roots(self, scores: Array, damping: float = 0.0) -> Iterator[Matrix]:
        """Yield rows B with BᵀB the Hessian, which is a covariance over classes."""
        for run in self._runs():
            p = softmax.probabilities(scores[:, run])
            means = p.T @ self.C
            shares = p if self.weights is None else p * self.weights[run]
            for contrast, roots in zip(self.C, np.sqrt(shares), strict=True):
                yield _kronecker((contrast - means) * roots[:, np.newaxis], self.A[run])

    def class_hessians(self, scores: Array) -> Array:
        """Return each class's own block Σ sᵢ·pᵢₖ(1 − pᵢₖ)·aᵢaᵢᵀ, as (K, p, p)."""
        p = softmax.probabilities(scores)
        bends = p * (1 - p) if self.weights is None else p * (1 - p) * self.weights
        hessians = np.zeros((len(p), self.shape[1], self.shape[1]))
        for run, rows in self.blocks:
            for hessian, roots in zip(hessians, np.sqrt(bends[:, run]), strict=True):
                scaled = rows * roots[:, np.newaxis]
                hessian += scaled.T @ scaled
        return hessians

    def _margins(self, scores: Array) -> Array:
        """Return by how much each row's own score exceeds each class's."""
        return np.asarray((scores * self._own).sum(axis=0) - scores)

    def is_surely_unbounded(self, scores: Array) -> bool:
        """Tell whether every row's own class is well ahead of all the others."""
        return bool(((self._margins(scores) > 1) | self._own).all())

    def gains(self, scores: Array) -> Iterator[Gains]:
        """Yield the margins. Those over classes still thought possible are pinned."""
        margins, pinned = self._margins(scores), softmax.probabilities(scores) > FADED
        for run in self._runs():
            own = self.C[self.y[run].astype(np.intp)]
            for k, contrast in enumerate(self.C):
                rows = _kronecker(own - contrast, self.A[run])
                yield Gains(rows, margins[k, run], pinned[k, run] | self._own[k, run])

    def _runs(self) -> list[slice]:
        size = self.shape[0] * self.shape[1]
        return row_blocks(len(self.y), size, least=4 * size)


def _kronecker(left: Matrix, right: Matrix) -> Matrix:
    """Return the Kronecker product of each row of one with that row of the other."""
    return (left[:, :, np.newaxis] * right[:, np.newaxis]).reshape(len(left), -1)
