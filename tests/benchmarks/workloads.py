"""The seeded data that every contestant is given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.signal import lfilter

import riskmin as rm

# The library is tuned on the first three; the next two show whether that carries over.
SHAPES = {
    "small": (200, 10),
    "tall": (100_000, 50),
    "wide": (500, 5_000),
    "medium": (3_000, 120),
    "broad": (120, 900),
    "huge": (1_000_000, 50),
    # Everyday tables, whose columns are less tidy.
    "offsets": (100_000, 50, "offsets"),
    "indicators": (100_000, 50, "indicators"),
    "weighted": (100_000, 50, "weighted"),
    "short": (5_000, 30),
    "short-indicators": (5_000, 30, "indicators"),
}
CORRELATION = 0.7
GRID_SIZE = 100
FOLDS = 5
LEVELS = 10
CLASSES = 5


@dataclass(frozen=True)
class Workload:
    """Columns that each correlate with the next, of which at most 20 matter.

    With "offsets", each column has a unit of its own and a mean of up to a hundred
    standard deviations. With "indicators", the last ten are every level of a category.
    """

    n: int
    d: int
    kind: str = "plain"

    @cached_property
    def tidy(self):
        fresh = np.random.default_rng(0).standard_normal((self.n, self.d))
        fresh[:, 1:] *= (1 - CORRELATION**2) ** 0.5
        X = lfilter([1], [1, -CORRELATION], fresh, axis=1) + 1
        if self.kind == "indicators":
            levels = np.random.default_rng(4).integers(LEVELS, size=self.n)
            X[:, -LEVELS:] = np.eye(LEVELS)[levels]
        return X

    @cached_property
    def X(self):
        if self.kind != "offsets":
            return self.tidy
        rng = np.random.default_rng(4)
        return (self.tidy + rng.uniform(0, 100, self.d)) * 10 ** rng.uniform(
            -1, 1, self.d
        )

    @cached_property
    def weights(self):
        return draw_weights(self.n) if self.kind == "weighted" else None

    @property
    def options(self):
        return {} if self.weights is None else {"weights": self.weights}

    def total(self, losses):
        return losses.sum(axis=-1) if self.weights is None else losses @ self.weights

    @cached_property
    def signal(self):
        return self.draw_signal(1)

    def draw_signal(self, seed):
        rng, count = np.random.default_rng(seed), min(self.d // 2, 20)
        columns = rng.choice(self.d, count, replace=False)
        signal = self.tidy[:, columns] @ rng.standard_normal(count)
        return 2 * (signal - signal.mean()) / signal.std() + 0.5

    @cached_property
    def y(self):
        return self.signal + np.random.default_rng(2).standard_normal(self.n)

    @cached_property
    def heavy_tailed_y(self):
        return self.signal + np.random.default_rng(2).standard_t(3, self.n)

    @cached_property
    def labels(self):
        noise = np.random.default_rng(2).logistic(size=self.n)
        return np.where(self.signal + noise > 0, 1, -1)

    @cached_property
    def counts(self):
        return np.random.default_rng(2).poisson(np.exp(0.5 + self.signal / 4)) * 1.0

    @cached_property
    def classes(self):
        signals = np.array([self.draw_signal(10 + k) for k in range(CLASSES)]) / 2
        noise = np.random.default_rng(2).gumbel(size=signals.shape)
        return (signals + noise).argmax(axis=0)

    @cached_property
    def ridge_lams(self):
        return self.n * np.geomspace(1e2, 1e-4, GRID_SIZE)

    @cached_property
    def lasso_lams(self):
        """Span what scikit-learn does by default, or for wide data what adelie does."""
        fraction = 1e-3 if self.d < self.n else 1e-2
        return rm.lasso_lam_max(self.X, self.y) * np.geomspace(1, fraction, GRID_SIZE)

    @cached_property
    def l1_logistic_lams(self):
        """Fall from the λ that zeroes every weight to a hundredth, as adelie does."""
        events = self.labels > 0
        largest = np.abs((events - events.mean()) @ self.X).max()
        return largest * np.geomspace(1, 1e-2, GRID_SIZE)

    @cached_property
    def folds(self):
        return np.random.default_rng(3).permutation(self.n) % FOLDS

    @cached_property
    def splits(self):
        masks = [self.folds == fold for fold in range(FOLDS)]
        return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]


def draw_weights(n):
    return np.random.default_rng(5).uniform(0.2, 3, n)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def scores(X, coefs, intercepts):
    """Return a row of linear predictors for each fit, be there one or many."""
    return np.atleast_2d(coefs) @ X.T + np.reshape(intercepts, (-1, 1))


def residuals(X, y, coefs, intercepts):
    return y - scores(X, coefs, intercepts)


def estimates(fit):
    """Read (w, b) from one of our fits or paths, or from a scikit-learn estimator."""
    if hasattr(fit, "coef_"):
        return fit.coef_, fit.intercept_
    if hasattr(fit, "coefs"):
        return fit.coefs, fit.intercepts
    return fit.coef, fit.intercept


def from_params(params):
    """Read (w, b) from a vector that starts with the intercept."""
    return params[1:], params[0]
