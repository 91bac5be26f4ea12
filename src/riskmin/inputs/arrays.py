"""Array types, and the checks that turn what a caller passes into them.

Every check takes the argument's name, so that its ``ValueError`` can say which
argument is wrong and why. None modifies its input.
"""

import math
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.inputs.frames import as_block, column_names, columns, is_frame, is_pandas

Array: TypeAlias = NDArray[np.float64]
Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Seed: TypeAlias = int | np.random.Generator

EPSILON = float(np.finfo(np.float64).eps)

_Scalar = TypeVar("_Scalar", bound=np.generic)
_REAL_KINDS = "biuf"


def read_only(values: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Return a copy that cannot be written to, unless the array already is one."""
    if values.flags.owndata and not values.flags.writeable:
        return values
    copy = np.array(values)
    copy.flags.writeable = False
    return copy


def row_blocks(n: int, width: int, *, least: int = 256) -> list[slice]:
    """Cut n rows into blocks small enough to stay in the processor's cache."""
    step = max(least, 2**16 // max(width, 1))
    return [slice(start, min(start + step, n)) for start in range(0, n, step)]


def to_numpy(values: Any, name: str) -> NDArray[Any]:
    """Convert to an array of whatever type fits, refusing masked or ragged input."""
    if type(values) is np.ndarray:
        return values
    if hasattr(type(values), "toarray"):
        raise ValueError(
            f"{name} is sparse, and riskmin needs it dense: pass {name}.toarray()"
        )
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values: drop or fill them")
    if hasattr(values, "to_pylist") and getattr(values, "null_count", False):
        values = values.to_pylist()  # Arrow would turn a missing category into another
    try:
        return np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} is ragged: its rows differ in length") from error


def to_float(values: Any, name: str) -> Array:
    """Convert real numbers to float64; missing values become NaN."""
    if type(values) is np.ndarray and values.dtype == np.float64:
        return values
    if is_frame(values):
        return _frame_to_float(values, name)
    array = to_numpy(values, name)
    if array.dtype.kind in _REAL_KINDS:
        return array.astype(np.float64, copy=False)
    if array.dtype.kind == "O":
        numbers = [_object_to_float(value, name) for value in array.flat]
        return np.array(numbers, dtype=np.float64).reshape(array.shape)
    found = {"c": "complex values", "U": "text", "S": "text", "M": "dates"}
    cause = found.get(array.dtype.kind, f"values of type {array.dtype}")
    raise ValueError(f"{name} must hold real numbers, but holds {cause}")


def _frame_to_float(frame: Any, name: str) -> Matrix:
    if (block := as_block(frame, name)) is not None:
        return to_float(block, name)
    named = zip(columns(frame, name), column_names(frame, name) or (), strict=True)
    converted = [to_float(part, f"{name} (column {label!r})") for part, label in named]
    return np.array(converted).reshape(frame.shape[::-1]).T


def _object_to_float(value: object, name: str) -> float:
    if isinstance(value, Real | Decimal | np.bool_):
        try:
            return float(value)
        except OverflowError:
            return math.inf
    if value is None or type(value).__name__ == "NAType":
        return math.nan
    kind = "text" if isinstance(value, str) else type(value).__name__
    raise ValueError(f"{name} must hold real numbers, but holds {kind}: {value!r:.40}")


def require_finite(
    array: Array, name: str, names: tuple[str, ...] | None = None
) -> None:
    """Refuse NaN and infinity, saying where the first one is."""
    finite = np.isfinite(array)
    if finite.all():
        return
    first = np.unravel_index(np.argmin(finite), array.shape)
    cause = "NaN (a missing value)" if np.isnan(array[first]) else "infinity"
    place = ""
    if array.ndim == 1:
        place = f" at position {first[0]}"
    elif array.ndim == 2:
        column = repr(names[first[1]]) if names else first[1]
        place = f" in row {first[0]}, column {column}"
    raise ValueError(f"{name} must be finite, but contains {cause}{place}")


def require_same_rows(X: Any, other: Any, name: str, *, first: str = "X") -> None:
    """Refuse a per-row argument whose length or pandas index is not that of X."""
    if len(X) != len(other):
        raise ValueError(
            f"{first} and {name} must have the same number of rows, "
            f"but {first} has {len(X)} and {name} has {len(other)}"
        )
    # Pairing by label and pairing by position are each wrong for someone: ask.
    if is_pandas(X) and is_pandas(other) and not X.index.equals(other.index):
        raise ValueError(
            f"{first} and {name} have different indexes: pass "
            f"{name}.loc[{first}.index] to pair rows by label, or {name}.to_numpy() "
            "to pair them by position"
        )


def flatten_column(array: NDArray[_Scalar], name: str) -> NDArray[_Scalar]:
    """Return shape (n,) given shape (n,) or (n, 1), with n ≥ 1."""
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(
            f"{name} must be one-dimensional or a single column, "
            f"but has shape {array.shape}"
        )
    if array.size == 0:
        raise ValueError(f"{name} is empty: it has no rows")
    return array


def shape_as_matrix(array: Array, name: str) -> Matrix:
    """Return shape (n, d) with n, d ≥ 1, reading shape (n,) as one column."""
    if array.ndim == 1:
        array = array[:, np.newaxis]
    if array.ndim != 2:
        raise ValueError(
            f"{name} must have one or two dimensions, but has shape {array.shape}"
        )
    if array.size == 0:
        missing = "rows" if len(array) == 0 else "columns"
        raise ValueError(f"{name} is empty: it has no {missing}")
    return array


def as_array(values: ArrayLike, name: str) -> Array:
    """Check finite real numbers of any shape."""
    array = to_float(values, name)
    require_finite(array, name)
    return array


def as_vector(values: ArrayLike, name: str) -> Vector:
    """Check a flat sequence, or a single column, of finite real numbers."""
    vector = flatten_column(to_float(values, name), name)
    require_finite(vector, name)
    return vector


def as_matrix(values: ArrayLike, name: str) -> Matrix:
    """Check a table of finite real numbers; a flat sequence is one column."""
    matrix = shape_as_matrix(to_float(values, name), name)
    require_finite(matrix, name)
    return matrix


def as_number(value: Any, name: str) -> float:
    """Check one finite real number."""
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    array = as_array(value, name)
    if array.ndim != 0:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}")
    return float(array)


