import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import QuantileRegressor

import riskmin as rm
from degenerate import noisy_problem, parameters, tied_problem
from every_fitter import dependence_allowed
from kinked_reference import imbalance


@pytest.mark.parametrize("tau", [0.05, 0.37, 0.9])
@pytest.mark.parametrize("n", [61, 1201])
def test_equals_scikit_learn(tau, n):
    X, y = noisy_problem(0, n)
    weights = np.random.default_rng(0).uniform(0.1, 3, n)
    peer = QuantileRegressor(quantile=tau, alpha=0).fit(X, y, weights)
    fit = rm.quantile(X, y, tau, weights=weights)
    assert_allclose(parameters(fit), np.append(peer.intercept_, peer.coef_), rtol=1e-8)


@pytest.mark.parametrize("tau", [1e-12, 0.25, 0.9, 1 - 1e-9])
def test_is_optimal_among_ties(tau):
    for X, y, intercept in map(tied_problem, range(25)):
        with dependence_allowed():
            fit = rm.quantile(X, y, tau, intercept=intercept)
        assert imbalance(X, y, fit) < 1e-8


@pytest.mark.parametrize("tau", [1e-12, 0.01, 0.9])
def test_leaves_the_share_tau_of_tall_data_below_it(tau):
    X, y = noisy_problem(1, 20_000)
    residuals = y - rm.quantile(X, y, tau).predict(X)
    assert np.mean(residuals < -1e-9) <= tau <= np.mean(residuals < 1e-9)


def test_the_median_is_least_absolute_deviations():
    fit = rm.quantile(*rm.datasets.engel(), 0.5)
    assert_allclose(parameters(fit), [81.48225, 0.56018], rtol=1e-5)


def test_a_row_of_enormous_weight_is_passed_through_and_hides_no_other():
    X, y = noisy_problem(2)
    fit = rm.quantile(X, y, 0.8, weights=np.append(1e14, np.ones(len(y) - 1)))
    pinned = rm.quantile(X[1:] - X[0], y[1:] - y[0], 0.8, intercept=False)
    assert_allclose(fit.coef, pinned.coef, rtol=1e-10)


def test_title_shows_the_level():
    fit = rm.quantile([0, 1, 2, 3], [1, 3, 2, 7], 0.9)
    assert str(fit).startswith("Quantile regression, τ = 0.9\n")
