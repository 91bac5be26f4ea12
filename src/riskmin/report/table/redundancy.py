"""Columns that only repeat what others say: a total and its parts, metres and feet."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Indices, Matrix
from riskmin.inputs.data import check_data
from riskmin.numerics.design import Design
from riskmin.report.table.columns import Column
from riskmin.report.table.encoding import Term
from riskmin.report.table.prepared import Identity, Nesting

# In standard deviations of the total: a smaller part of a sum is rounding error.
NEGLIGIBLE = 1e-6
# Nearly any pair of columns shows in so many rows that it is not nested.
FIRST_ROWS = 200


def find_nestings(columns: Sequence[Column], kept: pd.Index) -> list[Nesting]:
    """Find the columns that a category fixes, as a product fixes its department.

    A fit could share out the effect between the two in any way at all.
    """
    categories = [c for c in columns if not c.is_numeric]
    if not categories:
        return []
    first = {c.name: _codes(c, kept[:FIRST_ROWS]) for c in columns}
    found: dict[str, Nesting] = {}
    # Of two that fix each other, the earlier stays.
    for fine in sorted(categories, key=lambda c: -c.values.nunique()):
        if fine.name in found or fine.values.nunique() < 3:
            continue
        for other in columns:
            if (
                other is not fine
                and _fixes(first[fine.name], first[other.name])
                and _fixes(_codes(fine, kept), _codes(other, kept))
            ):
                found.setdefault(other.name, Nesting(other.name, fine.name))
    return list(found.values())


def _codes(column: Column, rows: pd.Index) -> Indices:
    return pd.factorize(column.values.loc[rows])[0]


def _fixes(fine: Indices, coarse: Indices) -> bool:
    values = np.empty(fine.max() + 1, dtype=np.intp)
    values[fine] = coarse
    return bool((values[fine] == coarse).all())


def find_identities(X: Matrix, terms: Sequence[Term]) -> list[Identity]:
    """Find the columns that can go, because each is a weighted sum of others.

    Only whole columns go. Without one of its indicators, a category's other weights
    would change their meaning.
    """
    sizes = [term.column for term in terms]
    single = [j for j, term in enumerate(terms) if sizes.count(term.column) == 1]
    identities = []
    # With as many columns as rows, every column is a sum of the others.
    while 1 < len(single) < len(X) - 1:
        design = Design(check_data(X[:, single], X[:, 0]), standardize=True)
        dependence = design.dependence
        if not dependence.redundant.size:
            break
        # One relation, Σ signs·x = constant, over standardised columns.
        signs = np.zeros(len(single))
        signs[dependence.keep] = dependence.combination[:, 0]
        signs[dependence.redundant[0]] = -1
        signs[np.abs(signs) < NEGLIGIBLE] = 0
        # A total is the one column on its side of the equation. Else the last goes.
        sides = [np.flatnonzero(side * signs > 0) for side in (1, -1)]
        alone = [side[0] for side in sides if len(side) == 1]
        total = max(alone or np.flatnonzero(signs))
        weights = -signs / signs[total] * design.scale[total] / design.scale
        weights[total] = 0
        means = X[:, single].mean(axis=0)
        constant = float(means[total] - weights @ means)
        identities.append(
            Identity(
                terms[single[total]],
                {
                    terms[single[j]].name: float(weights[j])
                    for j in weights.nonzero()[0]
                },
                constant if abs(constant) > NEGLIGIBLE * design.scale[total] else 0.0,
            )
        )
        del single[total]
    return identities
