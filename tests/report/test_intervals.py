import numpy as np
import pytest
import statsmodels.api as sm

import riskmin as rm
from riskmin.report.intervals import Coefficients, sandwich


def coefficients(X, y):
    return sandwich(rm.least_squares(X, y), X, y)


def test_standard_errors_are_hc3():
    X, y = (each.to_numpy() for each in rm.datasets.stack_loss())
    expected = sm.OLS(y, sm.add_constant(X)).fit().HC3_se[1:]
    assert coefficients(X, y).stderr == pytest.approx(expected)


@pytest.mark.parametrize(
    "x", [np.linspace(-1, 1, 60) ** 3, np.arange(60) < 3], ids=["spread", "rare"]
)
def test_intervals_cover_when_the_spread_varies(x):
    rng, X = np.random.default_rng(0), x[:, np.newaxis].astype(float)
    robust, classical = [], []
    for _ in range(400):
        y = (0.1 + np.abs(x)) * rng.normal(size=60)
        ((low, high),) = coefficients(X, y).intervals
        robust.append(low < 0 < high)
        fit = rm.least_squares(X, y)
        classical.append(abs(fit.coef[0]) < 2 * fit.stderr[0])
    assert np.mean(classical) < 0.8
    assert np.mean(robust) > 0.92


def test_a_category_with_one_row_alone_loses_its_interval():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=30), np.arange(30) == 4])
    y = rng.normal(size=30)
    others = np.arange(30) != 4
    stderr = coefficients(X, y).stderr
    assert stderr[0] == pytest.approx(coefficients(X[others, :1], y[others]).stderr[0])
    assert np.isnan(stderr[1])


def test_a_weight_must_be_surer_when_there_are_many():
    def clear(estimates):
        d = len(estimates)
        return Coefficients(np.array(estimates), np.ones(d), np.full(d, np.inf)).clear

    assert clear([2.5]).tolist() == [0]
    assert clear([2.5, 4, -9] + [0] * 17).tolist() == [2, 1]
