"""The one form of every kinked loss: two slopes for each row's residual r = y − f.

The absolute loss has slopes −1 and 1, and the pinball loss τ − 1 and τ. The hinge loss
max(0, 1 − yf) has 0 and 1 where y = 1, and −1 and 0 where y = −1. A row's weight
multiplies both.

Each row pulls on the fit with a *force* u: the slope on its own side of the kink, or,
if it lies on the fit, anything in between. With no penalty, a fit is optimal exactly
when there are such forces that balance: Aᵀu = 0.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskmin import losses
from riskmin.inputs.arrays import EPSILON, Indices, Matrix, Vector, row_blocks
from riskmin.inputs.data import Data
from riskmin.numerics.centering import quantile_interval
from riskmin.numerics.orthonormal import Regression

# The rounding error in a sum of forces, per unit of the length of u and of the column.
FORCE_ERROR = 32 * EPSILON
# Ties stall a walk from kink to kink, so targets are moved apart by this share of their
# size: far above rounding, and far below any gap that matters.
JITTER = 1e-8
# A residual within this many rounding errors of zero may be a tie.
TIE_ERRORS = 4
MAX_ROUNDS = 30  # of jitter, each fainter than the last


@dataclass(frozen=True, eq=False)
class Kinks:
    """The slopes of each row's loss.

    Attributes
    ----------
    below, above : ndarray of shape (n,)
        The slope where r < 0, which is at most 0, and where r > 0, which is at least 0.
    """

    below: Vector
    above: Vector

    @classmethod
    def of(cls, loss: losses.Loss, data: Data) -> "Kinks":
        """Read the slopes off a loss, a unit step to either side of its kink."""
        # A loss of the residual has the same slopes whatever the target.
        y = data.y if isinstance(loss, losses.MarginLoss) else np.zeros(1)
        below, above = loss.value(y, y + 1), loss.value(y, y - 1)
        weights = np.ones(len(data.y)) if data.weights is None else data.weights
        return cls(-below * weights, above * weights)

    @cached_property
    def widths(self) -> Vector:
        """How much the force changes when the fit passes each row."""
        return self.above - self.below

    @property
    def share(self) -> float:
        """The share of the widths that the best constant fit has below it."""
        return float(self.above.sum() / self.widths.sum())

    def forces(self, sides: Vector) -> Vector:
        """Return the slope on each row's side, ±1; or 0 where the side is 0."""
        return np.asarray(self.above * (sides > 0) + self.below * (sides < 0))

    def forces_on_constant(self, y: Vector, intercept: bool) -> Vector:
        """Return forces that prove a constant fit best; with no intercept, that of 0.

        The rows that lie on it share what is needed in proportion to their widths.
        """
        sides = np.sign(y - self.best_shift(y) if intercept else y)
        forces, tied = self.forces(sides), sides == 0
        if intercept and tied.any():
            widths, forces[tied] = self.widths[tied], self.below[tied]
            forces[tied] -= forces.sum() * widths / widths.sum()
        return forces

    def best_shift(self, residuals: Vector) -> float:
        """Return the constant that fits these best; of several, the middle one."""
        return sum(quantile_interval(residuals, self.widths, self.share)) / 2


def line_search(
    residuals: Vector,
    sides: Vector,
    motion: Vector,
    widths: Vector,
    gain: float,
    curvature: float = 0.0,
) -> tuple[Indices, int | None, float]:
    """Move the fit by t·motion for as long as the objective falls.

    It falls at the rate gain − t·curvature. Each row that the fit passes turns from
    pulling it on to pulling it back, which takes its width times its motion off that.

    Returns the rows passed, the row at which the fit stops if any, and t.
    """
    ahead = (sides * motion > 0).nonzero()[0]
    speeds = motion[ahead]
    times = residuals[ahead] / speeds
    order = times.argsort()
    ahead = ahead[order]
    lost = (np.abs(speeds[order]) * widths[ahead]).cumsum()
    stop = int(
        (lost + curvature * times[order] if curvature else lost).searchsorted(gain)
    )
    if curvature:
        length = (gain - (lost[stop - 1] if stop else 0)) / curvature
        if stop == len(ahead) or length < times[order[stop]]:
            return ahead[:stop], None, float(length)
    stop = min(stop, len(ahead) - 1)  # only rounding leaves any gain past the last row
    return ahead[:stop], int(ahead[stop]), float(times[order[stop]])


def tie_margin(
    regression: Regression,
    theta: Vector,
    sizes: Vector,
    basis: Indices,
    rows: Matrix,
    edges: Matrix,
) -> Vector:
    """Bound the residual that rounding can give to a row that lies on the fit.

    Such a row is the combination ``rows @ edges`` of those in the basis, and inherits
    their errors. ``sizes`` are those of the terms from which θ was computed.
    """
    rounding = TIE_ERRORS * regression.rounding(sizes)
    errors = rounding[basis] + np.abs(regression.residuals(theta)[basis])
    blocks = row_blocks(*rows.shape)
    inherited = [np.abs(rows[block] @ edges) @ errors for block in blocks]
    return rounding + np.concatenate(inherited)
