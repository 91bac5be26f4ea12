"""Finding an order along which residuals persist."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    blocks_of,
    follows_itself,
    never_turn,
    unit_columns,
)
from riskmin.report.analysis.filters import with_filter
from riskmin.report.analysis.likeness import within
from riskmin.report.analysis.past import Series, earlier_rows
from riskmin.report.analysis.residuals import Residuals
from riskmin.report.analysis.seasons import share_a_bend
from riskmin.report.analysis.sorting import is_merely_sorted
from riskmin.report.analysis.structure import Structure
from riskmin.report.limits import MIN_GROUPS
from riskmin.report.table.prepared import Prepared, Timeline

# A correlation with the predecessor counts from this size, and from two standard
# errors above −2/n, which is about what a fit leaves in independent residuals.
SLIGHT_PERSISTENCE = 0.05
# With no date to go by, the order of the table must show much more.
STRONG_PERSISTENCE, STRONG_ERRORS = 0.5, 3
# What a cubic leaves of a random walk seldom persists by this many standard errors
# less than 1.
STEADY_ERRORS = 5.5
PARTS, ROWS_PER_PART = 5, 10
FIRST_ROWS = 5000
MIN_TIMES = 10
MIN_STRETCHES = 20
# A slow drift under much noise shows only in a sum of correlations, over so many lags.
LAGS = 12
# The p-value at which correlations of either sign show a cycle.
CYCLE_LEVEL = 0.005
# Independent rows pass these values of the KPSS statistic with chance 10% and 0.1%.
FAINT_DRIFT, CLEAR_DRIFT = 0.347, 1.17
# In standard errors. A step from before to after takes up three quarters of a trend.
HIDDEN_TREND = 1.4


def find_series(
    data: Prepared, X: Matrix, Y: Matrix, residuals: Residuals, grouped: Structure
) -> Series | None:
    """Take the order, if any, along which the residuals persist most."""
    found: list[Series] = []
    is_panel = False
    for timeline in data.timelines:
        if timeline.name is None and (found or is_panel or is_merely_sorted(X, Y)):
            continue
        if not timeline.certain and timeline.ranks.max() + 1 < MIN_TIMES:
            continue
        controls = grouped.controls(X)
        R = residuals.given(timeline.name, controls)
        if not (bent := _may_bend(R, timeline)):
            R = residuals.given(None, controls)
        if timeline.name is None:
            R = residuals.given_design(controls)
        seasons = [season.columns for season in grouped.seasons]
        for key in _series_keys(data, timeline):
            is_panel |= bool(key.any())
            series = Series(timeline, key)
            correlation = persistence(R, series.previous)
            if timeline.name is None and not _a_column_wanders(X, controls):
                counts = _persists_strongly(R)
            else:
                counts = (
                    timeline.certain
                    or _persists(R, series)
                    or (
                        timeline.name is not None
                        and residuals.trend_beyond(R, timeline.times[timeline.ranks])
                        > HIDDEN_TREND
                    )
                    or _target_persists(
                        residuals.given_clocks(seasons, bent=bent), X, series
                    )
                )
            if counts:
                found.append(replace(series, correlation=correlation))
    if not found:
        return None
    series = with_filter(max(found, key=lambda each: each.correlation), grouped, X, Y)
    # The bend comes last, since removing it makes the noise seem steadier than it is.
    return replace(series, bends=share_a_bend(series.timeline, X, Y))


def _may_bend(R: Matrix, timeline: Timeline) -> bool:
    """Tell whether a curve in time, which leaves R, is more than a level that wanders.

    A cubic fits most short random walks well, so what it leaves must show clearly
    that it does not wander. Rows that share their times show that by themselves.
    """
    if timeline.ranks.max() + 1 < len(R):
        return True
    rho = persistence(R, Series(timeline, np.zeros_like(timeline.ranks)).previous)
    return len(R) * (1 - rho) > STEADY_ERRORS**2 * (1 + rho)


def _persists(R: Matrix, series: Series) -> bool:
    """Tell whether rows resemble their predecessors, drift slowly, or go in cycles."""
    pairs, ranks = np.sum(series.previous >= 0), series.timeline.ranks
    lags = int(np.clip(len(R) / (len(R) - pairs) // 8, 1, LAGS))
    found = np.array([persistence(R, k) for k in earlier_rows(series.previous, lags)])
    if found[0] > max(SLIGHT_PERSISTENCE, 2 / pairs**0.5 - 2 / pairs):
        return True
    if found.sum() > max(2 * SLIGHT_PERSISTENCE, 1.5 * (lags / len(R)) ** 0.5):
        return True
    # Rows that share a date can alternate merely by how they were typed.
    return bool(
        ranks.max() + 1 == len(R)
        and np.abs(found).max() > 2 * SLIGHT_PERSISTENCE
        and chdtrc(lags, pairs * found @ found) < CYCLE_LEVEL  # Box and Pierce
    )


def _target_persists(R: Matrix, X: Matrix, series: Series) -> bool:
    """Look at the target itself, in a table that runs in order of time.

    If there is no relation, the target is the noise. A column that happens to drift
    with it would hide its persistence from the residuals. Beside such a column, even a
    faint drift would pass for a relation.
    """
    steps = np.diff(series.timeline.ranks)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    return _persists(R, series) or bool(
        _drift(R).mean() > FAINT_DRIFT and _drift(unit_columns(X)).max() > CLEAR_DRIFT
    )


def _drift(Z: Matrix) -> Vector:
    """Measure how far each unit column's running total strays (the KPSS statistic)."""
    return np.asarray(np.mean(np.cumsum(Z, axis=0) ** 2, axis=0))


