"""Least squares to the last digit, for problems that magnify rounding errors.

The tool is a matrix product as accurate as if it were computed in twice the
precision. With it, a rough solution's error can be measured, and so removed.

The refinement is Björck's ("Iterative refinement of linear least squares solutions I",
1967), and the product that of Ozaki, Ogita, Oishi and Rump ("Error-free transformations
of matrix multiplication by using fast routines of matrix multiplication", 2012).
"""

import numpy as np

from riskmin.inputs.arrays import EPSILON, Array, Matrix, Vector, row_blocks
from riskmin.numerics.cholesky import weighted_gram

# Corrections after the first solve. Two reach full accuracy; one is spare.
STEPS = 3
# A correction this small, relative to each estimate, leaves nothing for the next.
SETTLED = 1e3 * EPSILON


def refined_solution(
    system: Matrix, weights: Vector, transform: Matrix
) -> tuple[Vector, Vector, float]:
    """Minimise Σ sᵢ(y − Aβ)ᵢ² by iterative refinement.

    The solution and its residual r satisfy r + Aβ = y and AᵀSr = 0. Each step
    measures accurately how far both equations are from holding, and corrects β and
    r together. Correcting β alone would stall when the residual is large.

    Parameters
    ----------
    system : ndarray of shape (n, p + 2)
        The columns of A, then y, then a column of zeros that r will overwrite.
        Entries of A are at most 1 in size, and y is of length at most 1.
    weights : ndarray of shape (n,)
        The diagonal of S. Multiplying the rows by its root would round them.
    transform : ndarray of shape (p, p)
        A matrix T that makes the columns of √S·AT roughly orthonormal.

    Returns
    -------
    beta : ndarray of shape (p,)
        The minimiser.
    variances : ndarray of shape (p,)
        The diagonal of (AᵀSA)⁻¹.
    rss : float
        The weighted residual sum of squares.
    """
    A, residual = system[:, :-2], system[:, -1]
    Q = accurate_product(A, transform)
    # This is close to the identity, so safe to invert.
    correction = np.linalg.inv(weighted_gram(Q, weights))
    beta = np.zeros(A.shape[1])
    misfit, slope = system[:, -2], np.zeros_like(beta)
    for _ in range(STEPS + 1):
        step = correction @ (Q.T @ (weights * misfit) + transform.T @ slope)
        change = transform @ step
        beta += change
        residual += misfit - Q @ step
        if (np.abs(change) <= SETTLED * np.abs(beta)).all():
            break
        misfit = accurate_product(system, np.append(-beta, [1, -1]))
        slope = accurate_product(A.T, weights * residual)
    variances = np.sum(transform @ correction * transform, axis=1)
    # An exact fit leaves specks below even twice the precision, where zeros belong.
    beta[np.abs(beta) < EPSILON**2 * np.sqrt(variances)] = 0
    rss = float(weights @ residual**2)
    return beta, variances, rss if rss > EPSILON**4 else 0.0


def accurate_product(A: Matrix, B: Array) -> Array:
    """Compute ``A @ B`` with some 35 to 50 extra bits, for entries of A up to 1.

    Both factors are cut into slices with so few bits that multiplying the leading
    slices and adding up the products rounds nothing, in whatever order it is done.
    """
    bits = (52 - len(B).bit_length()) // 2
    unit = power_of_two_above(np.abs(B).max(axis=0, initial=0))
    B = B / unit
    B1, B2, B3 = _slices(B, bits)
    product = np.empty((len(A), *B.shape[1:]))
    # Blocks bound the memory that the slices take.
    for rows in row_blocks(*A.shape, least=1):
        A1, A2, A3 = _slices(A[rows], bits)
        leading = A1 @ B1 + (A1 @ B2 + A2 @ B1)
        product[rows] = leading + (A1 @ B3 + A2 @ (B2 + B3) + A3 @ B)
    product *= unit
    return product


def _slices(values: Array, bits: int) -> tuple[Array, Array, Array]:
    """Split exactly into the first ``bits`` binary places, the next, and the rest."""
    first = np.rint(values * 2.0**bits) * 2.0**-bits
    rest = values - first
    second = np.rint(rest * 4.0**bits) * 4.0**-bits
    return first, second, rest - second


def power_of_two_above(sizes: Array) -> Array:
    """Return a power of two above each size: dividing by one rounds nothing."""
    return np.asarray(np.ldexp(1.0, np.frexp(sizes)[1]))
