"""A quick proposal for the lasso's whole path, when the columns are few and distinct.

Give each column two weights z ≥ 0, one for each sign. Each has a *slack*: its price
(λ/2)·priceⱼ, less its correlation ±xⱼᵀr with the residual. A fit is optimal when no
weight or slack is negative and, in each pair of them, one is zero. Both move along
straight lines as λ falls. At a *knot* the positive one of some pair reaches zero, and
its partner takes over.

Rounding errors pile up from knot to knot, and ties can mislead the method. So what it
returns must be verified.
"""

import numpy as np
from scipy.linalg.blas import dgemm

from riskmin.inputs.arrays import Matrix, Vector
from riskmin.solvers.sparse.lasso_solver import UnitLasso

# A knot costs O(d²) here, so with more columns the active-set method is the faster.
MAX_COLUMNS = 150


def propose_path(problem: UnitLasso, lams: Vector) -> Matrix:
    """Return a row of weights for each λ > 0, in any order."""
    d = len(problem.columns)
    gram = problem.columns @ problem.columns.T
    # Column j gives the positive one of pair j, in terms of the zero ones, 1 and λ.
    table = np.empty((2 * d + 2, 2 * d))
    table[:d, :d], table[d:-2, :d], table[-2, :d] = gram, -gram, -problem.xy
    table[:-1, d:] = -table[:-1, :d]
    table[-1, :d] = table[-1, d:] = problem.prices / 2
    line = heights, slopes = table[-2:]

    is_weight, smallest = np.zeros(2 * d), lams.min()
    knots, lines = [], [line * is_weight]
    for _ in range(10 * d):
        # Each value is height + λ·slope: find the first to reach zero as λ falls.
        ratios = heights / np.maximum(slopes, 1e-300)
        j = ratios.argmin()
        if not -ratios[j] > smallest:
            break
        _exchange(table, int(j))
        is_weight[j] = 1 - is_weight[j]
        knots.append(ratios[j])
        lines.append(line * is_weight)

    paired = np.array(lines)
    stretches = (paired[..., :d] - paired[..., d:])[np.searchsorted(knots, -lams)]
    weights = stretches[:, 0] + lams[:, np.newaxis] * stretches[:, 1]
    weights[np.abs(weights) < problem.least_weight] = 0
    return np.asarray(weights)


def _exchange(table: Matrix, j: int) -> None:
    """Solve equation j for its partner, and substitute that into all the others."""
    pivot = table[j, j]
    equation, uses = table[:, j] / -pivot, table[j].copy()
    equation[j] = 1 / pivot
    table[j] = 0
    # table += outer(equation, uses), without a temporary as large as the table. BLAS
    # works in place on arrays stored column by column, as the table's transpose is.
    dgemm(1.0, uses, equation, 1.0, table.T, trans_b=True, overwrite_c=True)
    table[:, j] = equation
