"""Recognising dates and times, and putting them in order."""

import re
import warnings

import numpy as np
import pandas as pd

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"([0-2]?\d|3[01])"  # or the number of a month
YEAR = r"(1[5-9]|2[01])\d\d"
QUARTER = re.compile(rf"{YEAR}[- ]?[qmw]\d\d?|q[1-4][- /]?{YEAR}", re.IGNORECASE)
DATE_OR_TIME = re.compile(
    r"([a-z]{3,9},? )?"  # a weekday
    rf"({YEAR}[-/.]{DAY}[-/.]{DAY}|{DAY}[-/.]{DAY}[-/.]({YEAR}|\d\d)"
    rf"|{YEAR}[-/](0\d|1[0-2])|\d\d?/{YEAR}|{QUARTER.pattern}"
    rf"|\d\d?[-. ]+{MONTH}([-, ]+\d{{2,4}})?|{MONTH}[- ](\d\d?,? )?\d{{2,4}}"
    r"|\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?)"
    r"([T, ]+\d\d?:.*)?",
    re.IGNORECASE,
)


def are_dates(words: pd.Series) -> bool:
    """Tell whether most of a sample of the words are dates or times."""
    sample = words.iloc[:: len(words) // 200 + 1]
    return bool(np.mean([bool(DATE_OR_TIME.fullmatch(each)) for each in sample]) > 0.8)


def as_times(words: pd.Series) -> pd.Series:
    """Turn dates into numbers that rise with time, and anything else into NaN.

    01/02/2024 has two readings. The one that makes dates of more cells is taken, and
    failing that the one in which neighbouring rows lie closer in time.
    """
    texts = pd.Series(words.dropna().unique()).astype(str)
    if texts.str.fullmatch(QUARTER).all():
        # Of the two numbers, the year is the larger.
        parts = texts.str.findall(r"\d+").map(lambda found: sorted(map(int, found)))
        times = parts.map(lambda part: 100.0 * part[1] + part[0])
    else:
        readings = [_parse(texts, day_first=choice) for choice in (False, True)]
        times = min(readings, key=lambda t: (t.isna().sum(), t.diff().abs().sum()))
    return words.map(dict(zip(texts, times, strict=True))).astype(float)


def _parse(texts: pd.Series, *, day_first: bool) -> pd.Series:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # pandas says that it is guessing
        dates = pd.to_datetime(texts, errors="coerce", dayfirst=day_first, utc=True)
    return (dates - dates.min()).dt.total_seconds()
