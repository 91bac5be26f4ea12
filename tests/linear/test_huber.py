import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.stats import norm

import riskmin as rm
from degenerate import (
    design,
    least_absolute_loss,
    noisy_problem,
    parameters,
    tied_problem,
)
from riskmin.errors import ConvergenceError
from riskmin.inputs.data import check_data
from riskmin.numerics.design import Design
from riskmin.numerics.orthonormal import IndependentColumns

pytestmark = pytest.mark.filterwarnings(
    "ignore::riskmin.errors.DependentColumnsWarning"
)


def reweighted(X, y, delta=1.345, steps=500):
    model = sm.RLM(y, design(X), M=sm.robust.norms.HuberT(delta))
    return model.fit(conv="coefs", tol=1e-13, maxiter=steps)


def assert_minimum(fit, X, y, intercept=True):
    A, residuals = design(X, intercept), y - fit.predict(X)
    threshold = fit.delta * fit.scale
    if threshold > 1e-6:
        assert_allclose(residuals.clip(-threshold, threshold) @ A, 0, atol=1e-10)
    else:
        slack = len(y) * threshold + 1e-9
        assert np.abs(residuals).sum() <= least_absolute_loss(A, y) + slack


def assert_fixed_point(fit, X, y, intercept=True):
    assert_minimum(fit, X, y, intercept)
    scale = np.median(np.abs(y - fit.predict(X))) / norm.ppf(0.75)
    assert fit.scale == pytest.approx(scale, abs=1e-10)


def test_stack_loss_matches_mass():
    data = sm.datasets.stackloss.load()
    published = [-41.0265, 0.82937, 0.92611, -0.12785]
    assert_allclose(parameters(rm.huber(data.exog, data.endog)), published, rtol=1e-4)


@pytest.mark.parametrize("delta", [0.8, 1.345, 3])
@pytest.mark.parametrize("seed", range(8))
def test_fit_and_scale_match_statsmodels(seed, delta):
    X, y = noisy_problem(seed)
    fit, expected = rm.huber(X, y, delta=delta), reweighted(X, y, delta)
    assert_allclose(parameters(fit), expected.params, atol=1e-10)
    assert fit.scale == pytest.approx(expected.scale, rel=1e-10)


def test_among_tied_minimisers_it_is_the_one_that_reweighting_reaches():
    X, y = noisy_problem(0)
    X[:, 0] = np.arange(len(y)) < 4
    y[:4] = [-90, -20, 30, 400]
    assert_allclose(parameters(rm.huber(X, y)), reweighted(X, y).params, atol=1e-8)


@pytest.mark.parametrize("delta", [0.3, 1.345])
def test_tied_problems_reach_a_fixed_point(delta):
    for seed in range(300):
        X, y, intercept = tied_problem(seed)
        fit = rm.huber(X, y, delta=delta, intercept=intercept)
        assert_fixed_point(fit, X, y, intercept)


@pytest.mark.parametrize("scale", [1e-300, 1e-14, 1e-8, 1e-3, 0.5, 1, 1e200])
def test_tied_problems_reach_the_minimum_for_a_given_scale(scale):
    for seed in range(100):
        X, y, intercept = tied_problem(seed)
        fit = rm.huber(X, y, delta=1, scale=scale, intercept=intercept)
        assert fit.scale == scale
        assert_minimum(fit, X, y, intercept)


def test_a_large_tied_problem_reaches_a_fixed_point():
    X, y = (values.round() for values in noisy_problem(0, n=6000))
    assert_fixed_point(rm.huber(X, y), X, y)


def test_zero_scale_gives_the_line_through_the_majority():
    fit = rm.huber(range(1, 8), [3, 5, 7, 90, 11, 13, 15])
    assert_allclose(parameters(fit), [1, 2], rtol=1e-14)
    assert fit.scale == 0


def test_zero_scale_still_resists_outliers_among_the_other_rows():
    group = np.repeat([0, 1], [8, 5])
    fit = rm.huber(group, [0] * 8 + [1, 2, 3, 4, 1000])
    assert_allclose(parameters(fit), [0, 3], atol=1e-12)


def test_zero_scale_keeps_the_centre_of_a_symmetric_tie():
    fit = rm.huber([0, 0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 0, 1, 5])
    assert_allclose(parameters(fit), [0, 3], atol=1e-12)


def test_large_offset():
    fit = rm.huber(1.6e9 + np.arange(0, 301, 60), [21, 22, 26, 29, 31, 36])
    assert_allclose(parameters(fit), [-79999980, 0.05], rtol=1e-12)


@pytest.mark.parametrize("scale", [None, 1.0])
@pytest.mark.parametrize("size", [1e9, 1e17, 1e100])
@pytest.mark.parametrize("indicated_rows", [0, 1, 3])
def test_the_size_of_an_outlier_does_not_matter(indicated_rows, size, scale):
    X, y = noisy_problem(0)
    X[:, 0] = np.arange(len(y)) < indicated_rows
    near, far = (rm.huber(X, np.append(s, y[1:]), scale=scale) for s in (1e4, size))
    assert_allclose(far.predict(X[1:]), near.predict(X[1:]), atol=1e-9)


def test_the_table_shows_the_scale():
    assert "δ = 2, scale = 0.5" in str(rm.huber(*noisy_problem(0), delta=2, scale=0.5))


@pytest.mark.parametrize("name", ["delta", "scale"])
@pytest.mark.parametrize("value", [0, -1, np.nan, np.inf, "mad", [1, 2]])
def test_bad_settings_are_refused_by_name(name, value):
    with pytest.raises(ValueError, match=name):
        rm.huber([1, 2, 3], [1, 2, 4], **{name: value})


def test_an_unsettled_scale_is_never_returned(monkeypatch):
    monkeypatch.setattr(
        "riskmin.solvers.huber.unpenalised.settle_scale", lambda *_: False
    )
    with pytest.raises(ConvergenceError):
        rm.huber(*noisy_problem(0))


@pytest.mark.parametrize("seed", range(5, 15))
def test_powers_up_to_a_degree_that_rounding_cannot_tell_apart(seed):
    rng = np.random.default_rng(seed)
    x = rng.random(300)
    y = np.sin(6 * x) + 0.3 * rng.standard_t(2, 300)
    X = x[:, None] ** np.arange(1, 71)
    errors = rm.huber(X, y).predict(X) - np.sin(6 * x)
    assert np.median(np.abs(errors)) < 0.2


def test_the_solvers_basis_stays_orthonormal_on_nearly_dependent_columns():
    x = np.random.default_rng(0).random(300)
    data = check_data(x[:, None] ** np.arange(1, 21), x)
    Q = IndependentColumns(Design(data)).regression.Q
    assert_allclose(Q.T @ Q, np.eye(Q.shape[1]), atol=0.02)
