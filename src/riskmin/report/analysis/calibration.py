"""Whether events happen as often as their predicted probabilities say."""

from dataclasses import dataclass

from scipy.special import betaincinv

from riskmin.inputs.arrays import Vector
from riskmin.report.analysis.comparison import LEVEL
from riskmin.validation.reliability import group_by_probability


@dataclass(frozen=True)
class Group:
    """Held-out rows that were given similar probabilities.

    Attributes
    ----------
    rows : int
        Their number.
    predicted, observed : float
        Their mean probability, and the share in which the event happened.
    low, high : float
        An interval for that share. Those of all groups hold together with
        probability 95% or more.
    """

    rows: int
    predicted: float
    observed: float
    low: float
    high: float

    @property
    def excess(self) -> float:
        """How far the prediction lies outside the interval; 0 if it lies inside."""
        return max(self.low - self.predicted, self.predicted - self.high, 0.0)


def group_count(rows: int) -> int:
    """Choose up to ten groups, of twenty rows or more if the table allows."""
    return min(max(rows // 20, 3), 10)


def calibrate(probabilities: Vector, outcomes: Vector) -> list[Group]:
    """Group rows by quantiles of the probability, with Clopper-Pearson intervals."""
    bins = group_count(len(outcomes))
    sizes, means, events = group_by_probability(probabilities, outcomes, bins)
    tail = (1 - LEVEL) / 2 / len(sizes)
    groups = []
    for n, predicted, hits in zip(sizes.tolist(), means, events.tolist(), strict=True):
        low = betaincinv(hits, n - hits + 1, tail) if hits else 0
        high = betaincinv(hits + 1, n - hits, 1 - tail) if hits < n else 1
        groups.append(Group(n, float(predicted), hits / n, float(low), float(high)))
    return groups
