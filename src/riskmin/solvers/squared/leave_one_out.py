"""Ridge's leave-one-out errors at every λ, from one decomposition of all the rows."""

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector, row_blocks
from riskmin.numerics.design import Design
from riskmin.numerics.spectrum import Spectrum
from riskmin.numerics.tolerances import WELL_CONDITIONED


def shortcut(residuals: Matrix, one_minus_leverage: Matrix) -> Matrix:
    """Return what each row's residual would be, had the fit never seen that row."""
    return residuals / one_minus_leverage


def leave_one_out_errors(
    design: Design, spectrum: Spectrum, lams: Vector
) -> tuple[Matrix, Indices]:
    """Return the squared errors, a row per λ, and the rows of X that need a refit.

    Both the residual and 1 − Hᵢᵢ are built from what ridge leaves unfitted, because
    subtracting what it fits would cancel every digit when λ is tiny.
    """
    n, s, projections = design.n, spectrum.singular_values, spectrum.projections
    lam, weights = lams[:, np.newaxis], design.data.weights
    centered = design.data.y - design.mean[-1]
    beyond_intercept = 1 - design.weights * (
        design.intercept / design.data.total_weight
    )
    # If least squares fits every row, both are multiples of λ, which cancels.
    interpolates = len(s) + design.intercept == n
    unfitted = (s.min() ** 2 + lam if interpolates else lam) / (s**2 + lam)

    errors, unreliable = np.empty((len(lams), n)), np.zeros(n, dtype=bool)
    for rows in row_blocks(n, len(lams)):
        U = spectrum.left(rows)
        # The rows of U carry the roots of the weights, which the residuals must not.
        plain = U if weights is None else U / np.sqrt(weights[rows, np.newaxis])
        residuals, slack = (unfitted * projections) @ plain.T, unfitted @ (U**2).T
        if not interpolates:
            residuals += centered[rows] - plain @ projections
            slack += beyond_intercept[rows] - np.einsum("ij,ij->i", U, U)
        # A row that alone settles some coefficient would give 0/0, up to rounding.
        unreliable[rows] = slack[lams.argmin()] < WELL_CONDITIONED
        slack[:, unreliable[rows]] = 1
        np.square(shortcut(residuals, slack), out=errors[:, rows])
    return errors, np.flatnonzero(unreliable)
