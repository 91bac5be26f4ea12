"""From a table as it was typed to the numbers that can be fitted."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.names import distinct, find, quote, quote_some
from riskmin.report.read.numerals import Notation, NumberReader
from riskmin.report.table import calendar, roles, times
from riskmin.report.table.codes import Gaps, Missing
from riskmin.report.table.columns import DATES, Column, understand
from riskmin.report.table.encoding import encode, plan_terms
from riskmin.report.table.frames import as_pandas, reader_for, with_numbers
from riskmin.report.table.prepared import (
    ColumnLeftOut,
    Grouping,
    Prepared,
    RowsLeftOut,
    Suspect,
    Timeline,
    Unused,
)
from riskmin.report.table.redundancy import find_identities, find_nestings
from riskmin.report.table.rows import (
    complete_rows,
    count_heading_rows,
    marked_cells,
    too_gappy,
)
from riskmin.report.table.target import as_target, find_classes
from riskmin.report.table.totals import find_totals

# A column's name; False for "there is none"; or None to look for one.
Choice: TypeAlias = str | Literal[False] | None

CONSTANT = "the same value in every row used"
NOT_ASKED_FOR = "not asked for"


def prepare(
    frame: Any,
    target: str,
    *,
    features: Sequence[str] | None = None,
    group: Choice = None,
    time: Choice = None,
    classes: bool = False,
    missing: Missing = None,
) -> Prepared:
    """Choose the rows and columns to fit, and turn categories into indicators.

    The arguments are those of ``analyze``.

    Examples
    --------
    >>> import pandas as pd
    >>> from riskmin.report.table.prepare import prepare
    >>> frame = pd.DataFrame({"id": range(30), "town": ["Ayr", "Ayr", "Ely"] * 10})
    >>> data = prepare(frame.assign(Price=frame["id"] ** 2), "price")
    >>> list(data.X), data.columns_left_out
    (['town = Ely'], (ColumnLeftOut(name='id', reason='row numbers'),))
    """
    frame = as_pandas(frame)
    typed, index = list(frame.columns), frame.index
    names = distinct(typed)
    target = names[find(target, typed)]
    group, time = (c and names[find(c, typed)] for c in (group, time))
    if features is None:
        wanted = [name for name in names if name != target]
    else:
        features = [features] if isinstance(features, str) else features
        wanted = list(dict.fromkeys(names[find(name, typed)] for name in features))
    for name, role in [
        (group, "group"),
        (time, "time"),
        *((n, "feature") for n in wanted),
    ]:
        if name == target:
            raise ReportError(f"{quote(target)} cannot be both target and {role}.")

    table, notes, notation = _converted(
        frame.set_axis(names, axis=1), {target, *wanted}
    )
    body, rows_left_out = _body(table, target, index)
    gaps = _gaps_by_column(missing, typed)
    columns = {
        name: understand(
            name,
            body[name],
            gaps.get(name, gaps.get(None)),
            classes=classes and name == target,
        )
        for name in names
    }
    outcome = as_target(columns.pop(target), gaps_are_named=target in gaps)
    used = [columns[name].as_feature() for name in wanted]
    reasons = {name: NOT_ASKED_FOR for name in columns if name not in wanted}
    if features is None:
        reasons |= _unsuitable(outcome, used, group)
    else:
        _check_asked_for(used)
    date = calendar.date_in_numbers(list(columns.values()), outcome)
    if date and time not in (None, *date.names):
        date = None
    parts = set(date.names) if date and calendar.is_whole_date(date) else set()
    # They are left out as any date is, unless there is nothing else to fit.
    if features is None and set(wanted) - set(reasons) - parts:
        reasons |= dict.fromkeys(parts, DATES)
    elif features is None and date and parts:
        used = [calendar.as_season(column, date) for column in used]
    used = [column for column in used if column.name not in reasons]

    complete, incomplete = complete_rows([outcome, *used], index)
    rows_left_out = incomplete + rows_left_out
    _check_enough_rows(len(complete), len(frame), rows_left_out)
    y = outcome.values.loc[complete]
    if labels := find_classes(y, target, asked=classes):
        if len(rare := y[~y.isin(labels)]):
            reason = f"a class with too few rows: {quote_some(list(rare.unique()))}"
            rows_left_out.append(RowsLeftOut(tuple(index[rare.index]), reason))
        y = y.map(labels).dropna()
        _check_enough_rows(len(y), len(frame), rows_left_out)
    kept, lost = y.index, body.index.difference(complete)

    reasons |= {c.name: CONSTANT for c in used if _is_constant(c.values.loc[kept])}
    used = [column for column in used if column.name not in reasons]
    _check_any_left(used, reasons, columns)
    nestings = find_nestings(used, kept)
    terms = plan_terms(
        [c for c in used if all(c.name != n.coarse for n in nestings)], y
    )
    X, lost_X = (
        encode(terms, {c.name: c.values.to_numpy()[rows] for c in used})
        for rows in map(body.index.get_indexer, (kept, lost))
    )
    unused = [
        _unused(columns[name], kept)
        for name, reason in reasons.items()
        if reason not in (NOT_ASKED_FOR, CONSTANT, "empty")
        and name not in parts
        and not roles.is_the_tables_order(columns[name])
    ]
    reasons |= {each.coarse: f"follows from {quote(each.fine)}" for each in nestings}
    identities = find_identities(X, terms)
    for each in identities:
        reasons[each.term.column] = f"follows from {quote_some(list(each.weights))}"
    if identities:
        stays = [term.column not in reasons for term in terms]
        X, lost_X = X[:, stays], lost_X[:, stays]
        terms = [term for term in terms if term.column not in reasons]

    lost_y = outcome.values.loc[lost]
    return Prepared(
        X=pd.DataFrame(X, index[kept], [term.name for term in terms], copy=False),
        y=y.set_axis(index[kept]),
        target=target,
        labels=tuple(labels.values()),
        terms=tuple(terms),
        rows_read=len(frame),
        rows_left_out=tuple(rows_left_out),
        columns_left_out=tuple(
            ColumnLeftOut(name, reasons[name]) for name in names if name in reasons
        ),
        notes=(*notes, *(note for c in [outcome, *used] for note in c.notes)),
        marked=tuple(marked_cells([outcome, *used], index)),
        identities=tuple(identities),
        nestings=tuple(nestings),
        unused=tuple(unused),
        suspects=tuple(
            Suspect(column.name, value, evidence)
            for column in [outcome, *used]
            for value, evidence in column.suspects.items()
            if column.name not in reasons and (column.values.loc[kept] == value).any()
        ),
        notation=notation,
        lost_X=lost_X,
        lost_y=lost_y.map(labels) if labels else lost_y,
        groupings=_groupings(group, columns, used, kept, features is not None),
        timelines=_timelines(time, columns, date, reasons, index, kept),
    )


def _gaps_by_column(missing: Missing, typed: list[str]) -> dict[str | None, Gaps]:
    """Give what the user says is a gap by column, and under None for all others."""
    if not isinstance(missing, Mapping):
        return {} if missing is None else {None: list(missing)}
    names, gaps = distinct(typed), dict[str | None, Gaps]()
    for name, values in missing.items():
        column = name and names[find(name, typed)]
        gaps[column] = [*gaps.get(column, ()), *np.atleast_1d(np.array(values, object))]
    return gaps


def _converted(
    frame: pd.DataFrame, wanted: set[str]
) -> tuple[pd.DataFrame, list[str], Notation]:
    """Convert the columns' numbers to floats, and number the rows from 0."""
    reader = reader_for(frame)
    # The other columns may still label the rows, but their numbers are of no account.
    lenient = NumberReader(".")
    columns = {
        name: with_numbers(name, frame[name], reader if name in wanted else lenient)
        for name in frame.columns
    }
    notes = [*frame.attrs.get("reading_notes", ()), *reader.notes()]
    return pd.DataFrame(columns, copy=False), notes, reader.notation


