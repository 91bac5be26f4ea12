"""Logistic and softmax regression, beside every solver that the peers have for them."""

from functools import partial

import glm_peers
import numpy as np
from glm_peers import Model
from race import Contest, Entry
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from statsmodels.discrete.discrete_model import Logit
from workloads import estimates, from_params, scores, with_ones

import riskmin as rm

LAM = 1.0
MAX_ITER = 10_000
RIDGE = Model("binomial", l2=1.0)
SPARSE = Model("binomial", l1=1.0)
# liblinear penalises the intercept, but the longer its column, the less.
OPTIONS = {"max_iter": MAX_ITER, "intercept_scaling": 100}


def objective(data, lams, fit, model=RIDGE):
    return model.objective(data.X, data.labels, lams, fit, data.weights)


def newton_like(data):
    """Name the solvers worth trying, leaving out a d × d Hessian for wide data."""
    return ["newton-cholesky"] * (data.d < data.n) + ["newton-cg", "lbfgs"]


def solver_entries(data, y, lam, solvers, **options):
    def fit(solver, tol):
        C = 1 / (2 * lam) if lam else np.inf
        model = LogisticRegression(C=C, solver=solver, tol=tol, **OPTIONS, **options)
        return estimates(model.fit(data.X, y, data.weights))

    return {
        f"scikit-learn LogisticRegression, {solver}": Entry(partial(fit, solver), True)
        for solver in solvers
    }


def logistic_solvers(data, lam, **options):
    solvers = newton_like(data) + ["liblinear"] * (lam > 0) + ["sag", "saga"]
    return solver_entries(data, data.labels, lam, solvers, **options)


def warm_path(model, solver, X, y, lams, tol):
    """Refit one scikit-learn model along the grid, each time from its last weights."""
    fitter = LogisticRegression(
        l1_ratio=model.ratio, solver=solver, tol=tol, warm_start=True, **OPTIONS
    )
    strengths = len(y) * model.alphas(lams, y)
    fits = [estimates(fitter.set_params(C=1 / each).fit(X, y)) for each in strengths]
    return np.vstack([w for w, _ in fits]), np.hstack([b for _, b in fits])


def logistic(data):
    X, y = data.X, data.labels
    ours = Entry(lambda: estimates(rm.logistic(X, y, LAM, **data.options)))
    peers = logistic_solvers(data, LAM) | glm_peers.entries(RIDGE, data, y, LAM)
    return Contest(ours, peers, partial(objective, data, LAM))


def logistic_mle(data):
    X, y = data.X, data.labels

    def logit(tol):
        model = Logit(y > 0, with_ones(X), check_rank=False)
        return from_params(model.fit(tol=tol, disp=False).params)

    peers = logistic_solvers(data, 0.0) | {
        "statsmodels Logit": Entry(logit, True),
        "glum": Entry(partial(glm_peers.glum_path, RIDGE, X, y, 0.0), True),
    }
    ours = Entry(lambda: estimates(rm.logistic(X, y)))
    return Contest(ours, peers, partial(objective, data, 0.0))


def l1_logistic_path(data):
    X, y, lams = data.X, data.labels, data.l1_logistic_lams
    peers = glm_peers.entries(SPARSE, data, y, lams) | {
        f"scikit-learn LogisticRegression, {solver}": Entry(
            partial(warm_path, SPARSE, solver, X, y, lams), True
        )
        for solver in ["liblinear", "saga"]
    }
    ours = Entry(lambda: estimates(rm.fit_path(X, y, "log", rm.penalties.L1(), lams)))
    return Contest(ours, peers, partial(objective, data, lams, model=SPARSE))


def logistic_cv(data):
    """Try every fifth λ, at the tolerance that a peer's path on all the rows needs."""
    X, y, lams = data.X, data.labels, data.ridge_lams[::5]

    def estimator(solver, tol):
        options = {"cv": data.splits, "scoring": "neg_log_loss", "max_iter": MAX_ITER}
        model = LogisticRegressionCV(Cs=1 / (2 * lams), solver=solver, **options)
        return model.set_params(tol=tol).fit(X, y)

    peers = {
        f"scikit-learn LogisticRegressionCV, {solver}": Entry(
            partial(estimator, solver),
            True,
            audit=partial(warm_path, RIDGE, solver, X, y, lams),
        )
        for solver in newton_like(data)
    }
    peers |= glm_peers.searches(RIDGE, data, y, lams, glm_peers.paths(RIDGE, data))
    ours = Entry(
        partial(rm.logistic_cv, X, y, lams, folds=data.folds),
        audit=lambda: estimates(rm.fit_path(X, y, "log", rm.penalties.L2(), lams)),
    )
    return Contest(ours, peers, partial(objective, data, lams))


def logistic_cv_defaults(data):
    """Give no options, so that each side has its own grid, folds and accuracy."""
    X, y = data.X, data.labels
    peer = Entry(lambda: LogisticRegressionCV().fit(X, y))
    ours = Entry(partial(rm.logistic_cv, X, y))
    return Contest(ours, {"scikit-learn LogisticRegressionCV": peer})


def softmax(data):
    X, y = data.X, data.classes

    def total(fit):
        log_probabilities = log_softmax(scores(X, *fit), axis=0)
        losses = -log_probabilities[y, np.arange(data.n)]
        return data.total(losses) + LAM * (fit[0] ** 2).sum()

    ours = Entry(lambda: estimates(rm.softmax(X, y, LAM, **data.options)))
    peers = solver_entries(data, y, LAM, [*newton_like(data), "saga"])
    return Contest(ours, peers, total)
