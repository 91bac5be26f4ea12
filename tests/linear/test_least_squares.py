import os
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.regression.linear_model import OLS

import nist
import riskmin as rm
from riskmin.errors import DependentColumnsWarning
from riskmin.inputs.data import check_data
from riskmin.numerics.design import Design
from riskmin.numerics.refinement import accurate_product

NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Longley", "Filip"]
NIST_SETS += [f"Wampler{k}" for k in range(1, 6)]


def exact(X, y):
    with mpmath.workdps(100):
        A = mpmath.matrix([[1, *row] for row in X.tolist()])
        y = mpmath.matrix(y.tolist())
        inverse = (A.T * A) ** -1
        beta = inverse * (A.T * y)
        variance = mpmath.norm(y - A * beta) ** 2 / (A.rows - A.cols)
        stderr = [mpmath.sqrt(variance * inverse[j, j]) for j in range(A.cols)]
    return np.array(list(beta), dtype=float), np.array(stderr, dtype=float)


@pytest.mark.skipif("RISKMIN_REFERENCE" not in os.environ, reason="needs NIST's files")
@pytest.mark.parametrize("name", NIST_SETS)
def test_matches_nist(name):
    problem = nist.load(Path(os.environ["RISKMIN_REFERENCE"], "nist"))[name]
    fit = rm.least_squares(problem.X, problem.y, intercept=problem.intercept)
    coef, stderr = nist.estimates(fit, problem.intercept)
    required = 7 if name == "Filip" else 12
    assert nist.digits(coef, problem.coef) >= required
    assert nist.digits(stderr, problem.stderr) >= required


def test_digits_are_those_of_the_worst_estimate():
    assert nist.digits([2, 100.1], ["2", "100"]) == pytest.approx(3)
    assert nist.digits([1e-5], ["0"]) == pytest.approx(5)


@pytest.mark.parametrize("degree", [1, 2, 5, 10])
@pytest.mark.parametrize("noise", [1e-8, 1, 1e8])
def test_polynomials_match_high_precision(degree, noise):
    rng = np.random.default_rng(degree)
    X = rng.uniform(-9, -3, (40, 1)) ** np.arange(1, degree + 1)
    y = 1 + X.sum(axis=1) + noise * rng.normal(size=40)
    found = nist.estimates(rm.least_squares(X, y), True)
    assert_allclose(found, exact(X, y), rtol=1e-12)


@pytest.mark.parametrize("offset", [0, 1e3, 1e9, 1e13])
def test_offsets_and_units_match_high_precision(offset):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(30, 3))
    X = (Z + offset) * [1e-8, 1, 1e8]
    y = Z @ [1, 2, 3] + 4 + rng.normal(size=30)
    found = nist.estimates(rm.least_squares(X, y), True)
    assert_allclose(found, exact(X, y), rtol=1e-12)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("order", "CF")
def test_matches_statsmodels_over_many_blocks_of_rows(intercept, order):
    rng = np.random.default_rng(0)
    X = np.asarray(rng.normal(size=(7000, 20)), order=order)
    y = X @ rng.normal(size=20) + rng.normal(size=7000)
    peer = OLS(y, np.column_stack([np.ones(7000), X]) if intercept else X).fit()
    found = nist.estimates(rm.least_squares(X, y, intercept=intercept), intercept)
    assert_allclose(found, [peer.params, peer.bse], rtol=1e-9)


def test_an_exact_fit_has_exact_zeros():
    fit = rm.least_squares([1, 2, 3], [2, 4, 6])
    assert (fit.intercept, fit.coef[0], fit.stderr[0]) == (0, 2, 0)


def test_wide_data_get_the_least_norm_and_no_standard_errors():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(6, 15)), rng.normal(size=6)
    with pytest.warns(DependentColumnsWarning, match="rank is 5 of 15"):
        fit = rm.least_squares(X, y)
    assert_allclose(fit.coef, np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ y)
    assert_allclose(fit.predict(X), y)
    assert fit.stderr is None


def test_only_the_dependent_columns_are_named_and_lose_their_errors():
    a, b, y = np.random.default_rng(0).normal(size=(3, 20))
    with pytest.warns(DependentColumnsWarning, match=r"\('x0', 'x2'\)") as caught:
        fit = rm.least_squares(np.column_stack([a, 1e-12 * b, 2 * a]), y)
    plain = rm.least_squares(np.column_stack([a, 1e-12 * b]), y)
    assert caught[0].filename == __file__
    assert_allclose(fit.coef, plain.coef[[0, 1, 0]] * [0.2, 1, 0.4])
    assert_allclose(fit.stderr, [np.nan, plain.stderr[1], np.nan])
    assert fit.intercept_stderr == pytest.approx(plain.intercept_stderr)


def test_accurate_product_survives_cancellation():
    rng = np.random.default_rng(0)
    a, b = rng.uniform(-1, 1, (2, 50))
    a[-1] = 1
    b[-1] = -a[:-1] @ b[:-1] + 1e-12
    true = float(sum(Fraction(u) * Fraction(v) for u, v in zip(a, b, strict=True)))
    assert_allclose(accurate_product(a[np.newaxis], b), [true], rtol=1e-14)


@pytest.mark.parametrize("seed", range(3))
def test_standard_errors_keep_their_digits_at_the_edge_of_dependence(seed):
    rng = np.random.default_rng(seed)
    x = rng.random(120)
    X, y = x[:, None] ** np.arange(1, 41), np.sin(6 * x) + rng.normal(size=120)
    while (found := Design(check_data(X, y)).dependence).redundant.size:
        X = X[:, found.keep]
    assert_allclose(rm.least_squares(X, y).stderr, exact(X, y)[1][1:], rtol=1e-13)
