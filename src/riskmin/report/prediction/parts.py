"""Taking a series apart: into its columns, its seasons, and the rest."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import median_filter
from scipy.special import boxcox, inv_boxcox

from riskmin.inputs.arrays import Array, Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import VANISHED, means_by
from riskmin.report.analysis.kinds import LARGEST_LOG_MEAN
from riskmin.report.analysis.results import Analysis
from riskmin.report.analysis.seasons import MAX_WAVES
from riskmin.report.prediction.outlook import best_guesses
from riskmin.report.table.prepared import Timeline

# The gain in log-likelihood for which a target is forecast by its root or logarithm.
CONVINCING = 5
# A row is wild if it leaves its neighbours by this many of the larger usual steps.
WILD, ROUNDS = 8, 6


@dataclass(frozen=True, eq=False)
class Scale:
    """Box and Cox's power of (target + offset). The power 0 is the logarithm.

    ``floors`` is given if the columns take the same power. It holds the least value to
    which each is raised first, and 0 for one that stays as it is.
    """

    power: float = 1.0
    offset: float = 0.0
    floors: Vector | None = None

    def columns(self, X: Matrix) -> Matrix:
        """Put columns on this scale."""
        if self.floors is None:
            return X
        powers = boxcox(np.maximum(X, self.floors), self.power)
        return np.where(self.floors > 0, powers, X)

    def apply(self, y: Vector) -> Vector:
        """Put targets on this scale."""
        return y if self.power == 1 else np.asarray(boxcox(y + self.offset, self.power))

    def undo(self, values: Array) -> Array:
        """Take values on this scale back to the target's."""
        if self.power == 1:
            return values
        limits = (-1 / self.power, None) if self.power else (None, LARGEST_LOG_MEAN)
        return np.asarray(inv_boxcox(values.clip(*limits), self.power) - self.offset)


@dataclass(frozen=True, eq=False)
class Parts:
    """The target, taken apart.

    Attributes
    ----------
    scale : Scale
        On which the parts add up.
    weights : ndarray of shape (d, k)
        Of the columns. If those are too many, d is 0 and the best model stands in.
    covariance : ndarray of shape (d, d)
        Of the weights.
    periods : list of float
        The lengths of the seasons.
    waves : ndarray with k columns
        The weights of their waves.
    rest : ndarray of shape (n, k)
        What is left: the trend, each group's level and the noise.
    misfit : float
        Minus the log-likelihood, up to a constant.
    doubt : float
        The factor by which having to estimate the weights raises a variance.
    """

    scale: Scale
    weights: Matrix
    covariance: Matrix
    periods: list[float]
    waves: Matrix
    rest: Matrix
    misfit: float
    doubt: float

    def of_columns(self, analysis: Analysis, X: Matrix) -> Matrix:
        """Return what the columns add to each of these rows."""
        return _start(analysis, X) + self._columns(X) @ self.weights

    def beyond_the_range(self, analysis: Analysis, X: Matrix) -> Vector:
        """Return the variance that the weights add where columns leave their range."""
        inside = X.clip(analysis.X.min(axis=0), analysis.X.max(axis=0))
        excess = self._columns(X) - self._columns(inside)
        return np.asarray(np.sum(excess @ self.covariance * excess, axis=1))

    def _columns(self, X: Matrix) -> Matrix:
        return self.scale.columns(X)[:, : len(self.weights)]

    def of_season(self, times: Vector) -> Matrix:
        """Return what the seasons add at these times."""
        return _waves(times, self.periods) @ self.waves


def _start(analysis: Analysis, X: Matrix) -> Matrix:
    """Return what the best model adds: its probabilities, or all of a wide table."""
    if analysis.kind.classes:
        return np.exp(best_guesses(analysis, X))
    return _is_wide(analysis) * best_guesses(analysis, X)[:, np.newaxis]


def _is_wide(analysis: Analysis) -> bool:
    return 3 * len(analysis.X.T) > len(analysis.y)


def _waves(times: Vector, periods: list[float]) -> Matrix:
    rates = np.outer(np.arange(1, MAX_WAVES + 1), 2 * np.pi / np.array(periods))
    angles = np.outer(times, rates)
    return np.column_stack([np.ones(len(times)), np.sin(angles), np.cos(angles)])


