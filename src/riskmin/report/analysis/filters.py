"""Choosing the filter that leaves the noise of a series with no persistence.

It has two stages. An autoregression removes what the last few rows explain. A running
mean then removes a slow drift, which under much noise no few rows reveal.

Too weak a filter would leave false relations, and too strong a one only costs some
precision. So both stages take more than the best estimate.
"""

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
from riskmin.report.analysis.structure import (
    Series,
    Structure,
    earlier_rows,
    is_time,
    without_running_mean,
)

# How many standard errors of persistence are removed beyond the estimate.
GENEROSITY = 1.5
# Thirteen lags span a year of months, and the month before it.
MAX_ORDER, ROWS_PER_LAG = 13, 5
MIN_ROWS, AMPLE_ROWS = 10, 5000
ROUNDS = 3
GAINS, MAX_GAIN = 12, 0.6


def with_filter(series: Series, grouped: Structure, X: Matrix, Y: Matrix) -> Series:
    """Give a series the autoregression and the running mean that suit its noise."""
    series = replace(series, carries=(1.0,))
    # The weights and the filter each need the other, so they are improved in turn.
    for _ in range(ROUNDS):
        R = _noise(replace(grouped, series=series), X, Y)
        series = replace(series, carries=_carries(R, series.previous))
        if len(series.carries) == 1:  # differences were near enough
            break
    if series.wanders:  # its changes are used, and they have no drift left
        return series
    return replace(series, gain=_gain(replace(grouped, series=series), X, Y))


def _noise(structure: Structure, X: Matrix, Y: Matrix) -> Matrix:
    """Return the target less its trend and what the columns explain.

    A fit to the levels of wandering series would soak up their persistence, so the
    weights come from their changes.
    """
    assert structure.timeline is not None
    levels = unit_columns(
        np.column_stack([structure.controls(X), structure.timeline.ranks])
    )
    R = unit_columns(tame(Y))
    if 2 * X.shape[1] < len(X):
        Z = np.hstack([unit_columns(X), levels])
        steps, rises = map(structure.filtered, (Z, R))
        # A column that rises evenly, as time does, is left to the fit of levels.
        uneven = steps.std(axis=0) > VANISHED * np.abs(steps).max(axis=0)
        steps = steps[:, uneven] - steps[:, uneven].mean(axis=0)
        R = R - Z[:, uneven] @ np.linalg.lstsq(steps, rises, rcond=VANISHED)[0]
    return unexplained(R, orthonormal_basis(levels))


def _carries(R: Matrix, previous: Indices) -> tuple[float, ...]:
    """Fit an autoregression to the noise or, if that may wander, to its changes."""
    carries = _autoregression(R, previous, least_order=1)
    if carries.sum() < 1 - VANISHED:
        return tuple(carries.tolist())
    has_past = previous >= 0
    changes = R - R[previous]
    changes -= changes[has_past].mean(axis=0)
    links = np.where(has_past & has_past[previous], previous, -1)
    rest = _autoregression(changes, links, least_order=0)
    # Filtering twice multiplies the filters' polynomials.
    return tuple((-np.convolve([1, -1], np.append(1, -rest))[1:]).tolist())


def _autoregression(R: Matrix, previous: Indices, least_order: int) -> Vector:
    """Regress each row on its predecessors, as many as BIC chooses.

    The sum ρ of the coefficients says how long a shock lasts. It is raised by its
    bias, about (2 + 4ρ)/T for one lag of series of length T, and then generously.
    """
    length = len(R) / np.sum(previous < 0)
    most = int(np.clip(length // ROWS_PER_LAG, 1, MAX_ORDER))
    now, past = _lagged(R, previous, most)
    if len(now) < MIN_ROWS or not now.any():
        return np.ones(least_order)
    # The last column of this triangle holds the residuals of every order at once.
    triangle = np.asarray(np.linalg.qr(np.column_stack([past, now]), mode="r"))
    unfitted = triangle[:, -1] ** 2
    errors = np.cumsum(unfitted[::-1])[::-1] / (now @ now) + VANISHED**2
    bic = len(now) * np.log(errors) + np.arange(len(errors)) * np.log(len(now))
    order = least_order + int(np.argmin(bic[least_order:]))
    if not order:
        return np.empty(0)

    now, past = _lagged(R, previous, order)
    inverse = np.linalg.pinv(past.T @ past, hermitian=True)
    carries = inverse @ (past.T @ now)
    rho, direction = float(carries.sum()), inverse.sum(axis=1)
    if direction.sum() <= 0:
        return np.ones(least_order)
    stderr = np.sqrt(np.mean((now - past @ carries) ** 2) * direction.sum())
    mean_lag = float(1 + np.arange(order) @ carries)
    bias = (2 + 4 * max(rho, 0)) / length * max(mean_lag, 0)
    raised = min(rho + bias + GENEROSITY * stderr, 1)
    # Of all coefficients with that sum, these fit best.
    return np.asarray(carries + (raised - rho) * direction / direction.sum())


def _lagged(R: Matrix, previous: Indices, order: int) -> tuple[Vector, Matrix]:
    """Return the values that have so many predecessors, and those in a row for each."""
    earlier = earlier_rows(previous, order)
    rows = np.flatnonzero(earlier[-1] >= 0)
    rows = rows[:: len(rows) // (10 * AMPLE_ROWS) + 1]
    return R[rows].ravel(), np.column_stack([R[k[rows]].ravel() for k in earlier])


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
    R = unexplained(series.changes(unit_columns(tame(Y)))[rows], basis)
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
    slack = 0 if is_time(X, series.timeline) else GENEROSITY**2
    return float(gains[deviances <= deviances.min() + slack].max())
