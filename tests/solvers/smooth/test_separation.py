import warnings

import numpy as np
import pytest
from scipy.optimize import linprog

import riskmin as rm
from riskmin import losses
from riskmin.errors import DependentColumnsWarning, SeparationError
from riskmin.solvers.smooth.objective import Objective


def refused():
    return pytest.raises(ValueError, match=r"separation.*λ > 0")


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1]),
        ([0, 0, 0, 0, 1, 1, 1], [0, 1, 0, 1, 1, 1, 1]),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1]),
        ([0, 1], [1, 0]),
    ],
)
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (0.1, 2020), (1, 1e9)])
def test_separation_is_refused_and_a_penalty_cures_it(x, y, unit, offset):
    x = offset + unit * np.array(x)
    with refused():
        rm.logistic(x, y)
    assert np.isfinite(rm.logistic(x, y, 1.0).coef).all()


def test_wide_data_are_separable():
    with refused():
        rm.logistic(np.random.default_rng(0).normal(size=(6, 40)), [0, 1] * 3)


@pytest.mark.parametrize("intercept", [True, False])
def test_one_rare_dummy_among_many_rows(intercept):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(10_000, 4)), rng.integers(2, size=10_000)
    X[:, 2] = np.arange(10_000) == 77
    with refused():
        rm.logistic(X, y, intercept=intercept)


def test_separation_among_nearly_dependent_columns():
    x = np.array([1.0, 2, 3, 4, 4, 5, 6, 7]) + 300
    with refused():
        rm.logistic(x[:, None] ** [1, 2, 3], [0, 0, 0, 0, 1, 1, 1, 1])


@pytest.mark.parametrize("overlap", [1e-2, 1e-6, 1e-9, 1e-12])
def test_slightest_overlap_is_fitted(overlap):
    x = np.array([-1, overlap, -overlap, 1])
    (slope,) = rm.logistic(x, [0, 0, 1, 1]).coef
    # By symmetry b = 0, and the gradient is zero when these two pulls balance.
    assert losses.sigmoid(-slope) == pytest.approx(
        overlap * losses.sigmoid(slope * overlap), rel=1e-3, abs=0
    )


def test_penalty_lost_in_rounding_is_refused():
    with pytest.raises(ValueError, match=r"separation.*lam=1e-40 is too small"):
        rm.logistic([1, 2, 3, 3, 4, 7, 8, 9], [0, 0, 0, 1, 1, 1, 1, 1], 1e-40)


def test_verdict_agrees_with_a_linear_program_on_small_integer_tables():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(150):
        n, d = rng.integers(4, 25), rng.integers(1, 6)
        X, y = rng.integers(0, rng.integers(2, 5), (n, d)), np.arange(n) % 2
        rows = (2 * y - 1)[:, None] * np.column_stack([np.ones(n), X])
        gain = -linprog(-rows.sum(axis=0), -rows, np.zeros(n), bounds=(-1, 1)).fun
        with warnings.catch_warnings(action="ignore", category=DependentColumnsWarning):
            try:
                rm.logistic(X * 10.0 ** rng.integers(-6, 7, d), y)
                verdicts.append(False)
            except SeparationError:
                verdicts.append(True)
        assert verdicts[-1] == (gain > 1e-6), (X, y)
    assert 30 < sum(verdicts) < 120


@pytest.mark.parametrize("n", [1_100, 20_000])
@pytest.mark.parametrize("seed", range(5))
def test_a_dummy_on_one_row_is_refused_without_a_long_search(n, seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X = np.zeros((n, 2))
    X[:, 0], X[5, 1] = rng.normal(size=n), 1
    y = X[:, 0] + rng.logistic(size=n) > 0
    passes, move = [], Objective.move
    monkeypatch.setattr(Objective, "move", lambda *a: passes.append(1) or move(*a))
    with refused():
        rm.logistic(X, y)
    assert len(passes) < 200
