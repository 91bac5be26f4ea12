"""Finding the patterns in time that no relation may lean on.

Any two series that peak in summer are correlated. The false correlation is the product
of the season's strength in the target and in a column, so clear signs in either, or
faint signs in both, are reason enough to allow for it.
"""

import math

import numpy as np
from scipy.special import fdtrc

from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    means_by,
    orthonormal_basis,
    shares_by,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.structure import Season
from riskmin.report.table.prepared import Timeline

# Two independent p-values have a product this small in under 1% of tables.
JOINT_LEVEL = 0.001
# The target and a column must each show a bend at this level.
BEND_LEVEL = 0.05
# Six pairs of waves can give each month a level of its own.
MAX_WAVES, TIMES_PER_WAVE = 6, 8
MIN_CYCLES, MIN_TIMES_PER_CYCLE = 1.5, 3.5
# A column that the calendar explains this well was computed from it.
CALENDAR_SHARE = 0.99
MAX_LEVELS, MAX_LEVEL_CELLS = 200, 20_000_000


def find_seasons(timeline: Timeline, X: Matrix, Y: Matrix) -> tuple[Season, ...]:
    """List the cycles that the target or the columns follow."""
    ranks, seasons = timeline.ranks, []
    waves = {name: _waves(turns) for name, turns in timeline.cycles.items()}
    if not (waves := {name: W for name, W in waves.items() if W.size}):
        return ()
    means = means_by(ranks, _with_residuals(tame(X), tame(Y)))
    # At uneven times, a line in time is not one in the rows' order.
    lines = np.column_stack([np.arange(len(means)), timeline.times])
    known = orthonormal_basis(np.c_[np.ones(len(means)), unit_columns(lines)])
    # The shortest comes first, since a longer one can hold it.
    for name, W in waves.items():
        if _joint(_p_values(known, W, means), X) > JOINT_LEVEL:
            continue
        own = _on_trial(X, W[ranks], _a_turn_earlier(timeline, name))
        rest = (
            _beyond(means_by(ranks, X[:, own]), W, known, means, X) if own.any() else W
        )
        if rest.size:
            calendar = tuple(np.flatnonzero(own).tolist())
            seasons.append(Season(timeline.name, name, rest[ranks], calendar))
        known = np.hstack([known, W])
    return tuple(seasons)


def _beyond(
    calendar: Matrix, W: Matrix, known: Matrix, means: Matrix, X: Matrix
) -> Matrix:
    """Give the waves that calendar columns miss, if the target and a column have them.

    The hour, fitted as a line, would leave the rush hours to the temperature.
    """
    basis = orthonormal_basis(unit_columns(calendar))
    rest = _distinct(W - basis @ (basis.T @ W), least=0.01)
    if not rest.size:
        return rest
    p = _p_values(np.hstack([known, basis]), rest, means)
    both = all(len(q) * q.min() < BEND_LEVEL for q in np.split(p, [X.shape[1]]))
    return rest if both and _joint(p, X) <= JOINT_LEVEL else rest[:, :0]


def find_shared_dates(timeline: Timeline, X: Matrix, Y: Matrix) -> Season | None:
    """Give each date a level, if many groups rise and fall together along them.

    X and Y come with the differences between groups taken out.
    """
    ranks, n = timeline.ranks, len(X)
    dates, shares = int(ranks.max()) + 1, shares_by(ranks, _with_residuals(X, Y))
    p = _f_test(shares, 1 - shares, dates - 1, n - dates)
    if _joint(p, X) > JOINT_LEVEL or shares[: X.shape[1]].max() > CALENDAR_SHARE:
        return None
    count = min(dates, most_levels(n))
    labels = ranks * count // dates
    levels = 1.0 * (labels[:, np.newaxis] == np.arange(1, count))
    return Season(timeline.name, None, levels)


def share_a_bend(timeline: Timeline, X: Matrix, Y: Matrix) -> bool:
    """Tell whether the target and a column both speed up or slow, as growth does."""
    ranks = timeline.ranks
    if (steps := int(ranks.max())) < TIMES_PER_WAVE:
        return False
    # The changes of a cubic lie on a parabola, and those of a random walk do not.
    basis = orthonormal_basis(unit_columns(np.vander(np.linspace(-1, 1, steps), 3)))

    def bent(M: Matrix) -> bool:
        changes = np.diff(means_by(ranks, unit_columns(M)), axis=0)
        changes = changes[
            :, changes.std(axis=0) > VANISHED * np.abs(changes).max(axis=0)
        ]
        shares = np.sum((basis.T @ unit_columns(changes)) ** 2, axis=0)
        p = _f_test(shares, 1 - shares, 2, steps - 3)
        return bool((len(p) * p < BEND_LEVEL).any())

    return bent(Y) and bent(X)


