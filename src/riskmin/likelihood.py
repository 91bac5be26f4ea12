"""Maximum likelihood for one sample, and how far an estimate can be from the truth.

A log-likelihood takes its parameters first. They may be arrays, which broadcast
against each other, so that one call gives a whole curve or surface.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import (
    EPSILON,
    Array,
    Vector,
    as_array,
    as_positive,
    as_vector,
)
from riskmin.losses import Gaussian, Laplace, Noise, bernoulli_loss
from riskmin.losses.base import paired

__all__ = [
    "GaussianEstimate",
    "LaplaceEstimate",
    "bernoulli_estimate",
    "bernoulli_log_likelihood",
    "binomial_estimate",
    "binomial_log_likelihood",
    "binomial_tail",
    "gaussian_estimate",
    "gaussian_log_likelihood",
    "hoeffding_bound",
    "hoeffding_sample_size",
    "laplace_estimate",
    "laplace_log_likelihood",
]


class GaussianEstimate(NamedTuple):
    """The ``mean`` μ̂ and ``variance`` σ̂² that make a sample most likely."""

    mean: float
    variance: float


class LaplaceEstimate(NamedTuple):
    """The ``location`` μ̂ and ``scale`` σ̂ that make a sample most likely."""

    location: float
    scale: float


def bernoulli_estimate(sample: ArrayLike) -> float:
    """Return θ̂ = k/n, the share of ones in a sample of zeros and ones.

    Examples
    --------
    >>> from riskmin.likelihood import bernoulli_estimate
    >>> bernoulli_estimate([1, 0, 1, 1, 0])
    0.6
    """
    return float(_outcomes(sample).mean())


def bernoulli_log_likelihood(theta: ArrayLike, sample: ArrayLike) -> Array:
    """Return k log θ + (n − k) log(1 − θ), for one sequence with k ones in n.

    Examples
    --------
    >>> from riskmin.likelihood import bernoulli_log_likelihood
    >>> bernoulli_log_likelihood([0.5, 0.75], [1, 0, 1, 1]).round(3)
    array([-2.773, -2.249])
    """
    outcomes = _outcomes(sample)
    return -len(outcomes) * bernoulli_loss(outcomes.mean(), _probability(theta))


def binomial_estimate(k: ArrayLike, n: ArrayLike) -> Array:
    """Return θ̂ = k/n, given k successes in n trials.

    Examples
    --------
    >>> from riskmin.likelihood import binomial_estimate
    >>> binomial_estimate([3, 30], [5, 40])
    array([0.6 , 0.75])
    """
    k, n = _successes_and_trials(k, n)
    return k / n


def binomial_log_likelihood(theta: ArrayLike, k: ArrayLike, n: ArrayLike) -> Array:
    """Return the log-probability of k successes in n trials, in any order.

    It exceeds that of one such sequence by log C(n, k), whatever θ is.

    Examples
    --------
    >>> import numpy as np
    >>> from riskmin.likelihood import binomial_log_likelihood
    >>> np.exp(binomial_log_likelihood([0.5, 0.6], k=3, n=5)).round(4)
    array([0.3125, 0.3456])
    """
    from scipy.stats import binom

    k, n = _successes_and_trials(k, n)
    return np.asarray(binom.logpmf(k, n, _probability(theta)))[()]


def gaussian_estimate(sample: ArrayLike) -> GaussianEstimate:
    """Return the mean, and the mean squared deviation from it.

    The divisor is n, so on average σ̂² is only (n − 1)/n of the true variance.

    Examples
    --------
    >>> from riskmin.likelihood import gaussian_estimate
    >>> gaussian_estimate([1, 2, 3, 10])
    GaussianEstimate(mean=4.0, variance=12.5)
    """
    x = as_vector(sample, "sample")
    mean = x.mean()
    return GaussianEstimate(float(mean), float(np.mean((x - mean) ** 2)))


def gaussian_log_likelihood(
    mean: ArrayLike, variance: ArrayLike, sample: ArrayLike
) -> Array:
    """Return −(n/2) log(2πσ²) − Σ(xᵢ − μ)²/(2σ²).

    Examples
    --------
    >>> from riskmin.likelihood import gaussian_log_likelihood
    >>> gaussian_log_likelihood([0, 2], 1, [1, 3]).round(3)
    array([-6.838, -2.838])
    """
    scale = np.sqrt(_positive(variance, "variance"))
    return _log_likelihood(Gaussian(), as_array(mean, "mean"), scale, sample)


def laplace_estimate(sample: ArrayLike) -> LaplaceEstimate:
    """Return the median, and the mean absolute deviation from it.

    For even n, every location between the two middle values is equally likely;
    this is their midpoint.

    Examples
    --------
    >>> from riskmin.likelihood import laplace_estimate
    >>> laplace_estimate([1, 2, 3, 10])
    LaplaceEstimate(location=2.5, scale=2.5)
    """
    x = as_vector(sample, "sample")
    median = np.median(x)
    return LaplaceEstimate(float(median), float(np.mean(np.abs(x - median))))


def laplace_log_likelihood(
    location: ArrayLike, scale: ArrayLike, sample: ArrayLike
) -> Array:
    """Return ``−n log(2σ) − Σ|xᵢ − μ|/σ``.

    Examples
    --------
    >>> from riskmin.likelihood import laplace_log_likelihood
    >>> laplace_log_likelihood([0, 2], 0.5, [1, 3])
    array([-8., -4.])
    """
    location, scale = as_array(location, "location"), _positive(scale, "scale")
    return _log_likelihood(Laplace(), location, scale, sample)


def hoeffding_bound(n: ArrayLike, epsilon: ArrayLike) -> Array:
    """Return 2 exp(−2nε²), which bounds the chance that a mean is off by ε or more.

    It holds for the mean of n independent variables that lie in [0, 1]. For small n
    it exceeds 1, and then says nothing.

    Examples
    --------
    >>> from riskmin.likelihood import binomial_tail, hoeffding_bound
    >>> print(f"{binomial_tail(100, 0.1, theta=0.5):.4f}")
    0.0569
    >>> print(f"{hoeffding_bound(100, 0.1):.4f}")
    0.2707
    """
    n, epsilon = _whole(n, "n", minimum=1), _positive(epsilon, "epsilon")
    return 2 * np.exp(-2 * n * epsilon**2)


def hoeffding_sample_size(epsilon: float, delta: float) -> int:
    """Return the least n at which Hoeffding's bound is at most δ: ⌈log(2/δ)/(2ε²)⌉.

    Examples
    --------
    >>> from riskmin.likelihood import hoeffding_sample_size
    >>> hoeffding_sample_size(epsilon=0.03, delta=0.05)
    2050
    """
    epsilon, delta = as_positive(epsilon, "epsilon"), as_positive(delta, "delta")
    if delta > 1:
        raise ValueError(f"delta is a probability, so at most 1, but is {delta:g}")
    size = (math.log(2) - math.log(delta)) / 2 / epsilon / epsilon
    if math.isinf(size):
        raise ValueError(f"epsilon is too small, at {epsilon:g}: the size overflows")
    # Rounding in `size` could tip a ceiling either way, so the bound itself decides.
    n = max(round(size), 1)
    return n if hoeffding_bound(n, epsilon) <= delta else n + 1


def binomial_tail(n: ArrayLike, epsilon: ArrayLike, *, theta: ArrayLike) -> Array:
    """Return the exact ``Pr(|k/n − θ| ≥ ε)``, for k successes in n trials.

    A count that is ε away to within rounding is included: 6 in 10 is 0.1 away from
    0.5, although ``0.6 - 0.5 < 0.1`` in floating point.

    Examples
    --------
    >>> from riskmin.likelihood import binomial_tail
    >>> print(f"{binomial_tail(10, 0.1, theta=0.5):.4f}")
    0.7539
    """
    from scipy.stats import binom

    n, epsilon = _whole(n, "n", minimum=1), _positive(epsilon, "epsilon")
    theta = _probability(theta)
    rounding = 4 * EPSILON * n * (theta + epsilon)
    low = np.floor(n * (theta - epsilon) + rounding)
    high = np.ceil(n * (theta + epsilon) - rounding)
    # If ε is itself lost in rounding, both land on k = nθ, which is not ε away.
    step = low >= high
    tail = binom.cdf(low - step, n, theta) + binom.sf(high + step - 1, n, theta)
    return np.asarray(np.minimum(tail, 1.0))[()]


def _log_likelihood(
    law: Noise, location: Array, scale: Array, sample: ArrayLike
) -> Array:
    x = as_vector(sample, "sample")
    standardized = (x - np.expand_dims(location, -1)) / np.expand_dims(scale, -1)
    total = law.log_density(standardized).sum(axis=-1) - len(x) * np.log(scale)
    return np.asarray(total)[()]


def _outcomes(sample: ArrayLike) -> Vector:
    outcomes = as_vector(sample, "sample")
    if not np.isin(outcomes, (0, 1)).all():
        raise ValueError("sample must hold only zeros and ones")
    return outcomes


def _successes_and_trials(k: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    k, n = paired(k, n, ("k", "n"))
    k, n = _whole(k, "k", minimum=0), _whole(n, "n", minimum=1)
    if np.any(k > n):
        raise ValueError("k must be at most n, the number of trials")
    return k, n


def _whole(values: ArrayLike, name: str, *, minimum: int) -> Array:
    array = as_array(values, name)
    if np.any(array % 1 != 0) or np.any(array < minimum):
        raise ValueError(f"{name} must be a whole number, at least {minimum}")
    return array


def _positive(values: ArrayLike, name: str) -> Array:
    array = as_array(values, name)
    if np.any(array <= 0):
        raise ValueError(f"{name} must be positive")
    return array


def _probability(theta: ArrayLike) -> Array:
    array = as_array(theta, "theta")
    if np.any((array < 0) | (array > 1)):
        raise ValueError("theta must lie between 0 and 1")
    return array
