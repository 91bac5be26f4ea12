"""The folds of a cross-validation, from any of the ways to describe them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import (
    Indices,
    Seed,
    Vector,
    as_count,
    as_generator,
    require_same_rows,
    to_numpy,
)
from riskmin.inputs.labels import check_labels

Pair: TypeAlias = tuple[Indices, Indices]


class Splitter(Protocol):
    """An object in the style of scikit-learn's ``KFold``."""

    def split(self, X: Any, y: Any) -> Iterable[Pair]:
        """Yield the training and test rows of each fold."""


FoldsLike: TypeAlias = (
    int | str | ArrayLike | Splitter | Iterable[tuple[ArrayLike, ArrayLike]]
)


@dataclass(frozen=True, eq=False, repr=False)
class Folds(ABC):
    """Rounds of training and testing. Iterating gives each ``(train, test)`` of rows.

    ``len`` gives the number of folds. scikit-learn accepts them as ``cv``.
    """

    # The column that the folds were made from, which must line up with X.
    source: Any = field(default=None, kw_only=True)

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Pair]: ...

    def __repr__(self) -> str:
        return f"<{len(self)} folds>"

    @abstractmethod
    def tests(self) -> Iterator[Indices]:
        """Yield each fold's held-out rows alone."""

    @abstractmethod
    def restrict(self, kept: Indices | None) -> "Folds":
        """Keep only these rows, renumbered, and the folds that still test any."""

    @property
    def leaves_one_out(self) -> bool:
        """Whether each row is held out alone, and all the others are fitted."""
        return False

    @property
    def name(self) -> str:
        """What to call a cross-validation on these folds."""
        return "leave-one-out" if self.leaves_one_out else f"{len(self)}-fold"

    def emphasis(self, weights: Vector | None) -> Vector | float:
        """Return what multiplies each fold's error, so that the weights count.

        An error is a weighted mean over a fold's rows. With one row to a fold its
        weight would cancel, so there the folds themselves are weighted.
        """
        if weights is None or not self.leaves_one_out:
            return 1.0
        return np.asarray(weights[np.concatenate(list(self.tests()))] / weights.mean())


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Folds):
    """Folds that hold out every row once, and train on all the rest.

    Attributes
    ----------
    labels : ndarray of shape (n,)
        The fold that holds out each row, from 0 to ``count − 1``.
    count : int
        The number of folds.
    """

    labels: Indices
    count: int

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Pair]:
        for fold in range(self.count):
            held_out = self.labels == fold
            yield np.flatnonzero(~held_out), np.flatnonzero(held_out)

    def tests(self) -> Iterator[Indices]:
        """Yield each fold's held-out rows alone."""
        if self.leaves_one_out:
            return iter(np.argsort(self.labels)[:, np.newaxis])
        return ((self.labels == fold).nonzero()[0] for fold in range(self.count))

    def restrict(self, kept: Indices | None) -> Folds:
        """Keep only these rows, renumbered, and the folds that still test any."""
        return self if kept is None else _by_label(self.labels[kept])

    @property
    def leaves_one_out(self) -> bool:
        """Whether each row is held out alone."""
        return self.count == len(self.labels)


@dataclass(frozen=True, eq=False, repr=False)
class Splits(Folds):
    """Folds that list their rows, and so may skip some or repeat them.

    Attributes
    ----------
    pairs : tuple of (train, test)
        The positions of each fold's rows.
    """

    pairs: tuple[Pair, ...]

    def __len__(self) -> int:
        return len(self.pairs)

    def __iter__(self) -> Iterator[Pair]:
        return iter(self.pairs)

    def tests(self) -> Iterator[Indices]:
        """Yield each fold's held-out rows alone."""
        return (test for _, test in self.pairs)

    def restrict(self, kept: Indices | None) -> Folds:
        """Keep only these rows, renumbered, and the folds that still test any."""
        if kept is None:
            return self
        renumbered = (
            [np.searchsorted(kept, rows[np.isin(rows, kept)]) for rows in pair]
            for pair in self.pairs
        )
        return _from_pairs((pair for pair in renumbered if len(pair[1])), len(kept))


