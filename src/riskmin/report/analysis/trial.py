"""How well each model predicts rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from riskmin.generalization import LearningCurve
from riskmin.inputs.arrays import Array, Indices, Matrix, Vector
from riskmin.linear.result import Fit
from riskmin.progress import progress
from riskmin.report.analysis.comparison import (
    Comparison,
    difference,
    relative_change,
    share_of_reference,
)
from riskmin.report.analysis.fitting import Fits, fit_all
from riskmin.report.analysis.kinds import MEASURES, Kind
from riskmin.report.analysis.resampling import (
    HALF,
    inner_folds,
    learning_curve_at,
    outer_folds,
)
from riskmin.report.analysis.structure import Structure
from riskmin.validation.folds import Folds

COMPARISONS = {"absolute": share_of_reference, "zero_one": difference}


@dataclass(frozen=True, eq=False, kw_only=True)
class Trial:
    """The models' held-out predictions, and their errors.

    Attributes
    ----------
    X, y : ndarray of shape (n, d) and (n,)
        The rows as the models saw them.
    scheme : str
        How the folds were made: ``"rows"``, ``"groups"``, ``"forward"`` and so on.
    folds : Folds
        The folds.
    fits : list of Fits
        The models as fitted to each fold's training rows.
    tested : ndarray of shape (m,)
        The rows that some fold held out.
    predictions : dict of str to ndarray with m rows
        For those rows, by model.
    errors : dict of str to dict of str to ndarray of shape (folds,)
        ``errors[measure][model]`` is the mean held-out error in each fold. The model
        may be ``"constant"``.
    learning : LearningCurve
        For the model with a squared penalty.
    """

    X: Matrix
    y: Vector
    scheme: str
    folds: Folds
    fits: list[Fits]
    tested: Indices
    predictions: dict[str, Array]
    errors: dict[str, dict[str, Vector]]
    learning: LearningCurve

    def change(
        self, measure: str, model: str, reference: str = "constant"
    ) -> Comparison:
        """Compare two models' errors: as a share of the second's, or of the rows."""
        errors = self.errors[measure]
        compare = COMPARISONS.get(measure, relative_change)
        return compare(errors[model], errors[reference])

    @property
    def doubling(self) -> Comparison:
        """The change in held-out error from half of the training rows to all."""
        errors = self.learning.fold_test
        return relative_change(errors[-1], errors[HALF])


def run_trial(kind: Kind, X: Matrix, y: Vector, structure: Structure) -> Trial:
    """Fit every model to each fold's training rows, and predict the others."""
    scheme, folds = outer_folds(kind, X, y, structure)
    fits, sizes = [], np.abs(X).mean(axis=0)
    predicted: dict[str, list[Array]] = {name: [] for name in kind.models}
    for train, test in progress(folds, "Testing models"):
        inner = inner_folds(kind, X, y, structure, train)
        fits.append(fit_all(kind, X[train], y[train], inner))
        held_out = X[test]
        for name, fit in fits[-1].models.items():
            guess = kind.models[name].predict(fit, held_out)
            exact = (
                guess if kind.classes else without_rounding(guess, y[test], fit, sizes)
            )
            predicted[name].append(exact)

    errors = {}
    for name in kind.measures:
        measure, constants = MEASURES[name], []
        for (train, _), like in zip(folds, predicted[kind.plain], strict=True):
            constants.append(np.broadcast_to(measure.constant(y[train], y), like.shape))
        errors[name] = {
            model: np.array(
                [
                    measure.error(y[test], guess).mean()
                    for test, guess in zip(folds.tests(), guesses, strict=True)
                ]
            )
            for model, guesses in ({"constant": constants} | predicted).items()
        }
    penalised = [each.models[kind.penalised] for each in fits]
    return Trial(
        X=X,
        y=y,
        scheme=scheme,
        folds=folds,
        fits=fits,
        tested=np.concatenate(list(folds.tests())),
        predictions={name: np.concatenate(each) for name, each in predicted.items()},
        errors=errors,
        learning=learning_curve_at(penalised, kind, X, y, structure, folds),
    )


def without_rounding(guess: Vector, y: Vector, fit: Fit, sizes: Vector) -> Vector:
    """Count a prediction as exact if it misses by rounding, so that exact fits tie."""
    rounding = 1e-13 * (sizes @ np.abs(fit.coef) + abs(fit.intercept))
    return np.where(np.abs(y - guess) > rounding, guess, y)
