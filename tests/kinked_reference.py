"""The conditions for a minimum of a kinked loss, checked by a linear program."""

import numpy as np
from scipy.optimize import linprog

from riskmin import losses


def slopes(loss, y):
    """Return the slopes of each row's loss below and above r = y − f = 0."""
    if loss == losses.hinge:
        return -1.0 * (y < 0), 1.0 * (y > 0)
    below, above = (-1, 1) if loss == losses.absolute else (loss.tau - 1, loss.tau)
    return np.full(len(y), below), np.full(len(y), above)


def imbalance(X, y, fit, weights=None, scale=1.0):
    """Return how far from zero the nearest subgradient is, relative to its terms."""
    n, d = X.shape
    below, above = np.array(slopes(fit.loss, y)) * (1 if weights is None else weights)
    r = y - X @ fit.coef - fit.intercept
    sizes = np.abs(y) + np.abs(X) @ np.abs(fit.coef) + abs(fit.intercept)
    tie = 1e-11 * (sizes + sizes.mean())
    least, most = np.where(r > tie, above, below), np.where(r < -tie, below, above)
    bounds = [*zip(least, most, strict=True)]
    l1, l2 = (fit.penalty.l1, fit.penalty.l2) if fit.penalty else (0, 0)
    w, Z = fit.coef * scale, (X - fit.has_intercept * X.mean(axis=0)) / scale
    bounds += [*zip(np.where(w > 0, 1, -1), np.where(w < 0, -1, 1), strict=True)]
    A, b = np.hstack([Z.T, -l1 * np.eye(d)]), 2 * l2 * w
    if fit.has_intercept:
        A, b = np.vstack([A, np.arange(n + d) < n]), np.append(b, 0)
    units = np.abs(A) @ np.append(above - below, np.ones(d)) + np.abs(b) + 1e-300
    A, b, slack = A / units[:, None], b / units, np.eye(len(b))
    costs = np.append(np.zeros(n + d), np.ones(2 * len(b)))
    bounds += [(0, None)] * (2 * len(b))
    return linprog(costs, A_eq=np.hstack([A, slack, -slack]), b_eq=b, bounds=bounds).fun
