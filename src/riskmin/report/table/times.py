"""The orders in time that a table's rows may have."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from riskmin.report.errors import ReportError
from riskmin.report.names import quote
from riskmin.report.table.calendar import Clock, digits_of, fits, ticks_evenly
from riskmin.report.table.columns import DATES, Column
from riskmin.report.table.dates import DAYS_IN, in_days
from riskmin.report.table.prepared import Timeline

STAMPS = {"date", "datetime", "timestamp"}
TIMES = STAMPS | {
    *("time", "t", "period", "step"),
    *("year", "yr", "quarter", "month", "week", "day", "hour"),
}
# With one of these, a unit of time belongs to the name of an amount.
AMOUNTS = {"per", "a", "last", "past", "prior", "prev", "previous", "this", "next"}
# The sizes of a date as a spreadsheet counts it, and as a computer's clock does.
STAMP_SIZES = {"day": (2e4, 8e4), "second": (1e8, 5e9), "millisecond": (1e11, 5e12)}
SEASONS = ("day", "week", "year")
# If the unit of time is unknown: a year of quarters, a week, a year of months, a day.
USUAL_PERIODS = (4, 7, 12, 24)


def is_named_a_time(column: Column) -> bool:
    """Tell a week or a fiscal year from hours per week and sales last year."""
    *others, last = column.words
    return column.is_numeric and last in TIMES and not AMOUNTS & set(others)


def clock_of(column: Column) -> Clock:
    """Read one column as times, in the unit that its values or its name give."""
    if not column.is_numeric:
        return Clock((column,), ("date",))
    unit = digits_of(column)
    if not unit and STAMPS & set(column.words):
        sizes = STAMP_SIZES.items()
        unit = next((u for u, size in sizes if _lie_within(column, *size)), "")
    if not unit and column.words[-1] in DAYS_IN:
        unit = column.words[-1]
    return Clock((column,), (unit,))


def _lie_within(column: Column, low: float, high: float) -> bool:
    return bool(low <= column.values.min() and column.values.max() <= high)


def named_timeline(clock: Clock, fitted: Collection[str], kept: pd.Index) -> Timeline:
    """Take the order of the rows from the time that the user named."""
    name = ", ".join(clock.names)
    if (times := clock.times().loc[kept]).nunique() < 2:
        raise ReportError(
            f"--time: {quote(name)} must hold dates or numbers that differ."
        )
    return _timeline(name, times, clock, fitted, certain=True)


def possible_timelines(
    columns: Sequence[Column],
    date: Clock | None,
    fitted: Collection[str],
    index: pd.Index,
    kept: pd.Index,
) -> list[Timeline]:
    """List the orders in time that the rows may have. ``date`` has several parts."""
    clocks, guesses = [date] if date else [], []
    for column in columns:
        if date and column in date.parts:
            continue
        if column.problem == DATES or is_named_a_time(column):
            clocks.append(clock_of(column))
        elif column.is_numeric and ticks_evenly(column.values):
            if fits(column.values, "year"):
                clocks.append(Clock((column,), ("year",)))
            elif not _follows_the_rows(column):
                guesses.append(clock_of(column))
    found: dict[Clock | None, pd.Series] = {c: c.times() for c in clocks + guesses}
    if isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        stamps = index.to_timestamp() if isinstance(index, pd.PeriodIndex) else index
        found[None] = in_days(pd.Series(stamps))
    found = {
        clock: times
        for clock, whole in found.items()
        if (times := whole.loc[kept]).notna().mean() > 0.9 and times.min() < times.max()
    }
    dates = [t for c, t in found.items() if c in (None, date) or c.units == ("date",)]
    return [
        _timeline(
            ", ".join(clock.names) if clock else str(index.name or "index"),
            times,
            clock,
            fitted,
            guessed=clock in guesses,
        )
        for clock, times in found.items()
        if not any(_goes_round(times, whole) for whole in dates)
    ]


def _follows_the_rows(column: Column) -> bool:
    """Tell whether a column says no more than the order of the table does."""
    return bool((np.diff(column.values) > 0).all())


def _goes_round(times: pd.Series, dates: pd.Series) -> bool:
    """Tell whether times are only a part of some dates, as their months are."""
    if times.nunique() >= dates.nunique():
        return False
    by_date = times.groupby(dates).agg(["min", "max"])
    return by_date["min"].equals(by_date["max"]) and not (
        by_date["min"].is_monotonic_increasing
    )


def _timeline(
    name: str,
    times: pd.Series,
    clock: Clock | None,
    fitted: Collection[str],
    *,
    certain: bool = False,
    guessed: bool = False,
) -> Timeline:
    # A row with no date is taken to come with the row above it.
    distinct, ranks = np.unique(times.ffill().bfill(), return_inverse=True)
    if clock is None or clock.counts_days:
        periods = {season: DAYS_IN[season] for season in SEASONS}
    else:
        periods = {f"{steps} steps": steps for steps in USUAL_PERIODS}
    cycles = {season: distinct / length for season, length in periods.items()}
    on_trial = bool(clock and clock.names[0] in fitted)
    return Timeline(name, ranks, distinct, certain, cycles, clock, guessed, on_trial)