def as_nonnegative(value: Any, name: str) -> float:
    """Check one finite number that is zero or more."""
    number = as_number(value, name)
    if number < 0:
        raise ValueError(f"{name} must not be negative, but is {number:g}")
    return number


def as_positive(value: Any, name: str) -> float:
    """Check one finite number above zero."""
    number = as_number(value, name)
    if number <= 0:
        raise ValueError(f"{name} must be positive, but is {number:g}")
    return number


def as_count(value: Any, name: str, *, minimum: int = 1) -> int:
    """Check a whole number that is at least ``minimum``."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be an integer, but is {value!r}")
    if int(value) < minimum:
        raise ValueError(f"{name} must be at least {minimum}, but is {value}")
    return int(value)


def as_flag(value: Any, name: str) -> bool:
    """Check ``True`` or ``False``, so that ``"no"`` is not taken for yes."""
    if not isinstance(value, (bool, np.bool_)):
        raise ValueError(f"{name} must be True or False, but is {value!r}")
    return bool(value)


def as_generator(rng: Any) -> np.random.Generator:
    """Check a seed or a generator. ``None`` is refused, as no run could repeat it."""
    if isinstance(rng, np.random.Generator):
        return rng
    if not isinstance(rng, Integral) or int(rng) < 0:
        raise ValueError(
            f"rng must be a seed of 0 or more, or a NumPy Generator, but is {rng!r}"
        )
    return np.random.default_rng(int(rng))
