"""Rows that repeat one another, and so cannot test one another."""

import numpy as np
import pandas as pd

from riskmin.inputs.arrays import Indices, Matrix

MIN_DISTINCT = 10


def find_origins(X: Matrix) -> Indices:
    """Give each row the position of the first row that it repeats, or else its own.

    Rows of a few coarse columns, such as sex and age, match by chance and are still
    separate observations. So matches count only if independent columns with the same
    values would be expected to give less than one matching pair. Nor does a row count
    that would overfill a fold, such as the row of zeros in a sparse table.
    """
    n, rows = len(X), np.arange(len(X))
    hashes = pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False)
    _, first, kind = np.unique(hashes, return_index=True, return_inverse=True)
    sizes = np.bincount(kind)
    if MIN_DISTINCT <= len(first) < n:
        pairs_by_chance = n * (n - 1) / 2
        for column in X.T:
            shares = np.unique(column, return_counts=True)[1] / n
            pairs_by_chance *= float(shares @ shares)
            if pairs_by_chance < 1:
                return np.where(sizes[kind] <= n / MIN_DISTINCT, first[kind], rows)
    return rows
