"""The hard cases, put to every loss under every penalty."""

import copy
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import ShuffleSplit

import riskmin as rm
from every_fitter import dependence_allowed
from every_model import assert_same, each, every, penalised, unpenalised
from riskmin import losses
from riskmin.penalties import L2


def assert_same_scores(fit, X, expected, X_expected, tolerance=1e-6):
    scores = expected.linear_predictor(X_expected)
    assert_allclose(fit.linear_predictor(X), scores, rtol=tolerance, atol=tolerance)


@every
@pytest.mark.parametrize("intercept", [True, False])
def test_no_small_move_lowers_the_objective(model, intercept):
    shapes = [(71, 3), (12, 30)] if model.penalty else [(71, 3)]
    for X, y in (model.example(*shape) for shape in shapes):
        fit = model.fit(X, y, intercept=intercept)
        least, rng = model.objective(fit, X, y), np.random.default_rng(0)
        for step in np.repeat([1e-2, 1e-5], 10):
            moved = copy.copy(fit)
            move = step * rng.normal(size=fit.coef.shape)
            move *= (fit.coef != 0) | (rng.random(move.shape) < 1 / move.size)
            shift = intercept * step * rng.normal(size=np.shape(fit.intercept))
            vars(moved).update(coef=fit.coef + move, intercept=fit.intercept + shift)
            assert model.objective(moved, X, y) >= least - 1e-12 * abs(least)


@unpenalised
def test_dependent_columns_share_the_slope_and_are_named(model):
    X, y = model.example(d=2)
    table = pd.DataFrame({"c": X[:, 0], "other": X[:, 1], "f": 1.8 * X[:, 0] + 32})
    with pytest.warns(rm.DependentColumnsWarning, match="'c', 'f'") as caught:
        fit = model.fit(table, y)
    assert [warning.filename for warning in caught] == [model.fit.__code__.co_filename]
    assert_allclose(fit.coef[..., 2], 1.8 * fit.coef[..., 0], rtol=1e-7)
    assert_same_scores(fit, table, model.fit(X, y), X)


@unpenalised
@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_dependence_is_judged_at_the_precision_of_the_input(model, wrap):
    X, y = model.example(n=201, d=2)
    a, b = X.astype(np.float32).T
    with pytest.warns(rm.DependentColumnsWarning):
        fit = model.fit(wrap(np.c_[a, b, a + b]), y)
    assert_allclose(fit.coef[..., 2], fit.coef[..., :2].sum(axis=-1), atol=1e-5)
    assert_same_scores(fit, np.c_[a, b, a + b], model.fit(X, y), X, 1e-4)


@unpenalised
def test_all_levels_of_a_category_get_weights_that_sum_to_zero(model):
    X, y = model.example(n=93, d=2)
    X = np.c_[X, np.eye(3)[np.arange(93) % 3]]
    with pytest.warns(rm.DependentColumnsWarning, match="'x2', 'x3', 'x4'"):
        fit = model.fit(X, y)
    assert_allclose(fit.coef[..., 2:].sum(axis=-1), 0, atol=1e-9)
    fewer = model.objective(model.fit(X[:, :-1], y), X[:, :-1], y)
    assert model.objective(fit, X, y) == pytest.approx(fewer, rel=1e-10)


@each(lambda model: isinstance(model.penalty, L2))
def test_a_vanishing_ridge_tends_to_the_least_norm(model):
    x, y = model.example(d=1)
    with dependence_allowed():
        fit = model.fit(np.c_[x, x + 273.15], y, 1e-12)
    alone = rm.fit(x, y, model.loss)
    assert_allclose(fit.coef, np.repeat(alone.coef / 2, 2, axis=-1), 1e-6, 1e-9)


@each(lambda model: model.penalty and model.penalty.l1)
def test_a_vanishing_lasso_resolves_nearly_collinear_columns(model):
    X, y = model.example(d=2)
    X[:, 1] = X[:, 0] + X[:, 1] / 100
    coef = model.fit(X, y, 1e-11).coef
    if model.loss == losses.softmax:  # ℓ1 makes the classes' median 0, not their mean
        coef = coef - coef.mean(axis=0)
    assert_allclose(coef, rm.fit(X, y, model.loss).coef, rtol=1e-4)


@every
@pytest.mark.parametrize("units", [(1e8, 1, 1e-8), (1e-50, 1e-50, 1e-50)], ids=str)
def test_units_change_no_standardised_fit(model, units):
    X, y = model.example()
    fit, plain = (model.fit(Z, y, standardize=True) for Z in (X * units, X))
    assert_same_scores(fit, X * units, plain, X)


@penalised
def test_a_plain_penalty_on_mixed_units_leaves_the_large_column_free(model):
    X, y = model.example()
    fit, limit = (model.fit(X * [big, 1, 1 / big], y) for big in (1e8, 1e6))
    assert_same_scores(fit, X * [1e8, 1, 1e-8], limit, X * [1e6, 1, 1e-6], 1e-4)


@every
def test_large_offsets_change_only_the_intercept(model):
    X, y = model.example()
    X = (64 * X).round()  # whole numbers, which the offsets leave exact
    far, near = model.fit(X + np.array([1.6e9, 2020, 0]), y), model.fit(X, y)
    assert_allclose(far.coef, near.coef, rtol=1e-7, atol=1e-11)


