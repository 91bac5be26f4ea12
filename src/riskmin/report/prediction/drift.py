"""Following a level through time, to dates that may lie between or beyond its own.

The level is a straight line plus a Gaussian process, seen through independent noise.
No one kind of process is chosen: each counts by its restricted likelihood, so that
doubt about the kind widens the interval.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.linalg import null_space
from scipy.special import softmax

from riskmin.inputs.arrays import Array, Mask, Matrix, Vector

# A longer series gives its latest dates, and as many again spread over the rest.
RECENT_DATES = 120
# The steps over which a shock fades, and the cycles over which a season does.
MEMORIES, SEASON_MEMORY = (1, 4, 16), 4
# A random walk often passes for shocks that fade, whose intervals would be too narrow.
# So it starts with as much belief as all of those.
BELIEF_IN_A_WALK = len(MEMORIES)
# The variance of a process, in its strongest direction, over that of the noise.
STRENGTHS = np.geomspace(0.1, 1e10, 23)
NEGLIGIBLE = 1e-4
BATCH = 5000

Covariance = Callable[[Matrix], Matrix]


def follow(
    times: Vector, values: Matrix, new: Vector, periods: Sequence[float]
) -> tuple[Matrix, Vector]:
    """Return the mean of each column at the new times, and the first's variance.

    ``times`` are distinct and rising. ``periods`` are those of any seasons.
    """
    step, unrest = np.median(np.diff(times)), _unrest(values[:, 0])
    older = np.linspace(0, max(len(times) - RECENT_DATES, 0), RECENT_DATES).astype(int)
    kept = np.union1d(older, np.arange(len(times))[-RECENT_DATES:])
    times, new = (times[kept] - times[-1]) / step, (new - times[-1]) / step
    values = values[kept]

    # Only contrasts that are blind to a straight line can tell of the process.
    contrasts = null_space(_line(times).T)
    processes = [
        _Process(covariance, times, values, contrasts)
        for covariance in _covariances(-times[0], [p / step for p in periods])
    ]
    evidence = np.array([each.log_likelihoods for each in processes])
    evidence[0] += np.log(BELIEF_IN_A_WALK)
    shares = softmax(evidence)
    shares[shares < NEGLIGIBLE] = 0
    shares /= shares.sum()

    def average(batch: Vector) -> tuple[Matrix, Vector]:
        found = [
            each.predict(batch, own > 0)
            for each, own in zip(processes, shares, strict=True)
            if own.any()
        ]
        means, variances = map(np.concatenate, zip(*found, strict=True))
        mean = np.tensordot(shares[shares > 0], means, 1)
        return mean, shares[shares > 0] @ (variances + (means - mean)[..., 0] ** 2)

    parts = map(average, np.array_split(new, len(new) // BATCH + 1))
    means, variances = map(np.concatenate, zip(*parts, strict=True))
    return means, variances * unrest


def _unrest(values: Vector) -> float:
    """Say by what factor the latest third of a series varies more than the whole."""
    bends = np.diff(values, 2) ** 2
    latest = bends[-max(len(bends) // 3, 1) :]
    return max(float(latest.mean() / bends.mean()), 1) if bends.any() else 1


def _covariances(span: float, periods: Sequence[float]) -> list[Covariance]:
    """List the kinds of process, a walk first, by the steps between two times.

    One that wanders has no covariance. But these give the right variance to any sum
    that is blind to a straight line, which is all that is needed.
    """

    def fading(memory: float, lags: Matrix) -> Matrix:
        return np.exp(-lags / memory)

    def changing_season(period: float, lags: Matrix) -> Matrix:
        same_phase = np.cos(np.pi * lags / period) ** 40
        return np.asarray(same_phase * fading(SEASON_MEMORY * period, lags))

    return [
        lambda lags: -lags,  # the level wanders
        *(partial(fading, memory) for memory in MEMORIES),
        *(partial(changing_season, period) for period in periods),
        lambda lags: lags**3,  # the slope wanders
        lambda lags: lags**3 / span**2 - lags / 10,  # both wander
        lambda lags: np.exp(-((lags / span) ** 2)),  # a smooth curve, such as growth
    ]


def _line(times: Vector) -> Matrix:
    return np.column_stack([np.ones(len(times)), times])


class _Process:
    """One kind of process at every strength, in the basis that makes it diagonal."""

    def __init__(
        self, covariance: Covariance, times: Vector, values: Matrix, contrasts: Matrix
    ) -> None:
        self._covariance, self._times, self._values = covariance, times, values
        self._among = self._with(times)
        sizes, vectors = np.linalg.eigh(contrasts.T @ self._among @ contrasts)
        self._basis = contrasts @ vectors
        self._strengths = STRENGTHS / sizes.max()
        self._variances = 1 + np.outer(self._strengths, np.maximum(sizes, 0))
        self._seen = self._basis.T @ values
        squares = self._variances**-1 @ self._seen**2
        self._noises = np.maximum(squares / len(sizes), np.finfo(float).tiny)
        misfit = np.log(self._variances).sum(axis=1)
        self.log_likelihoods = -(misfit + len(sizes) * np.log(self._noises).mean(1)) / 2

    def _with(self, others: Vector) -> Matrix:
        return self._covariance(np.abs(self._times[:, np.newaxis] - others))

    def predict(self, new: Vector, chosen: Mask) -> tuple[Array, Matrix]:
        """Return means and variances at the new times, for each strength chosen."""
        # Start from the fitted line, and correct its error by what the contrasts show.
        on_line = (_line(new) @ np.linalg.pinv(_line(self._times))).T
        across = self._with(new)
        rest = across - self._among @ on_line
        own = self._covariance(np.zeros((1, 1)))[0] - np.sum(
            on_line * (across + rest), 0
        )
        links = self._basis.T @ rest
        strengths = self._strengths[chosen, np.newaxis]
        gains = strengths / self._variances[chosen]
        means = on_line.T @ self._values + links.T @ (
            gains[..., np.newaxis] * self._seen
        )
        process = strengths * np.maximum(own - gains @ links**2, 0)
        return means, self._noises[chosen, :1] * (1 + np.sum(on_line**2, 0) + process)
