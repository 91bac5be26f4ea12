"""Tables with the flaws of real ones: repeated rows, a wild cell, saved row labels."""

import numpy as np
import pandas as pd
import pytest

from riskmin.report import ReportError, analyze
from riskmin.report.analysis.inference import infer
from riskmin.report.analysis.repeats import find_origins
from riskmin.report.table.prepare import prepare


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    return pd.DataFrame({"x": x, "y": 2 * x + rng.normal(size=60)})


def findings(table, part, **options):
    found = analyze(table, "y", **options).as_json()["findings"]
    return {each["topic"]: each[part] for each in found}


def evidence(table, **options):
    return findings(table, "evidence", **options)


@pytest.mark.parametrize("two_valued", [False, True])
def test_noise_pasted_four_times_does_not_predict_itself(two_valued):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 16)))
    y = noise.pop(0)
    noise["y"] = y > 0 if two_valued else y
    results = analyze(pd.concat([noise] * 4, ignore_index=True), "y").as_json()
    assert not results["signal"]
    assert results["rows_used"] == 120
    assert results["rows_repeated"] == 90
    (finding,) = [each for each in results["findings"] if each["topic"] == "repeats"]
    assert finding["evidence"].startswith("Row 30 matches row 0 ")


def test_one_repeated_row_is_counted_but_is_no_finding(table):
    table = table.assign(z=table.x**2).iloc[[*range(60), 0]]
    assert analyze(table, "y").as_json()["rows_repeated"] == 1
    assert "repeats" not in evidence(table)


def test_coarse_rows_that_match_by_chance_are_not_repeats():
    X = np.random.default_rng(0).integers(5, size=(200, 3)).astype(float)
    np.testing.assert_array_equal(find_origins(X), np.arange(200))


def test_a_very_common_row_does_not_swamp_one_fold():
    X = np.random.default_rng(0).normal(size=(100, 20))
    X[:50] = 0
    np.testing.assert_array_equal(find_origins(X), np.arange(100))


def test_a_class_made_of_one_repeated_row_can_still_be_fitted():
    X = np.random.default_rng(0).normal(size=(60, 6))
    X[:5] = X[0]
    table = pd.DataFrame(X).assign(y=np.arange(60) < 5)
    assert analyze(table, "y").as_json()["folds"] == 4  # one would have no row of it


@pytest.mark.parametrize("two_valued", [False, True])
def test_a_wild_value_in_a_feature_is_named(table, two_valued):
    table["y"] = table.y > 0 if two_valued else table.y
    assert "far_value" not in evidence(table)
    table.loc[7, "x"] = -999
    assert evidence(table)["far_value"].startswith("Row 7 has −999,")


def test_a_rare_category_is_no_wild_value(table):
    found = evidence(table.assign(y=table.y > 0, town=["Ayr"] + ["Ely"] * 59))
    assert found["pure_level"].startswith("“town = Ayr” has 1 row")
    assert "far_value" not in found


@pytest.mark.parametrize(
    ("name", "values", "used"),
    [
        ("", np.arange(60)[::-1] * 7 + 3, False),
        ("obs", np.delete(np.arange(1, 64), [3, 9, 20]), False),
        ("case", np.arange(1001, 1061), False),
        ("year", np.arange(1961, 2021), True),
        ("dose", np.arange(60) * 5, True),
    ],
)
def test_row_numbers_are_known_after_filtering(table, name, values, used):
    table.insert(0, name, values)
    assert prepare(table, "y").X.shape[1] == 1 + used


def test_saving_from_python_does_not_replace_a_table(table, tmp_path):
    path = tmp_path / "homes.CSV"
    path.write_text("precious")
    with pytest.raises(ReportError, match="ends in"):
        analyze(table, "y").save(path)
    assert path.read_text() == "precious"


def test_a_repeated_wild_value_is_named_and_the_option_settles_it(table):
    table.loc[[7, 9], "x"] = 555
    assert "--missing x=555" in evidence(table)["far_value"]
    found = evidence(table, missing={"x": [555]})
    assert "far_value" not in found
    assert found["gap_code"].startswith("So rows 7 and 9 were left out.")


@pytest.mark.parametrize("leak", [lambda y: (0.2 * y).round(2), np.exp])
def test_a_column_computed_from_the_target_is_named(table, leak):
    claims = findings(table.assign(tax=leak(table.y)), "claim")
    assert claims["leak"] == "“tax” is likely to leak “y”."


def test_a_total_is_written_out_and_its_parts_keep_their_weights(table):
    table = table.assign(z=np.sin(np.arange(60)), total=lambda t: t.x + t.z)
    claims = findings(table, "claim")
    assert claims["dependent"] == "“total” = “x” + “z”."
    assert claims["signal"] == "“x” predicts “y”."


@pytest.mark.parametrize("related", [False, True])
def test_a_column_left_out_is_named_only_if_it_is_related(table, related):
    other = np.random.default_rng(1).normal(size=60)
    table = table.assign(y=table.y + 3 * related * other, other=other)
    table.loc[::5, "other"] = table.loc[1::5, "other"] = np.nan
    found = evidence(table)
    assert ("column_left_out" in found) is related
    assert not related or "--features x,other" in found["column_left_out"]


@pytest.mark.parametrize("differ", [False, True])
def test_rows_left_out_are_said_to_differ_only_if_they_do(table, differ):
    table.loc[table.y > 1.2 if differ else table.index % 4 == 0, "x"] = np.nan
    found = evidence(table)
    assert ("rows_left_out" in found) is differ
    assert not differ or found["rows_left_out"].startswith("“y” averages")


def test_the_option_for_one_code_keeps_the_codes_already_found(table):
    table.loc[:2, "x"] = 999
    table.loc[7, "x"] = -555
    assert "use --missing x=-555 --missing x=999." in evidence(table)["far_value"]


def test_a_wild_column_is_given_the_effect_that_it_has_in_the_other_rows(table):
    slope = np.polyfit(table.x[1:], table.y[1:], 1)[0]
    table.loc[0, "x"] = 500
    found = evidence(table)
    assert f"by 1 goes with a change of {slope:.2f}." in found["far_value"]
    assert "L1 fit, which resists" not in str(found)


def test_classes_coded_in_tens_are_remarked_on(table):
    found = evidence(table.assign(y=10 + table.index % 3 * 10))
    assert "values 10, 20 and 30. If" in found["coded_classes"]


def test_a_curve_alone_is_found_in_a_long_table():
    x = np.linspace(-1, 1, 6000)
    y = x**2 + np.random.default_rng(0).normal(size=6000)
    assert infer(prepare(pd.DataFrame({"x": x, "y": y}), "y")).relation.found
