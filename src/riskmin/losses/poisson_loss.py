"""The Poisson loss, for counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import Loss, floats, targets_and_predictions


@dataclass(frozen=True)
class Poisson(Loss):
    """The loss exp(f) − y·f, ready made as ``poisson``.

    Up to log y!, it is minus the log probability of the count y under the Poisson law
    with mean exp(f).

    Examples
    --------
    >>> import numpy as np
    >>> from riskmin.losses import poisson
    >>> poisson.slope(np.array([0.0, 1.0, 3.0]), np.zeros(3))
    array([ 1.,  0., -2.])
    """

    name = "poisson"
    is_likelihood = True

    def value(self, y: Array, f: Array) -> Array:
        """Return exp(f) − y·f."""
        return np.exp(f) - y * f

    def slope(self, y: Array, f: Array) -> Array:
        """Return exp(f) − y: the mean, less the count."""
        return np.exp(f) - y

    def curvature(self, y: Array, f: Array) -> Array:
        """Return exp(f), which is also the variance."""
        return np.exp(f)

    def floor(self, y: Array) -> Array:
        """Return y − y·log y. The loss above this is half the deviance."""
        return y - y * np.log(np.where(y > 0, y, 1))

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return μ − y·log μ for each mean μ that the model predicts."""
        from scipy.special import xlogy

        targets, predictions = targets_and_predictions(model, X, y)
        counts, means = (
            floats(targets, "y"),
            floats(predictions, "the learner's output"),
        )
        require_counts(counts)
        if not (means >= 0).all():
            raise ValueError("loss 'poisson' needs predictions that are 0 or more")
        return means - floats(xlogy(counts, means))


def require_counts(y: Array) -> None:
    """Refuse negative targets. Fractions, such as rates, are allowed."""
    if y.min() < 0:
        raise ValueError(
            f"y must not be negative under the Poisson loss, but contains {y.min():g}"
        )


def require_poisson(loss: Loss | None) -> None:
    """Refuse an offset under any other loss."""
    if not isinstance(loss, Poisson):
        raise ValueError(f"offset needs the loss 'poisson', not {loss and loss.name!r}")


poisson = Poisson()
