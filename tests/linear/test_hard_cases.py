"""Inputs that defeat careless numerics, each put to every fitter it can affect."""

from math import log

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import riskmin as rm
from every_fitter import (
    CROSS_VALIDATED,
    FITTERS,
    LASSOS,
    LOGISTICS,
    PENALISED,
    REGRESSIONS,
    RIDGES,
    ROBUST,
    SQUARED,
    assert_parameters,
    call,
    dependence_allowed,
    example,
    family,
    fit,
    parameters,
)
from exact_fits import exact_fit
from riskmin import optimize
from riskmin.errors import DependentColumnsWarning

# The grids here are short on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::riskmin.errors.NarrowGridWarning")

CELSIUS = np.array([3.1, 7.4, 12.9, 18.2, 21.7, 29.3])
SALES = np.array([5, 9, 16, 20, 25, 31])
SEVEN = np.arange(1.0, 8)


def odds_table():
    """Return two indicators that each triple the odds, from 1 to 3, exactly."""
    X = np.repeat([[0.0, 0], [1, 0], [0, 1], [1, 1]], 4, axis=0)
    y = np.array([1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0])
    # With three copies, no fold of a cross-validation is left separable.
    return np.tile(X, (3, 1)), np.tile(y, 3)


def two_copies(X, y):
    """Return the rows twice, and folds that each train on one whole copy."""
    return np.concatenate([X, X]), np.concatenate([y, y]), np.repeat([0, 1], len(y))


# Dependent columns


@pytest.mark.parametrize("name", SQUARED)
def test_celsius_and_kelvin_share_the_slope_and_are_named(name):
    X = pd.DataFrame({"celsius": CELSIUS, "kelvin": CELSIUS + 273.15})
    with pytest.warns(DependentColumnsWarning, match="celsius.*kelvin"):
        model = fit(name, X, SALES)
    assert_allclose(model.coef, [0.5055090062, 0.5055090062], rtol=1e-9)


@pytest.mark.parametrize("name", FITTERS)
@pytest.mark.parametrize(
    ("factor", "shift"), [(1, 0), (1, 273.15), (1.8, 32), (-1, 1), (1e6, 0)]
)
def test_a_converted_column_gives_the_least_norm_and_a_warning(name, factor, shift):
    X, y = example(name, d=2)
    alone = fit(name, X, y)
    table = pd.DataFrame(
        {"a": X[:, 0], "other": X[:, 1], "b": factor * X[:, 0] + shift}
    )
    with pytest.warns(DependentColumnsWarning, match="'a', 'b'"):
        model = fit(name, table, y)
    share = alone.coef[0] / (1 + factor**2)
    assert_allclose(model.coef, [share, alone.coef[1], factor * share], rtol=1e-7)
    assert_allclose(model.linear_predictor(table), alone.linear_predictor(X), atol=1e-7)


@pytest.mark.parametrize("name", FITTERS)
def test_a_full_set_of_indicators_gets_weights_that_sum_to_zero(name):
    X, y = example(name, n=63, d=1)
    X = np.c_[X, np.eye(3)[np.arange(63) % 3]]
    with pytest.warns(DependentColumnsWarning, match="'x1', 'x2', 'x3'"):
        model = fit(name, X, y)
    assert abs(model.coef[1:].sum()) < 1e-9
    expected = fit(name, X[:, :-1], y).linear_predictor(X[:, :-1])
    assert_allclose(model.linear_predictor(X), expected, atol=1e-7)


@pytest.mark.parametrize("name", [*RIDGES, *LOGISTICS])
@pytest.mark.parametrize("lam", [1e-30, 1e-14, 1e-9])
def test_a_vanishing_penalty_tends_to_the_least_norm(name, lam):
    x, y = example(name, d=1)
    with dependence_allowed():
        model = fit(name, np.c_[x, x + 273.15], y, lam)
    assert_allclose(model.coef, np.repeat(fit(name, x, y).coef / 2, 2), rtol=1e-6)


@pytest.mark.parametrize("name", LASSOS)
@pytest.mark.parametrize("lam", [1e-14, 1e-6, 10])
def test_the_lasso_splits_one_slope_between_dependent_columns(name, lam):
    with dependence_allowed():
        model = fit(name, np.c_[CELSIUS, CELSIUS + 273.15], SALES, lam)
    assert model.coef.min() >= 0
    assert_allclose(model.coef.sum(), exact_fit("lasso", CELSIUS, SALES, lam)[1])


