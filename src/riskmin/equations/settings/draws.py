"""Seeded values for the variables of a setting: short decimals, held exactly."""

from collections.abc import Callable

import numpy as np

from riskmin.equations.errors import ShapeError
from riskmin.equations.evaluation import matrices, values
from riskmin.equations.evaluation.values import Value, mp

Rng = np.random.Generator


def between(rng: Rng, low: Value, high: Value) -> Value:
    """Draw a number strictly between two others."""
    return low + (high - low) * int(rng.integers(1, 1000)) / 1000


def whole_between(rng: Rng, low: Value, high: Value) -> Value:
    """Draw a whole number, the ends included."""
    return mp.mpf(int(rng.integers(values.whole(low), values.whole(high) + 1)))


def member(rng: Rng, members: tuple[Value, ...]) -> Value:
    """Draw one of the members."""
    return members[rng.integers(len(members))]


def repeated(draw: Callable[..., Value]) -> Callable[..., Value]:
    """Turn a draw of one number into a draw of a vector, whose size comes last."""
    return lambda rng, *given: values.stack(
        [draw(rng, *given[:-1]) for _ in values.span(mp.one, given[-1])]
    )


def general(rng: Rng, rows: Value, columns: Value = 1) -> Value:
    """Draw a matrix whose entries have either sign, and stay clear of zero."""
    shape = (
        len(values.span(mp.one, mp.mpf(rows))),
        len(values.span(mp.one, mp.mpf(columns))),
    )
    values.span(mp.one, mp.mpf(shape[0] * shape[1]))  # refuses a huge matrix
    return values.from_numpy(
        rng.choice([-1, 1], shape) * rng.integers(100, 2000, shape) / 1000
    )


def simplex(rng: Rng, size: Value) -> Value:
    """Draw positive entries that sum to 1."""
    sizes = values.entrywise(abs, general(rng, size))
    return values.divide(sizes, mp.fsum(values.as_array(sizes).flat))


def of_rank(rng: Rng, rows: Value, columns: Value, rank: Value) -> Value:
    """Draw a matrix of this rank."""
    return values.multiply(general(rng, rows, rank), general(rng, rank, columns))


def _symmetric(rng: Rng, rows: Value, columns: Value) -> Value:
    square = matrices.square(general(rng, rows, columns))
    return values.collapse(square + square.T)


def _positive_definite(rng: Rng, rows: Value, columns: Value) -> Value:
    square = matrices.square(general(rng, rows, columns))
    return values.collapse(square.T @ square + values.identity(len(square)) / 2)


def _orthonormal(rng: Rng, rows: Value, columns: Value) -> Value:
    if columns > rows:
        raise ShapeError("orthonormal columns cannot outnumber the rows")
    basis = values.as_array(general(rng, rows, columns))
    for j in range(basis.shape[1]):
        for k in range(j):
            basis[:, j] -= basis[:, k] * mp.fdot(basis[:, j], basis[:, k])
        basis[:, j] /= mp.sqrt(mp.fsum(basis[:, j], squared=True))
    return values.collapse(basis)


def _centred(rng: Rng, rows: Value, columns: Value) -> Value:
    matrix = values.as_array(general(rng, rows, columns))
    return matrix - matrix.sum(axis=0) / len(matrix)


MATRIX_KINDS: dict[str, Callable[..., Value]] = {
    "": general,
    "symmetric": _symmetric,
    "positive definite": _positive_definite,
    "orthonormal": _orthonormal,
    "centred": _centred,
}