def _body(
    table: pd.DataFrame, target: str, index: pd.Index
) -> tuple[pd.DataFrame, list[RowsLeftOut]]:
    """Cut out the rows of headings above the data, and of totals anywhere."""
    start = count_heading_rows(table)
    body = table.iloc[start:]
    totals = body.index[find_totals(body, target)]
    cut = {
        "a further row of headings": index[:start],
        "totals or averages": index[totals],
    }
    left_out = [RowsLeftOut(tuple(rows), why) for why, rows in cut.items() if len(rows)]
    return body.drop(totals) if len(totals) else body, left_out


def _is_constant(values: pd.Series) -> bool:
    filled = values.dropna().to_numpy()
    return bool((filled == filled[:1]).all())


def _unsuitable(target: Column, columns: list[Column], group: Choice) -> dict[str, str]:
    """Say why each column that is left out by default is."""
    reasons = {}
    for column in columns:
        filled, rows = column.values.count(), len(column.values)
        if column.name == group:
            reasons[column.name] = "it names the groups"
        elif 0 < 2 * filled < rows:
            reasons[column.name] = f"mostly empty ({filled:,} of {rows:,} rows filled)"
        elif reason := column.problem or roles.label_reason(column):
            reasons[column.name] = reason
        elif group is None and roles.is_numbered_label(column):
            reasons[column.name] = "identifiers, to judge by the values"
        elif _is_constant(column.values):
            reasons[column.name] = CONSTANT
    fitted = [column for column in columns if column.name not in reasons]
    for column in fitted if group is None else ():
        if roles.hides_a_column(column, fitted):
            reasons[column.name] = roles.GROUP_NAMES
    if not fitted:  # then days that count the rows are on trial
        counts = [c for c in columns if reasons[c.name] == roles.ROW_NUMBERS]
        for column in filter(times.is_named_a_time, counts):
            del reasons[column.name]
    return reasons | too_gappy(target, [c for c in columns if c.name not in reasons])


