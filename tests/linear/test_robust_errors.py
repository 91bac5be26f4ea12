import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import softmax

import riskmin as rm
from degenerate import design, noisy_problem
from every_fitter import dependence_allowed

X, y = noisy_problem(0, 80, 3)
WEIGHTS = np.random.default_rng(0).uniform(0.2, 3, len(y))


def errors(fitter, X, y, **rows):
    found = rm.robust_errors(fitter(X, y, **rows), X, y, **rows)
    return np.append(found.intercept_stderr, found.stderr)


def test_weighted_least_squares_equals_statsmodels():
    expected = sm.WLS(y, design(X), WEIGHTS).fit().HC3_se
    assert_allclose(errors(rm.least_squares, X, y, weights=WEIGHTS), expected)


def test_without_an_intercept():
    found = rm.robust_errors(rm.least_squares(X, y, intercept=False), X, y)
    assert_allclose(found.stderr, sm.OLS(y, X).fit().HC3_se)
    assert found.intercept_stderr is None
    assert "intercept" not in str(found)


@pytest.mark.parametrize("family", [sm.families.Binomial(), sm.families.Poisson()])
def test_a_likelihood_has_those_of_its_last_weighted_least_squares(family):
    counts = isinstance(family, sm.families.Poisson)
    target = np.round(np.abs(y)) if counts else 1.0 * (y > 1)
    rows = {"offset": np.log(WEIGHTS)} if counts else {}
    mean = sm.GLM(target, design(X), family, **rows).fit(tol=1e-13).mu
    variance = family.variance(mean)
    expected = sm.WLS((target - mean) / variance, design(X), variance).fit().HC3_se
    fitter = rm.poisson if counts else rm.logistic
    assert_allclose(errors(fitter, X, target, **rows), expected, rtol=1e-6)


def test_softmax_sums_the_newton_steps_that_leave_each_row_out():
    labels = np.digitize(y + 3 * np.sin(np.arange(len(y))), [0, 2])
    fit, A = rm.softmax(X, labels), design(X)
    p = softmax(fit.linear_predictor(X), axis=1)
    rows = list(zip(A, p, np.eye(3)[labels], strict=True))
    hessians = [
        np.kron(np.diag(q) - np.outer(q, q), np.outer(a, a)) for a, q, _ in rows
    ]
    steps = [
        np.linalg.pinv(sum(hessians) - hessian, rcond=1e-10) @ np.kron(q - own, a)
        for hessian, (a, q, own) in zip(hessians, rows, strict=True)
    ]
    expected = np.linalg.norm(steps, axis=0).reshape(3, 4)
    found = rm.robust_errors(fit, X, labels)
    assert_allclose(np.c_[found.intercept_stderr, found.stderr], expected, rtol=1e-6)
    assert "2: x0" in str(found)


def test_huber_with_no_outliers_is_least_squares():
    fit = rm.huber(X, y, delta=100)
    assert_allclose(
        rm.robust_errors(fit, X, y).stderr, errors(rm.least_squares, X, y)[1:]
    )


def test_units_and_offsets_change_nothing_else():
    units = np.array([1e-9, 1, 1e9])
    moved = errors(rm.least_squares, (X + 1e6) * units, y)
    assert_allclose(moved[1:] * units, errors(rm.least_squares, X, y)[1:], rtol=1e-7)


def test_only_what_the_data_leave_open_is_nan():
    with dependence_allowed():
        found = errors(rm.least_squares, np.c_[X, 2 * X[:, 0]], y)
    assert np.isnan(found).tolist() == [False, True, False, False, True]
    assert_allclose(found[[0, 2, 3]], errors(rm.least_squares, X, y)[[0, 2, 3]])
    assert np.isnan(errors(rm.least_squares, X, 0.1 + X @ [1, 2, 3])).all()


def test_columns_are_matched_by_name():
    frame = pd.DataFrame(X, columns=list("abc"))
    found = rm.robust_errors(rm.least_squares(frame, y), frame[list("cab")], y)
    assert_allclose(found.stderr, errors(rm.least_squares, X, y)[1:])


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda: rm.ridge(X, y, 1), "no penalty"),
        (lambda: rm.least_absolute(X, y), "smooth loss"),
        (lambda: rm.least_squares(X, y, weights=WEIGHTS), "same X, y, weights"),
        (lambda: rm.least_squares(X[:, :2], y), "2 column"),
        (lambda: rm.ridge_path(X, y), "Path"),
    ],
)
def test_a_fit_that_they_cannot_describe_is_refused(fit, cause):
    with pytest.raises(ValueError, match=cause):
        rm.robust_errors(fit(), X, y)
