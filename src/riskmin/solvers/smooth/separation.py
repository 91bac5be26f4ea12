"""Deciding whether a hyperplane separates the classes, so that no MLE exists."""

import numpy as np

from riskmin.errors import SeparationError
from riskmin.inputs.arrays import EPSILON, Matrix, Vector, row_blocks
from riskmin.numerics.cholesky import factor_rows

# A row that a runaway fit has left below this margin lies on the hyperplane.
RUNAWAY_MARGIN = 10.0


def separation_error(lam: float) -> SeparationError:
    """Explain the failure at this penalty, and the remedy."""
    remedy = (
        "no maximum likelihood estimate exists. Use a penalty λ > 0, such as lam=1"
        if lam == 0
        else f"lam={lam:g} is too small to stop them, in the units of X. "
        "Use a larger penalty λ, or standardize=True"
    )
    return SeparationError(
        "X and y show separation: some hyperplane has no row on its wrong side, "
        f"so larger weights always fit better, and {remedy}."
    )


def is_separated(rows: Matrix, margins: Vector) -> bool:
    """Tell whether some direction raises a margin and lowers none.

    Parameters
    ----------
    rows : ndarray of shape (n, p)
        The signed rows yᵢ(1, xᵢ), so that a direction v moves the margins by rows @ v.
        They are rescaled in place.
    margins : ndarray of shape (n,)
        The margins that a fit has reached.
    """
    from scipy.optimize import linprog

    sizes = np.maximum(rows.max(axis=0), -rows.min(axis=0))
    used = sizes > 0
    rows /= np.where(used, sizes, 1)
    # Rows near the boundary must stay put. Linear algebra settles that to within
    # rounding, where a linear program would overlook an overlap of 1e-7.
    near = margins < RUNAWAY_MARGIN
    runs = row_blocks(*rows.shape, least=4 * len(sizes))
    R = factor_rows((rows[run][near[run]] for run in runs), len(sizes))
    _, singular, Vt = np.linalg.svd(R[:, used])
    noise = 100 * EPSILON * np.linalg.norm(rows)
    free = Vt[np.count_nonzero(singular > noise) :]
    moves = np.vstack([rows[run, used][~near[run]] @ free.T for run in runs])
    lengths = np.linalg.norm(moves, axis=1)
    moves = moves[lengths > noise] / lengths[lengths > noise, np.newaxis]
    if not moves.size:
        return False
    best = linprog(-moves.sum(axis=0), -moves, np.zeros(len(moves)), bounds=(-1, 1))
    return bool(best.fun is not None and -best.fun > 1e-6)
