import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import riskmin as rm
from degenerate import (
    design,
    least_absolute_loss,
    noisy_problem,
    parameters,
    tied_problem,
)
from riskmin.errors import ConvergenceError, DependentColumnsWarning

allow_dependence = pytest.mark.filterwarnings(
    "ignore::riskmin.errors.DependentColumnsWarning"
)


def assert_optimal_vertex(X, y, intercept=True):
    A = design(X, intercept)
    sizes = np.abs(y - rm.least_absolute(X, y, intercept=intercept).predict(X))
    assert sizes.sum() == pytest.approx(least_absolute_loss(A, y), rel=1e-11, abs=1e-10)
    assert (sizes < 1e-11).sum() >= np.linalg.matrix_rank(A)


def test_engel_matches_quantreg():
    data = sm.datasets.engel.load().data
    fit = rm.least_absolute(data["income"], data["foodexp"])
    assert_allclose(parameters(fit), [81.48225, 0.56018], rtol=0, atol=5e-6)


def test_stack_loss_matches_quantreg():
    data = sm.datasets.stackloss.load()
    published = [-39.68985507, 0.83188406, 0.57391304, -0.06086957]
    fit = rm.least_absolute(data.exog, data.endog)
    assert_allclose(parameters(fit), published, rtol=0, atol=5e-9)


@pytest.mark.parametrize("unit", [1e-130, 1e-8, 1, 1e130])
def test_no_tolerance_is_absolute(unit):
    fit = rm.least_absolute(range(1, 8), unit * np.array([2, 7, 5, 11, 10, 16, 60]))
    assert_allclose(parameters(fit) / unit, [-0.8, 2.8], rtol=1e-13)


@allow_dependence
def test_tied_problems_reach_an_optimal_vertex():
    for seed in range(400):
        assert_optimal_vertex(*tied_problem(seed))


@pytest.mark.parametrize(("n", "d"), [(600, 30), (6000, 4)])
@pytest.mark.parametrize("kind", ["noisy", "integer", "binary", "rare"])
def test_larger_problems_reach_an_optimal_vertex(n, d, kind):
    rng = np.random.default_rng(n)
    X, y = noisy_problem(n, n, d)
    if kind == "integer":
        X, y = X.round(), y.round()
    elif kind == "binary":
        X, y = 1.0 * (X > 0), 1.0 * (rng.random(n) < 0.5)
    elif kind == "rare":
        X[:, :3] = 0
        X[np.arange(6), [0, 1, 1, 2, 2, 2]] = 1
    assert_optimal_vertex(X, y)


@pytest.mark.parametrize("seed", range(10))
def test_ties_broken_more_faintly_than_the_jitter_are_resolved(seed):
    # The rows at ±1 set the size of the jitter, and their pulls cancel.
    X, faint = noisy_problem(seed, n=40, d=2)
    X = np.vstack([X, np.repeat(X[:1], 100, axis=0)])
    sides = np.resize([1.0, -1.0], 100)
    fit = rm.least_absolute(X, np.append(1e-10 * faint, sides))
    expected = rm.least_absolute(X[:40], faint)
    assert_allclose(1e10 * parameters(fit), parameters(expected), rtol=1e-10)


@pytest.mark.parametrize("n", [60, 6000])
@pytest.mark.parametrize("size", [1e9, 1e17, 1e100])
def test_the_size_of_an_outlier_does_not_matter(n, size):
    X, y = noisy_problem(0, n)
    outliers = np.arange(n) % 10 == 0
    near, far = (rm.least_absolute(X, np.where(outliers, s, y)) for s in (1e4, size))
    assert_allclose(parameters(far), parameters(near), rtol=1e-11)


def test_an_outlier_with_its_own_indicator_leaves_the_other_weights_alone():
    X, y = noisy_problem(1)
    y[0] = 1e15
    fit = rm.least_absolute(np.column_stack([X, np.arange(len(y)) == 0]), y)
    expected = rm.least_absolute(X[1:], y[1:])
    assert_allclose(parameters(fit)[:-1], parameters(expected), rtol=1e-11)


def test_ill_conditioned_powers_fit_as_well_as_orthogonal_polynomials():
    rng = np.random.default_rng(0)
    x = rng.uniform(3, 9, 80)
    y = np.sin(x) + 0.1 * rng.laplace(size=80)
    X = x[:, None] ** np.arange(1, 11)
    best = least_absolute_loss(np.polynomial.legendre.legvander((x - 6) / 3, 10), y)
    loss = np.abs(y - rm.least_absolute(X, y).predict(X)).sum()
    assert loss == pytest.approx(best, rel=1e-6)


def test_shifted_copies_of_a_column_share_its_weight():
    X, y = noisy_problem(2, d=2)
    X = np.column_stack([X, X[:, 0] + X[:, 1] + 273.15])
    with pytest.warns(DependentColumnsWarning):
        fit = rm.least_absolute(X, y)
    reduced = rm.least_absolute(X[:, :2], y)
    assert_allclose(fit.predict(X), reduced.predict(X[:, :2]), atol=1e-11)
    assert fit.coef[2] == pytest.approx(fit.coef[0] + fit.coef[1])


def test_a_wrong_vertex_is_never_returned(monkeypatch):
    def claim_success(Q, y, kinks, basis, noise):
        signs = np.ones(len(y))
        signs[basis] = 0
        return basis, signs, signs

    monkeypatch.setattr("riskmin.solvers.kinked.vertex.walk", claim_success)
    with pytest.raises(ConvergenceError):
        rm.least_absolute(*noisy_problem(0))
