"""Powers, norms, entries and decompositions, in high precision."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from riskmin.equations.errors import (
    RefusalError,
    ShapeError,
    SingularError,
    UndefinedError,
)
from riskmin.equations.evaluation import elementary, values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.values import Identity, Value, mp

# The work of a decomposition, for each cube of the size.
_ELIMINATION, _ITERATION = 25, 80


def _to_mpmath(array: Value) -> Value:
    return mp.matrix(values.as_array(array).tolist())


def _from_mpmath(matrix: Value) -> Value:
    return values.entrywise(mp.mpf, np.array(matrix.tolist(), dtype=object))


def square(value: Value) -> Value:
    """Return ``value`` as a matrix, which must be square."""
    array = values.as_array(value)
    if array.shape[0] != array.shape[1]:
        raise ShapeError(f"{values.describe(value)} stands where a square matrix must")
    return array


def is_square(value: Value) -> bool:
    """Tell whether ``value`` is a square matrix."""
    return values.is_array(value) and value.shape[0] == value.shape[1] > 1


def not_square(value: Value) -> Value:
    """Return the argument of exp or log, which a square matrix has of its own too."""
    if is_square(value):
        fix = "write it for one entry, or by the eigenvalues"
        raise RefusalError(f"exp and log of a square matrix have two readings: {fix}")
    return value


def largest(value: Value) -> Value:
    """Return the largest absolute entry."""
    return max(map(abs, values.as_array(value).flat), default=mp.zero)


def inverse(value: Value) -> Value:
    """Return the inverse of a square matrix."""
    meter.spend(_ELIMINATION * len(square(value)) ** 3)
    result = _inverse(tuple(map(tuple, square(value))), mp.dps)
    values.noted(largest(result))
    return result


@lru_cache(maxsize=256)
def _inverse(rows: tuple[tuple[Value, ...], ...], digits: int) -> Value:
    array = np.array(rows, dtype=object)
    try:
        result = _from_mpmath(mp.inverse(_to_mpmath(array)))
    except (ZeroDivisionError, TypeError):  # mpmath's LU finds no pivot: TypeError
        raise SingularError("a singular matrix has no inverse") from None
    if largest(result) * largest(array) > mp.mpf(10) ** (digits - 10):
        raise SingularError("a singular matrix has no inverse")
    return result


def determinant(value: Value) -> Value:
    """Return the determinant of a square matrix."""
    meter.spend(_ELIMINATION * len(square(value)) ** 3)
    try:
        return mp.mpf(mp.det(_to_mpmath(square(value))))
    except TypeError:  # as in the inverse
        return mp.zero


def eigen(value: Value) -> tuple[list[Value], Value]:
    """Return a symmetric matrix's eigenvalues, rising, and eigenvectors, as columns."""
    array = square(value)
    if largest(array - array.T) > 1e-9 * largest(array) + values.small(values.GOOD):
        raise UndefinedError("the matrix is not symmetric")
    meter.spend(_ITERATION * len(array) ** 3)
    eigenvalues, vectors = mp.eigsy(_to_mpmath(array))
    return list(eigenvalues), _from_mpmath(vectors)


def svd(value: Value) -> tuple[Value, list[Value], Value]:
    """Return U, the singular values that are not zero, and a square V."""
    meter.spend(_ITERATION * max(values.as_array(value).shape) ** 3)
    left, singular, right = mp.svd_r(_to_mpmath(value), full_matrices=True)
    negligible = max(singular[0], 1) * values.small(values.NOISE)
    kept = [s for s in singular if s > negligible]
    return _from_mpmath(left)[:, : len(kept)], kept, _from_mpmath(right).T


def pseudoinverse(value: Value) -> Value:
    """Return the Moore–Penrose inverse."""
    left, singular, right = svd(value)
    if not singular:
        return values.multiply(mp.zero, values.transpose(value))
    scaled = right[:, : len(singular)] / np.array(singular, dtype=object)
    return values.multiply(scaled, left.T)


def power(base: Value, exponent: Value) -> Value:
    """Raise a number or a square matrix to a power."""
    if isinstance(base, Identity):
        return Identity(elementary.power(base.scale, exponent))
    if not values.is_array(base):
        return elementary.power(values.number(base), exponent)
    elementary.require_moderate_exponent(exponent)
    if not mp.isint(exponent):
        eigenvalues, vectors = eigen(base)
        rounding = values.small(values.NOISE) * largest(base)
        powers = np.array([mp.chop(e, rounding) ** exponent for e in eigenvalues])
        return values.multiply(vectors * powers, vectors.T)
    base = inverse(base) if exponent < 0 else square(base)
    if abs(exponent) == 1:
        return base
    meter.spend(6 * len(base) ** 3 * int(exponent).bit_length())
    return _from_mpmath(_to_mpmath(base) ** abs(int(exponent)))


def norm(value: Value, order: Value) -> Value:
    """Return the ℓp norm of a vector, or the spectral norm of a matrix."""
    array = values.as_array(value)
    if min(array.shape) > 1:
        if order != 2:
            raise RefusalError("the norm of a matrix takes the subscript 2, F or *")
        return max(svd(array)[1], default=mp.zero)
    meter.spend(2 * array.size)
    if order == 2:
        return mp.sqrt(mp.fsum(array.flat, squared=True))
    if order == 0:
        return mp.mpf(sum(abs(entry) > values.small(0.62) for entry in array.flat))
    if order == mp.inf:
        return largest(array)
    return mp.fsum(elementary.power(abs(x), order) for x in array.flat) ** (1 / order)


def diagonal(value: Value) -> Value:
    """Return the diagonal matrix of a vector, or the diagonal of a matrix."""
    array = values.as_array(value)
    if array.shape[1] == 1:
        return values.collapse(values.identity(len(array)) * array)
    return square(array).diagonal().reshape(-1, 1)


def positions(index: Value, length: int, *, dropped: bool = False) -> list[int]:
    """Return, from 0, the positions that a number or a set names, or all the others."""
    members = index if isinstance(index, tuple) else (index,)
    named = [values.whole(member) - 1 for member in members]
    for position in named:
        if not 0 <= position < length:
            raise ShapeError(f"there is no entry {position + 1} among {length}")
    return [p for p in range(length) if p not in named] if dropped else named


def select(value: Value, axes: Sequence[tuple[Value, bool]]) -> Value:
    """Take entries. Each axis has an index, and a flag to take the others instead."""
    if values.is_number(value) and all(axis == (1, False) for axis in axes):
        return value  # a vector of one entry
    if not values.is_array(value) or len(axes) > 2:
        raise ShapeError(f"{values.describe(value)} cannot take this subscript")
    if len(axes) == 1 and len(value) == 1:
        return values.transpose(select(value.T, axes))
    index, dropped = axes[0]
    if (
        len(axes) == 1
        and value.shape[1] > 1
        and values.is_number(index)
        and not dropped
    ):
        raise RefusalError("one index on a matrix is ambiguous: write X_{i:} or X_{:j}")
    for axis, (index, dropped) in enumerate(axes):
        value = value.take(positions(index, value.shape[axis], dropped=dropped), axis)
    return values.collapse(value)
