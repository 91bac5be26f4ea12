"""Times are recognised by their values, whatever their names or their spelling."""

import numpy as np
import pandas as pd
import pytest

from riskmin.report.analysis.inference import infer
from riskmin.report.table.prepare import prepare

N = 120
MONTHS = pd.date_range("1964-01-01", periods=N, freq="MS")
DAYS = pd.date_range("2019-11-15", periods=N)
HOURS = pd.date_range("2019-12-29", periods=N, freq="h")
WEEKS = pd.date_range("2019-01-07", periods=N, freq="7D")


def walks(n=N):
    steps = np.random.default_rng(0).normal(size=(n, 2))
    return pd.DataFrame(steps.cumsum(axis=0), columns=["x", "y"])


def parts(dates, **formats):
    return {name: dates.strftime(how).astype(int) for name, how in formats.items()}


CLOCKS = {
    "years": {"Jahr": 1900 + np.arange(N)},
    "seconds": {"elapsed_s": np.arange(N) / 2},
    "yyyymm": parts(MONTHS, periode="%Y%m"),
    "yyyyww": parts(WEEKS, semana="%G%V"),
    "yyyymmdd": parts(DAYS, dt="%Y%m%d"),
    "Jan-64": {"when": MONTHS.strftime("%b-%y")},
    "64-Jan": {"when": MONTHS.strftime("%y-%b")},
    "1900/01": {"when": [f"{1900 + k}/{(k + 1) % 100:02}" for k in range(N)]},
    "year, month": parts(MONTHS, ano="%Y", mes="%m"),
    "year, month, day": parts(DAYS, Tag="%d", Monat="%m", Jahr="%Y"),
    "day of year": parts(DAYS, YEAR="%Y", DOY="%j"),
    "no year": parts(DAYS + pd.Timedelta(days=150), Month="%m", Day="%d"),
    "hours": parts(HOURS, year="%Y", month="%m", day="%d", hour="%H"),
    "date, hour": {"fecha": HOURS.strftime("%Y-%m-%d")} | parts(HOURS, hora="%H"),
    "date, time": {"d": HOURS.strftime("%d/%m/%Y"), "at": HOURS.strftime("%H:%M")},
}


@pytest.mark.parametrize("name", CLOCKS)
def test_a_shuffled_series_is_put_back_in_order(name):
    table = walks().assign(**CLOCKS[name]).sample(frac=1, random_state=0)
    series = infer(prepare(table, "y")).structure.series
    assert series.timeline.ranks.tolist() == table.index.tolist()


@pytest.mark.parametrize("features", [None, ["x"], ["x", "year", "month", "day"]])
def test_a_panel_has_a_split_date_whichever_columns_are_fitted(features):
    days = DAYS.append([DAYS] * 2)
    table = walks(3 * N).assign(**parts(days, year="%Y", month="%m", day="%d"))
    data = prepare(table.assign(shop_id=np.arange(3 * N) // N), "y", features=features)
    assert data.features == (features or ["x"])
    assert infer(data).structure.series.timeline.ranks.tolist() == [*range(N)] * 3


def test_the_month_beside_a_whole_date_is_no_time():
    data = prepare(walks().assign(date=DAYS, day=DAYS.day), "y")
    assert [each.name for each in data.timelines] == ["date", None]


@pytest.mark.parametrize(("count", "when"), [(12, np.arange(1990, 2010)), (24, DAYS)])
def test_numbered_firms_are_no_months_or_hours(count, when):
    rng, (time, firm) = (
        np.random.default_rng(0),
        np.divmod(np.arange(20 * count), count),
    )
    x, y = rng.normal(size=(2, count))[:, firm] + rng.normal(size=(2, len(firm))) / 2
    table = pd.DataFrame({"x": x, "Zeit": when[time], "Firma": firm + 1, "y": y})
    assert infer(prepare(table, "y")).structure.grouping.name == "Firma"


def test_the_year_and_month_of_a_sale_are_fitted():
    rng = np.random.default_rng(0)
    table = walks().assign(
        year=rng.integers(2006, 2011, N), month=rng.integers(1, 13, N)
    )
    assert prepare(table, "y").features == ["x", "year", "month"]


@pytest.mark.parametrize("curve", [np.sin, np.exp, lambda v: 4.0 * (v > 5)])
def test_a_grid_of_doses_is_no_clock(curve):
    rng = np.random.default_rng(0)
    dose = rng.permutation(100) / 10
    table = pd.DataFrame({"dose": dose, "y": curve(dose) + rng.normal(size=100)})
    assert infer(prepare(table, "y")).structure.is_plain


def test_naming_one_part_of_a_date_names_the_whole():
    table = walks().assign(**parts(DAYS, year="%Y", month="%m", day="%d"))
    (timeline,) = prepare(table, "y", time="day").timelines
    assert (timeline.certain, timeline.ranks.tolist()) == (True, [*range(N)])
