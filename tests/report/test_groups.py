"""Groups are found by what the rows show, and measurements are not taken for them."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from riskmin.report import analyze
from riskmin.report.analysis.identifiers import without_identifiers
from riskmin.report.analysis.inference import infer
from riskmin.report.table.prepare import prepare


def inferred(table):
    data = without_identifiers(prepare(table, "y"))
    return data, infer(data)


def names(found):
    return {each.name for each in found.structure.groupings}


def individuals(count, size):
    rng = np.random.default_rng(0)
    who = rng.permutation(np.arange(count * size) % count)
    x, y = rng.normal(size=(2, count))[:, who] + 0.4 * rng.normal(size=(2, len(who)))
    return who, pd.DataFrame({"x": x, "y": y})


@pytest.mark.parametrize(
    ("name", "count", "first", "step"),
    [("maus", 25, 1, 1), ("k", 25, 1003, 317), ("vp", 8, 101, 1), ("school", 4, 1, 1)],
)
def test_numbers_that_only_name_groups_are_not_fitted(name, count, first, step):
    who, table = individuals(count, 12)
    data, found = inferred(table.assign(**{name: first + step * who}))
    assert (names(found), data.features) == ({name}, ["x"])


def test_asking_for_such_a_column_fits_it():
    who, table = individuals(8, 25)
    results = analyze(table.assign(vp=who + 1), "y", features=["x", "vp"]).as_json()
    assert results["effects"][1]["column"] == "vp"
    assert None not in results["effects"][1]["interval"]


@pytest.mark.parametrize(
    ("name", "values", "curve"),
    [
        ("age", range(18, 80), lambda v: 3.0 * (v > 64)),
        ("rating", range(1, 6), lambda v: (v - 3.0) ** 2),
        ("dose", range(9), lambda v: 9 / (1 + np.exp(8.0 - 2 * v))),
        ("rooms", range(1, 13), lambda v: np.exp(v / 3)),
        ("visits", range(20), lambda v: 4.0 * (v == 0)),
        ("angle", range(1, 41), lambda v: 3 * np.sin(v / 4)),
        ("household", range(1, 12), lambda v: 2.0 * v),
        ("diet", range(1, 6), lambda v: 2.0 * (v % 2)),
    ],
)
def test_a_measurement_in_whole_numbers_is_no_group(name, values, curve):
    rng = np.random.default_rng(0)
    v, (x, noise) = rng.choice(values, 300), rng.normal(size=(2, 300))
    data, found = inferred(pd.DataFrame({"x": x, name: v, "y": curve(v) + noise / 2}))
    assert (names(found), data.features) == (set(), ["x", name])


def test_a_patients_age_is_no_second_group():
    who, table = individuals(30, 8)
    age = np.random.default_rng(1).integers(20, 70, 30)[who]
    data, found = inferred(table.assign(patient_id=who, age=age))
    assert (names(found), data.features) == ({"patient_id"}, ["x", "age"])


def test_a_rounded_series_is_no_group():
    x, y = np.random.default_rng(0).normal(size=(2, 200)).cumsum(axis=1)
    found = inferred(pd.DataFrame({"x": x.round(), "z": np.cos(x), "y": y}))[1]
    assert found.structure.series
    assert not names(found)


@pytest.mark.parametrize("labels", [("subject_id", "item_id"), ("vp", "wort")])
def test_a_column_of_the_items_is_as_sure_as_the_items_are_many(labels):
    rng, (subject, item) = np.random.default_rng(0), np.divmod(np.arange(600), 20)
    x, level = rng.normal(size=(2, 20))[:, item]
    y = level + 2 * rng.normal(size=30)[subject] + rng.normal(size=600)
    table = pd.DataFrame({"x": x, labels[0]: subject, labels[1]: item, "y": y})
    found = inferred(table)[1]
    by_item = smf.ols("y ~ x", table.groupby(item).mean()).fit(cov_type="HC3")
    assert names(found) == set(labels)
    stderr = found.effects["least_squares"].stderr[0, 0]
    assert stderr == pytest.approx(by_item.bse["x"], rel=0.1)


def test_patients_still_count_once_within_a_few_hospitals():
    rng, patient = np.random.default_rng(0), np.arange(320) // 4
    x, y = (
        rng.normal(size=(2, 4))[:, patient % 4] + rng.normal(size=(2, 80))[:, patient]
    )
    table = pd.DataFrame({"x": x, "y": y + rng.normal(size=320) / 2})
    found = inferred(table.assign(patient_id=patient, site_id=patient % 4))[1]
    assert found.structure.units.max() + 1 == 80
    assert [each.name for each in found.structure.blocks] == ["site_id"]


@pytest.mark.parametrize(
    ("name", "count"), [("patient_id", 5), ("patient_id", 12), ("city", 60)]
)
def test_a_slope_that_reverses_is_given_within_groups_however_many(name, count):
    rng, who = np.random.default_rng(0), np.arange(10 * count) % count
    level, (own, noise) = rng.normal(size=count)[who], rng.normal(size=(2, len(who)))
    x = 4 * level + own
    labels = [f"{chr(97 + k % 9) * 3}{chr(97 + k // 9)}" for k in who]
    table = pd.DataFrame({"x": x, name: who if "id" in name else labels})
    table["y"] = 8 * level - x + noise / 2
    results = analyze(table, "y").as_json()
    within = smf.ols(f"y ~ x + C({name})", table).fit().params["x"]
    assert results["effects"][0]["weight"] == pytest.approx(within)
    assert f"one way within the groups of “{name}”" in str(results["findings"])


def test_slopes_that_agree_are_not_remarked_on():
    who, table = individuals(30, 10)
    table = table.assign(y=table.y + table.x, patient_id=who)
    assert inferred(table)[1].structure.splits == ()


def test_counts_that_a_label_fixes_exactly_can_be_fitted():
    x, kind = np.random.default_rng(0).normal(size=40), np.arange(40) % 3
    table = pd.DataFrame({"x": x, "kind": np.array(["ash", "elm", "oak"])[kind]})
    found = inferred(table.assign(y=np.array([3, 4, 0])[kind]))[1]
    assert found.effects["poisson"].estimate[0, 1] == pytest.approx(np.log(4 / 3))
