"""Poisson regression, beside scikit-learn, glum, skglm and adelie."""

from functools import partial

import glm_peers
from glm_peers import Model
from race import Contest, Entry
from sklearn.linear_model import PoissonRegressor
from workloads import estimates

import riskmin as rm

LAM = 1.0
POISSON = Model("poisson", l2=1.0)


def poisson(data):
    X, y, weights = data.X, data.counts, data.weights
    (alpha,) = POISSON.alphas(LAM, y, weights)

    def fit(solver, tol):
        model = PoissonRegressor(alpha=alpha, solver=solver, tol=tol, max_iter=10_000)
        return estimates(model.fit(X, y, weights))

    peers = {
        f"scikit-learn PoissonRegressor, {solver}": Entry(partial(fit, solver), True)
        for solver in ["newton-cholesky"] * (data.d < data.n) + ["lbfgs"]
    }
    return Contest(
        Entry(lambda: estimates(rm.poisson(X, y, LAM, **data.options))),
        peers | glm_peers.entries(POISSON, data, y, LAM),
        partial(POISSON.objective, X, y, LAM, weights=weights),
    )
