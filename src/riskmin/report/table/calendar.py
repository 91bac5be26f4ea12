"""Dates that are written as numbers: over several columns, or as digits in one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Vector
from riskmin.report.limits import MIN_GROUPS
from riskmin.report.names import tidy
from riskmin.report.table.columns import DATES, Column
from riskmin.report.table.dates import (
    DAYS_IN,
    are_times_of_day,
    as_parts_of_year,
)


@dataclass(frozen=True)
class Span:
    """The values that a part of a date takes, and how far they get in a full turn."""

    low: int
    high: int
    reaches: int
    names: tuple[str, ...]


SPANS = {
    "year": Span(1700, 2100, 1700, ("year", "yr")),
    "quarter": Span(1, 4, 4, ("quarter", "qtr")),
    "month": Span(1, 12, 6, ("month",)),
    "week": Span(0, 53, 51, ("week", "wk")),
    "day of year": Span(1, 366, 60, ()),
    "day": Span(1, 31, 31, ("day",)),
    "hour": Span(0, 24, 23, ("hour", "hr")),
    "minute": Span(0, 59, 30, ("minute",)),
}
# The parts that follow the year in a number such as 202401, and their digits.
DIGITS = {
    "yyyyq": {"quarter": 1},
    "yyyymm": {"month": 2},
    "yyyyww": {"week": 2},
    "yyyymmdd": {"month": 2, "day": 2},
    "yyyymmddhh": {"month": 2, "day": 2, "hour": 2},
    "yyyymmddhhmm": {"month": 2, "day": 2, "hour": 2, "minute": 2},
}
# The finest come first.
DATE_LAYOUTS = (
    *((unit,) for unit in reversed(DIGITS)),
    ("year", "month", "day"),
    ("year", "day of year"),
    ("year", "week"),
    ("year", "month"),
    ("year", "quarter"),
    ("date",),
    ("month", "day"),
    ("count of days",),
)
TIME_LAYOUTS = (("hour", "minute"), ("time of day",), ("hour",))
NAMES_A_DAY = {"day", "day of year", "date", "count of days", "yyyymmdd"}
LENGTHS = DAYS_IN | {"day of year": 1, "count of days": 1, "date": 1, "time of day": 1}
MAX_RIVALS = 3
# Fewer are more like the treatments of an experiment than like a series.
MIN_HOURS = 48
# The share of the steps in a series that have the usual length. Weekends take a fifth.
EVEN_STEPS = 0.7
# The share of its cells that a panel of series has filled.
FILLED = 0.6
# Months in a row differ by less than this share of what those a year apart do.
SMOOTH = 0.8


@dataclass(frozen=True, eq=False)
class Clock:
    """The columns that together tell the time, and what each of them counts."""

    parts: tuple[Column, ...]
    units: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        """The names of the columns."""
        return [part.name for part in self.parts]

    @property
    def counts_days(self) -> bool:
        """Whether the unit of time is known."""
        return "" not in self.units

    def times(self) -> pd.Series:
        """Return each row's time, in days from some start if the unit is known."""
        numbers: dict[str, pd.Series] = {}
        for part, unit in zip(self.parts, self.units, strict=True):
            numbers |= _numbers(part, unit)
        if len(numbers) > 1:
            return _days(numbers)
        ((unit, values),) = numbers.items()
        return values.mul(LENGTHS.get(unit, 1))


def _numbers(column: Column, unit: str) -> dict[str, pd.Series]:
    if unit in DIGITS:
        rest, numbers = column.values, {}
        for part, digits in reversed(DIGITS[unit].items()):
            rest, numbers[part] = rest // 10**digits, rest % 10**digits
        return numbers | {"year": rest}
    if column.is_numeric:
        return {unit: column.values}
    is_named = unit in ("month", "quarter")
    return {unit: as_parts_of_year(column.values) if is_named else column.days}


