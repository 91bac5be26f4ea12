"""How rows depend on one another, and what the tests and intervals do about it."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Mask, Matrix
from riskmin.report.analysis.columnwise import VANISHED, means_by
from riskmin.report.analysis.past import Series, trend_line
from riskmin.report.table.prepared import Grouping, Timeline

# The degrees of freedom that a fit to the levels of a few groups must leave.
MIN_SPARE_GROUPS = 2


@dataclass(frozen=True, eq=False)
class Season:
    """A pattern in time that is allowed for.

    Attributes
    ----------
    time : str or None
        The column that gives the times.
    period : str or None
        After which it repeats, such as ``"year"``. None if each date has its own level.
    columns : ndarray of shape (n, k)
        The shapes that it can take.
    calendar : tuple of int
        The columns of X, such as the hour, that give a part of it. The shapes are
        then the rest.
    """

    time: str | None
    period: str | None
    columns: Matrix
    calendar: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Crossing:
    """Groups that cut across the main ones, and the likeness that is allowed for."""

    grouping: Grouping
    likeness: float


@dataclass(frozen=True, eq=False)
class Split:
    """A column of X whose slope within some groups is not its slope over all rows."""

    grouping: Grouping
    column: int
    within: float
    overall: float


@dataclass(frozen=True, eq=False)
class ShortPast:
    """A column of the target's own past, compared within groups of so many rows."""

    column: int
    length: float

    def shortfall(self, weight: float, unit: float) -> float:
        """Say by how much its weight comes out too low (Nickell's bias).

        ``unit`` is the weight at which the column would pass on all of its value.
        """
        # In groups of T rows, a share ρ comes out too low by about (1 + ρ)/(T − 1).
        return (unit + weight) / max(self.length - 2, VANISHED)


def steady_within(labels: Indices, M: Array | Indices) -> Mask:
    """Tell which columns never change within a group."""
    members = np.empty(labels.max() + 1, dtype=np.intp)
    members[labels] = np.arange(len(labels))
    return np.asarray((M[members[labels]] == M).all(axis=0))


