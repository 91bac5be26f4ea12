"""The folds of a report, and a learning curve over the same folds."""

from collections.abc import Callable, Sequence

import numpy as np

from riskmin.generalization import LearningCurve
from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.linear.result import Fit
from riskmin.losses import Loss
from riskmin.progress import progress
from riskmin.validation.folds import Folds, Partition

# From this many cells, half the folds give ample precision in half the time.
LARGE = 500_000
SHARES = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
HALF = SHARES.index(1 / 2)


def outer_folds(X: Matrix, origins: Indices, strata: Vector | None = None) -> Folds:
    """Make the folds on which errors are reported."""
    return _deal(origins, 10 if X.size < LARGE else 5, strata)


def inner_folds(X: Matrix, origins: Indices, strata: Vector | None = None) -> Indices:
    """Label the folds on which λ is chosen, within one set of training rows."""
    return _deal(origins, 5 if X.size < LARGE else 3, strata).labels


def _deal(origins: Indices, count: int, strata: Vector | None) -> Partition:
    """Deal shuffled rows into folds like cards, so that each fold has every class.

    Rows with one origin make one card: a row is not held out if its copy is fitted.
    """
    _, first, card = np.unique(origins, return_index=True, return_inverse=True)
    order = np.random.default_rng(0).permutation(len(first))
    count = min(count, len(first))
    if strata is not None:
        classes = strata[first].astype(np.intp)
        order = order[np.argsort(classes[order], kind="stable")]
        count = min(count, int(np.bincount(classes).min()))
    labels = np.empty(len(first), dtype=np.intp)
    labels[order] = np.arange(len(first)) % count
    return Partition(labels[card], count)


def learning_curve_at(
    lams: Sequence[float],
    fitter: Callable[..., Fit],
    X: Matrix,
    y: Vector,
    *,
    folds: Folds,
    loss: Loss,
    stratify: bool = False,
) -> LearningCurve:
    """Refit on growing shares of each fold's training rows, at that fold's own λ.

    The objective is a sum, so λ is the weight of a prior and suits any number of
    rows. One λ for all folds would have seen the held-out rows.
    """
    rng = np.random.default_rng(0)
    sizes, on_train, on_test = np.empty((3, len(SHARES), len(folds)))
    for fold, (train, test) in enumerate(progress(folds, "Learning curve")):
        order = rng.permutation(train)
        groups = [order[y[order] == c] for c in (0, 1)] if stratify else [order]
        held_out = X[test], y[test]
        for k, share in enumerate(SHARES):
            parts = [group[: int(np.ceil(share * len(group)))] for group in groups]
            rows = np.sort(np.concatenate(parts))
            seen = X[rows], y[rows]
            fit = fitter(*seen, lams[fold], standardize=True)
            sizes[k, fold] = len(rows)
            on_train[k, fold] = loss.of_model(fit, *seen).mean()
            on_test[k, fold] = loss.of_model(fit, *held_out).mean()
    typical = sizes.mean(axis=1).round().astype(np.intp)
    return LearningCurve(sizes=typical, fold_train=on_train, fold_test=on_test)
