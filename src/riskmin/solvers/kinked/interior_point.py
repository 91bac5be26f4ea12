"""A fast, approximate fit under a kinked loss, for an exact method to finish.

The simplex method needs a few passes over the data for every column. The Frisch-Newton
method cuts through the interior instead, in a dozen weighted least-squares fits, and on
tall data it need only see the rows that lie near the fit. Both ideas are from Portnoy
and Koenker, "The Gaussian hare and the Laplacian tortoise" (1997).

Since the result is only a start, the cut-offs here affect the speed and not the fit.
"""

import numpy as np

from riskmin.inputs.arrays import Matrix, Vector
from riskmin.numerics.centering import typical_size
from riskmin.numerics.cholesky import plus_diagonal, weighted_gram
from riskmin.progress import progress
from riskmin.solvers.kinked.kinks import Kinks

FAR_OUTLIER = 1e6  # beyond this, only the side on which a target lies matters
MANY_ROWS = 5000  # with fewer, sampling saves nothing
LEAST_LEVERAGE = 1e-3  # relative to that of an intercept; it keeps rows of zeros finite
MISPLACED_SHARE = 0.01  # of the undecided rows: a fit that misplaces fewer is good
MAX_REFITS = 4

# The gap at which to stop, relative to the median residual: for a pilot, for the last
# fit, and outright for when that residual is itself vanishing.
ROUGH, FINE, LEAST_GAP = 1e-3, 1e-7, 1e-14
DERAILED = 1e4  # among many ties, rounding can make the gap grow by this much
DAMPING = 1e-15  # of the trace, added to the diagonal to keep a matrix invertible
INSIDE = 0.99  # how much of the way to the boundary a step may go
MAX_STEPS = 100


