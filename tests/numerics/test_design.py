import numpy as np
import pytest
from numpy.testing import assert_allclose

import riskmin as rm
from riskmin.inputs.data import check_data
from riskmin.numerics.dependence import dependence_from_rows
from riskmin.numerics.design import Design
from riskmin.numerics.row_space import row_space
from riskmin.penalties import L1, L2, ElasticNet


def with_all_levels(n, seed=0):
    rng = np.random.default_rng(seed)
    levels = np.eye(5)[rng.choice(5, n, p=[0.5, 0.3, 0.1, 0.07, 0.03])]
    X = np.column_stack(
        [rng.normal(size=(n, 3)) * [1e-6, 1, 1e6] + [0, 2020, 0], levels]
    )
    return X, X[:, 1] + levels @ np.arange(5) + rng.normal(size=n) - 2020


@pytest.mark.parametrize("shape", [(30, 4), (6, 9)])
@pytest.mark.parametrize("intercept", [True, False])
def test_every_view_shows_the_same_weighted_standardised_data(shape, intercept):
    rng = np.random.default_rng(0)
    X, y = rng.normal(5, 3, shape), rng.normal(size=shape[0])
    counts = rng.integers(1, 4, len(y))
    design = Design(check_data(X, y, counts), intercept=intercept, standardize=True)
    repeated = X.repeat(counts, axis=0)
    centered = (X - intercept * repeated.mean(axis=0)) / repeated.std(axis=0)
    assert_allclose(design.centered.X, centered * counts[:, None] ** 0.5)
    assert_allclose(
        design.centered_times(np.eye(shape[1]), slice(None)), design.centered.X
    )
    if design.tall:
        assert_allclose(design.products[:-1, :-1], (centered.T * counts) @ centered)

    space = row_space(design, 0.0)
    for view, matrix in (design, design.matrix()), (space, space.matrix):
        theta = rng.normal(size=matrix.shape[1])
        coef, b = view.restore(theta[1:], intercept * theta[0])
        assert_allclose(X @ coef + b, matrix @ theta)
        assert np.linalg.norm(coef * design.scale) == pytest.approx(
            np.linalg.norm(theta[1:])
        )


@pytest.mark.parametrize("standardize", [False, True])
def test_all_levels_of_a_category_never_need_the_rows_factorised(
    monkeypatch, standardize
):
    X, y = with_all_levels(3000)
    expected = rm.least_squares(X[:, :-1], y).predict(X[:, :-1])
    monkeypatch.delattr(Design, "center")  # where every slow route starts
    with pytest.warns(rm.DependentColumnsWarning, match=r"\('x3', .*'x7'\).* 7 of 8"):
        fit = rm.ridge(X, y, 0, standardize=standardize)
    assert_allclose(fit.predict(X), expected, atol=1e-9)
    rm.ridge_cv(X, y, standardize=standardize)
    rm.lasso_cv(X, y, standardize=standardize)


@pytest.mark.parametrize("gap", [0, 1e-15, 1e-11, 1e-8, 1e-3])
def test_the_quick_search_for_dependence_agrees_with_qr(gap):
    X, y = with_all_levels(2000)
    X[:, -1] += gap * np.sin(np.arange(len(y)))
    design = Design(check_data(X, y))
    careful = dependence_from_rows(design.centered.X, design.noise)
    assert design.dependence.involved.tolist() == careful.involved.tolist()
    assert bool(careful.involved.size) == (gap < 1e-13)


@pytest.mark.parametrize("n", [12, 200, 5000])
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_dependence_is_found_to_the_precision_of_the_input(n, dtype):
    rng = np.random.default_rng(n)
    a, b, c = rng.normal(size=(3, n)).astype(dtype)
    design = Design(check_data(np.column_stack([a, c, b, a + b]), rng.normal(size=n)))
    assert design.undetermined.tolist() == [False, True, False, True, True]


@pytest.mark.parametrize(("dtype", "start"), [(np.float16, 2020), (np.float32, 16e6)])
def test_whole_numbers_are_exact_in_a_narrow_type(dtype, start):
    steps = np.array([0, 1, 0, 1, 1])
    fit = rm.least_squares((start + steps).astype(dtype), 3 * steps)
    assert fit.coef == pytest.approx([3])


@pytest.mark.parametrize("penalty", [L1(1e-12), L2(1e-18), ElasticNet(1e-12, 1e-18)])
@pytest.mark.parametrize("n", [12, 200])
def test_a_faint_penalty_does_not_fit_a_narrow_types_rounding(penalty, n):
    a, b, y = np.random.default_rng(0).normal(size=(3, n)).astype(np.float32)
    fit = rm.fit(np.column_stack([a, b, a + b]), y, "squared", penalty)
    assert np.abs(fit.coef).max() < 1
