"""Columns that give the target away, in all rows or in nearly all."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtr

from riskmin.inputs.arrays import Indices, Mask, Matrix, Vector
from riskmin.metrics import roc_area
from riskmin.report.analysis.columnwise import shares_by, unit_columns
from riskmin.report.analysis.inference import Inference
from riskmin.report.analysis.kinds import Kind
from riskmin.report.table.prepared import Prepared, Timeline

# The share of the target's variation from which one column is suspected of leaking it.
LEAKS = 0.995
# Likewise in the rows that remain, if this share of them is excused.
LEAKS_IN_MOST, EXCUSED = 0.9995, 0.1
# Likewise for levels and classes. Two even ones then agree in 19 rows out of 20.
NAMES_THE_CLASS = 0.8
# The share of a class in which a number is filled in, if it never is elsewhere.
MOSTLY_FILLED = 0.7
# The share that several columns together may leave, before they are suspected too.
NEXT_TO_NOTHING = 1e-4
MIN_ROWS, SAMPLE_ROWS = 40, 5000
MAX_LEVELS = 20
# So many rows to each side of a cut show whether the target is as dense there.
NEAR_A_CUT = 5
# Levels that merely differ would hardly fail to overlap, if so many rows were to.
MISSING_OVERLAP = 2.5


def leaks(data: Prepared, found: Inference) -> list[str]:
    """Name the table's columns that give the target away almost alone."""
    kind, series, names = found.kind, found.structure.series, []
    X, y = _sample(kind, found.X, found.y)
    new_X, new_y = _sample(kind, *_without_the_past(found)) if series else (X, y)
    # Whatever grows steadily has the ranks of time, which was not made from it.
    clocks = {name for t in data.timelines if _is_a_clock(t) for name in t.columns}
    for name in (name for name in data.features if name not in clocks):
        own = np.array([term.column == name for term in data.terms])
        levels, is_number = _levels(X[:, own]), own.sum() == 1
        has_levels = not is_number or levels.max() < min(MAX_LEVELS, len(y) / 4)
        if has_levels and series and not kind.classes:
            # Before and after cut any rising series into bands.
            in_time = _levels(found.X[:, own][series.order])
            has_levels = np.count_nonzero(np.diff(in_time)) > in_time.max()
        if (is_number and _by_size(kind, new_X[:, own][:, 0], new_y)) or (
            has_levels and _by_level(kind, levels, y)
        ):
            names.append(name)
    return names


def _without_the_past(found: Inference) -> tuple[Matrix, Vector]:
    """Filter a series of numbers, since any two that keep rising agree in rank."""
    if found.kind.classes:
        return found.X, found.y
    filtered = found.structure.filtered
    return filtered(found.X), filtered(found.y[:, np.newaxis])[:, 0]


