"""Designs: where the inputs of a synthetic problem come from."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Matrix, as_count, as_number, read_only
from riskmin.inputs.data import check_features
from riskmin.inputs.frames import Names

TEST_POINTS = 1000


class Design(ABC):
    """A rule for the training inputs, and for the inputs where a fit is tested.

    By default a design is fixed: every training set has the same inputs, and a fit is
    tested at those inputs, on fresh noise.

    Attributes
    ----------
    is_random : bool
        Whether the training inputs are drawn anew for each training set.
    draws_test_inputs : bool
        Whether the test inputs are a random sample, which adds Monte Carlo error.
    default_size : int
        The rows in a training set, unless the caller chooses.
    names : tuple of str, or None
        The names of the columns, if they have any.
    """

    is_random: ClassVar[bool] = False
    draws_test_inputs: ClassVar[bool] = False
    default_size: int = 30
    names: Names = None

    @abstractmethod
    def inputs(self, n: int, rng: np.random.Generator) -> Matrix:
        """Return the inputs of one training set, of shape (n, d)."""

    def test_inputs(self, n: int, rng: np.random.Generator) -> Matrix:
        """Return the inputs over which the error of a fit to n rows is averaged."""
        return self.inputs(TEST_POINTS if self.is_random else n, rng)


@dataclass(frozen=True)
class _Interval(Design):
    low: float = -1.0
    high: float = 1.0

    def __post_init__(self) -> None:
        if as_number(self.low, "low") >= as_number(self.high, "high"):
            raise ValueError(f"low must be below high, but {self.low} ≥ {self.high}")


class Grid(_Interval):
    """A fixed design: one input, evenly spaced from ``low`` to ``high``."""

    def inputs(self, n: int, rng: np.random.Generator) -> Matrix:
        """Return n evenly spaced points, both ends included."""
        return np.linspace(self.low, self.high, n)[:, np.newaxis]


class Uniform(_Interval):
    """A random design: one input, uniform between ``low`` and ``high``."""

    is_random = True

    def inputs(self, n: int, rng: np.random.Generator) -> Matrix:
        """Draw n independent points."""
        return rng.uniform(self.low, self.high, size=(n, 1))

    def test_inputs(self, n: int, rng: np.random.Generator) -> Matrix:
        """Return the midpoints of 1,000 equal cells, to integrate over the interval."""
        edges = np.linspace(self.low, self.high, TEST_POINTS + 1)[:, np.newaxis]
        return (edges[:-1] + edges[1:]) / 2


@dataclass(frozen=True)
class Normal(Design):
    """A random design: d standard Gaussian inputs.

    Attributes
    ----------
    d : int
        The number of columns.
    correlation : float
        The correlation ρ of neighbouring columns. Columns k apart have ρᵏ.
    """

    is_random = True
    draws_test_inputs = True

    d: int = 1
    correlation: float = 0.0

    def __post_init__(self) -> None:
        as_count(self.d, "d")
        if abs(as_number(self.correlation, "correlation")) > 1:
            raise ValueError("correlation must lie between −1 and 1")

    def inputs(self, n: int, rng: np.random.Generator) -> Matrix:
        """Draw n independent rows."""
        X, rho = rng.standard_normal((n, self.d)), self.correlation
        if rho:
            X[:, 1:] *= (1 - rho**2) ** 0.5
            for previous, column in pairwise(X.T):
                column += rho * previous
        return X


class Fixed(Design):
    """A fixed design with given inputs, such as those of a real data set.

    Parameters
    ----------
    X : array_like of shape (rows, d)
        A training set of size n takes the first n rows; by default, all of them.
    """

    def __init__(self, X: ArrayLike) -> None:
        features, self.names = check_features(X)
        self._X, self.default_size = read_only(features), len(features)

    def __repr__(self) -> str:
        return f"Fixed(X of shape {self._X.shape})"

    def inputs(self, n: int, rng: np.random.Generator) -> Matrix:
        """Return the first n rows."""
        if n > len(self._X):
            raise ValueError(f"n is {n}, more than the design's {len(self._X)} rows")
        return self._X[:n]
