"""The simplex method for a sum of kinked losses.

The sum is convex and piecewise linear, so its minimum lies at a *vertex*: a fit that
passes through p rows, its *basis*, where p is the number of columns. Letting go of one
of these rows moves the fit along an edge. The simplex method follows edges downhill
until it reaches a vertex from which every edge climbs.

Each step may pass many rows, as in Barrodale and Roberts, "An improved algorithm for
discrete l1 linear approximation" (1973).
"""

import math

import numpy as np
from scipy.linalg import lu

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.progress import progress
from riskmin.solvers.kinked.kinks import FORCE_ERROR, Kinks, line_search

# A row joins the first basis if this much of it is new, relative to a typical entry.
LEAST_PIVOT = 1e-4
LEAST_PREFERENCE = 1e-5  # for a distant row, relative to a near one
UPDATES = 50  # of the edges, before their rounding errors are cleared away


def nearest_basis(Q: Matrix, residuals: Vector) -> Indices:
    """Choose p linearly independent rows of ``Q``, preferring small residuals."""
    n, p = Q.shape
    distance = np.abs(residuals)
    order = np.argsort(distance)
    least_pivot = LEAST_PIVOT / np.sqrt(n)
    # The p nearest rows are usually independent. Asking NumPy whether they are leaves
    # SciPy's BLAS threads asleep.
    R = np.asarray(np.linalg.qr(Q[order[:p]].T, mode="r"))
    if np.abs(R.diagonal()).min() > least_pivot:
        return order[:p]
    near = max(distance[order[p - 1]], np.finfo(float).tiny)
    count = 2 * p
    rows = order[:count]
    while True:
        # Elimination takes the largest entry as its pivot, and so the nearest rows.
        # The floor keeps the rounding error in a dependent row from being taken.
        preference = np.maximum(
            near / np.maximum(distance[rows], near), LEAST_PREFERENCE
        )
        places, _, U = lu(Q[rows] * preference[:, None], p_indices=True)
        chosen = np.argsort(places)[:p]
        pivots = np.abs(U.diagonal()) / preference[chosen]
        if count >= n or pivots.min() > least_pivot:
            return rows[chosen]
        # What is missing is often a rare indicator, whose rows have high leverage.
        count *= 8
        by_leverage = np.argsort(-np.einsum("ij,ij->i", Q, Q))
        rows = np.union1d(order[:count], by_leverage[:count])


def max_steps(p: int) -> int:
    """Return many times the number of steps that a fit of p coefficients takes."""
    return 1000 + 100 * p


@np.errstate(over="ignore")  # a row at infinity is rightly met last
def walk(
    Q: Matrix, y: Vector, kinks: Kinks, basis: Indices, *, noise: float
) -> tuple[Indices, Vector, Vector | None]:
    """Walk from the vertex ``basis`` to one that minimises the loss of y − Qz.

    Parameters
    ----------
    Q : ndarray of shape (n, p)
        Orthonormal columns.
    y : ndarray of shape (n,)
        The targets. If more than p of them lie on one fit, the walk may stall.
    kinks : Kinks
        The loss of each row.
    basis : ndarray of shape (p,)
        The rows through which the first fit passes.
    noise : float
        The relative error of ``Q``. A slope smaller than this is flat.

    Returns
    -------
    basis : ndarray of shape (p,)
        The rows through which the last fit passes.
    sides : ndarray of shape (n,)
        The side of that fit on which each row lies: ±1, and 0 in the basis.
    forces : ndarray of shape (n,), or None
        Forces that balance, and so prove the fit optimal. None if the walk stalled.
    """
    n, p = Q.shape
    basis = basis.copy()
    # Column j moves the fit by 1 at row basis[j] and by 0 at the other p − 1.
    edges = np.linalg.inv(Q[basis])
    residuals = y - Q.dot(edges.dot(y[basis]))
    sides = np.copysign(1.0, residuals)
    sides[basis] = residuals[basis] = 0.0
    forces, widths = kinks.forces(sides), kinks.widths
    below, above = kinks.below[basis], kinks.above[basis]

    age = 0  # of `edges`, in updates since it was computed afresh
    for _ in progress(range(max_steps(p)), "Edges", capped=True):
        if age == UPDATES:
            edges, age = np.linalg.inv(Q[basis]), 0
        # Along an edge, the row let go costs its slope and the rest gain `pull`.
        pull = forces.dot(Q).dot(edges)
        lengths = np.sqrt(np.vecdot(edges.T, edges.T))
        size = math.sqrt(forces.dot(forces))
        gains = np.maximum(pull + below, -(pull + above)) - size * noise / n**0.5
        j = int((gains / lengths).argmax())
        gain = float(gains[j] - size * FORCE_ERROR * lengths[j])
        if gain <= 0:
            if age == 0:
                forces[basis] = -pull
                return basis, sides, forces
            age = UPDATES
            continue

        rising, leaving = pull[j] > 0, basis[j]
        motion = Q.dot(edges[:, j] if rising else -edges[:, j])
        passed, entering, length = line_search(residuals, sides, motion, widths, gain)
        assert entering is not None
        residuals -= length * motion
        if passed.size:
            sides[passed] = turned = -sides[passed]
            forces[passed] = np.where(
                turned > 0, kinks.above[passed], kinks.below[passed]
            )
        sides[leaving], forces[leaving] = (-1, below[j]) if rising else (1, above[j])
        basis[j], below[j], above[j] = (
            entering,
            kinks.below[entering],
            kinks.above[entering],
        )
        sides[entering] = residuals[entering] = forces[entering] = 0.0

        # One row of Q[basis] changed, so its inverse changes by an outer product.
        row = Q[entering].dot(edges)
        edge = edges[:, j] / row[j]
        edges -= edge[:, None] * row
        edges[:, j] = edge
        age += 1
    return basis, sides, None
