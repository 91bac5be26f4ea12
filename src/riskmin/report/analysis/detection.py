"""Deciding whether rows come in groups, or in an order that matters."""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from riskmin.inputs.arrays import Indices, Matrix
from riskmin.report.analysis.columnwise import (
    means_by,
    never_turn,
    sums_by,
    tame,
    unit_columns,
)
from riskmin.report.analysis.filters import with_shared_filter
from riskmin.report.analysis.past import Series
from riskmin.report.analysis.relation import notable
from riskmin.report.analysis.repeats import find_origins
from riskmin.report.analysis.residuals import Residuals
from riskmin.report.analysis.seasons import find_seasons, find_shared_dates, most_levels
from riskmin.report.analysis.series import (
    find_series,
    persistence,
    stretches,
)
from riskmin.report.analysis.structure import Season, Structure
from riskmin.report.limits import FEW_REPEATS, MIN_GROUPS
from riskmin.report.table.prepared import Grouping, Prepared, Timeline

# The p-value at which residuals show that a column of labels marks groups.
GROUPS_LEVEL = 0.01
# With fewer, flipping the signs of whole groups can hardly reach the 5% level.
MIN_FLIPPED = 7
# In a panel, each group has this many dates on average, and each date this many rows.
PANEL_SIZE = 5


def find_structure(data: Prepared, X: Matrix, Y: Matrix) -> Structure:
    """Find how the rows depend on one another. Y holds the target's columns."""
    origins = find_origins(X)
    units = np.unique(origins, return_inverse=True)[1]
    if units.max() + 1 > (1 - FEW_REPEATS) * len(X):
        units = np.arange(len(X))
    structure = Structure(origins=origins, units=units)
    if not data.groupings and not data.timelines:
        return structure
    residuals = Residuals(data, X, Y)

    # Rows that share a date are a last resort: the order of the dates says more.
    dates = {timeline.name for timeline in data.timelines}
    grouped = _with_groups(structure, residuals, data, dates=dates, by_date=False)
    if grouped.grouping and not grouped.has_intercepts:
        return _over_time(grouped, residuals, data, X, Y)
    grouped = replace(grouped, seasons=_seasons(data, X, Y))
    if found := find_series(data, X, Y, residuals, grouped):
        return replace(grouped, series=found, units=stretches(found.timeline.ranks))
    if grouped.grouping:
        return grouped
    return _with_groups(grouped, residuals, data, dates=dates, by_date=True)


def _seasons(data: Prepared, X: Matrix, Y: Matrix) -> tuple[Season, ...]:
    """Take the seasons of the first order in time that has any."""
    found = (find_seasons(each, X, Y) for each in data.timelines)
    return next(filter(None, found), ())


def _over_time(
    grouped: Structure, residuals: Residuals, data: Prepared, X: Matrix, Y: Matrix
) -> Structure:
    """Allow for what many groups share over time, which makes them not independent."""
    groups = grouped.grouping
    assert groups is not None
    panels = [each for each in data.timelines if _is_panel(data, each, groups)]
    for timeline in panels:
        if _needs_dates(timeline, groups, residuals, X):
            return _as_series(
                replace(grouped, seasons=_seasons(data, X, Y)),
                timeline,
                residuals,
                X,
                Y,
            )
    within = [grouped.whitened(unit_columns(tame(M))) for M in (X, Y) if panels]
    shared = (find_shared_dates(each, *within) for each in panels)
    if dates := next(filter(None, shared), None):
        grouped = replace(grouped, seasons=(dates,))
    else:
        trend = next((each for each in panels if _drifts(each, Y, grouped)), None)
        grouped = replace(grouped, trend=trend, seasons=_seasons(data, X, Y))
    # Whole groups take their persistence with them, so only the folds change.
    for timeline in data.timelines:
        if timeline.certain:
            return replace(grouped, series=_series_of(grouped, timeline, residuals))
    return grouped


def _needs_dates(
    timeline: Timeline, groups: Grouping, residuals: Residuals, X: Matrix
) -> bool:
    """Tell whether a column is the same for all groups, as is some of the noise.

    The evidence on such a column, say a national price, grows with the dates and not
    with the groups. One that only tells before from after has no such evidence to give.
    """
    ranks, n = timeline.ranks, len(X)
    by_date = X[np.unique(ranks, return_index=True)[1]]
    common = (by_date[ranks] == X).all(axis=0) & ~never_turn(by_date)
    if (
        not common.any()
        or ranks.max() + 1 < MIN_GROUPS
        or groups.count > most_levels(n)
    ):
        return False
    R = residuals.given(None)
    R = R - means_by(groups.labels, R)[groups.labels]
    one_each = len(np.unique(groups.labels * n + ranks)) == n
    return one_each and likeness_within(ranks, R)[1] < GROUPS_LEVEL


def _as_series(
    grouped: Structure, timeline: Timeline, residuals: Residuals, X: Matrix, Y: Matrix
) -> Structure:
    """Give each group an intercept, and count stretches of time instead of groups."""
    series = with_shared_filter(_series_of(grouped, timeline, residuals), grouped, X, Y)
    units = stretches(timeline.ranks)
    return replace(grouped, has_intercepts=True, series=series, units=units)


def _series_of(grouped: Structure, timeline: Timeline, residuals: Residuals) -> Series:
    assert grouped.grouping is not None
    series = Series(timeline, grouped.grouping.labels)
    R = residuals.given(timeline.name)
    return replace(series, correlation=persistence(R, series.previous))


def _is_panel(data: Prepared, timeline: Timeline, grouping: Grouping) -> bool:
    """Tell whether the groups share several dates, which are not on trial."""
    n, ranks = len(data.y), timeline.ranks
    if timeline.name in (None, *data.features) or PANEL_SIZE * ranks.max() > n:
        return False
    return len(np.unique(grouping.labels * n + ranks)) >= PANEL_SIZE * grouping.count


def _drifts(timeline: Timeline, Y: Matrix, grouped: Structure) -> bool:
    times, R = timeline.ranks[:, np.newaxis].astype(float), unit_columns(tame(Y))
    return bool(notable(times, R, grouped, np.empty((len(Y), 0))).size)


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


def _with_groups(
    structure: Structure,
    residuals: Residuals,
    data: Prepared,
    *,
    dates: set[str | None],
    by_date: bool,
) -> Structure:
    """Of the groupings that count, take the one that inflates a variance most."""
    found: list[tuple[float, float, Grouping]] = []
    for grouping in data.groupings:
        if (grouping.name in dates and not grouping.certain) != by_date:
            continue
        likeness, p = likeness_within(grouping.labels, residuals.given(grouping.name))
        if grouping.certain or p < GROUPS_LEVEL:
            mates = len(grouping.labels) / grouping.count - 1
            found.append((mates * likeness, likeness, grouping))
    if not found:
        return structure
    _, likeness, grouping = max(found, key=lambda each: each[0])
    structure = replace(structure, grouping=grouping, likeness=likeness)
    # An intercept for each group would leave nothing of columns that are all steady.
    if grouping.count < MIN_FLIPPED or (
        grouping.count < MIN_GROUPS and not structure.steady(data.X.to_numpy()).all()
    ):
        return replace(structure, has_intercepts=True)
    return replace(structure, units=grouping.labels)
