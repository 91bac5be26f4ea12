"""Deciding whether rows come in groups, or in an order that matters."""

from dataclasses import replace

import numpy as np

from riskmin.inputs.arrays import Matrix
from riskmin.report.analysis.columnwise import (
    means_by,
    never_turn,
    tame,
    unit_columns,
)
from riskmin.report.analysis.filters import with_shared_filter
from riskmin.report.analysis.groups import GROUPS_LEVEL, GroupSearch
from riskmin.report.analysis.lags import is_mere_bias, with_short_pasts
from riskmin.report.analysis.likeness import likeness_within, off_any_curve, within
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
from riskmin.report.analysis.slopes import find_splits
from riskmin.report.analysis.structure import Season, Structure
from riskmin.report.limits import FEW_REPEATS, MIN_GROUPS
from riskmin.report.table.prepared import Grouping, Prepared, Timeline

# In a panel, each group has this many dates on average, and each date this many rows.
PANEL_SIZE = 5
# What a curve leaves along a clock persists by this much, and by so many errors.
WANDERS, WANDERS_ERRORS, PARTS = 0.2, 2, 5
# It misses under this share of a smooth response, and more of a random walk.
CURVE_MISSES = 0.015
# Three more turns seldom bring a curve this many times closer to a random walk.
CURVE_GAINS = 6


def find_structure(data: Prepared, X: Matrix, Y: Matrix) -> Structure:
    """Find how the rows depend on one another. Y holds the target's columns."""
    return with_short_pasts(_dependence(data, X, Y), data, X, Y)


def _dependence(data: Prepared, X: Matrix, Y: Matrix) -> Structure:
    structure = _with_repeats(X)
    if not data.groupings and not data.timelines:
        return structure
    residuals = Residuals(data, X, Y)
    data = _without_false_clocks(data, residuals)
    search = GroupSearch(data, X, Y, residuals, structure.units)
    # Rows that share a date are a last resort: the order of the dates says more.
    by_label, by_date = _by_label_and_by_date(data)
    found = search.borne_out(by_label)
    grouped = search.arrange(structure, found)
    if grouped.grouping and not grouped.has_intercepts:
        grouped = _over_time(grouped, residuals, data, X, Y)
        return _with_splits(grouped, found, residuals, data, X, Y)
    grouped = replace(grouped, seasons=_seasons(data, X, Y))
    if series := find_series(data, X, Y, residuals, grouped):
        return replace(grouped, series=series, units=stretches(series.timeline.ranks))
    if not found:
        grouped = search.arrange(grouped, found := search.borne_out(by_date)[:1])
    return _with_splits(grouped, found, residuals, data, X, Y)


def find_identifiers(data: Prepared, X: Matrix, Y: Matrix) -> list[Grouping]:
    """List the fitted columns of numbers that do no more than name groups."""
    residuals = Residuals(data, X, Y)
    data = _without_false_clocks(data, residuals)
    search = GroupSearch(data, X, Y, residuals, _with_repeats(X).units)
    found = search.borne_out(_by_label_and_by_date(data)[0])
    fitted = [each for each in found if each.name in data.features]
    return [each for each in fitted if search.merely_numbers(each, found)]


def _with_repeats(X: Matrix) -> Structure:
    origins = find_origins(X)
    units = np.unique(origins, return_inverse=True)[1]
    if units.max() + 1 > (1 - FEW_REPEATS) * len(X):
        units = np.arange(len(X))
    return Structure(origins=origins, units=units)


def _without_false_clocks(data: Prepared, residuals: Residuals) -> Prepared:
    """Keep a column of even steps as a time only if the residuals wander along it."""
    real = [t for t in data.timelines if not t.guessed or _wanders(t, residuals)]
    return replace(data, timelines=tuple(real))


def _wanders(timeline: Timeline, residuals: Residuals) -> bool:
    """Tell a clock from a grid of doses, and from the target's own rank."""
    left = off_any_curve(timeline.ranks, residuals.given(None))
    closer = off_any_curve(timeline.ranks, residuals.given(None), more_turns=3)
    if not CURVE_MISSES <= np.sum(left**2) < CURVE_GAINS * np.sum(closer**2):
        return False
    previous, parts = np.arange(len(left)) - 1, np.array_split(left, PARTS)
    if persistence(left, previous) < max(WANDERS, WANDERS_ERRORS / len(left) ** 0.5):
        return False
    # A curve misses a step or a spike in one place only.
    inside = [persistence(p - p.mean(axis=0), previous[: len(p)]) for p in parts]
    is_rank = never_turn(means_by(timeline.ranks, residuals.target)).all()
    return bool(np.median(inside) > WANDERS / 2 and not is_rank)


def _by_label_and_by_date(data: Prepared) -> tuple[list[Grouping], list[Grouping]]:
    dates = {name for each in data.timelines for name in each.columns}
    by_date = [g for g in data.groupings if g.name in dates and not g.certain]
    return [each for each in data.groupings if each not in by_date], by_date


def _with_splits(
    structure: Structure,
    found: list[Grouping],
    residuals: Residuals,
    data: Prepared,
    X: Matrix,
    Y: Matrix,
) -> Structure:
    """Find the columns that are split, each within the finest groups that split it."""
    if not found or (structure.series and structure.has_intercepts):
        return structure
    controls = replace(structure, has_intercepts=False, blocks=()).controls(X)
    splits = {
        split.column: split
        for grouping in sorted(found, key=lambda each: each.count)
        for split in find_splits(grouping, X, Y, controls, structure.units)
        if not is_mere_bias(split, data, X, Y)
    }
    main, likeness = structure.grouping, structure.likeness
    if main and (inner := [j for j in splits if splits[j].grouping is main]):
        # The slope over all rows had taken up much of what the groups differ by.
        R = residuals.inside(main.labels, inner)
        likeness = max(likeness, likeness_within(main.labels, R)[0])
    return replace(structure, splits=tuple(splits.values()), likeness=likeness)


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
    inner = [grouped.whitened(unit_columns(tame(M))) for M in (X, Y) if panels]
    shared = (find_shared_dates(each, *inner) for each in panels)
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
    R = within(groups.labels, residuals.given(None))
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
