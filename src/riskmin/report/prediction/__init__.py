"""Applying a report to new rows."""

from typing import Any

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Matrix
from riskmin.report.analysis.results import Analysis
from riskmin.report.prediction.bounds import bounds_of
from riskmin.report.prediction.forecast import forecast
from riskmin.report.prediction.outlook import Outlook, for_any_row, within_groups
from riskmin.report.table.frames import as_pandas
from riskmin.report.table.new_places import Places
from riskmin.report.table.new_rows import read_new_rows
from riskmin.report.table.prepared import Prepared


def predict(analysis: Analysis, data: Prepared, table: Any) -> pd.DataFrame:
    """Predict each new row, or say why that cannot be done."""
    frame = as_pandas(table)
    index, X, notes = read_new_rows(data, frame)
    usable = np.flatnonzero(~np.isnan(X).any(axis=1))
    outlook = _outlook(analysis, X[usable], Places(data, frame.iloc[usable], X[usable]))
    guesses, remarks = outlook.guesses, outlook.remarks
    columns: dict[str, Any]
    if outlook.ends is None:
        columns = {"prediction": np.array(data.labels)[guesses.argmax(axis=1)]}
        for label, shares in zip(data.labels, guesses.T, strict=True):
            columns[f"probability of {label}"] = shares
    else:
        kept = guesses
        low, high = outlook.ends
        if not analysis.exact:
            least, most = bounds_of(analysis.y, drifts=bool(analysis.followed))
            kept = guesses.clip(least, most)
            # An interval that lay beyond a limit is moved with its prediction.
            low = np.maximum(low + np.minimum(kept - guesses, 0), least)
            high = np.minimum(high + np.maximum(kept - guesses, 0), most)
        remarks = remarks | {"kept to a limit of the target's values": kept != guesses}
        columns = {"prediction": kept, "low": low, "high": high}
    for remark, rows in remarks.items():
        for i in usable[rows]:
            notes[i] = "; ".join(filter(None, [notes[i], remark]))
    result = pd.DataFrame(columns, index=usable).reindex(range(len(X)))
    return result.assign(note=notes).set_axis(index)


def _outlook(analysis: Analysis, X: Matrix, places: Places) -> Outlook:
    """Allow for whatever the findings allowed for."""
    if not len(X):
        return for_any_row(analysis, X)
    if timeline := analysis.followed:
        return forecast(analysis, timeline, X, places)
    if groups := analysis.within:
        return within_groups(analysis, groups, X, places)
    return for_any_row(analysis, X)
