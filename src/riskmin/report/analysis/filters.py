"""Choosing the filter that leaves the noise of a series with no persistence.

It has two stages. An autoregression removes what the last few rows explain. A running
mean then removes a slow drift, which under much noise no few rows reveal.

Too weak a filter would leave false relations, and too strong a one only costs some
power. So both stages take more than the best estimate.
"""

from dataclasses import replace

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    blocks_of,
    means_by,
    orthonormal_basis,
    some_rows,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.lags import own_past
from riskmin.report.analysis.past import (
    Series,
    earlier_rows,
    is_time,
    shortfall,
    without_running_mean,
)
from riskmin.report.analysis.structure import Structure
from riskmin.report.analysis.trends import shows_a_trend

# The most standard errors of persistence that are removed beyond the estimate.
GENEROSITY = 1.5
# The 2.5% point of Dickey and Fuller's test with a trend is about −(a + b/rows).
UNIT_ROOT = 3.66, 7.3
# A running mean is plausible if its deviance is within this of the least. It has less
# benefit of the doubt if the last row explains nothing.
PLAUSIBLE, PLAUSIBLE_ALONE = 1.0, 0.4
# A share of the last row below this, and below so many standard errors, is dropped.
NEGLIGIBLE, NEGLIGIBLE_ERRORS = 0.25, 2.5
# Thirteen lags span a year of months, and the month before it.
MAX_ORDER, ROWS_PER_LAG = 13, 5
MIN_ROWS, AMPLE_ROWS = 10, 5000
ROUNDS = 3
LEAST_SWELL = 2
GAINS, MAX_GAIN = 12, 0.6


def with_filter(series: Series, grouped: Structure, X: Matrix, Y: Matrix) -> Series:
    """Give a series the autoregression and the running mean that suit its noise."""
    previous = series.previous
    if series.timeline.name is None:  # each block of the table has a past of its own
        blocks = blocks_of(np.hstack([X, grouped.controls(X)]))
        previous = np.where(blocks[previous] == blocks, previous, -1)
    if lags := tuple(np.flatnonzero(own_past(X, Y, previous)).tolist()):
        R = _noise(replace(grouped, series=series), X, Y)
        carries = _carries(R, series.previous, trend_on_trial=False)
        return replace(series, lags=lags, carries=carries if any(carries) else ())
    series = _with_carries(series, grouped, X, Y)
    if not (series.wanders and is_time(X, series.timeline)):
        return _with_running_mean(series, grouped, X, Y)
    # Steady growth has persistent changes, and filtering those would remove it.
    # That is only worth doing to protect some other column.
    is_growth = X.shape[1] == 1 and series.carries[0] > 1
    return replace(series, carries=(1.0,)) if is_growth else series


def _with_carries(series: Series, grouped: Structure, X: Matrix, Y: Matrix) -> Series:
    series, on_trial = replace(series, carries=(1.0,)), is_time(X, series.timeline)
    if not on_trial:
        series = replace(series, swell=_swell(replace(grouped, series=series), X, Y))
    # The weights and the filter each need the other, so they are improved in turn.
    for _ in range(ROUNDS):
        R = _noise(replace(grouped, series=series), X, Y)
        series = replace(series, carries=_carries(R, series.previous, on_trial))
        if len(series.carries) == 1:  # differences were near enough
            break
    return series


def _with_running_mean(
    series: Series, grouped: Structure, X: Matrix, Y: Matrix
) -> Series:
    """Choose the gain, and drop the trend if steady noise and columns show none."""

    def with_gain(series: Series) -> Series:
        return replace(series, gain=_gain(replace(grouped, series=series), X, Y))

    sloped = with_gain(series)
    needs_slope = (
        is_time(X, series.timeline)
        or any(series.carries)
        or shows_a_trend(replace(grouped, series=sloped), X, Y)
    )
    return sloped if needs_slope else with_gain(replace(series, slopes=False))


def with_shared_filter(
    series: Series, grouped: Structure, X: Matrix, Y: Matrix
) -> Series:
    """Give many series the filter that suits their mean, where shared shocks show."""
    ranks = series.timeline.ranks
    times = np.arange(ranks.max() + 1)
    seasons = [replace(s, columns=means_by(ranks, s.columns)) for s in grouped.seasons]
    mean = with_filter(
        Series(replace(series.timeline, ranks=times), np.zeros_like(times)),
        replace(Structure.of_rows(len(times)), seasons=tuple(seasons)),
        means_by(ranks, X),
        means_by(ranks, Y),
    )
    return replace(series, carries=mean.carries, gain=mean.gain)


