"""Predictions for rows in time: the columns, the season, and a level that drifts."""

import math

import numpy as np

from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.report.analysis.columnwise import means_by
from riskmin.report.analysis.comparison import LEVEL
from riskmin.report.analysis.past import Series
from riskmin.report.analysis.results import Analysis
from riskmin.report.limits import MIN_DATES
from riskmin.report.names import quote
from riskmin.report.prediction.drift import follow
from riskmin.report.prediction.outlook import Outlook, new_group, reach_among
from riskmin.report.prediction.parts import Parts, take_apart
from riskmin.report.table.new_places import Places
from riskmin.report.table.prepared import Timeline

# A row with no time is taken to lie within the table's span, or this share beyond it.
BEYOND = 0.2
# A forecast may go below zero, so a class keeps this part of its usual probability.
LEAST_CHANCE = 0.04


def forecast(
    analysis: Analysis, timeline: Timeline, X: Matrix, places: Places
) -> Outlook:
    """Predict each row at its own time, or else at the end of the table."""
    name, key, new_key = _series_of(analysis, timeline, places)
    times = places.times(timeline)
    undated = np.isnan(times)
    parts = take_apart(analysis, timeline, key)
    fixed = parts.of_columns(analysis, X)

    middle, ends = np.empty_like(fixed), np.empty((2, len(X)))
    for k in np.unique(new_key):
        rows, mine = (key == k) | (k < 0), new_key == k
        among = int(key.max()) + 1 if k < 0 else 1
        middle[mine], ends[:, mine] = _level(parts, timeline, rows, times[mine], among)
    unsure = reach_among(len(key)) * np.sqrt(parts.beyond_the_range(analysis, X))
    margins = np.hypot(ends - middle[:, 0], unsure)
    middle += fixed
    ends = middle[:, 0] + np.array([[-1], [1]]) * margins

    lack = (
        f"no time could be read in {quote(timeline.name)}"
        if timeline.name
        else "no time"
    )
    remarks = {
        f"{lack}, so this is for the end of the table, and any interval is for its "
        "whole span and a fifth more": undated,
        new_group(name): new_key < 0,
    }
    if analysis.kind.classes:
        usual = np.bincount(analysis.y.astype(np.intp)) / len(key)
        shares = np.clip(middle, LEAST_CHANCE * usual, 1)
        return Outlook(shares / shares.sum(axis=1, keepdims=True), remarks=remarks)
    # Two points, a standard deviation to each side, carry a mean across a curved scale.
    previous = Series(timeline, key).previous
    noise = np.std((parts.rest - parts.rest[previous])[previous >= 0]) / 2**0.5
    guesses = parts.scale.undo(middle + np.array([-noise, noise])).mean(axis=1)
    ends = parts.scale.undo(ends)
    if analysis.tied and (analysis.y == analysis.y.round()).all():
        ends = ends.round()  # each whole number stands for the half to either side
    return Outlook(guesses, ends, remarks)


def _series_of(
    analysis: Analysis, timeline: Timeline, places: Places
) -> tuple[str, Indices, Indices]:
    """Name what tells the series apart, and give each old and new row its series.

    A new row has −1 if its series is unknown, or too short to be followed.
    """
    structure = analysis.structure
    key = structure.series.key if structure.series else np.zeros_like(timeline.ranks)
    if structure.grouping and not key.any():
        key = structure.grouping.labels
    name, new_key = places.series(key)
    pairs = np.unique(np.column_stack([key, timeline.ranks]), axis=0)
    is_short = np.bincount(pairs[:, 0])[new_key] < MIN_DATES
    return name, key, np.where(is_short, -1, new_key)


def _level(
    parts: Parts, timeline: Timeline, rows: Mask, times: Vector, among: int
) -> tuple[Matrix, Matrix]:
    """Return the level and the season at some times, and the ends of their intervals.

    The level is that of these rows, which may be the mean among several series.
    """
    ranks, dates = np.unique(timeline.ranks[rows], return_inverse=True)
    rest, seen = parts.rest[rows], timeline.times[ranks]
    means, undated = means_by(dates, rest), np.isnan(times)
    step = np.median(np.diff(seen))
    ahead = seen[-1] + np.array([step, max(step, BEYOND * np.ptp(seen))])
    wanted, which = np.unique(np.r_[times[~undated], ahead], return_inverse=True)
    level, variance = (a[which] for a in follow(seen, means, wanted, parts.periods))
    margins = reach_among(len(seen) - 1) * np.sqrt(parts.doubt * variance)
    if len(rest) > len(seen):
        margins = np.hypot(margins, parts.doubt**0.5 * _scatter(rest, dates, among))
    ends = level[:, 0] + np.outer([-1, 1], margins)

    middle, bounds = np.empty((len(times), rest.shape[1])), np.empty((2, len(times)))
    season, cycle = parts.of_season(times[~undated]), parts.of_season(seen)
    middle[~undated] = level[:-2] + season
    bounds[:, ~undated] = ends[:, :-2] + season[:, 0]
    middle[undated] = level[-2] + cycle.mean(axis=0)
    past = np.quantile(rest[:, 0], [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    bounds[0, undated] = min(past[0], *ends[0, -2:]) + cycle[:, 0].min()
    bounds[1, undated] = max(past[1], *ends[1, -2:]) + cycle[:, 0].max()
    return middle, bounds


def _scatter(rest: Matrix, dates: Indices, among: int) -> float:
    """Return the margin for a row about the mean of its date, which may have grown."""
    squares = (rest - means_by(dates, rest)[dates])[:, 0] ** 2
    variance = max(squares.mean(), squares[dates >= (1 - BEYOND) * dates.max()].mean())
    # The mean's own noise is in the level's margin, but another series is a new draw.
    spare = len(rest) - int(dates.max())
    if among > 1:
        return reach_among(among) * math.sqrt(variance * len(rest) / (spare - 1))
    return reach_among(spare) * math.sqrt(variance)
