"""What a sum of straight lines misses: curves, and effects that depend on a column."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Mask, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    bends,
    orthonormal_basis,
    tame,
    unit_columns,
)
from riskmin.report.analysis.kinds import Family
from riskmin.report.analysis.patterns import Pattern, Patterns
from riskmin.report.analysis.relation import NOTABLE_SHARE, STRICT_LEVEL, notable
from riskmin.report.analysis.scores import Scores
from riskmin.report.analysis.structure import Structure

# Enough rows to show anything that is worth naming.
AMPLE_ROWS = 10_000


@dataclass(frozen=True)
class Misfit:
    """The columns that bend, and the two, if any, whose product matters most."""

    curved: tuple[int, ...] = ()
    pair: tuple[int, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.curved or self.pair)

    def __or__(self, other: "Misfit") -> "Misfit":
        curved = tuple(dict.fromkeys(self.curved + other.curved))
        return Misfit(curved, self.pair or other.pair)


def ample_rows(structure: Structure) -> tuple[slice, Structure]:
    """Thin out a very long table, if its rows are independent."""
    n = len(structure.units)
    if structure.is_plain and structure.counts_rows and n > 2 * AMPLE_ROWS:
        some = slice(None, None, n // AMPLE_ROWS)
        return some, Structure.of_rows(len(range(n)[some]))
    return slice(None), structure


def find_misfit(
    family: Family, X: Matrix, y: Vector, mean: Vector, rows: Mask, structure: Structure
) -> Misfit:
    """Look for squares, cubes, waves and products in what a fit leaves of some rows."""
    if 2 * X.shape[1] >= len(X):
        return Misfit()
    some, structure = ample_rows(structure)
    X, y, mean, rows = X[some], y[some], mean[some], rows[some]
    tamed = tame(X)
    powers, owners = bends(tamed)
    variance = family.variance(mean) * rows
    roots = np.sqrt(np.maximum(variance, 1e-6 * variance.max()))
    residuals = (rows * (y - mean) / roots)[:, np.newaxis]
    if not family.multiplies:
        residuals = tame(residuals)
    controls = np.hstack([tamed, structure.controls(X)])
    curved = owners[notable(powers, residuals, structure, controls, roots)]

    # If two columns are correlated, a curve in one would pass for their product.
    scores = Scores(structure, controls, roots)
    held = orthonormal_basis(
        scores.prepare(unit_columns(powers[:, np.isin(owners, curved)]))
    )
    left = residuals / roots[:, np.newaxis]
    patterns = Patterns(
        tamed, residuals * roots[:, np.newaxis], scores, scores.prepare(left), held
    )
    bent = dict.fromkeys([*curved.tolist(), *_if_notable(patterns.wave())])
    return Misfit(tuple(bent), _if_notable(patterns.product()))


def _if_notable(pattern: Pattern) -> tuple[int, ...]:
    matters = pattern.p_value <= STRICT_LEVEL and pattern.share >= NOTABLE_SHARE
    return pattern.columns if matters else ()
