"""Rows in time, and what each adds to its past."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_banded

from riskmin.inputs.arrays import Indices, Mask, Matrix
from riskmin.report.analysis.columnwise import VANISHED, bends, tame, unit_columns
from riskmin.report.table.prepared import Timeline

# A running mean that needs more gain than this is following a level that wanders.
SLOW_GAIN = 0.1
ROUNDING = 1e-12
# The share of a column that may differ from time, as months differ in length.
NEARLY_TIME = 1e-4


def earlier_rows(previous: Indices, lags: int) -> list[Indices]:
    """Find the rows 1, 2, … steps before each row; −1 if there is none."""
    found = [np.arange(len(previous))]
    for _ in range(lags):
        found.append(np.where(found[-1] >= 0, previous[found[-1]], -1))
    return found[1:]


def shortfall(rho: float, length: float) -> float:
    """Say by how much a fit with a trend underestimates the share of the last row."""
    return (2 + 4 * max(rho, 0)) / length


def without_running_mean(M: Matrix, follows: Mask, gain: float) -> Matrix:
    """Subtract from each row the exponentially weighted mean of those above it.

    What is left obeys eₜ − (1 − gain)·eₜ₋₁ = mₜ − mₜ₋₁. ``follows`` tells, from the
    second row on, whether a row continues the series of the one above.
    """
    steps = M.copy()
    steps[1:] -= follows[:, np.newaxis] * M[:-1]
    bands = np.array([np.ones(len(M)), np.append((gain - 1) * follows, 0)])
    return np.asarray(solve_banded((1, 0), bands, steps))


def is_time(X: Matrix, timeline: Timeline) -> bool:
    """Tell whether one of the columns is time itself, or counts its steps.

    To rise whenever time does is not enough: so do a population and a price index.
    """
    ranks = timeline.ranks
    clocks = np.column_stack([ranks, *(t[ranks] for t in timeline.cycles.values())])
    correlations = unit_columns(clocks).T @ unit_columns(X)
    return timeline.fitted or bool((correlations**2 > 1 - NEARLY_TIME).any())


def trend_line(X: Matrix, timeline: Timeline) -> Matrix:
    """Return time as a column to hold fixed; or none, if it is on trial itself."""
    if is_time(X, timeline):
        return np.empty((len(X), 0))
    return np.asarray(timeline.ranks[:, np.newaxis] / timeline.ranks.max())


@dataclass(frozen=True, eq=False)
class Series:
    """Rows in time, each resembling its predecessors.

    Attributes
    ----------
    timeline : Timeline
        Their times.
    key : ndarray of shape (n,)
        Which series each row belongs to, if several share those times.
    correlation : float
        That of each residual with its predecessor's.
    carries : tuple of float
        The shares of the rows 1, 2, … steps back that are subtracted from each row.
    swell : float
        The log of the factor by which the noise grows, from the first time to the last.
    gain : float
        The newest row's weight in the running mean that is subtracted after that.
    lags : tuple of int
        The columns that hold the target's own past.
    slopes, bends : bool
        Whether a trend is allowed for, and whether it is a cubic and not a line.
    """

    timeline: Timeline
    key: Indices
    correlation: float = 0.0
    carries: tuple[float, ...] = ()
    swell: float = 0.0
    gain: float = 0.0
    lags: tuple[int, ...] = ()
    slopes: bool = True
    bends: bool = False

    @cached_property
    def order(self) -> Indices:
        """The rows of one series after another, each from its start."""
        return np.lexsort((self.timeline.ranks, self.key))

    @cached_property
    def previous(self) -> Indices:
        """The position of each row's predecessor, or −1 if it has none."""
        now, before = self.order[1:], self.order[:-1]
        previous = np.full(len(self.key), -1)
        previous[now] = np.where(self.key[now] == self.key[before], before, -1)
        return previous

    @cached_property
    def has_past(self) -> Mask:
        """Which rows have as many predecessors as ``changes`` needs."""
        return [self.key, *earlier_rows(self.previous, len(self.carries))][-1] >= 0

    @property
    def wanders(self) -> bool:
        """Whether the noise has no level to which it returns."""
        return sum(self.carries) > 1 - VANISHED or self.gain > SLOW_GAIN

    @cached_property
    def sizes(self) -> Matrix:
        """The size of each row's noise against the middle one's, as a column."""
        ranks = self.timeline.ranks[:, np.newaxis]
        return np.asarray(np.exp(self.swell * (ranks / ranks.max() - 0.5)))

    def tamed(self, M: Matrix) -> Matrix:
        """Pull in wild values. In what compounds, the last ones are not wild."""
        return M if self.swell else tame(M, keep_skew=True)

    def changes(self, M: Matrix) -> Matrix:
        """Subtract what each row's past explains. Rows with too little become 0."""
        M = M / self.sizes
        new = M.copy()
        earlier = earlier_rows(self.previous, len(self.carries))
        for carry, rows in zip(self.carries, earlier, strict=True):
            new -= carry * M[rows]
        new[~self.has_past] = 0
        if self.wanders:  # then only rounding error is left of a constant
            new[:, np.abs(new).max(axis=0) < ROUNDING * np.abs(M).max(axis=0)] = 0
        if self.gain:
            follows = self.previous[self.order[1:]] >= 0
            new[self.order] = without_running_mean(new[self.order], follows, self.gain)
        return new

    def controls(self, X: Matrix) -> Matrix:
        """Return the shapes of the trend that is allowed for."""
        if not (self.slopes or self.bends):
            return np.empty((len(X), 0))
        shapes = [line := trend_line(X, self.timeline)]
        if self.swell and line.size:  # what compounds has a trend that swells too
            shapes += [self.sizes * line**k for k in range(3)]
        elif self.bends:
            shapes.append(bends(self.timeline.ranks[:, np.newaxis].astype(float))[0])
        return np.hstack(shapes)
