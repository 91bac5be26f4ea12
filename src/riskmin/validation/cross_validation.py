"""Cross-validation of any learner, by fitting it once per fold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Seed, Vector
from riskmin.learners import Learner, as_function, check_task
from riskmin.linear.result import Result
from riskmin.losses import Loss
from riskmin.progress import progress
from riskmin.tables import Table
from riskmin.validation.curve import standard_error
from riskmin.validation.folds import FoldsLike, make_folds


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CrossValidation(Result):
    """A learner's error on held-out rows.

    Attributes
    ----------
    fold_errors : ndarray of shape (folds,)
        The mean loss on each fold, of the model fitted to its training rows.
    loss : str
        The name of the loss.
    scheme : str
        How the rows were split, such as ``"10-fold"``.
    """

    fold_errors: Vector
    loss: str
    scheme: str

    @property
    def error(self) -> float:
        """The mean of the folds' errors."""
        return float(self.fold_errors.mean())

    @property
    def stderr(self) -> float:
        """The standard error of ``error``, were the folds independent."""
        return float(standard_error(self.fold_errors))

    def table(self) -> Table:
        """Give the error and its standard error."""
        title = f"{self.scheme.capitalize()} cross-validation"
        row = (self.loss, self.error, self.stderr)
        return Table(title, ["loss", "error", "std. error"], [row])


def cross_validate(
    learner: Learner,
    X: ArrayLike,
    y: ArrayLike,
    *,
    folds: FoldsLike = 10,
    weights: ArrayLike | None = None,
    loss: str | Loss = "squared",
    rng: Seed = 0,
) -> CrossValidation:
    """Estimate a learner's test error by holding out each fold in turn.

    Parameters
    ----------
    learner : callable or scikit-learn estimator
        A function ``(X, y)`` that returns something with ``predict``. Any scaling or
        choice of features belongs inside it, where it sees only training rows.
    X : array_like of shape (n, d) or (n,)
        The features. A data frame reaches the learner as a frame of the same library.
    y : array_like of shape (n,) or (n, 1)
        The targets or labels.
    folds : int, default 10
        A number of shuffled folds, or anything else that ``make_folds`` reads.
    weights : array_like of shape (n,), optional
        What multiplies each row's loss, in training and in testing. The learner gets
        them as ``weights=``, or if it is an estimator as ``sample_weight=``, which a
        pipeline gives to its last step alone.
    loss : str or Loss, default "squared"
        How a prediction is scored: as for ``fit``, or ``"zero_one"``. ``"log"`` and
        ``"softmax"`` need ``predict_proba``.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    CrossValidation
        The ``fold_errors``, and their mean ``error``.

    Examples
    --------
    >>> import riskmin as rm
    >>> result = rm.cross_validate(rm.least_squares, [0, 1, 2], [0, 2, 1], folds="loo")
    >>> result.fold_errors.round(6), round(result.error, 6)
    (array([9.  , 2.25, 9.  ]), 6.75)
    """
    learn, task = as_function(learner), check_task(X, y, loss, weights)
    split = make_folds(folds, X, y, rng=rng, kept=task.kept)
    errors = np.empty(len(split))
    for fold, (train, test) in enumerate(progress(split, "Folds")):
        try:
            model = task.train(learn, train)
        except ValueError as error:
            error.add_note(f"Raised on the training rows of fold {fold}.")
            raise
        errors[fold] = task.error(model, test)
    errors *= split.emphasis(task.weights)
    return CrossValidation(fold_errors=errors, loss=task.loss.name, scheme=split.name)
