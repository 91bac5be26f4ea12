"""The one input check that every fitter runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.inputs.arrays import (
    EPSILON,
    Array,
    Indices,
    Matrix,
    Vector,
    as_vector,
    flatten_column,
    require_finite,
    require_same_rows,
    shape_as_matrix,
    to_float,
)
from riskmin.inputs.frames import (
    Names,
    column_names,
    column_types,
    is_frame,
    select_columns,
)
from riskmin.inputs.labels import check_labels, encode_classes, encode_two_classes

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
        Finite float64 targets. Two classes are −1 and +1; K classes are 0 to K − 1.
    names : tuple of str, or None
        The column names, if X came with any.
    weights : ndarray of shape (n,), or None
        What multiplies each row's loss. All are positive: rows of weight zero are gone.
    offset : ndarray of shape (n,), or None
        A known term in each row's linear predictor.
    kept : ndarray of shape (n,), or None
        Where these rows stood among the caller's, if any were dropped for their weight.
    precision : float or ndarray of shape (d,)
        The machine epsilon of the type in which each column arrived.
    """

    X: Matrix
    y: Vector
    names: Names = None
    weights: Vector | None = None
    offset: Vector | None = None
    kept: Indices | None = None
    precision: Vector | float = EPSILON

    @property
    def total_weight(self) -> float:
        """The sum of the weights, which without any is the number of rows."""
        return len(self.y) if self.weights is None else float(self.weights.sum())

    def mean(self, values: Array) -> Array:
        """Average over the last axis, which runs along the rows, by their weights."""
        total = values.sum(axis=-1) if self.weights is None else values @ self.weights
        return np.asarray(total / self.total_weight)

    def take(self, rows: Indices | slice) -> "Data":
        """Return some of the rows, each with its weight and offset."""
        weights = None if self.weights is None else self.weights[rows]
        offset = None if self.offset is None else self.offset[rows]
        X, y = self.X[rows], self.y[rows]
        return Data(X, y, self.names, weights, offset, precision=self.precision)


def check_data(
    X: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> Data:
    """Check the features and real targets of a regression."""
    return check_rows(X, y, weights, offset, _check_targets)


def check_labelled_data(
    X: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> tuple[Data, NDArray[Any]]:
    """Check two-valued labels. Return data with y = ±1, and the sorted classes."""
    data = check_rows(X, y, weights, offset, check_labels)
    signs, classes = encode_two_classes(data.y)
    return replace(data, y=signs), classes


def check_class_data(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None
) -> tuple[Data, NDArray[Any]]:
    """Check labels of K classes. Return data with y = 0, …, K − 1, and the classes."""
    data = check_rows(X, y, weights, None, check_labels)
    positions, classes = encode_classes(data.y)
    return replace(data, y=positions), classes


def check_new_offset(X: ArrayLike, offset: ArrayLike | None) -> Vector | float:
    """Check the known terms in the scores of rows to predict; with none, return 0."""
    if offset is None:
        return 0.0
    known = as_vector(offset, "offset")
    require_same_rows(X, offset, "offset")
    return known


def check_rows(
    X: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None,
    offset: ArrayLike | None,
    check_y: Callable[[ArrayLike, str], NDArray[Any]],
) -> Data:
    """Check all that is given row by row, and drop the rows of weight zero."""
    features, names = check_features(X)
    data = Data(
        features,
        check_y(y, "y"),
        names,
        None if weights is None else _check_weights(weights),
        None if offset is None else _check_targets(offset, "offset"),
        precision=_precision(X),
    )
    for name, given in [("y", y), ("weights", weights), ("offset", offset)]:
        if given is not None:
            require_same_rows(X, given, name)
    if data.weights is None or data.weights.all():
        return data
    kept = np.flatnonzero(data.weights)
    return replace(data.take(kept), kept=kept)


def check_features(X: ArrayLike) -> tuple[Matrix, Names]:
    """Check X alone, and read its column names."""
    names = column_names(X)
    features = shape_as_matrix(to_float(X, "X"), "X")
    _require_squarable(features, "X", names)
    return features, names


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
        if not is_frame(X) and d > 1:
            raise ValueError(f"X must have {d} columns, but is a single Series")
        X, given = select_columns(X, names), names
    features = shape_as_matrix(to_float(X, "X"), "X")
    require_finite(features, "X", given)
    if features.shape[1] != d:
        raise ValueError(
            f"X must have {d} column(s), as in training, but has shape "
            f"{np.shape(X)}; write a single row as [[…]]"
        )
    return features


def _check_targets(values: ArrayLike, name: str) -> Vector:
    targets = flatten_column(to_float(values, name), name)
    _require_squarable(targets, name, None)
    return targets


def _check_weights(values: ArrayLike) -> Vector:
    weights = _check_targets(values, "weights")
    if weights.min() < 0:
        raise ValueError(
            f"weights must not be negative, but are {weights.min():g} "
            f"at position {weights.argmin()}"
        )
    if not weights.any():
        raise ValueError("weights are all zero, which leaves no rows to fit")
    return weights


def _precision(X: Any) -> Vector | float:
    """Say how finely X was rounded: converting it to float64 adds no digits."""
    if is_frame(X):
        kinds = column_types(X)
        if len(set(kinds)) > 1:
            return np.array([_epsilon(kind) for kind in kinds])
        return _epsilon(kinds[0])
    return _epsilon(getattr(X, "dtype", None))


def _epsilon(kind: object) -> float:
    if isinstance(kind, np.dtype) and kind.kind == "f" and kind.itemsize < 8:
        return float(np.finfo(kind).eps)
    return EPSILON


def _require_squarable(array: Array, name: str, names: Names) -> None:
    """Refuse NaN, infinity and extreme magnitudes, in one pass if all is well."""
    flat = array.ravel(order="K")
    if SMALLEST < math.sqrt(np.vdot(flat, flat)) < LARGEST:
        return
    require_finite(array, name, names)
    largest = np.abs(flat).max()
    if largest > LARGEST or 0 < largest < SMALLEST:
        raise ValueError(
            f"{name} has values of size {largest:.0e}, outside the supported range "
            f"{SMALLEST:.0e} to {LARGEST:.0e}: change its units"
        )
