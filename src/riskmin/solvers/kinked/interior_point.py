"""A fast, approximate L1 fit, which leaves the simplex method little to do.

The simplex method needs a few passes over the data for every column. The Frisch-Newton
method cuts through the interior instead, in a dozen weighted least-squares fits, and on
tall data it need only see the rows that lie near the fit.
"""

import numpy as np

from riskmin.inputs.arrays import Array, Matrix, Vector
from riskmin.progress import progress
from riskmin.solvers.kinked.robust_problem import typical_size, weighted_gram


def approximate_l1(Q: Matrix, y: Vector, rng: np.random.Generator) -> Vector:
    """Return a z that nearly minimises Σ|y − Qz|.

    ``Q`` has orthonormal columns, and a typical entry of ``y`` is of size 1.
    """
    n, p = Q.shape
    y = y.clip(-1e6, 1e6)  # only the side on which a far outlier lies matters
    size = int(np.sqrt(p) * n ** (2 / 3))
    if n < 4 * size or n < 5000:
        return frisch_newton(Q, y)

    # A pilot fit to a sample. Rows of high leverage, such as the few on which a rare
    # indicator is 1, are sure to be drawn.
    leverage = np.einsum("ij,ij->i", Q, Q)
    chance = np.minimum(1, size / 2 * (1 / n + leverage / p))
    sample = rng.random(n) < chance
    weights = 1 / chance[sample]
    z = frisch_newton(Q[sample] * weights[:, None], y[sample] * weights, accuracy=1e-3)

    # A fit's error at a row grows as the root of its leverage. Rows that lie further
    # off are taken to stay on their side, where |r| is linear in r: there the sum of
    # the rows stands for them all.
    spread = np.sqrt(leverage + 1e-3 / n)
    residuals = y - Q @ z
    signs = _sides(residuals / spread, undecided=size)
    step = frisch_newton(_merge(Q, signs), _merge(residuals, signs), accuracy=1e-3)
    moved = residuals - Q @ step
    if np.count_nonzero(signs * moved < 0) < size // 100:
        # That fit is far better than the pilot, so it leaves fewer rows undecided.
        z, residuals = z + step, moved
        signs = _sides(residuals / spread, undecided=size // 3)
    else:
        signs[signs * moved < 0] = 0
    for _ in range(4):
        step = frisch_newton(_merge(Q, signs), _merge(residuals, signs))
        misplaced = signs * (residuals - Q @ step) < 0
        if not misplaced.any():
            break
        signs[misplaced] = 0
    return z + step


def _sides(margins: Vector, undecided: int) -> Vector:
    """Return the sign of each margin, but 0 for those nearest to zero."""
    signs = np.sign(margins)
    signs[np.argpartition(np.abs(margins), undecided)[:undecided]] = 0
    return signs


def _merge(values: Array, signs: Vector) -> Array:
    """Keep the rows of sign 0, and sum those of each other sign into one row."""
    undecided = (signs == 0).nonzero()[0]
    merged = values[np.append(undecided, [0, 0])]  # with room for the two sums
    merged[-2:] = np.array([signs > 0, signs < 0], dtype=float) @ values
    return np.asarray(merged)


def frisch_newton(A: Matrix, y: Vector, *, accuracy: float = 1e-7) -> Vector:
    """Return a z that nearly minimises Σ|y − Az|, by a primal-dual interior method.

    Split each residual into two parts, r = r₊ − r₋, and give it a soft sign u between
    −1 and 1. The fit is optimal when Aᵀu = 0 and the products r₊(1 − u) and r₋(1 + u)
    all vanish. Newton's method drives them to zero together, keeping every factor
    positive, until their mean is ``accuracy`` times the median residual.
    """
    n, p = A.shape
    z = np.zeros(p)
    # Start with all the products equal.
    gap = typical_size(y) or 1.0
    side = np.array([[1.0], [-1.0]])
    parts = np.maximum(side * y, 0) + (gap + gap**2 / (np.hypot(y, gap) + abs(y))) / 2
    slacks = gap / parts  # 1 − u and 1 + u

    least_gap, best = gap, z
    for _ in progress(range(100), "Interior steps", capped=True):
        gap = np.vdot(parts, slacks) / (2 * n)
        if gap < least_gap:
            least_gap, best = gap, z
        elif gap > 1e4 * least_gap:  # among many ties, rounding can derail the steps
            return best
        typical = np.partition(parts[0] + parts[1], n // 2)[n // 2]
        if gap < max(accuracy * typical, 1e-14):
            break
        ratios = parts / slacks
        weights = 1 / (ratios[0] + ratios[1])
        gram = weighted_gram(A, weights)
        gram += 1e-15 * gram.trace() * np.eye(p)  # keeps it invertible

        # Mehrotra's rule: a trial step aims the products at zero, and the real step
        # aims lower the better the trial went, allowing for its second-order error.
        aim = np.zeros((2, n))
        u = (slacks[1] - slacks[0]) / 2
        for trial in (True, False):
            change = aim / slacks - parts
            dz = np.linalg.solve(gram, (u + weights * (change[1] - change[0])) @ A)
            d_slacks = side * (weights * (A @ dz + change[0] - change[1]))
            d_parts = change - ratios * d_slacks
            step = _longest_step(parts, d_parts)
            new_parts = parts + step * d_parts
            new_slacks = slacks + _longest_step(slacks, d_slacks) * d_slacks
            if trial:
                shrinkage = np.vdot(new_parts, new_slacks) / (2 * n * gap)
                aim = gap * shrinkage**3 - d_parts * d_slacks
        z, parts, slacks = z + step * dz, new_parts, new_slacks
    return np.asarray(z, dtype=float)


def _longest_step(values: Matrix, direction: Matrix) -> float:
    """Return the longest step, up to 1, that keeps all ``values`` just positive."""
    return 0.99 / max(float(-(direction / values).min()), 0.99)
