"""Experiments, panels and tables that hold their own past keep their effects."""

import numpy as np
import pandas as pd
import pytest

from riskmin.report import analyze

NAMES = np.array([f"{a}{b}" for a in ("Ash", "Elm", "Oak", "Fir") for b in "aeiou"])


def results(table, **options):
    return analyze(pd.DataFrame(table), "y", **options).as_json()


def topics(found):
    return {finding["topic"] for finding in found["findings"]}


def effect(found, column):
    return next(each for each in found["effects"] if each["column"] == column)


def covers(found, column, truth):
    low, high = effect(found, column)["interval"]
    return low <= truth <= high


@pytest.mark.parametrize("repeats", [3, 8])
@pytest.mark.parametrize("layout", [np.repeat, np.tile])
def test_an_experiment_in_order_is_no_series(layout, repeats):
    dose = layout([0, 1, 3, 10, 30, 100, 300], repeats)
    noise = np.random.default_rng(0).normal(size=len(dose))
    found = results({"dose": dose, "y": 50 * dose / (dose + 8) + noise})
    assert found["time"] is None
    assert found["signal"]


def test_two_smooth_curves_on_one_grid_are_no_series():
    x, arm = np.tile(np.linspace(0, 6, 25), 2), np.repeat(["a", "b"], 25)
    noise = np.random.default_rng(0).normal(size=50)
    found = results({"x": x, "arm": arm, "y": 60 * np.exp(-x) + noise})
    assert found["time"] is None
    assert found["clear_columns"] == ["x"]


def test_a_large_effect_is_no_leak():
    rng, arm = np.random.default_rng(0), np.repeat(["placebo", "drug"], 25)
    for _ in range(5):
        y = 4.5 * (arm == "drug") + rng.normal(size=50)
        assert "leak" not in topics(results({"arm": arm, "y": y}))


def test_days_that_count_the_rows_are_fitted_if_nothing_else_is():
    day = np.arange(1, 41)
    y = 0.5 * day + np.random.default_rng(0).normal(size=40)
    assert effect(results({"day": day, "y": y}), "day")["weight"] == pytest.approx(
        0.5, abs=0.05
    )


def test_a_trial_before_and_after_is_judged_within_its_patients():
    rng, who, after = np.random.default_rng(0), np.arange(80) // 2, np.arange(80) % 2
    treated = after * (who % 2)
    y = rng.normal(0, 10, 40)[who] + 3 * treated + rng.normal(size=80)
    found = results({"patient_id": who, "after": after, "treated": treated, "y": y})
    assert "treated" in found["clear_columns"]
    assert np.ptp(effect(found, "treated")["interval"]) < 3  # pooled, it is about 13


def test_schools_with_names_leave_a_programme_its_effect():
    rng, school = np.random.default_rng(0), np.arange(240) // 12
    y = 5 * (school % 2) + rng.normal(size=20)[school] + rng.normal(0, 3, 240)
    found = results({"school": NAMES[school], "programme": school % 2, "y": y})
    assert found["group"]["column"] == "school"
    assert found["clear_columns"] == ["programme"]


def test_schools_with_names_are_fitted_if_they_hide_nothing():
    rng, school = np.random.default_rng(0), np.arange(240) // 12
    x, y = rng.normal(size=(2, 240))
    found = results({"school": NAMES[school], "x": x, "y": y})
    assert found["columns_left_out"] == []


@pytest.mark.parametrize(("share", "months"), [(0.5, 1), (0.9, 1), (0.7, 3)])
def test_the_targets_own_past_keeps_its_weight(share, months):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(10):
        y = rng.normal(size=170)
        for t in range(months, 170):
            y[t] += share * y[t - months : t].mean()
        past = pd.Series(y).rolling(months).mean().shift().to_numpy()
        dates = pd.date_range("2010", periods=120, freq="MS")
        found = results({"date": dates, "last_month": past[50:], "y": y[50:]})
        assert found["time"]["column"] == "date"
        covered += covers(found, "last_month", share)
    assert covered >= 8


