"""The weights of a plain fit, with their intervals."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.special import stdtr, stdtrit

import riskmin as rm
from riskmin.errors import ConvergenceError, NoMinimumError
from riskmin.inputs.arrays import Array, Indices, Mask, Matrix, Vector
from riskmin.inputs.data import Data
from riskmin.linear.result import Fit
from riskmin.numerics.design import Design
from riskmin.report.analysis.between import effects_between
from riskmin.report.analysis.columnwise import orthonormal_basis, sums_by, unit_columns
from riskmin.report.analysis.comparison import LEVEL
from riskmin.report.analysis.fitting import fit_where_finite
from riskmin.report.analysis.kinds import BINOMIAL, Family, Kind
from riskmin.report.analysis.past import shortfall
from riskmin.report.analysis.structure import Structure, steady_within
from riskmin.report.analysis.trends import WANDERS

# With fewer rows of the rarer class for each weight, no formula here is to be trusted.
MIN_EVENTS_PER_WEIGHT = 3
# A bias below this many standard errors leaves a 95% interval over 92%.
HARMLESS_BIAS = 0.5
# Leaving out each of this many bundles of groups is as good as leaving out each group.
MAX_BUNDLES = 100
SINGULAR = 1e-9


@dataclass(frozen=True, eq=False)
class Effects:
    """Weights with their uncertainty, which is NaN where the data cannot give it.

    Each array has a row for each contrast, and a column for each column of X. Only a
    target of many classes has more than one contrast.

    Attributes
    ----------
    estimate, stderr, freedom : ndarray of shape (c, d)
        Each weight, its standard error, and the degrees of freedom of that error.
    bias : ndarray of shape (c, d)
        How far the estimate tends to overshoot, where that is large enough to matter.
    pure : ndarray of shape (c, d)
        Whether the weight is infinite, as when all rows of a level have one outcome.
    too_few : ndarray of shape (c, d)
        Whether the interval is withheld, because a class has too few rows.
    """

    estimate: Matrix
    stderr: Matrix
    freedom: Matrix
    bias: Matrix
    pure: Array
    too_few: Array

    @classmethod
    def unknown(cls, contrasts: int, d: int) -> "Effects":
        """Make blank effects, to be filled in."""
        shape = (contrasts, d)
        estimate, stderr, freedom = np.full((3, *shape), np.nan)
        pure, too_few = np.zeros((2, *shape), dtype=bool)
        return cls(estimate, stderr, freedom, np.zeros(shape), pure, too_few)

    @property
    def intervals(self) -> Array:
        """The two ends of each weight's own 95% interval, of shape (c, d, 2)."""
        margin = stdtrit(self.freedom, (1 + LEVEL) / 2) * self.stderr
        centres = [self.estimate, self.estimate - self.bias]
        ends = [np.minimum(*centres) - margin, np.maximum(*centres) + margin]
        return np.stack(ends, axis=-1)

    @property
    def infinite(self) -> Mask:
        """Which columns have an infinite weight in some contrast, of shape (d,)."""
        return np.asarray(self.pure.any(axis=0))

    @property
    def tested(self) -> int:
        """The number of weights that have an interval."""
        return int(np.isfinite(self.stderr).sum())

    @property
    def clear(self) -> Mask:
        """Whether each weight differs from zero, by Bonferroni's rule."""
        size = np.minimum(np.abs(self.estimate), np.abs(self.estimate - self.bias))
        p = 2 * stdtr(self.freedom, -size / self.stderr)
        return np.asarray(p < (1 - LEVEL) / max(self.tested, 1))


