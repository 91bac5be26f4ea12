import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import PoissonRegressor

import riskmin as rm
from riskmin import losses
from smooth_reference import assert_optimal, sample


@pytest.mark.parametrize("shape", [(40, 1), (300, 8), (12_000, 4)])
@pytest.mark.parametrize("intercept", [True, False])
def test_estimates_and_standard_errors_match_statsmodels(shape, intercept):
    X, y = sample(losses.poisson, *shape)
    rng = np.random.default_rng(1)
    offset, weights = rng.normal(size=len(y)) / 3, rng.uniform(0.2, 3, len(y))
    fit = rm.poisson(X, y, offset=offset, weights=weights, intercept=intercept)
    A = sm.add_constant(X) if intercept else X
    model = sm.GLM(y, A, sm.families.Poisson(), offset=offset, var_weights=weights)
    peer = model.fit(start_params=model.fit(tol=1e-12).params)
    first = int(not intercept)
    assert_allclose([fit.intercept, *fit.coef][first:], peer.params, atol=1e-9)
    assert_allclose([fit.intercept_stderr, *fit.stderr][first:], peer.bse, rtol=1e-8)
    assert_allclose(fit.predict(X, offset), peer.mu, rtol=1e-8)


@pytest.mark.parametrize("shape", [(200, 10), (20, 20), (30, 200)])
def test_penalised_fit_matches_scikit_learn(shape):
    X, y = sample(losses.poisson, *shape)
    fit = rm.poisson(X, y, 2.0)
    peer = PoissonRegressor(alpha=4 / len(y), solver="newton-cholesky", tol=1e-12)
    assert_allclose(fit.coef, peer.fit(X, y).coef_, atol=1e-8)
    assert fit.stderr is None


@pytest.mark.parametrize("year", [0, 2020, 1.6e9])
@pytest.mark.parametrize("size", [1e-100, 1e-8, 1, 1e15])
def test_two_groups_give_their_ratio_in_any_units(year, size):
    fit = rm.poisson(year + np.array([0, 0, 1, 1]), size * np.array([1, 3, 5, 7]))
    assert fit.coef[0] == pytest.approx(np.log(3), rel=1e-10)
    assert fit.intercept == pytest.approx(np.log(2 * size) - year * np.log(3))
    assert fit.stderr[0] == pytest.approx((1 / (4 * size) + 1 / (12 * size)) ** 0.5)


@pytest.mark.parametrize("shift", [-900, 900])
def test_an_offset_whose_exponential_overflows_only_moves_the_intercept(shift):
    X, y = sample(losses.poisson, 50, 2)
    plain, fit = rm.poisson(X, y), rm.poisson(X, y, offset=np.full(50, shift))
    assert_allclose([fit.intercept + shift, *fit.coef], [plain.intercept, *plain.coef])


@pytest.mark.parametrize("intercept", [True, False])
def test_counts_that_span_twelve_powers_of_ten(intercept):
    x = np.linspace(0, 28, 60)[:, None]
    y = np.random.default_rng(0).poisson(np.exp(x[:, 0]))
    assert rm.poisson(x, y, intercept=intercept).coef == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([0, 0, 0, 1, 1], [2, 0, 3, 0, 0]),
        ([1, 1, 1, 0, 0], [2, 0, 3, 0, 0]),
        ([1, 2, 3, 4, 5], [0, 0, 0, 0, 7]),
        ([[1, 1], [2, 2], [4, 4], [3, 1], [5, 4]], [1, 4, 2, 0, 0]),
    ],
)
@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1e-9, 0), (0.5, 2020)])
def test_zeros_that_can_be_fitted_exactly_leave_no_minimum(X, y, unit, shift):
    X = shift + unit * np.reshape(X, (5, -1))
    with pytest.raises(rm.SeparationError, match=r"counts of zero.*λ > 0"):
        rm.poisson(X, y)
    assert np.isfinite(rm.poisson(X, y, 1.0).coef).all()


def test_zeros_on_both_sides_leave_a_minimum():
    X, y = np.array([[1], [2], [3], [4], [6]]), np.array([0, 0, 5, 0, 0])
    assert_optimal(X, y, rm.poisson(X, y))


@pytest.mark.parametrize("lam", [0, 1])
def test_all_zeros_leave_no_minimum_under_any_penalty(lam):
    with pytest.raises(rm.NoMinimumError, match="every count in y is zero"):
        rm.poisson([1, 2, 3], [0, 0, 0], lam)


def test_negative_counts_are_refused():
    with pytest.raises(ValueError, match="y must not be negative"):
        rm.poisson([1, 2, 3], [1, -1, 2])


def test_an_offset_to_predict_with_must_line_up_with_the_rows():
    fit = rm.poisson([1, 2, 3], [1, 3, 2])
    with pytest.raises(ValueError, match="same number of rows"):
        fit.predict([1, 2], offset=[0.0])
    with pytest.raises(ValueError, match="different indexes"):
        fit.predict(pd.Series([1, 2]), offset=pd.Series([0, 1], index=[1, 0]))


def test_search_scores_held_out_rows_with_their_offsets():
    X, y = sample(losses.poisson, 60, 3)
    offset, folds = np.random.default_rng(1).normal(size=60), np.arange(60) % 3
    curve = rm.fit_cv(X, y, "poisson", rm.penalties.L2(), folds=folds, offset=offset)
    train, test = folds != 1, folds == 1
    fit = rm.poisson(X[train], y[train], curve.lams[20], offset[train])
    means = fit.predict(X[test], offset[test])
    expected = np.mean(means - y[test] * np.log(means))
    assert curve.fold_errors[20, 1] == pytest.approx(expected, rel=1e-8)


def test_path_predicts_with_an_offset():
    night, crashes, years = [0, 0, 1, 1], [2, 4, 5, 13], np.log([1, 2, 1, 2])
    L1 = rm.penalties.L1()
    path = rm.fit_path(night, crashes, "poisson", L1, [100, 0], offset=years)
    assert_allclose(path.predict([0, 1], np.log([10, 5])), [[40, 20], [20, 30]])
    with pytest.raises(ValueError, match="same number of rows"):
        path.predict([0, 1], [0])
    with pytest.raises(ValueError, match="offset needs the loss 'poisson'"):
        rm.ridge_path(night, crashes).predict(night, years)
