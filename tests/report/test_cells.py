"""No cell is misread, and no column left out, in a way that changes the answer."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest

from riskmin.cli import main
from riskmin.report import analyze
from riskmin.report.read import read_table
from riskmin.report.table.codes import Evidence, find_codes
from riskmin.report.table.new_rows import read_new_rows
from riskmin.report.table.prepare import prepare

N = 200
rng = np.random.default_rng(0)
X, NOISE, OTHER = rng.normal(size=(3, N))
BASE = pd.DataFrame({"x": X, "y": X + NOISE})
AGES = rng.integers(18, 90, N)
INCOMES = rng.lognormal(10, 0.7, N).round()
WEIGHTS = (70 + 10 * OTHER).round(1)


def among(*values):
    return np.resize(values, N)


def coded(values, *codes, rows=24):
    return np.concatenate([np.resize(codes, rows), values[rows:]]).astype(float)


def findings(table, topic, **options):
    found = analyze(table, "y", **options).as_json()["findings"]
    return " ".join(
        f"{f['claim']} {f['evidence']}" for f in found if f["topic"] == topic
    )


@pytest.mark.parametrize("share", [0.2, 0.9])
@pytest.mark.parametrize("tick", [1, -1, "x", True])
def test_a_tick_is_compared_with_its_absence(tick, share):
    ticked = np.arange(N) % 10 < 10 * share
    data = prepare(BASE.assign(a=[tick if t else None for t in ticked]), "y")
    assert data.X[f"a = {str(tick).lower()}"].tolist() == ticked.tolist()
    new = pd.DataFrame({"x": 0, "a": [tick, None, "NA"]})
    assert read_new_rows(data, new)[1][:, 1].tolist() == [1, 0, 0]


def test_numbers_are_filled_down_only_if_they_count_up():
    heads = np.arange(0, N, 4)
    table = BASE.assign(a=pd.Series(1990.0 + heads // 4, heads), b=BASE.x[heads])
    data = prepare(table, "y")
    assert data.X["a"].tolist() == (1990 + np.arange(N) // 4).tolist()
    assert "b" not in data.X


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (AGES, [-9]),
        (AGES, [-1]),
        (AGES, [99]),
        (AGES, [-9, -8, 999]),
        (AGES - 18, [-1]),
        (INCOMES, [-999]),
        (INCOMES, [99999]),
        (INCOMES / 1e4, [-1]),
        ((3300 + 550 * X).round(), [999]),
        ((1000 * X).round(), [-999]),
        (among(1, 2, 3, 4, 5), [9]),
        (among(1, 2, 3, 4, 5), [8, 9]),
        (among(1, 2, 3, 4, 5, 6, 7), [9]),
        (among(1, 2, 3, 4, 5), [-1]),
        (among(-2, -1, 1, 2), [99]),
        (among(-1, 0, 1), [-9]),
        (among(3, 4, 5, 6, 8), [99]),
    ],
)
def test_a_code_that_stands_apart_is_a_gap(values, codes):
    found = find_codes(coded(values, *codes))
    assert [value for value in found if found[value] == Evidence.STRONG] == codes


@pytest.mark.parametrize(
    "values",
    [
        coded(rng.integers(0, 101, N), 99, rows=6),
        among(*range(40, 100)),
        among(*range(1, 10)),
        among(1, 3, 5, 7, 9),
        among(-1, 0, 1),
        among(-1, 0, 1, 2, 3),
        among(-2, -1, 1, 2),
        among(-3, -2, -1, 0, 1),
        among(0, 3, 6, 9),
        among(1, 3, 9),
        among(19, 29, 49, 99),
        among(199, 299, 999),
        among(*range(20, 68, 2), 88),
        among(*range(-1, 30)),
        coded(INCOMES, 0),
        np.array([0, 0, *range(1, 12), 40, 41]),
        np.repeat([0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 9], 20),
    ],
)
def test_a_real_value_that_looks_like_a_code_is_kept(values):
    assert max(find_codes(values.astype(float)).values(), default=0) < Evidence.FAIR


@pytest.mark.parametrize(
    ("values", "code"), [(AGES + 9, 99), (among(0, 1, 2, 3, 4), -1), (WEIGHTS, 0)]
)
def test_a_doubtful_code_is_kept_but_named(values, code):
    table = BASE.assign(
        a=coded(values, code, rows=40), y=3 * values / values.std() + NOISE
    )
    assert len(prepare(table, "y").y) == N
    assert f"use --missing a={code}." in findings(table, "possible_code")


def test_a_real_zero_on_the_line_is_not_named():
    spent = coded(WEIGHTS, 0)
    assert not findings(BASE.assign(a=spent, y=spent / 10 + NOISE), "possible_code")


def test_a_code_can_be_named_for_one_column(tmp_path, capsys):
    table = BASE.assign(a=among(*range(-12, 8)), b=among(*range(-9, 11)))
    table.assign(c=coded(AGES, 999, rows=4)).to_csv(tmp_path / "t.csv", index=False)
    command = ["report", str(tmp_path / "t.csv"), "-o", str(tmp_path / "t.html")]
    assert main(command + shlex.split("--target y --json --missing A=-9")) == 0
    left_out = json.loads(capsys.readouterr().out)["rows_left_out"]
    assert [each["reason"] for each in left_out] == [
        'a code for a gap in "a": "-9"',
        'a code for a gap in "c": "999"',
    ]
    assert len(prepare(table, "y", missing={None: [-9], "b": []}).y) == N - 10


@pytest.mark.parametrize(
    ("cells", "options", "labels"),
    [
        (["+", "-"], {}, ("-", "+")),
        (["+", "-", "++", "NA"], {}, ("-", "+", "++")),
        (["NA", "EU", "APAC"], {}, ("NA", "APAC", "EU")),
        (["NA", "Europe"], {}, ("NA", "Europe")),
        ([1, None], {}, ("(empty)", "1")),
        (["x", None], {}, ("(empty)", "x")),
        (["YES", "NO", "NA"], {}, ("NO", "YES")),
        (["M", "F", "NA", "?"], {}, ("F", "M")),
        (["NA", "EU", "APAC"], {"missing": {"y": ["NA"]}}, ("APAC", "EU")),
        (["NA", "Asia", "Europe"], {"missing": {"y": []}}, ("NA", "Asia", "Europe")),
        ([1, 2, 9], {"classes": True}, ("1", "2", "9")),
        ([1, 2, 3, "other"], {"classes": True}, ("1", "2", "3", "other")),
    ],
)
def test_the_classes_of_a_target(cells, options, labels):
    table = BASE.assign(y=(cells * N)[:N])
    assert prepare(table, "y", **options).labels == labels


def test_a_mark_left_out_of_a_target_is_named():
    found = findings(BASE.assign(y=among("NA", "Asia", "Europe")), "gap_code")
    assert "“NA” was read as a gap, in 67 rows" in found
    assert "use --missing y=none" in found


@pytest.mark.parametrize(
    "forms",
    [["{} kg", "{} kg", "{}"], ["{}%", *["{}"] * 19], ["{} kg", "{}Kg", "{} kgs"]],
)
def test_a_unit_may_be_on_some_cells_only(forms):
    cells = list(map(str.format, among(*forms), WEIGHTS))
    assert prepare(BASE.assign(a=cells), "y").X["a"].tolist() == WEIGHTS.tolist()


@pytest.mark.parametrize(
    ("usual", "odd"),
    [("{}", "{}e3%"), ("{}", "{}k"), ("{} kg", "{} lb"), ("${}", "€{}")],
)
def test_a_few_cells_in_another_unit_cost_their_rows(usual, odd, tmp_path):
    cells = [*map(odd.format, WEIGHTS[:4]), *map(usual.format, WEIGHTS[4:])]
    BASE.assign(a=cells).to_csv(tmp_path / "t.csv", index=False)
    data = prepare(read_table(tmp_path / "t.csv"), "y")
    assert data.X["a"].tolist() == WEIGHTS[4:].tolist()


def test_a_column_in_two_units_is_named_and_marks_no_groups():
    cells = [f"{w} kg" if i % 3 else f"{2.2 * w:.1f} lb" for i, w in enumerate(WEIGHTS)]
    table = BASE.assign(a=cells, y=OTHER + NOISE)
    assert "“a”: numbers in different units" in findings(table, "column_left_out")
    assert not prepare(table, "y").groupings


@pytest.mark.parametrize(
    ("fitted", "new", "values"),
    [
        ("{:.1f} kg", ["70 kg", "71", "72KG", "154 lb"], [70, 71, 72, None]),
        ("{:.1f} kg", ["154 lb"], [None]),
        ("${:.1f}", ["€70", "$71"], [None, 71]),
        ("{:.1f}%", ["70%", "71%", "73"], [70, 71, 73]),
        ("{:.1f}", ["70%", "71%"], [None, None]),
        ("{:.1f}", ["1,250", "1,300"], [1250, 1300]),
        ("{:.0f},5", ["2.250", "2.300"], [2250, 2300]),
        ("{:.0f},5", ["1,250"], [1.25]),
        ("{:.0f},5", ["2.250", "70.5"], [2.25, 70.5]),
    ],
)
@pytest.mark.parametrize("from_file", [False, True])
def test_new_rows_are_read_as_the_table_was(fitted, new, values, from_file, tmp_path):
    table = pd.DataFrame({"a": map(fitted.format, WEIGHTS), "y": AGES})
    if from_file:
        table.to_csv(tmp_path / "t.csv", index=False)
        table = read_table(tmp_path / "t.csv")
    _, found, notes = read_new_rows(prepare(table, "y"), pd.DataFrame({"a": new}))
    np.testing.assert_array_equal(found[:, 0], np.array(values, dtype=float))
    assert ["was fitted" in note for note in notes] == [v is None for v in values]


def test_a_column_left_out_is_named_if_its_relation_is_curved():
    table = BASE.assign(
        a=np.where(among(1, 0, 0), OTHER, np.nan), y=3 * OTHER**2 + NOISE
    )
    assert "“a” was left out, but is related" in findings(table, "column_left_out")


@pytest.mark.parametrize("related", [False, True])
def test_the_column_of_groups_is_named_if_the_target_differs_by_it(related):
    labels = among(*range(12))
    y = NOISE + 3 * related * np.sin(labels)
    table = BASE.assign(variety=[f"V{k + 1}" for k in labels], y=y)
    found = findings(table, "column_left_out")
    assert ("with --features x,variety." in found) is related
    if related:
        claim = findings(table, "signal", features=["x", "variety"])
        assert claim.startswith("“variety” predicts")


def test_a_time_of_day_that_drives_the_target_is_named():
    minutes = rng.permutation(24 * 60)[:N]
    times = [f"{m // 60:02}:{m % 60:02}" for m in minutes]
    table = BASE.assign(at=times, y=3 * np.cos(minutes * np.pi / 720) + NOISE)
    assert "“at” was left out, but accounts" in findings(table, "column_left_out")


@pytest.mark.parametrize("is_sorted", [False, True])
def test_numbers_from_one_up_may_be_a_dose_unless_they_rank_the_target(is_sorted):
    y = np.sort(NOISE[:40]) if is_sorted else NOISE[:40] + np.arange(40) / 2
    found = findings(BASE[:40].assign(dose=range(1, 41), y=y), "column_left_out")
    assert "“dose” was left out" in found
    assert ("--features x,dose" in found) is not is_sorted


def test_a_duration_is_a_number_of_hours():
    data = prepare(BASE.assign(a=pd.to_timedelta(AGES, "min")), "y")
    assert data.X["a"].to_numpy() == pytest.approx(AGES / 60)


def test_a_footnote_mark_does_not_cost_a_number():
    cells = list(map(str.format, among("{}", "{}", "{}*"), WEIGHTS))
    assert prepare(BASE.assign(a=cells), "y").X["a"].tolist() == WEIGHTS.tolist()


def test_new_rows_have_the_encoding_of_the_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = BASE[:30].assign(a=["Łódź", "Białystok", "ł"] * 10)
    table.to_csv("t.csv", index=False, encoding="cp1250")
    table[2:3].to_csv("new.csv", encoding="cp1250")
    assert main(["report", "t.csv", "--target", "y", "--predict", "new.csv"]) == 0
    written = pd.read_csv("predictions.csv").iloc[0]
    assert written.a == "ł"
    assert written.notna().prediction


def test_the_odd_zero_among_ticks_does_not_cost_the_column():
    ticks = among(1, np.nan)
    ticks[1] = 0
    data = prepare(BASE.assign(a=ticks), "y")
    assert data.X[["a = (empty)", "a = 0"]].sum().tolist() == [N / 2 - 1, 1]
    assert len(prepare(BASE.assign(a=among(1, 1, 0, np.nan)), "y").y) == 0.75 * N


@pytest.mark.parametrize("form", ["USD {}", "R$ {}", "{} sq ft"])
def test_a_unit_may_be_a_code_or_several_words(form):
    data = prepare(BASE.assign(a=list(map(form.format, WEIGHTS))), "y")
    assert data.X["a"].tolist() == WEIGHTS.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        [f"{value:.6f} ± 0.{k % 9 + 1}" for k, value in enumerate(OTHER)],
        np.where(OTHER > 0.3, "2021-03-04", None),
    ],
)
def test_text_that_cannot_be_fitted_is_named_if_it_is_related(cells):
    table = BASE.assign(a=cells, y=2 * OTHER + NOISE)
    assert "“a” was left out" in findings(table, "column_left_out")


def test_minutes_and_seconds_are_numbers_if_no_clock_shows_them():
    seconds = np.random.default_rng(0).integers(1300, 4200, 40)
    times = [
        f"{s // 3600}:" * (s >= 3600) + f"{s // 60 % 60:02}:{s % 60:02}"
        for s in seconds.tolist()
    ]
    report = analyze(pd.DataFrame({"race": times, "y": seconds + 0.0}), "y")
    assert report.as_json()["effects"][0]["weight"] == pytest.approx(60)
    guess = report.predict(pd.DataFrame({"race": ["22:30"]}))["prediction"]
    assert guess[0] == pytest.approx(1350)


def test_an_initial_is_the_same_answer_as_its_word():
    table = pd.DataFrame({"x": np.arange(40.0) ** 2, "y": ["yes", "N", "Y", "no"] * 10})
    assert len(analyze(table, "y").as_json()["classes"]) == 2


def test_a_saved_index_is_no_finding_even_if_the_target_drifts():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=100), np.arange(100) / 60 + rng.normal(size=100)
    table = pd.DataFrame({"Unnamed: 0": np.arange(100), "x": x, "y": y})
    assert "Unnamed" not in str(analyze(table, "y").as_json()["findings"])