def _days(numbers: Mapping[str, pd.Series]) -> pd.Series:
    """Add up the parts of a date. One that the calendar lacks becomes NaN."""
    rest = pd.DataFrame(numbers)
    if "quarter" in rest:
        rest["month"] = 3 * rest.pop("quarter") - 2
    year = rest.pop("year") if "year" in rest else 2000  # which has a 29 February
    month = rest.pop("month") if "month" in rest else 1
    months = (12 * (year - 1970) + month - 1) + pd.Series(0.0, rest.index)
    start, end = (
        (months.fillna(0).to_numpy(np.int64) + k).astype("M8[M]").astype("M8[D]")
        for k in (0, 1)
    )
    days = months * 0 + start.astype(np.int64)
    if "day" in rest:
        days = days.where(rest["day"] <= (end - start).astype(np.int64))
    return pd.Series(days + rest.to_numpy() @ [LENGTHS[unit] for unit in rest.columns])


def ticks_evenly(times: pd.Series) -> bool:
    """Tell whether times come at even steps, with about as many rows at each."""
    distinct, counts = np.unique(times.dropna(), return_counts=True)
    if len(distinct) < MIN_GROUPS or counts.mean() < FILLED * counts.max():
        return False
    steps = np.diff(distinct)
    usual = np.median(steps)
    return bool(np.mean(np.abs(steps - usual) < 0.11 * usual) >= EVEN_STEPS)


def fits(values: pd.Series, unit: str) -> bool:
    """Tell whether numbers could be that part of a date."""
    span, numbers = SPANS[unit], values.to_numpy()
    # Most columns give themselves away in their first rows.
    return all(
        not ((some < span.low) | (some > span.high)).any() and are_whole(some)
        for some in (numbers[:20], numbers)
    )


def are_whole(numbers: np.ndarray) -> bool:
    """Tell whether numbers have no fractions. Gaps have none."""
    return not (np.floor(numbers) < numbers).any()


def digits_of(column: Column) -> str:
    """Name the way in which numbers such as 202401 spell dates. Empty if none does."""
    least = column.values.min() if column.is_numeric else 0
    for unit in DIGITS:
        if not 1e3 <= least // 10 ** sum(DIGITS[unit].values()) < 1e4:
            continue
        numbers = _numbers(column, unit)
        if (
            all(fits(values, part) for part, values in numbers.items())
            and column.values.nunique() >= MIN_GROUPS
            # 201501 to 201540 could as well number the members of a class.
            and (
                unit != "yyyyww"
                or (
                    numbers["year"].nunique() > 1
                    and numbers["week"].max() >= SPANS["week"].reaches
                )
            )
        ):
            return unit
    return ""


def date_in_numbers(columns: Sequence[Column], target: Column) -> Clock | None:
    """Find the finest date that columns of numbers spell out, or help to."""
    units = {column: _possible_units(column) for column in columns}
    written = [c.values.nunique() for c in columns if "date" in units[c]]
    for date in _clocks(DATE_LAYOUTS, units):
        times = date.times()
        if times.nunique() < max(written, default=0):
            continue
        if len(date.parts) > 1 and not _is_a_date(date, times, [target, *columns]):
            continue
        others = {c: found for c, found in units.items() if c not in date.parts}
        for hours in _clocks(TIME_LAYOUTS, others) if _has_days(date) else ():
            clock = Clock(date.parts + hours.parts, date.units + hours.units)
            if _tells_the_hour(clock, times.nunique(), [target, *columns]):
                return clock
        if len(date.parts) > 1 or date.units[0] in DIGITS:
            return date
    return None


def is_whole_date(clock: Clock) -> bool:
    """Tell a date from the year and month of a sale, which may well set its price."""
    times = clock.times()
    return (
        len(clock.parts) == 1
        or _has_days(clock)
        or times.is_unique
        or ticks_evenly(times)
    )


def as_season(column: Column, date: Clock) -> Column:
    """Make categories of a date's months, quarters or hours, which go round."""
    unit = dict(zip(date.names, date.units, strict=True)).get(column.name)
    values = column.values
    if (
        unit not in ("quarter", "month", "hour")
        or not column.is_numeric
        or values.count() < 2 * values.nunique()
    ):
        return column
    return replace(column, values=values.map(tidy, "ignore").astype(object))


