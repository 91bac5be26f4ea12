"""Columns that differ only between a few groups, such as the diet of each of six cages.

Each group is summed up by one number, and those are fitted by least squares. So the
groups count once each, as in the t test on their means.
"""

import numpy as np
from scipy.special import fdtrc

import riskmin as rm
from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    means_by,
    orthonormal_basis,
    unit_columns,
)


def p_between(labels: Indices, steady: Matrix, Y: Matrix) -> float:
    """Give the F test of the groups' means, with Bonferroni's rule for classes."""
    basis = orthonormal_basis(unit_columns(means_by(labels, steady)))
    (count, d), means = basis.shape, unit_columns(means_by(labels, Y))
    share = np.max(np.sum((basis.T @ means) ** 2, axis=0))
    ratio = share / d / (max(1 - share, VANISHED) / (count - 1 - d))
    return min(float(Y.shape[1] * fdtrc(d, count - 1 - d, ratio)), 1)


def effects_between(
    labels: Indices, steady: Matrix, levels: Vector
) -> tuple[Vector, Vector, Vector]:
    """Fit the groups' levels. Return the weights, their errors and their freedom."""
    M = means_by(labels, np.column_stack([steady, levels]))
    fit = rm.least_squares(M[:, :-1], M[:, -1])
    assert fit.stderr is not None
    return fit.coef, fit.stderr, np.full(len(fit.coef), len(M) - M.shape[1])
