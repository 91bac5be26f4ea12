from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import riskmin as rm
from riskmin import losses


def sample(n, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    y = np.where(rng.random(n) < losses.sigmoid(1.5 * X[:, 0]), "yes", "no")
    return X * rng.uniform(0.1, 10, d) + 5, y


@pytest.mark.filterwarnings("ignore::riskmin.NarrowGridWarning")
@pytest.mark.parametrize(
    ("shape", "folds", "lams"),
    [
        ((80, 3), 4, [1, 0, 1e6, 1e-3, 1]),
        ((15, 2), "loo", [0.1, 10]),
        ((20, 50), np.arange(20) // 7, [1e-12, 1, 100]),
        ((14_000, 8), 2, [1e9, 10, 9, 0]),
    ],
)
@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"intercept": False}])
def test_errors_are_those_of_refitting(shape, folds, lams, options):
    X, y = sample(*shape)
    curve = rm.logistic_cv(X, y, lams, folds=folds, **options)
    assert_array_equal(curve.lams, lams)
    for lam, errors in zip(lams, curve.fold_errors, strict=True):
        learner = partial(rm.logistic, lam=lam, **options)
        refitted = rm.cross_validate(learner, X, y, folds=folds, loss="log")
        assert_allclose(errors, refitted.fold_errors, rtol=1e-9)
    assert_array_equal(
        curve.fit.coef, rm.logistic(X, y, curve.best_lam, **options).coef
    )


def test_default_grid_spans_the_baseline_to_no_penalty_in_any_units():
    X, y = sample(100, 4)
    curve = rm.logistic_cv(X, y, folds=3)
    ends = rm.logistic_cv(X, y, [1e30, 0], folds=3).errors
    assert_allclose(curve.errors[[0, -1]], ends, rtol=1e-2)
    assert curve.lams[-1] < curve.best_lam < curve.lams[0]
    assert_allclose(rm.logistic_cv(X * 1e-8, y, folds=3).errors, curve.errors, 1e-9)


def test_default_grid_stops_where_the_penalty_is_lost_in_rounding():
    X, y = sample(40, 2)
    X[:, 0] *= 1e-12
    # This column and the next separate the classes along a slanting line.
    X[:, 1] = (y == "yes") & (np.arange(40) % 2 == 0)
    slant = np.arange(40) % 7
    X = np.column_stack([X[:, 0], X[:, 1] + slant, slant])
    curve = rm.logistic_cv(X, y, folds=3)
    assert 20 < len(curve.lams) < 50
    assert np.isfinite(curve.errors).all()


def test_constant_columns_give_the_baseline():
    curve = rm.logistic_cv(np.ones(6), [0, 1] * 3, folds=[0, 0, 1, 1, 2, 2])
    assert_allclose(curve.errors, np.log(2))


def test_names_and_labels_reach_the_fit():
    X, y = sample(40, 2)
    fit = rm.logistic_cv(pd.DataFrame(X, columns=["a", "b"]), y, [1], folds=2).fit
    assert (fit.names, fit.classes.tolist()) == (("a", "b"), ["no", "yes"])


def test_separated_fold_is_named():
    with pytest.raises(ValueError, match=r"without fold 2.*separation"):
        rm.logistic_cv([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1], [0], folds="loo")


def test_fold_that_holds_a_whole_class_is_refused():
    with pytest.raises(ValueError, match="folds holds every row labelled 'rare'"):
        rm.logistic_cv([1, 2, 3, 4], ["a", "a", "a", "rare"], folds=2)