def _noise(structure: Structure, X: Matrix, Y: Matrix) -> Matrix:
    """Return the target less its trend and what the columns explain.

    A fit to the levels of wandering series would soak up their persistence, so the
    weights come from their changes.
    """
    series = structure.series
    assert series is not None
    levels = unit_columns(
        np.column_stack([structure.controls(X), series.timeline.ranks])
    )
    R = unit_columns(series.tamed(Y))
    if 2 * X.shape[1] < len(X):
        Z = np.hstack([unit_columns(X), levels])
        steps, rises = map(structure.filtered, (Z, R))
        # A column that rises evenly, as time does, is left to the fit of levels.
        uneven = steps.std(axis=0) > VANISHED * np.abs(steps).max(axis=0)
        steps = steps[:, uneven] - steps[:, uneven].mean(axis=0)
        R = R - Z[:, uneven] @ np.linalg.lstsq(steps, rises, rcond=VANISHED)[0]
    trends = np.column_stack([np.ones(len(X)), levels]) / series.sizes
    return unexplained(R / series.sizes, orthonormal_basis(trends))


def _carries(R: Matrix, previous: Indices, trend_on_trial: bool) -> tuple[float, ...]:
    """Fit an autoregression to the noise or, if that may wander, to its changes.

    Mistaking a random walk for steady noise makes a trend of it. So if a trend is the
    question, the noise counts as wandering until a test shows that it does not.
    """
    carries, distance = _autoregression(R, previous, least_order=1)
    steady = carries.sum() < 1 - VANISHED
    if steady and trend_on_trial:
        # Lags that were chosen for their fit can flatter the test, so one must do too.
        distance = min(distance, _autoregression(R, previous, 1, most_order=1)[1])
        steady = distance > UNIT_ROOT[0] + UNIT_ROOT[1] / len(R)
    elif np.abs(carries).sum() < min(NEGLIGIBLE, NEGLIGIBLE_ERRORS / len(R) ** 0.5):
        return (0.0,)  # any faint drift is better left whole to the running mean
    if steady:
        return tuple(carries.tolist())
    has_past = previous >= 0
    changes = R - R[previous]
    changes -= changes[has_past].mean(axis=0)
    links = np.where(has_past & has_past[previous], previous, -1)
    rest, _ = _autoregression(changes, links, least_order=0)
    # Filtering twice multiplies the filters' polynomials.
    return tuple((-np.convolve([1, -1], np.append(1, -rest))[1:]).tolist())


