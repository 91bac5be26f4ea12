"""Losses that a reader might write, and the conditions for a minimum, from scratch."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_ndtr, softmax

from riskmin import losses


class PseudoHuber(losses.ResidualLoss):
    def __call__(self, r):
        return np.hypot(1, r) - 1

    def derivative(self, r):
        return r / np.hypot(1, r)

    def second_derivative(self, r):
        return np.hypot(1, r) ** -3


class LogCosh(losses.ResidualLoss):
    """Written naively, so that it overflows, and its curvature rounds to zero."""

    def __call__(self, r):
        return np.log(np.cosh(r))

    def derivative(self, r):
        return np.tanh(r)

    def second_derivative(self, r):
        return 1 - np.tanh(r) ** 2


@dataclass(frozen=True)
class Expectile(losses.ResidualLoss):
    tau: float = 0.9

    def __call__(self, r):
        return self.second_derivative(r) * r**2 / 2

    def derivative(self, r):
        return self.second_derivative(r) * r

    def second_derivative(self, r):
        return 2 * np.where(r < 0, 1 - self.tau, self.tau)


class Quartic(losses.ResidualLoss):
    def __call__(self, r):
        return r**4

    def derivative(self, r):
        return 4 * r**3

    def second_derivative(self, r):
        return 12 * r**2


class SquaredHinge(losses.MarginLoss):
    def __call__(self, m):
        return np.maximum(1 - m, 0) ** 2

    def derivative(self, m):
        return -2 * np.maximum(1 - m, 0)

    def second_derivative(self, m):
        return 2.0 * (m < 1)


class Probit(losses.MarginLoss):
    def __call__(self, m):
        return -log_ndtr(m)

    def derivative(self, m):
        return -np.exp(-(m**2) / 2 - log_ndtr(m)) / (2 * np.pi) ** 0.5

    def second_derivative(self, m):
        return self.derivative(m) * (self.derivative(m) - m)


OF_RESIDUAL = [PseudoHuber(), LogCosh(), Expectile(), Quartic()]
OF_MARGIN = [SquaredHinge(), Probit(), losses.exponential, losses.squared_margin]
LIKELIHOODS = [losses.log, losses.poisson, losses.softmax]


def sample(loss, n, d, seed=0):
    """Draw correlated columns, and targets of the kind that the loss takes."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) + 0.5 * rng.normal(size=(n, 1)) + 1
    used = min(d, 4)
    signals = (X[:, :used] - 1) @ rng.normal(size=(used, 3)) / used**0.5
    if loss == losses.softmax:
        return X, (signals + rng.gumbel(size=(n, 3))).argmax(axis=1)
    if loss == losses.poisson:
        return X, rng.poisson(np.exp(0.5 + signals[:, 0] / 2))
    if isinstance(loss, losses.MarginLoss):
        return X, np.where(signals[:, 0] + rng.logistic(size=n) > 0, 1, -1)
    return X, 3 * signals[:, 0] + rng.standard_t(3, n)


def slopes(loss, y, scores):
    if loss == losses.softmax:
        return softmax(scores, axis=1) - (y[:, None] == np.unique(y))
    if loss == losses.poisson:
        return np.exp(scores) - y
    if loss == losses.log:
        return -y * expit(-y * scores)
    if isinstance(loss, losses.MarginLoss):
        return y * loss.derivative(y * scores)
    return -loss.derivative(y - scores)


def assert_optimal(X, y, fit, weights=1.0, offset=0.0, rtol=1e-7):
    """Assert that zero is a subgradient, to within a share of the size of its terms."""
    l1, l2 = (0, 0) if fit.penalty is None else (fit.penalty.l1, fit.penalty.l2)
    pulls = slopes(fit.loss, y, fit.linear_predictor(X) + offset).T * weights
    gradient = pulls @ X + 2 * l2 * fit.coef
    excess = np.where(
        fit.coef, np.abs(gradient + l1 * np.sign(fit.coef)), np.abs(gradient) - l1
    )
    assert np.all(excess <= rtol * (np.abs(pulls) @ np.abs(X)))
    if fit.has_intercept:
        assert np.all(np.abs(pulls.sum(-1)) <= rtol * np.abs(pulls).sum(-1))
    else:
        assert not np.any(fit.intercept)
