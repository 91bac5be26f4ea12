"""Splitting rows into the folds of a cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import (
    Indices,
    Seed,
    as_count,
    as_generator,
    require_same_rows,
)
from riskmin.inputs.data import check_labels

FoldsLike: TypeAlias = int | str | ArrayLike


@dataclass(frozen=True, eq=False)
class Folds:
    """A partition of the rows. Iterating gives each fold's ``(train, test)`` rows.

    Attributes
    ----------
    labels : ndarray of shape (n,)
        The fold that holds out each row, from 0 to ``count − 1``.
    count : int
        The number of folds, which ``len`` also gives.
    """

    labels: Indices
    count: int

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[tuple[Indices, Indices]]:
        for fold in range(self.count):
            held_out = self.labels == fold
            yield np.flatnonzero(~held_out), np.flatnonzero(held_out)

    def tests(self) -> Iterator[Indices]:
        """Yield each fold's held-out rows alone."""
        return ((self.labels == fold).nonzero()[0] for fold in range(self.count))


def make_folds(folds: FoldsLike, X: Any, *, rng: Seed = 0) -> Folds:
    """Assign each row of X to a fold.

    Parameters
    ----------
    folds : int, "loo" or array_like of shape (n,)
        A number of shuffled folds whose sizes differ by at most one; ``"loo"`` to
        leave out one row at a time; or a label per row, the folds then following
        the sorted labels.
    X : array_like with n rows
        The features. Only their length and any pandas index are read.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    Folds
        The partition.

    Examples
    --------
    >>> from riskmin.validation.folds import make_folds
    >>> for train, test in make_folds(["a", "b", "a"], [[1], [2], [3]]):
    ...     print(train, test)
    [1] [0 2]
    [0 2] [1]
    """
    n = len(X)
    if n < 2:
        raise ValueError(f"folds need at least 2 rows to split, but X has {n}")
    if isinstance(folds, str) or hasattr(folds, "get_n_splits"):
        if folds != "loo":
            raise ValueError(
                f'folds must be a count, "loo" or a label per row, but is {folds!r}'
            )
        return Folds(np.arange(n), n)
    if not hasattr(folds, "__len__"):
        count = as_count(folds, "folds", minimum=2)
        if count > n:
            raise ValueError(f"folds is {count}, more than the {n} rows of X")
        return Folds(as_generator(rng).permutation(n) % count, count)

    given = check_labels(folds, "folds")
    require_same_rows(X, folds, "folds")
    distinct, labels = np.unique(given, return_inverse=True)
    if len(distinct) < 2:
        raise ValueError("folds must have at least 2 distinct labels, but has 1")
    return Folds(labels, len(distinct))
