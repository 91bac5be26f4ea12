"""What every solver is given, and what it gives back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from riskmin.errors import NoMinimumError
from riskmin.inputs.arrays import Array, Indices, Matrix, Vector, row_blocks
from riskmin.inputs.data import Data
from riskmin.losses import Loss
from riskmin.numerics.dependence import Dependence
from riskmin.numerics.design import Design
from riskmin.penalties import Penalty
from riskmin.progress import progress
from riskmin.validation.folds import Folds


@dataclass(frozen=True, eq=False)
class FitProblem:
    """Minimise Σ sᵢ·loss(yᵢ, xᵢᵀw + b) + penalty(w), with everything checked.

    No penalty is written as one whose strengths are both zero.
    """

    data: Data
    loss: Loss
    penalty: Penalty
    intercept: bool
    standardize: bool

    @cached_property
    def design(self) -> Design:
        """The data, prepared for a solver."""
        return Design(self.data, intercept=self.intercept, standardize=self.standardize)

    def take(self, rows: Indices) -> "FitProblem":
        """Pose the same problem on some of the rows."""
        return replace(self, data=self.data.take(rows))

    def times(self, lam: float) -> "FitProblem":
        """Pose the same problem with the penalty multiplied by λ."""
        return replace(self, penalty=self.penalty * lam)

    def mean_losses(self, rows: Indices, coefs: Array, intercepts: Array) -> Vector:
        """Return the weighted mean loss that each of k fits suffers on some rows."""
        totals, weight = np.zeros(len(coefs)), 0.0
        for block in row_blocks(len(rows), intercepts.size):
            part = self.data.take(rows[block])
            scores = coefs @ part.X.T + intercepts[..., np.newaxis]
            if part.offset is not None:
                scores += part.offset
            with np.errstate(over="ignore"):  # a wild prediction may cost infinity
                totals += part.total_weight * part.mean(self.loss.value(part.y, scores))
            weight += part.total_weight
        return totals / weight


@dataclass(frozen=True, eq=False)
class Estimate:
    """One minimiser, in the units of the data.

    Attributes
    ----------
    coef, intercept : ndarray, and float or ndarray
        The weights w and the intercept b.
    stderr, intercept_stderr : likewise, or None
        Their standard errors, where the method defines them.
    dependence : Dependence or None
        Any dependence among the columns that left w open. The fitter warns of it.
    """

    coef: Array
    intercept: float | Array
    stderr: Array | None = None
    intercept_stderr: float | Array | None = None
    dependence: Dependence | None = None


class Solver(ABC):
    """A method for one kind of problem. Unless it is a PathSolver, with no penalty."""

    def __init__(self, problem: FitProblem) -> None:
        self.problem = problem

    @abstractmethod
    def solve(self) -> Estimate:
        """Minimise the objective."""

    def path(self, lams: Vector) -> tuple[Array, Array]:
        """Return w and b under each multiple of no penalty: the same every time."""
        estimate = self.solve()
        coefs, intercepts = [estimate.coef], [estimate.intercept]
        return np.array(coefs * len(lams)), np.array(intercepts * len(lams))

    def fold_errors(self, folds: Folds, lams: Vector) -> Matrix:
        """Return the mean held-out loss: a row for each λ, a column for each fold.

        This fits a path to each fold's training rows. Some solvers know a shortcut.
        """
        errors = np.empty((len(lams), len(folds)))
        for fold, (train, test) in enumerate(progress(folds, "Folds")):
            try:
                fits = type(self)(self.problem.take(train)).path(lams)
            except NoMinimumError as error:
                raise type(error)(f"without fold {fold}, {error}", error.lam) from None
            errors[:, fold] = self.problem.mean_losses(test, *fits)
        return errors


class PathSolver(Solver):
    """A method for a penalised problem, which can solve it for many λ at once."""

    @abstractmethod
    def default_lams(self) -> Vector:
        """Fall from a λ that flattens every weight to one that barely acts."""

    @abstractmethod
    def path(self, lams: Vector) -> tuple[Array, Array]:
        """Return w, (k, d), and b, (k,), under the penalty times each λ.

        The λ are positive and decreasing.
        """

    def solve(self) -> Estimate:
        """Minimise the objective, as a path of one point."""
        (coef,), (intercept,) = self.path(np.ones(1))
        return Estimate(coef, intercept)