@dataclass(frozen=True, eq=False, kw_only=True)
class Structure:
    """The dependence among the rows of a table.

    Attributes
    ----------
    origins : ndarray of shape (n,)
        For each row, the position of the first row that it repeats, or else its own.
    units : ndarray of shape (n,)
        Labels from 0 for the sets of rows that count as independent: single rows,
        groups, or stretches of time.
    grouping : Grouping or None
        The groups, if there are any.
    likeness : float
        The correlation of two residuals in one group.
    has_intercepts : bool
        Whether each group gets its own intercept, instead of counting as a unit.
    crossings : tuple of Crossing
        Other groupings with many groups, such as the items that all subjects answer.
    blocks : tuple of Grouping
        Other groupings with few groups, each of which gets its own intercept.
    splits : tuple of Split
        The columns whose effects are measured within groups, however many there are.
    short_pasts : tuple of ShortPast
        The columns of the target's own past whose groups each have a level.
    series : Series or None
        The order in time, if it matters.
    trend : Timeline or None
        The dates that many groups share, if the target drifts along them.
    seasons : tuple of Season
        The other patterns in time that the target or the columns follow.
    """

    origins: Indices
    units: Indices
    grouping: Grouping | None = None
    likeness: float = 0.0
    has_intercepts: bool = False
    crossings: tuple[Crossing, ...] = ()
    blocks: tuple[Grouping, ...] = ()
    splits: tuple[Split, ...] = ()
    short_pasts: tuple[ShortPast, ...] = ()
    series: Series | None = None
    trend: Timeline | None = None
    seasons: tuple[Season, ...] = ()

    @classmethod
    def of_rows(cls, n: int) -> "Structure":
        """Describe n independent rows."""
        return cls(origins=np.arange(n), units=np.arange(n))

    @property
    def is_plain(self) -> bool:
        """Whether there is nothing to allow for, apart from any repeated rows."""
        return not (self.grouping or self.series or self.seasons)

    @property
    def timeline(self) -> Timeline | None:
        """The times along which a trend is allowed for."""
        return self.series.timeline if self.series else self.trend

    @property
    def counts_rows(self) -> bool:
        """Whether each row is a unit of its own, and none needs filtering."""
        return self.series is None and self.units.max() + 1 == len(self.units)

    @property
    def repeats(self) -> Indices:
        """The rows that repeat an earlier row, and so share its fold."""
        return np.flatnonzero(self.origins != np.arange(len(self.origins)))

    @property
    def groupings(self) -> list[Grouping]:
        """All the groupings that are allowed for, the main one first."""
        crossed = [each.grouping for each in self.crossings]
        return [self.grouping, *crossed, *self.blocks] if self.grouping else []

    @property
    def with_intercepts(self) -> list[Grouping]:
        """The groupings whose groups each have an intercept."""
        main = [self.grouping] if self.grouping and self.has_intercepts else []
        return [*main, *self.blocks]

    def steady(self, X: Array) -> Mask:
        """Tell which columns never change within one of the main groups."""
        assert self.grouping is not None
        return steady_within(self.grouping.labels, X)

    def absorbed(self, X: Matrix) -> Mask:
        """Tell which columns cannot be told from the groups' own intercepts."""
        steady = [steady_within(each.labels, X) for each in self.with_intercepts]
        absorbed = np.any([np.zeros(X.shape[1], bool), *steady], axis=0)
        return np.asarray(absorbed & ~self.between(X))

    def between(self, X: Matrix) -> Mask:
        """Tell which columns are judged by the intercepts of a few groups instead."""
        none = np.zeros(X.shape[1], dtype=bool)
        if not (self.grouping and self.has_intercepts) or self.series or self.blocks:
            return none
        steady = self.steady(X)
        spare = self.grouping.count - 1 - steady.sum()
        return steady if spare >= MIN_SPARE_GROUPS else none

    def group_means(self, X: Matrix) -> list[Matrix]:
        """Return the columns that, held fixed, leave a split column its inner slope.

        They are its means in each group (Mundlak's device).
        """
        return [
            means_by(each.grouping.labels, X[:, [each.column]])[each.grouping.labels]
            for each in self.splits
            if each.grouping not in self.with_intercepts
        ]

    def controls(self, X: Matrix) -> Matrix:
        """Return the columns, besides the constant, that no relation may lean on.

        These are the intercepts of groups, the seasons, and time itself: any two
        series that drift are correlated. If time is a column, it is on trial instead.
        """
        columns = [np.empty((len(X), 0)), *(each.columns for each in self.seasons)]
        for each in self.with_intercepts:
            others = np.arange(1, each.count)
            columns.append(1.0 * (each.labels[:, np.newaxis] == others))
        if self.series:
            columns.append(self.series.controls(X))
        elif self.trend:
            columns.append(trend_line(X, self.trend))
        return np.hstack(columns)

    @property
    def filtered_units(self) -> Indices:
        """The units of the rows that ``filtered`` returns, numbered from 0."""
        if self.series is None:
            return self.units
        return np.unique(self.units[self.series.has_past], return_inverse=True)[1]

    def filtered(self, M: Matrix) -> Matrix:
        """Keep what each row of a series adds to its past (Cochrane and Orcutt).

        A linear relation between columns survives this, with the same weights.
        """
        return self.series.changes(M)[self.series.has_past] if self.series else M

    def whitened(self, M: Matrix) -> Matrix:
        """Filter, and also subtract most of what the rows of a group share.

        The share is that of a random-effects fit. Without it, the differences between
        groups would drown a relation that holds within them.
        """
        if self.grouping is None or self.has_intercepts:
            return self.filtered(M)
        for each in (Crossing(self.grouping, self.likeness), *self.crossings):
            labels, likeness = each.grouping.labels, min(each.likeness, 0.99)
            sizes = np.bincount(labels)[:, np.newaxis]
            shares = 1 - np.sqrt((1 - likeness) / (1 - likeness + sizes * likeness))
            M = M - (shares * means_by(labels, M))[labels]
        return M
