"""A cell is read as the number that its writer meant, or it stays text."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskmin.report.read.numerals import NumberReader


def convert(*cells, decimal=None):
    return NumberReader(decimal).convert("x", list(cells)).tolist()


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (" 12 ", 12),
        ("1.234", 1.234),
        ("0,234", 0.234),
        ("1,5E-3", 0.0015),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1234567),
        ("1,234,567", 1234567),
        ("12,34,567.5", 1234567.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("−3.5", -3.5),
        ("(3.5)", -3.5),
        ("3.5-", -3.5),
        ("１２．５", 12.5),
        ("-$3.50", -3.5),
        ("3,50 €", 3.5),
        ("12%", 12),
        ("80 m²", 80),
        ("21 °C", 21),
    ],
)
def test_spellings_of_a_number(cell, value):
    assert convert(cell) == [value]


@pytest.mark.parametrize(
    "cell",
    [
        "1_2",
        "5k",
        "5%",
        "<5",
        "1-2",
        "1/2",
        "1 2",
        "1,2,3",
        "1.2.3",
        "10²",
        "None",
        "--5",
    ],
)
def test_what_is_not_a_number_stays_as_typed(cell):
    assert convert("1.5", "2", cell) == [1.5, 2, cell]


@pytest.mark.parametrize("cell", ["", " ", "NA", "?", "n/a", "#DIV/0!", "-", None])
def test_gaps(cell):
    assert math.isnan(convert("1", cell)[1])


@pytest.mark.parametrize("cells", [("5 g", "6 kg"), ("$5", "€6"), ("007", "a", "b")])
def test_mixed_units_and_codes_stay_text(cells):
    assert convert(*cells) == list(cells)


@pytest.mark.parametrize(
    "spelling", ["{},5", "1.{:03},25", "{},50 €", "{} kg", "{}_2", "town {}", "0{}A"]
)
def test_a_long_column_is_read_as_its_first_cells_are(spelling):
    cells = [spelling.format(i) for i in range(900)]
    assert convert(*cells)[:100] == convert(*cells[:100])


def test_a_number_beside_decimal_commas_keeps_its_value():
    assert convert(1.234, "2,5", "1.234") == [1.234, 2.5, 1234]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=5),
    st.sampled_from([".,", ",.", ", ", ".'"]),
)
def test_amounts_survive_any_convention(cents, marks):
    amounts = [amount / 100 for amount in cents]
    cells = [f"{x:,.2f}".translate(str.maketrans(".,", marks)) for x in amounts]
    assert convert(*cells) == amounts
