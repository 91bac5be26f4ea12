"""Whether rows that share a label are alike, and whether a curve would explain that."""

import numpy as np
from scipy.special import fdtrc, ndtr, stdtr

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    means_by,
    orthonormal_basis,
    sums_by,
    unexplained,
    unit_columns,
)

# The p-values at which the means of numbered groups show that the numbers have an
# order, and that no curve with one turn passes through them.
ORDER_LEVEL, ZIGZAG_LEVEL = 0.005, 0.01
# A group's own spread is blended with so many rows' worth of the common one.
PRIOR_ROWS = 8
MAX_PEAKS = 30


def likeness_within(labels: Indices, R: Matrix) -> tuple[float, float]:
    """Return the correlation of centred values within groups, and its p-value.

    Both come from the one-way analysis of variance.
    """
    n, sizes = len(labels), np.bincount(labels)
    groups, total = len(sizes), float(np.sum(R**2))
    if not (total and 1 < groups < n):
        return 0.0, 1.0
    between = float(np.sum(sums_by(labels, R) ** 2 / sizes[:, np.newaxis]))
    within = max(total - between, 1e-12 * total)
    ratio = between / (groups - 1) / (within / (n - groups))
    size = (n - sizes @ sizes / n) / (groups - 1)
    likeness = max((ratio - 1) / (ratio - 1 + size), 0.0) if ratio > 1 else 0.0
    return float(likeness), float(fdtrc(groups - 1, n - groups, ratio))


def within(labels: Indices, M: Matrix) -> Matrix:
    """Subtract from each row the mean of its group."""
    return M - means_by(labels, M)[labels]


def zigzags(labels: Indices, R: Matrix) -> bool:
    """Tell whether the means of numbered groups jump about, as no measurement's do.

    The effect of a dose or an age may be steep, and have a step or a peak. But it does
    not turn again and again by more than noise would, nor lead on from one value to
    the next as a wave or a random walk does.
    """
    sizes = np.bincount(labels)[:, np.newaxis]
    squares, spare = within(labels, R) ** 2, len(R) - len(sizes)
    if spare < 1 or not R.any():
        return False
    pooled = squares.sum(axis=0) / spare + VANISHED**2 * np.mean(R**2)
    spreads = (sums_by(labels, squares) + PRIOR_ROWS * pooled) / (
        sizes - 1 + PRIOR_ROWS
    )
    means, weights = means_by(labels, R), sizes / spreads
    misses, freedom = np.sum([*map(_off_one_turn, means.T, weights.T)], axis=0)
    return bool(
        freedom
        and fdtrc(freedom, spare, misses / freedom) < ZIGZAG_LEVEL
        and not _lead_on(means, weights.mean(axis=1))
    )


def _off_one_turn(means: Vector, weights: Vector) -> tuple[float, int]:
    """Fit the best curve that turns at most once. Return its χ², and the freedom."""
    from scipy.optimize import isotonic_regression  # slow to load, and seldom needed

    fits = []
    for peak in range(0, len(means), len(means) // MAX_PEAKS + 1):
        for rises in (True, False):
            sides = [(slice(peak), rises), (slice(peak, None), not rises)]
            fitted = np.concatenate(
                [
                    isotonic_regression(means[at], weights=weights[at], increasing=up).x
                    for at, up in sides
                    if means[at].size
                ]
            )
            pooled = int(np.sum(fitted[1:] == fitted[:-1]))
            fits.append((float(weights @ (means - fitted) ** 2), pooled))
    return min(fits)


def _lead_on(means: Matrix, weights: Vector) -> bool:
    """Tell whether what a line leaves of each mean resembles the next."""
    count, roots = len(means), np.sqrt(weights)[:, np.newaxis]
    line = orthonormal_basis(roots * np.vander(np.linspace(-1, 1, count), 2))
    left = unexplained(roots * means, line)
    correlation = np.sum(left[1:] * left[:-1]) / means.shape[1]
    return bool(ndtr(-correlation * count**0.5) < ORDER_LEVEL)


def have_a_trend(labels: Indices, R: Matrix) -> bool:
    """Tell whether the means of numbered groups rise or fall with the numbers."""
    means = unit_columns(means_by(labels, R))
    order = unit_columns(np.arange(len(means))[:, np.newaxis].astype(float))
    share, spare = np.max((order.T @ means) ** 2), len(means) - 2
    t = np.sqrt(spare * share / max(1 - share, 1e-12))
    return bool(2 * stdtr(spare, -t) * R.shape[1] < ORDER_LEVEL)


def off_any_curve(labels: Indices, R: Matrix, more_turns: int = 0) -> Matrix:
    """Return what a supple curve leaves of the means of numbered groups.

    Its squares add up to the share that is left.
    """
    means = unit_columns(means_by(labels, R)) / R.shape[1] ** 0.5
    places = np.linspace(-1, 1, len(means))
    degree = np.clip(len(means) // 12, 2, 10) + more_turns
    curves: Matrix = np.polynomial.legendre.legvander(places, degree).astype(float)
    basis = orthonormal_basis(curves)
    return np.asarray(means - basis @ (basis.T @ means))
