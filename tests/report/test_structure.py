"""Rows in groups, or in time, change the folds, the test and the intervals."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from riskmin.report import ReportError, analyze
from riskmin.report.analysis.inference import infer
from riskmin.report.analysis.past import without_running_mean
from riskmin.report.analysis.resampling import inner_folds, outer_folds
from riskmin.report.table.prepare import prepare

WHO = np.arange(300) // 15
DAYS = pd.date_range("2023-01-01", periods=120)


def visits():
    rng = np.random.default_rng(0)
    own = rng.normal(size=(20, 6))[WHO] + 0.2 * rng.normal(size=(300, 6))
    return pd.DataFrame(own, columns=[*"abcde", "y"])


def walks():
    steps = np.random.default_rng(0).normal(size=(120, 2))
    return pd.DataFrame(steps.cumsum(axis=0), columns=["x", "y"])


def shuffled(table):
    return table.sample(frac=1, random_state=0)


def inferred(table, **options):
    return infer(prepare(table, "y", **options))


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("patient_id", WHO + 500),
        ("Subject", WHO),
        ("who", [f"P{k:02}" for k in WHO]),
        ("customer name", [f"{chr(65 + k)}. Smith" for k in WHO]),
    ],
)
def test_an_identifier_keeps_its_rows_together(name, labels):
    table = shuffled(visits().assign(**{name: labels}))
    found = inferred(table)
    assert (found.structure.grouping.name, found.relation.found) == (name, False)
    task, labels = (
        (found.kind, found.X, found.y, found.structure),
        table[name].to_numpy(),
    )
    for train, test in outer_folds(*task)[1]:
        assert not {*labels[train]} & {*labels[test]}
        for seen, unseen in inner_folds(*task, train):
            assert not {*labels[train[seen]]} & {*labels[train[unseen]]}


def test_groups_can_be_named_or_switched_off():
    table = shuffled(visits().assign(wing=WHO * 7))
    assert inferred(table, group=False).relation.found
    named = analyze(table, "y", group="Wing").as_json()
    assert (named["signal"], named["group"]["count"]) == (False, 20)
    assert "wing" not in named["columns_used"]
    assert "20 groups, by “wing”" in str(named["findings"])
    assert inferred(table.assign(id=table.wing), group=False).structure.is_plain


def test_numbered_runs_are_groups_only_if_the_residuals_say_so():
    table = visits().assign(chick=WHO + 1)
    assert inferred(table).structure.grouping.name == "chick"
    table["y"] = np.sqrt(table.chick) + np.random.default_rng(1).normal(size=300)
    assert inferred(table).structure.is_plain


@pytest.mark.parametrize(
    "when",
    [DAYS, DAYS.strftime("%d/%m/%Y"), DAYS.strftime("%m/%d/%Y"), np.arange(1901, 2021)],
    ids=["dates", "day first", "month first", "years"],
)
def test_a_series_is_found_in_any_order_and_tested_forwards(when):
    table = shuffled(walks().assign(year=when))
    found = inferred(table)
    assert found.structure.series.timeline.ranks.tolist() == table.index.tolist()
    assert not found.relation.found
    scheme, folds = outer_folds(found.kind, found.X, found.y, found.structure)
    assert scheme == "forward"
    assert all(table.index[a].max() < table.index[b].min() for a, b in folds)


def test_time_can_be_named_or_switched_off():
    table = shuffled(walks().assign(run=np.arange(120) ** 0.5))
    assert inferred(table).structure.is_plain
    results = analyze(table, "y", time="run").as_json()
    assert results["time"]["column"] == "run"
    assert "series in time, by “run”" in str(results["findings"])
    assert inferred(walks().set_axis(DAYS)).structure.series.timeline.name == "index"
    assert inferred(walks().set_axis(DAYS), time=False).structure.is_plain


def test_a_real_relation_between_series_is_found_with_its_size():
    found = inferred(walks().assign(y=lambda t: t.y + 2 * t.x, date=DAYS))
    ((low, high),) = found.effects["least_squares"].intervals[0]
    assert found.relation.found
    assert 1.5 < low < 2 < high < 2.5


def test_what_more_rows_would_bring_a_series_that_does_not_wander():
    steps = np.random.default_rng(0).normal(size=(1000, 2))
    x, noise = lfilter([1], [1, -0.6], steps, axis=0).T
    table = pd.DataFrame(
        {"x": x, "y": x + noise, "day": pd.date_range("2020", periods=1000)}
    )
    # The variances of a mean and of a slope, in such a series.
    expected = (1.6 / 0.4 + 1.36 / 0.64) / 1000
    results = analyze(table, "y").as_json()
    assert results["learning_curve"]["headroom"] == pytest.approx(expected, rel=0.25)


@pytest.mark.parametrize("by", ["x", "y"])
def test_a_sorted_table_is_no_series(by):
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    table = pd.DataFrame({"x": x, "y": x**2 + 0.3 * noise})
    assert inferred(table.sort_values(by)).structure.is_plain


def test_a_table_in_two_batches_is_no_series():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    table = pd.DataFrame({"x": x, "y": noise + 5 * (np.arange(200) < 70)})
    assert inferred(table).structure.is_plain


def test_a_difference_within_pairs_is_found_however_much_the_pairs_differ():
    rng, who, treated = np.random.default_rng(0), np.arange(30) // 2, np.arange(30) % 2
    y = 10 * rng.normal(size=15)[who] + treated + 0.5 * rng.normal(size=30)
    table = pd.DataFrame({"subject": who, "treated": treated, "y": y})
    assert inferred(table).relation.found
    assert not inferred(table, group=False).relation.found


def test_a_class_that_occurs_only_at_the_end_can_still_be_fitted():
    table = walks().assign(y=np.arange(120) >= 110, date=DAYS)
    assert analyze(table, "y").as_json()["folds"] >= 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": "word"}, "must hold dates or numbers"),
        ({"group": "same"}, "the same value"),
        ({"group": "y"}, "both target and group"),
        ({"time": "dat"}, "no column"),
    ],
)
def test_a_column_that_cannot_serve_is_refused(options, message):
    with pytest.raises(ReportError, match=message):
        prepare(walks().assign(word=["a", "b"] * 60, same=1), "y", **options)


@pytest.mark.parametrize(
    "columns",
    [{"School": WHO * 7}, {"rain": np.sin(WHO), "height": np.cos(WHO)}],
    ids=["by its name", "by values that go together"],
)
def test_numbers_can_mark_groups(columns):
    found = inferred(shuffled(visits().assign(**columns)))
    assert (found.structure.grouping.count, found.relation.found) == (20, False)


def test_groups_that_drift_together_show_no_effect_of_a_column_that_drifts_too():
    x, y = np.arange(300) % 15 / 3 + np.random.default_rng(0).normal(size=(2, 300))
    table = pd.DataFrame({"id": WHO, "date": DAYS[np.arange(300) % 15], "x": x, "y": y})
    assert inferred(table, time=False).relation.found
    found = inferred(table)
    ((low, high),) = found.effects["least_squares"].intervals[0]
    assert (found.structure.seasons[0].time, low < 0 < high) == ("date", True)


@pytest.mark.parametrize(
    ("groups", "claim"),
    [(8, "“drug” predicts"), (4, "“drug” predicts"), (3, "There are too few groups")],
)
def test_a_treatment_given_to_whole_groups(groups, claim):
    who, noise = np.arange(160) % groups, np.random.default_rng(0).normal(size=160)
    table = pd.DataFrame({"tank_id": who, "drug": who % 2, "y": who % 2 * 3 + noise})
    assert analyze(table, "y").as_json()["findings"][0]["claim"].startswith(claim)


@pytest.mark.parametrize("carries", [(1.4, -0.8), (0, -0.8), (0.3, 0, 0, 0.5)])
def test_the_filter_of_a_cycle_has_its_order_and_its_coefficients(carries):
    steps = np.random.default_rng(0).normal(size=(2, 2000))
    x, noise = lfilter([1], [1, *-np.array(carries)], steps)
    table = pd.DataFrame({"x": x, "y": x + noise, "day": np.arange(2000)})
    assert inferred(table).structure.series.carries == pytest.approx(carries, abs=0.08)


def test_a_drift_under_noise_is_seldom_put_down_to_a_column_that_wanders():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(30):
        x, level = rng.normal(size=(2, 120)).cumsum(axis=1)
        y = 0.15 * level + rng.normal(size=120)
        alarms += inferred(pd.DataFrame({"x": x, "y": y}, DAYS)).relation.found
    assert alarms <= 4


def test_a_shared_trend_is_allowed_for_though_it_leaves_no_trace_in_the_residuals():
    x, y = np.arange(120) / 3 + np.random.default_rng(0).normal(size=(2, 120))
    found = inferred(pd.DataFrame({"x": x, "y": y}, DAYS))
    ((low, high),) = found.effects["least_squares"].intervals[0]
    assert low < 0 < high


def test_a_running_mean_starts_afresh_in_each_series():
    M = np.random.default_rng(0).normal(size=(2, 9, 1))
    left = without_running_mean(M.reshape(18, 1), np.arange(1, 18) != 9, 0.3)
    means = lfilter([0, 0.3], [1, -0.7], M, axis=1)
    np.testing.assert_allclose(left, (M - means).reshape(18, 1))


@pytest.mark.parametrize(("name", "count"), [("region", 11), ("patient", 160)])
def test_na_is_one_group_unless_it_stands_for_an_unknown_identifier(name, count):
    labels = np.where(WHO < 10, [f"r{k}" for k in WHO], "NA")
    table = visits().assign(**{name: labels})
    assert inferred(table, group=name).structure.grouping.count == count


MONTHS = pd.date_range("2012-01-01", periods=96, freq="MS")


def summers(effect=0):
    x, y = 3 * np.sin(np.arange(96) * np.pi / 6) + np.random.default_rng(0).normal(
        size=(2, 96)
    )
    return pd.DataFrame({"x": x, "y": y + effect * x})


def covers(found, truth):
    low, high = found.effects["least_squares"].intervals[0, 0]
    return low < truth < high


@pytest.mark.parametrize(
    "when",
    [
        {"date": MONTHS},
        {"date": MONTHS.strftime("%Y-%m-%d")},
        {"date": MONTHS.strftime("%d/%m/%Y")},
        {"date": MONTHS.strftime("%m/%d/%Y")},
        {"date": MONTHS.strftime("%YM%m")},
        {"Year": MONTHS.year, "Month": MONTHS.month},
        {"Year": MONTHS.year, "Month": MONTHS.strftime("%B")},
        {"t": np.arange(96)},
    ],
    ids=[
        "stamps",
        "iso",
        "day first",
        "month first",
        "codes",
        "parts",
        "names",
        "steps",
    ],
)
def test_a_shared_season_is_no_relation_however_it_is_dated(when):
    found = inferred(summers().assign(**when))
    assert [s.period for s in found.structure.seasons] in (["year"], ["12 steps"])
    assert covers(found, 0)
    assert not found.relation.found


def test_a_relation_is_found_through_a_season_and_the_option_switches_it_off():
    table = summers(effect=0.7).assign(date=MONTHS).drop(index=[5, 6, 40])
    results = analyze(table, "y").as_json()
    low, high = results["effects"][0]["interval"]
    assert 0 < low < 0.7 < high < 1.5  # with the season left in, the weight is 1.5
    assert results["signal"]
    assert "repeats every year is allowed for, along “date”" in str(results["findings"])
    assert inferred(table, time=False).structure.is_plain
    claim = analyze(summers().assign(date=MONTHS), "y").as_json()["findings"][0][
        "claim"
    ]
    assert claim.endswith("“x” predicts “y”, beyond moving with it over time.")


@pytest.mark.parametrize("column", [DAYS.day_of_week > 4, DAYS.day_of_week])
def test_a_season_that_is_a_column_is_on_trial(column):
    y = 3 * (DAYS.day_of_week > 4) + np.random.default_rng(0).normal(size=120)
    found = inferred(pd.DataFrame({"part": column, "y": y}, DAYS))
    assert (found.structure.seasons, found.relation.found) == ((), True)


def test_two_things_that_grow_are_seldom_called_related():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(15):
        x, y = np.exp((0.04 + 0.01 * rng.normal(size=(2, 48))).cumsum(axis=1))
        alarms += inferred(pd.DataFrame({"x": x, "y": y}, MONTHS[:48])).relation.found
    assert alarms <= 3


@pytest.mark.parametrize(
    "shape",
    [1.06 ** np.arange(50), (np.arange(50) - 25) ** 2 / 30],
    ids=["growth", "U"],
)
def test_a_clear_course_in_time_is_found_and_is_no_leak(shape):
    y = shape + 0.1 * np.random.default_rng(0).normal(size=50)
    results = analyze(
        pd.DataFrame({"year": np.arange(1970, 2020), "y": y}), "y"
    ).as_json()
    assert results["signal"]
    assert "leak" not in [finding["topic"] for finding in results["findings"]]


def test_a_trend_is_found_beside_a_season():
    steps = np.random.default_rng(0).normal(size=96)
    y = (1 + steps).cumsum() + 5 * np.sin(np.arange(96) * np.pi / 6)
    found = inferred(pd.DataFrame({"month": np.arange(96) + 500, "y": y}))
    assert found.structure.seasons
    assert found.relation.found
    assert covers(found, 1)


@pytest.mark.parametrize("own", [0, 1], ids=["one price", "a price each"])
def test_shocks_that_groups_share_are_seldom_put_down_to_a_column(own):
    rng, month, misses = np.random.default_rng(0), np.arange(300) % 25, 0
    for _ in range(10):
        x, y = rng.normal(size=(2, 25))[:, month] + [[own], [1]] * rng.normal(
            size=(2, 300)
        )
        table = pd.DataFrame({"id": np.arange(300) // 25, "date": MONTHS[month]})
        misses += not covers(inferred(table.assign(x=x, y=y)), 0)
    assert misses <= 2
