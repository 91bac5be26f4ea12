"""The best possible classifier under the 0-1 loss, when the model is known."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import (
    Array,
    Indices,
    Matrix,
    Seed,
    Vector,
    as_array,
    as_count,
    as_generator,
    as_vector,
    read_only,
)
from riskmin.linear.result import Result
from riskmin.losses import Gaussian
from riskmin.tables import Table

_QUANTILES = 100_000


def bayes_classifier(posterior: ArrayLike) -> Indices:
    """Choose the most probable class at each input; of several, the first.

    ``posterior[i, k]`` is Pr(Y = k given xᵢ), for classes k = 0, …, K − 1.

    Examples
    --------
    >>> from riskmin.generalization import bayes_classifier
    >>> bayes_classifier([[0.7, 0.3], [0.4, 0.6]])
    array([0, 1])
    """
    return np.asarray(_probabilities(posterior, "posterior", ndim=2).argmax(axis=1))


def conditional_risk(posterior: ArrayLike, predictions: ArrayLike) -> Vector:
    """Return the chance that each prediction is wrong, 1 − Pr(Y = f(xᵢ) given xᵢ).

    Examples
    --------
    >>> from riskmin.generalization import conditional_risk
    >>> conditional_risk([[0.7, 0.3], [0.4, 0.6]], [0, 0]).round(6)
    array([0.3, 0.6])
    """
    posterior = _probabilities(posterior, "posterior", ndim=2)
    chosen = _classes(predictions, *posterior.shape)
    return 1 - posterior[np.arange(len(chosen)), chosen]


def bayes_risk(posterior: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Return the least error rate of any classifier, E[1 − maxₖ Pr(Y = k given X)].

    Parameters
    ----------
    posterior : array_like of shape (m, K)
        The probability of each class at each of m inputs.
    weights : array_like of shape (m,), optional
        The probability of each input. By default they are equally likely, as in a
        sample.

    Examples
    --------
    >>> from riskmin.generalization import bayes_classifier, bayes_risk
    >>> posterior = [[0.7, 0.2, 0.1], [0.3, 0.3, 0.4]]
    >>> bayes_classifier(posterior)
    array([0, 2])
    >>> round(bayes_risk(posterior, weights=[0.9, 0.1]), 6)
    0.33
    """
    risks = conditional_risk(posterior, bayes_classifier(posterior))
    if weights is None:
        return float(risks.mean())
    weights = _probabilities(weights, "weights", ndim=1)
    if len(weights) != len(risks):
        raise ValueError(f"weights must have {len(risks)} entries, one per input")
    return float(weights @ risks)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class GaussianClasses(Result):
    """A known model: draw a class k, then one input x from that class's Gaussian.

    Parameters
    ----------
    means : array_like of shape (K,)
        The mean of x in each of the classes 0, …, K − 1.
    scales : float or array_like of shape (K,), default 1.0
        Its standard deviation in each.
    priors : array_like of shape (K,), optional
        The probability of each class; equal by default.

    Examples
    --------
    >>> from riskmin.generalization import GaussianClasses
    >>> model = GaussianClasses([-1, 1])
    >>> model.predict([-0.2, 3.0])
    array([0, 1])
    >>> round(model.bayes_risk, 4), round(model.risk(lambda X: X > 1), 4)
    (0.1587, 0.2614)
    """

    means: Vector
    scales: Vector
    priors: Vector

    def __init__(
        self,
        means: ArrayLike,
        *,
        scales: ArrayLike = 1.0,
        priors: ArrayLike | None = None,
    ) -> None:
        means = as_vector(means, "means")
        if priors is None:
            priors = np.full(len(means), 1 / len(means))
        priors = _probabilities(priors, "priors", ndim=1)
        scales = as_array(scales, "scales")
        scales = np.full(len(means), scales) if scales.ndim == 0 else scales
        for name, values in {"scales": scales, "priors": priors}.items():
            if values.shape != means.shape or values.min() <= 0:
                raise ValueError(f"{name} must be {len(means)} positive numbers")
            object.__setattr__(self, name, read_only(values))
        object.__setattr__(self, "means", read_only(means))

    def sample(self, n: int, *, rng: Seed = 0) -> tuple[Matrix, Indices]:
        """Draw X of shape (n, 1) and the classes y of shape (n,)."""
        n, rng = as_count(n, "n"), as_generator(rng)
        y = rng.choice(len(self.priors), size=n, p=self.priors / self.priors.sum())
        return rng.normal(self.means[y], self.scales[y])[:, np.newaxis], y

    def joint_density(self, X: ArrayLike) -> Matrix:
        """Return each class's prior times its density, of shape (m, K)."""
        return np.exp(self._log_joint(X))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return the posterior probability of each class, of shape (m, K)."""
        from scipy.special import softmax

        return softmax(self._log_joint(X), axis=1)

    def predict(self, X: ArrayLike) -> Indices:
        """Apply the Bayes classifier to X, of shape (m,) or (m, 1)."""
        return bayes_classifier(self.predict_proba(X))

    @property
    def boundaries(self) -> Vector:
        """The inputs at which the Bayes classifier changes class, increasing."""
        return self._regions()[0][1:-1]

    @property
    def bayes_risk(self) -> float:
        """The exact error rate of the Bayes classifier."""
        edges, winners = self._regions()
        z = (edges[:, np.newaxis] - self.means) / self.scales
        # Mirror an interval into the lower tail, where the cdf keeps its digits.
        side = np.where(z[:-1] > 0, -1, 1)
        mass = np.abs(Gaussian().cdf(side * z[1:]) - Gaussian().cdf(side * z[:-1]))
        is_wrong = winners[:, np.newaxis] != np.arange(len(self.means))
        return float(np.sum(self.priors * mass * is_wrong))

    def risk(self, classify: Callable[[Matrix], ArrayLike]) -> float:
        """Return the error rate of any rule, such as a fitted model's ``predict``.

        The rule is given 100,000 evenly spread quantiles of each class, as a column,
        so the result is within 10⁻⁵ for each boundary that the rule has.
        """
        z = Gaussian().quantile((np.arange(_QUANTILES) + 0.5) / _QUANTILES)
        rates = []
        for k, (mean, scale) in enumerate(zip(self.means, self.scales, strict=True)):
            predictions = classify(mean + scale * z[:, np.newaxis])
            rates.append(np.mean(_classes(predictions, len(z), len(self.means)) != k))
        return float(self.priors @ rates)

    def table(self) -> Table:
        """List each class's parameters."""
        labels = map(str, range(len(self.means)))
        rows = list(zip(labels, self.priors, self.means, self.scales, strict=True))
        title = f"Gaussian classes, Bayes risk {self.bayes_risk:.6g}"
        return Table(title, ["class", "prior", "mean", "std. deviation"], rows)

    def _log_joint(self, X: ArrayLike) -> Matrix:
        z = (as_vector(X, "X")[:, np.newaxis] - self.means) / self.scales
        return Gaussian().log_density(z) + np.log(self.priors / self.scales)

    def _regions(self) -> tuple[Vector, Indices]:
        """Cut the line where the choice changes: the edges, and the class between."""
        ties = [self._ties(j, k) for j, k in combinations(range(len(self.means)), 2)]
        cuts = np.unique(np.concatenate([self.means, *ties]))
        margin = self.scales.max()
        inside = np.r_[cuts[0] - margin, (cuts[:-1] + cuts[1:]) / 2, cuts[-1] + margin]
        winners = self._log_joint(inside).argmax(axis=1)
        changes = winners[:-1] != winners[1:]
        return np.r_[-np.inf, cuts[changes], np.inf], winners[np.r_[True, changes]]

    def _ties(self, j: int, k: int) -> Vector:
        """Solve for the inputs at which two classes are equally probable."""
        # In the units z of class j, the log odds are a quadratic.
        ratio = self.scales[j] / self.scales[k]
        gap = (self.means[j] - self.means[k]) / self.scales[k]
        constant = gap**2 + 2 * np.log(self.priors[j] / self.priors[k] / ratio)
        z = np.roots([ratio**2 - 1, 2 * ratio * gap, constant])
        return np.asarray(self.means[j] + self.scales[j] * z[np.isreal(z)].real)


def _probabilities(values: ArrayLike, name: str, *, ndim: int) -> Array:
    array = as_array(values, name)
    if array.ndim != ndim or array.size == 0:
        shape = "a row per input and a column per class" if ndim == 2 else "one axis"
        raise ValueError(f"{name} must have {shape}, but has shape {array.shape}")
    if array.min() < 0 or np.abs(array.sum(axis=-1) - 1).max() > 1e-6:
        raise ValueError(f"{name} must hold probabilities that sum to 1")
    return array


def _classes(predictions: ArrayLike, m: int, K: int) -> Indices:
    chosen = as_vector(predictions, "predictions")
    if len(chosen) != m or not np.isin(chosen, range(K)).all():
        raise ValueError(f"predictions must be {m} classes, each from 0 to {K - 1}")
    return chosen.astype(np.intp)
