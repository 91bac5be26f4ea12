"""The one preparation of X: its origin, its scale, its weights, and the way back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from riskmin.inputs.arrays import (
    Array,
    Mask,
    Matrix,
    Vector,
    as_flag,
    row_blocks,
)
from riskmin.inputs.data import Data
from riskmin.numerics.centering import (
    column_norms,
    require_resolvable,
    subtract_means,
    typical_row,
)
from riskmin.numerics.cholesky import cholesky
from riskmin.numerics.dependence import (
    Dependence,
    clearly_independent,
    dependence_from_gram,
    dependence_from_rows,
    rounding_noise,
    stored_precision,
)
from riskmin.numerics.moments import Moments, measure
from riskmin.numerics.tolerances import WELL_CONDITIONED


@dataclass(frozen=True, eq=False)
class Centered:
    """The data less their means, and each row times the root of its weight.

    That turns weighted least squares with an intercept into the plain kind.

    Attributes
    ----------
    X : ndarray of shape (n, d)
        The columns, divided by their scale. A constant one is exactly zero.
    y : ndarray of shape (n,)
        The targets.
    norms : ndarray of shape (d,)
        The length of each column of this ``X``.
    """

    X: Matrix
    y: Vector
    norms: Vector


@dataclass(frozen=True, eq=False)
class Factor:
    """The centred data in as few rows as their rank: RᵀR = XᵀX and Rᵀz = Xᵀy.

    Attributes
    ----------
    R : ndarray of shape (rank, d)
        Upper triangular in the columns that ``dependence`` keeps.
    z : ndarray of shape (rank,)
        The part of y that the columns explain.
    dependence : Dependence
        How the other columns follow from those.
    """

    R: Matrix
    z: Vector
    dependence: Dependence


class Design:
    """The data as a solver sees them. Each part is computed when first asked for.

    A solver that fits b with the other coefficients takes ``matrix()``. Squared loss
    can instead remove b by centring, and takes ``centered`` or, without reading X a
    second time, its ``products`` or their ``factor``. Without an intercept, nothing
    is subtracted: the origin and the means are zero.

    Standardising divides each column by its weighted standard deviation about the
    mean, with or without an intercept, and leaves a constant column as it is.
    """

    def __init__(
        self, data: Data, *, intercept: bool = True, standardize: bool = False
    ) -> None:
        self.intercept = as_flag(intercept, "intercept")
        self.standardize = as_flag(standardize, "standardize")
        self.n: int = len(data.X)
        self.d: int = data.X.shape[1]
        self._data = data

    @property
    def data(self) -> Data:
        """The rows themselves."""
        return self._data

    @property
    def tall(self) -> bool:
        """Whether there are more rows than columns, so that XᵀX is the smaller."""
        return self.d < self.n

    @cached_property
    def weights(self) -> Vector:
        """The weight of each row: ones, if none were given."""
        return np.ones(self.n) if self.data.weights is None else self.data.weights

    @cached_property
    def origin(self) -> Vector:
        """A typical row of X, from which ``matrix()`` is measured."""
        return typical_row(self.data)[:-1] if self.intercept else np.zeros(self.d)

    @cached_property
    def mean(self) -> Vector:
        """The weighted mean of each column of X, and then of y."""
        if not self.intercept:
            return np.zeros(self.d + 1)
        if self.tall:
            return self.moments.origin + self.moments.shift
        data, weights = self.data, self.weights
        sums: Vector = np.concatenate([weights @ data.X, [weights @ data.y]])
        return sums / data.total_weight

    @cached_property
    def scale(self) -> Vector:
        """What each column is divided by: ones, unless standardised."""
        if not self.standardize:
            return np.ones(self.d)
        if self.tall:
            squares = self.moments.about_mean.diagonal()[:-1]
            total = self.moments.total_weight
        else:
            data, total = self.data, self.data.total_weight
            _, norms = subtract_means(data.X, data.mean(data.X.T), data.weights)
            squares = norms**2
        return np.where(squares > 0, np.sqrt(squares / total), 1.0)

    def matrix(self) -> Matrix:
        """Return a new array of the rows (1, (x − origin) / scale), unweighted.

        Without an intercept, the first column is zero.
        """
        A = np.empty((self.n, 1 + self.d))
        for rows in row_blocks(self.n, self.d):
            A[rows, 0] = self.intercept
            np.subtract(self.data.X[rows], self.origin, out=A[rows, 1:])
            if self.standardize:
                A[rows, 1:] /= self.scale
        return A

    def restore(
        self, coef: Array, b: Array | float, origin: Vector | None = None
    ) -> tuple[Array, Array]:
        """Turn a fit to ``matrix()``, or a stack of fits, into the data's own units.

        Pass ``origin`` if the columns were measured from some other point.
        """
        coef = coef / self.scale
        return coef, b - coef.dot(self.origin if origin is None else origin)

    def restore_centered(self, coef: Array) -> tuple[Array, Array]:
        """Do so for a fit to ``centered``, which passes through the means."""
        return self.restore(coef, self.mean[-1], self.mean[:-1])

    def spread(self, kept: Vector, b: float) -> tuple[Vector, float]:
        """Share out a fit to the independent columns: same predictions, least norm.

        It comes and goes in the data's own units, but the norm is that of scaled ones.
        """
        dependence, scale = self.dependence, self.scale
        if not dependence.redundant.size:
            return kept, b
        keep = dependence.keep
        coef = dependence.minimum_norm(kept * scale[keep]) / scale
        # Sharing may shift all predictions alike: undo that at the mean.
        change = coef.copy()
        change[keep] -= kept
        return coef, float(b - change @ self.mean[:-1])

    @cached_property
    def centered(self) -> Centered:
        """What ``center()`` returns, kept for as long as the design is."""
        return self.center()

    def center(self) -> Centered:
        """Return new arrays of the centred, scaled and weighted data."""
        data, mean = self.data, self.mean
        X, norms = subtract_means(data.X, mean[:-1], data.weights)
        y = subtract_means(data.y[:, np.newaxis], mean[-1:], data.weights)[0][:, 0]
        require_resolvable(X, norms)
        if self.standardize:
            X /= self.scale
        return Centered(X, y, norms / self.scale)

    @cached_property
    def kernel(self) -> Matrix:
        """XXᵀ for ``centered``."""
        return self.centered.X @ self.centered.X.T

    def centered_times(self, matrix: Matrix, rows: slice) -> Matrix:
        """Return ``centered.X[rows] @ matrix``, for tall data without that copy."""
        if not self.tall:
            return self.centered.X[rows] @ matrix
        data, matrix = self.data, matrix / self.scale[:, np.newaxis]
        origin, shift = self.moments.origin[:-1], self.moments.shift[:-1]
        shifted = self.intercept and np.count_nonzero(origin)
        product = (data.X[rows] - origin if shifted else data.X[rows]) @ matrix
        if self.intercept:
            product -= shift @ matrix
        if data.weights is not None:
            product *= np.sqrt(data.weights[rows, np.newaxis])
        return product

    @cached_property
    def moments(self) -> Moments:
        """The sums of products of the rows, from one pass over them."""
        return measure(self.data)

    @cached_property
    def products(self) -> Matrix:
        """[X y]ᵀ[X y] for ``centered``: XᵀX, bordered by Xᵀy and yᵀy."""
        products = (
            self.moments.about_mean if self.intercept else self.moments.about_zero
        )
        if self.standardize:
            scale = np.append(self.scale, 1)
            return np.asarray(products / np.outer(scale, scale))
        return products

    @cached_property
    def noise(self) -> Vector:
        """A bound on the length of the rounding error in each centred column."""
        if self.tall:
            norms = np.sqrt(self.products.diagonal()[:-1])
            total = self.moments.total_weight
        else:
            norms, total = self.centered.norms, self.data.total_weight
        offsets = self.mean[:-1] * (total**0.5 / self.scale)
        return rounding_noise(self.n, norms, offsets, self.precision)

    @cached_property
    def precision(self) -> Vector | float:
        """The relative error with which each column was stored."""
        return stored_precision(self.data)

    @cached_property
    def factor(self) -> Factor | None:
        """Cholesky's factor of the ``products``; or None if that is not accurate."""
        if not self.tall:
            return None
        gram, xy = self.products[:-1, :-1], self.products[-1, :-1]
        if clearly_independent(gram, self.noise, margin=WELL_CONDITIONED):
            dependence, R = Dependence.none(self.d), cholesky(gram)
            return Factor(R, lapack.dtrtrs(R, xy, trans=1)[0], dependence)
        if (found := self._evident_dependence()) is None or not found.keep.size:
            return None
        keep = found.keep
        gram = gram[np.ix_(keep, keep)]
        if not clearly_independent(gram, self.noise[keep], margin=WELL_CONDITIONED):
            return None
        R, triangle = np.empty((len(keep), self.d)), cholesky(gram)
        R[:, keep], R[:, found.redundant] = triangle, triangle @ found.combination
        return Factor(R, lapack.dtrtrs(triangle, xy[keep], trans=1)[0], found)

    @cached_property
    def dependence(self) -> Dependence:
        """The columns that the others reproduce to within ``noise``."""
        if self.factor:
            return self.factor.dependence
        if self.tall and clearly_independent(self.products[:-1, :-1], self.noise):
            return Dependence.none(self.d)
        centered = self.center() if self.tall else self.centered
        return dependence_from_rows(centered.X, self.noise)

    @property
    def undetermined(self) -> Mask:
        """Which of (b, w) differ between fits that make the same predictions."""
        dependence, mask = self.dependence, np.zeros(1 + self.d, dtype=bool)
        if dependence.redundant.size:
            mask[0] = dependence.ties_intercept(
                self.mean[:-1] / self.scale, np.max(self.precision)
            )
            mask[1 + dependence.involved] = True
        return mask

    def _evident_dependence(self) -> Dependence | None:
        """Find what dependence can be had without factorising X itself."""

        def lengths(combinations: Matrix) -> Vector:
            blocks = row_blocks(self.n, self.d)
            parts = [self.centered_times(combinations, rows) for rows in blocks]
            return column_norms(np.vstack(parts))

        return dependence_from_gram(
            self.products[:-1, :-1], self.noise, self.n, lengths
        )