# Mixed units, large offsets and absolute tolerances


@pytest.mark.parametrize("name", REGRESSIONS)
def test_mixed_units_drop_no_column(name):
    X = np.c_[
        np.array([12, 45, 23, 78, 56, 91, 34, 67]) * 1e6, [0, 1, 1, 0, 1, 0, 0, 1]
    ]
    model = fit(name, X, 10 + X @ [1e-7, 5])
    assert_allclose(parameters(model), [10, 1e-7, 5], rtol=1e-10)


@pytest.mark.parametrize("name", LOGISTICS)
@pytest.mark.parametrize("units", [(1e8, 1), (1e-8, 1e-8), (1e12, 1e-12)])
def test_logistic_weights_follow_the_units(name, units):
    X, y = odds_table()
    model = fit(name, X * units, y)
    assert_allclose(parameters(model) * [1, *units], log(3) * np.array([-1, 1, 1]))


@pytest.mark.parametrize("name", [*SQUARED, "huber"])
def test_timestamps_keep_their_slope(name):
    model = fit(name, 1.6e9 + 60 * np.arange(6), [21, 22, 26, 29, 31, 36])
    assert_allclose(parameters(model), [-79999980, 0.05], rtol=1e-11)


def test_timestamps_keep_the_least_absolute_error():
    x, y = 1.6e9 + 60 * np.arange(6), np.array([21, 22, 26, 29, 31, 36])
    b, w = exact_fit("least_absolute", x - 1.6e9, y)
    least = np.abs(y - b - w * (x - 1.6e9)).sum()
    assert_allclose(np.abs(y - rm.least_absolute(x, y).predict(x)).sum(), least)


@pytest.mark.parametrize("name", LOGISTICS)
@pytest.mark.parametrize("start", [2020, 1.6e9])
def test_logistic_needs_no_centring_by_the_caller(name, start):
    x, y, folds = two_copies(start + np.repeat([0, 1], 4), [0, 0, 0, 1, 0, 1, 1, 1])
    model = fit(name, x, y, **({"folds": folds} if name in CROSS_VALIDATED else {}))
    expected = [-log(3) * (1 + 2 * start), 2 * log(3)]  # −4439.4922585 from 2020
    assert_allclose(parameters(model), expected, rtol=1e-10)


@pytest.mark.parametrize("unit", [1e-100, 1e-8, 1, 1e8, 1e100])
def test_least_absolute_has_no_absolute_tolerance(unit):
    model = rm.least_absolute(SEVEN, unit * np.array([2, 7, 5, 11, 10, 16, 60]))
    assert_allclose(parameters(model) / unit, [-0.8, 2.8], rtol=1e-12)


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize("x_unit", [1e-50, 1e-8, 1e50])
@pytest.mark.parametrize("y_unit", [1e-50, 1e-8, 1e50])
def test_no_fitter_has_an_absolute_tolerance(name, x_unit, y_unit):
    X, y = example(name, n=21)
    lam_unit = x_unit * (y_unit if name in LASSOS else x_unit)
    model = fit(name, X * x_unit, y * y_unit, 5 * lam_unit)
    restored = parameters(model) / y_unit * [1, x_unit, x_unit, x_unit]
    assert_allclose(restored, parameters(fit(name, X, y, 5)), rtol=1e-8)


AWKWARD_COLUMNS = {
    "mixed units": lambda X: X * [1e8, 1, 1e-6],
    "large offsets": lambda X: 60 * X + [1.6e9, 0, -2020],
    "tiny": lambda X: X * 1e-8,
    "nearly collinear": lambda X: X[:, :1] + X * [0, 1e-3, 1],
}


@pytest.mark.parametrize("name", PENALISED)
@pytest.mark.parametrize("kind", AWKWARD_COLUMNS)
@pytest.mark.parametrize(
    "options", [{}, {"standardize": True}, {"intercept": False}], ids=str
)
def test_penalised_fits_to_awkward_columns_are_exact(name, kind, options):
    X, y = example(name, n=24)
    X = AWKWARD_COLUMNS[kind](X)
    for lam in (1e-7, 2.0):
        expected = exact_fit(family(name), X, y, lam, **options)
        assert_parameters(fit(name, X, y, lam, **options), expected, X, y, 1e-7)


