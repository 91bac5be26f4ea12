"""The test of a relation finds real ones, and seldom any other."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from riskmin.report import analyze
from riskmin.report.analysis.inference import infer
from riskmin.report.table.prepare import prepare


def inferred(x, y, **others):
    return infer(prepare(pd.DataFrame({"x": x, "y": y, **others}), "y"))


def dates(n):
    return pd.date_range("2020-01-01", periods=n)


def test_a_skewed_column_is_found_nearly_as_often_as_by_the_t_test():
    rng, found, textbook = np.random.default_rng(0), 0, 0
    for _ in range(80):
        x = rng.lognormal(0, 1.3, 120)
        y = 0.08 * x + rng.normal(size=120)
        found += inferred(x, y).relation.found
        textbook += stats.pearsonr(x, y).pvalue <= 0.05
    assert found >= textbook - 10


def test_noise_that_grows_with_a_skewed_column_is_no_relation_in_a_short_table():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(150):
        x = rng.lognormal(size=30)
        alarms += inferred(x, x * rng.normal(size=30)).relation.found
    assert alarms <= 15


@pytest.mark.parametrize("n", [200, 12_000])
def test_a_large_effect_in_four_rows_is_found(n):
    rare = 1.0 * (np.arange(n) % (n // 4) == 0)
    y = 6 * rare + np.random.default_rng(0).normal(size=n)
    assert inferred(rare, y).relation.found


def test_a_treatment_that_alternates_down_a_long_table_is_found():
    x = np.arange(20_000) % 2
    y = 0.07 * x + np.random.default_rng(0).normal(size=20_000)  # five standard errors
    assert inferred(x, y).relation.found


def test_one_typing_error_does_not_hide_a_relation():
    x, noise = np.random.default_rng(0).normal(size=(2, 60))
    assert inferred(np.append(x[:-1], 4000), 0.8 * x + noise).relation.found


@pytest.mark.parametrize(
    "curve",
    [lambda x: np.cos(3 * x), lambda x: np.cos(5 * x), lambda x: x**3 / 4 - 1.35 * x],
    ids=["wave", "faster wave", "cubic"],
)
def test_a_curve_with_no_slope_and_no_parabola_is_found_and_named(curve):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(-3, 3, (200, 3)), columns=["a", "b", "c"])
    table["y"] = curve(table.b) + 0.7 * rng.normal(size=200)
    results = analyze(table, "y").as_json()
    assert results["signal"]
    assert "The relation with “b” is curved." in str(results["findings"])


def test_a_trend_is_held_fixed_only_if_a_column_or_the_residuals_show_one():
    rng, line = np.random.default_rng(0), np.arange(150) / 10

    def slopes(x, y):
        return inferred(x, y, date=dates(150)).structure.series.slopes

    spared = 0
    for _ in range(20):
        half = rng.normal(size=75).cumsum()
        x, noise = np.append(half, half[::-1]), rng.normal(size=150)  # there and back
        spared += not slopes(x, x + noise)
        assert slopes(x, x + line + noise)
        assert slopes(x + 5 * line, x + 5 * line + noise)
    assert spared > 10


def test_two_things_that_grow_a_hundredfold_are_not_related_for_that():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(40):
        x, y = np.exp(rng.normal(0.04, 0.02, (2, 120)).cumsum(axis=1))
        found = inferred(x, y, date=dates(120))
        assert found.structure.series.swell > 0
        alarms += found.relation.found
    assert alarms <= 4


@pytest.mark.parametrize(
    "clock",
    [
        lambda rng: 7.5 * np.arange(120) + 0.25,
        lambda rng: rng.exponential(size=120).cumsum(),
    ],
    ids=["evenly", "by fits and starts"],
)
def test_a_column_that_only_rises_does_not_hide_a_series(clock):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(15):
        found = inferred(*rng.normal(size=(2, 120)).cumsum(axis=1), k=clock(rng))
        assert found.structure.series
        alarms += found.relation.found
    assert alarms <= 3


def test_two_running_totals_are_a_series_though_the_target_is_in_order():
    totals = np.random.default_rng(0).exponential(size=(2, 120)).cumsum(axis=1)
    assert inferred(*totals).structure.series


@pytest.mark.parametrize("n", [40, 300])
@pytest.mark.parametrize("curve", [np.exp, np.abs, np.sign, lambda x: np.cos(2 * x)])
def test_a_curve_in_a_table_sorted_by_its_column_is_no_series(curve, n):
    x, noise = np.random.default_rng(0).normal(size=(2, n))
    found = inferred(np.sort(x), curve(np.sort(x)) + 0.1 * noise)
    assert found.structure.is_plain
    assert found.relation.found


def test_a_column_that_wanders_shows_that_an_undated_table_is_in_order():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(30):
        x, level = rng.normal(size=(2, 120)).cumsum(axis=1)
        alarms += inferred(x, 0.15 * level + rng.normal(size=120)).relation.found
    assert alarms <= 5
