"""Columns whose slope within groups is not their slope over all rows."""

import numpy as np
from scipy.special import stdtr

from riskmin.inputs.arrays import Array, Indices, Mask, Matrix
from riskmin.report.analysis.columnwise import VANISHED, sums_by, unit_columns
from riskmin.report.analysis.likeness import within
from riskmin.report.analysis.structure import Split
from riskmin.report.limits import MIN_GROUPS
from riskmin.report.table.prepared import Grouping

# The test is rough with few groups, and errs about three times as often as this.
LEVEL = 0.003
# Slopes that differ by less than this share of the larger tell the same story.
NOTABLE_GAP = 0.2


def find_splits(
    grouping: Grouping, X: Matrix, Y: Matrix, controls: Matrix, units: Indices
) -> list[Split]:
    """Compare least squares within the groups with least squares over all rows.

    Sicker patients get higher doses, and yet a higher dose helps each of them. Then
    the slope over all rows is a blend of two, in shares that the design happens to set.
    ``units`` labels the sets of rows that count as independent, if the groups are few.
    """
    labels, (n, d), count = grouping.labels, X.shape, grouping.count
    if 2 * (d + controls.shape[1]) >= n - count:
        return []
    Z, R = unit_columns(np.hstack([X, controls])), Y - Y.mean(axis=0)
    inner = within(labels, Z)
    varies = np.linalg.norm(inner, axis=0) > VANISHED
    if not varies[:d].any():
        return []
    overall, inside = _Slopes(Z, R, d), _Slopes(inner * varies, within(labels, R), d)
    tests = np.sum(varies[:d]) * Y.shape[1]
    gap = overall.slopes - inside.slopes
    own = inside.pulls(labels)
    differ = _is_clear(gap, overall.pulls(labels) - own, tests) & (
        np.abs(gap) > NOTABLE_GAP * np.maximum(abs(overall.slopes), abs(inside.slopes))
    )
    # A few groups cannot show that, but their rows can show a slope of the other sign.
    own = own if count >= MIN_GROUPS else inside.pulls(units)
    reverse = _is_clear(inside.slopes, own, tests) & (
        overall.slopes * inside.slopes < 0
    )
    found, lengths = differ | reverse, X.std(axis=0) * n**0.5
    splits = []
    for j in np.flatnonzero(found.any(axis=1) & varies[:d]):
        c = np.argmax(found[j] * np.abs(gap[j]))
        slopes = (float(fit.slopes[j, c] / lengths[j]) for fit in (inside, overall))
        splits.append(Split(grouping, int(j), *slopes))
    return splits


class _Slopes:
    """The least-squares slopes of R on the first d columns of Z."""

    def __init__(self, Z: Matrix, R: Matrix, d: int) -> None:
        weights = Z @ np.linalg.pinv(Z.T @ Z, VANISHED**1.5, hermitian=True)
        slopes = weights.T @ R
        self.slopes, self._weights = slopes[:d], weights[:, :d]
        self._residuals = R - Z @ slopes

    def pulls(self, labels: Indices) -> Array:
        """Return how far each group pulls each slope, of shape (groups, d, c)."""
        terms = (self._weights * r[:, np.newaxis] for r in self._residuals.T)
        return np.stack([sums_by(labels, each) for each in terms], axis=2)


def _is_clear(estimates: Matrix, pulls: Array, tests: int) -> Mask:
    """Test each estimate against the spread of the groups' pulls on it."""
    squares, count = pulls**2, len(pulls)
    variances = squares.sum(axis=0) * count / max(count - len(estimates) - 1, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        # Gaussian pulls of one size give a third of their number here.
        informing = 3 * squares.sum(axis=0) ** 2 / np.sum(squares**2, axis=0)
        t = np.abs(estimates) / np.sqrt(variances)
        p = 2 * stdtr(np.minimum(informing, count - 1), -t)
    return np.asarray(p < LEVEL / tests)
