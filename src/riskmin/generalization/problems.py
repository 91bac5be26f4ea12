"""Synthetic problems, in which the truth is known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from riskmin.generalization.designs import Design, Grid, Normal
from riskmin.inputs.arrays import (
    Matrix,
    Seed,
    Vector,
    as_array,
    as_count,
    as_generator,
    as_matrix,
    as_positive,
    as_vector,
    read_only,
)
from riskmin.inputs.data import check_new_features
from riskmin.inputs.frames import Names, column_names
from riskmin.losses import Gaussian, Noise

_GRID = Grid()


@dataclass(frozen=True)
class Problem:
    """The model y = f(x) + ε, with the noise ε independent from row to row.

    Attributes
    ----------
    f : callable
        The true function. Given X of shape (n, d), it returns one value per row, flat
        or as a column, or one value for all rows.
    noise : Noise
        The law of ε; standard Gaussian by default.
    design : Design
        Where the inputs come from; a fixed grid on [−1, 1] by default.

    Examples
    --------
    >>> import numpy as np
    >>> from riskmin.generalization import Problem, Uniform
    >>> from riskmin.losses import Laplace
    >>> problem = Problem(lambda x: 0.2 * x, Laplace(1.0), Uniform(0, 10))
    >>> X, y = problem.sample(50)
    >>> X.shape, y.shape
    ((50, 1), (50,))
    >>> problem.truth([5, 10])
    array([1., 2.])
    """

    f: Callable[[Matrix], ArrayLike]
    noise: Noise = field(default_factory=Gaussian)
    design: Design = _GRID

    def __post_init__(self) -> None:
        if not callable(self.f):
            raise ValueError(f"f must be a function, but is {self.f!r}")
        if not isinstance(self.noise, Noise):
            raise ValueError(
                f"noise must be a law such as Gaussian(0.3), but is {self.noise!r}"
            )
        if not isinstance(self.design, Design):
            raise ValueError(
                "design must be Grid(…), Uniform(…), Normal(…), Fixed(X) or another "
                f"Design, but is of type {type(self.design).__name__}"
            )

    def truth(self, X: ArrayLike) -> Vector:
        """Return f at each row of X, of shape (n,)."""
        names = self.design.names
        X = check_new_features(X, names, len(names)) if names else as_matrix(X, "X")
        values = as_array(self.f(X), "f(X)")
        if values.shape not in {(), (len(X),), (len(X), 1)}:
            raise ValueError(
                f"f must return one value per row, but returned shape {values.shape} "
                f"for X of shape {X.shape}"
            )
        return np.full(len(X), values.ravel())

    def sample(self, n: int, *, rng: Seed = 0) -> tuple[Matrix, Vector]:
        """Draw one training set: X of shape (n, d) and y of shape (n,)."""
        X, y = next(self.training_sets(n, rng=rng))
        return X.copy(), y

    def training_sets(
        self, n: int, *, rng: Seed = 0
    ) -> Iterator[tuple[Matrix, Vector]]:
        """Yield independent training sets of n rows, without end. X is read-only."""
        n, rng = as_count(n, "n"), as_generator(rng)
        while True:
            X = read_only(self.design.inputs(n, rng))
            truth = self.truth(X)
            yield X, truth + self.noise.sample(n, rng=rng)
            while not self.design.is_random:  # only the noise changes from here on
                yield X, truth + self.noise.sample(n, rng=rng)

    def test_inputs(
        self, n: int, *, at: ArrayLike | None = None, rng: Seed = 0
    ) -> Matrix:
        """Return the rows ``at`` if given, or else the design's own test inputs."""
        own = self.design.test_inputs(as_count(n, "n"), as_generator(rng))
        if at is None:
            return read_only(own)
        return check_test_inputs(at, self.design.names, own.shape[1])


def check_test_inputs(at: ArrayLike, names: Names, d: int) -> Matrix:
    """Check the rows ``at``, putting named columns in their training order."""
    X = as_matrix(at, "at")
    if X.shape[1] != d:
        raise ValueError(
            f"at must have {d} column(s), like the design, but has {X.shape[1]}"
        )
    given = column_names(at)
    if names and given and set(names) != set(given):
        raise ValueError(f"at must have the columns {names}, but has {given}")
    return read_only(check_new_features(at, names, d))


def require_problem(problem: object) -> None:
    """Refuse anything but a ``Problem``."""
    if not isinstance(problem, Problem):
        raise ValueError(
            f"problem must be a Problem, but is of type {type(problem).__name__}"
        )


def sine_problem(*, sigma: float = 0.3, design: Design = _GRID) -> Problem:
    """Pose one period of a sine wave, f(x) = sin(πx), with Gaussian noise.

    No polynomial is exactly right, so every degree has some bias.

    Parameters
    ----------
    sigma : float, default 0.3
        The standard deviation of the noise.
    design : Design, default a fixed grid on [−1, 1]
        Pass ``Uniform()`` for random inputs.

    Examples
    --------
    >>> from riskmin.generalization import sine_problem
    >>> sine_problem().truth([-0.5, 0.5])
    array([-1.,  1.])
    """
    return Problem(_sine, Gaussian(as_positive(sigma, "sigma")), design)


def linear_problem(
    coef: ArrayLike, *, sigma: float = 1.0, correlation: float = 0.0
) -> Problem:
    """Pose a linear truth, f(x) = xᵀw, with Gaussian inputs and Gaussian noise.

    Parameters
    ----------
    coef : array_like of shape (d,)
        The true weights w.
    sigma : float, default 1.0
        The standard deviation of the noise.
    correlation : float, default 0.0
        The correlation of neighbouring columns.

    Examples
    --------
    >>> from riskmin.generalization import linear_problem
    >>> linear_problem([2, -1]).truth([[1, 0], [3, 1]])
    array([2., 5.])
    """
    w = read_only(as_vector(coef, "coef"))
    noise = Gaussian(as_positive(sigma, "sigma"))
    return Problem(partial(_linear, w), noise, Normal(len(w), correlation))


# Unlike lambdas, these two can be pickled, and so sent to another process.
def _sine(X: Matrix) -> Matrix:
    return np.sin(np.pi * X)


def _linear(w: Vector, X: Matrix) -> Vector:
    return check_new_features(X, None, len(w)) @ w
