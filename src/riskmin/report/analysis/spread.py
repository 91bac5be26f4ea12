"""How far the noise may be taken to be the same in every row.

If it is larger where a column is extreme, or persists within a stretch of time, each
term of a score must stand for its own size. But a few terms can then make up the whole
score, and a real relation inflates them and so hides itself. So their own sizes count
only as far as the residuals suggest that they must.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    some_rows,
    sums_by,
    unit_columns,
)

# The share of the noise that is pooled is the p-value for even noise, to this power.
TRUST = 2 / 3
# Fewer rows than this can hardly show uneven noise, so a hint counts for more.
ENOUGH_ROWS = 60
# A filter is only estimated, so at most this share of a series' noise is pooled.
MOST_OF_A_SERIES = 0.5
# A value this many times its residual is mostly signal, however uneven the noise.
MOST_RESIDUALS = 3
CACHED_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Noise:
    """The noise of a target, in two parts.

    Attributes
    ----------
    own : ndarray of shape (n, k)
        The part that stays in its row, and only has its sign flipped.
    pooled : float
        The size of the part that is the same in every row.
    """

    own: Matrix
    pooled: float = 0.0


def split_noise(R: Matrix, lines: Matrix, basis: Matrix, units: Indices) -> Noise:
    """Pool as much as looks even. ``basis`` is orthonormal, and spans ``lines``."""
    n = len(R)
    leverage = 1 / n + np.einsum("ij,ij->i", basis, basis)
    residuals = R - basis @ (basis.T @ R)
    left_out = residuals / np.maximum(1 - leverage, VANISHED)[:, np.newaxis]
    p, most_pooled = [_equal_sizes(left_out, lines)], 1.0
    if units.max() + 1 < n:
        p += [_unrelated_terms(r[:, np.newaxis] * lines, units) for r in left_out.T]
        most_pooled = MOST_OF_A_SERIES
    even = 1 - (1 - np.min(p)) ** np.size(p)  # Šidák's rule
    share = most_pooled * even ** (TRUST * max(ENOUGH_ROWS / n, 1))
    # An extreme row that is noisy drags the plain mean along, and looks smaller for it.
    own = R - np.average(R, axis=0, weights=1 / leverage)
    common = np.mean(residuals**2)
    most = MOST_RESIDUALS * np.sqrt(left_out**2 + common)
    own = np.sqrt(1 - share) * np.clip(own, -most, most)
    return Noise(own, float(np.sqrt(share * common)))


def _equal_sizes(residuals: Matrix, lines: Matrix) -> Vector:
    """Give each column the p-value for noise whose size does not follow it.

    This is Glejser's test, for a size that rises along a column or towards both of its
    ends. Square roots keep any one row from deciding it.
    """
    sizes = unit_columns(np.sqrt(np.linalg.norm(residuals, axis=1, keepdims=True)))
    medians, squares = np.median(some_rows(lines), axis=0), []
    # A few columns at a time stay in the processor's cache.
    step = CACHED_CELLS // len(lines) + 1
    for j in range(0, len(medians), step):
        offsets = lines[:, j : j + step] - medians[j : j + step]
        distances = np.sqrt(np.abs(offsets))
        along, outward = map(unit_columns, (np.copysign(distances, offsets), distances))
        first, second = (sizes[:, 0] @ M for M in (along, outward))
        overlap = np.einsum("ij,ij->j", along, outward)
        rest = (second - overlap * first) ** 2 / np.maximum(1 - overlap**2, VANISHED)
        squares.append(first**2 + rest)
    return np.asarray(np.exp(-len(lines) * np.hstack(squares) / 2))  # χ², 2 degrees


def _unrelated_terms(terms: Matrix, units: Indices) -> Vector:
    """Give each column the p-value for terms whose signs do not agree within units."""
    sums, squares, fourths = (sums_by(units, terms**k) for k in (1, 2, 4))
    agreement = np.sum(sums**2 - squares, axis=0)
    variance = 2 * np.sum(squares**2 - fourths, axis=0)
    return np.asarray(ndtr(-agreement / np.sqrt(np.where(variance > 0, variance, 1))))