def most_levels(rows: int) -> int:
    """Say how many dates, or groups, can be given an indicator each."""
    return min(MAX_LEVELS, MAX_LEVEL_CELLS // rows)


def _with_residuals(X: Matrix, Y: Matrix) -> Matrix:
    """Put the target beside the columns, and also what they leave of it."""
    Z, R = unit_columns(X), unit_columns(Y)
    left = [unexplained(R, orthonormal_basis(Z))] if 2 * X.shape[1] < len(X) else []
    return np.hstack([Z, R, *left])


def _joint(p: Vector, X: Matrix) -> float:
    """Multiply the evidence from the columns by that from the target."""
    parts = np.split(p, [X.shape[1]])
    return math.prod(min(len(each) * each.min(), 1) for each in parts)


def _waves(turns: Vector) -> Matrix:
    """Return the sines and cosines of a cycle, if these times can show it."""
    per_cycle = 1 / np.median(np.diff(turns))
    if np.ptp(turns) < MIN_CYCLES or per_cycle < MIN_TIMES_PER_CYCLE:
        return np.empty((len(turns), 0))
    count = min(MAX_WAVES, round(per_cycle) // 2, len(turns) // TIMES_PER_WAVE)
    angles = 2 * np.pi * np.outer(turns, np.arange(1, count + 1))
    W = np.hstack([np.sin(angles), np.cos(angles)])
    return _distinct(W - W.mean(axis=0))


def _distinct(W: Matrix, least: float = 0.1) -> Matrix:
    """Drop waves that coincide but for the calendar's jitter, as at whole months."""
    values, vectors = np.linalg.eigh(W.T @ W)
    return np.asarray(W @ vectors[:, values > least * len(W)])


def _p_values(known: Matrix, waves: Matrix, M: Matrix) -> Vector:
    """Test the waves in each column of M, once its own persistence is filtered out."""
    A = np.hstack([known, waves])
    rest = unexplained(M, orthonormal_basis(A))
    rho = np.sum(rest[1:] * rest[:-1], axis=0)
    filtered = M[1:] - rho * M[:-1]
    # Each column has its own filter, and so its own normal equations.
    now, before, r = A[1:], A[:-1], rho[:, np.newaxis, np.newaxis]
    cross = now.T @ before
    grams = now.T @ now - r * (cross + cross.T) + r**2 * (before.T @ before)
    sums = (now.T @ filtered - rho * (before.T @ filtered)).T

    def explained(k: int) -> Vector:
        inverses = np.linalg.pinv(grams[:, :k, :k], 1e-12, hermitian=True)
        return np.asarray(np.einsum("ji,jik,jk->j", sums[:, :k], inverses, sums[:, :k]))

    full, total = explained(A.shape[1]), np.sum(filtered**2, axis=0)
    gain = full - explained(known.shape[1])
    gain[gain < VANISHED * total] = 0
    return _f_test(gain, total - full, waves.shape[1], len(now) - A.shape[1])


def _f_test(gain: Vector, left: Vector, added: int, spare: int) -> Vector:
    if spare < 1:
        return np.ones(len(gain))
    ratio = gain / added / (np.maximum(left, VANISHED**3) / spare)
    return np.asarray(fdtrc(added, spare, ratio))


def _a_turn_earlier(timeline: Timeline, name: str) -> Indices:
    """Find for each row one that came a whole cycle before it; −1 if none did."""
    turns = timeline.cycles[name]
    slack = np.median(np.diff(turns)) / 2
    times = np.searchsorted(turns, turns - 1 - slack)
    rows = np.unique(timeline.ranks, return_index=True)[1][times]
    return np.where(turns[times] < turns - 1 + slack, rows, -1)[timeline.ranks]


def _on_trial(X: Matrix, waves: Matrix, earlier: Indices) -> Mask:
    """Tell which columns are the season itself, as a month or a weekend is."""
    shares = np.sum(
        (orthonormal_basis(unit_columns(waves)).T @ unit_columns(X)) ** 2, 0
    )
    now, before = X[earlier >= 0], X[earlier[earlier >= 0]]
    # Such a column repeats after a cycle, far more often than after part of one.
    changes = np.sum(now != before, axis=0)
    by_chance = np.sum(now != before[::-1], axis=0)
    repeats = (10 * changes < by_chance) & (shares > 0.5)
    return np.asarray(repeats | (shares > CALENDAR_SHARE))
