"""Comparing rows within their groups, and giving each group its own level back."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from riskmin.inputs.arrays import Array, Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import means_by, tame
from riskmin.report.analysis.inference import Inference
from riskmin.report.analysis.kinds import Model
from riskmin.report.analysis.structure import Structure, steady_within
from riskmin.report.table.prepared import Grouping

# What a group is taken to hold of a class or a count that it lacks.
HALF_A_ROW = 0.5
ROUNDS = 30


def compared_within(structure: Structure) -> Grouping | None:
    """Return the groups within which the effects are measured, if there are any."""
    found = [each.grouping for each in structure.splits] + structure.with_intercepts
    return found[0] if found else None


def as_compared(found: Inference) -> tuple[Matrix, Vector]:
    """Return the columns and the target as the models are to see them.

    If the effects are measured within groups, every group is moved to the table's
    mean. A fit then has the weights that hold within them (Frisch, Waugh and Lovell).
    The target stays put if it is classes, or counts that reach zero, or if that would
    take away the effect of a column that differs only between groups.
    """
    X, y, structure = found.X, found.y, found.structure
    if not (groups := compared_within(structure)):
        return X, y
    moved = y - _offsets(groups.labels, tame(y[:, np.newaxis]))[groups.labels, 0]
    stays = (
        found.kind.classes
        or ("poisson" in found.kind.models and min(y.min(), moved.min()) <= 0)
        or (steady_within(groups.labels, X) & ~structure.absorbed(X)).any()
    )
    return X - column_offsets(groups, X)[groups.labels], y if stays else moved


def column_offsets(groups: Grouping, X: Matrix) -> Matrix:
    """Return how far each group is moved in each column. A steady one stays put."""
    return np.where(steady_within(groups.labels, X), 0, _offsets(groups.labels, X))


def _offsets(labels: Indices, M: Matrix) -> Matrix:
    return np.asarray(means_by(labels, M) - M.mean(axis=0))


@dataclass(frozen=True, eq=False)
class Level:
    """The change of intercept that suits a model's predictions to one group."""

    shift: Array | float = 0.0
    factor: float = 1.0

    def __call__(self, guesses: Array) -> Array:
        """Apply it to means, or to the log probabilities of classes."""
        moved = self.factor * guesses + self.shift
        return np.asarray(log_softmax(moved, axis=1) if moved.ndim == 2 else moved)


def fit_level(model: Model, guesses: Array, y: Vector) -> Level:
    """Find the intercept at which a group's predictions add up to its targets."""
    if guesses.ndim == 2:
        seen = np.bincount(y.astype(np.intp), minlength=guesses.shape[1])
        seen, level = np.maximum(seen, HALF_A_ROW), Level()
        for _ in range(ROUNDS):
            expected = np.exp(level(guesses)).sum(axis=0)
            level = Level(level.shift + np.log(seen / expected))
        return level
    if model.family and model.family.multiplies:
        return Level(factor=(y.sum() or HALF_A_ROW) / guesses.sum())
    middle = np.median if model.measure == "absolute" else np.mean
    return Level(float(middle(y - guesses)))
