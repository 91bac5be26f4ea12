from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

import riskmin as rm
from riskmin.inputs.data import check_data
from riskmin.numerics.design import Design
from riskmin.numerics.spectrum import spectrum_of
from riskmin.solvers.squared.leave_one_out import leave_one_out_errors

# The grids here are short on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::riskmin.errors.NarrowGridWarning")

LAMS = [1.0, 1e-12, 30.0]


@pytest.mark.parametrize("shape", [(18, 4), (9, 7), (8, 20)])
@pytest.mark.parametrize("folds", [3, "loo"])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("awkward", [True, False])
def test_equals_refitting(shape, folds, intercept, standardize, awkward):
    rng = np.random.default_rng(0)
    X, y = rng.normal(1, 2, shape), rng.normal(3, 1, shape[0])
    if awkward:
        X[:, 0] = np.arange(len(y)) == 2
        X[:, 1] *= 1e6
        X[:, 2] = X[:, 3]
    options = {"intercept": intercept, "standardize": standardize}
    curve = rm.ridge_cv(X, y, LAMS, folds=folds, **options)
    for lam, errors in zip(LAMS, curve.fold_errors, strict=True):
        learner = partial(rm.ridge, lam=lam, **options)
        refitted = rm.cross_validate(learner, X, y, folds=folds)
        assert_allclose(errors, refitted.fold_errors, rtol=1e-7)
    best = rm.ridge(X, y, curve.best_lam, **options)
    assert_allclose(curve.fit.predict(X), best.predict(X), rtol=1e-8)


def test_leave_one_out_at_a_tiny_penalty():
    X = [[1, 0, 2, 5, 1], [0, 3, 1, 1, 4], [2, 2, 0, 3, 3], [4, 1, 1, 0, 2]]
    curve = rm.ridge_cv(X, [1, 4, 2, 7], [1, 1e-14], folds="loo")
    assert_allclose(curve.errors, [6.694149156837, 7.112303250379], rtol=1e-12)


def test_large_units_alone_force_no_refits():
    rng = np.random.default_rng(0)
    data = check_data(1e4 * rng.normal(size=(8, 20)), rng.normal(size=8))
    design = Design(data)
    _, refit = leave_one_out_errors(design, spectrum_of(design), np.ones(1))
    assert refit.size == 0
