"""glum, skglm and adelie, each of which fits several losses with either penalty.

Every function here returns the coefficients and intercepts for a `Model`'s penalty
times each λ. The peers all minimise a mean of half deviances, plus
α·ratio·‖w‖₁ + ½α(1 − ratio)‖w‖², so `Model` translates our sum into that.
"""

import os
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from glum import GeneralizedLinearRegressor
from race import Entry
from skglm import datafits, penalties, solvers
from workloads import scores

# Otherwise importing adelie pins this process to one core, its BLAS threads included.
os.environ["OMP_PROC_BIND"] = "false"
import adelie

MAX_ITER = 1_000_000


@dataclass(frozen=True)
class Model:
    """A loss of our own scale, and the penalty l1‖w‖₁ + l2‖w‖² that λ multiplies."""

    family: str  # "gaussian", "binomial" (labels ±1) or "poisson"
    l1: float = 0.0
    l2: float = 0.0

    @property
    def ratio(self):
        return self.l1 / (self.l1 + 2 * self.l2)

    def alphas(self, lams, y, weights=None):
        total = len(y) if weights is None else weights.sum()
        per_row = 2 * total if self.family == "gaussian" else total
        return np.atleast_1d(lams) * (self.l1 + 2 * self.l2) / per_row

    def response(self, y):
        return (y > 0) * 1.0 if self.family == "binomial" else y

    def losses(self, y, f):
        """Return each row's loss, less the least that it could be."""
        if self.family == "gaussian":
            return (y - f) ** 2
        if self.family == "binomial":
            return np.logaddexp(0, -y * f)
        return np.exp(f) - y * f - y + y * np.log(np.maximum(y, 1))

    def objective(self, X, y, lams, fit, weights=None):
        coefs, losses = np.atleast_2d(fit[0]), self.losses(y, scores(X, *fit))
        penalty = (self.l1 * np.abs(coefs) + self.l2 * coefs**2).sum(axis=1)
        return (losses if weights is None else losses * weights).sum(1) + lams * penalty


def adelie_path(model, X, y, lams, tol, weights=None):
    family = getattr(adelie.glm, model.family)
    state = adelie.grpnet(
        np.asfortranarray(X),
        family(model.response(y), weights=weights),
        alpha=model.ratio,
        lmda_path=model.alphas(lams, y, weights),
        tol=tol * 1e-4,  # these bound a squared step, so the useful values start lower
        irls_tol=tol * 1e-2,
        early_exit=False,
        progress_bar=False,
    )
    if len(state.intercepts) < np.size(lams):  # it gave up part of the way
        return np.zeros((np.size(lams), X.shape[1])), np.zeros(np.size(lams))
    return state.betas.toarray(), state.intercepts


def glum_path(model, X, y, lams, tol, weights=None, solver="auto"):
    fit = GeneralizedLinearRegressor(
        family=model.family,
        alpha=list(model.alphas(lams, y, weights)),
        l1_ratio=model.ratio,
        alpha_search=True,
        solver=solver,
        gradient_tol=tol,
        max_iter=10_000,
    ).fit(X, model.response(y), sample_weight=weights)
    return fit.coef_path_, fit.intercept_path_


def skglm_path(model, X, y, lams, tol):
    if model.family == "gaussian":
        datafit, solver = datafits.Quadratic(), solvers.AndersonCD(tol=tol)
    else:
        is_binomial = model.family == "binomial"
        datafit = datafits.Logistic() if is_binomial else datafits.Poisson()
        solver = solvers.ProxNewton(tol=tol, max_iter=100)
    X, y = np.asfortranarray(X), y.astype(float)
    w, f, fits = np.zeros(X.shape[1] + 1), np.zeros(len(y)), []
    for alpha in model.alphas(lams, y):
        penalty = penalties.L1_plus_L2(alpha, model.ratio)
        w = solver.solve(X, y, datafit, penalty, w, f)[0]  # this updates f too
        fits.append(w.copy())
    return np.array(fits)[:, :-1], np.array(fits)[:, -1]


@cache
def _compile_skglm(family):
    """Let Numba compile now, so that no trial is charged for it."""
    X, y = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % 2
    y = 2 * y - 1 if family == "binomial" else y
    skglm_path(Model(family, 1.0, 1.0), X, y, [0.1], 1e-6)


def paths(model, data):
    """Name each peer's function of (X, y, lams, tol) that suits the data."""
    weighted = {"weights": data.weights}
    found = {"adelie grpnet": partial(adelie_path, model, **weighted)}
    if data.d < data.n or model.l1:  # else it would factor a d × d Hessian at each step
        found["glum"] = partial(glum_path, model, **weighted)
    if not model.l1:
        found["glum, lbfgs"] = partial(glum_path, model, solver="lbfgs", **weighted)
    if data.weights is None:
        _compile_skglm(model.family)
        found["skglm"] = partial(skglm_path, model)
    return found


def entries(model, data, y, lams):
    return {
        name: Entry(partial(path, data.X, y, lams), True)
        for name, path in paths(model, data).items()
    }


def searches(model, data, y, lams, paths):
    """Cross-validate by a path per fold, at the tolerance that all the rows need."""
    X = data.X

    def search(path, *tol):
        errors = np.zeros(len(lams))
        for train, test in data.splits:
            fits = path(X[train], y[train], lams, *tol)
            errors += model.losses(y[test], scores(X[test], *fits)).mean(axis=1)
        return path(X, y, lams[[errors.argmin()]], *tol)

    return {
        f"{name} per fold": Entry(
            partial(search, path), "lars" not in name, partial(path, X, y, lams)
        )
        for name, path in paths.items()
    }
