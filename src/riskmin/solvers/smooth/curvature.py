"""The quadratic model of an objective, which proposes each step.

A Hessian is dear, so one serves for several steps. Between measurements it is corrected
to agree with the gradients seen, by limited-memory BFGS (Nocedal, 1980, "Updating
quasi-Newton matrices with limited storage").
"""

from abc import ABC, abstractmethod
from itertools import chain

import numpy as np

from riskmin.inputs.arrays import EPSILON, Array, Matrix, Vector
from riskmin.numerics.cholesky import (
    factor_rows,
    invert_triangle,
    plus_diagonal,
    solve_factored,
    try_cholesky,
)
from riskmin.solvers.smooth.classes import ClassRisk
from riskmin.solvers.smooth.objective import Objective, Point
from riskmin.solvers.smooth.risk import Risk

# A smaller Cholesky pivot, relative to the diagonal, has lost half its digits.
SMALLEST_PIVOT = 1e-7
# A singular Hessian is made definite by raising its diagonal by this share.
LIFT = 1e-12
# The same for a factor taken from the rows, whose rounding errors are not squared.
ROW_LIFT = (100 * EPSILON) ** 2
TINY = float(np.finfo(np.float64).tiny)


class Curvature(ABC):
    """A Hessian of the risk, measured once, and what has been learnt since.

    Attributes
    ----------
    scores : ndarray
        Where it was measured.
    hessian : ndarray
        What was measured. It leaves out the penalty, so it can serve another λ.
    delicate : bool
        Whether it is so near singular that rounding in the gradient matters.
    """

    delicate = False

    def __init__(self, objective: Objective, scores: Array, hessian: Array) -> None:
        self.objective, self.scores, self.hessian = objective, scores, hessian

    @staticmethod
    def measure(risk: Risk, scores: Array, damping: float) -> Array:
        """Return the risk's Hessian, or as much of it as this model uses."""
        return risk.hessian(scores, damping)

    @abstractmethod
    def step(self, point: Point) -> Vector:
        """Return the step to the model's minimum."""

    @abstractmethod
    def learn(self, step: Vector, change: Vector) -> None:
        """Take note that a step changed the risk's gradient by this much."""

    def blur(self, scores: Array) -> Array | None:
        """Estimate how far rounding can move each score, if that could matter."""
        return None


class SmoothCurvature(Curvature):
    """A model with no ℓ1 penalty, whose minimum is a step of −H⁻¹g away."""

    def __init__(self, objective: Objective, scores: Array, hessian: Array) -> None:
        super().__init__(objective, scores, hessian)
        self.history: list[tuple[Vector, Vector, float]] = []

    @abstractmethod
    def solve(self, gradient: Vector) -> Vector:
        """Return H⁻¹g, for H as it was measured."""

    def learn(self, step: Vector, change: Vector) -> None:
        """Keep the pair, for ``step`` to agree with."""
        change = change + self.objective.stiffness * step
        if (bend := float(step.dot(change))) > 0:  # it is, but for rounding
            self.history.append((step, change, bend))

    def step(self, point: Point) -> Vector:
        """Return −H⁻¹g, with H corrected by the two-loop recursion."""
        rest, shares = -self.objective.gradient(point), []
        for step, change, bend in reversed(self.history):
            shares.append(step.dot(rest) / bend)
            rest -= shares[-1] * change
        total = self.solve(rest)
        for step, change, bend in self.history:
            total += (shares.pop() - change.dot(total) / bend) * step
        return total


class FullCurvature(SmoothCurvature):
    """The whole Hessian H of the objective, factorised as RᵀR."""

    def __init__(self, objective: Objective, scores: Array, hessian: Array) -> None:
        super().__init__(objective, scores, hessian)
        H, risk = plus_diagonal(hessian, objective.stiffness), objective.risk
        diagonal = H.diagonal()
        R = try_cholesky(H)
        if R is not None and (R.diagonal() ** 2 > SMALLEST_PIVOT * diagonal).all():
            self.R = R
        elif not risk.loss.is_likelihood:
            # Such a loss may be flat in places, and then any minimum will do.
            self.R = lifted_cholesky(H)
        else:
            # Forming H has lost too many digits, so go back to the rows.
            self.delicate = True
            penalty = np.diag(np.sqrt(objective.stiffness + ROW_LIFT * diagonal + TINY))
            blocks = chain(risk.hessian_roots(scores), [penalty])
            self.R = np.asfortranarray(factor_rows(blocks, len(H)))

    def solve(self, gradient: Vector) -> Vector:
        """Return H⁻¹g."""
        return solve_factored(self.R, gradient)

    def inverse_root(self) -> Matrix:
        """Return R⁻¹, whose product with its own transpose is H⁻¹."""
        return invert_triangle(self.R)

    def blur(self, scores: Array) -> Array | None:
        """Estimate how far rounding in the gradient alone can move each score."""
        if not self.delicate:
            return None
        risk, root = self.objective.risk, self.inverse_root()
        rounding = EPSILON * risk.gross(np.abs(risk.slopes(scores)))
        steps = risk.unpack((root * rounding[:, np.newaxis]) @ root.T)
        moves = [np.abs(steps @ rows.T).sum(axis=0) for _, rows in risk.blocks]
        return np.concatenate(moves, axis=-1)


class ClassCurvature(SmoothCurvature):
    """For softmax, each class's own block of the Hessian, as if the classes were apart.

    That costs K small factorisations in place of one K times as wide.
    """

    def __init__(self, objective: Objective, scores: Array, hessian: Array) -> None:
        super().__init__(objective, scores, hessian)
        stiffness = objective.stiffness[: hessian.shape[-1]]
        self.factors = [lifted_cholesky(plus_diagonal(H, stiffness)) for H in hessian]

    @staticmethod
    def measure(risk: Risk, scores: Array, damping: float) -> Array:
        """Return the blocks."""
        assert isinstance(risk, ClassRisk)
        return risk.class_hessians(scores)

    def solve(self, gradient: Vector) -> Vector:
        """Solve each class's system, with that class's share of the gradient."""
        risk = self.objective.risk
        pairs = zip(self.factors, risk.unpack(gradient), strict=True)
        return risk.pack(np.array([solve_factored(R, part) for R, part in pairs]))


def lifted_cholesky(H: Matrix) -> Matrix:
    """Factorise H, with its diagonal raised just enough to make it definite."""
    diagonal, lift = H.diagonal(), LIFT
    while (R := try_cholesky(plus_diagonal(H, lift * diagonal + TINY))) is None:
        if lift > 1:  # only infinities can stop a matrix so heavy in its diagonal
            return np.full_like(H, np.nan)
        lift *= 100
    return R
