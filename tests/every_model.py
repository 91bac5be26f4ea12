"""Every loss with every penalty that it takes, for suites that try them all."""

from dataclasses import dataclass

import numpy as np
import pytest

import riskmin as rm
from riskmin import losses
from riskmin.penalties import L1, L2, ElasticNet


class LogCosh(losses.ResidualLoss):
    """A reader's own loss."""

    def __call__(self, r):
        return np.logaddexp(r, -r) - np.log(2)

    def derivative(self, r):
        return np.tanh(r)

    def second_derivative(self, r):
        return 1 - np.tanh(r) ** 2


SMOOTH = [
    losses.squared,
    losses.Huber(),
    LogCosh(),
    losses.poisson,
    losses.log,
    losses.exponential,
    losses.softmax,
]
KINKED = [losses.absolute, losses.Pinball(0.83), losses.hinge]
PENALTIES = [None, L2(1.7), L1(1.7), ElasticNet(1.3, 0.6)]


@dataclass(frozen=True)
class Model:
    loss: losses.Loss
    penalty: rm.penalties.Penalty | None

    def __str__(self):
        return f"{self.loss.name}-{type(self.penalty).__name__}"

    @property
    def is_for_labels(self):
        return isinstance(self.loss, losses.MarginLoss | losses.Softmax)

    def fit(self, X, y, lam=1.0, **options):
        penalty = self.penalty and lam * self.penalty
        return rm.fit(X, y, self.loss, penalty, **options)

    def path(self, X, y, lams, **options):
        return rm.fit_path(X, y, self.loss, self.penalty, lams, **options)

    def search(self, X, y, lams, **options):
        return rm.fit_cv(X, y, self.loss, self.penalty, lams, **options)

    def example(self, n=71, d=3, seed=0):
        """Draw correlated columns, and noisy targets of the loss's own kind."""
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(n, d)) + 0.6 * rng.normal(size=(n, 1)) + rng.normal(size=d)
        signal = (X - X.mean(axis=0)) @ np.resize([1, -0.7, 0.4], d) / d**0.5
        if self.loss == losses.poisson:
            return X, rng.poisson(np.exp(1 + signal / 2)) * 1.0
        if self.is_for_labels:
            cuts = [-0.7, 0.7] if self.loss == losses.softmax else [0]
            return X, np.digitize(1.5 * signal + rng.logistic(size=n), cuts)
        return X, 1 + 2 * signal + rng.standard_t(3, size=n)

    def row_losses(self, fit, X, y):
        if self.loss == losses.softmax:
            y = np.searchsorted(fit.classes, y)
        elif self.is_for_labels:
            y = np.where(y == fit.classes[1], 1, -1)
        return self.loss.value(y / 1, fit.linear_predictor(X).T)

    def objective(self, fit, X, y):
        penalty = fit.penalty(fit.coef) if self.penalty else 0
        return self.row_losses(fit, X, y).sum() + penalty


MODELS = [
    *(Model(loss, penalty) for loss in SMOOTH for penalty in PENALTIES),
    *(Model(loss, penalty) for loss in KINKED for penalty in PENALTIES[:3]),
]


def each(condition=lambda model: True):
    """Run a test on the models that meet the condition."""
    return pytest.mark.parametrize("model", list(filter(condition, MODELS)), ids=str)


every = each()
penalised = each(lambda model: model.penalty)
unpenalised = each(lambda model: not model.penalty)


def assert_same(fit, expected, tolerance=1e-7):
    for name in ("coef", "intercept"):
        ours, theirs = getattr(fit, name), getattr(expected, name)
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)
