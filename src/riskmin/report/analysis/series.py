"""Finding an order along which residuals persist, and how to filter that out."""

from dataclasses import replace

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.residuals import Residuals
from riskmin.report.analysis.structure import Series, Structure
from riskmin.report.limits import MIN_GROUPS
from riskmin.report.table.prepared import Prepared, Timeline

# A correlation with the predecessor counts from this size, and from two standard
# errors above −2/n, which is about what a fit leaves in independent residuals.
SLIGHT_PERSISTENCE = 0.05
# With no date to go by, the order of the table must show much more.
STRONG_PERSISTENCE, STRONG_ERRORS = 0.5, 4
MOSTLY_SORTED = 0.9
PARTS = 5
MIN_TIMES = 10
MIN_STRETCHES = 20
# A slow drift under much noise shows only in a sum of correlations, over so many lags.
LAGS = 10


def find_series(
    data: Prepared, X: Matrix, Y: Matrix, residuals: Residuals, grouped: Structure
) -> Series | None:
    """Take the order, if any, along which the residuals persist most."""
    found: list[Series] = []
    for timeline in data.timelines:
        if timeline.name is None and (found or _is_sorted_by_a_column(X, Y)):
            continue
        if not timeline.certain and timeline.ranks.max() + 1 < MIN_TIMES:
            continue
        R = residuals.given(timeline.name, grouped.controls(X))
        for key in _series_keys(data, timeline):
            previous = predecessors(timeline.ranks, key)
            correlation, pairs = persistence(R, previous), np.sum(previous >= 0)
            least = max(SLIGHT_PERSISTENCE, 2 / pairs**0.5 - 2 / pairs)
            if timeline.name is None:
                least = max(STRONG_PERSISTENCE, STRONG_ERRORS / pairs**0.5)
                if correlation > least and not _persists_throughout(R):
                    continue
            drifts = timeline.name is not None and _drifts(
                _correlations(R, previous), len(R)
            )
            if timeline.certain or correlation > least or drifts:
                found.append(Series(timeline, previous, correlation, carries=(1.0,)))
    if not found:
        return None
    series = max(found, key=lambda each: each.correlation)
    return replace(series, carries=_carries(series, grouped, X, Y))


def _persists_throughout(R: Matrix) -> bool:
    """Tell a series from a few batches, whose residuals jump only between them."""
    parts = np.array_split(R, PARTS)
    within = [persistence(p - p.mean(axis=0), np.arange(len(p)) - 1) for p in parts]
    return bool(np.median(within) > STRONG_PERSISTENCE / 2)


def _is_sorted_by_a_column(X: Matrix, Y: Matrix) -> bool:
    """Tell whether the order of the table could be the result of sorting it."""

    def in_order(M: Matrix) -> Matrix:
        rises, falls = M[1:] >= M[:-1], M[1:] <= M[:-1]
        return np.asarray(np.maximum(rises.mean(axis=0), falls.mean(axis=0)))

    sorted_features = X[:, in_order(X) == 1].T
    return bool((in_order(Y) > MOSTLY_SORTED).all()) or any(
        len(np.unique(column)) >= MIN_TIMES for column in sorted_features
    )


def _series_keys(data: Prepared, timeline: Timeline) -> list[Indices]:
    """List the ways to split the rows into series: not at all, or by some label."""
    ranks = timeline.ranks
    keys = [np.zeros_like(ranks)]
    if ranks.max() + 1 < len(ranks):
        labels = [grouping.labels for grouping in data.groupings]
        for category in data.categories:
            indicators = data.X[list(category.indicators)].to_numpy(dtype=np.intp)
            labels.append(indicators @ np.arange(1, indicators.shape[1] + 1))
        keys += [
            key
            for key in labels
            if 2 * (key.max() + 1) <= len(key) == len(np.unique(key * len(key) + ranks))
        ]
    return keys


def predecessors(ranks: Indices, key: Indices) -> Indices:
    """Find the row before each, among those with its key; −1 if there is none."""
    order = np.lexsort((ranks, key))
    previous = np.full(len(ranks), -1)
    previous[order[1:]] = np.where(key[order[1:]] == key[order[:-1]], order[:-1], -1)
    return previous


