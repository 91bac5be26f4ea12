"""Columns that matter, although others so resemble them that no weight is clear."""

import numpy as np

from riskmin.inputs.arrays import Matrix
from riskmin.report.analysis.columnwise import (
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.inference import Inference
from riskmin.report.analysis.misfit import ample_rows
from riskmin.report.analysis.relation import notable
from riskmin.report.analysis.scores import Scores

# A column is named if it adds this share to what those named so far explain.
WORTH_NAMING = 0.1
MAX_HIDDEN = 3


def hidden_columns(found: Inference, known: list[int]) -> tuple[list[int], bool]:
    """List the columns that explain much of what the known ones leave.

    Each is related to the target when taken alone, and again beside those before it.
    Also tell whether they explain more than the known ones do.
    """
    others = [j for j in found.relation.alone.tolist() if j not in known]
    if not others or 2 * found.X.shape[1] >= len(found.X):
        return [], False
    some, structure = ample_rows(found.structure)
    X = unit_columns(tame(found.X[some]))
    Y = unit_columns(tame(found.kind.columns(found.y)[some]))
    controls = structure.controls(found.X[some])
    scores = Scores(structure, controls)
    Z, R = scores.prepare(X), scores.prepare(Y)

    def explained(columns: Matrix) -> float:
        return float(np.sum((orthonormal_basis(columns).T @ R) ** 2))

    hidden: list[int] = []
    while others and len(hidden) < MAX_HIDDEN:
        named = Z[:, known + hidden]
        rest = unexplained(Z[:, others], orthonormal_basis(named))
        gains = np.sum((rest.T @ R) ** 2, axis=1)
        j, held = (
            others.pop(gains.argmax()),
            np.hstack([controls, X[:, known + hidden]]),
        )
        if gains.max() < WORTH_NAMING * explained(named):
            break
        if not notable(X[:, [j]], Y, structure, held).size:
            break
        hidden.append(j)
    return hidden, bool(hidden) and explained(Z[:, hidden]) > explained(Z[:, known])
