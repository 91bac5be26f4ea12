"""Training and test error against the number of training rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.errors import ConvergenceError
from riskmin.generalization.problems import Problem, require_problem
from riskmin.inputs.arrays import (
    Indices,
    Matrix,
    Seed,
    Vector,
    as_count,
    as_generator,
    as_vector,
    read_only,
)
from riskmin.learners import Learner, Task, as_function, check_task
from riskmin.linear.result import Result
from riskmin.losses import Loss, squared
from riskmin.progress import progress
from riskmin.tables import Table
from riskmin.validation.curve import standard_error
from riskmin.validation.folds import FoldsLike, make_folds

DEFAULT_SIZES = 8


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearningCurve(Result):
    """A learner's errors at several sizes of training set.

    Attributes
    ----------
    sizes : ndarray of shape (k,)
        The numbers of training rows, in the order given.
    fold_train, fold_test : ndarray of shape (k, folds)
        Each fit's mean loss on its own training rows, and on the held-out fold. In a
        simulation, each repeat counts as a fold.
    """

    sizes: Indices
    fold_train: Matrix
    fold_test: Matrix

    @property
    def train(self) -> Vector:
        """The training error at each size, averaged over the folds."""
        return read_only(self.fold_train.mean(axis=1))

    @property
    def test(self) -> Vector:
        """The held-out error at each size, averaged over the folds."""
        return read_only(self.fold_test.mean(axis=1))

    @property
    def test_stderr(self) -> Vector:
        """The standard error of each entry of ``test``, were the folds independent."""
        return read_only(standard_error(self.fold_test))

    def table(self) -> Table:
        """List both errors at each size."""
        columns = map(str, self.sizes), self.train, self.test, self.test_stderr
        header = ["rows", "training", "test", "std. error"]
        return Table("Learning curve", header, list(zip(*columns, strict=True)))


def learning_curve(
    learner: Learner,
    X: ArrayLike,
    y: ArrayLike,
    *,
    sizes: ArrayLike | None = None,
    folds: FoldsLike = 10,
    weights: ArrayLike | None = None,
    loss: str | Loss = "squared",
    rng: Seed = 0,
) -> LearningCurve:
    """Cross-validate a learner on ever larger parts of each fold's training rows.

    Parameters
    ----------
    learner : callable or scikit-learn estimator
        A function ``(X, y)`` that returns something with ``predict``.
    X : array_like of shape (n, d) or (n,)
        The features.
    y : array_like of shape (n,) or (n, 1)
        The targets or labels.
    sizes : array_like of shape (k,), optional
        The numbers of training rows. By default up to 8, evenly spread on a log scale
        up to what every fold can spare. They start at a tenth of that, or at two rows
        per parameter if that is more, but at half of it at most. Those too small
        for the learner, as when so few rows are separable, are left out.
    folds : int, default 10
        A number of shuffled folds, or anything else that ``make_folds`` reads.
    weights : array_like of shape (n,), optional
        What multiplies each row's loss, in training and in testing. The learner gets
        them as ``weights=``, or if it is an estimator as ``sample_weight=``.
    loss : {"squared", "absolute", "huber", "log", "zero_one"} or Loss
        How a prediction is scored. Under the last two, every training set starts with
        a row of each class.
    rng : int or numpy.random.Generator, default 0
        The source of the folds, and of the order in which rows are added.

    Returns
    -------
    LearningCurve
        The ``sizes``, and the ``train`` and ``test`` error at each.

    Examples
    --------
    >>> import riskmin as rm
    >>> X, y = rm.datasets.el_nino()
    >>> curve = rm.learning_curve(rm.least_squares, X, y, sizes=[15, 50])
    >>> (curve.test > curve.train).tolist(), bool(curve.test[1] < curve.test[0])
    ([True, True], True)
    """
    learn, task = as_function(learner), check_task(X, y, loss, weights)
    rng = as_generator(rng)
    split = make_folds(folds, X, y, rng=rng, kept=task.kept)
    most = min(len(train) for train, _ in split)
    counts = _default_sizes(most, task.X.shape[1]) if sizes is None else _counts(sizes)
    if counts.max() > most:
        raise ValueError(
            f"sizes must be at most {most}, the training rows that every fold can spare"
        )

    on_train, on_test = np.zeros((2, len(counts), len(split)))
    too_few = 0
    for fold, (train, test) in enumerate(progress(split, "Folds")):
        order = _shuffled(train, task, rng)
        for k in np.flatnonzero(counts > too_few):
            rows = np.sort(order[: counts[k]])
            try:
                model = task.train(learn, rows)
                on_train[k, fold] = task.error(model, rows)
                on_test[k, fold] = task.error(model, test)
            except (ValueError, ConvergenceError) as error:
                if sizes is not None or counts[k] == most:
                    error.add_note(f"The learner had only {counts[k]} rows (`sizes`).")
                    raise
                too_few = counts[k]
    on_test *= split.emphasis(task.weights)
    fitted = counts > too_few
    return LearningCurve(
        sizes=counts[fitted], fold_train=on_train[fitted], fold_test=on_test[fitted]
    )


def simulated_learning_curve(
    learner: Learner,
    problem: Problem,
    *,
    sizes: ArrayLike,
    repeats: int = 200,
    rng: Seed = 0,
) -> LearningCurve:
    """Average the squared training and test errors over fresh training sets.

    The truth is known, so a fit's test error needs no held-out noise: it is the noise
    variance plus the mean of (f̂(x) − f(x))² over the design's test inputs.

    Parameters
    ----------
    learner : callable or scikit-learn estimator
        A function ``(X, y)`` that returns something with ``predict``.
    problem : Problem
        The true function, the noise law and the design.
    sizes : array_like of shape (k,)
        The numbers of training rows.
    repeats : int, default 200
        The number of training sets of each size, at least 2.
    rng : int or numpy.random.Generator, default 0
        The source of the training sets.

    Returns
    -------
    LearningCurve

    Examples
    --------
    A cubic passes through four points. With many, both errors near σ² + bias².

    >>> from riskmin import generalization as gen
    >>> cubic, problem = gen.polynomial(3), gen.sine_problem(sigma=0.3)
    >>> curve = gen.simulated_learning_curve(cubic, problem, sizes=[4, 1000])
    >>> curve.train.round(2), curve.test.round(1)
    (array([0.  , 0.09]), array([0.2, 0.1]))
    """
    learn, counts = as_function(learner), _counts(sizes)
    require_problem(problem)
    repeats, rng = as_count(repeats, "repeats", minimum=2), as_generator(rng)

    on_train, from_truth = np.empty((2, len(counts), repeats))
    for k, n in enumerate(progress(counts, "Sizes")):
        X_test = problem.test_inputs(n, rng=rng)
        truth, training_sets = problem.truth(X_test), problem.training_sets(n, rng=rng)
        for i in progress(range(repeats), "Fitting"):
            X, y = next(training_sets)
            model = learn(X, y.copy())
            on_train[k, i] = squared.of_model(model, X, y).mean()
            if problem.design.draws_test_inputs:  # so that their luck averages out too
                X_test = problem.test_inputs(n, rng=rng)
                truth = problem.truth(X_test)
            from_truth[k, i] = squared.of_model(model, X_test, truth).mean()
    on_test = from_truth + problem.noise.variance
    return LearningCurve(sizes=counts, fold_train=on_train, fold_test=on_test)


def _default_sizes(most: int, d: int) -> Indices:
    # With about as many rows as parameters, the test error of least squares explodes.
    least = max(most / 10, min(2 * (d + 1), most / 2), min(2, most))
    return np.unique(np.geomspace(least, most, DEFAULT_SIZES).round()).astype(np.intp)


def _counts(sizes: ArrayLike) -> Indices:
    counts = as_vector(sizes, "sizes")
    if np.any(counts % 1) or counts.min() < 1 or counts.max() > 2**53:
        raise ValueError("sizes must be whole numbers of rows, at least 1")
    return counts.astype(np.intp)


def _shuffled(rows: Indices, task: Task, rng: np.random.Generator) -> Indices:
    """Shuffle the rows. No classifier learns from one class, so one of each leads."""
    order = rng.permutation(rows)
    if task.classes is None:
        return order
    leaders = np.unique(task.y[order], return_index=True)[1]
    return np.concatenate([order[leaders], np.delete(order, leaders)])
