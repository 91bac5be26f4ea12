"""Deciding whether a trend must be held fixed.

Any two series with a trend are correlated. But a column that only wanders has much of
its course in common with a line, and so would lose much of its evidence to one.
"""

from dataclasses import replace

import numpy as np

from riskmin.inputs.arrays import Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    follows_itself,
    means_by,
    never_turn,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.scores import Scores
from riskmin.report.analysis.structure import Structure

# In standard errors: a hint of a trend in a column, and a clear one in the residuals.
HINT, CLEAR = 1.5, 2.0
# What a line leaves of a random walk has n(1 − ρ) below this in 95% of tables.
WANDERS = 22


def shows_a_trend(structure: Structure, X: Matrix, Y: Matrix) -> bool:
    """Tell whether a column of a series has a trend, or what they leave of Y has."""
    series = structure.series
    assert series is not None
    ranks = series.timeline.ranks
    if 2 * X.shape[1] >= len(X) or _trends(means_by(ranks, X)).max() > HINT:
        return True
    level = replace(structure, series=replace(series, slopes=False))
    scores = Scores(level, np.hstack([level.controls(X), X]))
    line = scores.prepare(unit_columns(ranks[:, np.newaxis].astype(float)))
    R = scores.prepare_tamed(Y)
    return bool(len(R) * np.max((line.T @ R) ** 2) > CLEAR**2)


def _trends(M: Matrix) -> Vector:
    """Measure each column's trend in standard errors, allowing for its persistence."""
    n, Z = len(M), unit_columns(M)
    line = unit_columns(np.arange(n, dtype=float)[:, np.newaxis])
    rho = follows_itself(unexplained(Z, line))
    share = (line[:, 0] @ Z) ** 2
    steady = share / np.maximum(1 - share, VANISHED) * (1 - rho) / (1 + rho)
    steps = np.diff(Z, axis=0)
    wandering = steps.mean(axis=0) ** 2 / np.maximum(steps.var(axis=0), VANISHED**2)
    # A step from before to after persists as a random walk does, but never turns back.
    wanders = (n * (1 - rho) < WANDERS) & ~never_turn(M)
    return np.asarray(np.sqrt(n * np.where(wanders, wandering, steady)))
