"""The elastic net along a decreasing sequence of λ, by guessing and mending signs.

Given the signs of the coefficients, the optimum solves one linear system. The ridge in
that system changes with λ, so no factorisation outlives its λ, and adding columns a few
at a time would be wasteful. Instead the signs are guessed from the last two fits, and
all the wrong ones are mended at once. That usually ends in a step or two.

Where it does not, the lasso's method takes over. A ridge is the squared loss of d more
rows, so the elastic net is a lasso on longer columns (Zou and Hastie, "Regularization
and variable selection via the elastic net", 2005).
"""

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Matrix, Vector
from riskmin.numerics.ridge_systems import GramSystem, KernelSystem, RidgeSystem
from riskmin.solvers.sparse.search import ActiveSearch
from riskmin.solvers.sparse.unit_problem import UnitProblem

MAX_COLUMNS = 24  # up to this many, one stack of systems for all λ is the quicker
MAX_GUESSES = 12  # beyond this many they are probably going round in a circle


class SignSearch:
    """The search, with the last fit and the trend that led to it.

    A column's *score* is its correlation with the residual of the other columns. It
    is used exactly when its score exceeds its price, and with the score's sign.
    """

    reach = 0.5  # a ridge lets columns in faster than the lasso does

    def __init__(self, problem: UnitProblem) -> None:
        self.problem = problem
        self._coef = np.zeros(len(problem.columns))

    @property
    def used(self) -> Indices:
        """The columns that the last fit uses."""
        return self._coef.nonzero()[0]

    def solve(self, chosen: Indices, lams: Vector) -> Matrix:
        """Return a row of coefficients for each λ, optimal on the chosen columns."""
        whole = self.problem
        part = UnitProblem(whole.columns[chosen], whole.y, whole.prices[chosen])
        crowded = len(self.used) > len(whole.y)
        system = (KernelSystem if crowded else GramSystem)(part.columns)
        ridges = whole.ridges_at(lams)[:, chosen]
        limits = np.outer(lams / 2, part.prices)

        fits, coef = np.empty(limits.shape), self._coef[chosen]
        scores = part.xy - system.times(coef) + coef
        trend = np.zeros(len(chosen))  # of the scores, per unit of λ
        for i, lam in enumerate(lams):
            step = lam - lams[i - 1] if i else 0.0
            guess = scores + step * trend
            found = _mend_signs(part, system, guess, limits[i], ridges[i])
            if found is None:
                coef = _as_lasso(part, coef, lam, ridges[i])
                found = coef, part.xy - system.times(coef) + coef
            if step:
                trend = (found[1] - scores) / step
            coef, scores = found
            fits[i] = coef
        coefs = np.zeros((len(lams), len(whole.columns)))
        coefs[:, chosen] = fits
        self._coef = coefs[-1]
        return coefs


def propose_path(problem: UnitProblem, lams: Vector) -> Matrix:
    """Mend the signs for all λ at once, which is quicker if the columns are few.

    What this returns must be verified.
    """
    gram, ridges = problem.columns @ problem.columns.T, problem.ridges_at(lams)
    limits, d = np.outer(lams / 2, problem.prices), len(gram)
    coefs, signs = (
        np.zeros(limits.shape),
        np.sign(problem.xy) * (abs(problem.xy) > limits),
    )
    unsure = np.arange(len(lams))
    for _ in range(MAX_GUESSES):
        guess, limit = signs[unsure], limits[unsure]
        used = np.abs(guess)
        # An unused column's equation reads (1 + ridge)·w = 0.
        systems = gram * used[:, :, np.newaxis] * used[:, np.newaxis]
        systems.reshape(-1, d * d)[:, :: d + 1] = 1 + ridges[unsure]
        right = used * problem.xy - guess * limit
        coefs[unsure] = coef = np.linalg.solve(systems, right[..., np.newaxis])[..., 0]
        scores = problem.xy - coef @ gram + coef
        signs[unsure] = mended = _mended(problem, guess, scores, limit)
        if not (unsure := unsure[(mended != guess).any(axis=1)]).size:
            break
    return coefs


def _mended(problem: UnitProblem, signs: Array, scores: Array, limits: Array) -> Array:
    """Keep a used column while its sign holds, and let another earn its way in."""
    claims = np.where(signs, scores * signs, np.abs(scores) - problem.noise)
    return np.asarray(np.sign(scores) * (claims > limits + problem.least_coef))


def _mend_signs(
    problem: UnitProblem,
    system: RidgeSystem,
    scores: Vector,
    limits: Vector,
    ridges: Vector,
) -> tuple[Vector, Vector] | None:
    """Return the optimum and its scores, from a guess at these; or None on failure."""
    signs = _mended(problem, np.sign(scores), scores, limits)
    system.restart(ridges)
    for _ in range(MAX_GUESSES):
        # The doubtful columns go last, where the system is cheapest to change.
        sureness = np.abs(scores) - limits
        coef = system.solve(
            signs != 0, problem.xy - np.copysign(limits, signs), sureness
        )
        if coef is None:
            return None
        scores = problem.xy - system.times(coef) + coef
        mended = _mended(problem, signs, scores, limits)
        if (mended == signs).all():
            return coef, scores
        signs = mended
    return None


def _as_lasso(
    problem: UnitProblem, start: Vector, lam: float, ridges: Vector
) -> Vector:
    """Solve by the lasso's method, with a row added to each column for its ridge."""
    d, lengths = len(start), np.sqrt(1 + ridges)
    columns = np.hstack([problem.columns, np.diag(np.sqrt(ridges))])
    columns /= lengths[:, np.newaxis]
    y, prices = np.append(problem.y, np.zeros(d)), problem.prices / lengths
    search = ActiveSearch(UnitProblem(columns, y, prices))
    (used,) = start.nonzero()
    search.active.fill(used, columns[used], (start * lengths)[used], prices[used])
    return np.asarray(search.solve(np.arange(d), np.array([lam]))[0] / lengths)