@pytest.mark.parametrize("name", CROSS_VALIDATED)
@pytest.mark.parametrize("kind", AWKWARD_COLUMNS)
def test_held_out_errors_on_awkward_columns_are_exact(name, kind):
    X, y = example(name, n=36 if name in LOGISTICS else 12)
    X, lams = AWKWARD_COLUMNS[kind](X), [2.0, 1e-14]
    labels = np.arange(len(y)) % (len(y) if name.endswith("_loo") else 3)
    expected = np.empty((2, labels.max() + 1))
    for i, fold in np.ndindex(expected.shape):
        test = labels == fold
        b, *w = exact_fit(family(name), X[~test], y[~test], lams[i])
        score = X[test] @ w + b
        log_loss = np.logaddexp(0, score) - y[test] * score
        expected[i, fold] = np.mean(
            log_loss if name in LOGISTICS else (y[test] - score) ** 2
        )
    curve = call(name, X, y, lams, folds="loo" if name.endswith("_loo") else labels)
    assert_allclose(curve.errors, expected.mean(axis=1), rtol=1e-6)


# Constant columns


@pytest.mark.parametrize("name", LASSOS)
@pytest.mark.parametrize(("standardize", "lam"), [(False, 5.6), (True, 2.8)])
def test_the_lasso_ignores_a_constant_column(name, standardize, lam):
    X = np.c_[SEVEN, np.full(7, 0.1)]
    model = fit(name, X, 1 + 2 * SEVEN, lam, standardize=standardize)
    assert_allclose(parameters(model), [1.4, 1.9, 0], rtol=1e-12)


@pytest.mark.parametrize("name", FITTERS)
@pytest.mark.parametrize("value", [0.0, 0.1, 1e9 / 3])
def test_a_constant_column_gets_exactly_zero_and_changes_nothing(name, value):
    X, y = example(name, n=49, d=2)
    settings = [{}]
    if name in PENALISED:
        settings += [
            {"lam": 2.0},
            {"standardize": True},
            {"lam": 2, "standardize": True},
        ]
    for options in settings:
        with dependence_allowed():
            model = fit(name, np.insert(X, 1, value, axis=1), y, **options)
        expected = np.insert(parameters(fit(name, X, y, **options)), 2, 0.0)
        assert_allclose(parameters(model), expected, rtol=1e-8)


@pytest.mark.parametrize("name", FITTERS)
def test_constant_columns_alone_leave_the_intercept(name):
    y = np.tile([0, 1], 12)[:21]  # ten ones, and no outlier by Huber's standard
    with dependence_allowed():
        model = fit(name, np.full((21, 2), 0.1), y)
    assert_array_equal(model.coef, 0)
    expected = {"least_absolute": 0, "logistic": log(10 / 11)}.get(
        family(name), 10 / 21
    )
    assert model.intercept == pytest.approx(expected, abs=1e-10)


# Narrow types and columns of targets


@pytest.mark.parametrize("name", REGRESSIONS)
def test_single_precision_input_is_fitted_in_double(name):
    t = np.tile(np.arange(1, 21, dtype=np.float32), 5000)
    model = fit(name, np.c_[1000 * t, t % 2], 1 + 2 * t + 3 * (t % 2))
    assert_allclose(parameters(model), [1, 0.002, 3], rtol=1e-9)


@pytest.mark.parametrize("name", LOGISTICS)
def test_single_precision_input_is_classified_in_double(name):
    X, y = odds_table()
    X = np.tile(X * [20000, 1] + [1000, 0], (2000, 1)).astype(np.float32)
    model = fit(name, X, np.tile(y, 2000).astype(np.float32))
    assert_allclose(parameters(model) / log(3), [-1.05, 1 / 20000, 1], rtol=1e-9)


@pytest.mark.parametrize("name", FITTERS)
@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int32, np.int64, np.uint64])
def test_integers_never_overflow(name, dtype):
    limits = np.iinfo(dtype)
    table = np.random.default_rng(0).integers(limits.min, limits.max, (45, 3), dtype)
    X, y = table[:, :2], table[:, 2] % 2 if name in LOGISTICS else table[:, 2]
    model, expected = fit(name, X, y, 1), fit(name, X / 1, y / 1, 1)
    assert_allclose(parameters(model), parameters(expected), rtol=1e-12)
    assert_allclose(model.linear_predictor(X), expected.linear_predictor(X / 1))


