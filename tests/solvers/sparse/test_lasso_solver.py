import numpy as np
import pytest
from numpy.testing import assert_allclose

import riskmin as rm
from lasso_reference import assert_optimal, correlated_problem
from riskmin.errors import ConvergenceError
from riskmin.solvers.sparse import homotopy, screening
from riskmin.solvers.sparse.active_set import ActiveSet
from riskmin.solvers.sparse.search import ActiveSearch


def test_updated_factors_solve_the_system_of_the_current_columns():
    rng = np.random.default_rng(0)
    columns, y = rng.normal(size=(9, 5)), rng.normal(size=5)
    columns /= np.linalg.norm(columns, axis=1, keepdims=True)
    prices = rng.uniform(1, 2, 9)
    active = ActiveSet(y, capacity=5)
    for j in range(9):
        if active.count == 5:
            active.drop(j % 5)
        active.add(np.array([j]), columns[[j]], np.array([(-1) ** j]), prices[[j]])
        A = columns[active.indices].T * active.signs
        expected = np.linalg.solve(A.T @ A, A.T @ y - 3 * prices[active.indices])
        weights, fit = active.lines()
        assert_allclose([1, -3] @ weights, expected)
        assert_allclose([1, -3] @ active.residual_line(fit), y - A @ expected)


def test_a_spanned_column_swaps_in_and_keeps_the_fit():
    columns = np.array([[1, 0, 0], [0, 1, 0], [0.6, 0.8, 0]])
    active = ActiveSet(np.ones(3), capacity=3)
    active.add(np.arange(3), columns, np.ones(3), np.ones(3))
    assert active.indices.tolist() == [0, 1]
    active.sizes[:] = 3, 5
    active.add(np.array([2]), columns[2:], np.ones(1), np.ones(1))
    assert active.indices.tolist() == [1, 2]
    assert_allclose(active.sizes @ columns[active.indices], [3, 5, 0])


@pytest.mark.parametrize("gap", [0, 1e-9, 0.1])
def test_columns_enter_together_up_to_one_that_nearly_repeats_another(gap):
    rng = np.random.default_rng(0)
    columns, y = rng.normal(size=(5, 50)), rng.normal(size=50)
    columns[3] = columns[1] + gap * columns[3]
    columns /= np.linalg.norm(columns, axis=1, keepdims=True)
    active = ActiveSet(y, capacity=5)
    active.add(np.arange(5), columns, np.ones(5), np.ones(5))
    assert active.indices.tolist() == [0, 1, 2]
    assert_allclose(active.lines()[0][0], np.linalg.lstsq(columns[:3].T, y)[0])


def test_columns_that_screening_missed_are_brought_in(monkeypatch):
    monkeypatch.setattr(screening, "SPARE_COLUMNS", 1)
    X, y = correlated_problem(20, 60)
    for fit in rm.lasso_path(X, y):
        assert_optimal(X, y, fit)


@pytest.mark.parametrize("shape", [(40, 5), (20, 400)])
@pytest.mark.parametrize("factor", [0, 1 + 1e-8])
def test_a_wrong_answer_is_never_returned(monkeypatch, shape, factor):
    monkeypatch.setattr(homotopy, "MAX_COLUMNS", 0)
    solve = ActiveSearch.solve
    monkeypatch.setattr(ActiveSearch, "solve", lambda *args: factor * solve(*args))
    with pytest.raises(ConvergenceError, match="optimality conditions"):
        rm.lasso(*correlated_problem(*shape), 1)


def test_a_search_that_stalls_is_reported(monkeypatch):
    monkeypatch.setattr(homotopy, "MAX_COLUMNS", 0)
    monkeypatch.setattr(ActiveSet, "add", lambda *arguments: None)
    with pytest.raises(ConvergenceError, match="optimality conditions"):
        rm.lasso(*correlated_problem(10, 2), 1)


@pytest.mark.parametrize("shape", [(40, 5), (30, 25), (300, 60)])
def test_homotopy_alone_finds_the_path_that_the_search_does(monkeypatch, shape):
    X, y = correlated_problem(*shape)
    with monkeypatch.context() as patch:
        patch.setattr(homotopy, "MAX_COLUMNS", 0)
        searched = rm.lasso_path(X, y)
    monkeypatch.delattr(ActiveSearch, "solve")
    proposed = rm.lasso_path(X, y)
    assert_allclose(proposed.coefs, searched.coefs, rtol=1e-9, atol=1e-12)
    assert ((proposed.coefs == 0) == (searched.coefs == 0)).all()


@pytest.mark.parametrize("factor", [0, 1 + 1e-8, np.nan, np.inf])
def test_a_wrong_proposal_is_set_aside(monkeypatch, factor):
    propose = homotopy.propose_path
    monkeypatch.setattr(homotopy, "propose_path", lambda *args: factor * propose(*args))
    X, y = correlated_problem(40, 5)
    assert_optimal(X, y, rm.lasso(X, y, 1))