@each(lambda model: model.loss.name in {"squared", "absolute", "pinball"})
@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_no_tolerance_on_y_is_absolute(model, unit):
    X, y = model.example()
    power, penalty = 2 if model.loss == losses.squared else 1, model.penalty or L2(0)
    scaled = penalty.l1 * unit ** (power - 1), penalty.l2 * unit ** (power - 2)
    fit = rm.fit(X, y * unit, model.loss, rm.penalties.ElasticNet(*scaled))
    assert_allclose(fit.coef / unit, model.fit(X, y).coef, rtol=1e-7)


@every
@pytest.mark.parametrize("standardize", [False, True])
def test_a_constant_column_gets_exactly_zero(model, standardize):
    X, y = model.example()
    with dependence_allowed():
        fit = model.fit(np.c_[X, np.full(len(y), 0.1)], y, standardize=standardize)
        alone = model.fit(np.full(len(y), 0.1), y, standardize=standardize)
    assert_array_equal(fit.coef[..., 3], 0)
    assert_array_equal(alone.coef, 0)
    expected = model.fit(X, y, standardize=standardize).coef
    assert_allclose(fit.coef[..., :3], expected, rtol=1e-7, atol=1e-10)


@every
def test_narrow_types_and_a_column_of_targets_change_nothing(model):
    X, y = model.example()
    X = (20 * X).round()
    expected = model.fit(X, y)
    for kind in (np.int8, np.float32):
        assert_same(model.fit(X.astype(kind), y[:, np.newaxis]), expected, 1e-10)


@each(lambda model: model.is_for_labels and model.loss.smooth and not model.penalty)
@pytest.mark.parametrize("start", [0, 1.6e9])
def test_separation_is_named_and_a_penalty_cures_it(model, start):
    cases = [
        (np.arange(6), [0, 0, 0, 1, 1, 1]),
        (np.repeat([0, 1], [4, 3]), [0, 1, 0, 1, 1, 1, 1]),
    ]
    if model.loss == losses.softmax:
        cases.append((np.arange(6), [0, 1, 0, 1, 2, 2]))
    for x, y in cases:
        with pytest.raises(rm.SeparationError, match=r"(?s)separat.*(lam|λ) > 0"):
            model.fit(x + start, y)
        assert rm.fit(x + start, y, model.loss, L2(1e-6)).coef[-1] > 1


@pytest.mark.parametrize("start", [0, 1.6e9])
def test_a_group_whose_counts_are_all_zero_has_no_poisson_fit(start):
    x, y = start + np.repeat([0, 1], 3), [2, 1, 3, 0, 0, 0]
    with pytest.raises(rm.NoMinimumError, match=r"(lam|λ) > 0"):
        rm.poisson(x, y)
    assert rm.poisson(x, y, 1e-6).coef[0] < -5


@every
def test_a_fit_prints_and_pickles(model):
    X, y = model.example()
    fit = model.fit(X, y, intercept=False)
    assert "intercept" not in repr(fit)
    assert_array_equal(pickle.loads(pickle.dumps(fit)).predict(X), fit.predict(X))


@penalised
def test_a_path_is_the_fit_at_each_penalty(model):
    X, y = model.example()
    lams = [3.0, 0.0, 20.0, 0.1]
    path = model.path(X, y, lams, standardize=True)
    for i, lam in enumerate(lams):
        assert_same(path[i], model.fit(X, y, lam, standardize=True))


@penalised
def test_the_default_path_runs_from_flat_to_nearly_free(model):
    X, y = model.example()
    sizes = np.abs(model.path(X * 1e3, y, None).coefs).max(axis=-1)
    free = np.abs(rm.fit(X * 1e3, y, model.loss).coef).max()
    assert sizes[0].max() < 0.1 * free < 0.9 * free < sizes[-1].max()


FOLDS = {
    "shuffled": lambda n: 3,
    "forward": lambda n: rm.forward_folds(np.arange(n), 1),
    "splitter": lambda n: ShuffleSplit(2, train_size=0.7, test_size=9, random_state=0),
    "repeats": lambda n: [(np.r_[: n - 9, :20], np.r_[n - 12 : n])] * 2,
}


@penalised
@pytest.mark.parametrize("kind", FOLDS)
def test_a_search_equals_refitting_on_any_folds(model, kind):
    X, y = model.example()
    weights = (
        None if kind == "splitter" else np.random.default_rng(1).uniform(0.5, 2, 71)
    )
    folds, lams = FOLDS[kind](71), [0.3, 4.0]
    curve = model.search(X, y, lams, folds=folds, weights=weights, standardize=True)
    weights = np.ones(71) if weights is None else weights
    for fold, (train, test) in enumerate(rm.validation.folds.make_folds(folds, X)):
        refit = partial(model.fit, X[train], y[train], weights=weights[train])
        for lam, error in zip(lams, curve.fold_errors[:, fold], strict=True):
            suffered = model.row_losses(refit(lam, standardize=True), X[test], y[test])
            assert error == pytest.approx(np.average(suffered, weights=weights[test]))
    best = model.fit(X, y, curve.best_lam, weights=weights, standardize=True)
    assert_same(curve.fit, best)


@penalised
def test_a_best_penalty_at_the_end_of_the_grid_is_warned_of(model):
    X, y = model.example(n=151)
    with pytest.warns(rm.NarrowGridWarning, match="smallest"):
        model.search(X, y, [2.0, 1e2, 1e4], folds=2)