def _has_days(clock: Clock) -> bool:
    return bool(NAMES_A_DAY.intersection(clock.units))


def _is_named(column: Column, unit: str) -> bool:
    """Tell whether a column says that it is that part, by its name or in words."""
    return not column.is_numeric or " ".join(column.words) in SPANS[unit].names


def _possible_units(column: Column) -> set[str]:
    """List the parts of a date that a column could be."""
    values = column.values
    if column.problem == DATES:
        return {"time of day" if are_times_of_day(values) else "date"}
    if column.problem:
        return set()
    if not column.is_numeric:
        levels = pd.Series(values.dropna().unique())
        if as_parts_of_year(levels).isna().any():
            return set()
        return {"quarter" if levels.str.match("[Qq]").all() else "month"}
    if digits := digits_of(column):
        return {digits}
    highest = values.max()
    units = {
        unit
        for unit in SPANS
        if (_is_named(column, unit) or highest >= SPANS[unit].reaches)
        and fits(values, unit)
    }
    # A year may have two digits, and days may be counted from any start.
    units |= {"year"} if _is_named(column, "year") else set()
    return units | ({"count of days"} if _is_named(column, "day") else set())


def _clocks(
    layouts: Sequence[tuple[str, ...]], units: Mapping[Column, set[str]]
) -> Iterator[Clock]:
    """Yield the ways to fill each layout with columns, the named ones first."""
    for layout in layouts:
        rivals = []
        for unit in layout:
            able = [column for column, found in units.items() if unit in found]
            named = [c for c in able if unit in SPANS and _is_named(c, unit)]
            rivals.append((named or able)[:MAX_RIVALS])
        for parts in product(*rivals):
            if len(set(parts)) == len(parts):
                yield Clock(parts, layout)


def _is_a_date(clock: Clock, times: pd.Series, columns: Sequence[Column]) -> bool:
    """Tell whether the parts bear out that they are one date, if their names do not."""
    filled = pd.concat([part.values for part in clock.parts], axis=1).dropna()
    if times.count() < len(filled):  # a 30 February, say
        return False
    named = all(map(_is_named, clock.parts[1:], clock.units[1:]))
    if named and clock.units[0] == "year":
        return True
    # Only a calendar has months of 30 and of 31 days.
    return ticks_evenly(times) and (
        "day" in clock.units or _leads_on(clock, times, columns)
    )


def _tells_the_hour(clock: Clock, dates: int, columns: Sequence[Column]) -> bool:
    """Tell whether the last parts divide up the dates as hours do."""
    times, hour = clock.times(), clock.parts[-1]
    if times.nunique() <= dates or clock.units[-1] == "time of day":
        return times.nunique() > dates
    return (
        times.nunique() >= MIN_HOURS
        and ticks_evenly(times)
        and (
            _is_named(hour, clock.units[-1])
            or (hour.values.min(), hour.values.max()) == (0, 23)
            or _leads_on(clock, times, columns)
        )
    )


def _leads_on(clock: Clock, times: pd.Series, columns: Sequence[Column]) -> bool:
    """Tell whether a time resembles the next more than the same time a turn later.

    Twelve firms in each year look like months, but one does not lead on to the next.
    """
    values = {c.name: c.values for c in columns if c.is_numeric}
    table = pd.DataFrame(values).drop(columns=clock.names, errors="ignore")
    means = table.groupby(times).mean().to_numpy()
    turn = clock.parts[-1].values.nunique()
    if len(means) <= turn:  # no firm is there twice, and yet the years join up
        return clock.parts[0].values.nunique() > 1
    near, far = (_mean_square(means[k:] - means[:-k]) for k in (1, turn))
    return bool(2 * np.sum(near < SMOOTH * far) >= max(int(np.sum(far > 0)), 1))


def _mean_square(steps: np.ndarray) -> Vector:
    return np.asarray(np.mean(np.nan_to_num(steps) ** 2, axis=0))
