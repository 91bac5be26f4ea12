"""Leaving out the columns of numbers that turn out only to name groups."""

from dataclasses import replace

import numpy as np

from riskmin.report.analysis.detection import find_identifiers
from riskmin.report.analysis.inference import numbers_of
from riskmin.report.table.prepared import ColumnLeftOut, Prepared, Unused

REASON = "identifiers, to judge by how their rows resemble one another"


def without_identifiers(data: Prepared) -> Prepared:
    """Stop fitting such columns as numbers, as long as some other column remains."""
    if not any(each.name in data.features for each in data.groupings):
        return data
    X, y, kind = numbers_of(data)
    names = [each.name for each in find_identifiers(data, X, kind.columns(y))]
    stays = np.array([term.column not in names for term in data.terms])
    if stays.all() or not stays.any():
        return data
    values = data.X[names].reset_index(drop=True).astype(object)
    return replace(
        data,
        X=data.X.loc[:, stays],
        lost_X=data.lost_X[:, stays],
        terms=tuple(term for term in data.terms if term.column not in names),
        columns_left_out=(
            *data.columns_left_out,
            *(ColumnLeftOut(name, REASON) for name in names),
        ),
        unused=(*data.unused, *(Unused(n, values[n], usable=True) for n in names)),
        groupings=tuple(
            replace(each, certain=True, may_measure=False)
            if each.name in names
            else each
            for each in data.groupings
        ),
    )
