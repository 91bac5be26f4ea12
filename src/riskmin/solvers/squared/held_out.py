"""Cross-validation under squared loss, which needs only the moments of each fold."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.numerics.design import Design
from riskmin.numerics.moments import (
    Moments,
    choose_origin,
    measure,
    moments_about,
    moments_by_label,
)
from riskmin.numerics.remainder import Remainder
from riskmin.numerics.tolerances import WELL_CONDITIONED
from riskmin.progress import progress
from riskmin.solvers.base import PathSolver
from riskmin.validation.folds import Folds, Partition


@dataclass(frozen=True, eq=False)
class Fold:
    """Some held-out rows, with their moments if the data are tall."""

    test: Indices
    moments: Moments | None


class SquaredPathSolver(PathSolver):
    """A method for penalised least squares, whose folds share one pass over X."""

    @abstractmethod
    def fit(self, design: Design, lams: Vector) -> tuple[Matrix, Vector]:
        """Return what ``path`` does, for all the rows or for some of them."""

    def path(self, lams: Vector) -> tuple[Matrix, Vector]:
        """Return w and b under the penalty times each λ."""
        return self.fit(self.problem.design, lams)

    def fold_errors(self, folds: Folds, lams: Vector) -> Matrix:
        """Return the mean held-out loss: a row for each λ, a column for each fold."""
        if not isinstance(folds, Partition):
            return super().fold_errors(folds, lams)
        shown = progress(self._measure(folds), "Folds", total=len(folds))
        return np.column_stack([self.errors_without(fold, lams) for fold in shown])

    def errors_without(self, fold: Fold, lams: Vector) -> Vector:
        """Fit to the other rows, and return the error on this fold at each λ."""
        moments = fold.moments
        training = Remainder(self.problem.design, fold.test, moments)
        coefs, intercepts = self.fit(training, lams)
        if moments is not None and len(fold.test) > len(moments.sums):
            # A residual is v·(x − origin, y − origin, 1), so the squares sum to vᵀAᵀAv.
            v = np.ones((len(coefs), len(moments.sums)))
            v[:, :-2] = -coefs
            v[:, -1] = moments.origin[-1] - coefs @ moments.origin[:-1] - intercepts
            squares = np.vecdot(v @ moments.sums, v)
            if (squares > WELL_CONDITIONED * (v**2 @ moments.gross)).all():
                return np.asarray(squares / moments.total_weight)
        return self.problem.mean_losses(fold.test, coefs, intercepts)

    def hold_out(self, test: Indices) -> Fold:
        """Set some rows aside, measuring them from the same origin as the whole."""
        design = self.problem.design
        if not design.tall:
            return Fold(test, None)
        return Fold(test, moments_about(design.moments.origin, design.data.take(test)))

    def _measure(self, folds: Partition) -> Iterator[Fold]:
        design, data = self.problem.design, self.problem.data
        if len(folds) * (design.d + 2) <= design.n:
            # The folds' moments take less room than X, and add up to the total.
            origin = choose_origin(data)
            parts = moments_by_label(origin, data, folds.labels, len(folds))
            design.moments = measure(data, attempt=reduce(Moments.__add__, parts))
            if design.moments.origin is origin:
                return map(Fold, folds.tests(), parts)
        return map(self.hold_out, folds.tests())
