"""The log loss, and the sigmoid that turns a score into a probability."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import flat_targets, floats, paired
from riskmin.losses.margin import MarginLoss


# Below z = −709 the exponential is infinite, and 1/∞ = 0 is the right answer.
@np.errstate(over="ignore")
def sigmoid(z: ArrayLike) -> Array:
    """Return σ(z) = 1/(1 + exp(−z)), to full relative precision in both tails.

    Examples
    --------
    >>> from riskmin.losses import sigmoid
    >>> sigmoid([-1000, 0, 1000])
    array([0. , 0.5, 1. ])
    """
    odds_against: Array = np.exp(-floats(z, "z"))
    return 1 / (1 + odds_against)


def bernoulli_loss(y: ArrayLike, p: ArrayLike) -> Array:
    """Return −y log p − (1 − y) log(1 − p): the log loss of a probability.

    Parameters
    ----------
    y : array_like
        Outcomes, 0 or 1. A value in between gives the expected loss when the outcome
        is 1 with that probability.
    p : array_like
        The predicted probabilities of outcome 1.

    Examples
    --------
    >>> from riskmin.losses import bernoulli_loss
    >>> bernoulli_loss([1, 0, 1], [0.9, 0.9, 1.0]).round(3)
    array([0.105, 2.303, 0.   ])
    """
    from scipy.special import xlog1py, xlogy

    y, p = paired(y, p, ("y", "p"))
    if not np.all((y >= 0) & (y <= 1)):
        raise ValueError("y must lie between 0 and 1")
    if not np.all((p >= 0) & (p <= 1)):
        raise ValueError("p must lie between 0 and 1")
    return 0 - floats(xlogy(y, p) + xlog1py(1 - y, -p))


@dataclass(frozen=True)
class Log(MarginLoss):
    """The log loss log(1 + exp(−m)) = −log σ(m).

    Examples
    --------
    >>> from riskmin.losses import log
    >>> log([-1, 0, 2]).round(3)
    array([1.313, 0.693, 0.127])
    """

    name = "log"
    is_likelihood = True

    def __call__(self, m: ArrayLike) -> Array:
        """Return log(1 + exp(−m)), arranged so that the exponential cannot overflow."""
        m = floats(m)
        return np.log1p(np.exp(-np.abs(m))) - np.minimum(m, 0)

    def derivative(self, m: ArrayLike) -> Array:
        """Return −σ(−m)."""
        return -sigmoid(-floats(m))

    def second_derivative(self, m: ArrayLike) -> Array:
        """Return σ(m)σ(−m)."""
        odds: Array = np.exp(-np.abs(floats(m)))
        return odds / (1 + odds) ** 2

    @np.errstate(over="ignore")  # as in sigmoid
    def slope(self, y: Array, f: Array) -> Array:
        """Return −y·σ(−y·f), worked in place, since a fit spends its time here."""
        odds = y * f
        np.exp(odds, out=odds)
        np.subtract(-1, odds, out=odds)
        return np.divide(y, odds, out=odds)

    @np.errstate(over="ignore")
    def curvature(self, y: Array, f: Array) -> Array:
        """Return σ(f)σ(−f) = 1/(2 + 2 cosh f), which is the same for both labels."""
        return np.asarray(0.5 / (1 + np.cosh(f)))

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return minus the log of the probability given to each row's own label."""
        return surprise(model, X, y, classes)


def surprise(model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None) -> Array:
    """Return −log p of each row's label, under a model of any number of classes."""
    labels = flat_targets(X, y)
    classes = getattr(model, "classes_", getattr(model, "classes", classes))
    classes = np.unique(labels) if classes is None else np.asarray(classes)
    log_probabilities = _log_probabilities(model, X)
    if log_probabilities.shape != (len(labels), len(classes)):
        raise ValueError(
            "the learner's predict_proba must return one column per class, shape "
            f"{len(labels), len(classes)}, but returned {log_probabilities.shape}"
        )
    # A label that the model has never seen has probability 0.
    is_own = labels[:, None] == classes
    return 0 - floats(np.where(is_own, log_probabilities, -np.inf).max(axis=1))


def _log_probabilities(model: Any, X: Any) -> Array:
    """Prefer the model's own logarithms: a tiny probability may round to 0."""
    if not hasattr(model, "predict_proba"):
        raise ValueError(
            "loss 'log' needs a model with a predict_proba method, "
            f"and {type(model).__name__} has none"
        )
    with np.errstate(divide="ignore", invalid="ignore"):
        if hasattr(model, "predict_log_proba"):
            logarithms = floats(model.predict_log_proba(X))
        else:
            logarithms = np.log(floats(model.predict_proba(X)))
    if not np.all(logarithms <= 1e-6):  # allows for rounding in single precision
        raise ValueError("the learner's probabilities must lie between 0 and 1")
    return logarithms


log = Log()
