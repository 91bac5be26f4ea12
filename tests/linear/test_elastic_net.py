import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

import riskmin as rm
from degenerate import parameters, tied_problem
from lasso_reference import correlated_problem
from riskmin.penalties import ElasticNet
from riskmin.solvers.sparse import elastic_net


def assert_optimal(X, y, fit):
    residuals = y - fit.predict(X)
    pulls = 2 * (residuals @ X - fit.penalty.l2 * fit.coef)
    allowed = np.where(
        fit.coef, np.sign(fit.coef), np.clip(pulls / fit.penalty.l1, -1, 1)
    )
    size = np.linalg.norm(np.abs(y) + np.abs(X) @ np.abs(fit.coef))
    lengths = np.sqrt((X**2).sum(axis=0) + fit.penalty.l2)
    assert (np.abs(pulls - fit.penalty.l1 * allowed) <= 1e-11 * size * lengths).all()


@pytest.mark.parametrize("shape", [(50, 6), (90, 40), (20, 70)])
def test_equals_scikit_learn_under_the_documented_conversion(shape):
    X, y = correlated_problem(*shape)
    weights, (l1, l2) = np.random.default_rng(0).uniform(0.2, 2, len(y)), (9, 4)
    weights /= weights.mean()
    options = {"l1_ratio": l1 / (l1 + 2 * l2), "tol": 1e-13, "max_iter": 10**5}
    peer = linear_model.ElasticNet((l1 / 2 + l2) / len(y), **options).fit(X, y, weights)
    fit = rm.elastic_net(X, y, l1, l2, weights=weights)
    assert_allclose(parameters(fit), np.append(peer.intercept_, peer.coef_), atol=1e-8)
    assert ((fit.coef == 0) == (peer.coef_ == 0)).all()


@pytest.mark.parametrize("shape", [(40, 5), (70, 50), (25, 450)])
@pytest.mark.parametrize("l2", [1e-9, 1e-2, 1, 1e4])
def test_every_fit_on_a_path_is_optimal(shape, l2):
    X, y = correlated_problem(*shape)
    penalty = ElasticNet(1, l2)
    lams = rm.lasso_lam_max(X, y) * np.geomspace(0.99, 1e-4, 12)
    for fit in rm.fit_path(X, y, "squared", penalty, lams):
        assert_optimal(X, y, fit)


@pytest.mark.parametrize("l2", [1e-14, 1e-3, 1e6])
def test_is_optimal_among_ties_and_mixed_units(l2):
    for X, y, intercept in map(tied_problem, range(40)):
        X = X * np.geomspace(1e-4, 1e4, X.shape[1])
        assert_optimal(X, y, rm.elastic_net(X, y, 0.01, l2, intercept=intercept))


@pytest.mark.parametrize("l2", [1e-5, 1])
def test_copies_of_a_column_share_its_weight(l2):
    X, y = correlated_problem(30, 3)
    first, *_, copy = rm.elastic_net(np.c_[X, X[:, 0]], y, 0.1, l2).coef
    assert first == pytest.approx(copy, rel=1e-7)
    assert first != 0


def test_its_two_ends_are_the_lasso_and_ridge():
    X, y = correlated_problem(20, 30)
    assert_allclose(rm.elastic_net(X, y, 3, 0).coef, rm.lasso(X, y, 3).coef)
    assert_allclose(rm.elastic_net(X, y, 1e-13, 3).coef, rm.ridge(X, y, 3).coef, 1e-8)


@pytest.mark.parametrize("shape", [(40, 5), (20, 60)])
def test_when_guessing_fails_the_lassos_method_finds_the_same_path(monkeypatch, shape):
    arguments = *correlated_problem(*shape), "squared", ElasticNet(1, 1), [50, 20, 1]
    guessed = rm.fit_path(*arguments).coefs
    monkeypatch.setattr(elastic_net, "MAX_GUESSES", 0)
    assert_allclose(rm.fit_path(*arguments).coefs, guessed, atol=1e-11)