def _a_column_wanders(X: Matrix, controls: Matrix) -> bool:
    """Tell whether a measurement shows that the order of the table is one in time.

    A column that was set by design has few values, and one that was sorted never turns.
    One that differs between the blocks of a sorted table must wander within them too.
    """
    X, controls = X[:FIRST_ROWS], controls[:FIRST_ROWS]
    Z, blocks = unit_columns(X), blocks_of(np.hstack([X, controls]))
    follows = (follows_itself(Z) > STRONG_PERSISTENCE) & ~never_turn(Z)
    return any(
        2 * len(np.unique(z)) > len(z)
        and _persists_strongly(within(blocks, z[:, np.newaxis]))
        for z in Z[:, follows].T
    )


def _persists_strongly(R: Matrix) -> bool:
    least = max(STRONG_PERSISTENCE, STRONG_ERRORS / len(R) ** 0.5)
    return persistence(R, np.arange(len(R)) - 1) > least and _persists_throughout(R)


def _persists_throughout(R: Matrix) -> bool:
    """Tell a series from a few batches, whose residuals jump only between them."""
    parts = np.array_split(R, np.clip(len(R) // ROWS_PER_PART, 1, PARTS))
    within = [persistence(p - p.mean(axis=0), np.arange(len(p)) - 1) for p in parts]
    return bool(np.median(within) > STRONG_PERSISTENCE / 2)


def _series_keys(data: Prepared, timeline: Timeline) -> list[Indices]:
    """List the ways to split the rows into series: not at all, or by some label."""
    ranks = timeline.ranks
    keys = [np.zeros_like(ranks)]
    if ranks.max() + 1 < len(ranks):
        labels = [grouping.labels for grouping in data.groupings]
        labels += [data.levels_of(category) for category in data.categories]
        keys += [
            key
            for key in labels
            if 2 * (key.max() + 1) <= len(key) == len(np.unique(key * len(key) + ranks))
        ]
    return keys


def persistence(R: Matrix, previous: Indices) -> float:
    """Return the correlation of each row of residuals with its predecessor."""
    now, before = R[previous >= 0], R[previous[previous >= 0]]
    scale = np.sqrt(np.sum(now**2) * np.sum(before**2))
    return float(np.sum(now * before) / scale) if scale else 0.0


def stretches(ranks: Indices) -> Indices:
    """Cut time into stretches, long enough to hold what persistence is left."""
    if ranks.max() + 1 < MIN_GROUPS:
        ranks = np.argsort(np.argsort(ranks, kind="stable"))
    times = int(ranks.max()) + 1
    count = min(times, max(MIN_STRETCHES, round(3 * times**0.5)))
    return ranks * count // times
