"""How far predictions miss: where they miss by more, and which rows miss by far."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Indices, Vector

# In upper quartiles of the residuals' sizes: 9 standard deviations of a Gaussian.
OUTLYING = 8
# The noise is steady; or grows as a count's does; or is a share of the mean.
POWERS = (0.0, 0.5, 1.0)
# The gain in log-likelihood for which the power that a model assumes is given up.
CONVINCING = 10
# Even at a mean near 0 a row can miss, as it would at this share of the usual mean.
LEAST_MEAN = 0.25


@dataclass(frozen=True)
class Spread:
    """The size of the noise at each prediction, up to a factor."""

    power: float = 0.0
    offset: float = 0.0

    def __call__(self, predictions: Vector) -> Vector:
        """Return (offset + prediction) to the power."""
        return np.asarray((self.offset + np.maximum(predictions, 0)) ** self.power)


def fit_spread(y: Vector, predictions: Vector, *, poisson: bool) -> Spread:
    """See whether a target that is never negative is noisier where it is larger."""
    distances = np.abs(y - predictions)
    if y.min() < 0 or not (distances.any() and y.any()):
        return Spread()
    # A count misses by a whole 1 when it misses.
    offset = max(LEAST_MEAN * np.median(y), y[y > 0].min())

    def misfit(spread: Spread) -> float:
        sizes = spread(predictions)  # under Laplace's law, which few rows cannot sway
        cost = np.sum(np.log(sizes * np.mean(distances / sizes)))
        return float(cost + CONVINCING * (spread.power != 0.5 * poisson))

    return min((Spread(power, offset) for power in POWERS), key=misfit)


def find_outliers(distances: Vector, least_step: float, *, counted: bool) -> Indices:
    """List the few rows, if any, that make up most of the squared error; worst first.

    Counts have long tails by nature, so there only a very few rows stand apart.
    """
    usual = max(np.quantile(distances, 0.75), least_step)
    far = np.flatnonzero(distances > OUTLYING * usual)
    few = len(far) <= (max(3, len(distances) / 200) if counted else len(distances) / 10)
    dominant = np.sum(distances[far] ** 2) > np.sum(distances**2) / 2
    return far[np.argsort(-distances[far])] if few and dominant else far[:0]
