"""Folds for rows that a plain shuffle would treat wrongly."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.inputs.arrays import (
    Indices,
    Seed,
    as_count,
    as_generator,
    flatten_column,
    require_same_rows,
    to_numpy,
)
from riskmin.inputs.labels import check_labels
from riskmin.validation.folds import Folds, Partition, Splits


def stratified_folds(
    y: ArrayLike, count: int = 10, *, groups: ArrayLike | None = None, rng: Seed = 0
) -> Folds:
    """Shuffle the rows into folds that each get an equal share of every class.

    A rare class is then among the training rows of every fold, if it has two rows.

    Parameters
    ----------
    y : array_like of shape (n,)
        The class of each row.
    count : int, default 10
        The number of folds.
    groups : array_like of shape (n,), optional
        Labels of rows that must stay together. The shares are then only as equal as
        whole groups allow.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    Folds
        For any ``folds`` argument, or scikit-learn's ``cv``.

    Examples
    --------
    >>> import numpy as np
    >>> import riskmin as rm
    >>> y = np.array([0, 0, 0, 0, 0, 0, 1, 1])
    >>> [y[test].tolist() for _, test in rm.stratified_folds(y, 2)]
    [[0, 0, 0, 1], [0, 0, 0, 1]]
    """
    classes = _numbered(y, "y")
    if groups is None:
        return Partition(_deal(classes, count, rng), count, source=y)
    if classes.max() >= max(2, len(classes) / 2):
        raise ValueError("y must hold classes, but most of its values are distinct")
    members = _numbered(groups, "groups")
    require_same_rows(y, groups, "groups", first="y")
    return Partition(_pack(members, classes, count, rng), count, source=groups)


def group_folds(groups: ArrayLike, count: int = 10, *, rng: Seed = 0) -> Folds:
    """Make folds of about equal size that never split a group of rows.

    Use them when rows come in clusters, such as the visits of one patient, and the
    model will be asked about new clusters.

    Parameters
    ----------
    groups : array_like of shape (n,)
        The group of each row.
    count : int, default 10
        The number of folds, at most the number of groups.
    rng : int or numpy.random.Generator, default 0
        The source of the order among groups of one size.

    Returns
    -------
    Folds
        For any ``folds`` argument, or scikit-learn's ``cv``.

    Examples
    --------
    >>> import riskmin as rm
    >>> for train, test in rm.group_folds(["a", "a", "b", "a", "c", "c"], 2):
    ...     print(train, test)
    [2 4 5] [0 1 3]
    [0 1 3] [2 4 5]
    """
    members = _numbered(groups, "groups")
    labels = _pack(members, np.zeros_like(members), count, rng)
    return Partition(labels, count, source=groups)


def forward_folds(times: ArrayLike, count: int = 5, *, gap: int = 0) -> Folds:
    """Make folds that train on the past and test on what came next.

    The distinct times are cut into ``count + 1`` blocks, the first taking any
    remainder. Each later block is tested in turn, on a fit to all that precedes it.

    Parameters
    ----------
    times : array_like of shape (n,)
        The date, or any number that tells the time, of each row. The rows may come in
        any order, and those of one time stay together.
    count : int, default 5
        The number of folds.
    gap : int, default 0
        How many distinct times to leave out before each test block, for targets that
        become known only later.

    Returns
    -------
    Folds
        For any ``folds`` argument, or scikit-learn's ``cv``.

    Examples
    --------
    >>> import riskmin as rm
    >>> for train, test in rm.forward_folds(range(2001, 2008), 2):
    ...     print(train, test)
    [0 1 2] [3 4]
    [0 1 2 3 4] [5 6]
    """
    count, gap = as_count(count, "count"), as_count(gap, "gap", minimum=0)
    ranks = _ranks_in_time(times)
    distinct = int(ranks.max()) + 1
    length = distinct // (count + 1)
    first = distinct - count * length
    if length == 0 or first <= gap:
        raise ValueError(
            f"times has {distinct} distinct values, too few for {count} folds "
            f"with a gap of {gap}"
        )
    pairs = tuple(
        (
            np.flatnonzero(ranks < start - gap),
            np.flatnonzero((ranks >= start) & (ranks < start + length)),
        )
        for start in range(first, distinct, length)
    )
    return Splits(pairs, source=times)


def _numbered(labels: ArrayLike, name: str) -> Indices:
    return np.unique(check_labels(labels, name), return_inverse=True)[1]


def _ranks_in_time(values: ArrayLike) -> Indices:
    times = flatten_column(to_numpy(values, "times"), "times")
    if times.dtype.kind in "US" or isinstance(times[0], str):
        raise ValueError("times holds text, which does not sort by date: convert it")
    # Dates with a time zone, and periods, arrive as objects. NaT differs from itself.
    if (times != times).any() or (times.dtype == object and None in times):
        raise ValueError("times contains a missing value")
    return np.unique(times, return_inverse=True)[1]


def _shuffled_order(keys: NDArray[Any], count: int, rng: Seed, noun: str) -> Indices:
    """Sort by key, with ties in random order, if there is enough to fill the folds."""
    if as_count(count, "count", minimum=2) > len(keys):
        raise ValueError(f"count is {count}, more than the {len(keys)} {noun}")
    order = as_generator(rng).permutation(len(keys))
    return order[np.argsort(keys[order], kind="stable")]


def _deal(classes: Indices, count: int, rng: Seed) -> Indices:
    """Sort the rows by class and deal them like cards, which shares out each class."""
    order = _shuffled_order(classes, count, rng, "rows")
    labels = np.empty_like(order)
    labels[order] = np.arange(len(order)) % count
    return labels


def _pack(members: Indices, classes: Indices, count: int, rng: Seed) -> Indices:
    """Give each group, largest first, to the fold that most lacks its classes."""
    contents = np.zeros((members.max() + 1, classes.max() + 1))
    np.add.at(contents, (members, classes), 1)
    shares = contents / contents.sum(axis=0)
    order = _shuffled_order(-shares.max(axis=1), count, rng, "groups")

    held, labels = np.zeros((count, shares.shape[1])), np.empty_like(order)
    for turn, group in enumerate(order):
        # The first round gives every fold a group, so that none stays empty.
        fold = turn if turn < count else (held @ shares[group]).argmin()
        held[fold] += shares[group]
        labels[group] = fold
    return labels[members]
