"""Weights in each route to a squared-loss fit, and in Huber's scale."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import riskmin as rm
from degenerate import design, noisy_problem, parameters
from exact_fits import exact_fit
from riskmin.validation.folds import make_folds


@pytest.mark.parametrize("gap", [1, 1e-4], ids=["Cholesky", "QR"])
def test_standard_errors_count_the_rows_of_positive_weight(gap):
    X, y = noisy_problem(0)
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    weights = np.random.default_rng(0).uniform(0, 900, len(y)) * (np.arange(len(y)) > 5)
    fit = rm.least_squares(X, y, weights=weights)
    peer = sm.WLS(y[6:], design(X[6:]), weights[6:]).fit()
    assert_allclose(parameters(fit), peer.params, rtol=1e-9)
    assert_allclose(np.append(fit.intercept_stderr, fit.stderr), peer.bse, rtol=1e-9)


@pytest.mark.parametrize("unit", [2.0**-200, 1, 2.0**200])
def test_weights_cost_an_ill_conditioned_fit_no_digits(unit):
    rng = np.random.default_rng(0)
    x, counts = rng.uniform(3, 9, 30), rng.integers(1, 4, 30)
    X, y = x[:, None] ** np.arange(1, 10), np.sin(x) + rng.normal(size=30) / 100
    expected = exact_fit("ridge", X.repeat(counts, axis=0), y.repeat(counts))
    fit = rm.least_squares(X, y, weights=unit * counts)
    assert_allclose(parameters(fit), expected, rtol=1e-12)


@pytest.mark.parametrize("name", ["ridge", "lasso"])
@pytest.mark.parametrize(
    ("shape", "folds"), [((90, 3), 3), ((12, 3), "loo"), ((9, 20), 3), ((7, 20), "loo")]
)
@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"intercept": False}])
@pytest.mark.parametrize("heaviest", [1, 1e9])
def test_shortcuts_equal_refitting(name, shape, folds, options, heaviest):
    X, y = noisy_problem(1, *shape)
    weights = np.exp(np.random.default_rng(1).normal(size=len(y)))
    weights[2] *= heaviest
    split = make_folds(folds, X)
    curve = getattr(rm, f"{name}_cv")(
        X, y, [0.7], folds=split, weights=weights, **options
    )
    expected = []
    for train, test in split:
        fit = getattr(rm, name)(
            X[train], y[train], 0.7, weights=weights[train], **options
        )
        expected.append(
            np.average((y - fit.predict(X))[test] ** 2, weights=weights[test])
        )
    assert_allclose(
        curve.fold_errors[0], expected * np.array(split.emphasis(weights)), 1e-6
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("unit", [1, 0.1])
def test_hubers_scale_is_that_of_repeated_rows(seed, unit):
    X, y = noisy_problem(seed, 25, 2)
    counts = np.random.default_rng(seed).integers(0, 4, len(y))
    fit = rm.huber(X, y, weights=unit * counts)
    repeated = rm.huber(X.repeat(counts, axis=0), y.repeat(counts))
    assert fit.scale == pytest.approx(repeated.scale, rel=1e-9)
    assert_allclose(parameters(fit), parameters(repeated), rtol=1e-9)
