import tracemalloc
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import riskmin as rm
from lasso_reference import KINDS, correlated_problem, degenerate_problem

# The grids here are short on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::riskmin.errors.NarrowGridWarning")

every_option = pytest.mark.parametrize(
    "options",
    [{"intercept": i, "standardize": s} for i in (True, False) for s in (False, True)],
    ids=["plain", "standardized", "no intercept", "standardized, no intercept"],
)


def assert_equals_refitting(X, y, lams, folds, options, *, atol=0.0):
    curve = rm.lasso_cv(X, y, lams, folds=folds, **options)
    for lam, errors in zip(lams, curve.fold_errors, strict=True):
        learner = partial(rm.lasso, lam=lam, **options)
        refitted = rm.cross_validate(learner, X, y, folds=folds)
        assert_allclose(errors, refitted.fold_errors, rtol=1e-7, atol=atol)
    plain = rm.lasso(X, y, curve.best_lam, **options)
    assert_allclose(curve.fit.coef, plain.coef, rtol=1e-8)
    assert curve.fit.intercept == pytest.approx(plain.intercept)
    assert curve.fit.lam == curve.best_lam


@every_option
@pytest.mark.parametrize(
    ("shape", "folds"),
    [((60, 5), 4), ((15, 30), 3), ((12, 3), "loo"), ((13, 10), [0] * 9 + [1] * 4)],
)
def test_equals_refitting(shape, folds, options):
    X, y = correlated_problem(*shape)
    X = X * np.geomspace(0.01, 100, shape[1]) + 5
    assert_equals_refitting(X, y, [2, 1e9, 0.01, 30, 2], folds, options)


@every_option
def test_equals_refitting_when_a_column_varies_only_in_one_fold(options):
    X, y = correlated_problem(40, 4)
    X[:, 2:] = 0, 0.1
    X[7, 2:] = 1, 1e6
    assert_equals_refitting(X, y, [1e-3, 1, 20], 4, options)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_equals_refitting_when_optima_tie(kind, standardize):
    rng = np.random.default_rng(0)
    for _ in range(6):
        X, y = degenerate_problem(kind, rng, rng.integers(6, 25), rng.integers(2, 12))
        options = {"standardize": standardize}
        assert_equals_refitting(X, y, [4, 1, 0.1], 3, options, atol=1e-20)


@pytest.mark.filterwarnings("ignore::riskmin.errors.DependentColumnsWarning")
@every_option
@pytest.mark.parametrize("shape", [(30, 4), (9, 12)])
def test_equals_refitting_with_no_penalty(shape, options):
    assert_equals_refitting(*correlated_problem(*shape), [0, 1], 3, options)


def test_tiny_errors_survive_a_nearly_perfect_fit():
    X, noise = correlated_problem(200, 4)
    y = X @ [1, 2, 3, 4] + 1e-7 * np.sin(noise)
    assert_equals_refitting(X, y, [1e-3, 1e-9], 5, {}, atol=1e-20)


def test_default_grid_brackets_the_best_lam():
    X, y = correlated_problem(80, 30)
    curve = rm.lasso_cv(X, y)
    assert_allclose(curve.lams, rm.lasso_path(X, y).lams)
    assert curve.lams[-1] < curve.best_lam < curve.one_se_lam < curve.lams[0]


def test_the_seed_decides_the_folds():
    X, y = correlated_problem(30, 3)
    errors = [rm.lasso_cv(X, y, [1], rng=seed).fold_errors for seed in (0, 1)]
    assert_array_equal(errors[0], rm.lasso_cv(X, y, [1]).fold_errors)
    assert not np.allclose(*errors)


@pytest.mark.parametrize("shape", [(40_000, 20), (100, 8000)])
def test_memory_stays_in_proportion_to_the_data(shape):
    X, y = correlated_problem(*shape)
    tracemalloc.start()
    rm.lasso_cv(X, y, [300, 100], folds=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * X.nbytes
