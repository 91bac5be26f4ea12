"""The preparation of all but some rows, reusing what is known of the whole."""

from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Indices, Vector
from riskmin.inputs.data import Data
from riskmin.numerics.dependence import Dependence
from riskmin.numerics.design import Design
from riskmin.numerics.moments import Moments


class Remainder(Design):
    """What is left of a design without some rows, which is copied out only if need be.

    Given the ``moments`` of those rows, its own follow by subtraction, unless that
    loses digits.
    """

    def __init__(self, whole: Design, rows: Indices, moments: Moments | None) -> None:
        super().__init__(
            whole.data, intercept=whole.intercept, standardize=whole.standardize
        )
        self.n -= len(rows)
        self._whole, self._left_out = whole, rows
        if moments is not None and (rest := whole.moments - moments).accurate:
            self.moments = rest

    @cached_property
    def data(self) -> Data:
        """The rows that remain."""
        whole = self._whole
        return whole.data.take(np.delete(np.arange(whole.n), self._left_out))

    @cached_property
    def precision(self) -> Vector | float:
        """That of the whole."""
        return self._whole.precision

    def _evident_dependence(self) -> Dependence | None:
        factor = self._whole.factor
        if factor and factor.dependence.combination.any():
            # What holds in all the rows holds in these.
            return factor.dependence.rescaled(self.scale / self._whole.scale)
        return super()._evident_dependence()