def approximate(
    Q: Matrix,
    y: Vector,
    kinks: Kinks,
    rng: np.random.Generator,
    stiffness: Matrix | None = None,
) -> Vector:
    """Return a z that nearly minimises the loss of y − Qz, plus any ½zᵀ·stiffness·z.

    The columns of ``Q`` are orthonormal or shorter, and a typical ``y`` is of size 1.
    """
    n, p = Q.shape
    y, z = y.clip(-FAR_OUTLIER, FAR_OUTLIER), np.zeros(p)
    # Write each loss as c·(|r| + tilt·r). Multiplying its row by c then removes c.
    unit = kinks.widths.mean() / 2
    scales, tilts = (
        kinks.widths / (2 * unit),
        (kinks.above + kinks.below) / kinks.widths,
    )
    stiffness = None if stiffness is None else stiffness / unit
    size = int(np.sqrt(p) * n ** (2 / 3))
    if n < max(4 * size, MANY_ROWS):
        return frisch_newton(Q * scales[:, None], y * scales, tilts, z, stiffness, FINE)

    # A pilot fit to a sample. Rows of high leverage, such as the few on which a rare
    # indicator is 1, are sure to be drawn, and so are heavy ones.
    leverage = np.einsum("ij,ij->i", Q, Q)
    chance = np.minimum(1, size / 2 * scales * (1 / n + leverage / p))
    drawn = rng.random(n) < chance
    stands_for = scales[drawn] / chance[drawn]
    sample = Q[drawn] * stands_for[:, None], y[drawn] * stands_for, tilts[drawn]
    z = frisch_newton(*sample, z, stiffness, ROUGH)

    def refit(sides: Vector, accuracy: float) -> Vector:
        """Fit the rows of side 0, with those of each other side summed into one."""
        undecided = (sides == 0).nonzero()[0]
        rows = np.append(undecided, [0, 0])  # with room for the two sums
        A, r, tilt = Q[rows], residuals[rows] * scales[rows], tilts[rows]
        A *= scales[rows, None]
        sums = np.array([kinks.above * (sides > 0), -kinks.below * (sides < 0)]) / unit
        A[-2:], r[-2:], tilt[-2:] = sums @ Q, sums @ residuals, 0
        return frisch_newton(A, r, tilt, z, stiffness, accuracy)

    # A fit's error at a row grows as the root of its leverage. Rows that lie further
    # off are taken to stay on their side, where the loss is linear in r: there the sum
    # of the rows stands for them all.
    spread = np.sqrt(leverage + LEAST_LEVERAGE / n)
    residuals = y - Q @ z
    sides = _sides(residuals / spread, undecided=size)
    step = refit(sides, ROUGH)
    moved = residuals - Q @ step
    if np.count_nonzero(sides * moved < 0) < MISPLACED_SHARE * size:
        # That fit is far better than the pilot, so it leaves fewer rows undecided.
        z, residuals = z + step, moved
        sides = _sides(residuals / spread, undecided=size // 3)
    else:
        sides[sides * moved < 0] = 0
    for _ in range(MAX_REFITS):
        step = refit(sides, FINE)
        misplaced = sides * (residuals - Q @ step) < 0
        if not misplaced.any():
            break
        sides[misplaced] = 0
    return z + step


def _sides(distances: Vector, undecided: int) -> Vector:
    """Return the sign of each distance, but 0 for those nearest to zero."""
    sides = np.sign(distances)
    sides[np.argpartition(np.abs(distances), undecided)[:undecided]] = 0
    return sides


def frisch_newton(
    A: Matrix,
    y: Vector,
    tilts: Vector,
    start: Vector,
    stiffness: Matrix | None,
    accuracy: float,
) -> Vector:
    """Nearly minimise Σ(abs(r) + tilt·r) for r = y − Az, plus a quadratic in start + z.

    Split each residual into two parts, r = r₊ − r₋, and give it a soft sign u between
    −1 and 1. The fit is optimal when the forces u + tilt balance the quadratic, and the
    products r₊(1 − u) and r₋(1 + u) all vanish. Newton's method drives them to zero
    together, keeping every factor positive, until their mean, the *gap*, is
    ``accuracy`` times the median residual.
    """
    n, p = A.shape
    z = np.zeros(p)
    # Start with all the products equal.
    gap = typical_size(y) or 1.0
    side = np.array([[1.0], [-1.0]])
    parts = np.maximum(side * y, 0) + (gap + gap**2 / (np.hypot(y, gap) + abs(y))) / 2
    slacks = gap / parts  # 1 − u and 1 + u

    least_gap, best = gap, z
    for _ in progress(range(MAX_STEPS), "Interior steps", capped=True):
        gap = np.vdot(parts, slacks) / (2 * n)
        if gap < least_gap:
            least_gap, best = gap, z
        elif gap > DERAILED * least_gap:
            return best
        typical = np.partition(parts[0] + parts[1], n // 2)[n // 2]
        if gap < max(accuracy * typical, LEAST_GAP):
            break
        ratios = parts / slacks
        weights = 1 / (ratios[0] + ratios[1])
        gram, restoring = weighted_gram(A, weights), np.zeros(p)
        if stiffness is not None:
            gram, restoring = gram + stiffness, stiffness @ (start + z)
        gram = plus_diagonal(gram, DAMPING * gram.trace())

        # Mehrotra's rule ("On the implementation of a primal-dual interior point
        # method", 1992): a trial step aims the products at zero, and the real step
        # aims lower the better the trial went, allowing for its second-order error.
        aim = np.zeros((2, n))
        forces = (slacks[1] - slacks[0]) / 2 + tilts
        for trial in (True, False):
            change = aim / slacks - parts
            pull = (forces + weights * (change[1] - change[0])) @ A - restoring
            dz = np.linalg.solve(gram, pull)
            d_slacks = side * (weights * (A @ dz + change[0] - change[1]))
            d_parts = change - ratios * d_slacks
            step = _longest_step(parts, d_parts)
            slack_step = _longest_step(slacks, d_slacks)
            if stiffness is not None:  # which ties z to the forces
                step = slack_step = min(step, slack_step)
            new_parts, new_slacks = (
                parts + step * d_parts,
                slacks + slack_step * d_slacks,
            )
            if trial:
                shrinkage = np.vdot(new_parts, new_slacks) / (2 * n * gap)
                aim = gap * shrinkage**3 - d_parts * d_slacks
        z, parts, slacks = z + step * dz, new_parts, new_slacks
    return np.asarray(z, dtype=float)


def _longest_step(values: Matrix, direction: Matrix) -> float:
    """Return the longest step, up to 1, that keeps all ``values`` just positive."""
    return INSIDE / max(float(-(direction / values).min()), INSIDE)
