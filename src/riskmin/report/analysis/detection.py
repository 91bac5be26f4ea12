"""Deciding whether rows come in groups, or in an order that matters."""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from riskmin.inputs.arrays import Indices, Matrix
from riskmin.report.analysis.columnwise import sums_by, tame, unit_columns
from riskmin.report.analysis.relation import notable
from riskmin.report.analysis.repeats import find_origins
from riskmin.report.analysis.residuals import Residuals
from riskmin.report.analysis.series import (
    find_series,
    persistence,
    stretches,
)
from riskmin.report.analysis.structure import Series, Structure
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
    if grouped.grouping and not grouped.has_few_groups:
        # Whole groups take their persistence with them, so only the folds change.
        for timeline in data.timelines:
            if timeline.certain:
                series = Series(timeline, grouped.grouping.labels)
                R = residuals.given(timeline.name)
                series = replace(series, correlation=persistence(R, series.previous))
                return replace(grouped, series=series)
        return replace(grouped, trend=_shared_trend(data, Y, grouped))
    if found := find_series(data, X, Y, residuals, grouped):
        return replace(grouped, series=found, units=stretches(found.timeline.ranks))
    if grouped.grouping:
        return grouped
    return _with_groups(structure, residuals, data, dates=dates, by_date=True)


def _shared_trend(data: Prepared, Y: Matrix, grouped: Structure) -> Timeline | None:
    """Find dates along which the groups drift together, and so are not independent."""
    assert grouped.grouping is not None
    n, labels = len(Y), grouped.grouping.labels
    for timeline in data.timelines:
        ranks = timeline.ranks
        if timeline.name in (None, *data.features) or PANEL_SIZE * ranks.max() > n:
            continue
        if len(np.unique(labels * n + ranks)) < PANEL_SIZE * grouped.grouping.count:
            continue
        times, R = ranks[:, np.newaxis].astype(float), unit_columns(tame(Y))
        if notable(times, R, grouped, np.empty((n, 0))).size:
            return timeline
    return None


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
        return replace(structure, has_few_groups=True)
    return replace(structure, units=grouping.labels)
