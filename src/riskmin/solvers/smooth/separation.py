"""Deciding whether the risk falls for ever along some direction.

For two classes that is separation, and no maximum likelihood estimate exists (Albert
and Anderson, 1984, "On the existence of maximum likelihood estimates in logistic
regression models"). The same test serves more classes, and counts of zero.
"""

import numpy as np

from riskmin.inputs.arrays import EPSILON, Array
from riskmin.numerics.cholesky import factor_rows
from riskmin.solvers.smooth.kinds import OpenRisk

# A product with rows whose entries are at most 1 is zero, if under this share of them.
NOISE = 100 * EPSILON
# The linear program's own tolerance is 1e-7, so a smaller gain than this is none.
LEAST_GAIN = 1e-6


def is_separated(risk: OpenRisk, scores: Array) -> bool:
    """Tell whether some direction raises one of the risk's gains and lowers none.

    The scores are those that a fit has reached. The columns are rescaled in place.
    """
    from scipy.optimize import linprog

    A = risk.A
    sizes = np.maximum(A.max(axis=0), -A.min(axis=0))
    A /= np.where(sizes > 0, sizes, 1)
    noise = NOISE * float(np.linalg.norm(A))
    # Pinned rows must stay put. Linear algebra settles that to within rounding, where
    # a linear program would overlook an overlap of 1e-7.
    used = np.broadcast_to(sizes > 0, risk.shape).ravel()
    pinned = (gains.rows[gains.pinned] for gains in risk.gains(scores))
    _, singular, Vt = np.linalg.svd(factor_rows(pinned, len(used))[:, used])
    free = Vt[np.count_nonzero(singular > noise) :]
    if not free.size:
        return False

    loose = [
        (rows[~pinned][:, used] @ free.T, reached[~pinned])
        for rows, reached, pinned in risk.gains(scores)
    ]
    moves, reached = map(np.concatenate, zip(*loose, strict=True))
    lengths = np.linalg.norm(moves, axis=1)
    moving = lengths > noise
    if not moving.any():
        return False
    # The direction in which the fit was running usually settles it.
    heading = np.linalg.lstsq(moves[moving], reached[moving])[0]
    moves = moves[moving] / lengths[moving, np.newaxis]
    if (moves @ heading).min() > LEAST_GAIN * np.linalg.norm(heading):
        return True
    best = linprog(-moves.sum(axis=0), -moves, np.zeros(len(moves)), bounds=(-1, 1))
    return bool(best.fun is not None and -best.fun > LEAST_GAIN)