def _sample(kind: Kind, X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    rows = np.arange(0, len(y), len(y) // SAMPLE_ROWS + 1)
    if kind.classes:  # a sample of each, so that a rare class keeps its rows
        strata = [np.flatnonzero(y == k) for k in range(kind.classes)]
        rows = np.concatenate([s[:: len(s) // SAMPLE_ROWS + 1] for s in strata])
    return X[rows], y[rows]


def _levels(M: Matrix) -> Indices:
    """Label a column's values. A category's indicators are the digits of one number."""
    return np.unique(M @ 2.0 ** np.arange(M.shape[1]), return_inverse=True)[1]


def _is_a_clock(timeline: Timeline) -> bool:
    """Tell a year, or a count of steps, from a *wait time* that was measured."""
    if not timeline.clock or timeline.guessed:
        return False
    steps = np.diff(np.sort(timeline.times[timeline.ranks]))
    return any(timeline.clock.units) or np.allclose(steps, np.median(steps))


def _by_size(kind: Kind, x: Vector, y: Vector) -> bool:
    """Tell whether a column's size gives the target, but for a usual value."""
    levels = _levels(x[:, np.newaxis])
    filled = levels != np.bincount(levels).argmax()
    if not kind.classes:
        pair = np.column_stack([x, y])
        best = max(map(_squared_correlation, (pair, _ranks(pair))))
        return best >= LEAKS or _agree_in_most(pair[filled])
    return (levels.max() >= MAX_LEVELS and _fills_one_class(filled, y)) or all(
        abs(2 * roc_area(y[rows], x[rows]) - 1) >= LEAKS
        for a, b in combinations(range(kind.classes), 2)
        for rows in [(y == a) | (y == b)]
    )


def _fills_one_class(filled: Mask, y: Vector) -> bool:
    """Tell whether a number is given for one class alone, as a refund is."""
    own = y == np.bincount(y[filled].astype(np.intp)).argmax()
    strays = np.sum(filled & ~own) / min(filled.sum(), np.sum(~own))
    return bool(filled[own].mean() >= MOSTLY_FILLED and strays < EXCUSED / 2)


def _agree_in_most(pair: Matrix) -> bool:
    """Tell whether two columns rise or fall together, once a few rows are excused."""
    ranks = _ranks(pair)
    if len(pair) < MIN_ROWS or _squared_correlation(ranks) < (1 - 4 * EXCUSED) ** 2:
        return False
    # Many rows at one point, such as (0, 0), would agree for no reason.
    ranks = np.unique(ranks, axis=0)
    for _ in range(2):  # the first to go had displaced the ranks of others
        a, b = unit_columns(ranks).T
        worst = np.argsort(np.abs(a - np.sign(a @ b) * b))
        ranks = _ranks(ranks[worst[: round((1 - EXCUSED / 2) * len(a))]])
    return len(ranks) >= MIN_ROWS and _squared_correlation(ranks) >= LEAKS_IN_MOST


def _by_level(kind: Kind, levels: Indices, y: Vector) -> bool:
    """Tell whether a row's level gives its class, its number or a band of numbers."""
    Y = kind.columns(y)
    if len(y) < max(MIN_ROWS, 4 * levels.max()):
        return bool(shares_by(levels, Y).mean() >= LEAKS)
    enough = NAMES_THE_CLASS if kind.classes else LEAKS
    return bool(shares_by(levels, Y).mean() >= enough) or (
        not kind.classes and _are_bands(levels, y)
    )


def _are_bands(levels: Indices, y: Vector) -> bool:
    """Tell whether the levels were made by cutting up the target, as grades are.

    Levels with very different means do not overlap either, but they leave a gap.
    """
    order = np.argsort(y)
    cuts, y = np.flatnonzero(np.diff(levels[order])), y[order]
    if len(cuts) != levels.max() or (y[cuts] == y[cuts + 1]).any():
        return False
    if _expected_overlap(y, cuts) < MISSING_OVERLAP:
        return False
    spans = y[2 * NEAR_A_CUT :] - y[: -2 * NEAR_A_CUT]
    at_cuts = spans[np.clip(cuts - NEAR_A_CUT, 0, len(spans) - 1)]
    is_inside = np.minimum(cuts, len(y) - cuts) >= 2 * NEAR_A_CUT
    return bool((is_inside & (at_cuts < 2 * np.median(spans))).any())


def _expected_overlap(y: Vector, cuts: Indices) -> float:
    """Count the rows that would lie beyond a cut, if each level were Gaussian."""
    parts, edges = np.split(y, cuts + 1), (y[cuts] + y[cuts + 1]) / 2
    sides = [*zip(parts, edges, strict=False), *zip(parts[1:], edges, strict=True)]
    return sum(
        len(part) * float(ndtr(-abs(edge - part.mean()) / part.std()))
        for part, edge in sides
        if part.std()
    )


def _squared_correlation(pair: Matrix) -> float:
    a, b = unit_columns(pair).T
    return float(a @ b) ** 2


def _ranks(M: Matrix) -> Matrix:
    return pd.DataFrame(M).rank().to_numpy()


def parts_of_target(coef: Vector, X: Matrix, y: Vector) -> Indices:
    """If a linear fit leaves next to nothing, list the columns that it leans on."""
    n, d = X.shape
    noise = np.var(y - X @ coef) * n / max(n - d - 1, 1)
    if noise > NEXT_TO_NOTHING * y.var():
        return np.arange(0)
    parts = coef**2 * X.var(axis=0)
    return np.flatnonzero(parts > max(100 * noise, 1e-12 * y.var()))


def factors_of_target(X: Matrix, y: Vector) -> Indices:
    """List the columns, if any, of which the target is a product or a ratio."""
    step = len(y) // SAMPLE_ROWS + 1
    X, y = X[::step], y[::step]
    positive = np.flatnonzero((X > 0).all(axis=0))
    if y.min() <= 0 or not 0 < 4 * len(positive) < len(y):
        return np.arange(0)
    logs, target = unit_columns(np.log(X[:, positive])), np.log(y)
    coef = np.linalg.lstsq(logs, target)[0].astype(float)
    return np.asarray(positive[parts_of_target(coef, logs, target)])