@pytest.mark.parametrize("name", FITTERS)
def test_a_column_of_targets_is_read_as_flat(name):
    X, y = example(name)
    model = fit(name, X, y[:, np.newaxis], 1)
    assert_array_equal(parameters(model), parameters(fit(name, X, y, 1)))
    assert model.predict(X).shape == y.shape


# Separation

SEPARATED = {
    "complete": (np.arange(1.0, 7), [0, 0, 0, 1, 1, 1]),
    "with ties": (np.repeat([0.0, 1], [4, 3]), [0, 1, 0, 1, 1, 1, 1]),
    "far from zero": (1.6e9 + np.arange(6), [0, 0, 0, 1, 1, 1]),
    "in tiny units": (1e-9 * np.repeat([0.0, 1], [4, 3]), [0, 1, 0, 1, 1, 1, 1]),
    "by a diagonal": (np.array([[0.0, 1], [1, 0], [4, 5], [5, 4]]), [0, 1, 0, 1]),
    "by one row": (np.c_[np.arange(40) % 5, np.arange(40) == 7], np.arange(40) % 2),
}


@pytest.mark.parametrize("name", LOGISTICS)
@pytest.mark.parametrize("kind", SEPARATED)
def test_separated_classes_are_refused_unless_penalised(name, kind):
    X, y, folds = two_copies(*SEPARATED[kind])
    options = {"folds": folds} if name in CROSS_VALIDATED else {}
    with pytest.raises(ValueError, match=r"(?is)separat.*(lam|λ) > 0"):
        fit(name, X, y, 0, **options)
    for lam in (1e-8, 1):
        expected = exact_fit("logistic", X, y, lam)
        assert_parameters(fit(name, X, y, lam, **options), expected, X, y)


def test_classes_that_barely_overlap_are_not_called_separated():
    x, y = [1, 2, 3 + 1e-6, 3, 4, 5], [0, 0, 0, 1, 1, 1]
    assert_parameters(rm.logistic(x, y), exact_fit("logistic", x, y), x, y, 1e-7)


# Penalties near zero


def test_leave_one_out_survives_a_tiny_penalty():
    X = [[1, 0, 2, 5, 1], [0, 3, 1, 1, 4], [2, 2, 0, 3, 3], [4, 1, 1, 0, 2]]
    y, lams, expected = [1, 4, 2, 7], [1, 1e-14], [6.694149156837, 7.112303250379]
    for folds in ("loo", 4, [0, 1, 2, 3]):
        assert_allclose(
            rm.ridge_cv(X, y, lams, folds=folds).errors, expected, rtol=1e-11
        )
    for lam, error in zip(lams, expected, strict=True):
        refitted = rm.cross_validate(
            lambda X, y, lam=lam: rm.ridge(X, y, lam), X, y, folds="loo"
        )
        assert refitted.error == pytest.approx(error, rel=1e-11)


def test_leave_one_out_survives_a_row_that_alone_fixes_a_weight():
    X, y = example("ridge", n=10, d=2)
    X, lams = np.c_[X, np.arange(10) == 4], [1, 1e-8, 1e-14]
    for lam, error in zip(
        lams, rm.ridge_cv(X, y, lams, folds="loo").errors, strict=True
    ):
        fits = [
            exact_fit("ridge", X[rows], y[rows], lam)
            for rows in ~np.eye(10, dtype=bool)
        ]
        predictions = np.sum(np.c_[np.ones(10), X] * fits, axis=1)
        assert error == pytest.approx(np.mean((y - predictions) ** 2), rel=1e-9)


@pytest.mark.parametrize("lam", [1e-14, 1e-8, 1])
def test_leave_one_out_survives_a_wide_table_in_mixed_units(lam):
    X = np.array([[0, 0, 1, 0, 1], [0, 1, 0, 1, 0], [1, 1, 0, 0, 1], [0, 1, 0, 0, 1]])
    X, y = X * [1e4, 1e-2, 1e-3, 1e2, 1e-4], np.array([2, -1, -1, 0])
    fits = [
        exact_fit("ridge", X[rows], y[rows], lam) for rows in ~np.eye(4, dtype=bool)
    ]
    residuals = y - np.sum(np.c_[np.ones(4), X] * fits, axis=1)
    curve = rm.ridge_cv(X, y, [lam], folds="loo")
    assert_allclose(curve.fold_errors[0], residuals**2, rtol=1e-7)


