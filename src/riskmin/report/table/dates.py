"""Recognising dates and times, and putting them in order."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
MONTH = rf"({MONTHS})[a-z]*\.?"
DAY = r"([0-2]?\d|3[01])"  # or the number of a month
YEAR = r"(1[5-9]|2[01])\d\d"
QUARTER = re.compile(rf"{YEAR}[- ]?[qmw]\d\d?|q[1-4][- /]?{YEAR}", re.IGNORECASE)
TIME_OF_DAY = r"([01]?\d|2[0-4]):[0-5]\d(:[\d.]+)?( ?[ap]m)?"
# A year that runs into the next, as a season of football or a tax year does.
TWO_YEARS = rf"{YEAR}[-/–](\d\d){{1,2}}"
DATE_OR_TIME = re.compile(
    r"([a-z]{3,9},? )?"  # a weekday
    rf"({YEAR}[-/.]{DAY}[-/.]{DAY}|{DAY}[-/.]{DAY}[-/.]({YEAR}|\d\d)"
    rf"|{YEAR}[-/](0\d|1[0-2])|\d\d?/{YEAR}|{QUARTER.pattern}"
    rf"|\d\d?[-. ]+{MONTH}([-, ]+\d{{2,4}})?|{MONTH}[- ](\d\d?,? )?\d{{2,4}}"
    rf"|{TIME_OF_DAY})"
    r"([T, ]+\d\d?:.*)?",
    re.IGNORECASE,
)
DAYS_IN = {"year": 365.2425, "week": 7.0, "day": 1.0, "hour": 1 / 24}
DAYS_IN |= {"quarter": DAYS_IN["year"] / 4, "month": DAYS_IN["year"] / 12}
DAYS_IN |= {"minute": 1 / 1440, "second": 1 / 86_400, "millisecond": 1 / 86_400_000}
CENTURY = 36_525
# As spreadsheets show months and days. pandas would take Jan-15 for the 15th.
SHORT_FORMATS = ("%b %y", "%y %b", "%B %y")


def are_dates(words: pd.Series) -> bool:
    """Tell whether most of a sample of the words are dates or times."""
    sample = words.iloc[:: len(words) // 200 + 1]
    matches = [bool(DATE_OR_TIME.fullmatch(each)) for each in sample]
    return bool(np.mean(matches) > 0.8) or _are_two_years(sample)


def are_times_of_day(words: pd.Series) -> bool:
    """Tell whether dates or times are such as 14:30, with no date."""
    sample = words.dropna().iloc[:20].astype(str)
    return bool(sample.str.fullmatch(TIME_OF_DAY, case=False).mean() > 0.5)


def _are_two_years(texts: pd.Series) -> bool:
    if not texts.str.fullmatch(TWO_YEARS).all():
        return False
    first, second = texts.str[:4].astype(int), texts.str[-2:].astype(int)
    return bool(((first + 1) % 100 == second).all())


def as_times(words: pd.Series) -> pd.Series:
    """Turn dates into a number of days from some start, and anything else into NaN.

    01/02/2024 has two readings, and so has Jan-15. The one that makes dates of more
    cells is taken, and failing that the one that spaces them more evenly.
    """
    texts = pd.Series(words.dropna().unique()).astype(str)
    if texts.str.fullmatch(QUARTER).all():
        # Of the two numbers, the year is the larger.
        parts = texts.str.findall(r"\d+").map(lambda found: sorted(map(int, found)))
        lengths = {unit[0]: DAYS_IN[unit] for unit in ("quarter", "month", "week")}
        units = texts.str.lower().str.extract("([qmw])", expand=False).map(lengths)
        years, steps = parts.str[1].astype(float), parts.str[0].astype(float)
        times = years * DAYS_IN["year"] + steps * units
    elif _are_two_years(texts):
        times = texts.str[:4].astype(float) * DAYS_IN["year"]
    else:
        times = min(_readings(texts), key=_implausibility)
    return words.map(dict(zip(texts, times, strict=True))).astype(float)


def as_parts_of_year(words: pd.Series) -> pd.Series:
    """Turn March into 3, Q2 into 2, and anything else into NaN."""
    names = [*MONTHS.split("|"), "q1", "q2", "q3", "q4"]
    numbers = {name: k % 12 + 1 for k, name in enumerate(names)}
    return words.str[:3].str.lower().map(numbers).astype(float)


def _implausibility(times: pd.Series) -> tuple[int, float]:
    gaps = np.diff(np.unique(times.dropna()))
    return int(times.isna().sum()), gaps.std() / gaps.mean() if gaps.size else 0


def _readings(texts: pd.Series) -> list[pd.Series]:
    # pandas would read even 2024-02-01 with the day first, which nobody writes.
    year_first = texts.str.match(r"\d{4}")
    plain = _parse(texts[year_first])
    if year_first.all():
        return [in_days(plain)]
    others = [_parse(texts[~year_first], dayfirst=choice) for choice in (False, True)]
    if year_first.iloc[0] and others[0].count() == others[1].count():
        # The spacing of the dates before them is no guide to these.
        others = [others[0].where(others[0] == others[1])]
    readings = [in_days(pd.concat([plain, each]).sort_index()) for each in others]
    if texts.str.contains(r"\d{4}").any():
        return readings
    spaced = texts.str.replace(r"[-. ]+", " ", regex=True)
    readings += [in_days(_parse(spaced, format=each)) for each in SHORT_FORMATS]
    return [_in_one_century(each) for each in readings]


def _parse(texts: pd.Series, **how: Any) -> pd.Series:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # pandas says that it is guessing
        return pd.to_datetime(texts, errors="coerce", utc=True, **how)


def _in_one_century(days: pd.Series) -> pd.Series:
    """Let years of two digits start after their longest gap, so that 69 follows 68."""
    distinct = np.unique(days.dropna())
    gaps = np.diff(distinct, prepend=distinct[-1:] - CENTURY)
    return (days - distinct[gaps.argmax()]) % CENTURY if gaps.size else days


def in_days(dates: pd.Series) -> pd.Series:
    """Count the days since the earliest of some timestamps."""
    seconds: pd.Series = (dates - dates.min()).dt.total_seconds()
    return seconds / (24 * 60 * 60)
