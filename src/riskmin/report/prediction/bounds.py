"""The limits that a target keeps to, and that a straight line knows nothing of."""

import numpy as np

from riskmin.inputs.arrays import Vector

# A target stops at an extreme that this share of its rows have, and this many.
PILED_SHARE, PILED_ROWS = 0.05, 5
# A share or a percentage shows itself by coming this near to its whole.
WHOLES, NEARLY = (1, 100), 0.98


def bounds_of(y: Vector, *, drifts: bool) -> tuple[float, float]:
    """Return the least and the greatest value that a new row can be expected to have.

    A target that has one sign keeps it. One that drifts may pass any other limit.
    """
    return -_ceiling(-y, drifts=drifts), _ceiling(y, drifts=drifts)


def _ceiling(y: Vector, *, drifts: bool) -> float:
    top = float(y.max())
    limits = [0.0 if top <= 0 else np.inf]
    if not drifts:
        counts = np.unique(y, return_counts=True)[1]
        # The tail of a count thins out, which a scale's last point does not.
        if counts[-1] >= max(PILED_SHARE * len(y), PILED_ROWS, counts[-2] / 2):
            limits.append(top)
        limits += [c for c in WHOLES if y.min() >= 0 and NEARLY * c <= top <= c]
    return min(limits)