def test_a_patients_last_value_is_not_compared_within_the_patient():
    y = np.random.default_rng(0).normal(size=(80, 26))
    for t in range(1, 26):
        y[:, t] += 0.7 * y[:, t - 1]
    table = {"patient_id": np.arange(400) // 5, "before": y[:, 20:-1].ravel()}
    found = results(table | {"y": y[:, 21:].ravel()})
    assert effect(found, "before")["weight"] == pytest.approx(0.7, abs=0.12)


def firms(count, years):
    """Firms with levels of their own, which keep half of last year's target."""
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, count, years + 20)) + rng.normal(0, 2, (2, count, 1))
    for t in range(1, years + 20):
        y[:, t] += 0.5 * y[:, t - 1] + x[:, t]
    year, last = np.tile(np.arange(years) + 1990, count), y[:, 19:-1].ravel()
    return {"year": year, "x": x[:, 20:].ravel(), "last": last, "y": y[:, 20:].ravel()}


@pytest.mark.parametrize("dropped", [[], ["year"]])
def test_a_table_sorted_by_firm_is_not_one_long_series(dropped):
    table = pd.DataFrame(firms(6, 30) | {"firm": NAMES[:6].repeat(30)})
    assert covers(results(table.drop(columns=dropped)), "last", 0.5)


def test_the_past_of_many_long_groups_is_compared_within_them():
    found = results(firms(200, 25) | {"firm_id": np.arange(200).repeat(25) + 500})
    assert effect(found, "last")["weight"] == pytest.approx(0.5, abs=0.06)
    assert covers(found, "last", 0.5)


def test_the_past_of_firms_that_are_fitted_by_name_has_an_interval_that_covers():
    found = results(firms(20, 8) | {"firm": NAMES[:20].repeat(8)})
    assert "firm" in [each["name"] for each in found["categories"]]
    weight, (low, high) = (effect(found, "last")[k] for k in ("weight", "interval"))
    assert low < 0.5 < high
    assert high - weight > 1.5 * (weight - low)


def test_countries_keep_their_effects_beside_their_continents():
    rng, country = np.random.default_rng(0), np.arange(240) // 12
    y = rng.normal(0, 3, 20)[country] + rng.normal(size=240)
    found = results({"country": NAMES[country], "area": NAMES[country % 4], "y": y})
    assert found["signal"]
    assert "country" in [each["name"] for each in found["categories"]]


def test_a_measured_time_can_be_a_leak():
    x, y = np.random.default_rng(0).normal(30, 5, (2, 100))
    assert "leak" in topics(results({"wait time": 60 * y + x, "y": y}))


def test_a_few_ratios_are_categories():
    mix = np.tile(["50:50", "60:40", "70:30"], 20)
    found = results({"mix": mix, "y": np.random.default_rng(0).normal(size=60)})
    assert [each["name"] for each in found["categories"]] == ["mix"]


def test_a_year_and_a_month_alone_give_a_trend_and_a_season():
    year, month = np.divmod(np.arange(60), 12)
    mean = 100 + 3 * year + 30 * np.sin(month * np.pi / 6)
    noise = np.random.default_rng(0).normal(0, 2, 60)
    table = pd.DataFrame({"year": 2020 + year, "month": month + 1, "y": mean + noise})
    guesses = analyze(table[:48], "y").predict(table[48:])["prediction"]
    assert guesses.to_numpy() == pytest.approx(mean[48:], abs=6)


def test_growth_along_the_years_is_forecast_along_its_curve():
    steps = np.arange(55)
    mean = 300 + 0.02 * steps**2
    noise = np.random.default_rng(0).normal(0, 0.5, 55)
    table = pd.DataFrame({"year": 1970 + steps, "y": mean + noise})
    report = analyze(table[:50], "y")
    assert topics(report.as_json()) & {"curved", "leak"} == {"curved"}
    guesses = report.predict(table[50:])["prediction"]
    assert guesses.to_numpy() == pytest.approx(mean[50:], abs=2)


def test_a_label_of_wandering_series_is_said_to_be_untested():
    x, y = np.random.default_rng(0).normal(size=(2, 6, 40)).cumsum(axis=2)
    table = {"region": NAMES[:6].repeat(40), "year": np.tile(np.arange(1980, 2020), 6)}
    found = results(table | {"x": x.ravel(), "y": y.ravel()})
    assert "“region” never changes within a series" in str(found["findings"])
