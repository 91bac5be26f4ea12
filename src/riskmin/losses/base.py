"""What every loss can do."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from riskmin.inputs.arrays import Array, require_same_rows, to_float
from riskmin.inputs.frames import is_pandas


class Loss(ABC):
    """The price L(y, f) of giving the score f to a row whose target is y.

    To write your own, subclass ``ResidualLoss`` or ``MarginLoss``; or subclass this and
    give ``value``, ``slope`` and ``curvature``, which act on arrays of floats, row by
    row. A loss that only scores models needs ``value`` or ``of_model`` alone.

    Attributes
    ----------
    name : str
        What the loss is called in results and messages; by default, its class's name.
    smooth : bool
        Whether it is convex in f with a continuous slope, as Newton's method needs.
    is_likelihood : bool
        Whether it is minus a log-likelihood with no unknown scale. Its curvature at an
        unpenalised fit then gives standard errors.
    """

    name: ClassVar[str]
    smooth: ClassVar[bool] = True
    is_likelihood: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)

    def value(self, y: Array, f: Array) -> Array:
        """Return L(y, f)."""
        raise NotImplementedError(f"loss {self.name!r} defines no value(y, f)")

    def slope(self, y: Array, f: Array) -> Array:
        """Return ∂L/∂f; at a kink, a subgradient."""
        raise NotImplementedError(f"loss {self.name!r} defines no slope(y, f)")

    def curvature(self, y: Array, f: Array) -> Array:
        """Return ∂²L/∂f²."""
        raise NotImplementedError(f"loss {self.name!r} defines no curvature(y, f)")

    def floor(self, y: Array) -> Array | None:
        """Return the least loss that any score gives each y; ``None`` if that is 0."""
        return None

    def of_model(
        self, model: Any, X: Any, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Array:
        """Return the loss that a fitted model suffers on each row.

        Parameters
        ----------
        model : object
            Has ``predict``, or ``predict_proba`` if the loss needs probabilities.
        X : array_like of shape (n, d)
            The rows, handed to the model as they are.
        y : array_like of shape (n,)
            Their targets or labels.
        classes : array_like, optional
            The label of each column of ``predict_proba``, for a model with no
            ``classes_`` attribute. By default, the sorted values in ``y``.

        Returns
        -------
        ndarray of shape (n,)
            Unless a loss knows better, it takes ``model.predict(X)`` as the scores f.
        """
        targets, predictions = targets_and_predictions(model, X, y)
        y, f = floats(targets, "y"), floats(predictions, "the learner's output")
        if not (np.isfinite(y).all() and np.isfinite(f).all()):
            raise ValueError("y or the learner's predictions hold NaN or infinity")
        return self.value(y, f)


class ScalarLoss(Loss):
    """A loss that depends on y and f through one number, the residual or the margin.

    Calling it, or either derivative, acts on each entry of an array of those numbers.
    """

    @abstractmethod
    def __call__(self, values: ArrayLike, /) -> Array:
        """Return the loss of each value."""

    @abstractmethod
    def derivative(self, values: ArrayLike, /) -> Array:
        """Return the slope at each value; at a kink, a subgradient."""

    @abstractmethod
    def second_derivative(self, values: ArrayLike, /) -> Array:
        """Return the curvature at each value."""


def floats(values: ArrayLike, name: str = "the argument") -> Array:
    """Convert to float64, in which squaring an integer cannot wrap around."""
    return to_float(values, name)


def paired(first: Any, second: Any, names: tuple[str, str]) -> tuple[Array, Array]:
    """Convert two arguments whose entries go together, row by row."""
    both = " and ".join(names)
    if is_pandas(first) and is_pandas(second) and not first.index.equals(second.index):
        raise ValueError(f"{both} have different indexes: align them first")
    a, b = floats(first, names[0]), floats(second, names[1])
    # Broadcasting a column against a flat array would pair every row with every other.
    if {a.shape[1:], b.shape[1:]} == {(), (1,)} and a.ndim and b.ndim:
        a, b = a.ravel(), b.ravel()
    try:
        np.broadcast_shapes(a.shape, b.shape)
    except ValueError:
        raise ValueError(
            f"{both} must match in shape, but have shapes {a.shape} and {b.shape}"
        ) from None
    return a, b


def flat_targets(X: Any, y: ArrayLike) -> NDArray[Any]:
    """Return y as a flat array, unless its pandas index is not that of X."""
    if is_pandas(X) and is_pandas(y):
        require_same_rows(X, y, "y")
    return np.ravel(y)


def targets_and_predictions(
    model: Any, X: Any, y: ArrayLike
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return both flat, since a column minus a row would broadcast to a matrix."""
    if not hasattr(model, "predict"):
        raise ValueError(
            "learner must return a model with a predict method, "
            f"but returned {type(model).__name__}"
        )
    targets, predictions = flat_targets(X, y), np.asarray(model.predict(X))
    if predictions.shape not in {(len(targets),), (len(targets), 1)}:
        raise ValueError(
            "the learner's predict must return one value per row, but returned "
            f"shape {predictions.shape} for {len(targets)} rows"
        )
    return targets, predictions.ravel()
