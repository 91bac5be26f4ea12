"""What can be said of a table without holding any rows out."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

from riskmin.errors import ConvergenceError, DependentColumnsWarning, NarrowGridWarning
from riskmin.inputs.arrays import Matrix, Vector
from riskmin.report.analysis.detection import find_structure
from riskmin.report.analysis.intervals import Effects, find_effects
from riskmin.report.analysis.kinds import Kind, kind_of
from riskmin.report.analysis.relation import Relation, find_relation
from riskmin.report.analysis.structure import Structure
from riskmin.report.errors import ReportError
from riskmin.report.table.prepared import Prepared


@dataclass(frozen=True, eq=False, kw_only=True)
class Inference:
    """Whether there is a relation, and how large each column's part in it is.

    Attributes
    ----------
    X, y : ndarray of shape (n, d) and (n,)
        The numbers fitted. Classes are numbered from 0.
    kind : Kind
        The kind of target.
    structure : Structure
        How the rows depend on one another.
    relation : Relation
        The test.
    effects : dict of str to Effects
        The weights and intervals of each model that has them.
    """

    X: Matrix
    y: Vector
    kind: Kind
    structure: Structure
    relation: Relation
    effects: dict[str, Effects]


@contextmanager
def quiet_fits() -> Iterator[None]:
    """Silence the warnings that the findings replace, and report a failure as ours."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DependentColumnsWarning)
        warnings.simplefilter("ignore", NarrowGridWarning)
        try:
            yield
        except (ConvergenceError, ValueError) as error:
            raise ReportError(f"A model could not be fitted: {error}") from error


def numbers_of(data: Prepared) -> tuple[Matrix, Vector, Kind]:
    """Return X and y as arrays, with any classes numbered, and the kind of target."""
    X = np.ascontiguousarray(data.X, dtype=np.float64)
    numbers = (
        pd.Index(data.labels).get_indexer(pd.Index(data.y)) if data.labels else data.y
    )
    y = np.asarray(numbers, dtype=np.float64)
    return X, y, kind_of(y, len(data.labels))


def infer(data: Prepared) -> Inference:
    """Find the structure of the rows, test for a relation and estimate the weights."""
    X, y, kind = numbers_of(data)
    with quiet_fits():
        structure = find_structure(data, X, kind.columns(y))
        return Inference(
            X=X,
            y=y,
            kind=kind,
            structure=structure,
            relation=find_relation(
                X, kind.columns(y), structure, classes=bool(kind.classes)
            ),
            effects={
                name: find_effects(kind, model.family, X, y, structure)
                for name, model in kind.models.items()
                if model.family
            },
        )
