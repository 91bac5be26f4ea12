"""Least squares and ridge, beside scikit-learn and statsmodels."""

from functools import partial

import numpy as np
from race import Contest, Entry
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from statsmodels.regression.linear_model import OLS, WLS
from workloads import estimates, from_params, residuals, with_ones

import riskmin as rm

RIDGE_LAM = 1.0


def ridge_objective(data, lams, fit):
    squares = data.total(residuals(data.X, data.y, *fit) ** 2)
    return squares + lams * (np.atleast_2d(fit[0]) ** 2).sum(axis=1)


def ridge_solvers(data, lam):
    def fit(solver, tol=1e-4):
        model = Ridge(lam, solver=solver, tol=tol)
        return estimates(model.fit(data.X, data.y, data.weights))

    return {
        f"scikit-learn Ridge, {solver}": Entry(partial(fit, solver), iterative)
        for solver, iterative in [
            ("cholesky", False),
            ("sparse_cg", True),
            ("lsqr", True),
            ("svd", False),
        ]
    }


def least_squares(data):
    X, y = data.X, data.y

    def ols(method):
        model = partial(WLS, **data.options) if data.options else OLS
        return from_params(model(y, with_ones(X)).fit(method=method).params)

    peers = ridge_solvers(data, 0.0) | {
        "scikit-learn LinearRegression": Entry(
            lambda: estimates(LinearRegression().fit(X, y, data.weights))
        ),
        "statsmodels OLS, pinv": Entry(partial(ols, "pinv")),
        "statsmodels OLS, qr": Entry(partial(ols, "qr")),
    }
    ours = Entry(lambda: estimates(rm.least_squares(X, y, **data.options)))
    return Contest(ours, peers, partial(ridge_objective, data, 0.0))


def ridge(data):
    ours = Entry(lambda: estimates(rm.ridge(data.X, data.y, RIDGE_LAM, **data.options)))
    peers = ridge_solvers(data, RIDGE_LAM)
    return Contest(ours, peers, partial(ridge_objective, data, RIDGE_LAM))


def multi_target_ridge(X, y, lams, solver):
    """Fit every λ in one call, by giving each a copy of y."""
    return Ridge(lams, solver=solver).fit(X, np.tile(y[:, np.newaxis], len(lams)))


def multi_target_peers(run):
    return {
        f"scikit-learn multi-target Ridge, {solver}": Entry(partial(run, solver))
        for solver in ["cholesky", "svd"]
    }


def ridge_path(data):
    X, y, lams = data.X, data.y, data.ridge_lams
    ours = Entry(lambda: estimates(rm.ridge_path(X, y, lams)))
    peers = multi_target_peers(lambda by: estimates(multi_target_ridge(X, y, lams, by)))
    return Contest(ours, peers, partial(ridge_objective, data, lams))


def ridge_cv(data):
    X, y, lams = data.X, data.y, data.ridge_lams

    def by_folds(solver):
        errors = np.zeros(len(lams))
        for train, test in data.splits:
            model = multi_target_ridge(X[train], y[train], lams, solver)
            errors += ((model.predict(X[test]).T - y[test]) ** 2).mean(axis=1)
        Ridge(lams[errors.argmin()]).fit(X, y)
        return errors / len(data.splits)

    ours = Entry(lambda: rm.ridge_cv(X, y, lams, folds=data.folds).errors)
    return Contest(ours, multi_target_peers(by_folds), lambda errors: errors)


def ridge_loo(data):
    X, y, lams = data.X, data.y, data.ridge_lams

    def entry(mode):
        model = partial(RidgeCV, lams, gcv_mode=mode)
        return Entry(
            lambda: model().fit(X, y),
            audit=lambda: model(store_cv_results=True).fit(X, y).cv_results_.mean(0),
        )

    ours = Entry(lambda: rm.ridge_cv(X, y, lams, folds="loo").errors)
    peers = {f"scikit-learn RidgeCV, {mode}": entry(mode) for mode in ["auto", "svd"]}
    return Contest(ours, peers, lambda errors: errors)
