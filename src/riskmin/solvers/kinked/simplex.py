"""The simplex method for least absolute deviations.

Σ|y − Qz| is convex and piecewise linear, so its minimum is found at a *vertex*: a
fit that passes through p rows, its *basis*, where p is the number of columns. Letting
go of one of these rows moves the fit along an edge. The simplex method follows edges
downhill until it reaches a vertex from which every edge climbs.
"""

import math

import numpy as np
from scipy.linalg import lu

from riskmin.inputs.arrays import EPSILON, Indices, Matrix, Vector
from riskmin.progress import progress


def nearest_basis(Q: Matrix, residuals: Vector) -> Indices:
    """Choose p linearly independent rows of ``Q``, preferring small residuals."""
    n, p = Q.shape
    distance = np.abs(residuals)
    order = np.argsort(distance)
    least_pivot = 1e-4 / np.sqrt(n)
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
        preference = np.maximum(near / np.maximum(distance[rows], near), 1e-5)
        places, _, U = lu(Q[rows] * preference[:, None], p_indices=True)
        chosen = np.argsort(places)[:p]
        pivots = np.abs(U.diagonal()) / preference[chosen]
        if count >= n or pivots.min() > least_pivot:
            return rows[chosen]
        # What is missing is often a rare indicator, whose rows have high leverage.
        count *= 8
        by_leverage = np.argsort(-np.einsum("ij,ij->i", Q, Q))
        rows = np.union1d(order[:count], by_leverage[:count])


def descend(
    Q: Matrix, y: Vector, basis: Indices, *, noise: float
) -> tuple[Indices, Vector, bool]:
    """Walk from the vertex ``basis`` to one that minimises Σ|y − Qz|.

    Parameters
    ----------
    Q : ndarray of shape (n, p)
        The design, with orthonormal columns.
    y : ndarray of shape (n,)
        The targets. If more than p of them lie on one fit, the walk may stall.
    basis : ndarray of shape (p,)
        The rows through which the first fit passes.
    noise : float
        The relative error of ``Q``. A slope smaller than this is flat.

    Returns
    -------
    basis : ndarray of shape (p,)
        The rows through which the last fit passes.
    signs : ndarray of shape (n,)
        The side of that fit on which each row lies: ±1, and 0 in the basis.
    optimal : bool
        Whether every edge climbs. False only if the walk stalled.
    """
    n, p = Q.shape
    basis = basis.copy()
    residuals = y - Q @ np.linalg.solve(Q[basis], y[basis])
    signs = np.copysign(1.0, residuals)
    signs[basis] = residuals[basis] = 0.0

    rounding = 32 * EPSILON * n**0.5  # in a pull, per unit length of its edge
    age = 0  # of `edges`, in updates since it was computed afresh
    for _ in progress(range(1000 + 100 * p), "Edges", capped=True):
        if age == 0:
            # Column j moves the fit by 1 at row basis[j] and by 0 at the other p − 1.
            edges = np.linalg.inv(Q[basis])
        # Per unit of that move, the row let go costs 1 and the rest gain `pull`.
        pull = (signs @ Q) @ edges
        lengths = np.sqrt(np.vecdot(edges.T, edges.T))
        gain = np.abs(pull) - (1 + noise) - rounding * lengths
        j = int((gain / lengths).argmax())
        if gain[j] <= 0:
            if age == 0:
                return basis, signs, True
            age = 0
            continue

        side = math.copysign(1, pull[j])
        motion = Q @ (side * edges[:, j])
        passed, entering = _line_search(residuals, signs, motion, gain[j])
        residuals -= residuals[entering] / motion[entering] * motion
        signs[passed] = -signs[passed]
        signs[basis[j]] = -side
        basis[j] = entering
        signs[entering] = residuals[entering] = 0.0

        # One row of Q[basis] changed, so its inverse changes by an outer product.
        row = Q[entering] @ edges
        edge = edges[:, j] / row[j]
        edges -= edge[:, None] * row
        edges[:, j] = edge
        age = (age + 1) % 50
    return basis, signs, False


def _line_search(
    residuals: Vector, signs: Vector, motion: Vector, gain: float
) -> tuple[Indices, int]:
    """Find the rows that the fit passes along an edge, and the row where it stops.

    The objective falls at the rate ``gain``. Each row that the fit passes turns from
    pulling it on to pulling it back, which takes twice its motion off that rate.
    """
    ahead = (signs * motion > 0).nonzero()[0]
    with np.errstate(over="ignore"):  # a row at infinity is rightly met last
        ahead = ahead[(residuals[ahead] / motion[ahead]).argsort()]
    stop = np.abs(motion[ahead]).cumsum().searchsorted(gain / 2)
    return ahead[:stop], int(ahead[stop])
