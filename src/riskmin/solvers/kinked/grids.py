"""Default grids of λ for losses that grow in proportion to a large residual."""

import numpy as np

from riskmin.inputs.arrays import Vector
from riskmin.numerics.centering import quantile_interval
from riskmin.numerics.design import Design
from riskmin.numerics.tolerances import ROUNDING

GRID_SIZE = 50
# How far an L1 grid falls. With more columns than rows the fits soon interpolate.
TALL_DEPTH, WIDE_DEPTH = 1e-3, 1e-2
# At λ_max itself, other fits may tie with the constant one.
PAST_TIES = 1 + 1e-6
# An L2 grid runs from this multiple of the loss's whole curvature to this share of one
# row's.
HEAVY, LIGHT = 10, 1e-2


def target_spread(design: Design) -> float:
    """Return the median distance of y from its median, among rows that differ."""
    y, weights = design.data.y, design.weights
    distances = np.abs(y - quantile_interval(y, weights)[0] * design.intercept)
    apart = distances > 0
    return (
        quantile_interval(distances[apart], weights[apart])[0] if apart.any() else 1.0
    )


def l1_grid(design: Design, forces: Vector) -> Vector:
    """Fall from λ_max to where even the shortest column is barely penalised."""
    centered = design.center()
    unit_forces = forces / np.sqrt(design.weights)
    pulls = np.abs(unit_forces @ centered.X)
    pulled = pulls > ROUNDING * np.linalg.norm(unit_forces) * centered.norms
    if not pulled.any():
        return np.ones(1)  # every λ gives the same fit
    lengths = centered.norms[pulled]
    depth = TALL_DEPTH if design.tall else WIDE_DEPTH
    bottom = depth * (pulls[pulled] / lengths).max() * lengths.min()
    return np.geomspace(PAST_TIES * pulls.max(), bottom, GRID_SIZE)


def l2_grid(design: Design, curvature: float) -> Vector:
    """Span the λ that matter, if each row's loss has about this curvature."""
    norms = design.center().norms
    squares = curvature * norms[norms > 0] ** 2
    if not squares.size:
        return np.ones(1)
    bottom = LIGHT * squares.min() / design.data.total_weight
    return np.geomspace(HEAVY * squares.sum(), bottom, GRID_SIZE)
