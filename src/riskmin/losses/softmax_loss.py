"""The softmax loss, which is the log loss for any number of classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array
from riskmin.losses.base import Loss
from riskmin.losses.log_loss import surprise

CLASSES = -2  # the axis of f along which the class varies


@dataclass(frozen=True)
class Softmax(Loss):
    """The loss log Σₖ exp(fₖ) − f_y = −log p_y, ready made as ``softmax``.

    Each row has a score for each of K classes, so f has shape (K, n). The target y is
    the number of the row's own class, from 0 to K − 1.

    Examples
    --------
    >>> import numpy as np
    >>> from riskmin.losses import softmax
    >>> softmax.probabilities(np.log([[1.0], [1.0], [2.0]])).ravel()
    array([0.25, 0.25, 0.5 ])
    """

    name = "softmax"
    is_likelihood = True

    def probabilities(self, f: Array) -> Array:
        """Return pₖ = exp(fₖ)/Σ exp(f), arranged so that nothing overflows."""
        odds: Array = np.exp(f - f.max(axis=CLASSES, keepdims=True))
        odds /= odds.sum(axis=CLASSES, keepdims=True)
        return odds

    def log_probabilities(self, f: Array) -> Array:
        """Return log pₖ, to full relative precision even where pₖ is near 0 or 1."""
        behind = f - f.max(axis=CLASSES, keepdims=True)
        rivals = np.exp(behind)
        np.put_along_axis(rivals, f.argmax(axis=CLASSES, keepdims=True), 0, CLASSES)
        return np.asarray(behind - np.log1p(rivals.sum(axis=CLASSES, keepdims=True)))

    def value(self, y: Array, f: Array) -> Array:
        """Return −log p_y, of shape (n,)."""
        return 0 - self.log_probabilities(f)[..., y.astype(np.intp), np.arange(len(y))]

    def slope(self, y: Array, f: Array) -> Array:
        """Return pₖ, less 1 for the row's own class, of shape (K, n)."""
        own = y == np.arange(len(f))[:, np.newaxis]
        # The other classes' total keeps the digits that p_y − 1 would cancel.
        others = self.probabilities(f) * ~own
        return np.asarray(others - own * others.sum(axis=0))

    def curvature(self, y: Array, f: Array) -> Array:
        """Return diag(p) − ppᵀ for each row, of shape (K, K, n)."""
        p, classes = self.probabilities(f), np.arange(len(f))
        curvature = -p * p[:, np.newaxis]
        curvature[classes, classes] = 0
        curvature[classes, classes] = -curvature.sum(axis=1)  # pₖ(1 − pₖ), likewise
        return curvature

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return minus the log of the probability given to each row's own label."""
        return surprise(model, X, y, classes)


softmax = Softmax()
