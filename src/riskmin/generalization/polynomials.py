"""Polynomial features, and a learner that stays accurate at high degree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Matrix, Vector, as_count, as_nonnegative, as_vector
from riskmin.inputs.data import check_data, check_features, check_new_features
from riskmin.inputs.frames import Names
from riskmin.linear.result import Result
from riskmin.linear.ridge import ridge
from riskmin.tables import Table

MAX_COLUMNS = 10_000


def polynomial_features(X: ArrayLike, degree: int) -> Matrix:
    """Return the powers x, x², … up to ``degree``; the intercept is the fitter's.

    High powers are nearly collinear. To fit a high degree, use ``polynomial``.

    Parameters
    ----------
    X : array_like of shape (n,) or (n, d)
        Several columns give all their products too: a, b, a², ab, b², ….
    degree : int
        The highest total degree, at least 1. At most 10,000 columns may result.

    Returns
    -------
    ndarray of shape (n, C(d + degree, d) − 1)

    Examples
    --------
    >>> from riskmin.generalization import polynomial_features
    >>> polynomial_features([2, 3], 3)
    array([[ 2.,  4.,  8.],
           [ 3.,  9., 27.]])
    """
    X, _ = check_features(X)
    d, degree = X.shape[1], _as_degree(degree, minimum=1)
    if comb(d + degree, d) - 1 > MAX_COLUMNS:
        raise ValueError(
            f"degree {degree} on {d} columns gives more than {MAX_COLUMNS} features"
        )
    exponents = (
        np.bincount(factors, minlength=d)
        for total in range(1, degree + 1)
        for factors in combinations_with_replacement(range(d), total)
    )
    with np.errstate(over="ignore", invalid="ignore"):
        columns = [np.prod(X[:, e > 0] ** e[e > 0], axis=1) for e in exponents]
    if not np.isfinite(columns).all():
        raise ValueError(f"X overflows at degree {degree}: change its units")
    return np.column_stack(columns)


def legendre_basis(x: Vector, degree: int, domain: tuple[float, float]) -> Matrix:
    """Return the polynomials of degree 0, 1, … that are orthonormal on the domain."""
    low, high = domain
    u = 2 * (x - low) / (high - low) - 1
    basis = np.polynomial.legendre.legvander(u, degree)
    return np.asarray(basis * np.sqrt(2 * np.arange(degree + 1) + 1))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PolynomialFit(Result):
    """A polynomial in one input, as a sum of Legendre polynomials.

    Attributes
    ----------
    weights : ndarray of shape (degree + 1,)
        The weight of each Legendre polynomial, not of each power of x.
    domain : tuple of float
        The interval on which they are orthogonal, each with mean square 1.
    names : tuple of str, or None
        The name of the input, if it had one.
    """

    weights: Vector
    domain: tuple[float, float]
    names: Names = None

    @property
    def degree(self) -> int:
        """The highest power of x."""
        return len(self.weights) - 1

    def predict(self, X: ArrayLike) -> Vector:
        """Evaluate the polynomial at X, of shape (m,) or (m, 1)."""
        x = check_new_features(X, self.names, 1)[:, 0]
        return legendre_basis(x, self.degree, self.domain) @ self.weights

    def table(self) -> Table:
        """List the weight of each Legendre polynomial."""
        low, high = self.domain
        title = f"Polynomial of degree {self.degree} on [{low:.6g}, {high:.6g}]"
        rows = [(f"P{k}", weight) for k, weight in enumerate(self.weights)]
        return Table(title, ["Legendre term", "weight"], rows)


def polynomial(
    degree: int, lam: float = 0.0, *, domain: tuple[float, float] | None = None
) -> Callable[[ArrayLike, ArrayLike], PolynomialFit]:
    """Make a learner that fits a polynomial in one input by least squares.

    It works with Legendre polynomials, which span the same curves as the powers of x
    but are far from collinear. If the data leave the curve undetermined, it warns and
    takes the one that varies least over the domain, as ridge does when λ → 0.

    Parameters
    ----------
    degree : int
        The highest power, at most 10,000. Degree 0 predicts the mean.
    lam : float, default 0.0
        A ridge penalty on the Legendre weights, which amounts to λ times the variance
        of the curve over the domain.
    domain : (float, float), optional
        By default the range of the training inputs. It affects only a penalised or
        undetermined fit.

    Returns
    -------
    callable
        A learner: given ``(X, y)``, it returns a ``PolynomialFit``.

    Examples
    --------
    >>> from riskmin.generalization import polynomial
    >>> learner = polynomial(2)
    >>> learner([0, 1, 2, 3], [0, 1, 4, 9]).predict([10]).round(6)
    array([100.])
    """
    degree, lam = _as_degree(degree, minimum=0), as_nonnegative(lam, "lam")
    given = None if domain is None else _as_domain(domain)
    return partial(_fit, degree=degree, lam=lam, domain=given)


def _fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    degree: int,
    lam: float,
    domain: tuple[float, float] | None,
) -> PolynomialFit:
    data = check_data(X, y)
    if data.X.shape[1] != 1:
        raise ValueError(f"X must have one column, but has {data.X.shape[1]}")
    x = data.X[:, 0]
    domain = domain or _range(x)
    if degree == 0:
        weights = data.y.mean(keepdims=True)
    else:
        fit = ridge(legendre_basis(x, degree, domain)[:, 1:], data.y, lam)
        weights = np.append(fit.intercept, fit.coef)
    return PolynomialFit(weights=weights, domain=domain, names=data.names)


def _as_degree(degree: int, *, minimum: int) -> int:
    if as_count(degree, "degree", minimum=minimum) > MAX_COLUMNS:
        raise ValueError(f"degree must be at most {MAX_COLUMNS}, but is {degree}")
    return int(degree)


def _as_domain(domain: ArrayLike) -> tuple[float, float]:
    ends = as_vector(domain, "domain")
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError(
            f"domain must be (low, high) with low < high, but is {domain!r}"
        )
    return float(ends[0]), float(ends[1])


def _range(x: Vector) -> tuple[float, float]:
    """Return the range of x, widened if it is a single point."""
    low, high = float(x.min()), float(x.max())
    return (low, high) if low < high else (low - abs(low) - 1, high + abs(high) + 1)
