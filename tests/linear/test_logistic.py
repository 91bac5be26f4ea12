import tracemalloc

import mpmath as mp
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

import riskmin as rm
from riskmin import losses
from riskmin.errors import ConvergenceError, DependentColumnsWarning
from riskmin.solvers.smooth import newton


def sample(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) + 0.5 * rng.normal(size=(n, 1)) + 1
    scores = (X - 1) @ rng.normal(size=d) / d**0.5 + 0.3
    return X, (rng.random(n) < losses.sigmoid(scores)).astype(int)


def parameters(fit):
    return np.append(fit.intercept, fit.coef)


def exact(X, y, fit, digits=60):
    """Polish a fit by Newton's method in high precision, until it stops moving."""
    with mp.workdps(digits):
        A = mp.matrix(np.column_stack([np.ones(len(y)), X]).tolist())
        theta = mp.matrix(parameters(fit).tolist())
        penalty = mp.diag([0] + [2 * mp.mpf(fit.lam)] * len(fit.coef))
        for _ in range(12):
            p = (A * theta).apply(lambda z: 1 / (1 + mp.exp(-z)))
            gradient = A.T * (p - mp.matrix([int(v) for v in y])) + penalty * theta
            hessian = A.T * mp.diag([q * (1 - q) for q in p]) * A + penalty
            step = mp.lu_solve(hessian, gradient)
            theta -= step
            if mp.norm(step) <= 1e-20 * mp.norm(theta):
                return np.array(theta.tolist(), dtype=float).ravel()
    raise AssertionError("the fit is not even near the minimum")


def assert_stationary(X, y, fit, rtol=1e-8):
    signs = 2 * y - 1
    slopes = signs * losses.log.derivative(signs * fit.linear_predictor(X))
    A = np.column_stack([np.ones(len(y)), X])
    gradient = slopes @ A + 2 * fit.lam * np.append(0, fit.coef)
    assert np.all(np.abs(gradient) <= rtol * (np.abs(slopes) @ np.abs(A)))


def test_spector_matches_the_published_fit():
    data = sm.datasets.spector.load_pandas()
    fit = rm.logistic(data.exog, data.endog)
    assert_allclose(parameters(fit), [-13.021348, 2.826113, 0.0951577, 2.378688], 5e-7)
    assert fit.names == ("GPA", "TUCE", "PSI")


@pytest.mark.parametrize("shape", [(60, 1), (200, 10), (2000, 30), (20_000, 6)])
@pytest.mark.parametrize("intercept", [True, False])
def test_estimates_and_standard_errors_match_statsmodels(shape, intercept):
    X, y = sample(*shape)
    fit = rm.logistic(X, y, intercept=intercept)
    peer = sm.Logit(y, sm.add_constant(X) if intercept else X).fit(disp=0, tol=1e-13)
    assert_allclose(fit.coef, peer.params[int(intercept) :], atol=1e-9, rtol=1e-9)
    assert_allclose(fit.stderr, peer.bse[int(intercept) :], rtol=1e-8)
    if intercept:
        assert fit.intercept == pytest.approx(peer.params[0], abs=1e-9)
        assert fit.intercept_stderr == pytest.approx(peer.bse[0], rel=1e-8)
    else:
        assert (fit.intercept, fit.intercept_stderr) == (0, None)


@pytest.mark.parametrize("shape", [(200, 10), (20, 19), (20, 20), (30, 200)])
@pytest.mark.parametrize("intercept", [True, False])
def test_penalised_fit_matches_scikit_learn(shape, intercept):
    X, y = sample(*shape)
    fit = rm.logistic(X, y, 2.0, intercept=intercept)
    peer = LogisticRegression(
        C=1 / 4, fit_intercept=intercept, solver="newton-cholesky", tol=1e-12
    ).fit(X, y)
    assert_allclose(fit.coef, peer.coef_[0], atol=1e-9)
    assert_allclose(fit.predict_proba(X), peer.predict_proba(X), atol=1e-9)
    assert_array_equal(fit.predict(X), peer.predict(X))
    assert fit.stderr is None


