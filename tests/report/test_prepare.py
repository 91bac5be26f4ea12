"""Which rows and columns are fitted, and the reason given for each of the others."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import riskmin as rm
from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.read import read_table
from riskmin.report.table.prepare import prepare
from riskmin.report.table.prepared import Category, RowsLeftOut

N = 60
rng = np.random.default_rng(0)
BASE = pd.DataFrame(rng.normal(size=(N, 3)), columns=["x", "z", "Price"])
DAYS = pd.date_range("2024-01-01", periods=4).repeat(15)


def with_cells(cells, *rows, value):
    return [value if i in rows else cell for i, cell in enumerate(cells)]


def test_clean_table_is_unchanged():
    frame = BASE.set_axis(["same"] * N)
    data = prepare(frame, " price")
    assert data.X.equals(frame[["x", "z"]])
    assert data.y.equals(frame.Price)
    assert (data.target, data.rows_read, data.labels) == ("Price", N, ())
    assert data.rows_left_out == data.columns_left_out == data.notes == ()


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("a", range(N), "row numbers"),
        ("a", rng.permutation(N) + 1, "row numbers"),
        ("shopId", [7, 8, 9] * 20, "identifiers"),
        ("Sample Number", list(range(30)) * 2, "identifiers"),
        ("a", [f"note {i}" for i in range(N)], "free text"),
        ("a", [[i] for i in range(N)], "free text"),
        ("a", DAYS, "dates"),
        ("a", DAYS.to_period("D"), "dates"),
        *[
            ("a", DAYS.strftime(form), "dates")
            for form in ["%d/%m/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%H:%d"]
        ],
        ("sale date", [45292, 45300] * 30, "dates"),
        ("a", ["same"] * N, "the same value"),
        ("a", [1.5] * N, "the same value"),
        ("a", [None] * N, "empty"),
        ("a", [1, 2] * 10 + [None] * 40, "mostly empty"),
        ("a", [1, 2] * 18 + [None] * 24, "no value in 24 of 60"),
        ("a", [*(f"{k}ish" for k in range(9)), *BASE.x[9:]], 'text such as "0ish"'),
        ("a", [*BASE.x[:20], *[".."] * 40], "mostly empty"),
        ("a", [f"{700 + k}-67-8428" for k in range(N)], "labels"),
        ("a", [f"{2000 + k // 4}Q{k % 4 + 1}" for k in range(N)], "dates"),
        ("a", [f"P{k // 4:02}" for k in range(N)], "identifiers"),
        ("Subject", np.arange(N) // 4, "identifiers"),
        ("a", BASE.x + BASE.z, 'follows from "x", "z"'),
    ],
)
def test_columns_left_out(name, cells, reason):
    data = prepare(BASE.assign(**{name: cells}), "Price")
    (left_out,) = data.columns_left_out
    assert left_out.name == name
    assert reason in left_out.reason
    assert data.X.shape == (N, 2)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", range(1960, 1960 + N)),
        ("number of rooms", [1, 2, 3] * 20),
        ("body mass index", list(range(15, 45)) * 2),
        ("paid", pd.array([1, 2, 4] * 20, dtype="Int64")),
    ],
)
def test_measurements_that_resemble_labels_are_kept(name, cells):
    assert prepare(BASE.assign(**{name: cells}), "Price").X[name].tolist() == list(
        cells
    )


def test_features_are_used_even_if_they_would_be_left_out():
    frame = BASE.assign(n=range(N), gappy=[1, 2] * 12 + [None] * 36)
    data = prepare(frame, "Price", features=["GAPPY", "n"])
    assert (list(data.X), len(data.X)) == (["gappy", "n"], 24)
    assert [column.name for column in data.columns_left_out] == ["x", "z"]


@pytest.mark.parametrize("stray", ["about 3", "inf", "5k", "None"])
@pytest.mark.parametrize("name", ["x", "Price"])
def test_a_stray_word_costs_its_row_and_nothing_else(name, stray):
    cells = with_cells(map(str, BASE[name]), 7, value=stray)
    data = prepare(BASE.assign(**{name: cells}), "Price")
    assert data.X.join(data.y.rename("Price")).equals(BASE.drop(7))
    reason = f'not a number in "{name}": "{stray}"'
    assert data.rows_left_out == (RowsLeftOut((7,), reason),)


def test_numbers_become_categories_only_with_a_note():
    data = prepare(BASE.assign(doors=["2", "2", "3", "4+"] * 15), "Price")
    assert data.categories == (Category("doors", "2", ("doors = 3", "doors = 4+")),)
    assert '"4+", so it was read as categories' in data.notes[0]


def test_each_row_is_accounted_for_once():
    frame = BASE.assign(
        Price=with_cells(BASE.Price, 1, 2, value="?"),
        x=with_cells(BASE.x, 2, 3, value=None),
    )
    assert prepare(frame, "Price").rows_left_out == (
        RowsLeftOut((1, 2), 'no value for "Price"'),
        RowsLeftOut((3,), 'no value for "x"'),
    )


@pytest.mark.parametrize(
    ("cells", "reference", "others"),
    [
        (["Male", "Male", "male ", "Female"], "Male", ["Female"]),
        (["Ely", "Ely.", "Ｅｌｙ", "Ayr"], "Ely", ["Ayr"]),
        (["A+", "A+", "A-", "A"], "A+", ["A", "A-"]),
        (["EU", "EU", "NA", None], "EU", ["(empty)", "NA"]),
        (["AA", "Aa", "Aa", "aa"], "Aa", ["AA", "aa"]),
        (["Good", "Good", "None", "Average"], "Good", ["Average", "None"]),
        ([True, False, False, False], "false", ["true"]),
    ],
)
def test_categories(cells, reference, others):
    data = prepare(BASE.assign(c=cells * 15), "Price")
    indicators = tuple(f"c = {level}" for level in others)
    assert data.categories == (Category("c", reference, indicators),)
    assert data.X[list(indicators)].sum().tolist() == [15] * len(others)


def test_numbers_declared_as_categories_are_categories():
    data = prepare(BASE.assign(c=pd.Categorical([1, 1, 2, 3] * 15)), "Price")
    assert data.categories == (Category("c", "1", ("c = 2", "c = 3")),)


def test_repeated_names_stay_distinct():
    frame = BASE.assign(c=["a", "b"] * 30, d=BASE.x**2)
    data = prepare(frame.set_axis(["x", "x", "y", "c", "c = b"], axis=1), "y")
    assert list(data.X) == ["x", "x (2)", "c = b (2)", "c = b"]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["Yes", "no"], ("no", "Yes")),
        ([10.0, 2.0], ("2", "10")),
        ([True, False], ("false", "true")),
    ],
)
def test_two_valued_target(cells, labels):
    data = prepare(BASE.assign(y=cells * 30), "y")
    assert data.labels == labels
    assert data.y.tolist() == [labels[1], labels[0]] * 30


@pytest.mark.parametrize(
    ("frame", "target", "features", "message"),
    [
        (BASE, "prize", None, 'no column "prize". Did you mean "Price"'),
        (BASE, "weight", None, 'The columns are "x", "z", "Price"'),
        (BASE.assign(PRICE=1), "price", None, "any of 2 columns"),
        (BASE, "Price", ["price"], "both target and feature"),
        (BASE, "Price", [], "No column is left"),
        (BASE.assign(d=DAYS), "Price", ["d"], "dates"),
        (BASE.assign(x=1, z=None), "Price", None, "No column is left"),
        (BASE.head(19), "Price", None, "Too few rows: 19"),
        (BASE.head(1), "Price", None, "Too few rows: 1"),
        (BASE.head(0), "Price", None, "no rows"),
        (
            pd.concat([BASE] * 2).assign(y=list("abcdefghijklmnopqrstuvwx") * 5),
            *("y", None, "24 classes"),
        ),
        (BASE.assign(y=["a"] * 56 + ["b"] * 4), "y", None, '"b" in only 4'),
        (BASE.assign(y=3.0), "y", None, '"3" in every row'),
        (BASE.assign(y=DAYS), "y", None, "dates"),
        (BASE.to_numpy(), "y", None, "must be a DataFrame"),
    ],
)
def test_refuses_with_the_cause(frame, target, features, message):
    with pytest.raises(ReportError, match=message):
        prepare(frame, target, features=features)


def test_indicators_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FEATURES", 3)
    with pytest.raises(ReportError, match="limit of 3 features and indicators"):
        prepare(BASE.assign(c=["a", "b", "c"] * 20), "Price")


@pytest.mark.parametrize("mark", ["..", ":", "<0.5", "refused", "x"])
def test_a_repeated_mark_among_numbers_is_a_gap(mark):
    data = prepare(BASE.assign(x=with_cells(BASE.x, *range(12), value=mark)), "Price")
    assert data.X.equals(BASE[["x", "z"]][12:])
    assert [(each.column, each.marks) for each in data.marked] == [("x", (mark,))]


def test_labels_that_head_blocks_of_empty_cells_are_filled_down():
    labels = {0: "north", 10: "east", 45: "south"}
    data = prepare(BASE.assign(site=pd.Series(labels)), "Price")
    assert data.X[["site = north", "site = south"]].sum().tolist() == [10, 15]
    assert "down to the next" in data.notes[0]


def test_a_word_among_ratings_is_a_gap():
    data = prepare(BASE.assign(a=[1, 2, 3, 4, 5, "unsure"] * 10), "Price")
    assert data.X["a"].tolist() == [1, 2, 3, 4, 5] * 10


@pytest.mark.parametrize("code", [999, -999, 9998, -99.9])
@pytest.mark.parametrize("name", ["x", "Price"])
def test_a_repeated_code_is_a_gap_unless_the_user_says_otherwise(name, code):
    frame = BASE.assign(**{name: with_cells(BASE[name], 4, 8, value=code)})
    (left_out,) = prepare(frame, "Price").rows_left_out
    assert left_out.rows == (4, 8)
    assert len(prepare(frame, "Price", missing=[]).y) == N


def test_a_number_that_looks_like_a_code_but_fits_its_column_is_kept():
    frame = BASE.assign(a=[999, 999, *range(100, 680, 10)], b=[-1, 0, 1] * 20)
    assert len(prepare(frame, "Price").y) == N
    assert len(prepare(frame, "Price", missing=[999]).y) == N - 2


def test_no_more_gappy_columns_go_than_must():
    gaps = {"a": range(18), "b": range(40, 56), "c": range(14)}
    columns = {
        name: with_cells(rng.normal(size=N), *rows, value=None)
        for name, rows in gaps.items()
    }
    data = prepare(BASE.assign(**columns), "Price")
    assert [column.name for column in data.columns_left_out] == ["b"]


def test_a_total_goes_wherever_it_stands():
    frame = BASE.assign(feet=BASE.x * 3.28)
    frame.insert(0, "total", BASE.x + 2 * BASE.z + 5)
    data = prepare(frame, "Price")
    assert list(data.X) == ["x", "z"]
    found = {each.term.name: each for each in data.identities}
    assert found["feet"].weights == pytest.approx({"x": 3.28})
    assert found["total"].weights == pytest.approx({"x": 1, "z": 2})
    assert found["total"].constant == pytest.approx(5)


def test_a_class_with_too_few_rows_costs_only_those():
    data = prepare(BASE.assign(y=["maybe", *["no", "yes"] * 29, "NA"]), "y")
    assert data.labels == ("no", "yes")
    assert [each.rows for each in data.rows_left_out] == [(59,), (0,)]


def test_polars_and_arrow_give_what_pandas_gives():
    import polars as pl

    columns = BASE.to_dict("list") | {"c": ["a", "b", None] * 20, "k": [1, 2, 4] * 20}
    columns["k"][3] = None
    expected, table = prepare(pd.DataFrame(columns), "Price"), pl.DataFrame(columns)
    for other in table, table.to_arrow():
        assert prepare(other, "Price").X.equals(expected.X)


def reference_table(name):
    if "RISKMIN_REFERENCE" not in os.environ:
        pytest.skip("RISKMIN_REFERENCE is not set")
    return read_table(Path(os.environ["RISKMIN_REFERENCE"], "tables", name))


@pytest.mark.parametrize(
    ("name", "target", "feature", "rows", "line"),
    [
        (
            *("penguins_raw.csv", "Body Mass (g)", "Flipper Length (mm)"),
            *(342, (-5780.831358, 49.685566)),
        ),
        ("winequality-red.csv", "quality", "alcohol", 1599, (1.874975, 0.360842)),
    ],
)
def test_published_tables(name, target, feature, rows, line):
    data = prepare(reference_table(name), target, features=[feature])
    fit = rm.least_squares(data.X.to_numpy(), data.y)
    assert len(data.y) == rows
    assert (fit.intercept, *fit.coef) == pytest.approx(line, abs=1e-6)


def test_penguins_lose_their_labels_dates_constants_and_comments():
    data = prepare(reference_table("penguins_raw.csv"), "sex")
    assert data.labels == ("FEMALE", "MALE")
    assert [column.name for column in data.columns_left_out] == [
        *("Sample Number", "Region", "Stage", "Individual ID", "Date Egg", "Comments")
    ]
