"""What the solver knows of each kind of target: numbers, two labels, or counts."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from riskmin.errors import NoMinimumError, SeparationError
from riskmin.inputs.arrays import Array, Mask, Matrix, Vector
from riskmin.inputs.data import SMALLEST
from riskmin.numerics.centering import middle, typical_size
from riskmin.solvers.smooth.risk import Risk

# Residuals below this share of the spread of y count as that large, so that steps
# towards a perfect fit can become small beside them.
LEAST_RESIDUAL = 1e-8
# A row has faded once its pull is this share of what it would be on the boundary.
# Under the log loss, that takes a margin of about 10.
FADED = 1e-4
# For speed only: in lengthening the first step, falling short is the cheaper error.
CAUTION, LONGEST_STRETCH = 0.9, 4


class ResidualRisk(Risk):
    """The risk under a loss of the residual.

    The targets are given as minus the offset, with y = 0, so the scores are minus the
    residuals. A large mean in y then costs no digits after the first step.
    """

    def _flat_intercept(self) -> Array:
        return -middle(self.origin)

    @cached_property
    def _least_unit(self) -> float:
        spread = typical_size(self.scores(self.start()))
        return max(LEAST_RESIDUAL * spread, SMALLEST * LEAST_RESIDUAL)

    def yardsticks(self, scores: Array) -> Array:
        """Add a typical residual in place of 1, since the scores have y's units."""
        sizes = np.abs(scores)
        return sizes + max(float(middle(sizes)), self._least_unit)


class Gains(NamedTuple):
    """Quantities that are linear in θ, and that the loss always wants larger.

    Attributes
    ----------
    rows : ndarray of shape (m, len(θ))
        A direction v raises them by ``rows @ v``.
    reached : ndarray of shape (m,)
        Their values at the latest fit.
    pinned : ndarray of bool, of shape (m,)
        Those that no endless descent can move.
    """

    rows: Matrix
    reached: Vector
    pinned: Mask


class OpenRisk(Risk, ABC):
    """A risk that may have no minimum, since some rows' losses fall for ever."""

    @abstractmethod
    def gains(self, scores: Array) -> Iterator[Gains]:
        """Yield, in blocks, what a direction of endless descent must not lower."""

    def no_minimum(self, consequence: str, lam: float) -> NoMinimumError:
        """Explain why there is no minimum."""
        return SeparationError(
            "X and y show separation: some hyperplane has no row on its wrong side, "
            f"so larger weights always fit better, and {consequence}.",
            lam,
        )


class MarginRisk(OpenRisk):
    """The risk under a loss of the margin that falls for ever, as the log loss does."""

    @cached_property
    def _totals(self) -> Vector:
        """The weight of the rows labelled −1, and of those labelled +1."""
        counts = np.bincount(self.y > 0, self.weights, minlength=2)
        return counts.astype(np.float64)

    def _flat_intercept(self) -> Array:
        # Under the log loss the log odds are exact, and under others not far out.
        return np.asarray(np.log(self._totals[1] / self._totals[0]))

    def stretch(self, decrement: float) -> float:
        """Guess how many of Newton's first steps reach the minimum, from gᵀH⁻¹g.

        Under the log loss, the step from w = 0 is a least-squares fit to the labels,
        whose R² is gᵀH⁻¹g per row. For Gaussian classes the minimum lies 1/(1 − R²)
        such steps away. From a good start, g is small and the guess is 1.
        """
        if not self.loss.is_likelihood:
            return 1.0
        explained = max(decrement, 0) / sum(self._totals.tolist())
        return 1 / max(1 - CAUTION * explained, 1 / LONGEST_STRETCH)

    def typical_curvature(self) -> float:
        """Return the curvature on the boundary."""
        return float(self.loss.curvature(np.ones(1), np.zeros(1))[0]) or 1.0

    def is_surely_unbounded(self, scores: Array) -> bool:
        """Tell whether every row is well on its own side."""
        return bool((self.y * scores).min() > 1)

    def gains(self, scores: Array) -> Iterator[Gains]:
        """Yield the margins. Those of rows that still pull on the fit are pinned."""
        on_boundary = np.abs(self.loss.slope(self.y, np.zeros(len(scores))))
        pinned = np.abs(self.loss.slope(self.y, scores)) > FADED * on_boundary
        for run, rows in self.blocks:
            y = self.y[run]
            yield Gains(rows * y[:, np.newaxis], y * scores[run], pinned[run])


class CountRisk(OpenRisk):
    """The risk under the Poisson loss, which for a count of 0 falls for ever."""

    def _flat_intercept(self) -> Array:
        # The log of the total count over the total exposure, which must not overflow.
        largest = self.origin.max()
        counts, exposures = self.y, np.exp(self.origin - largest)
        if self.weights is not None:
            counts, exposures = counts * self.weights, exposures * self.weights
        return np.asarray(np.log(counts.sum() / exposures.sum()) - largest)

    def yardsticks(self, scores: Array) -> Array:
        """Measure from the largest score, since the units of y shift them all."""
        return np.asarray(1 + scores.max() - scores)

    def typical_curvature(self) -> float:
        """Return the mean count."""
        return float(np.average(self.y, weights=self.weights)) or 1.0

    def gains(self, scores: Array) -> Iterator[Gains]:
        """Yield minus the scores. Those of rows with a positive count are pinned."""
        for run, rows in self.blocks:
            yield Gains(-rows, -scores[run], self.y[run] > 0)

    def no_minimum(self, consequence: str, lam: float) -> NoMinimumError:
        """Explain why there is no minimum."""
        return SeparationError(
            "X and y show separation: some hyperplane holds every row with a positive "
            "count, and has only counts of zero beyond it, as when a whole category "
            f"has none. So larger weights always fit better, and {consequence}.",
            lam,
        )
