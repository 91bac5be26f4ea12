"""The textbook optimisers, the bias-variance simulation, and the import."""

import subprocess
import sys
from functools import partial
from itertools import islice

import lasso_contests
import logistic_contests
import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from race import Contest, Entry
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor

import riskmin as rm
from riskmin import optimize

PASSES = 10
REPEATS = 200
TEST_ROWS = 1_000


def _on_logistic(data, iterates):
    lam = logistic_contests.LAM

    def run(tol):
        objective = optimize.Logistic(data.X, data.labels, lam)
        steps = iterates(objective, np.zeros(data.d))
        return optimize.converge(objective, steps, tol=tol), 0.0

    return Contest(
        Entry(run, True),
        logistic_contests.logistic_solvers(data, lam, fit_intercept=False),
        partial(logistic_contests.objective, data, lam),
    )


def gradient_descent(data):
    def iterates(objective, start):
        step = 1 / objective.smoothness
        return optimize.gradient_descent(objective, start, step=step)

    return _on_logistic(data, iterates)


def newton(data):
    return _on_logistic(data, optimize.newton)


def coordinate_descent(data):
    X, y, lam = data.X, data.y, data.lasso_lams[len(data.lasso_lams) // 2]

    def run(tol):
        objective = optimize.Lasso(X, y, lam)
        steps = optimize.coordinate_descent(objective, np.zeros(data.d))
        return optimize.converge(objective, steps, tol=tol), 0.0

    return Contest(
        Entry(run, True),
        lasso_contests.lasso_solvers(X, y, lam, fit_intercept=False),
        partial(lasso_contests.objective, data, lam),
    )


def stochastic_gradient_descent(data):
    """Compare equal passes, one row at a time, since neither reaches the optimum."""
    X, y, rate = data.X, data.y, 0.1 / data.d

    def ours():
        steps = optimize.stochastic_gradient_descent(
            optimize.LeastSquares(X, y), np.zeros(data.d), step=rate / (2 * data.n)
        )
        return next(islice(steps, PASSES * data.n, None))

    def peer():
        schedule = {"learning_rate": "constant", "eta0": rate, "max_iter": PASSES}
        model = SGDRegressor(penalty=None, fit_intercept=False, tol=None, **schedule)
        return model.fit(X, y)

    return Contest(Entry(ours), {"scikit-learn SGDRegressor": Entry(peer)})


def bias_variance(data):
    """Fit least squares equally often, and predict equally many rows each time."""
    problem = rm.generalization.linear_problem(np.ones(data.d), correlation=0.7)
    X_test, y_test = next(problem.training_sets(TEST_ROWS))

    def ours():
        options = {"n": data.n, "repeats": REPEATS, "at": X_test}
        return rm.bias_variance(rm.least_squares, problem, **options)

    def peer(model):
        rows = data.X, data.y, X_test, y_test
        return bias_variance_decomp(model, *rows, "mse", REPEATS, random_seed=0)

    peers = {
        "mlxtend with LinearRegression": Entry(partial(peer, LinearRegression())),
        "mlxtend with Ridge": Entry(partial(peer, Ridge(0.0))),
    }
    return Contest(Entry(ours), peers)


def import_time(data):
    """Time a fresh interpreter, until it holds the fitters: they load on first use."""

    def entry(module):
        names = "lasso_cv, logistic_cv, ridge_cv" if module == "riskmin" else "Ridge"
        command = [sys.executable, "-c", f"from {module} import {names}"]
        return Entry(partial(subprocess.run, command, check=True))

    peers = {"import sklearn.linear_model": entry("sklearn.linear_model")}
    return Contest(entry("riskmin"), peers)