def _unused(column: Column, kept: pd.Index) -> Unused:
    values = (
        times.clock_of(column).times() if column.problem == DATES else column.values
    )
    if column.is_numeric and roles.label_reason(column) == roles.IDENTIFIERS:
        values = values.astype(object)  # their sizes mean nothing
    return Unused(column.name, values.loc[kept], usable=not column.problem)


def _groupings(
    group: Choice,
    columns: dict[str, Column],
    used: list[Column],
    kept: pd.Index,
    asked_for: bool,
) -> tuple[Grouping, ...]:
    if group is None:
        fitted = {column.name for column in used}
        return tuple(
            roles.possible_groupings(
                list(columns.values()), fitted, kept, asked_for=asked_for
            )
        )
    if not group:
        return ()
    named = roles.grouping(columns[group], kept, certain=True)
    if named.count < 2:
        raise ReportError(f"--group: {quote(group)} has {CONSTANT}.")
    return (named,)


def _timelines(
    time: Choice,
    columns: dict[str, Column],
    date: calendar.Clock | None,
    reasons: dict[str, str],
    index: pd.Index,
    kept: pd.Index,
) -> tuple[Timeline, ...]:
    fitted = columns.keys() - reasons
    if time is None:
        able = [c for c in columns.values() if reasons.get(c.name) != roles.IDENTIFIERS]
        found = times.possible_timelines(able, date, fitted, index, kept)
        order = np.arange(len(kept))
        return (*found, Timeline(None, order, order.astype(float), certain=False))
    if not time:
        return ()
    return (times.named_timeline(date or times.clock_of(columns[time]), fitted, kept),)


def _check_asked_for(columns: list[Column]) -> None:
    for column in columns:
        if column.problem:
            raise ReportError(
                f"{quote(column.name)} cannot be a feature: it is {column.problem}."
            )


def _check_enough_rows(kept: int, read: int, left_out: list[RowsLeftOut]) -> None:
    if kept >= limits.MIN_ROWS:
        return
    message = f"Too few rows: {kept} can be used, and {limits.MIN_ROWS} are needed."
    if left_out:
        worst = max(left_out, key=lambda group: len(group.rows))
        message += f" Left out: {len(worst.rows):,} of {read:,} ({worst.reason})."
    raise ReportError(message)


def _check_any_left(
    used: list[Column], reasons: dict[str, str], columns: dict[str, Column]
) -> None:
    if used:
        return
    reasons = {name: why for name, why in reasons.items() if why != NOT_ASKED_FOR}
    causes = [f"{quote(name)} is {why}" for name, why in list(reasons.items())[:3]]
    usable = [n for n in reasons if reasons[n] != CONSTANT and not columns[n].problem]
    advice = ""
    if usable:
        advice = f" To use {quote(usable[0])}, name it with --features."
    elif DATES in reasons.values():
        advice = " To fit a trend and a season, add columns for the year and the month."
    raise ReportError(
        "No column is left to predict from"
        + (f": {'; '.join(causes)}." if causes else ".")
        + advice
    )
