"""New rows that follow a series, or that belong to the table's groups."""

import numpy as np
import pandas as pd
import pytest

from riskmin.report import analyze
from riskmin.report.prediction.drift import follow

MONTHS = pd.date_range("2010-01-01", periods=132, freq="MS")
T = np.arange(132)


def monthly(level, noise=2):
    x, errors = np.random.default_rng(0).normal(size=(2, 132))
    return pd.DataFrame({"date": MONTHS, "x": x, "y": level + 3 * x + noise * errors})


def miss(table, found):
    return np.abs(found.prediction - table.y).mean()


@pytest.fixture(scope="module")
def seasonal():
    table = monthly(100 + T + 10 * np.sin(T * np.pi / 6))
    table["date"] = MONTHS.strftime("%d/%m/%Y")
    return analyze(table[:120], "y"), table[120:]


def test_a_forecast_follows_the_trend_and_the_season(seasonal):
    report, future = seasonal
    found = report.predict(future)
    assert miss(future, found) < 2.5
    assert future.y.between(found.low, found.high).sum() >= 10
    assert (found.high - found.low).max() < 12
    # Alone, 01/03/2020 could be the third of January.
    assert report.predict(future[2:3]).prediction[122] == pytest.approx(
        found.prediction[122]
    )


def test_a_row_with_no_time_says_so_and_gets_a_wide_interval(seasonal):
    report, future = seasonal
    found = report.predict(future.drop(columns="date"))
    assert found.note.str.contains('no time could be read in "date"').all()
    assert future.y.between(found.low, found.high).all()
    assert miss(future, found) < 15


@pytest.mark.parametrize(
    "dated",
    [
        lambda t: t.set_index("date"),
        lambda t: t.drop(columns="date").assign(year=MONTHS.year, month=MONTHS.month),
    ],
)
def test_growth_is_followed_however_the_time_is_given(dated):
    table = dated(monthly(100 * 1.015**T))
    assert miss(table[120:], analyze(table[:120], "y").predict(table[120:])) < 6


def test_a_typing_error_is_no_change_of_level():
    table = monthly(100 + T)
    table.loc[117, "y"] = 1e5
    found = analyze(table[:120], "y").predict(table[120:])
    assert miss(table[120:], found) < 3


def test_each_series_of_a_panel_has_its_own_level():
    shops = [monthly(k * T).assign(shop=name) for k, name in enumerate("ABC", 1)]
    noise = np.random.default_rng(1).normal(size=(2, 396))
    table = pd.concat(shops, ignore_index=True)
    table[["x", "y"]] += noise.T
    is_past = table.date < MONTHS[120]
    found = analyze(table[is_past], "y").predict(table[~is_past])
    assert miss(table[~is_past], found) < 5


def test_the_intervals_of_random_walks_widen_and_cover():
    rng, times, held = np.random.default_rng(0), np.arange(48.0), []
    for walk in rng.normal(size=(150, 48, 1)).cumsum(axis=1):
        mean, variance = follow(times[:40], walk[:40], times[40:], [])
        held.append(np.abs(walk[40:] - mean)[:, 0] < 2.03 * np.sqrt(variance))
        assert variance[-1] > variance[0]
    assert 0.9 < np.mean(held) < 0.99


def patients(count, rows=30):
    """Within a patient the slope is −1. Over all of them it is near +1."""
    rng, who = np.random.default_rng(0), np.tile(np.arange(count), rows)
    x = 3 * who + rng.normal(size=len(who))
    y = 6 * who - x + rng.normal(size=len(who)) / 2
    return pd.DataFrame({"patient_id": 100 + who, "x": x, "y": y})


@pytest.mark.parametrize("count", [5, 12])
def test_the_models_have_the_slope_that_the_findings_quote(count):
    table = patients(count)
    report, new = analyze(table[: 20 * count], "y"), table[20 * count :]
    results = report.as_json()
    assert results["effects"][0]["weight"] == pytest.approx(-1, abs=0.15)
    assert results["models"]["huber"]["coef"]["x"] == pytest.approx(-1, abs=0.15)
    found = report.predict(new)
    assert miss(new, found) < 0.6
    assert new.y.between(found.low, found.high).mean() > 0.85
    strangers = report.predict(new.assign(patient_id=7))
    assert strangers.note.str.contains("an average one").all()
    assert new.y.between(strangers.low, strangers.high).mean() > 0.85


def test_probabilities_are_those_within_a_rows_group():
    table = patients(5, 60)
    table["y"] = (
        table.y - 3 * (table.patient_id - 100) + (table.patient_id - 102) / 2 > 0
    )
    new = pd.DataFrame({"patient_id": [102, 102, 104, 100], "x": [5, 7, 12, 0]})
    low_x, high_x, last, first = analyze(table, "y").predict(new).iloc[:, 2]
    assert min(low_x, last) > 0.7 > 0.3 > max(high_x, first)


def test_a_century_of_compound_growth_is_forecast_as_a_steady_rate():
    rng, years, covered = np.random.default_rng(0), np.arange(1870, 2020), []
    for _ in range(40):  # the rows of one series are missed together
        y = np.exp(rng.normal(0.035, 0.015, 150).cumsum())
        table = pd.DataFrame({"year": years, "x": rng.normal(size=150), "y": y})
        found = analyze(table[:135], "y", features=["x"]).predict(table[135:])
        covered += table.y[135:].between(found.low, found.high).tolist()
        rates = np.diff(np.log(found.prediction))
        assert rates[-5:].mean() == pytest.approx(0.035, abs=0.007)
    assert np.mean(covered) >= 0.9
