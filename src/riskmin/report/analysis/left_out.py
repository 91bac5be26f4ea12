"""Whether what was left out of the table could have changed the answer."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Indices, Matrix
from riskmin.report.analysis.columnwise import (
    bends,
    means_by,
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.likeness import likeness_within
from riskmin.report.analysis.relation import NOTABLE_SHARE, STRICT_LEVEL, notable
from riskmin.report.analysis.structure import Structure
from riskmin.report.table.codes import Evidence
from riskmin.report.table.prepared import Prepared, Suspect, Unused

# The share of the target's variation from which its groups or times are remarked on.
LARGE_SHARE = 0.1
STRETCHES = 12


@dataclass(frozen=True)
class Difference:
    """A column's mean in the rows left out, and in those used."""

    name: str
    is_share: bool
    left_out: float
    used: float


def related_columns(
    data: Prepared, X: Matrix, Y: Matrix, structure: Structure
) -> list[Unused]:
    """List the columns left out that are related to the target.

    Each is tested alone, and with the columns used held fixed, along a line and along
    a curve. Having a value at all may be what matters, so that is tested too.
    """
    # The tests allow for the groups and times, and so cannot see what these explain.
    known = {each.term.column for each in data.identities} | _roles(
        data, structure
    ).keys()
    unused = [each for each in data.unused if each.name not in known]
    if not unused:
        return []
    Y = unit_columns(tame(Y))
    numbers = [each for each in unused if each.values.dtype.kind == "f"]
    labelled = [each for each in unused if each not in numbers]
    shapes = [(each, each.values.isna().to_numpy(dtype=float)) for each in unused]
    shapes += [(each, shape) for each in numbers for shape in _shapes(each.values).T]
    candidates: Matrix = np.stack([shape for _, shape in shapes], axis=1, dtype=float)
    found = set()
    for held_fixed in _views(X, structure):
        found |= {shapes[j][0] for j in notable(candidates, Y, structure, held_fixed)}
        if labelled:
            Z = np.column_stack([np.ones(len(X)), unit_columns(held_fixed)])
            R = unexplained(Y, orthonormal_basis(Z))
            for each in labelled:
                likeness, p = _likeness(pd.factorize(each.values)[0], R, structure)
                if p <= STRICT_LEVEL / len(unused) and likeness >= NOTABLE_SHARE:
                    found.add(each)
    return [each for each in unused if each in found]


def _views(X: Matrix, structure: Structure) -> list[Matrix]:
    """List what to hold fixed: the least that must be, and then the columns too."""
    controls = structure.controls(X)
    return [controls, np.hstack([controls, tame(X)])][: 1 + (2 * X.shape[1] < len(X))]


def _centred_ranks(values: pd.Series) -> np.ndarray:
    """Rank the values, and put a gap in the middle, where it adds to no score."""
    ranks = values.rank()
    return (ranks - ranks.mean()).fillna(0).to_numpy()


def _shapes(values: pd.Series) -> Matrix:
    """Return the centred ranks and their powers, with zeros at the gaps."""
    ranks, known = _centred_ranks(values)[:, np.newaxis], values.notna().to_numpy()
    if values.nunique() < 3:
        return ranks
    powers = unit_columns(bends(ranks[known])[0])
    curves = np.zeros((len(values), powers.shape[1]))
    curves[known] = powers
    return np.hstack([ranks, curves])


def _likeness(labels: Indices, R: Matrix, structure: Structure) -> tuple[float, float]:
    """Analyse the variance between labels, on rows that are as good as independent."""
    if structure.series:
        labels, R = labels[structure.series.has_past], structure.filtered(R)
    elif structure.grouping and structure.steady(np.c_[labels])[0]:
        groups = structure.grouping.labels
        labels, R = labels[np.unique(groups, return_index=True)[1]], means_by(groups, R)
    else:
        R = structure.whitened(R)
    if not (known := labels >= 0).any():
        return 0.0, 1.0
    labels = np.unique(labels[known], return_inverse=True)[1]
    return likeness_within(labels, R[known] - R[known].mean(axis=0))


@dataclass(frozen=True)
class Role:
    """A column taken for the groups or the time, and its share of the target."""

    column: Unused
    is_time: bool
    share: float


def related_roles(data: Prepared, Y: Matrix, structure: Structure) -> list[Role]:
    """List the columns left out as groups or times that the target differs along."""
    roles, found = _roles(data, structure), []
    for column in data.unused:
        if column.name not in roles:
            continue
        values = column.values
        if roles[column.name] and values.dtype.kind == "f":
            values = STRETCHES * (values.rank() - 1) // values.count()
        labels = pd.factorize(values, use_na_sentinel=False)[0]  # gaps may matter too
        R = unit_columns(tame(Y))
        share, p = _likeness(labels, R, Structure.of_rows(len(Y)))
        if p <= STRICT_LEVEL and share >= LARGE_SHARE:
            found.append(Role(column, roles[column.name], share))
    return found


def _roles(data: Prepared, structure: Structure) -> dict[str | None, bool]:
    """Name the columns that give the groups and the times, with True for the latter."""
    times = [season.time for season in structure.seasons]
    times += [structure.timeline.name] if structure.timeline else []
    if None in times:  # the table's order is the time, and so is any count of its rows
        numbers = (each for each in data.unused if each.values.dtype.kind == "f")
        times += [each.name for each in numbers if each.values.is_monotonic_increasing]
    groups = [each.name for each in structure.groupings]
    return dict.fromkeys(groups, False) | dict.fromkeys(times, True)


def likely_codes(
    data: Prepared, X: Matrix, Y: Matrix, structure: Structure
) -> list[Suspect]:
    """List the suspects that look like codes, or whose rows lie off the line."""
    found = {each for each in data.suspects if each.evidence > Evidence.FAINT}
    faint = [s for s in data.suspects if s not in found and s.column != data.target]
    if faint:
        has_it = np.column_stack([data.X[s.column] == s.value for s in faint])
        R, held_fixed = unit_columns(tame(Y)), _views(X, structure)[-1]
        found |= {faint[j] for j in notable(1.0 * has_it, R, structure, held_fixed)}
    return [each for each in data.suspects if each in found]


def differences(data: Prepared) -> list[Difference]:
    """List the ways in which the rows left out for gaps differ from those used."""
    if data.lost_y.empty:
        return []
    table = pd.DataFrame(np.vstack([data.X.to_numpy(), data.lost_X]))
    y = pd.concat([data.y, data.lost_y], ignore_index=True)
    names = [(term.name, term.level is not None) for term in data.terms]
    if data.labels:
        for label in data.labels[len(data.labels) == 2 :]:
            table[len(names)] = (y == label).astype(float).mask(y.isna())
            names.append((f"{data.target} = {label}", True))
    else:
        table[len(names)] = y
        names.append((data.target, False))
    n, is_lost = len(table), np.arange(len(table)) >= len(data.y)
    candidates = np.column_stack([_centred_ranks(each) for _, each in table.items()])
    # Sampling makes a few rows left out of very many a notable share.
    rows = np.flatnonzero(
        is_lost | (np.arange(n) % (n // (10 * is_lost.sum()) + 1) == 0)
    )
    found = notable(
        candidates[rows],
        is_lost[rows, np.newaxis].astype(np.float64),
        Structure.of_rows(len(rows)),
        np.empty((len(rows), 0)),
        flip=False,
    )
    lost, used = table[is_lost].mean().to_numpy(), table[~is_lost].mean().to_numpy()
    return [Difference(names[j][0], names[j][1], lost[j], used[j]) for j in found]