@pytest.mark.parametrize("lam", [0, 1e-14, 1, 1e14])
@pytest.mark.parametrize("units", [[1, 1, 1], [1e9, 1, 1e-6]])
def test_fit_matches_high_precision(lam, units):
    X, y = sample(30, 3)
    fit = rm.logistic(X * units, y, lam)
    assert_allclose(parameters(fit), exact(X * units, y, fit), rtol=1e-11)


def test_nearly_dependent_columns_match_high_precision():
    x, y = sample(40, 1)
    powers = (x + 20) ** np.arange(1, 5)
    fit = rm.logistic(powers, y)
    assert_allclose(parameters(fit), exact(powers, y, fit), rtol=1e-8)


@pytest.mark.parametrize("outlier", [1e4, 1e9, -1e9])
def test_one_wild_value_in_x(outlier):
    x, y = np.array([1, 2, 3, 4, 5, 6, outlier]), [0, 0, 1, 0, 1, 1, 1]
    fit = rm.logistic(x, y)
    assert_allclose(parameters(fit), exact(x, y, fit), rtol=1e-6)


@pytest.mark.parametrize("year", [2020, 1.6e9])
def test_unscaled_column(year):
    fit = rm.logistic([year] * 4 + [year + 1] * 4, [0, 0, 0, 1, 0, 1, 1, 1])
    assert_allclose(parameters(fit), np.log(3) * np.array([-2 * year - 1, 2]), 1e-13)


def test_units_and_offsets_do_not_matter():
    X, y = sample(80, 3)
    units = np.array([1e100, 1.0, 1e-100])
    plain, moved = rm.logistic(X, y), rm.logistic((X + 1000) * units, y)
    assert_allclose(moved.coef * units, plain.coef, rtol=1e-10)
    assert_allclose(moved.stderr * units, plain.stderr, rtol=1e-10)


@pytest.mark.parametrize("lam", [1e20, 1e300])
def test_huge_penalty_leaves_the_log_odds(lam):
    X, y = sample(50, 3)
    fit = rm.logistic(X, y, lam)
    assert fit.intercept == pytest.approx(np.log(y.mean() / (1 - y.mean())))
    assert_allclose(fit.coef, (y - y.mean()) @ X / (2 * lam), rtol=1e-12)


@pytest.mark.parametrize("lam", [1e-8, 1e-30, 1e-200])
@pytest.mark.parametrize("shape", [(40, 3), (15, 60)])
def test_tiny_penalty_on_separable_classes(lam, shape):
    X, _ = sample(*shape)
    y = (X[:, 0] > 1).astype(int)
    assert_stationary(X, y, rm.logistic(X, y, lam))


@pytest.mark.parametrize("lam", [1e-6, 1e-14])
def test_tiny_penalty_on_classes_that_touch(lam):
    x, y = [0, 0, 0, 0, 1, 1, 1], [0, 1, 0, 1, 1, 1, 1]
    fit = rm.logistic(x, y, lam)
    assert_allclose(fit.coef, exact(x, y, fit)[1:], rtol=1e-4)


@pytest.mark.parametrize("units", [1.0, 1e7])
def test_wide_data_with_repeated_rows_and_one_large_column(units):
    X, y = sample(8, 12)
    X[1], y[1] = X[0], 1 - y[0]
    X[:, 3] *= units
    fit = rm.logistic(X, y, 0.1)
    assert_allclose(parameters(fit), exact(X, y, fit), rtol=1e-9)


def test_standardize_penalises_the_scaled_columns():
    X, y = sample(50, 3)
    X *= [1e6, 1, 1e-3]
    scaled = rm.logistic(X / X.std(axis=0), y, 3.0)
    fit = rm.logistic(np.column_stack([X, np.full(50, 0.1)]), y, 3.0, standardize=True)
    assert_allclose(fit.coef, [*scaled.coef / X.std(axis=0), 0], rtol=1e-12)
    assert fit.intercept == pytest.approx(scaled.intercept)


