"""The rows that the logistic solver sees: few, well-separated columns, and signs.

Under the penalty λ‖w‖², and for the least-norm fit at λ = 0, the best w is a
combination of the rows of X. Write w = Vu, where V is an orthonormal basis of the
rows' span. Then ‖w‖ = ‖u‖, so fitting u to the columns XV is the same problem.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.linalg import solve_triangular

from riskmin.inputs.arrays import Array, Matrix, Vector, row_blocks
from riskmin.inputs.data import SMALLEST, Data
from riskmin.numerics.centering import (
    Centered,
    center,
    column_norms,
    require_resolvable,
)
from riskmin.numerics.cholesky import plus_diagonal, try_cholesky
from riskmin.numerics.dependence import (
    Dependence,
    clearly_independent,
    find_dependence,
    rounding_noise,
)
from riskmin.numerics.spectrum import MARGIN, from_rows

Expand: TypeAlias = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class RowSpace:
    """Rows on the columns XV, and the way back from their weights u to w.

    Attributes
    ----------
    rows : ndarray of shape (n, 1 + r)
        What ``signed_rows`` makes of the new columns; r is at most n, and at most d.
    origin : ndarray of shape (d,)
        What was subtracted from each row of X.
    scale : ndarray of shape (d,)
        What each column was then divided by.
    expand : callable
        Multiplies an array of shape (r,) or (r, k) by V. By default, V = I.
    dependence : Dependence or None
        The dependence among the columns of X, if choosing V has settled that.
    """

    rows: Matrix
    origin: Vector
    scale: Vector
    expand: Expand = np.asarray
    dependence: Dependence | None = None


def row_space(data: Data, lam: float, intercept: bool, standardize: bool) -> RowSpace:
    """Choose the cheapest basis that is accurate for every penalty from λ up."""
    n, d = data.X.shape
    if d < n and (space := _own_columns(data, lam, intercept, standardize)):
        return space
    centered = center(data, intercept=intercept, standardize=standardize)
    rotated = _from_kernel(centered.X, intercept) if d >= n else None
    dependence = None if rotated else find_dependence(centered)
    columns, expand = rotated or _from_svd(centered, dependence)
    origin, scale = centered.x_mean, centered.scale
    del centered  # as large as X
    rows = signed_rows(columns, data.y, intercept)
    return RowSpace(rows, origin, scale, expand, dependence)


def signed_rows(
    X: Matrix, y: Vector, intercept: bool, origin: Vector | float = 0.0
) -> Matrix:
    """Return the rows yᵢ(1, xᵢ − origin), whose products with (b, w) are the margins.

    Without an intercept, the first column is zero.
    """
    n, d = X.shape
    rows = np.empty((n, 1 + d))
    for block in row_blocks(n, d):
        rows[block, 0] = intercept
        np.subtract(X[block], origin, out=rows[block, 1:])
        rows[block] *= y[block, np.newaxis]
    return rows


def _own_columns(
    data: Data, lam: float, intercept: bool, standardize: bool
) -> RowSpace | None:
    """Take V = I, unless that leaves the Hessian near singular."""
    d = data.X.shape[1]
    origin = _rough_mean(data.X) if intercept else np.zeros(d)
    scale = center(data, standardize=True).scale if standardize else np.ones(d)
    rows = signed_rows(data.X, data.y, intercept, origin)
    if standardize:
        rows[:, 1:] /= scale
    if not _columns_are_distinct(rows, origin / scale, lam, intercept):
        return None
    # A penalty makes even dependent columns pass that test.
    return RowSpace(rows, origin, scale, dependence=None if lam else Dependence.none(d))


def _rough_mean(X: Matrix) -> Vector:
    """Average some rows, since the intercept absorbs whatever shift is left over."""
    offsets = X[:: 1 + len(X) // 1000] - X[0]  # exactly zero in a constant column
    return np.asarray(X[0] + offsets.sum(axis=0) / len(offsets))


def _columns_are_distinct(
    rows: Matrix, origin: Vector, lam: float, intercept: bool
) -> bool:
    """Tell whether XᵀX + λI is far from singular; refuse a column too small to use."""
    n, d = len(rows), len(origin)
    # Adding rows only makes XᵀX larger, so a sample of them may settle it.
    for stride in sorted({1 + n // (32 * d), 1}, reverse=True):
        sample = rows[::stride]
        norms = stride**0.5 * column_norms(sample[:, 1:])
        if norms.min() < SMALLEST * stride:
            if stride > 1:
                continue
            require_resolvable(rows[:, 1:], norms)
        noise = rounding_noise(n, norms, origin) * (norms > 0)
        if lam > MARGIN * norms.max() ** 2 + (10 * noise.max()) ** 2:
            return True
        penalties = np.full(1 + d, lam)
        penalties[0] = not intercept  # as in Problem, this pins an unused b
        gram = plus_diagonal(sample.T @ sample, penalties)
        if clearly_independent(gram, np.append(0, noise), margin=MARGIN * stride):
            return True
    return False


def _from_kernel(X: Matrix, intercept: bool) -> tuple[Matrix, Expand] | None:
    """Factorise XXᵀ = LLᵀ, so that V = XᵀL⁻ᵀ and XV = L; or None if that is unsafe."""
    rows = X[:-1] if intercept else X  # centred rows add up to zero
    kernel = rows @ rows.T
    R = try_cholesky(kernel)
    if R is None or R.diagonal().min() ** 2 <= MARGIN * kernel.diagonal().max():
        return None
    L = R.T
    columns = np.vstack([L, -L.sum(axis=0)]) if intercept else L
    return columns, lambda u: rows.T @ solve_triangular(L.T, u)


def _from_svd(
    centered: Centered, dependence: Dependence | None
) -> tuple[Matrix, Expand]:
    """Take V from X = USVᵀ, which makes the new columns orthogonal."""
    spectrum = from_rows(centered, dependence)
    V = spectrum.to_weights(np.eye(len(spectrum.singular_values))).T
    del spectrum  # as large as X
    return centered.X @ V, V.dot
