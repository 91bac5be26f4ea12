"""Writing predictions as CSV."""

from typing import Any

import pandas as pd

from riskmin.report.names import distinct
from riskmin.report.read.numerals import is_numeral

# A spreadsheet runs a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_csv(new_rows: pd.DataFrame, predictions: pd.DataFrame) -> str:
    """Put the predictions beside the rows, with no text that could run as a formula."""
    table = pd.concat([new_rows, predictions], axis=1)
    # The added columns keep their names, if the new rows already use one of them.
    names = distinct(["row", *predictions.columns, *new_rows.columns])
    added = len(predictions.columns) + 1
    table = table.set_axis(list(map(_inert, names[added:] + names[1:added])), axis=1)
    for name, cells in table.items():
        if cells.dtype.kind != "f":
            table[name] = cells.map(_inert)
    return table.to_csv(index_label="row", float_format="%.15g", lineterminator="\n")


def _inert(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula and not is_numeral(cell) else cell
