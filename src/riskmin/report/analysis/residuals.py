"""The residuals in which dependence among rows is looked for."""

import numpy as np

from riskmin.inputs.arrays import Matrix
from riskmin.report.analysis.columnwise import (
    bends,
    orthonormal_basis,
    tame,
    unexplained,
    unit_columns,
)
from riskmin.report.table.prepared import Prepared


class Residuals:
    """What a linear fit leaves of the target, with wild values pulled in."""

    def __init__(self, data: Prepared, X: Matrix, Y: Matrix) -> None:
        self._names, self._X, self._Y = list(data.X.columns), X, unit_columns(tame(Y))
        n, d = X.shape
        # A fit to nearly as many columns as rows would leave nothing to look at.
        self._Z = unit_columns(tame(X)) if 2 * d < n else np.zeros((n, 1))
        self._plain = unexplained(self._Y, orthonormal_basis(self._Z))

    def given(self, name: str | None, controls: Matrix | None = None) -> Matrix:
        """Also allow a curve in the named column, which would look like dependence."""
        extra = [] if controls is None or not controls.size else [controls]
        if name in self._names:
            extra.append(bends(self._X[:, [self._names.index(name)]])[0])
        if not extra:
            return self._plain
        Z = np.hstack([self._Z, unit_columns(np.hstack(extra))])
        return unexplained(self._Y, orthonormal_basis(Z))

    def given_clocks(self) -> Matrix:
        """Allow only for columns that never turn back, such as the year or an age."""
        steps = np.diff(self._X, axis=0)
        clocks = self._X[:, (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)]
        if not clocks.size:
            return self._Y
        Z = unit_columns(np.hstack([clocks, bends(clocks)[0]]))
        return unexplained(self._Y, orthonormal_basis(Z))
