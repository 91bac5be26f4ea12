"""What an expression evaluates to, and arithmetic that checks shapes.

A number is an ``mpf``. A vector or matrix is a two-dimensional NumPy array of them,
vectors being columns; a 1×1 result becomes a number. A finite set is a tuple.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, TypeAlias

import mpmath
import numpy as np

from riskmin.equations.errors import ShapeError, TooLargeError, UndefinedError
from riskmin.equations.evaluation.meter import meter

Value: TypeAlias = Any

DIGITS = 45
# Drawn values and literals must stay exact when limits and derivatives add digits.
INPUT_DIGITS = 320
MAX_TERMS = 5_000
# Shares of the digits in use. A method must get the first share right, which is a few
# more than the 25 in 45 that a link needs. What lies past the second is rounding error.
GOOD, NOISE = 0.7, 0.78
_MAX_BITS = 1_000
_DIGITS_PER_BIT = 0.301

mp = mpmath.MPContext()
mp.dps = DIGITS
mp.trap_complex = True

# Indices are converted in every inner loop.
_SMALL_WHOLE_NUMBERS = {mp.mpf(k)._mpf_: k for k in range(100)}


@dataclass(frozen=True)
class Identity:
    """A multiple of an identity matrix, whose size follows from what it meets."""

    scale: Value


@dataclass(frozen=True)
class Interval:
    """The numbers between two ends, each of which may belong to it."""

    low: Value
    high: Value
    closed: tuple[bool, bool] = (True, True)


@dataclass(frozen=True)
class Onwards:
    """The whole numbers from ``start`` on."""

    start: Value


@dataclass(frozen=True, eq=False)
class Region:
    """A set known only by its test of membership, given a value and a tolerance."""

    description: str
    contains: Callable[[Value, float], bool]


@dataclass(frozen=True, eq=False)
class Function:
    """A function passed as an argument, as in R(f)."""

    call: Callable[[list[Value]], Value]


def small(share: float) -> Value:
    """Return the size of the digit that stands this share of the way along a number.

    Methods take their tolerances from here, so that more digits give a smaller error,
    and the change in a result shows what the error was.
    """
    return _negative_power_of_ten(round(mp.dps * share))


@cache
def _negative_power_of_ten(digits: int) -> Value:
    with mp.workdps(15):
        return mp.mpf(10) ** -digits


def is_number(value: Value) -> bool:
    """Tell whether ``value`` is a single number."""
    return isinstance(value, mp.mpf)


def is_array(value: Value) -> bool:
    """Tell whether ``value`` is a vector or a matrix."""
    return isinstance(value, np.ndarray)


def describe(value: Value) -> str:
    """Name the shape of ``value``, for a message."""
    if is_array(value):
        rows, columns = value.shape
        return f"a {rows}-vector" if columns == 1 else f"a {rows}×{columns} matrix"
    names = {Identity: "an identity matrix", Function: "a function", mp.mpf: "a number"}
    return names.get(type(value), "a set")


def number(value: Value) -> Value:
    """Return ``value``, which must be a number."""
    if not is_number(value):
        raise ShapeError(f"{describe(value)} stands where a number must")
    return value


def moderate(value: Value) -> Value:
    """Return a number, unless writing out its digits would exhaust the memory."""
    if mp.isfinite(number(value)) and mp.mag(value) > _MAX_BITS:
        raise TooLargeError("a number is too large")
    return value


def noted(value: Value) -> Value:
    """Return a number, and tell the meter how far from 1 it is."""
    if value and mp.isfinite(value):
        meter.reach(min(abs(mp.mag(value)), _MAX_BITS**2) * _DIGITS_PER_BIT)
    return value


def whole(value: Value) -> int:
    """Return ``value``, which must be a whole number, as an ``int``."""
    if (known := _SMALL_WHOLE_NUMBERS.get(number(value)._mpf_)) is not None:
        return known
    if not mp.isfinite(moderate(value)) or abs(value - mp.nint(value)) > 1e-20:
        raise UndefinedError(f"{mp.nstr(value)} stands where a whole number must")
    return int(mp.nint(value))


def span(low: Value, high: Value) -> tuple[Value, ...]:
    """Return the whole numbers from ``low`` to ``high``."""
    if mp.isinf(number(low)) or mp.isinf(number(high)):
        raise TooLargeError("only a sum may be endless: give this range two ends")
    if high - low >= MAX_TERMS:
        raise TooLargeError(f"a range may hold {MAX_TERMS} terms at most")
    first, last = whole(low), whole(high)
    meter.spend(max(last - first, 0))
    return _span(first, last)


@lru_cache(maxsize=256)
def _span(first: int, last: int) -> tuple[Value, ...]:
    return tuple(map(mp.convert, range(first, last + 1)))


def require_room(rows: int, columns: int) -> None:
    """Refuse an array with too many entries, before it is made."""
    if not 0 <= rows * columns <= MAX_TERMS:
        raise TooLargeError(
            f"a {rows}×{columns} matrix is too large: {MAX_TERMS} entries at most"
        )


def as_array(value: Value) -> Value:
    """Return a number as a 1×1 matrix, and a matrix as it is."""
    return value if is_array(value) else np.array([[number(value)]], dtype=object)


def broadcast(a: Value, b: Value) -> tuple[Value, ...]:
    """Return two numbers or arrays as arrays of one shape."""
    return tuple(np.broadcast_arrays(as_array(a), as_array(b)))


def collapse(array: Value) -> Value:
    """Return a 1×1 matrix as a number, and any other as it is."""
    return array[0, 0] if array.shape == (1, 1) else array


def stack(values: Sequence[Value]) -> Value:
    """Put numbers and vectors on top of one another."""
    arrays = [as_array(value) for value in values]
    if len({array.shape[1] for array in arrays}) != 1:
        raise ShapeError("the rows of a matrix differ in length")
    require_room(sum(map(len, arrays)), arrays[0].shape[1])
    return collapse(np.vstack(arrays))


def entrywise(function: Callable[[Value], Value], value: Value) -> Value:
    """Apply a function of a number to each entry of ``value``."""
    if is_array(value):
        meter.spend(2 * value.size)
        return np.frompyfunc(function, 1, 1)(value)
    return function(number(value))


def identity(size: int) -> Value:
    """Return the identity matrix of this size."""
    require_room(size, size)
    return entrywise(mp.mpf, np.eye(size, dtype=object))


def sized(value: Value, like: Value) -> Value:
    """Give an identity matrix the size of the square matrix ``like``."""
    if isinstance(value, Identity) and is_array(like) and len(set(like.shape)) == 1:
        return identity(len(like)) * value.scale
    return value


def add(a: Value, b: Value) -> Value:
    """Return a + b."""
    if is_number(a) and is_number(b):
        return a + b
    a, b = sized(a, b), sized(b, a)
    if is_array(a) and is_array(b) and a.shape == b.shape:
        meter.spend(2 * a.size)
        return a + b
    if isinstance(a, Identity) and isinstance(b, Identity):
        return Identity(a.scale + b.scale)
    for first, second in (a, b), (b, a):
        if is_number(first) and first == 0:  # a zero fits any shape
            return second
        if is_number(first) and isinstance(second, tuple):
            return tuple(add(first, member) for member in second)
        if is_number(first) and isinstance(second, Interval):
            return Interval(first + second.low, first + second.high, second.closed)
    raise ShapeError(f"{describe(a)} cannot be added to {describe(b)}")


def multiply(a: Value, b: Value) -> Value:
    """Return the product ab."""
    if is_number(a) and is_number(b):
        return a * b
    if is_array(a) and is_array(b) and a.shape[1] == b.shape[0]:
        require_room(len(a), b.shape[1])
        meter.spend(len(a) * b.shape[1] * (len(b) + 4))
        products = [[mp.fdot(row, column) for column in b.T] for row in a]
        return collapse(np.array(products, dtype=object).reshape(len(a), b.shape[1]))
    for first, second in (a, b), (b, a):
        if isinstance(first, Identity) and not is_number(second):
            return multiply(first.scale, second)
        if is_number(first) and is_array(second):
            meter.spend(2 * second.size)
            return second * first
        if is_number(first) and isinstance(second, Identity):
            return Identity(first * second.scale)
        if is_number(first) and isinstance(second, tuple):
            return tuple(multiply(first, member) for member in second)
        if is_number(first) and isinstance(second, Interval):
            low, high = sorted([first * second.low, first * second.high])
            below, above = second.closed
            return Interval(low, high, (above, below) if first < 0 else (below, above))
    raise ShapeError(f"{describe(a)} cannot be multiplied by {describe(b)}")


def dot(a: Value, b: Value) -> Value:
    """Return a · b: the inner product of two columns, and otherwise the product."""
    are_columns = is_array(a) and is_array(b) and a.shape[1] == b.shape[1] == 1
    return multiply(a.T if are_columns else a, b)


def negate(value: Value) -> Value:
    """Return −value."""
    return -value if is_number(value) or is_array(value) else multiply(-mp.one, value)


def subtract(a: Value, b: Value) -> Value:
    """Return a − b."""
    return a - b if is_number(a) and is_number(b) else add(a, negate(b))


def divide(a: Value, b: Value) -> Value:
    """Return a / b, where b is a number."""
    noted(number(b))  # a divisor may be a rounding error that stands for 0
    return a / b if is_number(a) else multiply(1 / b, a)


def hadamard(a: Value, b: Value) -> Value:
    """Return the entrywise product of a and b."""
    if as_array(a).shape != as_array(b).shape:
        raise ShapeError(f"{describe(a)} and {describe(b)} have no entrywise product")
    meter.spend(2 * as_array(a).size)
    return a * b


def transpose(value: Value) -> Value:
    """Return the transpose of ``value``."""
    return value.T if is_array(value) else value


def fingerprint(value: Value) -> Hashable:
    """Return a key that is equal for equal values."""
    if is_array(value):
        return value.shape, tuple(entry._mpf_ for entry in value.flat)
    if isinstance(value, tuple):
        return "set", tuple(map(fingerprint, value))
    key: Hashable = value._mpf_ if is_number(value) else value
    return key


def from_numpy(data: Any) -> Value:
    """Convert a float or array, reading 0.1 as the decimal that it prints as."""
    array = np.asarray(data)
    if array.ndim > 2:
        raise ShapeError("an array may have two dimensions at most")
    array = array if array.ndim == 2 else array.reshape(-1, 1)
    require_room(*array.shape)
    with mp.workdps(INPUT_DIGITS):
        return collapse(
            entrywise(lambda x: x if is_number(x) else mp.mpf(repr(float(x))), array)
        )


def to_numpy(value: Value) -> Any:
    """Convert to an int, a float, or a float64 array that is flat for a vector."""
    if isinstance(value, tuple):
        return np.array([to_numpy(member) for member in value])
    if is_array(value):
        return (value[:, 0] if value.shape[1] == 1 else value).astype(float)
    return (
        int(value) if mp.isint(number(value)) and abs(value) < 2**53 else float(value)
    )
