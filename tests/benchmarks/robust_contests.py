"""Medians, quantiles and Huber's fit, beside HiGHS and statsmodels."""

from functools import partial

import numpy as np
from race import Contest, Entry
from scipy.optimize import linprog
from sklearn.linear_model import QuantileRegressor
from statsmodels.regression.quantile_regression import QuantReg
from statsmodels.robust.robust_linear_model import RLM
from workloads import estimates, from_params, residuals, with_ones

import riskmin as rm

TAU = 0.9


def least_absolute(data):
    return _on_pinball(data, 0.5, rm.least_absolute)


def quantile(data):
    return _on_pinball(data, TAU, lambda X, y: rm.quantile(X, y, TAU))


def _on_pinball(data, tau, fitter):
    X, y = data.X, data.heavy_tailed_y

    def dual_program(method):
        """Maximise yᵀu over Xᵀu = 0 and τ − 1 ≤ u ≤ τ: far smaller than the primal."""
        A = with_ones(X).T
        options = {"method": method, "options": {"presolve": False}}
        limits = {"A_eq": A, "b_eq": np.zeros(len(A)), "bounds": (tau - 1, tau)}
        found = linprog(-y, **limits, **options)
        return from_params(-found.eqlin.marginals)

    def reweighting(tol):
        return from_params(QuantReg(y, with_ones(X)).fit(tau, p_tol=tol).params)

    peers = {
        "statsmodels QuantReg": Entry(reweighting, True),
        "HiGHS, dual simplex": Entry(partial(dual_program, "highs-ds")),
        "HiGHS, interior point": Entry(partial(dual_program, "highs-ipm")),
        "scikit-learn QuantileRegressor": Entry(
            lambda: estimates(QuantileRegressor(quantile=tau, alpha=0).fit(X, y))
        ),
    }

    def total(fit):
        r = residuals(X, y, *fit)
        return np.maximum(tau * r, (tau - 1) * r).sum()

    return Contest(Entry(lambda: estimates(fitter(X, y))), peers, total)


def huber(data):
    X, y = data.X, data.heavy_tailed_y
    scale, loss = rm.huber(X, y).scale, rm.losses.Huber()

    def rlm(tol):
        return from_params(RLM(y, with_ones(X)).fit(tol=tol, conv="coefs").params)

    return Contest(
        Entry(lambda: estimates(rm.huber(X, y))),
        {"statsmodels RLM": Entry(rlm, True)},
        lambda fit: loss(residuals(X, y, *fit) / scale).sum(),
    )
