"""The exact minimum of a sum of kinked losses plus λ‖w‖², as for the linear SVM.

As in the simplex method, the fit passes through some rows, its *basis*. But the penalty
bends the objective, so the minimum need not be a vertex: the basis may have fewer rows
than there are coefficients, and leave *free* directions. The method goes downhill along
those, and adds any row that stops it. When none leads down, it lets go of a row that
would need more force to hold than its kink can give.

This is an active-set method; compare Scheinberg, "An efficient implementation of an
active set method for SVMs" (2006), which works on the dual problem.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import norm, qr

from riskmin.errors import ConvergenceError
from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.numerics.centering import column_norms
from riskmin.numerics.cholesky import cholesky, invert_triangle, plus_diagonal
from riskmin.numerics.orthonormal import Regression
from riskmin.numerics.tolerances import INDEPENDENT, OVERWHELMING, ROUNDING
from riskmin.progress import progress
from riskmin.solvers.kinked.interior_point import approximate
from riskmin.solvers.kinked.kinks import (
    FORCE_ERROR,
    JITTER,
    MAX_ROUNDS,
    Kinks,
    line_search,
    tie_margin,
)
from riskmin.solvers.kinked.simplex import max_steps

# A row starts in the basis if an approximate fit passes this close, relative to the
# size of y, and if this share of the row is independent of those before it.
CLOSE, NEW = 1e-6, 1e-6
# From the fit at the last λ, this many steps cost about as much as a fresh start.
WARM_STEPS = 12


class Face(NamedTuple):
    """The ways to move θ, given the rows that the fit passes through.

    Attributes
    ----------
    edges : ndarray of shape (p, k)
        Column j moves the fit by 1 at row j of the basis and by 0 at its other rows.
    free : ndarray of shape (p, p − k)
        These move it at none. Their parts in w are orthonormal, and orthogonal to
        those of the edges.
    """

    edges: Matrix
    free: Matrix


class QuadraticProgram:
    """Minimises the loss of y − Aθ plus λ‖w‖², each time from the last minimum.

    With an intercept, the first column of A is ones and θ = (b, w). Otherwise θ = w.
    """

    def __init__(self, regression: Regression, kinks: Kinks, intercept: bool) -> None:
        self._regression, self._kinks, self._intercept = regression, kinks, intercept
        norms = column_norms(regression.A)
        self._units = np.where(norms > 0, norms, 1)
        n, p = regression.A.shape
        self._penalised = (np.arange(p) >= intercept).astype(float)
        self._rng = np.random.default_rng(0)
        self._jitter = JITTER * (1 + self._rng.random(n))
        self._theta, self._sides = np.zeros(p), np.ones(n)
        self._basis: list[int] | None = None

    def minimize(self, lam: float) -> Vector:
        """Return the θ that is verified to be the minimum for this λ."""
        lam = min(lam, OVERWHELMING)
        if self._basis is None or (theta := self._finish(lam, WARM_STEPS)) is None:
            self._start(lam)
            theta = self._finish(lam, max_steps(len(self._theta)))
        if theta is None:
            raise ConvergenceError("the active-set method found no fit it could verify")
        return theta

    def _start(self, lam: float) -> None:
        """Come close by the interior-point method, and guess the basis."""
        A, y, size = self._regression.A, self._regression.y, self._regression.y_size
        units = self._units
        with np.errstate(over="ignore"):
            stiffness = np.minimum(
                self._penalised * lam / units**2 * 2 * size, OVERWHELMING
            )
        # In these coordinates, neither the columns nor the penalty has units.
        bend = stiffness / self._kinks.widths.mean() + INDEPENDENT
        T = invert_triangle(cholesky(plus_diagonal(self._unit_gram, bend)))
        to_theta = T / units[:, np.newaxis]
        z = approximate(
            A @ to_theta, y / size, self._kinks, self._rng, T.T * stiffness @ T
        )
        self._theta = to_theta @ z * size
        residuals = self._regression.residuals(self._theta)
        self._sides = np.copysign(1.0, residuals)
        near = np.flatnonzero(np.abs(residuals) <= CLOSE * size)
        self._basis = _independent_rows(A[near] / units, near)

    def _finish(self, lam: float, steps: int) -> Vector | None:
        """Walk to the minimum for jittered targets, and check it on the true ones.

        Ties can stall the walk. The jitter moves each row further onto its own side.
        """
        regression, size = self._regression, self._regression.y_size
        residuals = regression.residuals(self._theta)
        for _ in range(MAX_ROUNDS):
            self._sides = np.where(residuals, np.sign(residuals), self._sides)
            targets = residuals + self._sides * size * self._jitter
            if (face := self._walk(targets, lam, steps)) is None:
                return None
            residuals = self._remove_jitter(face)
            violation = -(self._sides * residuals).min()
            if violation <= 0 and self._way_down(face, lam) is None:
                return self._theta
            size = violation if violation > 0 else size * JITTER
        return None

    def _remove_jitter(self, face: Face) -> Vector:
        """Move θ onto the true targets. Return the residuals, with ties at 0."""
        regression, basis = self._regression, np.array(self._basis, dtype=np.intp)
        correction = face.edges @ regression.residuals(self._theta)[basis]
        theta = self._theta + correction
        theta += face.edges @ regression.residuals(theta)[basis]  # refined once
        theta[np.abs(theta) <= ROUNDING * np.abs(correction)] = 0
        self._theta, residuals = theta, regression.residuals(theta)
        residuals[basis] = 0
        if (self._sides * residuals < 0).any():
            sizes = np.abs(theta) + np.abs(correction)
            margin = tie_margin(
                regression, theta, sizes, basis, regression.A, face.edges
            )
            residuals[np.abs(residuals) <= margin] = 0
        return residuals

    @np.errstate(over="ignore")  # a row at infinity is rightly met last
    def _walk(self, residuals: Vector, lam: float, steps: int) -> Face | None:
        """Move θ, the basis and the sides to a minimum; None if steps run out."""
        A, basis, sides = self._regression.A, self._basis, self._sides
        assert basis is not None
        sides[basis] = residuals[basis] = 0
        face = self._face(basis)
        for _ in progress(range(steps), "Active-set steps", capped=True):
            if (way := self._way_down(face, lam)) is None:
                return face
            direction, gain, leaving = way
            if leaving is not None:
                row = basis.pop(leaving)
                sides[row] = -np.sign(A[row] @ direction)
            motion = A @ direction
            motion[np.abs(motion) <= FORCE_ERROR * np.abs(motion).max()] = 0
            curvature = 2 * lam * float(self._penalised @ direction**2)
            passed, entering, length = line_search(
                residuals, sides, motion, self._kinks.widths, gain, curvature
            )
            self._theta = self._theta + length * direction
            residuals -= length * motion
            sides[passed] = -sides[passed]
            if entering is not None:
                basis.append(entering)
            sides[basis] = residuals[basis] = 0
            if entering is not None or leaving is not None:
                face = self._face(basis)
        return None

    def _way_down(
        self, face: Face, lam: float
    ) -> tuple[Vector, float, int | None] | None:
        """Return a direction, its rate of descent, and which row of the basis it frees.

        There is none at a minimum.
        """
        forces, kinks = self._kinks.forces(self._sides), self._kinks
        restoring = 2 * lam * self._penalised * self._theta
        downhill = forces @ self._regression.A - restoring
        # The rows of the basis supply the restoring force, as far as they are able.
        held = min(_length(restoring / self._units), _length(kinks.widths))
        size = _length(forces) + held

        def rounding(directions: Matrix) -> Vector:
            motions = column_norms(self._units[:, np.newaxis] * directions)
            errors: Vector = size * motions + np.abs(restoring) @ np.abs(directions)
            return FORCE_ERROR * errors

        along = downhill @ face.free
        along[np.abs(along) <= rounding(face.free)] = 0
        if self._intercept and not self._basis and along[0]:
            along[1:] = 0  # nothing bends b, so alone it goes on until it meets a row
        if along.any():
            direction = face.free @ (along / np.abs(along).max())
            return direction, float(along @ (along / np.abs(along).max())), None
        basis = np.array(self._basis, dtype=np.intp)
        pull = downhill @ face.edges
        gains = np.maximum(pull + kinks.below[basis], -pull - kinks.above[basis])
        gains -= rounding(face.edges)
        if not (gains > 0).any():
            return None
        j = int(gains.argmax())
        return np.sign(pull[j]) * face.edges[:, j], float(gains[j]), j

    def _face(self, basis: list[int]) -> Face:
        rows = self._regression.A[basis]
        if not self._intercept:
            return _face_of(rows)
        if not basis:
            return Face(rows.T, np.eye(len(self._theta)))
        # Measured from the first row of the basis, b follows from w and drops out.
        anchor = rows[0, 1:]
        edges, free = _face_of(rows[1:, 1:] - anchor)
        edges = np.column_stack([-edges.sum(axis=1), edges])
        edges = np.vstack([-anchor @ edges, edges])
        edges[0, 0] += 1
        return Face(edges, np.vstack([-anchor @ free, free]))

    @cached_property
    def _unit_gram(self) -> Matrix:
        A, units = self._regression.A, self._units
        return np.asarray(A.T @ A / np.outer(units, units))


def _face_of(rows: Matrix) -> Face:
    """Split the space into the span of some independent rows, and what is left."""
    k, p = rows.shape
    if k == 0:
        return Face(rows.T, np.eye(p))
    order = np.argsort(-np.abs(rows).max(axis=0))  # keeps mixed units accurate
    sorted_Q, R, pivots = qr(rows.T[order], pivoting=True, check_finite=False)
    Q, edges = np.empty((p, p)), np.empty((p, k))
    Q[order] = sorted_Q
    edges[:, pivots] = Q[:, :k] @ invert_triangle(np.asarray(R[:k], dtype=float)).T
    return Face(edges, Q[:, k:])


def _independent_rows(rows: Matrix, numbers: Indices) -> list[int]:
    if not rows.size:
        return []
    R, pivots = qr(rows.T, mode="r", pivoting=True)
    rank = np.count_nonzero(np.abs(R.diagonal()) > NEW * abs(R[0, 0]))
    return [int(row) for row in numbers[pivots[:rank]]]


def _length(vector: Vector) -> float:
    return float(norm(vector, check_finite=False))  # which never overflows
