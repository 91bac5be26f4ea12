"""How much an estimate varies, judged by what leaving out each row would do to it.

At a minimum the rows' gradients sum to zero. Without row i they do not, and one Newton
step says how far the estimate would move. The sum of the squares of those moves is the
HC3 variance of MacKinnon and White, "Some heteroskedasticity-consistent covariance
matrix estimators with improved finite sample properties" (1985).
"""

from typing import NamedTuple

import numpy as np

from riskmin.inputs.arrays import Array, Matrix, row_blocks
from riskmin.numerics.cholesky import invert_triangle, try_cholesky

# A row with a leverage this near to 1 is fitted exactly, which hides its noise. So is
# that of any estimate which leans on such rows for this share of its variance.
PINNED = 1e-8


class Sandwich(NamedTuple):
    """What is known of each of several linear functions of the estimate.

    Attributes
    ----------
    stderr : ndarray
        Its standard error, or NaN if the rows cannot tell.
    rows : ndarray
        How many rows, in effect, inform that: (Σ aᵢ²)²/Σ aᵢ⁴, for influences aᵢ.
    step : ndarray
        How far a Newton step on all the rows would move it: zero, at a minimum.
    """

    stderr: Array
    rows: Array
    step: Array


def sandwich(Q: Matrix, slopes: Array, curvatures: Array, readout: Array) -> Sandwich:
    """Measure the functions ``readout`` of z, in a model with the scores Qz.

    Parameters
    ----------
    Q : ndarray of shape (n, p)
        Well-conditioned columns. A row has K scores, and z has shape (K, p).
    slopes, curvatures : ndarrays of shapes (n, K) and (n, K, K)
        The derivatives of each row's weighted loss along its scores.
    readout : ndarray of shape (K·p, m)
        The m functions, of z laid out flat.
    """
    (n, p), K, m = Q.shape, slopes.shape[1], readout.shape[1]
    hessian = np.block(
        [[(Q.T * curvatures[:, j, k]) @ Q for k in range(K)] for j in range(K)]
    )
    if (R := try_cholesky(hessian)) is None:
        return Sandwich(*np.full((3, m), np.nan))
    root = invert_triangle(R)
    to_functions = root.T @ readout

    variance, second, fourth, unchecked, step = np.zeros((5, m))
    for rows in row_blocks(n, K * m):
        slope, curvature = slopes[rows], curvatures[rows]
        whitened = (Q[rows] @ root.reshape(K, p, K * p)).transpose(1, 0, 2)
        influence = (whitened.reshape(-1, K * p) @ to_functions).reshape(-1, K, m)
        # With one score to a row, this is 1 less its leverage.
        slack = np.eye(K) - curvature @ (whitened @ whitened.mT)
        pinned = np.linalg.det(slack) < PINNED
        slack[pinned] = np.eye(K)
        left_out = np.linalg.solve(slack, slope[..., np.newaxis])[..., 0]
        moves = np.einsum("ik,ikm->im", left_out, influence)[~pinned]
        squares = np.einsum("ijm,ijk,ikm->im", influence, curvature, influence)
        variance += (moves**2).sum(axis=0)
        second += squares.sum(axis=0)
        fourth += (squares**2).sum(axis=0)
        unchecked += squares[pinned].sum(axis=0)
        step += np.einsum("ik,ikm->m", slope, influence)

    known = (unchecked < PINNED * second) & (variance > 0)
    informing = np.divide(second**2, fourth, out=np.full(m, np.nan), where=known)
    return Sandwich(np.where(known, variance**0.5, np.nan), informing, step)
