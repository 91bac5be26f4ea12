"""Paired comparisons of two models that were tested on the same folds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from riskmin.inputs.arrays import Array, Vector

LEVEL = 0.95
# In median absolute deviations: about three standard deviations of a Gaussian.
FAR = 4.5
# Errors that agree to this share of their size differ only by rounding.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Comparison:
    """How one model's error differs from another's: negative is lower.

    Attributes
    ----------
    estimate, low, high : float
        The difference, and the ends of its 95% interval.
    """

    estimate: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        """``"lower"``, ``"higher"``, or ``"tie"`` if the interval includes zero."""
        return "lower" if self.high < 0 else "higher" if self.low > 0 else "tie"


def difference(errors: Vector, reference: Vector) -> Comparison:
    """Compare mean fold errors a and b by a − b."""
    return Comparison(*map(float, _jackknife(np.subtract, errors, reference)))


def skewed_difference(errors: Vector, reference: Vector) -> Comparison:
    """Compare by a − b, where one fold's gap may dwarf all the others.

    One wild row can ruin a model in one fold. That widens a symmetric interval until
    it calls a tie, although every fold agrees. So for the lower end, gaps far above the
    median are pulled in, which can only lower the mean; and likewise for the upper end.
    """
    gaps, zeros = errors - reference, np.zeros(len(errors))
    middle = np.median(gaps)
    reach = FAR * np.median(np.abs(gaps - middle))
    low = difference(np.minimum(gaps, middle + reach), zeros).low
    high = difference(np.maximum(gaps, middle - reach), zeros).high
    return Comparison(float(gaps.mean()), low, high)


def share_of_reference(errors: Vector, reference: Vector) -> Comparison:
    """Compare by a − b, in units of the b that was observed.

    This suits absolute errors. An outlier adds alike to both, so it cancels from each
    fold's difference, while it would make their ratio uncertain.
    """
    if not reference.any():
        return relative_change(errors, reference)
    gap = difference(errors / reference.mean(), reference / reference.mean())
    return Comparison(gap.estimate, max(gap.low, -1.0), gap.high)


def relative_change(errors: Vector, reference: Vector) -> Comparison:
    """Compare mean fold errors a, b ≥ 0 by a/b − 1."""
    # The interval is made for (a − b)/(a + b), which stays finite when a or b is 0.
    contrast = np.clip(_jackknife(_contrast, errors, reference), -1, 1)
    with np.errstate(divide="ignore"):
        return Comparison(*map(float, 2 * contrast / (1 - contrast)))


def _contrast(a: Array, b: Array) -> Array:
    return np.asarray((a - b) / np.where(a + b > 0, a + b, 1))


def _jackknife(
    statistic: Callable[[Array, Array], Array], a: Vector, b: Vector
) -> Vector:
    """Return a statistic of two means and its interval, dropping each fold in turn."""
    k = len(a)
    a = np.where(np.abs(a - b) > ROUNDING * np.abs(b), a, b)
    others = (1 - np.eye(k)) / (k - 1)
    variance = (k - 1) * statistic(others @ a, others @ b).var()
    # Folds share training rows, so they agree more than independent samples would.
    # Nadeau and Bengio's correction turns 1/k into 1/k + (test rows)/(training rows).
    variance *= 1 + k / (k - 1)
    margin = stdtrit(k - 1, (1 + LEVEL) / 2) * variance**0.5
    return np.asarray(statistic(a.mean(), b.mean()) + margin * np.array([0, -1, 1]))
