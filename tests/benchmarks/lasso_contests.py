"""The lasso and the elastic net, beside coordinate descent and LARS."""

from functools import partial

import glm_peers
import numpy as np
from glm_peers import MAX_ITER, Model
from race import Contest, Entry
from sklearn import linear_model
from workloads import estimates

import riskmin as rm

LASSO = Model("gaussian", l1=1.0)
ELASTIC_NET = Model("gaussian", l1=1.0, l2=0.5)  # the peers' l1_ratio of one half


def objective(data, lams, fit, model=LASSO):
    return model.objective(data.X, data.y, lams, fit)


def descent_path(model, X, y, lams, tol):
    x_mean, y_mean = X.mean(axis=0), y.mean()
    _, coefs, _ = linear_model.enet_path(
        np.subtract(X, x_mean, order="F"),
        y - y_mean,
        l1_ratio=model.ratio,
        alphas=model.alphas(lams, y),
        tol=tol,
        max_iter=MAX_ITER,
    )
    return coefs.T, y_mean - x_mean @ coefs


def lars_path(X, y, lams):
    """Follow the exact path, and read each λ off the straight line between knots."""
    x_mean, y_mean, alphas = X.mean(axis=0), y.mean(), lams / (2 * len(y))
    knots, _, corners = linear_model.lars_path(
        X - x_mean,
        y - y_mean,
        Gram="auto",
        method="lasso",
        alpha_min=alphas.min(),
        max_iter=MAX_ITER,
    )
    position = np.interp(-alphas, -knots, np.arange(len(knots)))
    left = np.minimum(position.astype(int), len(knots) - 2)
    share = position - left
    coefs = (1 - share) * corners[:, left] + share * corners[:, left + 1]
    return coefs.T, y_mean - x_mean @ coefs


def lasso_solvers(X, y, lam, **options):
    alpha = lam / (2 * len(y))

    def descent(gram, tol):
        model = linear_model.Lasso(
            alpha, precompute=gram, tol=tol, max_iter=MAX_ITER, **options
        )
        return estimates(model.fit(X, y))

    def lars():
        model = linear_model.LassoLars(alpha, fit_path=False, **options)
        return estimates(model.fit(X, y))

    peers = {"scikit-learn Lasso": Entry(partial(descent, False), True)}
    if X.shape[1] < len(X):
        peers["scikit-learn Lasso, Gram"] = Entry(partial(descent, True), True)
    return peers | {"scikit-learn LassoLars": Entry(lars)}


def iterative_paths(model, data):
    """Order them by promise: the Gram matrix suits tall data, and screening wide."""
    descent = {"scikit-learn enet_path": partial(descent_path, model)}
    others = glm_peers.paths(model, data)
    return descent | others if data.d < data.n else others | descent


def path_entries(model, data):
    return {
        name: Entry(partial(path, data.X, data.y, data.lasso_lams), True)
        for name, path in iterative_paths(model, data).items()
    }


def lasso(data):
    X, y, lam = data.X, data.y, data.lasso_lams[len(data.lasso_lams) // 2]
    peers = lasso_solvers(X, y, lam) | glm_peers.entries(LASSO, data, y, lam)
    ours = Entry(lambda: estimates(rm.lasso(X, y, lam)))
    return Contest(ours, peers, partial(objective, data, lam))


def lasso_path(data):
    X, y, lams = data.X, data.y, data.lasso_lams
    lars = {"scikit-learn lars_path": Entry(partial(lars_path, X, y, lams))}
    ours = Entry(lambda: estimates(rm.lasso_path(X, y, lams)))
    peers = lars | path_entries(LASSO, data)
    return Contest(ours, peers, partial(objective, data, lams))


def elastic_net_path(data):
    X, y, lams = data.X, data.y, data.lasso_lams
    penalty = rm.penalties.ElasticNet(ELASTIC_NET.l1, ELASTIC_NET.l2)
    return Contest(
        Entry(lambda: estimates(rm.fit_path(X, y, "squared", penalty, lams))),
        path_entries(ELASTIC_NET, data),
        partial(objective, data, lams, model=ELASTIC_NET),
    )


def lasso_cv(data):
    X, y, lams = data.X, data.y, data.lasso_lams

    def estimator(tol):
        alphas = lams / (2 * len(data.splits[0][0]))
        options = {"cv": data.splits, "tol": tol, "max_iter": MAX_ITER}
        return linear_model.LassoCV(alphas=alphas, **options).fit(X, y)

    paths = {"scikit-learn lars_path": lars_path} | iterative_paths(LASSO, data)
    peers = glm_peers.searches(LASSO, data, y, lams, paths)
    audit = partial(descent_path, LASSO, X, y, lams)
    peers["scikit-learn LassoCV"] = Entry(estimator, True, audit)
    ours = Entry(
        partial(rm.lasso_cv, X, y, lams, folds=data.folds),
        audit=lambda: estimates(rm.lasso_path(X, y, lams)),
    )
    return Contest(ours, peers, partial(objective, data, lams))
