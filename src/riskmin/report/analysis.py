"""What the analyses of a numeric and of a two-valued target have in common."""

from dataclasses import dataclass

import numpy as np

from riskmin.generalization import LearningCurve
from riskmin.inputs.arrays import Indices, Vector
from riskmin.linear.result import Fit, Path
from riskmin.report.comparison import Comparison, relative_change, share_of_reference
from riskmin.report.intervals import Coefficients
from riskmin.report.resampling import HALF
from riskmin.validation.curve import Curve


@dataclass(frozen=True)
class Contest:
    """A model against the constant, by the measure of error that suits it."""

    model: str
    measure: str
    change: Comparison


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """The numbers behind a report.

    Attributes
    ----------
    fits : dict of str to Fit
        Each model, fitted to all rows.
    errors : dict of str to dict of str to ndarray of shape (folds,)
        ``errors[measure][model]`` is the mean held-out loss in each fold.
    measures : dict of str to str
        The measure by which each model is set against the constant.
    coefficients : Coefficients
        The weights of the plain fit, with their uncertainty.
    spreads : ndarray of shape (d,)
        The standard deviation of each column.
    undetermined : ndarray of int
        The columns that take part in a linear dependence.
    curves, paths : dict
        The choice of λ on all rows, and the weights along λ, by penalised model.
    learning : LearningCurve
        For the model with a squared penalty.
    origins : ndarray of shape (n,)
        For each row, the position of the first row that it repeats, or else its own.
    """

    fits: dict[str, Fit]
    errors: dict[str, dict[str, Vector]]
    measures: dict[str, str]
    coefficients: Coefficients
    spreads: Vector
    undetermined: Indices
    curves: dict[str, Curve[Fit]]
    paths: dict[str, Path]
    learning: LearningCurve
    origins: Indices

    @property
    def repeats(self) -> Indices:
        """The rows that repeat an earlier row, and so share its fold."""
        return np.flatnonzero(self.origins != np.arange(len(self.origins)))

    def change(self, measure: str, model: str, reference: str) -> Comparison:
        """Compare two models' held-out errors, as a share of the second's."""
        errors = self.errors[measure]
        compare = share_of_reference if measure == "absolute" else relative_change
        return compare(errors[model], errors[reference])

    @property
    def contests(self) -> list[Contest]:
        """Every model against the constant."""
        return [
            Contest(model, measure, self.change(measure, model, "constant"))
            for model, measure in self.measures.items()
        ]

    @property
    def headline(self) -> Contest:
        """The first and so plainest model that beats the constant, else the closest."""
        contests = self.contests
        winners = [each for each in contests if each.change.verdict == "lower"]
        closest = min(contests, key=lambda each: each.change.estimate)
        return winners[0] if winners else closest

    @property
    def has_signal(self) -> bool:
        """Whether the columns predict the target better than a constant does."""
        return self.headline.change.verdict == "lower"

    @property
    def clear(self) -> Indices:
        """The weights that stand clear of zero; none unless the columns predict."""
        return self.coefficients.clear[: None if self.has_signal else 0]

    @property
    def doubling(self) -> Comparison:
        """The change in held-out error from half of the training rows to all."""
        errors = self.learning.fold_test
        return relative_change(errors[-1], errors[HALF])