def _autoregression(
    R: Matrix, previous: Indices, least_order: int, most_order: int = MAX_ORDER
) -> tuple[Vector, float]:
    """Regress each row on its predecessors. Also return (1 − ρ)/(its standard error).

    The sum ρ of the coefficients says how long a shock lasts. It is raised by its
    bias, about (2 + 4ρ)/T for one lag of series of length T. It is raised again for
    being unsure, as Student's t widens an interval: the more, the nearer it is to 1.
    """
    length = len(R) / np.sum(previous < 0)
    most = int(np.clip(length // ROWS_PER_LAG, 1, most_order))
    now, past = _lagged(R, previous, most)
    if len(now) < MIN_ROWS or not now.any():
        return np.ones(least_order), 0.0
    if not (lags := _choose_lags(now, past, least_order)):
        return np.empty(0), 0.0

    now, past = _lagged(R, previous, lags[-1] + 1)
    past = past[:, lags]
    inverse = np.linalg.pinv(past.T @ past, hermitian=True)
    carries = inverse @ (past.T @ now)
    rho, direction = float(carries.sum()), inverse.sum(axis=1)
    if direction.sum() <= 0:
        return np.ones(least_order), 0.0
    stderr = np.sqrt(np.mean((now - past @ carries) ** 2) * direction.sum())
    mean_lag = float(1 + np.array(lags) @ carries)
    bias = shortfall(rho, length) * max(mean_lag, 0)
    doubt = min(GENEROSITY, 4 * stderr / max(1 - rho - bias, VANISHED))
    raised = min(rho + bias + doubt * stderr, 1)
    # Of all coefficients with that sum, these fit best.
    carries += (raised - rho) * direction / direction.sum()
    return np.bincount(lags, carries).astype(float), (1 - rho) / max(stderr, VANISHED)


def _choose_lags(now: Vector, past: Matrix, least_order: int) -> list[int]:
    """Choose columns of ``past`` by BIC: the first few, or the first and a season's."""
    n, most = past.shape
    triangle = np.asarray(np.linalg.qr(np.column_stack([past, now]), mode="r"))
    target = triangle[:, -1] / np.linalg.norm(now)

    def bic(lags: list[int]) -> float:
        A, is_season = triangle[:, lags], lags != list(range(len(lags)))
        carries = np.linalg.lstsq(A, target)[0]
        if is_season and carries[1] <= 0:  # a season resembles the last one
            return np.inf
        misfit = np.sum((target - A @ carries) ** 2) + VANISHED**2
        # Picking the season's length costs as much as one more parameter.
        return float(n * np.log(misfit) + (len(lags) + is_season) * np.log(n))

    choices = [list(range(order)) for order in range(least_order, most + 1)]
    for last in range(3, most):
        choices += [[0, last], [0, last - 1, last]]
    return min(choices, key=bic)


def _lagged(R: Matrix, previous: Indices, order: int) -> tuple[Vector, Matrix]:
    """Return the values that have so many predecessors, and those in a row for each."""
    earlier = earlier_rows(previous, order)
    rows = np.flatnonzero(earlier[-1] >= 0)
    rows = rows[:: len(rows) // (10 * AMPLE_ROWS) + 1]
    return R[rows].ravel(), np.column_stack([R[k[rows]].ravel() for k in earlier])


def _swell(structure: Structure, X: Matrix, Y: Matrix) -> float:
    """Measure by how much the noise grows, as it does with anything that compounds.

    Left alone, the last few rows would decide everything.
    """
    series = structure.series
    assert series is not None
    if 2 * len(np.unique(some_rows(Y))) < len(some_rows(Y)):
        return 0.0
    changes = series.changes(_noise(structure, X, Y))[:, 0]
    later = series.has_past & series.has_past[series.previous] & (series.previous >= 0)
    # Differences are rid of any drift, which a size must not be measured from.
    sizes = np.abs(changes - changes[series.previous])[later]
    times = series.timeline.ranks[later] / series.timeline.ranks.max()
    if len(sizes) < MIN_ROWS or not (usual := np.median(sizes)) or not times.std():
        return 0.0
    logs = np.log(sizes + usual / 20)
    slope, level = np.polyfit(times, logs, 1)
    stderr = np.std(logs - slope * times - level) / times.std() / len(sizes) ** 0.5
    return float(slope) if abs(slope) > max(np.log(LEAST_SWELL), 3 * stderr) else 0.0


def _gain(structure: Structure, X: Matrix, Y: Matrix) -> float:
    """Choose the quickest running mean that the data do not speak against.

    A drifting column can soak up a drift in the noise, which the residuals then hide.
    The restricted likelihood allows for that, by its determinant.
    """
    series = structure.series
    assert series is not None
    rows = series.order[series.has_past[series.order]][-AMPLE_ROWS:]
    follows = series.previous[rows[1:]] == rows[:-1]
    columns = [structure.controls(X), X][: 1 + (2 * X.shape[1] < len(rows))]
    D = np.column_stack([np.ones(len(X)), unit_columns(np.hstack(columns))])
    basis = orthonormal_basis(series.changes(D)[rows])
    R = unexplained(series.changes(unit_columns(series.tamed(Y)))[rows], basis)
    if not R.any():
        return 0.0

    def deviance(gain: float) -> float:
        A, r = (without_running_mean(M, follows, gain) for M in (basis, R))
        gram = A.T @ A
        rest = r - A @ np.linalg.solve(gram, A.T @ r)
        misfit = (len(A) - len(gram)) * np.log(np.sum(rest**2))
        return float(misfit + np.linalg.slogdet(gram)[1])

    gains = np.append(0, np.geomspace(1 / len(rows), MAX_GAIN, GAINS))
    deviances = np.array([deviance(gain) for gain in gains])
    # Given the benefit of the doubt, any trend that is on trial would pass for a drift.
    slack = PLAUSIBLE if any(series.carries) else PLAUSIBLE_ALONE
    slack *= not is_time(X, series.timeline)
    return float(gains[deviances <= deviances.min() + slack].max())
