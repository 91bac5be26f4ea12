"""Testing whether columns are related to the target.

The score of a column is Σ xᵢrᵢ, where x and the target r are centred. With no relation,
its terms have mean zero. So the scores are compared with those got by flipping the
signs of the terms at random, a whole group or stretch of time at once (Hemerik, Goeman
and Finos, 2020, doi:10.1111/rssb.12369). That allows each row its own spread.

Flips mislead when a few lopsided terms make up a score, as with a rare level and a rare
class. Shuffling the target is exact there, so a relation must pass that test too.
"""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    bends,
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.structure import Structure

LEVEL = 0.05
# A side remark needs more evidence than the main question, and must matter too.
STRICT_LEVEL, NOTABLE_SHARE = 0.01, 0.01
# How the 5% is shared among three ways to be related: through all the columns
# together, through one of them, and along a curve.
SHARES = np.array([0.55, 0.37, 0.08])
# The least p-value, 1/(draws + 1), must be within the smallest share of the 5%.
DRAWS, FEWER_DRAWS, MANY_ROWS = 999, 249, 5000
# Flipping this many bundles of units is as good as flipping each, and quicker.
MAX_FLIPS = 1000
BATCH_CELLS = 4_000_000
# With this many rows to a column, what a fit leaves tells the size of the noise.
ROWS_PER_COLUMN = 10
# Tukey's fences. The target gets the nearer one, which gains power in heavy tails.
TARGET_REACH = 1.5


@dataclass(frozen=True, eq=False)
class Relation:
    """The result of the test.

    Attributes
    ----------
    p_value : float
        The chance of so strong a pattern, if no column were related to the target.
    draws : int
        The number of random flips or shuffles. No p-value is below 1/(draws + 1).
    alone : ndarray of int
        The columns that are related when taken alone, the strongest first.
    """

    p_value: float
    draws: int
    alone: Indices

    @property
    def found(self) -> bool:
        """Whether there is evidence of a relation."""
        return self.p_value <= LEVEL


def find_relation(
    X: Matrix, Y: Matrix, structure: Structure, *, classes: bool
) -> Relation:
    """Test all the columns at once. Y holds the target's columns."""
    d, tamed = X.shape[1], unit_columns(tame(np.asfortranarray(X)))
    scores = _Scores(structure, structure.controls(X))
    lines, curves = map(scores.prepare, (tamed, bends(tamed, degree=2)[0]))
    R = scores.prepare(unit_columns(Y)) if classes else scores.prepare_tamed(Y)
    noise = R
    if 2 * d < len(lines):
        basis = orthonormal_basis(lines)
        curves = unexplained(curves, basis)
        if structure.counts_rows and ROWS_PER_COLUMN * d <= len(X):
            noise = _noise_sizes(R, basis)
    together = _decorrelation(lines)

    p_value, p_alone = 0.0, np.zeros(d)
    # A class has no spread of its own, so for independent rows shuffling is exact.
    flip = not (classes and structure.is_plain and structure.counts_rows)
    for S in scores.scramble(np.hstack([lines, curves]), R, noise if flip else None):
        squares = np.sum(S**2, axis=2)
        statistics = [
            np.sum((together @ S[:, :d]) ** 2, axis=(1, 2)),
            squares[:, :d].max(axis=1),
            squares[:, d:].max(axis=1, initial=0),
        ]
        # The least weighted p-value is itself compared with those of the draws.
        least = np.min([_tails(each) for each in statistics] / SHARES[:, None], axis=0)
        p_value = max(p_value, float(np.mean(least <= least[0])))
        p_alone = np.maximum(p_alone, _beyond_the_largest(squares[:, :d]))
    order = np.argsort(-squares[0, :d], kind="stable")
    return Relation(p_value, len(S) - 1, order[p_alone[order] <= LEVEL])


def notable(
    candidates: Matrix,
    Y: Matrix,
    structure: Structure,
    controls: Matrix,
    roots: Vector | None = None,
    *,
    flip: bool = True,
) -> Indices:
    """List the candidates that explain a notable part of Y, beyond the controls.

    The strongest comes first, and the test allows for their number. ``roots`` weighs
    the rows of all but Y, which is then taken to be weighted already.
    """
    scores = _Scores(structure, controls, roots)
    C = scores.prepare(unit_columns(candidates))
    R = scores.prepare(Y if roots is None else Y / roots[:, np.newaxis])
    shares = np.sum((C.T @ R) ** 2, axis=1)
    if shares.max(initial=0) < NOTABLE_SHARE:
        return np.arange(0)
    scrambled = scores.scramble(C, R, R if flip else None)
    p = np.max([_beyond_the_largest(np.sum(S**2, axis=2)) for S in scrambled], axis=0)
    order = np.argsort(-shares, kind="stable")
    passed = (p <= STRICT_LEVEL) & (shares >= NOTABLE_SHARE)
    return np.asarray(order[passed[order]])


