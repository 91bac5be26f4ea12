"""Properties that every fit must have, on seeded random data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from scipy.special import expit

import riskmin as rm
from every_fitter import (
    CROSS_VALIDATED,
    FITTERS,
    LASSOS,
    LOGISTICS,
    PENALISED,
    REGRESSIONS,
    assert_parameters,
    call,
    dependence_allowed,
    example,
    family,
    fit,
    parameters,
)

# The grids here are short on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::riskmin.errors.NarrowGridWarning")

SEEDS = range(4)
OPTIONS = [
    {},
    {"standardize": True},
    {"intercept": False},
    {"intercept": False, "standardize": True},
]


def reshaped(kind, name, seed):
    """Draw data of an awkward kind."""
    shapes = {"one feature": (45, 1), "wide": (15, 40), "square": (15, 14)}
    X, y = example(name, seed, *shapes.get(kind, (90, 4)))
    if kind == "ties":
        X, y = X.round(), y.round()
    elif kind == "duplicate rows":
        X, y = np.repeat(X[:45], 2, axis=0), np.repeat(y[:45], 2)
    elif kind == "duplicate columns":
        X = np.c_[X, X[:, 0], -X[:, 1], X[:, 0]]
    elif kind == "rare dummies":
        X = np.c_[X, np.eye(len(y))[:, :2]]
    return X, y


KINDS = [
    "plain",
    "one feature",
    "ties",
    "duplicate rows",
    "duplicate columns",
    "rare dummies",
    "square",
    "wide",
]


def assert_optimal(name, model, X, y, lam=0.0, intercept=True, standardize=False):
    """Check the optimality conditions of the objective, written out afresh."""
    score = model.linear_predictor(X)
    residual, w = y - score, model.coef
    if not intercept:
        assert model.intercept == 0
    if name == "least_absolute":
        A = np.c_[X, np.ones(len(y))] if intercept else X
        dual = linprog(-y, A_eq=A.T, b_eq=np.zeros(A.shape[1]), bounds=(-1, 1))
        assert np.abs(residual).sum() == pytest.approx(-dual.fun, rel=1e-9, abs=1e-8)
        return
    if name == "huber":
        threshold = 1.345 * np.median(np.abs(residual)) / 0.6744897501960817
        pull = np.clip(residual, -threshold, threshold)
    else:
        pull = y - expit(score) if name in LOGISTICS else 2 * residual
    scale = X.std(axis=0) if standardize else np.ones(len(w))
    # The constant 0.6745 in Huber's scale may be rounded to four digits.
    tolerance = (1e-5 if name == "huber" else 1e-9) * np.abs(X.T * y).sum(axis=1).max()
    if intercept:
        assert abs(pull.sum()) < tolerance
    if name in LASSOS:
        excess = np.abs(X.T @ pull - lam * scale * np.sign(w)) - lam * scale * (w == 0)
        assert excess.max() < tolerance
    else:
        assert_allclose(X.T @ pull, 2 * lam * scale**2 * w, atol=tolerance, rtol=0)


@pytest.mark.parametrize("name", FITTERS)
@pytest.mark.parametrize("seed", SEEDS)
def test_an_unpenalised_fit_ignores_units_offsets_and_row_order(name, seed):
    X, y = example(name, seed, n=91, d=1 + seed)
    rng = np.random.default_rng(seed + 100)
    units = rng.choice([-1, 1], 1 + seed) * 10 ** rng.uniform(-9, 9, 1 + seed)
    offsets = rng.normal(size=1 + seed) * 10 ** rng.uniform(0, 5, 1 + seed)
    y_unit, y_offset = 10 ** rng.uniform(-9, 9), rng.normal() * 1e4
    if name in LOGISTICS:
        y_unit, y_offset = 1, 0
    rows = rng.permutation(91)
    X_new, y_new = ((X + offsets) * units)[rows], ((y + y_offset) * y_unit)[rows]

    model = fit(name, X, y)
    intercept = model.intercept + y_offset - offsets @ model.coef
    expected = y_unit * np.append(intercept, model.coef / units)
    assert_parameters(fit(name, X_new, y_new), expected, X_new, y_new)


@pytest.mark.parametrize("name", PENALISED)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_standardised_fit_is_the_plain_fit_to_standardised_columns(name, seed):
    Z, y = example(name, seed)
    Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
    units = 10 ** np.random.default_rng(seed).uniform(-9, 9, 3)
    X = (Z + 100) * units
    model, plain = fit(name, X, y, 4, standardize=True), fit(name, Z, y, 4)
    assert_allclose(model.coef * units, plain.coef, rtol=1e-8)
    assert_allclose(model.linear_predictor(X), plain.linear_predictor(Z), atol=1e-8)


@pytest.mark.parametrize("name", PENALISED)
@pytest.mark.parametrize("kind", KINDS)
def test_a_penalised_fit_is_optimal(name, kind):
    for seed, options in zip(SEEDS, OPTIONS, strict=True):
        X, y = reshaped(kind, name, seed)
        for lam in (1e-3, 3.0):
            model = fit(name, X, y, lam, **options)
            assert_optimal(name, model, X, y, lam, **options)


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize("kind", KINDS)
def test_an_unpenalised_regression_is_optimal(name, kind):
    for seed in SEEDS:
        X, y = reshaped(kind, name, seed)
        with dependence_allowed():
            model = fit(name, X, y, intercept=seed < 3)
        assert_optimal(name, model, X, y, intercept=seed < 3)


@pytest.mark.parametrize("name", LOGISTICS)
@pytest.mark.parametrize("kind", KINDS[:5])
def test_an_unpenalised_logistic_fit_is_optimal(name, kind):
    for seed in SEEDS:
        X, y = reshaped(kind, name, seed)
        with dependence_allowed():
            model = fit(name, X, y, intercept=seed < 3)
        assert_optimal(name, model, X, y, intercept=seed < 3)


@pytest.mark.parametrize("name", ["least_absolute", "huber", "lasso", "logistic"])
def test_rare_dummies_survive_in_a_long_table(name):
    X, y = example(name, n=6000)
    X = np.c_[X, np.arange(6000)[:, np.newaxis] // 2 == [5, 1500, 2999]]
    lam = 0.5 if name in PENALISED else 0.0
    assert_optimal(name, fit(name, X, y, lam), X, y, lam)


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_wide_table_is_interpolated_with_the_least_norm(name, seed):
    X, y = reshaped("wide", name, seed)
    with dependence_allowed():
        model = fit(name, X, y)
    expected = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=1e-10)[0]
    assert_allclose(model.coef, expected, atol=1e-9)
    assert_allclose(model.predict(X), y, atol=1e-9)


@pytest.mark.parametrize("name", ["ridge_path", "lasso_path"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_path_is_optimal_at_every_default_penalty(name, kind):
    for seed, options in zip(SEEDS, OPTIONS, strict=True):
        X, y = reshaped(kind, name, seed)
        path = call(name, X, y, None, **options)
        for i in range(0, len(path), 9):
            assert_optimal(name, path[i], X, y, path.lams[i], **options)


@pytest.mark.parametrize("name", ["ridge_path", "lasso_path", *CROSS_VALIDATED])
def test_results_follow_the_order_of_the_penalties(name):
    X, y = example(name)
    lams = [3.0, 0.0, 500.0, 0.1, 3.0]
    result = call(name, X, y, lams)
    field = "errors" if name in CROSS_VALIDATED else "coefs"
    singly = [getattr(call(name, X, y, lam), field)[0] for lam in lams]
    assert_array_equal(result.lams, lams)
    assert_allclose(getattr(result, field), singly, rtol=1e-8)


@pytest.mark.parametrize("name", CROSS_VALIDATED)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_fast_cross_validation_equals_refitting(name, kind, options):
    seed = OPTIONS.index(options)
    X, y = reshaped(kind, name, seed)
    folds = [4, np.arange(len(y)) ** 2 % 7][seed % 2]  # shuffled, or of unequal sizes
    if name.endswith("_loo"):
        X, y, folds = X[:20], y[:20], "loo"
    lams = [0.5, 20.0, 1e-3, *([] if name in LOGISTICS else [0.0])]
    with dependence_allowed():
        curve = call(name, X, y, lams, folds=folds, **options)
        refitted = [
            rm.cross_validate(
                lambda X, y, lam=lam: fit(family(name), X, y, lam, **options),
                X,
                y,
                folds=folds,
                loss="log" if name in LOGISTICS else "squared",
            )
            for lam in lams
        ]
        best = fit(family(name), X, y, curve.best_lam, **options)
    assert_allclose(curve.fold_errors, [r.fold_errors for r in refitted], rtol=1e-6)
    assert_allclose(curve.errors, [r.error for r in refitted], rtol=1e-7)
    assert curve.errors[lams.index(curve.best_lam)] == curve.errors.min()
    assert_allclose(parameters(curve.fit), parameters(best), rtol=1e-7, atol=1e-10)


@pytest.mark.parametrize("name", CROSS_VALIDATED)
@pytest.mark.parametrize("size", [10, 1e4, 1e9])
def test_standardising_never_sees_a_held_out_row(name, size):
    X, y = example(name, n=30)
    X[0, 1] = size  # would swamp its column's scale, if it leaked
    labels = np.arange(30) % (30 if name.endswith("_loo") else 3)
    folds = "loo" if name.endswith("_loo") else labels
    curve = call(name, X, y, 2.0, folds=folds, standardize=True)

    train, test = labels != 0, labels == 0
    Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    score = fit(family(name), Z[train], y[train], 2.0).linear_predictor(Z[test])
    log_loss = np.logaddexp(0, (1 - 2 * y[test]) * score)
    losses = log_loss if name in LOGISTICS else (y[test] - score) ** 2
    assert curve.fold_errors[0, 0] == pytest.approx(losses.mean(), rel=1e-7)


@pytest.mark.parametrize("name", CROSS_VALIDATED)
def test_a_default_grid_follows_the_units(name):
    X, y = example(name, d=8)
    y_unit = 1 if name in LOGISTICS else 1e5
    curve, scaled = call(name, X, y, None), call(name, X * 1e-7, y * y_unit, None)
    assert_allclose(scaled.errors, curve.errors * y_unit**2, rtol=1e-7)


@pytest.mark.parametrize("name", FITTERS)
def test_two_runs_give_the_same_numbers(name):
    X, y = example(name, n=3000)
    first, second = call(name, X, y, 1), call(name, X, y, 1)
    if name in CROSS_VALIDATED:
        assert_array_equal(first.errors, second.errors)
    assert_array_equal(parameters(fit(name, X, y, 1)), parameters(fit(name, X, y, 1)))
