"""The result of choosing λ by cross-validation."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from riskmin.inputs.arrays import Array, Matrix, Vector, read_only
from riskmin.linear.result import Fit, Result
from riskmin.tables import Table

FitType = TypeVar("FitType", bound=Fit, covariant=True)


def standard_error(fold_errors: Array) -> Array:
    """Estimate the standard error of the mean over the last axis, the folds.

    Folds share training rows, so this is the customary guide, not an exact figure.
    """
    count = fold_errors.shape[-1]
    if count == 1:
        return np.full(fold_errors.shape[:-1], np.nan)
    with np.errstate(invalid="ignore"):  # an infinite error leaves it unknown too
        return np.asarray(fold_errors.std(axis=-1, ddof=1) / count**0.5)


def best_index(lams: Vector, errors: Vector) -> int:
    """Locate the λ with the least error; of several, the largest."""
    return int(np.lexsort((-lams, errors))[0])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Curve(Result, Generic[FitType]):
    """Cross-validated error along a grid of λ, and the fit at the best one.

    Attributes
    ----------
    lams : ndarray of shape (k,)
        The penalties, in the order given.
    fold_errors : ndarray of shape (k, folds)
        The mean held-out loss: one row per λ, one column per fold.
    fit : Fit
        The model fitted to all rows at ``best_lam``.
    scheme : str
        What the folds are called, such as ``"10-fold"`` or ``"leave-one-out"``.
    fold_floors : ndarray of shape (folds,), or 0
        The error of perfect predictions, which under the Poisson loss is not 0. It
        varies with each fold's counts, whatever λ is, so ``stderrs`` leaves it out.

    Examples
    --------
    >>> import riskmin as rm
    >>> x, y = [1, 2, 3, 4, 5, 6], [3, 2, 8, 7, 14, 11]
    >>> curve = rm.ridge_cv(x, y, [0.1, 1, 10, 100], folds="loo")
    >>> curve.best_lam, curve.one_se_lam
    (1.0, 10.0)
    """

    lams: Vector
    fold_errors: Matrix
    fit: FitType
    scheme: str
    fold_floors: Vector | float = 0.0

    @property
    def errors(self) -> Vector:
        """The mean of the folds' errors at each λ."""
        return read_only(self.fold_errors.mean(axis=1))

    @property
    def stderrs(self) -> Vector:
        """The standard error of each entry of ``errors``, measured above the floor."""
        return read_only(standard_error(self.fold_errors - self.fold_floors))

    @property
    def best_lam(self) -> float:
        """The λ with the least error; of several, the largest."""
        return float(self.lams[best_index(self.lams, self.errors)])

    @property
    def one_se_lam(self) -> float:
        """The largest λ whose error is within one standard error of the least."""
        best = best_index(self.lams, self.errors)
        stderr = standard_error(self.fold_errors[best] - self.fold_floors)
        ceiling = self.errors[best] + stderr
        return float(self.lams[self.errors <= ceiling].max(initial=self.lams[best]))

    def table(self) -> Table:
        """List the two choices of λ, between the two ends of the grid."""
        marked = {
            "smallest": self.lams.min(),
            "best": self.best_lam,
            "one std. error": self.one_se_lam,
            "largest": self.lams.max(),
        }
        errors, stderrs = self.errors, self.stderrs
        rows = []
        for label, lam in marked.items():
            index = np.argmax(self.lams == lam)
            rows.append((label, lam, errors[index], stderrs[index]))
        count = len(self.lams)
        title = f"{self.fit.model}: {self.scheme} cross-validation of {count} λ values"
        return Table(title, ["choice", "λ", "error", "std. error"], rows)