@pytest.mark.parametrize("name", SQUARED)
def test_nearly_collinear_columns_are_resolved_near_zero_penalty(name):
    x = np.arange(1.0, 9)
    X = np.c_[x, x + np.array([1, -1, -1, 1, 1, -1, -1, 1]) / 100]
    y = 1 + X @ [3, -2]
    assert_allclose(parameters(fit(name, X, y, 0)), [1, 3, -2], rtol=1e-10)
    if name in PENALISED:
        model = fit(name, X, y, 1.6e-7)
        assert_allclose(parameters(model), [1, 3, -2], atol=1e-3)
        assert_parameters(model, exact_fit(family(name), X, y, 1.6e-7), X, y)


# A robust scale of zero


@pytest.mark.parametrize("name", ROBUST)
@pytest.mark.parametrize("unit", [1e-8, 0.1, 1, 1e8])
@pytest.mark.parametrize("start", [0, 1.6e9])
def test_an_exact_line_is_found_past_one_outlier(name, unit, start):
    model = fit(name, SEVEN + start, unit * np.array([3, 5, 7, 90, 11, 13, 15]))
    assert_allclose(parameters(model) / unit, [1 - 2 * start, 2], rtol=1e-9)


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize("level", [0.0, 0.1])
def test_a_constant_target_is_fitted_exactly(name, level):
    X, _ = example(name, n=21)
    model = fit(name, X, np.full(21, level))
    assert_allclose(parameters(model), [level, 0, 0, 0], atol=1e-15)


# Divergence


@pytest.mark.parametrize(
    "algorithm", [optimize.gradient_descent, optimize.stochastic_gradient_descent]
)
@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_too_long_a_step_is_reported_and_a_short_one_is_not(algorithm, unit):
    x = np.arange(50.0, 201, 30)
    objective = optimize.LeastSquares(np.c_[np.ones(6), x], unit * (10 + 2 * x))
    with pytest.raises(optimize.DivergenceError, match="diverged"):
        optimize.trace(algorithm(objective, [0, 0], step=0.01), steps=5)
    iterates = optimize.trace(algorithm(objective, [0, 0], step=1e-6), steps=200)
    assert objective.value(iterates[-1]) < 1e-3 * objective.value(iterates[0])


# The convention for λ


@pytest.mark.parametrize("name", RIDGES)
@pytest.mark.parametrize("unit", [1, -1000])
def test_ridge_penalises_a_sum_and_is_linear_in_y(name, unit):
    X = np.c_[1:7, [2, 1, 4, 3, 6, 5]]
    model = fit(name, X, unit * np.array([3, 2, 8, 7, 14, 11]), 6)
    expected = [0.1315789474, 0.7748538012, 1.3304093567]
    assert_allclose(parameters(model) / unit, expected, rtol=1e-9)


@pytest.mark.parametrize("name", PENALISED)
def test_twice_the_rows_need_twice_the_penalty(name):
    X, y = example(name)
    doubled = fit(name, *two_copies(X, y)[:2], 12)
    assert_allclose(parameters(doubled), parameters(fit(name, X, y, 6)), rtol=1e-8)


# Published fits


@pytest.mark.parametrize(
    ("name", "data", "expected", "tolerance"),
    [
        ("least_absolute", "engel", [81.48225, 0.56018], {"atol": 5e-6}),
        (
            "least_absolute",
            "stack_loss",
            [-39.68985507, 0.83188406, 0.57391304, -0.06086957],
            {"atol": 5e-9},
        ),
        ("huber", "stack_loss", [-41.0265, 0.82937, 0.92611, -0.12785], {"rtol": 1e-4}),
    ],
)
def test_robust_fits_match_those_of_r(name, data, expected, tolerance):
    model = fit(name, *getattr(rm.datasets, data)())
    assert_allclose(parameters(model), expected, **{"rtol": 0} | tolerance)


def test_logistic_matches_stata_on_spector_and_mazzeo():
    from statsmodels.datasets import spector

    data = spector.load_pandas()
    expected = [-13.021348, 2.826113, 0.0951577, 2.378688]
    assert_allclose(parameters(rm.logistic(data.exog, data.endog)), expected, rtol=5e-7)
