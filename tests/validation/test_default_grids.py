import numpy as np
import pytest

import riskmin as rm


@pytest.mark.parametrize("search", [rm.ridge_cv, rm.lasso_cv])
@pytest.mark.parametrize("folds", [10, "loo"])
@pytest.mark.parametrize("noise", [1, 1e-2, 1e-4, 1e-8])
def test_the_default_search_is_no_worse_than_least_squares(search, folds, noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 3))
    y = X @ [1, 2, 3] + noise * rng.normal(size=40)
    plain = rm.cross_validate(rm.least_squares, X, y, folds=folds).error
    assert search(X, y, folds=folds).errors.min() < 1.1 * plain


@pytest.mark.parametrize("loss", ["absolute", "hinge", "log", "poisson"])
def test_weights_that_sum_to_one_only_rescale_the_grid(loss):
    x, y, L2 = np.arange(10), [0, 1, 0, 0, 1, 0, 1, 1, 0, 1], rm.penalties.L2()
    shares = rm.fit_path(x, y, loss, L2, weights=np.full(10, 0.1))
    assert 10 * shares.lams == pytest.approx(rm.fit_path(x, y, loss, L2).lams)
