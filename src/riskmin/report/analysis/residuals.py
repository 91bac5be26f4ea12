"""The residuals in which dependence among rows is looked for."""

from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.report.analysis.columnwise import (
    VANISHED,
    bends,
    means_by,
    never_turn,
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.analysis.sorting import design_curves
from riskmin.report.table.prepared import Prepared

# In standard errors.
CLEAR_TREND = 3


class Residuals:
    """What a linear fit leaves of the target, with wild values pulled in."""

    def __init__(self, data: Prepared, X: Matrix, Y: Matrix) -> None:
        self._names, self._X = list(data.X.columns), X
        self.target = unit_columns(tame(Y))
        n, d = X.shape
        # A fit to nearly as many columns as rows would leave nothing to look at.
        self._Z = unit_columns(tame(X)) if 2 * d < n else np.zeros((n, 1))
        self._plain = unexplained(self.target, orthonormal_basis(self._Z))

    def given(self, name: str | None, controls: Matrix | None = None) -> Matrix:
        """Also allow a curve in the named column, which would look like dependence."""
        extra = [] if controls is None or not controls.size else [controls]
        if name in self._names:
            extra.append(bends(self._X[:, [self._names.index(name)]])[0])
        if not extra:
            return self._plain
        Z = np.hstack([self._Z, unit_columns(np.hstack(extra))])
        return unexplained(self.target, orthonormal_basis(Z))

    def given_design(self, controls: Matrix) -> Matrix:
        """Also allow any curve in the columns that were set, as doses are.

        Down a table that is laid out by them, what a line misses would persist.
        """
        return self.given(None, np.hstack([controls, design_curves(self._X)]))

    def leaving(self, name: str) -> Matrix:
        """Leave in the named column's own effect, so that its shape can be seen."""
        if name not in self._names or self._Z.shape != self._X.shape:
            return self._plain
        slopes = self._slopes.copy()
        slopes[self._names.index(name)] = 0
        return self.target - self._Z @ slopes

    def trend_beyond(self, R: Matrix, times: Vector) -> float:
        """Measure in standard errors a trend in R that a column could be credited with.

        That takes a column with a trend of its own, and a target that goes R's way.
        """
        line, n = unit_columns(times[:, np.newaxis])[:, 0], len(times)
        overlaps, Z = line @ self._Z, self._Z
        if n * np.max(overlaps**2) < CLEAR_TREND**2:
            return 0.0
        left = 1 - overlaps @ np.linalg.lstsq(Z.T @ Z, overlaps, VANISHED**1.5)[0]
        if left < VANISHED:  # time is itself a column
            return 0.0
        along = np.sign(line @ self.target) * (line @ R)
        return float(along.max() * ((n - Z.shape[1] - 1) / left) ** 0.5)

    def inside(self, labels: Indices, columns: list[int]) -> Matrix:
        """Let some columns explain only what differs within groups."""
        Z = self._Z.copy()
        Z[:, columns] -= means_by(labels, Z[:, columns])[labels]
        return unexplained(self.target, orthonormal_basis(Z))

    @cached_property
    def _slopes(self) -> Matrix:
        Z = self._Z
        return np.asarray(np.linalg.lstsq(Z.T @ Z, Z.T @ self.target, VANISHED**1.5)[0])

    def given_clocks(self, seasons: list[Matrix], *, bent: bool) -> Matrix:
        """Allow only for the seasons, and columns that never turn back, as an age."""
        clocks = self._X[:, never_turn(self._X)]
        curves = [bends(clocks)[0]] if bent else []
        Z = unit_columns(np.hstack([clocks, *curves, *seasons]))
        return unexplained(self.target, orthonormal_basis(Z))
