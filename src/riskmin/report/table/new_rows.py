"""Reading new rows in the way that the table's own were read."""

import re
from typing import Any

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Matrix
from riskmin.report.errors import ReportError
from riskmin.report.names import distinct, find, quote, tidy
from riskmin.report.read.numerals import MISSING, Notation, amounts_by_unit
from riskmin.report.table.columns import EMPTY, level_key
from riskmin.report.table.encoding import Term, encode
from riskmin.report.table.frames import as_list, as_pandas, is_numeric, reader_for
from riskmin.report.table.prepared import Prepared


def read_new_rows(data: Prepared, table: Any) -> tuple[pd.Index, Matrix, list[str]]:
    """Return the new rows' labels, their X, and a note on each.

    A row that cannot be predicted has NaN in X, and its note says why.
    """
    frame = as_pandas(table)
    names, reader = distinct(frame.columns), reader_for(frame, data.notation)
    notes: list[list[str]] = [[] for _ in range(len(frame))]
    values, unusable = {}, np.zeros(len(frame), dtype=bool)
    for name in data.features:
        try:
            cells = frame.iloc[:, find(name, names)]
        except ReportError as error:
            raise ReportError(f"In the new rows: {error}") from None
        terms = [term for term in data.terms if term.column == name]
        if terms[0].filled_down:
            cells = cells.ffill()
        unit = data.notation.units.get(name, "")
        if terms[0].level is not None:
            values[name], problems = _levels(terms, cells, unit, reader.notation)
        else:
            if is_numeric(cells):
                numbers = cells.to_numpy(dtype=float, na_value=np.nan)
            else:
                numbers = reader.numbers(name, as_list(cells))
            values[name], problems = _numbers(terms[0], unit, cells, numbers)
            seen = data.X[name].to_numpy()
            for i in np.flatnonzero(
                (values[name] < seen.min()) | (values[name] > seen.max())
            ):
                notes[i].append(f"{quote(name)} is outside the range fitted")
        for row, problem in problems.items():
            notes[row].append(problem)
            unusable[row] = True
    X = encode(data.terms, values)
    X[unusable] = np.nan
    return frame.index, X, ["; ".join(each) for each in notes]


def _numbers(
    term: Term, unit: str, cells: pd.Series, numbers: np.ndarray
) -> tuple[np.ndarray, dict[int, str]]:
    codes = [code for code in term.codes if not isinstance(code, str)]
    gaps = ~np.isfinite(numbers) | np.isin(numbers, codes)
    name, problems = quote(term.name), {}
    for i in np.flatnonzero(gaps).tolist():
        cell = "" if pd.isna(cells.iloc[i]) is True else tidy(cells.iloc[i])
        if np.isnan(numbers[i]) and any(amounts_by_unit({cell}, ".")):
            fitted = f"in {quote(unit)}" if unit else "with no unit"
            problems[i] = f"{name} was fitted {fitted}, unlike {quote(cell)}"
        else:
            problems[i] = f"no value for {name}" + f": {quote(cell)}" * bool(cell)
    return np.where(gaps, np.nan, numbers), problems


def by_value(text: str) -> str:
    """Spell 007 and 7.0 as 7, since a column of new rows may hold nothing but those."""
    return tidy(float(text)) if re.fullmatch(r"\d+(\.\d*)?", text) else level_key(text)


def _levels(
    terms: list[Term], cells: pd.Series, unit: str, notation: Notation
) -> tuple[np.ndarray, dict[int, str]]:
    name, levels = (
        quote(terms[0].column),
        [terms[0].reference, *(t.level for t in terms)],
    )
    known = {
        key(str(level)): level for key in (by_value, level_key) for level in levels
    }
    if terms[0].reference == EMPTY:  # among ticks, NA is no tick
        known = dict.fromkeys(map(level_key, MISSING), EMPTY) | known
    codes, found = pd.factorize(pd.Series(as_list(cells), dtype=object))
    texts = [*(tidy(cell) or EMPTY for cell in found), EMPTY]  # a gap has the code −1
    # A level that was read as a number has lost its unit and its grouping marks.
    amounts = amounts_by_unit(set(texts), min(notation.marks, default="."))
    for text, number in (amounts.get("", {}) | amounts.get(unit, {})).items():
        known.setdefault(level_key(text), known.get(level_key(number)))
    values = np.array(
        [known.get(level_key(text)) or known.get(by_value(text)) for text in texts],
        dtype=object,
    )[codes]
    problems = {}
    for i in np.flatnonzero(pd.isna(values)).tolist():
        text = texts[codes[i]]
        unseen = f"the level {quote(text)} of {name} was not seen in fitting"
        problems[i] = f"no value for {name}" if text == EMPTY else unseen
    return values, problems
