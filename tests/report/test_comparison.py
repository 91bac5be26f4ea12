import numpy as np
import pytest
from scipy import stats

from riskmin.report.analysis.comparison import (
    Comparison,
    difference,
    relative_change,
    share_of_reference,
    skewed_difference,
)

ALL = [difference, relative_change, share_of_reference, skewed_difference]


def test_difference_is_the_corrected_paired_t_interval():
    a, b = np.random.default_rng(0).random((2, 10))
    stderr = np.sqrt((1 / 10 + 1 / 9) * np.var(a - b, ddof=1))
    gap = difference(a, b)
    expected = stats.t.interval(0.95, 9, np.mean(a - b), stderr)
    assert (gap.low, gap.high) == pytest.approx(expected)


@pytest.mark.parametrize("compare", ALL)
def test_equal_models_tie(compare):
    for errors in np.zeros(10), np.arange(10.0):
        assert compare(errors, errors) == Comparison(0, 0, 0)
        assert compare(errors, errors).verdict == "tie"


@pytest.mark.parametrize("compare", [relative_change, share_of_reference, difference])
def test_rounding_error_wins_nothing(compare):
    reference = np.linspace(1, 3, 10)
    assert compare(reference * (1 - 2e-14), reference) == Comparison(0, 0, 0)


@pytest.mark.parametrize("compare", ALL)
def test_pairing_finds_a_gain_far_smaller_than_the_spread_of_the_folds(compare):
    reference = np.linspace(1, 3, 10)
    assert compare(0.99 * reference, reference).verdict == "lower"
    assert compare(1.01 * reference, reference).verdict == "higher"


@pytest.mark.parametrize("compare", ALL)
def test_luck_in_one_dominant_fold_is_a_tie(compare):
    errors, reference = np.ones((2, 10))
    errors[0], reference[0] = 970, 1000
    assert compare(errors, reference).verdict == "tie"


@pytest.mark.parametrize("compare", [relative_change, share_of_reference])
def test_a_change_is_a_share_of_the_reference(compare):
    reference = np.linspace(1, 3, 10)
    assert compare(reference / 4, reference).estimate == pytest.approx(-0.75)
    assert compare(0 * reference, reference).low == -1
    assert compare(reference, 0 * reference).estimate == np.inf


def test_one_disastrous_fold_does_not_rescue_a_model_that_loses_in_all():
    errors = np.append(np.linspace(1, 1.5, 9), 1000)
    assert difference(errors, np.zeros(10)).verdict == "tie"
    gap = skewed_difference(errors, np.zeros(10))
    assert 0 < gap.low < gap.estimate < gap.high


def test_the_skewed_interval_covers_the_mean_of_skewed_gaps():
    draws = np.random.default_rng(0).exponential(size=(400, 10))
    gaps = [skewed_difference(each, np.ones(10)) for each in draws]
    assert np.mean([gap.verdict == "tie" for gap in gaps]) > 0.93
