"""Each kind of fold keeps its promise, and folds from elsewhere are used as given."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection as selection
from sklearn.linear_model import Ridge

import riskmin as rm
from riskmin.validation.folds import Partition, make_folds

N = 30
rng = np.random.default_rng(0)
X, y, LABELS = rng.normal(size=(N, 2)), rng.normal(size=N), np.arange(N) % 3


def listed(folds):
    return [(list(train), list(test)) for train, test in folds]


@pytest.mark.parametrize("seed", range(5))
def test_stratified_folds_share_out_the_rows_and_every_class(seed):
    labels = np.random.default_rng(seed).choice(list("abc"), 103, p=[0.8, 0.15, 0.05])
    counts = pd.crosstab(rm.stratified_folds(labels, 4, rng=seed).labels, labels)
    assert np.ptp(counts.to_numpy(), axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


@pytest.mark.parametrize("seed", range(5))
def test_groups_stay_whole_in_folds_of_like_size_and_make_up(seed):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(80), rng.integers(1, 6, 80)))
    is_rare = groups < 5
    plain = rm.group_folds(groups, 5, rng=seed)
    stratified = rm.stratified_folds(is_rare, 5, groups=groups, rng=seed)
    for train, test in [*plain, *stratified]:
        assert not set(groups[train]) & set(groups[test])
    assert np.ptp(np.bincount(plain.labels)) <= 2
    assert all(is_rare[test].any() for _, test in stratified)


@pytest.mark.parametrize("gap", [0, 2])
def test_forward_folds_are_scikit_learns_on_sorted_rows(gap):
    expected = selection.TimeSeriesSplit(3, gap=gap).split(X)
    assert listed(rm.forward_folds(range(N), 3, gap=gap)) == listed(expected)


@pytest.mark.parametrize(
    "wrap",
    [
        pd.Series,
        pl.Series,
        lambda days: days.tz_localize("UTC"),
        lambda days: days.to_period("D"),
        lambda days: list(days.date),
    ],
)
def test_forward_folds_never_train_on_the_present_or_the_future(wrap):
    days = pd.date_range("2020", periods=10)[np.arange(N) * 7 % 10]
    for train, test in rm.forward_folds(wrap(days), 3):
        assert days[train].max() < days[test].min()
        assert len(train) + len(test) == (days <= days[test].max()).sum()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rm.group_folds(LABELS, 4), "more than the 3 groups"),
        (lambda: rm.stratified_folds(LABELS, 1), "count must be at least 2"),
        (lambda: rm.stratified_folds(LABELS, 2, groups=[1, 2]), "y and groups"),
        (lambda: rm.stratified_folds(y, 2, groups=LABELS), "must hold classes"),
        (lambda: rm.group_folds([1, None, 2], 2), "groups .*missing"),
        (lambda: rm.forward_folds(LABELS, 3), "too few"),
        (lambda: rm.forward_folds(range(6), 2, gap=2), "too few"),
        (lambda: rm.forward_folds(["1/2/20", "2/1/20"], 1), "text"),
        (lambda: rm.forward_folds(pd.to_datetime(["2020", None]), 1), "missing"),
        (lambda: rm.forward_folds([1, 2, np.nan], 1), "missing"),
    ],
)
def test_folds_that_cannot_be_made_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    "make", [rm.stratified_folds, rm.group_folds, rm.forward_folds]
)
def test_folds_must_line_up_with_x_and_suit_scikit_learn(make):
    column = pd.Series(LABELS)
    with pytest.raises(ValueError, match="X and folds have different indexes"):
        make_folds(make(column[::-1], 2), pd.DataFrame(X))
    with pytest.raises(ValueError, match="same number of rows"):
        make_folds(make(column[1:], 2), X)
    options = {"cv": make(column, 2), "scoring": "neg_mean_squared_error"}
    ours = rm.cross_validate(Ridge(), X, y, folds=make(column, 2))
    assert_allclose(
        ours.fold_errors, -selection.cross_val_score(Ridge(), X, y, **options)
    )


@pytest.mark.parametrize(
    ("splitter", "is_partition"),
    [
        (selection.KFold(4, shuffle=True, random_state=0), True),
        (selection.StratifiedKFold(3), True),
        (selection.LeaveOneOut(), True),
        (selection.TimeSeriesSplit(3), False),
        (selection.ShuffleSplit(1, random_state=0), False),
        (selection.RepeatedKFold(n_splits=2, n_repeats=2, random_state=0), False),
    ],
)
def test_a_splitter_or_its_pairs_are_used_as_given(splitter, is_partition):
    expected = listed(splitter.split(X, LABELS))
    for given in (splitter, splitter.split(X, LABELS), expected):
        folds = make_folds(given, X, LABELS)
        assert listed(folds) == expected
        assert isinstance(folds, Partition) == is_partition


def test_masks_are_read_as_rows():
    masks = [(k != LABELS, k == LABELS) for k in range(3)]
    assert_array_equal(make_folds(masks, X).labels, LABELS)


@pytest.mark.parametrize(
    "folds",
    [
        [],
        iter([]),
        [([0, 1], [])],
        [([0, 1], [N])],
        [([0, -1], [2])],
        [([0.5], [2])],
        [([0], [1], [2])],
        [([True, False], [2])],
        selection.KFold,
        selection.GroupKFold(2),
    ],
)
def test_bad_pairs_and_splitters_are_refused(folds):
    with pytest.raises(ValueError, match="folds"):
        make_folds(folds, X, y)


def test_one_fold_has_an_error_but_no_standard_error():
    result = rm.cross_validate(Ridge(), X, y, folds=[(range(20), range(20, N))])
    assert result.error > 0
    assert np.isnan(result.stderr)


def test_leaving_one_out_weights_each_rows_error_and_says_its_name():
    weights = np.arange(1.0, N + 1)
    errors = [
        (y[i] - Ridge().fit(X[rest], y[rest], weights[rest]).predict(X[[i]])[0]) ** 2
        for i, rest in enumerate(~np.eye(N, dtype=bool))
    ]
    result = rm.cross_validate(Ridge(), X, y, folds="loo", weights=weights)
    assert result.error == pytest.approx(np.average(errors, weights=weights))
    assert repr(result).startswith("Leave-one-out cross-validation")
