"""Few, well-separated columns that serve in place of X, under no penalty or L2.

Under the penalty λ‖w‖², and for the least-norm fit at λ = 0, the best w is a
combination of the rows of X. Write w = Vu, where V is an orthonormal basis of the
rows' span. Then ‖w‖ = ‖u‖, so fitting u to the columns XV is the same problem.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Array, Matrix, Vector, row_blocks
from riskmin.inputs.data import SMALLEST
from riskmin.numerics.centering import column_norms, require_resolvable
from riskmin.numerics.cholesky import plus_diagonal, solve_triangle, try_cholesky
from riskmin.numerics.dependence import CLEARANCE, clearly_independent, rounding_noise
from riskmin.numerics.design import Design
from riskmin.numerics.spectrum import spectrum_of
from riskmin.numerics.tolerances import WELL_CONDITIONED

SAMPLE_ROWS_PER_COLUMN = 32


@dataclass(frozen=True, eq=False)
class RowSpace:
    """The columns XV, and the way back from their coefficients u to w.

    Attributes
    ----------
    design : Design
        The data.
    matrix : ndarray of shape (n, 1 + r)
        As ``design.matrix()``, but with the columns XV; r is at most n, and at most d.
    origin : ndarray of shape (d,)
        The point from which X was measured.
    expand : callable
        Multiplies an array of shape (r,) or (r, k) by V. By default, V = I.
    independent : bool
        Whether choosing V has shown the columns of X to be independent.
    """

    design: Design
    matrix: Matrix
    origin: Vector
    expand: Callable[[Array], Array] = np.asarray
    independent: bool = False

    def restore(self, u: Array, b: Array | float) -> tuple[Array, Array]:
        """Turn a fit to ``matrix``, or a stack of fits, into the data's own units."""
        return self.design.restore(self.expand(u.T).T, b, self.origin)


def row_space(design: Design, lam: float) -> RowSpace:
    """Choose the cheapest basis that is accurate for every penalty from λ up."""
    space = _own_columns(design, lam) if design.tall else _from_kernel(design)
    return space or _from_spectrum(design)


def _own_columns(design: Design, lam: float) -> RowSpace | None:
    """Take V = I, unless XᵀX + λI is near singular."""
    A, (n, d) = design.matrix(), (design.n, design.d)
    offsets = design.data.total_weight**0.5 * design.origin / design.scale
    # Adding rows only makes XᵀX larger, so a sample of them may settle it.
    for stride in sorted({1 + n // (SAMPLE_ROWS_PER_COLUMN * d), 1}, reverse=True):
        sample = A[::stride]
        if design.data.weights is not None:
            sample = sample * np.sqrt(design.weights[::stride, np.newaxis])
        norms = stride**0.5 * column_norms(sample[:, 1:])
        if norms.min() < SMALLEST * stride:
            if stride > 1:
                continue
            require_resolvable(A[:, 1:], norms)
        noise = rounding_noise(n, norms, offsets, design.precision)
        if lam > WELL_CONDITIONED * norms.max() ** 2 + (CLEARANCE * noise.max()) ** 2:
            return RowSpace(design, A, design.origin)
        diagonal = np.full(1 + d, lam)
        diagonal[0] = not design.intercept  # stands in for the column of zeros
        gram, margin = plus_diagonal(sample.T @ sample, diagonal), WELL_CONDITIONED
        if clearly_independent(gram, np.append(0, noise), margin=margin * stride):
            # A penalty makes even dependent columns pass that test.
            return RowSpace(design, A, design.origin, independent=lam == 0)
    return None


def _from_kernel(design: Design) -> RowSpace | None:
    """Factorise XXᵀ = LLᵀ, so that V = XᵀL⁻ᵀ and XV = L; or None if that is unsafe."""
    # Centred rows add up to zero, so the last follows from the others.
    rows = design.centered.X[: design.n - design.intercept]
    kernel = design.kernel[: len(rows), : len(rows)]
    R = try_cholesky(kernel) if len(rows) else None
    if R is None or R.diagonal().min() ** 2 <= WELL_CONDITIONED * kernel.max():
        return None
    A, weights = np.empty((design.n, 1 + len(R))), design.weights
    A[:, 0] = design.intercept
    A[: len(R), 1:] = R.T / np.sqrt(weights[: len(R), np.newaxis])
    if design.intercept:
        A[-1, 1:] = -(weights[:-1] @ A[:-1, 1:]) / weights[-1]
    mean = design.mean[:-1]
    return RowSpace(design, A, mean, lambda u: rows.T @ solve_triangle(R, u))


def _from_spectrum(design: Design) -> RowSpace:
    """Take V from X = USVᵀ, which makes the new columns orthogonal."""
    spectrum = spectrum_of(design)
    V = spectrum.to_coef(np.eye(len(spectrum.singular_values))).T
    del spectrum  # may be as large as X
    A = np.empty((design.n, 1 + V.shape[1]))
    A[:, 0] = design.intercept
    for rows in row_blocks(design.n, design.d):
        roots = np.sqrt(design.weights[rows, np.newaxis])
        A[rows, 1:] = design.centered_times(V, rows) / roots
    return RowSpace(design, A, design.mean[:-1], V.dot)
