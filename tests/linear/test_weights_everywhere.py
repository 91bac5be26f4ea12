"""A weight multiplies a row's loss: a whole one repeats the row, and zero drops it."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import riskmin as rm
from every_fitter import dependence_allowed
from every_model import Model, assert_same, every, penalised
from riskmin import losses

OPTIONS = [{}, {"standardize": True}, {"intercept": False, "standardize": True}]
LAMS = [0.5, 6.0]


def whole_weights(n):
    """Draw weights from 0 to 3 with an odd total, so that a median is one number."""
    weights = np.random.default_rng(1).integers(0, 4, n)
    weights[0] += 1 - weights.sum() % 2
    return weights


@every
def test_whole_weights_repeat_rows(model):
    for d, options in zip([3, 3, 3, 80], [*OPTIONS, {}], strict=True):
        if d < 80 or model.penalty:
            X, y = model.example(d=d)
            rows = np.repeat(np.arange(71), weights := whole_weights(71))
            fit = model.fit(X, y, weights=weights, **options)
            assert_same(fit, model.fit(X[rows], y[rows], **options), 1e-6)


@every
@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_only_the_ratio_of_weights_to_penalty_counts(model, unit):
    X, y = model.example()
    weights = np.random.default_rng(1).lognormal(size=71)
    scaled = model.fit(X, y, unit, weights=unit * weights, standardize=True)
    assert_same(scaled, model.fit(X, y, weights=weights, standardize=True))


@penalised
def test_a_search_ignores_rows_of_weight_zero_however_wild(model):
    X, y = model.example()
    weights = np.arange(71) % 5 > 0
    X[~weights], y[~weights] = 1e12, 99
    curve = model.search(X, y, LAMS, folds=2, weights=weights)
    expected = model.search(X[weights], y[weights], LAMS, folds=2)
    assert_allclose(curve.fold_errors, expected.fold_errors, rtol=1e-7)


def numbers(result):
    fields = ["coef", "intercept", "scale", "lams", "coefs", "fold_errors"]
    found = [
        np.ravel(getattr(result, name)) for name in fields if hasattr(result, name)
    ]
    return np.concatenate(found or [[result]])


def ridge(X, y, weights=None):
    return rm.ridge(X, y, 2.0, weights=weights)


NAMED = {
    "least_squares": (),
    "ridge": (2.0,),
    "ridge_path": (),
    "ridge_cv": (),
    "lasso": (2.0,),
    "lasso_path": (),
    "lasso_cv": (),
    "lasso_lam_max": (),
    "elastic_net": (2.0, 1.0),
    "least_absolute": (),
    "quantile": (0.83,),
    "huber": (),
    "poisson": (),
    "logistic": (),
    "logistic_cv": (),
    "softmax": (),
    "cross_validate": (),
}
LOSSES = {"poisson": "poisson", "logistic": "log", "softmax": "softmax"}


def named(name):
    """Return the public function as one of (X, y), and data that suit it."""
    function = getattr(rm, name)
    if name == "cross_validate":
        function = partial(function, ridge)
    loss = losses.by_name(LOSSES.get(name.removesuffix("_cv"), "squared"))

    def call(X, y, folds=3, **options):
        if name.endswith(("_cv", "validate")):
            options["folds"] = folds
        return function(X, y, *NAMED[name], **options)

    return call, *Model(loss, None).example()


@pytest.mark.parametrize("name", NAMED)
def test_every_named_function_repeats_rows_on_its_default_grid(name):
    call, X, y = named(name)
    labels = np.arange(71) % 3
    rows = np.repeat(np.arange(71), weights := whole_weights(71))
    expected = numbers(call(X[rows], y[rows], labels[rows]))
    assert_allclose(numbers(call(X, y, labels, weights=weights)), expected, 1e-6, 1e-9)


@pytest.mark.parametrize("name", NAMED)
def test_bad_weights_are_refused_with_the_cause(name):
    call, X, y = named(name)
    ones = np.ones(71)
    for weights, cause in [
        (-ones, "negative"),
        (0 * ones, "all zero"),
        (np.nan * ones, "NaN"),
        (np.inf * ones, "infinity"),
        (ones[1:], "number of rows"),
        (np.c_[ones, ones], "shape"),
        (2.0, "shape"),
        (["1"] * 71, "text"),
        (pd.Series(ones)[::-1], "indexes"),
    ]:
        with pytest.raises(ValueError, match=f"weights.*{cause}"):
            call(pd.DataFrame(X), y, weights=weights)


@pytest.mark.parametrize("lams", [[0.5, 6.0], [0.0, 1e-12]])
@pytest.mark.parametrize("d", [3, 30])
def test_ridges_leave_one_out_shortcut_holds_with_weights(lams, d):
    X, y = Model(losses.squared, None).example(n=20, d=d)
    options = {"folds": "loo", "weights": whole_weights(20) / 2}
    with dependence_allowed():
        curve = rm.ridge_cv(X, y, lams, **options)
        for lam, errors in zip(lams, curve.fold_errors, strict=True):
            refitted = rm.cross_validate(partial(rm.ridge, lam=lam), X, y, **options)
            assert_allclose(errors, refitted.fold_errors, rtol=1e-7)
    assert "leave-one-out" in repr(curve)


def test_a_learning_curve_ends_at_the_weighted_cross_validation():
    X, y = Model(losses.squared, None).example(n=60)
    options = {"folds": np.arange(60) % 3, "weights": np.arange(1.0, 61)}
    curve = rm.learning_curve(ridge, X, y, **options)
    assert_allclose(curve.test[-1], rm.cross_validate(ridge, X, y, **options).error)
