"""The functions that the algorithms minimise.

Each is a sum over the rows of X, and has no intercept of its own: centre the data,
or give X a column of ones.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol

import numpy as np
from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.inputs.arrays import (
    Indices,
    Matrix,
    Vector,
    as_matrix,
    as_nonnegative,
    as_vector,
    read_only,
    require_same_rows,
)


class Objective(Protocol):
    """What the algorithms ask of a function J; any object with these methods will do.

    Only ``newton`` and ``converge`` call ``hessian``.
    """

    def value(self, w: Vector) -> float:
        """Return J(w)."""

    def gradient(self, w: Vector) -> Vector:
        """Return ∇J(w), of shape (d,)."""

    def hessian(self, w: Vector) -> Matrix:
        """Return ∇²J(w), of shape (d, d)."""


class LinearObjective(ABC):
    """A loss summed over the rows of a linear model, plus λ‖w‖².

    Attributes
    ----------
    X : ndarray of shape (n, d)
        The features.
    y : ndarray of shape (n,)
        The targets.
    lam : float
        The penalty λ ≥ 0, on every entry of w.
    """

    loss: ClassVar[losses.ScalarLoss]

    def __init__(self, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> None:
        self.X = read_only(as_matrix(X, "X"))
        self.y = read_only(as_vector(y, "y"))
        self.lam = as_nonnegative(lam, "lam")
        require_same_rows(X, y, "y")

    def value(self, w: ArrayLike) -> float:
        """Return J(w)."""
        w = self._weights(w)
        argument, _ = self._argument(self.y, self.X @ w)
        return float(self.loss(argument).sum() + self.lam * (w @ w))

    def gradient(self, w: ArrayLike, rows: Indices | None = None) -> Vector:
        """Return ∇J(w), or its unbiased estimate from a random batch of ``rows``."""
        w = self._weights(w)
        X, y = (self.X, self.y) if rows is None else (self.X[rows], self.y[rows])
        argument, sign = self._argument(y, X @ w)
        batch_gradient = X.T @ (sign * self.loss.derivative(argument))
        return len(self.y) / len(y) * batch_gradient + 2 * self.lam * w

    def hessian(self, w: ArrayLike) -> Matrix:
        """Return ∇²J(w)."""
        w = self._weights(w)
        argument, _ = self._argument(self.y, self.X @ w)
        curvatures = self.loss.second_derivative(argument)
        return (self.X.T * curvatures) @ self.X + 2 * self.lam * np.eye(len(w))

    @property
    def smoothness(self) -> float:
        """The largest curvature L of J: gradient descent converges for steps < 2/L."""
        # Both the squared loss and the log loss curve most at 0.
        curvature = self.loss.second_derivative(0.0)
        return float(curvature * np.linalg.norm(self.X, 2) ** 2 + 2 * self.lam)

    def _weights(self, w: ArrayLike) -> Vector:
        weights, d = np.asarray(w, dtype=np.float64), self.X.shape[1]
        if weights.shape != (d,):
            raise ValueError(
                f"w (or start) must have shape ({d},), one weight per column of X, "
                f"but has shape {weights.shape}"
            )
        return weights

    @abstractmethod
    def _argument(self, y: Vector, scores: Vector) -> tuple[Vector, Vector | float]:
        """Return what the loss is applied to, and its derivative by the score."""


class LeastSquares(LinearObjective):
    """J(w) = ‖y − Xw‖² + λ‖w‖², built as ``LeastSquares(X, y, lam=0.0)``.

    Examples
    --------
    >>> from riskmin.optimize import LeastSquares
    >>> objective = LeastSquares([[1, 0], [0, 2]], [1, 2])
    >>> objective.value([0, 0]), objective.gradient([0, 0]), objective.smoothness
    (5.0, array([-2., -8.]), 8.0)
    """

    loss = losses.squared

    def _argument(self, y: Vector, scores: Vector) -> tuple[Vector, float]:
        return y - scores, -1.0


class Logistic(LinearObjective):
    """J(w) = Σ log(1 + exp(−y·xᵀw)) + λ‖w‖², built as ``Logistic(X, y, lam=0.0)``.

    The labels may be given as 0 and 1, or as −1 and +1. They are kept as −1 and +1.

    Examples
    --------
    >>> from riskmin.optimize import Logistic
    >>> Logistic([[1], [2], [3]], [0, 1, 1]).gradient([0])
    array([-2.])
    """

    loss = losses.log

    def __init__(self, X: ArrayLike, y: ArrayLike, lam: float = 0.0) -> None:
        super().__init__(X, y, lam)
        if not (np.isin(self.y, (0, 1)).all() or np.isin(self.y, (-1, 1)).all()):
            raise ValueError("y must hold the labels 0 and 1, or −1 and +1")
        self.y = read_only(np.where(self.y == 1, 1.0, -1.0))

    def _argument(self, y: Vector, scores: Vector) -> tuple[Vector, Vector]:
        return y * scores, y


class Lasso:
    """J(w) = ‖y − Xw‖² + λ‖w‖₁.

    Attributes
    ----------
    X : ndarray of shape (n, d)
        The features.
    y : ndarray of shape (n,)
        The targets.
    lam : float
        The penalty λ ≥ 0.

    Examples
    --------
    >>> from riskmin.optimize import Lasso
    >>> Lasso([[1]], [1], lam=1).gradient([0.5])
    array([0.])
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, lam: float) -> None:
        self._rss = LeastSquares(X, y)
        self.X, self.y = self._rss.X, self._rss.y
        self.lam = as_nonnegative(lam, "lam")

    def value(self, w: ArrayLike) -> float:
        """Return J(w)."""
        return self._rss.value(w) + self.lam * float(np.abs(w).sum())

    def gradient(self, w: ArrayLike) -> Vector:
        """Return the shortest subgradient, which is zero exactly at a minimum."""
        slope, signs = self._rss.gradient(w), np.sign(w)
        cancelled = np.clip(slope, -self.lam, self.lam)
        return slope + np.where(signs == 0, -cancelled, self.lam * signs)

    def hessian(self, w: ArrayLike) -> Matrix:
        """Return 2XᵀX, the Hessian wherever no weight is zero."""
        return self._rss.hessian(w)
