"""The sum of a smooth loss over the rows, and its derivatives in θ = (b, w)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Matrix, Vector, row_blocks
from riskmin.losses import Loss

BLOCK_ROWS = 4096  # with fewer, the calls cost more than staying in the cache saves


def _gram(rows: Array) -> Array:
    """Return BᵀB for one matrix B, by the quicker call, or for each of a stack."""
    return rows.T.dot(rows) if rows.ndim == 2 else rows.mT @ rows


@dataclass(eq=False)
class Risk:
    """Σ sᵢ·loss(yᵢ, fᵢ), where the scores are f = Aθ + offset.

    Subclasses add what is known of one kind of target, such as where to start.

    Attributes
    ----------
    loss : Loss
        A smooth convex loss.
    A : ndarray of shape (n, p)
        The rows (1, xᵢ). Without an intercept, the first column is zero.
    y : ndarray of shape (n,)
        The targets.
    weights, offset : ndarray of shape (n,), or None
        The sᵢ, and a known term in each score.
    """

    loss: Loss
    A: Matrix
    y: Vector
    weights: Vector | None = None
    offset: Vector | None = None

    @property
    def has_intercept(self) -> bool:
        """Whether b is fitted."""
        return bool(self.A[0, 0])

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape in which θ has an entry for each column of A. It is kept flat."""
        return self.A.shape[1:]

    def unpack(self, theta: Array) -> Array:
        """Return what multiplies a row to give its score, for one θ or a stack."""
        return theta

    def pack(self, gradient: Array) -> Vector:
        """Turn a gradient with respect to that into one with respect to θ."""
        return gradient

    def start(self) -> Vector:
        """Return a first guess at θ, with w = 0."""
        theta = np.zeros(self.shape)
        if self.has_intercept:
            theta[..., 0] = self._flat_intercept()
        return theta.ravel()

    def _flat_intercept(self) -> Array | float:
        return 0.0

    def stretch(self, decrement: float) -> float:
        """Guess how many of Newton's first steps reach the minimum, from gᵀH⁻¹g."""
        return 1.0

    def yardsticks(self, scores: Array) -> Array:
        """Return the size beside which a change in each score is judged."""
        return 1 + np.abs(scores)

    def typical_curvature(self) -> float:
        """Return the rough size of the loss's curvature, to scale a grid of λ."""
        bends = self.bends(self.scores(self.start()), damping=1.0)
        total = len(self.y) if self.weights is None else self.weights.sum()
        return float(bends.sum() / total) or 1.0

    def scores(self, theta: Vector) -> Array:
        """Return Aθ + offset."""
        return self.unpack(theta) @ self.A.T + self.origin

    @property
    def origin(self) -> Array:
        """The scores at θ = 0."""
        return np.zeros(len(self.y)) if self.offset is None else self.offset

    def slopes(self, scores: Array, run: slice = slice(None)) -> Array:
        """Return sᵢ·∂L/∂f for a run of rows, given their scores."""
        slopes = self.loss.slope(self.y[run], scores)
        return slopes if self.weights is None else slopes * self.weights[run]

    @cached_property
    def blocks(self) -> list[tuple[slice, Matrix]]:
        """Runs of rows that are still in the cache when they are read a second time."""
        runs = row_blocks(*self.A.shape, least=BLOCK_ROWS)
        return [(run, self.A[run]) for run in runs]

    def move(self, scores: Array, step: Vector) -> tuple[Array, Array, Vector]:
        """Return how a step changes the scores, the new scores, and their gradient."""
        if len(self.blocks) == 1:
            change = self.unpack(step).dot(self.A.T)
            moved = scores + change
            return change, moved, self.pack(self.slopes(moved).dot(self.A))
        change, moved = np.empty(scores.shape), np.empty(scores.shape)
        step, gradient = (
            self.unpack(step),
            np.zeros((*scores.shape[:-1], self.shape[-1])),
        )
        for run, rows in self.blocks:
            change[..., run] = part = step.dot(rows.T)
            part += scores[..., run]
            moved[..., run] = part
            gradient += self.slopes(part, run).dot(rows)
        return change, moved, self.pack(gradient)

    def gross(self, sizes: Array) -> Vector:
        """Bound the gradient that slopes of these sizes could give."""
        parts = (sizes[..., run] @ np.abs(rows) for run, rows in self.blocks)
        return np.asarray(reduce(np.add, parts))

    def hessian(self, scores: Array, damping: float = 0.0) -> Matrix:
        """Return Σ sᵢ·(∂²L/∂f²)·aᵢaᵢᵀ."""
        roots = self.hessian_roots(scores, damping)
        return reduce(np.add, map(_gram, roots))

    def hessian_roots(self, scores: Array, damping: float = 0.0) -> Iterator[Matrix]:
        """Yield, in blocks, the rows of a matrix B with BᵀB equal to the Hessian."""
        roots = np.sqrt(self.bends(scores, damping))
        for run, rows in self.blocks:
            yield rows * roots[..., run, np.newaxis]

    def bends(self, scores: Array, damping: float = 0.0) -> Vector:
        """Return sᵢ·∂²L/∂f² for each row; with damping, some even where there is none.

        A damping of 1 adds about the weight that reweighted least squares would give.
        """
        bends = self.loss.curvature(self.y, scores)
        if damping:
            pulls = np.abs(self.loss.slope(self.y, scores))
            bends = np.maximum(bends, 0) + damping * pulls / self.yardsticks(scores)
        return bends if self.weights is None else bends * self.weights

    def sample(self, stride: int) -> Self:
        """Keep one row in every ``stride``."""
        weights = None if self.weights is None else self.weights[::stride]
        offset = None if self.offset is None else self.offset[::stride]
        A, y = self.A[::stride].copy(), self.y[::stride].copy()
        return replace(self, A=A, y=y, weights=weights, offset=offset)

    def on_columns(self, columns: Indices) -> Self:
        """Keep only some columns of A, the first among them."""
        return replace(self, A=self.A[:, columns])

    def is_surely_unbounded(self, scores: Array) -> bool:
        """Tell whether these scores alone prove that the risk has no minimum."""
        return False
