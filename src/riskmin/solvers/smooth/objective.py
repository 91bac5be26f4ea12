"""The logistic objective in the form its solver needs, and its curvature."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from riskmin import losses
from riskmin.inputs.arrays import EPSILON, Matrix, Vector, row_blocks
from riskmin.numerics.cholesky import (
    factor_rows,
    invert_triangle,
    plus_diagonal,
    solve_factored,
    try_cholesky,
)

# A smaller Cholesky pivot, relative to the diagonal, has lost half its digits.
SMALLEST_PIVOT = 1e-7


class Point(NamedTuple):
    """θ with its margins and gradient, and how the step to it changed the margins."""

    theta: Vector
    margins: Vector
    gradient: Vector
    change: Vector


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise Σ log(1 + exp(−mᵢ)) + λ‖w‖² over θ = (b, w), with m = rows @ θ.

    Row i is yᵢ(1, xᵢ). Without an intercept, b has a column of zeros and a penalty,
    which pin it to 0.
    """

    rows: Matrix
    lam: float
    intercept: bool

    @cached_property
    def stiffness(self) -> Vector:
        """The penalty's second derivative along each entry of θ."""
        stiffness = np.full(self.rows.shape[1], 2 * min(self.lam, 8e307))
        stiffness[0] = not self.intercept
        return stiffness

    @cached_property
    def blocks(self) -> list[tuple[slice, Matrix]]:
        """Runs of rows that are still in the cache when they are read a second time."""
        runs = row_blocks(*self.rows.shape, least=4096)
        return [(run, self.rows[run]) for run in runs]

    def at(self, theta: Vector) -> Point:
        """Evaluate the margins and the gradient at θ."""
        return self.move(np.zeros(len(theta)), np.zeros(len(self.rows)), theta)

    def move(self, theta: Vector, margins: Vector, step: Vector) -> Point:
        """Evaluate them at θ + step, given the margins at θ, reading each row once."""
        theta, change, moved = theta + step, np.empty(len(margins)), margins.copy()
        gradient = self.stiffness * theta
        for run, rows in self.blocks:
            moved[run] += rows.dot(step, out=change[run])
            gradient -= losses.sigmoid(-moved[run]).dot(rows)
        return Point(theta, moved, gradient, change)

    def weighted_rows(self, margins: Vector) -> Iterator[Matrix]:
        """Yield the rows in blocks, each row times the root of σ(mᵢ)σ(−mᵢ)."""
        roots = np.sqrt(losses.log.second_derivative(margins))[:, np.newaxis]
        return (rows * roots[run] for run, rows in self.blocks)

    def weighted_gram(self, margins: Vector) -> Matrix:
        """Return the loss's Hessian, Σ σ(mᵢ)σ(−mᵢ)·rowᵢ·rowᵢᵀ."""
        return reduce(np.add, (rows.T @ rows for rows in self.weighted_rows(margins)))

    def sample(self, stride: int) -> "Problem":
        """Keep one row in every ``stride``, with their share of the penalty."""
        rows = self.rows[::stride].copy()
        return Problem(rows, self.lam / stride, self.intercept)


class Curvature:
    """The Hessian H at given margins, factorised as RᵀR.

    Attributes
    ----------
    margins : ndarray of shape (n,)
        Where it was measured.
    gram : ndarray of shape (1 + d, 1 + d)
        The loss's share of H, which can be passed in again under another λ.
    R : ndarray of shape (1 + d, 1 + d)
        The upper triangular factor.
    delicate : bool
        Whether H is so near singular that rounding in the gradient matters.
    """

    def __init__(
        self, problem: Problem, margins: Vector, gram: Matrix | None = None
    ) -> None:
        self.margins = margins
        self.gram = problem.weighted_gram(margins) if gram is None else gram
        hessian = plus_diagonal(self.gram, problem.stiffness)
        diagonal = hessian.diagonal()
        R = try_cholesky(hessian)
        if R is not None and (R.diagonal() ** 2 > SMALLEST_PIVOT * diagonal).all():
            self.R, self.delicate = R, False
        else:
            self.delicate = True
            # Forming H has lost too many digits, so go back to the rows.
            floor = (100 * EPSILON) ** 2 * diagonal + np.finfo(np.float64).tiny
            penalty_rows = np.diag(np.sqrt(problem.stiffness + floor))
            blocks = chain(problem.weighted_rows(margins), [penalty_rows])
            self.R = np.asfortranarray(factor_rows(blocks, len(hessian)))

    def solve(self, gradient: Vector) -> Vector:
        """Return H⁻¹g."""
        return solve_factored(self.R, gradient)

    def inverse_root(self) -> Matrix:
        """Return R⁻¹, whose product with its own transpose is H⁻¹."""
        return invert_triangle(self.R)

    def blur(self, problem: Problem, margins: Vector) -> Vector:
        """Estimate how far rounding in the gradient alone can move each margin."""
        blocks, root = problem.blocks, self.inverse_root()
        pulls = losses.sigmoid(-margins)
        rounding = EPSILON * sum(pulls[run] @ np.abs(rows) for run, rows in blocks)
        moves = (rows @ root @ (root.T * rounding) for _, rows in blocks)
        return np.concatenate([np.abs(move).sum(axis=1) for move in moves])
