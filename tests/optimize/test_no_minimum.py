"""``converge`` tells a minimum from a slope that only levels off."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import riskmin as rm
from riskmin import optimize

TIES = np.repeat([0.0, 1], [4, 3]), [0, 1, 0, 1, 1, 1, 1]
SEPARATED = {
    "complete": ([[-2], [-1], [1], [2]], [-1, -1, 1, 1]),
    "with an intercept": (np.c_[np.ones(6), 1:7], [0, 0, 0, 1, 1, 1]),
    "with ties": (np.c_[np.ones(7), TIES[0]], TIES[1]),
    "with ties, along no axis": (np.c_[np.ones(7), TIES[0] + 3], TIES[1]),
    "by one row": (np.c_[np.arange(9) % 3 + 1, np.arange(9) == 7], np.arange(9) % 2),
}


def by_newton(objective, **options):
    iterates = optimize.newton(objective, np.zeros(objective.X.shape[1]))
    return optimize.converge(objective, iterates, max_steps=2000, **options)


@pytest.mark.parametrize("kind", SEPARATED)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize("tol", [1e-3, 1e-9])
def test_separated_classes_give_an_error(kind, unit, tol):
    X, y = SEPARATED[kind]
    with pytest.raises((rm.ConvergenceError, ValueError), match="separated"):
        by_newton(optimize.Logistic(np.multiply(X, unit), y), tol=tol)


@pytest.mark.parametrize("kind", SEPARATED)
@pytest.mark.parametrize("lam", [1e-9, 1])
def test_any_penalty_brings_the_minimum_back(kind, lam):
    X, y = SEPARATED[kind]
    expected = rm.logistic(X, y, lam, intercept=False).coef
    assert_allclose(by_newton(optimize.Logistic(X, y, lam)), expected, 1e-4, 1e-7)


class Curve:
    def __init__(self, value, slope, curvature):
        self.value = lambda w: float(value(w[0]))
        self.gradient = slope
        self.hessian = lambda w: curvature(w)[:, np.newaxis]


def test_an_objective_of_ones_own_is_judged_alike():
    falling = Curve(lambda w: 5 + np.exp(w), np.exp, np.exp)
    with pytest.raises(rm.ConvergenceError, match="no minimum"):
        optimize.converge(falling, optimize.newton(falling, [0]))

    quartic = Curve(
        lambda w: 1 + (w - 2) ** 4,
        lambda w: 4 * (w - 2) ** 3,
        lambda w: 12 * (w - 2) ** 2,
    )
    assert_allclose(optimize.converge(quartic, optimize.newton(quartic, [0])), 2, 1e-4)
