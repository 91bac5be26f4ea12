"""Data frames from pandas, polars and Arrow, read alike through narwhals.

narwhals is imported only once a frame turns up, so arrays never wait for it. pandas
needs a few lines of its own: it alone has an index, and lets column names repeat.
"""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import narwhals.stable.v2 as nw

Names: TypeAlias = tuple[str, ...] | None


def is_frame(values: object) -> bool:
    """Tell whether this is a table with named columns, from any library."""
    return hasattr(type(values), "columns")


def is_pandas(values: object) -> bool:
    """Tell whether this is a Series or a DataFrame, without importing pandas."""
    return hasattr(type(values), "iloc")


def as_block(frame: Any, name: str) -> NDArray[Any] | None:
    """Convert a frame of plain numbers in one piece; for any other, return ``None``."""
    if is_pandas(frame):
        kinds = set(frame.dtypes.tolist())
        is_plain = all(isinstance(k, np.dtype) and k.kind in "biuf" for k in kinds)
        return frame.to_numpy(dtype=np.float64) if is_plain else None
    wrapped = _wrap(frame, name)
    is_plain = all(k.is_float() or k.is_integer() for k in set(wrapped.schema.dtypes()))
    return wrapped.to_numpy() if is_plain else None


def column_names(X: Any, name: str = "X") -> Names:
    """Read the names of a frame's columns, or the name of a series."""
    if is_frame(X):
        labels = X.columns.tolist() if is_pandas(X) else _wrap(X, name).columns
        return tuple(map(str, labels))
    is_series = len(getattr(X, "shape", ())) == 1
    label = getattr(X, "name", None) if is_series else None
    return None if label in (None, "") else (str(label),)


def column_labels(names: Names, d: int) -> tuple[str, ...]:
    """Name the columns for display: their own names, or else x0, x1, …."""
    return names or tuple(f"x{j}" for j in range(d))


def columns(frame: Any, name: str = "X") -> list[Any]:
    """Split a frame into its library's own series."""
    return [column.to_native() for column in _wrap(frame, name).iter_columns()]


def column_types(frame: Any) -> list[Any]:
    """Return the type of each column, as NumPy's if it has one to match."""
    if is_pandas(frame):
        return [getattr(kind, "numpy_dtype", kind) for kind in frame.dtypes.tolist()]
    wrapped = _wrap(frame, "X")
    kinds = wrapped.schema.dtypes()
    example = {kind: j for j, kind in enumerate(kinds)}
    in_numpy = {kind: wrapped[:1, j].to_numpy().dtype for kind, j in example.items()}
    return [in_numpy[kind] for kind in kinds]


def select_columns(frame: Any, names: tuple[str, ...]) -> Any:
    """Return the named columns in this order, leaving out any others."""
    given = column_names(frame) or ()
    position = {name: j for j, name in enumerate(given)}
    if missing := [name for name in names if name not in position]:
        raise ValueError(f"X lacks columns that the model was fitted on: {missing}")
    if len(position) < len(given) or len(set(names)) < len(names):
        raise ValueError("X has repeated column names, which cannot be matched up")
    chosen = [position[name] for name in names]
    if is_pandas(frame):
        return frame.iloc[:, chosen]
    return _wrap(frame, "X")[:, chosen].to_native()


def take_rows(X: Any, rows: NDArray[np.intp]) -> Any:
    """Copy out some rows. A frame stays a frame, of the same library."""
    if is_pandas(X):
        return X.iloc[rows]
    return _wrap(X, "X")[rows].to_native() if is_frame(X) else X[rows]


def _wrap(frame: Any, name: str) -> "nw.DataFrame[Any]":
    import narwhals.stable.v2 as nw
    from narwhals.exceptions import DuplicateError

    if is_pandas(frame):
        frame = frame.set_axis(range(frame.shape[1]), axis="columns")
    try:
        wrapped: nw.DataFrame[Any] = nw.from_native(frame, eager_only=True)
    except DuplicateError:
        raise ValueError(f"{name} has repeated column names: rename them") from None
    except TypeError:
        raise ValueError(
            f"{name} must be a pandas, polars or Arrow table held in memory, but is a "
            f"{type(frame).__name__}; if it is lazy, pass {name}.collect()"
        ) from None
    return wrapped