def find_effects(
    kind: Kind, family: Family, X: Matrix, y: Vector, structure: Structure
) -> Effects:
    """Estimate each column's weight with the others, and any controls, held fixed."""
    d, contrasts = X.shape[1], kind.contrasts(y)
    controls = np.hstack([structure.controls(X), *structure.group_means(X)])
    D = np.hstack([X, controls]) if controls.size else X
    effects = Effects.unknown(len(contrasts), D.shape[1])
    steady = np.flatnonzero(structure.between(X))
    for c, (among, target) in enumerate(contrasts):
        try:
            rows, columns, fit = fit_where_finite(
                family, _part(D, among), target[among]
            )
        except (NoMinimumError, ConvergenceError):
            continue
        used = among.copy()
        used[among] = rows
        A = D if columns.all() else D[:, columns]
        effects.pure[c] = ~columns
        if not used.all():  # the rows set aside may have been all that told of a weight
            effects.pure[c, columns] = _undetermined(A[used]) & ~_undetermined(A)
        if A.shape[1] + 1 >= used.sum():
            continue  # the fit passes through every row, and says nothing
        found = _estimate(family, fit, A, target, used, structure)
        rarer = min(target[used].sum(), (1 - target[used]).sum())
        if family is BINOMIAL and rarer < MIN_EVENTS_PER_WEIGHT * A.shape[1]:
            effects.too_few[c], found = True, found[:1]
        arrays = effects.estimate, effects.stderr, effects.freedom, effects.bias
        for array, values in zip(arrays, found, strict=False):
            array[c, columns] = values
            array[c, effects.pure[c]] = np.nan
        if steady.size and used.all() and columns.all():
            assert structure.grouping is not None
            labels = structure.grouping.labels
            fixed = steady_within(labels, D)
            between = effects_between(
                labels, X[:, steady], D[:, fixed] @ fit.coef[fixed]
            )
            effects.bias[c, steady] = 0
            for array, values in zip(arrays, between, strict=False):
                array[c, steady] = values
    effects.bias[~(np.abs(effects.bias) > HARMLESS_BIAS * effects.stderr)] = 0
    return Effects(*(getattr(effects, each.name)[:, :d] for each in fields(Effects)))


def _part(M: Matrix, rows: Mask) -> Matrix:
    return M if rows.all() else M[rows]


def _undetermined(X: Matrix) -> Mask:
    return Design(Data(X, np.zeros(len(X)))).undetermined[1:]


def _estimate(
    family: Family, fit: Fit, X: Matrix, y: Vector, used: Mask, structure: Structure
) -> tuple[Vector, ...]:
    """Return the weights, their standard errors, their freedom and any bias."""
    scores = fit.linear_predictor(X)
    mean = family.mean(scores)
    weights = np.where(used, family.variance(mean), 0)
    weights[weights < SINGULAR**2 * weights.max()] = 0
    residuals = np.divide(y - mean, weights, out=np.zeros(len(y)), where=weights > 0)
    bias = [_logistic_bias(X, mean, weights)] if family is BINOMIAL else []
    if not family.multiplies:
        bias = [_lag_bias(fit.coef, X, y, structure)]
    if not structure.counts_rows:
        return *_by_units(fit.coef, X, residuals, weights, structure), *bias
    if family is BINOMIAL:  # its mean fixes its spread, so Wald's errors hold
        assert fit.stderr is not None
        return fit.coef, fit.stderr, np.full(X.shape[1], np.inf), *bias
    if family.multiplies and np.allclose(mean[used], y[used]):
        return (fit.coef,)  # all that is left is the solver's own error
    errors = rm.robust_errors(fit, _part(X, used), y[used])
    return fit.coef, errors.stderr, errors.freedom, *bias


def _logistic_bias(X: Matrix, mean: Vector, weights: Vector) -> Vector:
    """Return the first-order bias, (XᵀWX)⁻¹Xᵀ h(p − ½), where h is the leverage."""
    A, scale = _standardised(X)
    weighted = np.sqrt(weights)[:, np.newaxis] * A
    leverage = np.sum(orthonormal_basis(weighted) ** 2, axis=1)
    inverse = np.linalg.pinv(weighted.T @ weighted, SINGULAR, hermitian=True)
    return np.asarray((inverse @ (A.T @ (leverage * (mean - 0.5))))[1:] / scale)


def _lag_bias(coef: Vector, X: Matrix, y: Vector, structure: Structure) -> Vector:
    """Return the bias of the weights on the target's own past, which come out low."""
    bias = np.zeros(len(coef))
    for past in structure.short_pasts:
        j = past.column
        bias[j] = -past.shortfall(coef[j], y.std() / X[:, j].std())
    if series := structure.series:
        length = len(y) / np.sum(series.previous < 0)
        for j in series.lags:
            unit = y.std() / X[:, j].std()
            share = coef[j] / unit
            # The formula is for steady noise, and a random walk has twice as much.
            may_wander = length * (1 - share) < WANDERS
            bias[j] = -unit * shortfall(share, length) * (1 + may_wander)
    return bias


