"""The one input check that every fitter runs."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.inputs.arrays import (
    Array,
    Indices,
    Matrix,
    Vector,
    as_matrix,
    as_vector,
    flatten_column,
    is_pandas,
    require_finite,
    require_same_rows,
    shape_as_matrix,
    to_float,
    to_numpy,
)

Names: TypeAlias = tuple[str, ...] | None

# Fitters square the data, and a float64 holds about 1e-308 to 1e308.
LARGEST = 1e140
SMALLEST = 1e-140


@dataclass(frozen=True, eq=False)
class Data:
    """Checked training data. The arrays may be the caller's: never write to them.

    Attributes
    ----------
    X : ndarray of shape (n, d)
        Finite float64 features.
    y : ndarray of shape (n,)
        Finite float64 targets; −1 or +1 for a classifier.
    names : tuple of str, or None
        The column names, if X came with any.
    """

    X: Matrix
    y: Vector
    names: Names = None

    def take(self, rows: Indices) -> "Data":
        """Copy out some of the rows."""
        return Data(self.X[rows], self.y[rows], self.names)


def check_data(X: ArrayLike, y: ArrayLike) -> Data:
    """Check the features and real targets of a regression."""
    features, names = check_features(X)
    targets = flatten_column(to_float(y, "y"), "y")
    _require_squarable(targets, "y", None)
    require_same_rows(X, y, "y")
    return Data(features, targets, names)


def check_labelled_data(X: ArrayLike, y: ArrayLike) -> tuple[Data, NDArray[Any]]:
    """Check features and two-valued labels.

    Returns the data with labels −1 and +1, and the two classes in sorted order.
    The class that sorts last is +1.
    """
    features, names = check_features(X)
    labels = check_labels(y, "y")
    require_same_rows(X, y, "y")
    # Sorting every label, as np.unique does, would take longer than a step of the fit.
    classes = np.sort(labels[[0, (labels != labels[0]).argmax()]])
    # A label that equals neither class gives 0; so does one that equals both.
    signs = np.subtract(labels == classes[1], labels == classes[0], dtype=np.float64)
    if np.count_nonzero(signs) < len(signs):
        classes = np.unique(labels)
        shown = ", ".join(map(repr, classes[:4].tolist()))
        raise ValueError(
            f"y must have exactly two classes, but has {len(classes)}: "
            f"{shown}{', …' if len(classes) > 4 else ''}"
        )
    return Data(features, signs, names), classes


def check_features(X: ArrayLike) -> tuple[Matrix, Names]:
    """Check X alone, and read its column names."""
    names = column_names(X)
    features = shape_as_matrix(to_float(X, "X"), "X")
    _require_squarable(features, "X", names)
    return features, names


def check_labels(values: ArrayLike, name: str) -> NDArray[Any]:
    """Check one label per row: all numbers or all text, and none missing."""
    labels = flatten_column(to_numpy(values, name), name)
    if labels.dtype.kind == "U" and not isinstance(values, np.ndarray):
        # NumPy would quietly turn the NaN in ["a", nan] into the text "nan".
        _require_one_kind(np.array(values, dtype=object).ravel(), name)
    elif labels.dtype.kind == "O":
        _require_one_kind(labels, name)
    elif labels.dtype.kind in "fc":
        as_vector(labels, name)
    elif labels.dtype.kind in "mM" and np.isnat(labels).any():
        raise ValueError(f"{name} contains NaT (a missing value)")
    return labels


def _require_one_kind(labels: NDArray[Any], name: str) -> None:
    is_text = np.array([isinstance(label, str) for label in labels])
    if not is_text.all():
        require_finite(to_float(np.where(is_text, 0, labels), name), name)
        if is_text.any():
            raise ValueError(f"{name} mixes text and numbers, which cannot be sorted")


def check_lams(lams: ArrayLike) -> Vector:
    """Check a grid of penalties, keeping its order. One number is a grid of one."""
    grid = as_vector(np.atleast_1d(to_float(lams, "lams")), "lams")
    if grid.min() < 0:
        raise ValueError(f"lams must not be negative, but contains {grid.min():g}")
    return grid


def check_new_features(X: Any, names: Names, d: int) -> Matrix:
    """Check rows to predict for, putting named columns in their training order."""
    given = column_names(X)
    if names is not None and given is not None and given != names:
        if X.ndim == 1 and d > 1:
            raise ValueError(f"X must have {d} columns, but is a single Series")
        X = _select_columns(X, given, names)
    features = as_matrix(X, "X")
    if features.shape[1] != d:
        raise ValueError(
            f"X must have {d} column(s), as in training, but has shape "
            f"{np.shape(X)}; write a single row as [[…]]"
        )
    return features


def _select_columns(X: Any, given: tuple[str, ...], names: tuple[str, ...]) -> Any:
    position = {name: j for j, name in enumerate(given)}
    if missing := [name for name in names if name not in position]:
        raise ValueError(f"X lacks columns that the model was fitted on: {missing}")
    if len(position) < len(given) or len(set(names)) < len(names):
        raise ValueError("X has repeated column names, which cannot be matched up")
    return X.iloc[:, [position[name] for name in names]]


def column_names(X: Any) -> Names:
    """Read the names of a DataFrame's columns, or the name of a Series."""
    if not is_pandas(X):
        return None
    if X.ndim == 2:
        return tuple(map(str, X.columns.tolist()))
    return None if X.name is None else (str(X.name),)


def column_labels(names: Names, d: int) -> tuple[str, ...]:
    """Name the columns for display: their own names, or else x0, x1, …."""
    return names or tuple(f"x{j}" for j in range(d))


def _require_squarable(array: Array, name: str, columns: Names) -> None:
    """Refuse NaN, infinity and extreme magnitudes, in one pass if all is well."""
    flat = array.ravel(order="K")
    if SMALLEST < math.sqrt(np.vdot(flat, flat)) < LARGEST:
        return
    require_finite(array, name, columns)
    largest = np.abs(flat).max()
    if largest > LARGEST or 0 < largest < SMALLEST:
        raise ValueError(
            f"{name} has values of size {largest:.0e}, outside the supported range "
            f"{SMALLEST:.0e} to {LARGEST:.0e}: change its units"
        )
