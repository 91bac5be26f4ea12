"""Any kind of data frame, as a pandas one with tidy names."""

from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.names import tidy
from riskmin.report.read.numerals import Notation, NumberReader

UNNAMED = "column {}"
SURVEYED_ROWS = 1000


def as_pandas(table: Any) -> pd.DataFrame:
    """Convert a pandas, polars or Arrow table. The original is not changed."""
    if not isinstance(table, pd.DataFrame):
        other = nw.from_native(table, eager_only=True, pass_through=True)
        if not isinstance(other, nw.DataFrame):
            raise ReportError(
                "frame must be a DataFrame of pandas or polars, or an Arrow table, "
                f"not {type(table).__name__}."
            )
        table = pd.DataFrame({name: _series(other[name]) for name in other.columns})
    limits.check_shape(*table.shape)
    if table.empty:
        raise ReportError("The table has no rows of data.")
    names = [
        tidy(name) or UNNAMED.format(i + 1) for i, name in enumerate(table.columns)
    ]
    renamed: pd.DataFrame = table.set_axis(names, axis=1)
    return renamed


def _series(column: "nw.Series[Any]") -> pd.Series:
    if column.dtype.is_numeric():
        return pd.Series(column.cast(nw.Float64).to_numpy())
    is_category = column.dtype in (nw.Categorical, nw.Enum)
    return pd.Series(column.to_list(), dtype="category" if is_category else object)


def reader_for(frame: pd.DataFrame, settled: Notation | None = None) -> NumberReader:
    """Make a reader that knows how this table writes its numbers.

    New rows have the units that were ``settled`` in fitting, and also that decimal
    mark unless they show their own.
    """
    attrs = frame.attrs
    own = Notation(set(attrs.get("marks", ())), dict(attrs.get("units", {})))
    reader = NumberReader(attrs.get("decimal"), attrs.get("trust_points", True), own)
    head = frame.iloc[:SURVEYED_ROWS]
    reader.survey(cells.tolist() for _, cells in head.items() if not is_numeric(cells))
    if settled:
        reader.notation = Notation(own.marks or set(settled.marks), dict(settled.units))
    return reader


def is_numeric(cells: pd.Series) -> bool:
    """Tell whether pandas already holds the column as numbers."""
    return cells.dtype.kind in "iuf"


def as_list(cells: pd.Series) -> list[Any]:
    """List the cells, with any that is itself a list or the like as text."""
    return [c if pd.api.types.is_hashable(c) else str(c) for c in cells.tolist()]


def with_numbers(name: str, cells: pd.Series, reader: NumberReader) -> pd.Series:
    """Convert a column's numbers to floats and the rest to text, indexed from 0."""
    if is_numeric(cells):
        return pd.Series(cells.to_numpy(dtype=float, na_value=np.nan))
    if cells.dtype.kind == "M":
        texts = cells.astype(str).astype(object).where(cells.notna(), None)
        return texts.reset_index(drop=True)
    if isinstance(cells.dtype, pd.CategoricalDtype):  # even if named by numbers
        levels = [None if pd.isna(cell) else tidy(cell) for cell in cells]
        return pd.Series(levels, dtype=object)
    values = reader.convert(name, as_list(cells))
    return pd.Series(values, dtype=values.dtype)