def _standardised(X: Matrix) -> tuple[Matrix, Vector]:
    """Return a constant and X's columns, all of length 1, and what each was before."""
    lengths = X.std(axis=0) * len(X) ** 0.5
    A = np.column_stack([np.full(len(X), len(X) ** -0.5), unit_columns(X)])
    return A, np.where(lengths > 0, lengths, 1)


def _by_units(
    coef: Vector, X: Matrix, residuals: Vector, weights: Vector, structure: Structure
) -> tuple[Vector, Vector, Vector]:
    """Refit on the whitened rows, and see how the weights move without each unit.

    Near its minimum, any of these losses is a weighted sum of squares: the one that
    Newton's method would solve next. So least squares serves them all.

    The jackknife is to groups what HC3 is to rows. So are the degrees of freedom,
    which count the units that inform each weight.
    """
    A, scale = _standardised(X)
    roots = np.sqrt(weights)[:, np.newaxis]
    A = structure.whitened(roots * A)
    r = structure.whitened(roots * residuals[:, np.newaxis])[:, 0]
    gram = A.T @ A
    inverse, unknown = _invert(gram)
    step = inverse @ (A.T @ r)  # zero unless whitening changed the rows
    r = r - A @ step
    estimate = np.where(unknown[1:], np.nan, coef + step[1:] / scale)

    parts = A @ inverse
    variance, freedom = _jackknife(A, r, gram, parts, structure.filtered_units)
    for crossing in structure.crossings if structure.series is None else ():
        labels = crossing.grouping.labels
        other, its_freedom = _jackknife(A, r, gram, parts, labels)
        # Both count the rows that share both groups (Cameron, Gelbach and Miller).
        cells = np.unique(structure.units * len(r) + labels, return_inverse=True)[1]
        twice = np.sum(sums_by(cells, parts * r[:, np.newaxis]) ** 2, axis=0)
        total = variance + other - np.minimum(twice, np.minimum(variance, other))
        freedom = np.maximum(
            total**2 / (variance**2 / freedom + other**2 / its_freedom),
            np.minimum(freedom, its_freedom),
        )
        variance = total
    variance[unknown] = np.nan
    return estimate, np.sqrt(variance[1:]) / scale, freedom[1:]


def _jackknife(
    A: Matrix, r: Vector, gram: Matrix, parts: Matrix, units: Indices
) -> tuple[Vector, Vector]:
    """Return each weight's variance as the units are left out in turn, and its freedom.

    ``parts`` holds each row's part in each weight.
    """
    units = units % MAX_BUNDLES
    count, variance = int(units.max()) + 1, np.zeros(len(gram))
    for rows in np.split(np.argsort(units), np.cumsum(np.bincount(units))[:-1]):
        rest, lost = _invert(gram - A[rows].T @ A[rows], gram.diagonal())
        variance += (rest @ (A[rows].T @ r[rows])) ** 2
        variance[lost] = np.nan
    shares = sums_by(units, parts**2)
    with np.errstate(invalid="ignore"):
        freedom = shares.sum(axis=0) ** 2 / np.sum(shares**2, axis=0)
    variance[variance == 0] = np.nan
    return (count - 1) / count * variance, np.clip(freedom, 1, count - 1)


def _invert(gram: Matrix, sizes: Vector | None = None) -> tuple[Matrix, Mask]:
    """Return a pseudo-inverse of AᵀA, and which weights A leaves undetermined."""
    sizes = gram.diagonal() if sizes is None else sizes
    roots = np.sqrt(np.maximum(sizes, SINGULAR * (sizes.max() or 1)))
    values, vectors = np.linalg.eigh(gram / np.outer(roots, roots))
    kept = values > SINGULAR
    half = vectors[:, kept] / np.sqrt(values[kept]) / roots[:, np.newaxis]
    return half @ half.T, np.sum(vectors[:, ~kept] ** 2, axis=1) > SINGULAR**0.5
