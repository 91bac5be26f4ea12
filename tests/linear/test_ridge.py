import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import riskmin as rm
from riskmin.linear.smoother import degrees_of_freedom, hat_matrix

SHAPES = [(30, 4), (8, 7), (8, 8), (6, 15)]


def sample(n, d):
    rng = np.random.default_rng(0)
    return rng.normal(1, 2, (n, d)), rng.normal(3, 1, n)


def exact(X, y, lam):
    with mpmath.workdps(120):
        A = mpmath.matrix([[1, *row] for row in X.tolist()])
        system = A.T * A + mpmath.diag([0] + [lam] * X.shape[1])
        beta = mpmath.lu_solve(system, A.T * mpmath.matrix(y.tolist()))
    return np.array(list(beta), dtype=float)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
def test_fit_path_and_hat_matrix_match_scikit_learn(shape, intercept, standardize):
    X, y = sample(*shape)
    options = {"intercept": intercept, "standardize": standardize}
    scale = X.std(axis=0) if standardize else 1
    path = rm.ridge_path(X, y, [3, 0.1, 50], **options)
    for index, lam in enumerate([3, 0.1, 50]):
        peer = Ridge(lam, fit_intercept=intercept).fit(X / scale, y)
        for fit in path[index], rm.ridge(X, y, lam, **options):
            assert_allclose(fit.coef, peer.coef_ / scale, rtol=1e-9)
            assert fit.intercept == pytest.approx(peer.intercept_, rel=1e-9)
        H = hat_matrix(X, lam, **options)
        assert_allclose(H @ y, peer.predict(X / scale), rtol=1e-9)
        assert degrees_of_freedom(X, lam, **options) == pytest.approx(np.trace(H))


@pytest.mark.parametrize("shape", [*SHAPES, "Longley"])
@pytest.mark.parametrize("lam", [1e-14, 1e-4, 1, 1e6])
def test_mixed_units_match_high_precision(shape, lam):
    if shape == "Longley":
        X, y = map(np.asarray, rm.datasets.longley())
    else:
        X, y = sample(*shape)
        X *= np.random.default_rng(0).permutation(np.logspace(-6, 6, shape[1]))
    for fit in rm.ridge(X, y, lam), rm.ridge_path(X, y, [lam])[0]:
        assert_allclose([fit.intercept, *fit.coef], exact(X, y, lam), rtol=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
def test_default_grid_runs_from_no_fit_to_the_full_fit(shape):
    X, y = sample(*shape)
    freedom = degrees_of_freedom(X, rm.ridge_path(X, y).lams)
    assert (np.diff(freedom) > 0).all()
    assert_allclose(freedom[[0, -1]], [1, min(shape[0], shape[1] + 1)], atol=0.01)


@pytest.mark.parametrize("shape", [(12, 3), (6, 9)])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
def test_weighted_hat_matrix_gives_the_weighted_fit(shape, intercept, standardize):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    weights = rng.uniform(0.1, 9, len(y))
    options = {"weights": weights, "intercept": intercept, "standardize": standardize}
    H = hat_matrix(X, 2, **options)
    assert_allclose(H @ y, rm.ridge(X, y, 2, **options).predict(X))
    assert_allclose(H.trace(), degrees_of_freedom(X, 2, **options))
    with pytest.raises(ValueError, match="weights must be positive"):
        hat_matrix(X, weights=np.arange(len(y)))
