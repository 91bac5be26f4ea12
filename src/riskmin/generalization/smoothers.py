"""Bias and variance in closed form, for learners whose predictions are linear in y."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.generalization.decomposition import Decomposition, predict
from riskmin.generalization.problems import Problem, check_test_inputs, require_problem
from riskmin.inputs.arrays import Matrix, Vector, as_matrix, read_only, require_finite
from riskmin.inputs.frames import column_names
from riskmin.learners import Learner, as_function
from riskmin.progress import progress
from riskmin.tables import Table

MAX_ROWS = 2000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ExactDecomposition(Decomposition):
    """The ``Decomposition`` of a linear smoother ŷ = Sy, with no simulation.

    Attributes
    ----------
    degrees_of_freedom : float
        The trace of S at the training inputs.
    train_error : float
        The expected mean squared error on the training set.
    optimism : float
        2σ²·trace(S)/n: what fresh noise at the training inputs adds to that error.
    """

    degrees_of_freedom: float
    train_error: float
    optimism: float

    def table(self) -> Table:
        """List the three terms and their sum, then the training error."""
        terms = super().table()
        title = (
            f"Exact bias and variance, {self.degrees_of_freedom:.4g} degrees of freedom"
        )
        rows = [*terms.rows, ("training error", self.train_error)]
        return Table(title, terms.header, rows)


def smoother_moments(
    S: Matrix, f: Vector, noise_variance: float
) -> tuple[Vector, Vector]:
    """Return the mean and the variance of each prediction in S(f + ε)."""
    return S @ f, noise_variance * np.sum(S**2, axis=1)


def smoother_matrix(
    learner: Learner, X: ArrayLike, *, at: ArrayLike | None = None
) -> Matrix:
    """Find the matrix S with ŷ = Sy, by fitting each unit vector as the target.

    Parameters
    ----------
    learner : callable or scikit-learn estimator
        Its predictions must be linear in y, as those of least squares, ridge and
        nearest neighbours are. Further fits test this.
    X : array_like of shape (n, d)
        The training inputs, at most 2,000.
    at : array_like of shape (m, d), optional
        Where to predict; by default at X, which gives the hat matrix.

    Returns
    -------
    ndarray of shape (m, n)

    Examples
    --------
    >>> import riskmin as rm
    >>> rm.generalization.smoother_matrix(rm.least_squares, [0, 1, 2]).round(3)
    array([[ 0.833,  0.333, -0.167],
           [ 0.333,  0.333,  0.333],
           [-0.167,  0.333,  0.833]])
    """
    learn, names = as_function(learner), column_names(X)
    X = read_only(as_matrix(X, "X"))
    at = X if at is None else check_test_inputs(at, names, X.shape[1])
    n = len(X)
    if n > MAX_ROWS:
        raise ValueError(f"n must be at most {MAX_ROWS}, one fit per row, but is {n}")
    units = progress(np.eye(n), "Fitting")
    S = np.column_stack([predict(learn(X, unit), at) for unit in units])
    require_finite(S, "the learner's output")

    # On small targets alone, a lasso would pass for the linear learner that predicts ȳ.
    for size in (1.0, 1e12):
        y = size * np.random.default_rng(0).standard_normal(n)
        gap = np.abs(predict(learn(X, y.copy()), at) - S @ y).max()
        if not gap <= 1e-6 * size * np.abs(S).sum(axis=1).max():
            raise ValueError(
                "learner is not a linear smoother: its predictions are not linear in "
                "y, or are lost in rounding. Simulate with bias_variance instead"
            )
    return S


def exact_bias_variance(
    learner: Learner,
    problem: Problem,
    *,
    n: int | None = None,
    at: ArrayLike | None = None,
) -> ExactDecomposition:
    """Compute what ``bias_variance`` estimates, for a linear smoother.

    If ŷ = Sy at m test inputs, the expected fit is Sf and the variance is
    σ²·trace(SSᵀ)/m.

    Parameters
    ----------
    learner : callable or scikit-learn estimator
        Its predictions must be linear in y.
    problem : Problem
        Its design must be fixed.
    n : int, optional
        The rows in the training set, at most 2,000: by default 30, or all those of
        ``Fixed(X)``.
    at : array_like of shape (m, d), optional
        The test inputs; by default the training inputs.

    Returns
    -------
    ExactDecomposition

    Examples
    --------
    Least squares with p parameters has variance σ²p/n: here 0.09 × 4/30.

    >>> from riskmin.generalization import exact_bias_variance, polynomial, sine_problem
    >>> result = exact_bias_variance(polynomial(3), sine_problem(sigma=0.3), n=30)
    >>> round(result.variance, 6), round(result.degrees_of_freedom, 6)
    (0.012, 4.0)
    """
    require_problem(problem)
    if problem.design.is_random:
        raise ValueError(
            "problem must have a fixed design for the closed form: "
            "use Fixed(X), or simulate with bias_variance"
        )
    n = problem.design.default_size if n is None else n
    X, _ = problem.sample(n)
    X_test = problem.test_inputs(n, at=at)
    f, truth, noise = problem.truth(X), problem.truth(X_test), problem.noise.variance
    hat = smoother_matrix(learner, X)
    S = hat if np.array_equal(X_test, X) else smoother_matrix(learner, X, at=X_test)

    mean_fit, variance = smoother_moments(S, f, noise)
    # The residuals (I − S)y are linear in y too.
    mean_residual, residual_variance = smoother_moments(np.eye(n) - hat, f, noise)
    return ExactDecomposition(
        bias_squared=np.mean((mean_fit - truth) ** 2).item(),
        variance=variance.mean(),
        noise=noise,
        X=X_test,
        truth=truth,
        mean_prediction=mean_fit,
        pointwise_variance=variance,
        degrees_of_freedom=hat.trace(),
        train_error=np.mean(mean_residual**2 + residual_variance).item(),
        optimism=2 * noise * hat.trace() / n,
    )
