import math

import pytest

from riskmin.report.analysis.comparison import Comparison
from riskmin.report.page import wording


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (-0.012345, "−0.0123"),
        (9.999, "10.0"),
        (123456.7, "123,457"),
        (1.5e-9, "1.50e−09"),
        (math.inf, "∞"),
        (math.nan, "–"),
    ],
)
def test_numbers(value, text):
    assert wording.number(value) == text


def test_close_ends_get_more_digits():
    assert wording.span(1.0001, 1.0003) == "1.0001 to 1.0003"
    assert wording.number(1.00042, wording.ratio_digits(1.00042)) == "1.00042"


def test_shares_are_not_rounded_to_all_or_nothing():
    shares = [1e-7, 0.996, 0.99999]
    assert [*map(wording.percent, shares)] == ["under 0.01%", "99.6%", "over 99.9%"]


def test_a_change_gives_its_direction_and_interval():
    gain, tie = Comparison(-0.3, -0.4, -0.2), Comparison(0.5, -0.1, 3)
    assert wording.change(gain) == "30% lower (95% interval: 20% to 40% lower)"
    assert wording.change(tie).endswith("10% lower to 4.0 times as high)")


def test_long_lists_are_counted():
    assert wording.listed("a") == "a"
    assert wording.listed("abcd", 2) == "a, b and 2 more"
