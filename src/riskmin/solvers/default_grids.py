"""The values of λ to try when the caller gives none, whatever the loss."""

import numpy as np

from riskmin.inputs.arrays import Vector
from riskmin.numerics.design import Design

# An L2 grid runs from this multiple of the loss's whole curvature, to this multiple of
# one row's share of the least column's.
FLATTENING, BARELY_ACTING = 40.0, 4e-3


def l2_grid(design: Design, curvature: float, size: int) -> Vector:
    """Span the λ that matter in λ‖w‖², if each row's loss has about this curvature."""
    norms = design.center().norms
    squares = curvature * norms[norms > 0] ** 2
    if not squares.size:
        return np.ones(1)  # no column varies, so every λ gives the same fit
    rows = max(design.n, design.data.total_weight)  # whole weights count as rows
    bottom = BARELY_ACTING * squares.min() / rows
    return np.geomspace(FLATTENING * squares.sum(), bottom, size)


def l1_grid(pulls: Vector, norms: Vector, depth: float, size: int) -> Vector:
    """Fall from λ_max to where even the shortest column is barely penalised.

    ``pulls`` are the sizes of the loss's gradient at w = 0, of which λ_max is the
    largest. If all the columns have the same length, the grid falls by ``depth``.
    """
    top, bottom = 1.0, depth
    if (pulled := pulls > 0).any():
        top, lengths = pulls.max(), norms[pulled]
        bottom *= (pulls[pulled] / lengths).max() * lengths.min()
    return np.asarray(top * (bottom / top) ** np.linspace(0, 1, size))
