"""Absolute, pinball and hinge losses under each penalty that they take."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import QuantileRegressor
from sklearn.svm import SVC

import riskmin as rm
from degenerate import noisy_problem, parameters, tied_problem
from kinked_reference import imbalance
from riskmin import losses
from riskmin.penalties import L1, L2
from riskmin.solvers.kinked import quadratic

LOSSES = [losses.absolute, losses.Pinball(0.9), losses.Pinball(0.001), losses.hinge]
each_loss = pytest.mark.parametrize("loss", LOSSES, ids=repr)
each_penalty = pytest.mark.parametrize("penalty", [L1, L2])


def targets(loss, y):
    return np.where(y > np.median(y), 1.0, -1.0) if loss == losses.hinge else y


@pytest.mark.parametrize("shape", [(80, 4), (20, 60)])
@pytest.mark.parametrize("lam", [0.5, 20])
def test_the_support_vector_machine_is_libsvms(shape, lam):
    X, y = noisy_problem(0, *shape)
    labels = np.where(y > 0, "up", "down")
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    fit = rm.fit(X, labels, "hinge", L2(lam), weights=weights)
    peer = SVC(kernel="linear", C=1 / (2 * lam), tol=1e-10).fit(X, labels, weights)
    assert_allclose(parameters(fit), np.append(peer.intercept_, peer.coef_), atol=1e-5)
    assert fit.predict(X).tolist() == peer.predict(X).tolist()


@pytest.mark.parametrize("shape", [(80, 8), (20, 190)])
def test_sparse_quantiles_are_scikit_learns(shape):
    X, y = noisy_problem(1, *shape)
    fit = rm.fit(X, y, losses.Pinball(0.73), L1(3))
    peer = QuantileRegressor(quantile=0.73, alpha=3 / len(y)).fit(X, y)
    assert_allclose(parameters(fit), np.append(peer.intercept_, peer.coef_), atol=1e-8)
    assert ((fit.coef == 0) == (np.abs(peer.coef_) < 1e-10)).all()


@each_loss
@each_penalty
def test_ties_units_and_weights_at_any_strength(loss, penalty):
    for seed in range(21):
        rng = np.random.default_rng(seed)
        X, y, intercept = tied_problem(seed)
        if np.ptp(y := targets(loss, y)) == 0:
            continue
        X = X * 10.0 ** (rng.integers(-6, 7, X.shape[1]) * (seed % 2))
        weights, lam = np.exp(rng.normal(size=len(y))), 10.0 ** (4 * (seed % 7) - 12)
        fit = rm.fit(X, y, loss, penalty(lam), weights=weights, intercept=intercept)
        assert imbalance(X, y, fit, weights) < 1e-8


@each_loss
@each_penalty
@pytest.mark.parametrize("shape", [(60, 4), (15, 160)])
def test_each_fit_on_a_standardised_path_is_optimal(loss, penalty, shape):
    X, y = noisy_problem(2, *shape)
    X, y = X * np.geomspace(1e-3, 1e3, shape[1]), targets(loss, y)
    path = rm.fit_path(X, y, loss, penalty(), standardize=True)
    assert path.coefs[0].any() == (penalty is L2)
    for i in range(0, len(path), 12):
        assert imbalance(X, y, path[i], scale=X.std(axis=0)) < 1e-8


@each_penalty
def test_tall_data_that_the_start_samples(penalty):
    X, y = noisy_problem(3, 6000, 3)
    y = targets(losses.hinge, y)
    assert imbalance(X, y, rm.fit(X, y, "hinge", penalty(50))) < 1e-8


def test_a_vanishing_penalty_gives_the_widest_margin():
    X, y = [[0, 0], [-1, 3], [2, 0], [5, 1]], [0, 0, 1, 1]
    assert_allclose(
        parameters(rm.fit(X, y, "hinge", L2(1e-30))), [-1, 1, 0], atol=1e-14
    )


@each_penalty
def test_an_intercept_that_is_left_open_is_the_middle_one(penalty):
    fit = rm.fit([1, 2, 2, 1], [1, 2, 4, 9], "absolute", penalty(1e20))
    assert_allclose(parameters(fit), [3, 0], atol=1e-15)


def test_a_walk_that_stops_short_is_never_returned(monkeypatch):
    monkeypatch.setattr(quadratic, "approximate", lambda Q, *_: np.zeros(Q.shape[1]))
    monkeypatch.setattr(
        quadratic.QuadraticProgram, "_walk", lambda self, *_: self._face(self._basis)
    )
    with pytest.raises(rm.ConvergenceError):
        rm.fit(*noisy_problem(0), "absolute", L2(1))


@each_penalty
def test_the_faintest_and_the_strongest_penalty(penalty):
    X, y = noisy_problem(0)
    faint, strong = (
        rm.fit(X, y, "absolute", penalty(lam)) for lam in (5e-324, 1.7e308)
    )
    assert_allclose(parameters(faint), parameters(rm.least_absolute(X, y)))
    assert_allclose(strong.predict(X), np.median(y))


def test_rounding_in_a_coefficient_that_should_be_zero_is_not_chased():
    rows = "000100 000100 000100 001111 101100 100100 111100 010111 011110 101100"
    X = np.array([list(row) for row in rows.split()], dtype=float)
    y = np.where(np.arange(10) == 5, 1.0, -1.0)
    for lam in np.geomspace(1e-4, 0.2, 12):
        assert imbalance(X, y, rm.fit(X, y, "hinge", L2(lam), intercept=False)) < 1e-8
