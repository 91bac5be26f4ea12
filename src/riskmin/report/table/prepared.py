"""A table ready for fitting, with the record of what was left out of it."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.read.numerals import Notation
from riskmin.report.table.calendar import Clock, are_whole
from riskmin.report.table.codes import Evidence
from riskmin.report.table.encoding import Term


@dataclass(frozen=True)
class RowsLeftOut:
    """Rows left out for one reason.

    Attributes
    ----------
    rows : tuple
        Their labels in the table's index. For a file, these are the row numbers that
        a spreadsheet shows.
    reason : str
        A phrase such as ``no value for "age"``.
    """

    rows: tuple[Hashable, ...]
    reason: str


@dataclass(frozen=True)
class ColumnLeftOut:
    """A column that is not used.

    Attributes
    ----------
    name : str
        The column's name.
    reason : str
        A phrase such as ``dates or times``.
    """

    name: str
    reason: str


@dataclass(frozen=True)
class Category:
    """A column of categories, and the indicator columns that stand for it.

    Attributes
    ----------
    name : str
        The column's name.
    reference : str
        The level that has no indicator, and that the others are compared with.
    indicators : tuple of str
        The names of the indicator columns, each of the form ``name = level``.
    """

    name: str
    reference: str
    indicators: tuple[str, ...]


@dataclass(frozen=True)
class Marked:
    """The rows in which a column has a mark such as ``<0.5``, or a code for a gap."""

    column: str
    marks: tuple[str | float, ...]
    rows: tuple[Hashable, ...]
    are_codes: bool


@dataclass(frozen=True)
class Suspect:
    """A number that was fitted as it stands, but may be a code for a gap."""

    column: str
    value: float
    evidence: Evidence


@dataclass(frozen=True)
class Identity:
    """A column that equals a constant plus a weighted sum of the named others."""

    term: Term
    weights: dict[str, float]
    constant: float


@dataclass(frozen=True)
class Nesting:
    """A column that has just one value at each level of a finer one."""

    coarse: str
    fine: str


@dataclass(frozen=True, eq=False)
class Grouping:
    """A column that may say which rows belong together.

    Attributes
    ----------
    name : str
        The column's name.
    labels : ndarray of shape (n,)
        Each row's group, numbered from 0.
    certain : bool
        Whether it is an identifier. If not, the residuals must bear it out.
    levels : Index
        The value of each group, in order if they are numbers. Rows with no value are
        further groups of one.
    named : bool
        Whether it holds numbers under a name such as *school*.
    may_measure : bool
        Whether it holds numbers with nothing in favour of groups, except that they
        repeat. An age and a rating do that too.
    """

    name: str
    labels: Indices
    certain: bool
    levels: pd.Index
    named: bool = False
    may_measure: bool = False

    @property
    def looks_numbered(self) -> bool:
        """Whether its numbers count from a round start, or are codes of one length."""
        if self.levels.dtype.kind != "f" or not are_whole(self.levels.to_numpy()):
            return False
        low, high = self.levels[0], self.levels[-1]
        counts_up = low % 100 in (0, 1) and 3 * len(self.levels) > 2 * (high - low)
        are_codes = low >= 1000 and len(f"{low:.0f}") == len(f"{high:.0f}")
        return bool(counts_up or (are_codes and (self.levels % 10 > 0).any()))

    @property
    def count(self) -> int:
        """The number of groups."""
        return int(self.labels.max()) + 1


@dataclass(frozen=True, eq=False)
class Timeline:
    """An order in time that the rows may have.

    Attributes
    ----------
    name : str or None
        The column that gives it, or None for the order of the table itself.
    ranks : ndarray of shape (n,)
        Each row's time, numbered from 0. Rows may share one.
    times : ndarray
        The time of each rank, as the clock gives it.
    certain : bool
        Whether the user named it. If not, the residuals must bear it out.
    cycles : dict of str to ndarray
        For each period that might repeat, such as ``"year"``, the distinct times
        measured in it. The shortest period comes first.
    clock : Clock or None
        The columns that give it, and how to read them. None for an index too.
    guessed : bool
        Whether nothing speaks for a time except numbers at even steps.
    fitted : bool
        Whether its column is fitted; or, of a date in several columns, the year.
    """

    name: str | None
    ranks: Indices
    times: Vector
    certain: bool
    cycles: dict[str, Vector] = field(default_factory=dict)
    clock: Clock | None = None
    guessed: bool = False
    fitted: bool = False

    @property
    def columns(self) -> list[str]:
        """The names of the columns that give it."""
        return self.clock.names if self.clock else []


@dataclass(frozen=True, eq=False)
class Unused:
    """A column that was left out although it has something in it.

    Attributes
    ----------
    name : str
        The column's name.
    values : Series of shape (n,)
        Its numbers or labels in the rows used, with gaps.
    usable : bool
        Whether asking for it by name would bring it back.
    """

    name: str
    values: pd.Series
    usable: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Prepared:
    """The numbers to fit, and how they came from the table.

    Attributes
    ----------
    X : DataFrame, shape (n, p)
        Finite floats, with no constant column.
    y : Series, shape (n,)
        Floats or, for a target of classes, their labels as text.
    target : str
        The target's name as the table spells it.
    labels : tuple of str
        The classes, in order. Empty for a numeric target.
    terms : tuple of Term
        Where each column of X comes from.
    rows_read : int
        The number of rows in the table, not counting empty ones.
    rows_left_out : tuple of RowsLeftOut
        Each row appears once, under the first reason that applies.
    columns_left_out : tuple of ColumnLeftOut
        In the table's order.
    notes : tuple of str
        Sentences on anything else that was decided in reading the table.
    marked, identities, nestings, unused : tuple
        The details of what was left out, for the findings.
    suspects : tuple of Suspect
        The possible codes that were not left out.
    notation : Notation
        How the table writes its numbers, which holds for new rows too.
    lost_X, lost_y : ndarray of shape (m, p), and Series of shape (m,)
        What is known of the rows that were left out for their gaps.
    groupings, timelines : tuple
        The ways in which the rows may depend on one another.
    """

    X: pd.DataFrame
    y: "pd.Series"
    target: str
    labels: tuple[str, ...]
    terms: tuple[Term, ...]
    rows_read: int
    rows_left_out: tuple[RowsLeftOut, ...]
    columns_left_out: tuple[ColumnLeftOut, ...]
    notes: tuple[str, ...]
    marked: tuple[Marked, ...]
    identities: tuple[Identity, ...]
    nestings: tuple[Nesting, ...]
    unused: tuple[Unused, ...]
    suspects: tuple[Suspect, ...]
    notation: Notation
    lost_X: Matrix
    lost_y: "pd.Series"
    groupings: tuple[Grouping, ...]
    timelines: tuple[Timeline, ...]

    @property
    def features(self) -> list[str]:
        """The table's columns that X is made from."""
        return list(dict.fromkeys(term.column for term in self.terms))

    @property
    def categories(self) -> tuple[Category, ...]:
        """The columns that became indicators."""
        references = {t.column: t.reference for t in self.terms if t.reference}
        return tuple(
            Category(name, level, tuple(t.name for t in self.terms if t.column == name))
            for name, level in references.items()
        )

    def levels_of(self, category: Category, X: Matrix | None = None) -> Indices:
        """Return each row's level, with 0 for the reference. X may hold other rows."""
        own = self.X.columns.get_indexer(pd.Index(category.indicators))
        indicators = (self.X.to_numpy() if X is None else X)[:, own]
        return np.asarray(indicators @ np.arange(1, len(own) + 1), dtype=np.intp)
