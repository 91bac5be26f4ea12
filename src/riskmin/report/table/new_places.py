"""Where new rows belong: at what time, and in which of the table's groups."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.errors import ReportError
from riskmin.report.names import distinct, find, tidy
from riskmin.report.table.columns import level_key
from riskmin.report.table.dates import in_days
from riskmin.report.table.frames import as_list, reader_for, with_numbers
from riskmin.report.table.new_rows import by_value
from riskmin.report.table.prepared import Grouping, Prepared, Timeline


@dataclass(frozen=True, eq=False)
class Places:
    """Some new rows, their X, and the table that they follow."""

    data: Prepared
    frame: pd.DataFrame
    X: Matrix

    def times(self, timeline: Timeline) -> Vector:
        """Return each row's time on the table's own scale, or NaN if it has none.

        They are read together with the table's, which settle what 01/02/2024 means.
        """
        unknown, old = np.full(len(self.frame), np.nan), self.data.X.index
        if timeline.name is None:
            return unknown
        if not (clock := timeline.clock):
            if not isinstance(self.frame.index, pd.DatetimeIndex | pd.PeriodIndex):
                return unknown
            before = timeline.times[timeline.ranks]
            after = in_days(pd.concat(map(_stamps, [old, self.frame.index])))
        else:
            parts = []
            for part in clock.parts:
                if (cells := self._cells(part.name)) is None:
                    return unknown
                if part.is_numeric:
                    reader = reader_for(self.frame, self.data.notation)
                    new = with_numbers(part.name, cells, reader)
                    new = pd.to_numeric(new, errors="coerce").astype(float)
                else:
                    new = cells.astype(str).map(tidy, "ignore").where(cells.notna())
                values = pd.concat([part.values, new], ignore_index=True)
                parts.append(replace(part, values=values))
            before = clock.times().to_numpy()
            after = replace(clock, parts=tuple(parts)).times()
        again, times = np.split(after.to_numpy(), [len(before)])
        return np.asarray(times - np.nanmedian(again - before))

    def groups(self, grouping: Grouping) -> Indices:
        """Return each row's label among the groups, or −1 if it has none of them."""
        if (cells := self._cells(grouping.name)) is None:
            return np.full(len(self.frame), -1)
        spellings = tidy, level_key, lambda cell: by_value(tidy(cell))
        labels = np.full(len(cells), -1)
        for spell in spellings:  # the strictest that matches decides
            known = {spell(level): k for k, level in enumerate(grouping.levels)}
            found = [known.get(spell(cell), -1) for cell in as_list(cells)]
            labels = np.where(labels < 0, found, labels)
        return labels

    def series(self, key: Indices) -> tuple[str, Indices]:
        """Name the column that splits the table as a key does, and extend the key."""
        if not key.any():
            return "", np.zeros(len(self.frame), dtype=np.intp)
        for grouping in self.data.groupings:
            if _split_alike(grouping.labels, key):
                return grouping.name, _carried(
                    key, grouping.labels, self.groups(grouping)
                )
        for category in self.data.categories:
            old, new = (self.data.levels_of(category, X) for X in (None, self.X))
            if _split_alike(old, key):
                return category.name, _carried(key, old, new)
        return "series", np.full(len(self.frame), -1)

    def _cells(self, name: str) -> pd.Series | None:
        try:
            return self.frame.iloc[:, find(name, distinct(self.frame.columns))]
        except ReportError:
            return None


def _stamps(index: pd.Index) -> pd.Series:
    stamps = index.to_timestamp() if isinstance(index, pd.PeriodIndex) else index
    return pd.Series(pd.to_datetime(stamps, utc=True))


def _split_alike(a: Indices, b: Indices) -> bool:
    return np.array_equal(pd.factorize(a)[0], pd.factorize(b)[0])


def _carried(key: Indices, old: Indices, new: Indices) -> Indices:
    """Give each new label the key that the old rows with that label have."""
    keys = np.full(old.max() + 2, -1)  # the last is for the label −1
    keys[old] = key
    return np.asarray(keys[new])