def persistence(R: Matrix, previous: Indices) -> float:
    """Return the correlation of each row of residuals with its predecessor."""
    now, before = R[previous >= 0], R[previous[previous >= 0]]
    scale = np.sqrt(np.sum(now**2) * np.sum(before**2))
    return float(np.sum(now * before) / scale) if scale else 0.0


def _correlations(R: Matrix, previous: Indices) -> Vector:
    """Return the correlation of each row with those 1, 2, 3, … steps before it."""
    lags = int(np.clip(len(R) / np.sum(previous < 0) // 8, 1, LAGS))
    found, earlier = np.empty(lags), previous
    for k in range(lags):
        found[k] = persistence(R, earlier)
        earlier = np.where(earlier >= 0, previous[earlier], -1)
    return found


def _drifts(correlations: Vector, rows: int) -> bool:
    """Tell whether some correlations add up to clearly more than 0."""
    noise = (len(correlations) / rows) ** 0.5
    return bool(correlations.sum() > max(2 * SLIGHT_PERSISTENCE, 1.5 * noise))


def _carries(
    series: Series, grouped: Structure, X: Matrix, Y: Matrix
) -> tuple[float, ...]:
    """Choose filters that leave the noise with no persistence to speak of."""
    R, previous = _noise(replace(grouped, series=series), X, Y), series.previous
    correlations = _correlations(R, previous)
    first = _generous_share(R, previous)
    # Under much noise, a walk has small correlations that do not die away.
    expected = correlations[0] ** np.arange(1, len(correlations) + 1)
    if _drifts((correlations - expected)[1:], len(R)):
        first = 1.0
    once = replace(series, carries=(first,))
    rest = once.changes(R)
    rest[once.has_past] -= rest[once.has_past].mean(axis=0)
    pairs = np.sum(once.has_past & once.has_past[previous])
    if pairs >= MIN_TIMES and persistence(rest, previous) > 2 / pairs**0.5:
        return first, _generous_share(rest, previous)
    return (first,)


def _generous_share(R: Matrix, previous: Indices) -> float:
    """Estimate how much of its predecessor each noise term carries, generously.

    Too small a share would leave false relations, and too large a one only costs some
    precision. So the estimate is raised by its bias, which is about (2 + 4ρ)/T for
    series of length T, and by 1.5 standard errors.
    """
    rho, length = persistence(R, previous), len(R) / np.sum(previous < 0)
    raised = rho + (2 + 4 * rho) / length + 1.5 * np.sqrt(max(1 - rho**2, 0) / len(R))
    return float(np.clip(raised, 0, 1))


def _noise(differenced: Structure, X: Matrix, Y: Matrix) -> Matrix:
    """Return the target less its trend and what the columns explain.

    A fit to the levels of wandering series would soak up their persistence, so the
    weights come from their changes.
    """
    assert differenced.series is not None
    n, d = X.shape
    R, Z = unit_columns(tame(Y)), unit_columns(X)
    if 2 * d < n:
        steps, rises = map(differenced.filtered, (Z, R))
        # A column that rises evenly, as time does, is left to the fit of levels.
        uneven = steps.std(axis=0) > VANISHED * np.abs(steps).max(axis=0)
        steps = steps[:, uneven] - steps[:, uneven].mean(axis=0)
        R = R - Z[:, uneven] @ np.linalg.lstsq(steps, rises, rcond=VANISHED)[0]
    levels = np.column_stack(
        [differenced.controls(X), differenced.series.timeline.ranks]
    )
    return unexplained(R, orthonormal_basis(unit_columns(levels)))


def stretches(ranks: Indices) -> Indices:
    """Cut time into stretches, long enough to hold what persistence is left."""
    if ranks.max() + 1 < MIN_GROUPS:
        ranks = np.argsort(np.argsort(ranks, kind="stable"))
    times = int(ranks.max()) + 1
    count = min(times, max(MIN_STRETCHES, round(3 * times**0.5)))
    return ranks * count // times
