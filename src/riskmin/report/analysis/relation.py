"""Testing whether columns are related to the target.

The score of a column is Σ xᵢrᵢ, where x and the target r are centred. With no relation,
its terms have mean zero. So the scores are compared with those got by flipping the
signs of the terms at random, a whole group or stretch of time at once (Hemerik, Goeman
and Finos, 2020, doi:10.1111/rssb.12369). That allows each row its own spread, as far as
``spread`` finds that it may need one.

Flips mislead when a few lopsided terms make up a score, as with a rare level and a rare
class. Shuffling the target is exact there, so a relation must pass that test too.
"""

from dataclasses import dataclass, replace

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.between import p_between
from riskmin.report.analysis.columnwise import (
    bends,
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.patterns import Pattern, Patterns
from riskmin.report.analysis.scores import Scores
from riskmin.report.analysis.spread import Noise, split_noise
from riskmin.report.analysis.structure import Structure

LEVEL = 0.05
# A side remark needs more evidence than the main question, and must matter too.
STRICT_LEVEL, NOTABLE_SHARE = 0.01, 0.01
# How the 5% is shared among five ways to be related: through all the columns together,
# through one of them, along a parabola or a wave, and through the product of two.
SHARES = np.array([0.53, 0.35, 0.06, 0.02, 0.04])
# With this many rows to a column, what a fit leaves tells the size of the noise.
ROWS_PER_COLUMN = 10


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
    if calendar := [j for season in structure.seasons for j in season.calendar]:
        # A season is the relation with such a column, and with no other.
        others = tuple(each for each in structure.seasons if not each.calendar)
        found = find_relation(X, Y, replace(structure, seasons=others), classes=classes)
        return replace(found, alone=np.array(calendar))
    d, X = X.shape[1], np.asfortranarray(X)
    series = structure.series
    tamed = unit_columns(series.tamed(X) if series else tame(X, keep_skew=True))
    scores = Scores(structure, structure.controls(X))
    lines, curves = map(scores.prepare, (tamed, bends(tamed, degree=2)[0]))
    R = scores.prepare(unit_columns(Y)) if classes else scores.prepare_tamed(Y)
    noise, basis = Noise(R), lines[:, :0]
    if 2 * d < len(lines):
        basis = orthonormal_basis(lines)
        curves = unexplained(curves, basis)
        # Groups always stand for themselves, since a few can hardly show they need not.
        by_groups = structure.grouping and not structure.counts_rows
        if not by_groups and ROWS_PER_COLUMN * d <= len(X):
            noise = split_noise(R, lines, basis, structure.filtered_units)
    together = _decorrelation(lines)
    patterns = Patterns(tamed, tame(Y), scores, R, basis)
    screened = patterns.wave(), patterns.product()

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
        tails = [_tails(each) for each in statistics]
        tails += [_among_draws(each, len(S)) for each in screened]
        # The least weighted p-value is itself compared with those of the draws.
        least = np.min(tails / SHARES[:, np.newaxis], axis=0)
        p_value = max(p_value, float(np.mean(least <= least[0])))
        p_alone = np.maximum(p_alone, _beyond_the_largest(squares[:, :d]))
    order = np.argsort(-squares[0, :d], kind="stable")
    within = Relation(p_value, len(S) - 1, order[p_alone[order] <= LEVEL])
    return (
        _or_between_groups(within, X, tame(Y), structure)
        if structure.grouping
        else within
    )


def _or_between_groups(
    within: Relation, X: Matrix, Y: Matrix, structure: Structure
) -> Relation:
    """Give half of the level to the columns that the groups' intercepts took up."""
    assert structure.grouping is not None
    if not (steady := structure.between(X)).any():
        return within
    labels, tests = structure.grouping.labels, 1 if steady.all() else 2
    p_value = min(tests * min(within.p_value, p_between(labels, X[:, steady], Y)), 1)
    alone = [
        j
        for j in np.flatnonzero(steady)
        if tests * steady.sum() * p_between(labels, X[:, [j]], Y) <= LEVEL
    ]
    return Relation(p_value, within.draws, np.array([*within.alone, *alone], np.intp))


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
    scores = Scores(structure, controls, roots)
    C = scores.prepare(unit_columns(candidates))
    R = scores.prepare(Y if roots is None else Y / roots[:, np.newaxis])
    shares = np.sum((C.T @ R) ** 2, axis=1)
    if shares.max(initial=0) < NOTABLE_SHARE:
        return np.arange(0)
    scrambled = scores.scramble(C, R, Noise(R) if flip else None)
    p = np.max([_beyond_the_largest(np.sum(S**2, axis=2)) for S in scrambled], axis=0)
    order = np.argsort(-shares, kind="stable")
    passed = (p <= STRICT_LEVEL) & (shares >= NOTABLE_SHARE)
    return np.asarray(order[passed[order]])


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


def _among_draws(pattern: Pattern, count: int) -> Vector:
    """Put a p-value that needed no draws before those that draws would have had."""
    if not pattern.columns:
        return np.ones(count)
    return np.append(pattern.p_value, np.linspace(0, 1, count)[1:])


def _beyond_the_largest(squares: Matrix) -> Vector:
    """Give each score in the first row its p-value, against each row's largest."""
    largest = squares.max(axis=1, keepdims=True)
    return np.asarray(np.mean(largest >= squares[0] * (1 - 1e-9), axis=0))