def take_apart(analysis: Analysis, timeline: Timeline, key: Indices) -> Parts:
    """Take the target apart, on the scale on which its noise is steadiest."""
    y, plain = analysis.y, _fit_parts(analysis, timeline, key, Scale())
    if analysis.kind.classes or y.min() < 0 or _is_wide(analysis):
        return plain
    offset = 0.0 if y.min() > 0 else float(y[y > 0].min()) / 2
    scales = [Scale(0.5, offset), Scale(0, offset)]
    if (least := analysis.X.min(axis=0)).max() > 0:  # they may grow as the target does
        scales.append(Scale(0, offset, np.maximum(least / 10, 0)))
    curved = [_fit_parts(analysis, timeline, key, scale) for scale in scales]

    def misfit(parts: Parts) -> float:
        return parts.misfit + (1 - parts.scale.power) * float(np.log(y + offset).sum())

    best = min(curved, key=misfit)
    return best if misfit(best) + CONVINCING < plain.misfit else plain


def _fit_parts(
    analysis: Analysis, timeline: Timeline, key: Indices, scale: Scale
) -> Parts:
    """Find the weights, as for the effects, from what each row adds to its past."""
    y, structure = analysis.y, analysis.structure
    sizes = np.ones((1, 1))
    if series := structure.series:  # noise that compounds is steady on the log scale
        series = replace(series, swell=scale.power * series.swell)
        structure = replace(structure, series=series)
        sizes = series.sizes[series.has_past]
    if classes := analysis.kind.classes:
        Y = 1.0 * (y[:, np.newaxis] == np.arange(classes))
    else:
        Y = scale.apply(y)[:, np.newaxis]
    Y = Y - _start(analysis, analysis.X)
    X = scale.columns(analysis.X)[:, : 0 if _is_wide(analysis) else None]
    seasons = [each for each in structure.seasons if each.period in timeline.cycles]
    S = np.hstack([X[:, :0], *(each.columns for each in seasons)])
    # The controls hold the seasons again, which must not take half of their weights.
    others = replace(structure, seasons=tuple(set(structure.seasons) - set(seasons)))
    D = np.hstack([X, S, others.controls(analysis.X)])
    scales = np.where(D.std(axis=0) > 0, D.std(axis=0), 1)
    A = structure.whitened(np.column_stack([(D - D.mean(0)) / scales, np.ones(len(D))]))
    inverse, d, k = np.linalg.pinv(A, VANISHED), X.shape[1], X.shape[1] + S.shape[1]

    order = np.lexsort((timeline.ranks, key))
    for _ in range(ROUNDS):  # a typing error must not pass for a change of level
        steps = structure.whitened(Y)
        solution = inverse @ steps
        weights = solution[:k] / scales[:k, np.newaxis]
        rest = Y - D[:, :k] @ weights
        if classes or analysis.tied or not (spikes := _spikes(rest[order, 0])).any():
            break
        Y[order, 0] -= spikes

    length = float(np.ptp(timeline.times))
    periods = [length / float(np.ptp(timeline.cycles[str(s.period)])) for s in seasons]
    waves = _waves(timeline.times, periods)
    season = means_by(timeline.ranks, S @ weights[d:])
    noise = steps - A @ solution
    variance = np.sum(noise**2) / max(len(A) - len(A.T), 1)
    # The level is followed as if its noise were steady, so a swell counts as misfit.
    squares = np.sum((sizes * noise) ** 2) + np.finfo(float).tiny
    unscaled = inverse[:d] / scales[:d, np.newaxis]
    return Parts(
        scale=scale,
        weights=weights[:d],
        covariance=variance * (unscaled @ unscaled.T),
        periods=periods,
        waves=np.linalg.lstsq(waves, season, rcond=VANISHED)[0].astype(float),
        rest=rest,
        misfit=len(y) / 2 * np.log(squares),
        doubt=(len(y) + k) / max(len(y) - k, 1),
    )


def _spikes(values: Vector) -> Vector:
    """Return how far each wild value stands from its neighbours; 0 for the others."""
    distances = values - median_filter(values, 5, mode="mirror")
    usual = np.quantile(np.abs(np.diff(values)), 0.9)
    return np.where(np.abs(distances) > WILD * usual, distances, 0)
