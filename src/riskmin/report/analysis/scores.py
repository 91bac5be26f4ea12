"""The scores of columns against a target, and their versions under no relation."""

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.spread import Noise
from riskmin.report.analysis.structure import Structure

# The least p-value, 1/(draws + 1), must be within each test's share of the 5%.
DRAWS, FEWER_DRAWS, MANY_ROWS = 999, 249, 5000
# Flipping this many bundles of units is as good as flipping each, and quicker.
MAX_FLIPS = 1000
BATCH_CELLS = 4_000_000


class Scores:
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
            return self.prepare(unit_columns(tame(Y)))
        return unexplained(tame(self.prepare(unit_columns(Y))), self._basis)

    def _whitened(self, M: Matrix) -> Matrix:
        weighted = M if self._roots is None else self._roots[:, np.newaxis] * M
        return self._structure.whitened(weighted)

    def scramble(self, C: Matrix, R: Matrix, noise: Noise | None) -> list[Array]:
        """Return the scores CᵀR and their random versions, for each way of scrambling.

        R is shuffled. If ``noise`` is given, its signs are flipped as well.
        Each array has the shape (1 + draws, columns of C, columns of R).
        """
        rng = np.random.default_rng(0)
        draws = DRAWS if len(R) <= MANY_ROWS else FEWER_DRAWS
        # No shuffle moves the mean of a series' changes, so that is left to the flips.
        versions = [_shuffles(C, R - R.mean(axis=0), draws, rng)]
        if noise is not None:
            flips = _flips(C, noise.own, self._structure.filtered_units, draws, rng)
            if noise.pooled:
                even = noise.pooled * rng.choice([-1.0, 1.0], R.shape)
                flips += _flips(C, even, np.arange(len(R)), draws, rng)
            versions.append(flips)
        # Removing the controls has made the terms smaller than the noise is.
        gain = np.sqrt(len(R) / max(len(R) - self._basis.shape[1] + 1, 1))
        return [np.concatenate([[C.T @ R], gain * each]) for each in versions]

    def flip_variances(self, C: Matrix, R: Matrix) -> Matrix:
        """Return the variance of each score in CᵀR, when signs are flipped."""
        terms = _terms(C, R, self._structure.filtered_units)
        return np.column_stack([np.sum(each**2, axis=0) for each in terms])


def _flips(
    C: Matrix, R: Matrix, units: Indices, draws: int, rng: np.random.Generator
) -> Array:
    terms = _terms(C, R, units)
    signs = rng.choice([-1.0, 1.0], (draws, len(terms[0])))
    return np.stack([signs @ each for each in terms], axis=2)


def _terms(C: Matrix, R: Matrix, units: Indices) -> list[Matrix]:
    """For each column of R, return what each unit adds to each score."""
    bundles = units
    if units.max() >= MAX_FLIPS:  # at random, lest a regular column fill just a few
        bundles = (
            np.random.default_rng(0).permutation(units.max() + 1)[units] % MAX_FLIPS
        )
    count = int(bundles.max()) + 1
    # Centring has made them too small, which matters if the units are few.
    gain = np.sqrt(count / max(count - 1, 1))
    return [
        gain * np.column_stack([np.bincount(bundles, c * r) for c in C.T]) for r in R.T
    ]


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
