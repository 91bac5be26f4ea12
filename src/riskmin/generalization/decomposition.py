"""Bias and variance by simulation: fit many training sets and compare the fits."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from riskmin.generalization.problems import Problem, require_problem
from riskmin.inputs.arrays import (
    Matrix,
    Seed,
    Vector,
    as_count,
    as_generator,
    require_finite,
)
from riskmin.learners import Learner, as_function
from riskmin.linear.result import Result
from riskmin.losses.base import targets_and_predictions
from riskmin.progress import progress
from riskmin.tables import Table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Decomposition(Result):
    """Expected squared test error, as bias² + variance + noise.

    Attributes
    ----------
    bias_squared : float
        The mean of (f̄(x) − f(x))² over the test inputs, where f̄ is the expected fit.
    variance : float
        The mean of E[(f̂(x) − f̄(x))²] over the test inputs.
    noise : float
        The variance of the noise, known exactly from its law.
    X : ndarray of shape (m, d)
        The test inputs.
    truth : ndarray of shape (m,)
        The true function f at each.
    mean_prediction : ndarray of shape (m,)
        The average fit f̄ at each.
    pointwise_variance : ndarray of shape (m,)
        The variance of the fit at each.
    """

    bias_squared: float
    variance: float
    noise: float
    X: Matrix
    truth: Vector
    mean_prediction: Vector
    pointwise_variance: Vector

    @property
    def error(self) -> float:
        """The expected squared test error: the sum of the three terms."""
        return self.bias_squared + self.variance + self.noise

    def table(self) -> Table:
        """List the three terms and their sum."""
        terms = ["bias²", "variance", "noise", "expected test error"]
        values = [self.bias_squared, self.variance, self.noise, self.error]
        rows = list(zip(terms, values, strict=True))
        return Table("Bias and variance", ["term", "value"], rows)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SimulatedDecomposition(Decomposition):
    """A ``Decomposition`` estimated from repeated fits.

    Attributes
    ----------
    predictions : ndarray of shape (repeats, m)
        Each fit at each test input.
    bias_squared_stderr, variance_stderr, error_stderr : float
        Monte Carlo standard errors. Where the true bias is zero, the first is too
        large by a factor of about √2.
    """

    predictions: Matrix
    bias_squared_stderr: float
    variance_stderr: float
    error_stderr: float

    def table(self) -> Table:
        """List the three terms and their sum, with their Monte Carlo errors."""
        stderrs = [self.bias_squared_stderr, self.variance_stderr, 0, self.error_stderr]
        rows = zip(super().table().rows, stderrs, strict=True)
        return Table(
            f"Bias and variance over {len(self.predictions)} training sets",
            ["term", "estimate", "Monte Carlo error"],
            [(*row, stderr) for row, stderr in rows],
        )


def decompose(predictions: Matrix, truth: Vector) -> tuple[Vector, Vector]:
    """Estimate bias² and variance at each test input, from one fit per row."""
    repeats = len(predictions)
    mean_fit = predictions.mean(axis=0)
    variance = predictions.var(axis=0, ddof=1)
    # A mean of finitely many fits wobbles by variance/repeats, which is not bias.
    bias_squared = (mean_fit - truth) ** 2 - variance / repeats
    return bias_squared, variance


def bias_variance(
    learner: Learner,
    problem: Problem,
    *,
    n: int | None = None,
    repeats: int = 200,
    at: ArrayLike | None = None,
    rng: Seed = 0,
) -> SimulatedDecomposition:
    """Split a learner's expected squared test error into bias², variance and noise.

    Both estimates are unbiased. That of bias² can therefore fall a little below zero
    when the true bias is lost in the Monte Carlo error.

    Parameters
    ----------
    learner : callable or scikit-learn estimator
        A function ``(X, y)`` that returns something with ``predict``.
    problem : Problem
        The true function, the noise law and the design.
    n : int, optional
        The rows in each training set: by default 30, or all those of ``Fixed(X)``.
    repeats : int, default 200
        The number of training sets, at least 3.
    at : array_like of shape (m, d), optional
        The test inputs, over which the terms are averaged. By default, a fixed
        design's own inputs, or 1,000 points that stand for a random design's law.
    rng : int or numpy.random.Generator, default 0
        The same seed shows every learner the same training sets.

    Returns
    -------
    SimulatedDecomposition
        ``bias_squared``, ``variance`` and ``noise``, the Monte Carlo errors, and
        every fit's ``predictions``.

    Examples
    --------
    A straight line through a sine wave errs by bias far more than by variance.

    >>> import riskmin as rm
    >>> problem = rm.generalization.sine_problem(sigma=0.3)
    >>> result = rm.bias_variance(rm.least_squares, problem, n=30, repeats=200)
    >>> print(f"{result.bias_squared:.2f} {result.variance:.2f} {result.noise:.2f}")
    0.22 0.01 0.09
    """
    learn, rng = as_function(learner), as_generator(rng)
    require_problem(problem)
    n = problem.design.default_size if n is None else n
    repeats = as_count(repeats, "repeats", minimum=3)
    X_test = problem.test_inputs(n, at=at, rng=rng)
    truth = problem.truth(X_test)

    predictions = np.empty((repeats, len(X_test)))
    training_sets = islice(problem.training_sets(n, rng=rng), repeats)
    for i, (X, y) in enumerate(progress(training_sets, "Fitting", total=repeats)):
        predictions[i] = predict(learn(X, y), X_test)
    require_finite(predictions, "the learner's output")

    bias_squared, variance = decompose(predictions, truth)
    stderrs = _jackknife_errors(predictions - truth)
    if at is None and problem.design.draws_test_inputs:
        terms = [bias_squared, variance, bias_squared + variance]
        stderrs = np.hypot(stderrs, np.std(terms, axis=1) / len(X_test) ** 0.5)
    return SimulatedDecomposition(
        bias_squared=bias_squared.mean(),
        variance=variance.mean(),
        noise=problem.noise.variance,
        X=X_test,
        truth=truth,
        mean_prediction=predictions.mean(axis=0),
        pointwise_variance=variance,
        predictions=predictions,
        bias_squared_stderr=stderrs[0],
        variance_stderr=stderrs[1],
        error_stderr=stderrs[2],
    )


def predict(model: Any, X: Matrix) -> Vector:
    """Return a model's predictions, checked to be one per row."""
    return targets_and_predictions(model, X, X[:, 0])[1]


def _jackknife_errors(errors: Matrix) -> Vector:
    """Return the standard errors of bias², variance and their sum.

    The jackknife reads them from how each estimate moves when one fit is left out.
    """
    repeats = len(errors)
    totals = np.mean(errors**2, axis=1)
    spreads = np.mean((errors - errors.mean(axis=0)) ** 2, axis=1)
    total_moves = totals / (repeats - 1)
    variance_moves = spreads * repeats / ((repeats - 1) * (repeats - 2))
    moves = [total_moves - variance_moves, variance_moves, total_moves]
    return np.asarray(np.std(moves, axis=1) * (repeats - 1) ** 0.5)
