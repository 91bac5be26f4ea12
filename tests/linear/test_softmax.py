import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

import riskmin as rm
from riskmin import losses
from smooth_reference import assert_optimal, sample


@pytest.mark.parametrize("shape", [(80, 1), (300, 6), (10_000, 3)])
def test_estimates_and_standard_errors_match_statsmodels(shape):
    X, y = sample(losses.softmax, *shape)
    fit = rm.softmax(X, y)
    peer = sm.MNLogit(y, sm.add_constant(X)).fit(disp=0, tol=1e-13)
    # The peer measures each class from the first, and we from their mean.
    centring = (np.eye(3) - 1 / 3)[:, 1:]
    estimates = np.column_stack([fit.intercept, fit.coef])
    assert_allclose(estimates, centring @ peer.params.T, atol=1e-9)
    T = np.kron(centring, np.eye(1 + shape[1]))
    stderrs = np.column_stack([fit.intercept_stderr, fit.stderr])
    assert_allclose(stderrs.ravel() ** 2, np.diag(T @ peer.cov_params() @ T.T), 1e-8)


@pytest.mark.parametrize("shape", [(200, 10), (20, 20), (30, 100)])
@pytest.mark.parametrize("intercept", [True, False])
def test_penalised_fit_matches_scikit_learn(shape, intercept):
    X, y = sample(losses.softmax, *shape)
    labels = np.array(["c", "a", "b"])[y]
    weights = np.random.default_rng(1).uniform(0.2, 3, len(y))
    fit = rm.softmax(X, labels, 2.0, weights=weights, intercept=intercept)
    peer = LogisticRegression(
        C=1 / 4, fit_intercept=intercept, solver="newton-cholesky", tol=1e-12
    ).fit(X, labels, weights)
    assert_allclose(fit.coef, peer.coef_, atol=1e-8)
    assert_allclose(fit.predict_proba(X), peer.predict_proba(X), atol=1e-8)
    assert_array_equal(fit.predict(X), peer.predict(X))
    assert_allclose([fit.intercept.sum(), *fit.coef.sum(axis=0)], 0, atol=1e-12)


@pytest.mark.parametrize("lam", [1e-6, 1.0])
@pytest.mark.parametrize("shape", [(120, 300), (600, 90)])
def test_many_weights(shape, lam):
    X, _ = sample(losses.softmax, *shape)
    y = (X[:, :7] + np.random.default_rng(1).gumbel(size=(len(X), 7))).argmax(axis=1)
    assert_optimal(X, y, rm.softmax(X, y, lam), rtol=1e-6)


@pytest.mark.parametrize("lam", [0, 3])
def test_two_classes_give_logistic_regression(lam):
    X, y = sample(losses.log, 60, 3)
    fit, plain = rm.softmax(X, y, lam), rm.logistic(X, y, lam / 2)
    assert_allclose(fit.coef, [-plain.coef / 2, plain.coef / 2], rtol=1e-9)
    assert_allclose(
        fit.predict_log_proba(50 * X), plain.predict_log_proba(50 * X), 1e-7
    )


def test_units_and_offsets_do_not_matter():
    X, y = sample(losses.softmax, 80, 3)
    units = np.array([1e100, 1.0, 1e-100])
    plain, moved = rm.softmax(X, y), rm.softmax((X + 1000) * units, y)
    assert_allclose(moved.coef * units, plain.coef, rtol=1e-8)
    assert_allclose(moved.stderr * units, plain.stderr, rtol=1e-8)


def test_dependent_columns_share_their_weight_and_have_no_standard_error():
    X, y = sample(losses.softmax, 80, 2)
    with pytest.warns(rm.DependentColumnsWarning, match="'x0', 'x2'"):
        fit = rm.softmax(np.column_stack([X, X[:, 0] + 273.15]), y)
    plain = rm.softmax(X, y)
    assert_allclose(fit.coef, plain.coef[:, [0, 1, 0]] * [0.5, 1, 0.5], rtol=1e-8)
    assert_allclose(fit.stderr, plain.stderr[:, [0, 1, 0]] * [np.nan, 1, np.nan])


def test_one_class_that_stands_apart_leaves_no_minimum():
    x, y = [1, 2, 3, 4, 8, 9], list("ababcc")
    with pytest.raises(rm.SeparationError, match=r"separation.*λ > 0"):
        rm.softmax(x, y)
    assert rm.softmax(x, y, 1.0).predict([9]).tolist() == ["c"]


def test_verdict_agrees_with_a_linear_program_on_small_integer_tables():
    rng, verdicts, E = np.random.default_rng(0), [], np.eye(3)
    for _ in range(60):
        n, d = rng.integers(7, 20), rng.integers(1, 4)
        X, y = rng.binomial(2, 0.2, (n, d)), np.arange(n) % 3
        X[:d] = np.eye(d) + 1  # so that no column is constant
        A = np.column_stack([np.ones(n), X])
        rows = np.vstack([np.kron(E[k] - E, a) for k, a in zip(y, A, strict=True)])
        gain = -linprog(-rows.sum(axis=0), -rows, np.zeros(3 * n), bounds=(-1, 1)).fun
        try:
            rm.softmax(X * 10.0 ** rng.integers(-6, 7, d), y)
            verdicts.append(False)
        except rm.SeparationError:
            verdicts.append(True)
        assert verdicts[-1] == (gain > 1e-6), (X, y)
    assert 5 < sum(verdicts) < 55


def test_the_table_has_a_column_for_each_class():
    fit = rm.softmax([1, 2, 3, 4, 5, 6], list("abcabc"), 1.0)
    assert str(fit).splitlines()[1].split() == ["term", "a", "b", "c"]
