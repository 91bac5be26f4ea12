"""A quick proposal for the lasso's whole path, when the columns are few and distinct.

Give each column two parts z ≥ 0, one for each sign. Each has a *slack*: its price
(λ/2)·priceⱼ, less its correlation ±xⱼᵀr with the residual. A fit is optimal when no
part or slack is negative and, in each pair of them, one is zero. Both move along
straight lines as λ falls. At a *knot* the positive one of some pair reaches zero, and
its partner takes over.

Rounding errors pile up from knot to knot, and ties can mislead the method. So what it
returns must be verified. The method is the homotopy of Osborne, Presnell and Turlach,
"A new approach to variable selection in least squares problems" (2000).
"""

import numpy as np
from scipy.linalg.blas import dgemm

from riskmin.inputs.arrays import Matrix, Vector
from riskmin.solvers.sparse.unit_problem import UnitProblem

# A knot costs O(d²) here, so with more columns the active-set method is the faster.
MAX_COLUMNS = 150
KNOTS_PER_COLUMN = 10  # one or two are usual
LEAST_SLOPE = 1e-300  # stands in for that of a value that is not falling


def propose_path(problem: UnitProblem, lams: Vector) -> Matrix:
    """Return a row of coefficients for each λ > 0, in any order."""
    d = len(problem.columns)
    gram = problem.columns @ problem.columns.T
    # Column j gives the positive one of pair j, in terms of the zero ones, 1 and λ.
    table = np.empty((2 * d + 2, 2 * d))
    table[:d, :d], table[d:-2, :d], table[-2, :d] = gram, -gram, -problem.xy
    table[:-1, d:] = -table[:-1, :d]
    table[-1, :d] = table[-1, d:] = problem.prices / 2

    is_part, smallest = np.zeros(2 * d), lams.min()
    knots, lines = [], [table[-2:] * is_part]
    for _ in range(KNOTS_PER_COLUMN * d):
        # The last two rows give each value as a + λb: find the next to reach zero.
        ratios = table[-2] / np.maximum(table[-1], LEAST_SLOPE)
        j = ratios.argmin()
        if not -ratios[j] > smallest:
            break
        _exchange(table, int(j))
        is_part[j] = 1 - is_part[j]
        knots.append(ratios[j])
        lines.append(table[-2:] * is_part)

    paired = np.array(lines)
    stretches = (paired[..., :d] - paired[..., d:])[np.searchsorted(knots, -lams)]
    coefs = stretches[:, 0] + lams[:, np.newaxis] * stretches[:, 1]
    coefs[np.abs(coefs) < problem.least_coef] = 0
    return np.asarray(coefs)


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
