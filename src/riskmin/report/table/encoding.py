"""How a table's columns become the columns of X, for these rows and for new ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Matrix
from riskmin.report import limits
from riskmin.report.names import distinct
from riskmin.report.table.columns import EMPTY, Column


@dataclass(frozen=True)
class Term:
    """One column of X.

    Attributes
    ----------
    name : str
        Its name, such as ``age`` or ``sex = male``.
    column : str
        The table's column that it comes from.
    level, reference : str or None
        For an indicator, its level and the one that it is compared with.
    codes : tuple
        The values that stand for a gap.
    filled_down : bool
        Whether an empty cell repeats the one above.
    """

    name: str
    column: str
    level: str | None = None
    reference: str | None = None
    codes: tuple[float | str, ...] = ()
    filled_down: bool = False


def plan_terms(columns: Sequence[Column], y: pd.Series) -> list[Term]:
    """Give a number one term, and a category one for each level but its reference."""
    terms = []
    taken = [column.name for column in columns]
    for column in columns:
        term = partial(
            Term, column=column.name, codes=column.codes, filled_down=column.filled_down
        )
        if column.is_numeric:
            terms.append(term(column.name))
            continue
        values = column.values.loc[y.index]
        reference = _reference(values, y)
        levels = sorted(set(values.unique()) - {reference})
        taken = distinct([*taken, *(f"{column.name} = {level}" for level in levels)])
        terms += [
            term(name, level=level, reference=reference)
            for name, level in zip(taken[-len(levels) :], levels, strict=True)
        ]
    advice = "Choose fewer with --features."
    width = len(terms)
    limits.check_limit(width, limits.MAX_FEATURES, "features and indicators", advice)
    limits.check_limit(width * len(y), limits.MAX_CELLS, "cells to fit", advice)
    return terms


def _reference(values: pd.Series, y: pd.Series) -> str:
    """Choose the commonest level among those in which the most classes occur.

    Against a level that is all of one class, or all zero, every other level's weight
    would be infinite. With just two levels, that cannot be helped. A tick is
    compared with its absence.
    """
    counts = values.value_counts().sort_index()
    if len(counts) == 2 and EMPTY in counts:
        return EMPTY
    suitable = counts.drop(EMPTY, errors="ignore")
    if len(counts) > 2:
        # For numbers there is one class to look for: those that are not zero.
        outcomes = (0 * y).where(y != 0) if y.dtype.kind == "f" else y
        seen = outcomes.groupby(values).nunique()[suitable.index]
        suitable = suitable[seen == seen.max()]
    return str(suitable.idxmax())


def encode(terms: Sequence[Term], values: Mapping[str, np.ndarray]) -> Matrix:
    """Build X from each column's numbers or levels. A gap in a number stays NaN."""
    X = np.empty((len(values[terms[0].column]), len(terms)), order="F")
    for j, term in enumerate(terms):
        cells = values[term.column]
        X[:, j] = cells if term.level is None else cells == term.level
    return X
