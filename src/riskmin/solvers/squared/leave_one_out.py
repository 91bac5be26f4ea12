"""Ridge's leave-one-out errors at every λ, from one decomposition of all the rows."""

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector, row_blocks
from riskmin.numerics.spectrum import MARGIN, Spectrum


def shortcut(residuals: Matrix, one_minus_leverage: Matrix) -> Matrix:
    """Return what each row's residual would be, had the fit never seen that row."""
    return residuals / one_minus_leverage


def leave_one_out_errors(
    spectrum: Spectrum, y: Vector, lams: Vector, *, intercept: bool
) -> tuple[Matrix, Indices]:
    """Return the squared errors, a row per λ, and the rows of X that need a refit.

    Both the residual and 1 − Hᵢᵢ are built from what ridge leaves unfitted, because
    subtracting what it fits would cancel every digit when λ is tiny.
    """
    n, s, projections = len(y), spectrum.singular_values, spectrum.projections
    centered, lam = y - spectrum.scaling.y_mean, lams[:, np.newaxis]
    # If least squares fits every row, both are multiples of λ, which cancels.
    interpolates = len(s) + intercept == n
    unfitted = (s.min() ** 2 + lam if interpolates else lam) / (s**2 + lam)

    errors, unreliable = np.empty((len(lams), n)), np.zeros(n, dtype=bool)
    for rows in row_blocks(n, len(lams)):
        U = spectrum.left(rows)
        residuals, slack = (unfitted * projections) @ U.T, unfitted @ (U**2).T
        if not interpolates:
            residuals += centered[rows] - U @ projections
            slack += 1 - intercept / n - np.einsum("ij,ij->i", U, U)
        # A row that alone settles some weight would give 0/0, up to rounding.
        unreliable[rows] = slack[lams.argmin()] < MARGIN
        slack[:, unreliable[rows]] = 1
        np.square(shortcut(residuals, slack), out=errors[:, rows])
    return errors, np.flatnonzero(unreliable)