def test_dependent_columns_share_their_weight_and_are_named():
    X, y = sample(50, 2)
    c, other = X.T
    frame = pd.DataFrame({"celsius": c, "other": other, "kelvin": c + 273.15})
    with pytest.warns(DependentColumnsWarning, match="'celsius', 'kelvin'") as caught:
        fit = rm.logistic(frame, y)
    plain = rm.logistic(X, y)
    assert caught[0].filename == __file__
    assert_allclose(fit.coef, plain.coef[[0, 1, 0]] * [0.5, 1, 0.5], rtol=1e-10)
    assert_allclose(fit.stderr, [np.nan, plain.stderr[1], np.nan], rtol=1e-10)
    assert np.isnan(fit.intercept_stderr)
    assert_allclose(rm.logistic(frame, y, 1e-14).coef, fit.coef, rtol=1e-10)


def test_constant_columns_alone_leave_the_log_odds():
    with pytest.warns(DependentColumnsWarning):
        fit = rm.logistic(np.full((4, 2), 0.1), [0, 1, 1, 1])
    assert_allclose(parameters(fit), [np.log(3), 0, 0])


@pytest.mark.parametrize("lam", [0.0, 1e-6, 1.0])
@pytest.mark.parametrize("rows", [[1, 2, 3], [0, 1, 2], [0, 10, 1, 2]])
def test_rare_dummy_that_a_sample_of_rows_misjudges(lam, rows):
    X, y = sample(20_000, 4)
    X[:, 0] = 0
    X[rows, 0], y[rows] = 1, np.arange(len(rows)) >= 2
    assert_stationary(X, y, rm.logistic(X, y, lam))


@pytest.mark.filterwarnings("ignore::riskmin.errors.DependentColumnsWarning")
@pytest.mark.parametrize("duplicate", [False, True])
def test_memory_stays_as_low_while_separation_is_ruled_out(duplicate):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 40))
    if duplicate:
        X[:, 2] = X[:, 1]
    y = 300 * X[:, 0] + rng.logistic(size=len(X)) > 0
    tracemalloc.start()
    fit = rm.logistic(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * X.nbytes
    assert fit.coef[0] == pytest.approx(300, rel=0.2)


@pytest.mark.parametrize("shape", [(20_000, 50), (50, 20_000)])
def test_memory_stays_within_three_times_the_input(shape):
    X, y = sample(*shape)
    tracemalloc.start()
    fit = rm.logistic(X, y, 1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * X.nbytes
    assert_stationary(X, y, fit)


@pytest.mark.parametrize(
    "labels",
    [
        lambda y: np.where(y, "yes", "no"),
        lambda y: y.astype(bool),
        lambda y: (7 * y - 9).tolist(),
        lambda y: y[:, None],
        lambda y: pd.Series(pd.Categorical(np.where(y, "b", "a"), ["b", "z", "a"])),
        lambda y: pd.Series(y, dtype="boolean"),
    ],
)
def test_any_two_labels(labels):
    X, y = sample(40, 2)
    plain, fit = rm.logistic(X, y), rm.logistic(X, labels(y))
    assert_array_equal(fit.coef, plain.coef)
    assert_array_equal(fit.predict(X), np.ravel(labels(plain.predict(X))))


def test_confident_probabilities_keep_their_small_side():
    fit = rm.logistic([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1])
    near, far = fit.linear_predictor([100, 1e4])
    assert_allclose(fit.predict_proba([100]), [[np.exp(-near), 1]], rtol=1e-12)
    assert_allclose(losses.log.of_model(fit, [1e4], [0], fit.classes), far)


def test_running_out_of_steps_is_an_error(monkeypatch):
    monkeypatch.setattr(newton, "FEW_STEPS", 1)
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    with pytest.raises(ConvergenceError, match="did not converge"):
        rm.logistic(*sample(50, 2))