class _Scores:
    """Scores on rows that are nearly independent, with the controls held fixed."""

    def __init__(
        self, structure: Structure, controls: Matrix, roots: Vector | None = None
    ) -> None:
        self._structure = structure
        self._roots = roots
        Z = np.column_stack([np.ones(len(controls)), unit_columns(controls)])
        # The changes of a constant are zero, which leaves a drift to be tested.
        self._basis = orthonormal_basis(self._whitened(Z))

    def prepare(self, M: Matrix) -> Matrix:
        """Whiten columns, remove the controls, and scale them to length 1."""
        return unexplained(self._whitened(M), self._basis)

    def prepare_tamed(self, Y: Matrix) -> Matrix:
        """Prepare a numeric target, with its wild values pulled in.

        In a series it is the changes that can be wild. Clipping its levels would put
        kinks in it. But a target that mostly has one value is left alone, as ever.
        """
        low, high = np.quantile(Y, [0.25, 0.75])
        if self._structure.series is None or low == high:
            return self.prepare(unit_columns(tame(Y, TARGET_REACH)))
        changes = self._whitened(unit_columns(Y))
        return unexplained(tame(changes, TARGET_REACH), self._basis)

    def _whitened(self, M: Matrix) -> Matrix:
        weighted = M if self._roots is None else self._roots[:, np.newaxis] * M
        return self._structure.whitened(weighted)

    def scramble(self, C: Matrix, R: Matrix, noise: Matrix | None) -> list[Array]:
        """Return the scores CᵀR and their random versions, for each way of scrambling.

        R is shuffled, and the signs of ``noise`` are flipped if it is given.
        Each array has the shape (1 + draws, columns of C, columns of R).
        """
        rng = np.random.default_rng(0)
        draws = DRAWS if len(R) <= MANY_ROWS else FEWER_DRAWS
        versions = [_shuffles(C, R, draws, rng)]
        if noise is not None:
            versions.append(self._flips(C, noise, draws, rng))
        # Removing the controls has made the terms smaller than the noise is.
        gain = np.sqrt(len(R) / max(len(R) - self._basis.shape[1] + 1, 1))
        return [np.concatenate([[C.T @ R], gain * each]) for each in versions]

    def _flips(
        self, C: Matrix, R: Matrix, draws: int, rng: np.random.Generator
    ) -> Array:
        units = self._structure.filtered_units % MAX_FLIPS
        terms = [np.column_stack([np.bincount(units, c * r) for c in C.T]) for r in R.T]
        count = len(terms[0])
        signs = rng.choice([-1.0, 1.0], (draws, count))
        # So has centring, which matters if the units are few.
        signs *= np.sqrt(count / max(count - 1, 1))
        return np.stack([signs @ each for each in terms], axis=2)


def _shuffles(C: Matrix, R: Matrix, draws: int, rng: np.random.Generator) -> Array:
    n, batches = len(R), []
    size = max(BATCH_CELLS // R.size, 1)
    for start in range(0, draws, size):
        count = min(size, draws - start)
        if n <= MANY_ROWS:
            shuffled = R.T[:, rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)]
        else:  # turning one long shuffle round is as good as a new one, and quicker
            once, turns = R.T[:, rng.permutation(n)], rng.integers(n, size=count)
            shuffled = np.stack([np.roll(once, k, axis=1) for k in turns], axis=1)
        batches.append(
            np.stack([np.ascontiguousarray(r) @ C for r in shuffled], axis=2)
        )
    return np.concatenate(batches)


def _noise_sizes(R: Matrix, basis: Matrix) -> Matrix:
    """Estimate the size of each row's noise, halfway between two opinions.

    The target itself is right if there is no relation, but a real one inflates it and
    so hides itself. The leave-one-out residual is free of that, but less sure.
    """
    slack = np.maximum(1 - np.sum(basis**2, axis=1, keepdims=True), 1e-6)
    left_out = (R - basis @ (basis.T @ R)) / slack
    return np.asarray(np.sqrt((R**2 + left_out**2) / 2))


def _decorrelation(lines: Matrix) -> Matrix:
    """Return the map of the scores whose squared length is the R² of a linear fit.

    With nearly as many columns as rows that is always near 1, so ridge stands in.
    """
    values, vectors = np.linalg.eigh(lines.T @ lines)
    kept = values > 1e-10 * values.max()
    lam = 0 if 2 * np.sum(kept) < len(lines) else values[kept].mean()
    return np.asarray((vectors[:, kept] / np.sqrt(values[kept] + lam)).T)


def _tails(statistics: Vector) -> Vector:
    """Give each value the share of all that are as large, within rounding."""
    below = np.searchsorted(np.sort(statistics), statistics * (1 - 1e-9))
    return 1 - below / len(statistics)


def _beyond_the_largest(squares: Matrix) -> Vector:
    """Give each score in the first row its p-value, against each row's largest."""
    largest = squares.max(axis=1, keepdims=True)
    return np.asarray(np.mean(largest >= squares[0] * (1 - 1e-9), axis=0))
