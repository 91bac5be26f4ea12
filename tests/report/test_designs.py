"""Experiments, panels and tables that hold their own past keep their effects."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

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


@pytest.mark.parametrize(
    "arms",
    [
        ["placebo", "10 mg", "20 mg", "40 mg"],
        ["monthly", "1 year", "2 year"],
        ["Studio", "1", "2", "3"],
        ["free", "1,000", "2,500.5"],
    ],
)
def test_a_word_among_a_few_numbers_is_a_level_that_can_be_predicted(arms):
    arm = np.arange(120) % len(arms)
    y = 10 * (arm == 0) + np.random.default_rng(0).normal(size=120)
    report = analyze(pd.DataFrame({"arm": np.array(arms)[arm], "y": y}), "y")
    guesses = report.predict(pd.DataFrame({"arm": arms}))["prediction"]
    assert guesses.tolist() == pytest.approx([10] + [0] * (len(arms) - 1), abs=0.7)
    (category,) = report.as_json()["categories"]
    if " " in arms[1]:
        assert arms[1] in [category["reference"], *category["indicators"]]


@pytest.mark.parametrize("mark", ["Don't know", "refused", "n.d.", "**"])
def test_no_answer_on_a_scale_is_a_gap_unless_there_are_said_to_be_none(mark):
    rating = np.tile([mark, "1", "2", "3", "4"], 20)
    table = pd.DataFrame({"r": rating, "y": np.random.default_rng(0).normal(size=100)})
    found = analyze(table, "y").as_json()
    (advice,) = (f["evidence"] for f in found["findings"] if f["topic"] == "gap_mark")
    assert (found["rows_used"], "--missing r=none" in advice) == (80, True)
    assert analyze(table, "y", missing={"r": []}).as_json()["rows_used"] == 100


def test_an_hour_fitted_as_a_line_leaves_no_rush_hour_to_the_temperature():
    rng, times = np.random.default_rng(0), pd.date_range("2022", periods=720, freq="h")
    warmth = rng.normal(size=720) - 5 * np.cos(2 * np.pi * (times.hour - 3) / 24)
    y = 40 * times.hour.isin(range(7, 20)) + rng.normal(0, 5, 720)
    found = results({"time": times, "hour": times.hour, "warmth": warmth, "y": y})
    assert covers(found, "warmth", 0)
    assert found["findings"][0]["claim"].startswith("“hour” ")


def test_a_step_does_not_take_the_credit_for_a_trend():
    rng, days, alarms = np.random.default_rng(0), np.arange(120), 0
    table = {"date": pd.date_range("2022", periods=120), "after": days // 60}
    for _ in range(20):
        alarms += results(table | {"y": days / 60 + rng.normal(size=120)})["signal"]
    assert alarms <= 3


def test_a_weekday_is_no_leak_of_daily_sales():
    dates = pd.date_range("2022", periods=364)
    y = 4 * (dates.day_of_week > 4) + np.random.default_rng(0).normal(size=364)
    found = results({"date": dates, "weekday": dates.day_name(), "y": y})
    assert "leak" not in topics(found)


def test_a_column_that_follows_from_a_category_leaves_it_its_weights():
    rng, item = np.random.default_rng(0), np.arange(180) % 6
    y = 10.0 * item + rng.normal(size=180)
    table = {"aisle": NAMES[10 + item // 2], "item": NAMES[item], "y": y}
    found = results(table)
    assert found["columns_left_out"] == [
        {"name": "aisle", "reason": 'follows from "item"'}
    ]
    reference = list(NAMES).index(found["categories"][0]["reference"])
    for k in {*range(6)} - {reference}:
        weight = effect(found, f"item = {NAMES[k]}")["weight"]
        assert weight == pytest.approx(10 * (k - reference), abs=1)


@pytest.mark.parametrize("others", [0, 1])
def test_a_diet_for_each_of_six_cages_gets_the_t_test_of_their_means(others):
    rng, cage = np.random.default_rng(0), np.arange(48) % 6
    y = 8 * (cage % 2) + rng.normal(0, 2, 6)[cage] + rng.normal(size=48)
    table = {"cage_id": cage, "diet": cage % 2, "y": y}
    found = results(table | {"age": np.arange(48) // 6 % 3} if others else table)
    means = y.reshape(8, 6).mean(axis=0)
    test = ttest_ind(means[1::2], means[::2])
    assert found["p_value"] == pytest.approx(test.pvalue * (1 + others))
    assert effect(found, "diet")["interval"] == pytest.approx(
        test.confidence_interval()
    )


@pytest.mark.parametrize(
    ("old", "new"), [("%Y-%m-%d", "%d/%m/%Y"), ("%m/%d/%Y", "%Y-%m-%d")]
)
def test_new_dates_in_another_format_are_read_if_they_have_one_meaning(old, new):
    rng, dates = np.random.default_rng(0), pd.date_range("2022", periods=140)
    x, noise = rng.normal(size=(2, 140))
    table = pd.DataFrame({"date": dates.strftime(old), "x": x})
    report = analyze(table.assign(y=np.arange(140) + x + noise)[:120], "y")
    found = report.predict(table.assign(date=dates.strftime(new))[120:])
    pd.testing.assert_frame_equal(found, report.predict(table[120:]))
    if "/" in new:
        unsure = report.predict(pd.DataFrame({"date": ["01/06/2022"], "x": [0]}))
        assert "no time could be read" in unsure["note"][0]
