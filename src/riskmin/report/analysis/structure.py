"""How rows depend on one another, and what the tests and intervals do about it."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Indices, Mask, Matrix
from riskmin.report.analysis.columnwise import sums_by
from riskmin.report.limits import MIN_GROUPS
from riskmin.report.table.prepared import Grouping, Timeline


@dataclass(frozen=True, eq=False)
class Series:
    """Rows in time, each resembling its predecessor.

    Attributes
    ----------
    timeline : Timeline
        Their order.
    previous : ndarray of shape (n,)
        The position of each row's predecessor, or −1 if it has none.
    correlation : float
        That of each residual with its predecessor's.
    carries : tuple of float
        The share of its predecessor that is subtracted from each row. A smooth series
        needs that done twice.
    """

    timeline: Timeline
    previous: Indices
    correlation: float
    carries: tuple[float, ...] = ()

    @property
    def has_past(self) -> Mask:
        """Which rows have as many predecessors as ``changes`` needs."""
        known = np.ones(len(self.previous), dtype=bool)
        for _ in self.carries:
            known = (self.previous >= 0) & known[self.previous]
        return known

    def changes(self, M: Matrix) -> Matrix:
        """Subtract what each row's predecessor explains. Rows with no past become 0."""
        for carry in self.carries:
            M = M - carry * M[self.previous]
        return M * self.has_past[:, np.newaxis]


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
    series : Series or None
        The order in time, if it matters.
    """

    origins: Indices
    units: Indices
    grouping: Grouping | None = None
    likeness: float = 0.0
    series: Series | None = None

    @classmethod
    def of_rows(cls, n: int) -> "Structure":
        """Describe n independent rows."""
        return cls(origins=np.arange(n), units=np.arange(n))

    @property
    def is_plain(self) -> bool:
        """Whether the rows are independent, apart from any that are repeated."""
        return self.grouping is None and self.series is None

    @property
    def counts_rows(self) -> bool:
        """Whether each row is a unit of its own, and none needs filtering."""
        return self.series is None and self.units.max() + 1 == len(self.units)

    @property
    def repeats(self) -> Indices:
        """The rows that repeat an earlier row, and so share its fold."""
        return np.flatnonzero(self.origins != np.arange(len(self.origins)))

    @property
    def has_few_groups(self) -> bool:
        """Whether each group gets its own intercept, there being too few to sample."""
        return self.grouping is not None and self.grouping.count < MIN_GROUPS

    def controls(self, X: Matrix) -> Matrix:
        """Return the columns, besides the constant, that no relation may lean on.

        These are the indicators of a few groups, and time itself: any two series that
        drift are correlated. If time is one of the columns, it is on trial instead.
        """
        columns = [np.empty((len(X), 0))]
        if self.grouping and self.has_few_groups:
            others = np.arange(1, self.grouping.count)
            columns.append(1.0 * (self.grouping.labels[:, np.newaxis] == others))
        if self.series:
            ranks = self.series.timeline.ranks
            steps = np.diff(X[np.argsort(ranks, kind="stable")], axis=0)
            moves = np.diff(np.sort(ranks))[:, np.newaxis] > 0
            is_time = (np.sign(steps) == moves).all(axis=0)
            if self.series.timeline.name is None or not is_time.any():
                columns.append(ranks[:, np.newaxis] / ranks.max())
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
        if self.grouping is None or self.has_few_groups:
            return self.filtered(M)
        labels = self.grouping.labels
        sizes, likeness = np.bincount(labels), min(self.likeness, 0.99)
        shares = 1 - np.sqrt((1 - likeness) / (1 - likeness + sizes * likeness))
        shared: Matrix = sums_by(labels, M) * (shares / sizes)[:, np.newaxis]
        return M - shared[labels]
