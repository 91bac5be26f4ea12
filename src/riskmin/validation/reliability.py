"""How often an event happened among rows that were given similar probabilities."""

import numpy as np

from riskmin.inputs.arrays import Indices, Vector


def group_by_probability(
    probabilities: Vector, outcomes: Vector, bins: int
) -> tuple[Indices, Vector, Indices]:
    """Return each group's size, mean probability and number of events.

    Groups are cut at quantiles, and equal probabilities share one.
    """
    cuts = np.quantile(probabilities, np.linspace(0, 1, bins + 1)[1:-1])
    _, group, sizes = np.unique(
        np.searchsorted(cuts, probabilities), return_inverse=True, return_counts=True
    )
    means = np.bincount(group, probabilities) / sizes
    return sizes, means, np.bincount(group, outcomes).astype(np.intp)
