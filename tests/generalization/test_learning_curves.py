import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor

import riskmin as rm
from riskmin.generalization import (
    exact_bias_variance,
    linear_problem,
    polynomial,
    simulated_learning_curve,
    sine_problem,
)

X, Y = linear_problem([1, -2, 0]).sample(40)


def ridge(X, y):
    return rm.ridge(X, y, 1.0)


def test_the_largest_size_is_plain_cross_validation():
    curve = rm.learning_curve(ridge, X, Y, folds=4, rng=3)
    assert curve.sizes[-1] == 30
    expected = rm.cross_validate(ridge, X, Y, folds=4, rng=3)
    assert_array_equal(curve.fold_test[-1], expected.fold_errors)
    assert curve.test_stderr[-1] == pytest.approx(expected.stderr)


def test_training_sets_are_nested_and_never_hold_a_test_row():
    x, labels, seen = np.arange(40), np.arange(40) % 2, []

    def spy(X, y):
        seen.append(X[:, 0].astype(int))
        return rm.least_squares(X, y)

    curve = rm.learning_curve(spy, x, Y, sizes=[12, 5], folds=labels, loss="absolute")
    assert [len(rows) for rows in seen] == [12, 5, 12, 5]
    assert set(seen[1]) < set(seen[0])
    for (fold, k), rows in zip(np.ndindex(2, 2), seen, strict=True):
        assert np.all(labels[rows] != fold)
        losses = np.abs(Y - np.polyval(np.polyfit(rows, Y[rows], 1), x))
        assert_allclose(curve.fold_train[k, fold], losses[rows].mean())
        assert_allclose(curve.fold_test[k, fold], losses[labels == fold].mean())


def test_an_estimator_gives_the_same_curve_as_a_function():
    theirs = rm.learning_curve(Ridge(alpha=1), X, Y, folds=2)
    assert_allclose(theirs.test, rm.learning_curve(ridge, X, Y, folds=2).test)


def test_default_sizes_stay_clear_of_interpolation():
    curve = rm.learning_curve(rm.least_squares, *rm.datasets.el_nino())
    assert curve.sizes[[0, -1]].tolist() == [24, 54]
    assert curve.test.max() < 3 * curve.test.min()


def test_a_rare_class_is_in_every_training_set():
    y = np.where(np.arange(40) < 2, "rare", "common")
    curve = rm.learning_curve(
        lambda X, y: rm.logistic(X, y, 1e9),
        X,
        y,
        sizes=[2, 4],
        folds=np.arange(40) % 2,
        loss="log",
    )
    entropy = [np.log(2), -0.25 * np.log(0.25) - 0.75 * np.log(0.75)]
    assert_allclose(curve.train, entropy, rtol=1e-6)


def test_a_learner_that_fails_on_few_rows_says_how_few():
    with pytest.raises(ValueError, match=r"(?s)separ.*only 2 rows"):
        rm.learning_curve(rm.logistic, X[:, 0], Y > 0, sizes=[2], loss="log")


@pytest.mark.parametrize("sizes", [[], [0], [2.5], [37], [1e300], [np.nan], "5"])
def test_bad_sizes_are_refused(sizes):
    with pytest.raises(ValueError, match=r"^sizes "):
        rm.learning_curve(ridge, X, Y, sizes=sizes)


def test_a_simulated_curve_agrees_with_the_closed_form():
    problem, sizes = sine_problem(), [3, 8, 30]
    curve = simulated_learning_curve(polynomial(2), problem, sizes=sizes)
    exact = [exact_bias_variance(polynomial(2), problem, n=n) for n in sizes]
    train_stderr = curve.fold_train.std(axis=1) / 200**0.5 + 1e-20
    assert np.all(abs(curve.test - [e.error for e in exact]) < 4 * curve.test_stderr)
    assert np.all(abs(curve.train - [e.train_error for e in exact]) < 4 * train_stderr)


def test_a_simulated_curve_with_random_inputs_has_the_known_test_error():
    curve = simulated_learning_curve(
        lambda X, y: rm.least_squares(X, y, intercept=False),
        linear_problem([1, 2, 3]),
        sizes=[12, 40],
    )
    assert np.all(abs(curve.test - 1 - 3 / (curve.sizes - 4)) < 4 * curve.test_stderr)


def test_default_sizes_leave_out_those_that_are_separable():
    X, y = rm.datasets.anes96()
    curve = rm.learning_curve(rm.logistic, X, y, loss="log")
    assert len(curve.sizes) >= 4
    same = rm.learning_curve(rm.logistic, X, y, loss="log", sizes=curve.sizes)
    assert np.array_equal(curve.fold_test, same.fold_test)


def test_default_sizes_leave_out_those_too_small_for_any_learner():
    X, y = rm.datasets.engel()
    assert 50 <= rm.learning_curve(KNeighborsRegressor(50), X, y, folds=2).sizes[0] < 70
    with pytest.raises(ValueError, match="n_neighbors"):
        rm.learning_curve(KNeighborsRegressor(500), X, y, folds=2)