def make_folds(
    folds: FoldsLike,
    X: Any,
    y: Any = None,
    *,
    rng: Seed = 0,
    kept: Indices | None = None,
) -> Folds:
    """Read a ``folds`` argument, as every cross-validation does.

    Parameters
    ----------
    folds : int, "loo", array_like of shape (n,), splitter or iterable of pairs
        A number of shuffled folds whose sizes differ by at most one; ``"loo"`` to
        leave out one row at a time; a label per row, the folds then following the
        sorted labels; a scikit-learn splitter; or each fold's ``(train, test)``, as
        positions or as masks. The last two are used as given.
    X : array_like with n rows
        The features. Only a splitter reads more than their length and pandas index.
    y : array_like of shape (n,), optional
        The targets, for a splitter that needs them.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.
    kept : ndarray of int, optional
        The only rows to use, in increasing order. The folds number them from 0.

    Returns
    -------
    Folds
        Iterating gives each fold's ``(train, test)``.

    Examples
    --------
    >>> from riskmin.validation.folds import make_folds
    >>> for train, test in make_folds(["a", "b", "a"], [[1], [2], [3]]):
    ...     print(train, test)
    [1] [0 2]
    [0 2] [1]
    """
    n = len(X if kept is None else kept)
    if n < 2:
        raise ValueError(f"folds need at least 2 rows to split, but X has {n}")
    if isinstance(folds, str):
        if folds != "loo":
            raise ValueError(
                'folds must be a count, "loo", a label per row, a splitter or a list '
                f"of (train, test), but is {folds!r}"
            )
        return Partition(np.arange(n), n)
    if hasattr(folds, "split") or isinstance(folds, Iterable | Sized):
        return _as_given(folds, X, y).restrict(kept)
    count = as_count(folds, "folds", minimum=2)
    if count > n:
        raise ValueError(f"folds is {count}, more than the {n} rows of X")
    return Partition(as_generator(rng).permutation(n) % count, count)


def _as_given(folds: Any, X: Any, y: Any) -> Folds:
    if isinstance(folds, Folds):
        if folds.source is not None:
            require_same_rows(X, folds.source, "folds")
        if isinstance(folds, Partition):
            require_same_rows(X, folds.labels, "folds")
            return folds
        return _from_pairs(folds, len(X))
    if hasattr(folds, "split"):
        return _from_splitter(folds, X, y)
    if isinstance(folds, Iterator) or _lists_pairs(folds):
        return _from_pairs(folds, len(X))
    labels = check_labels(folds, "folds")
    require_same_rows(X, folds, "folds")
    return _by_label(labels)


def _lists_pairs(folds: Any) -> bool:
    """Tell a list of (train, test) from a list of labels."""
    if not isinstance(folds, list | tuple) or not folds:
        return False
    return isinstance(folds[0], list | tuple) and len(folds[0]) > 1


def _by_label(labels: ArrayLike) -> Partition:
    distinct, positions = np.unique(labels, return_inverse=True)
    if len(distinct) < 2:
        raise ValueError("folds must have at least 2 distinct labels, but has 1")
    return Partition(positions, len(distinct))


def _from_splitter(splitter: Any, X: Any, y: Any) -> Folds:
    if isinstance(splitter, type):
        raise ValueError(f"folds is a class: pass an instance, {splitter.__name__}()")
    try:
        pairs = list(splitter.split(X, y))
    except ValueError as error:
        raise ValueError(
            f"folds could not split the rows: {error} If it needs groups, pass "
            "folds=list(splitter.split(X, y, groups))."
        ) from error
    return _from_pairs(pairs, len(X))


def _from_pairs(given: Iterable[Any], n: int) -> Folds:
    """Check the pairs, and notice if they are a partition, which has shortcuts."""
    pairs = []
    for fold, pair in enumerate(given):
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise ValueError(f"folds must hold (train, test), but fold {fold} does not")
        train, test = pair
        pairs.append(
            (
                _check_positions(train, n, f"the training rows of folds[{fold}]"),
                _check_positions(test, n, f"the test rows of folds[{fold}]"),
            )
        )
    if not pairs:
        raise ValueError("folds is empty; a generator can be used only once")

    labels = np.zeros(n, dtype=np.intp)
    for fold, (_, test) in enumerate(pairs):
        labels[test] = fold
    partition = Partition(labels, len(pairs))
    is_same = all(
        np.array_equal(train, rest) and np.array_equal(test, held_out)
        for (train, test), (rest, held_out) in zip(pairs, partition, strict=True)
    )
    return partition if is_same else Splits(tuple(pairs))


def _check_positions(values: ArrayLike, n: int, name: str) -> Indices:
    rows = to_numpy(values, name)
    if rows.dtype == bool and rows.shape == (n,):
        rows = np.flatnonzero(rows)
    if rows.size == 0:
        raise ValueError(f"{name} are none, or all have weight zero")
    are_positions = rows.ndim == 1 and rows.dtype.kind in "iu"
    if not are_positions or rows.min() < 0 or rows.max() >= n:
        raise ValueError(
            f"{name} must be positions from 0 to {n - 1}, or a mask of length {n}"
        )
    return rows.astype(np.intp)
