"""Ridge as a linear smoother: its fitted values are Hy for a matrix H."""

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Array, Matrix, as_array, as_nonnegative
from riskmin.inputs.data import check_data, check_features
from riskmin.numerics.design import Design
from riskmin.numerics.spectrum import spectrum_of


def hat_matrix(
    X: ArrayLike,
    lam: float = 0.0,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Matrix:
    """Return the matrix H that turns y into ridge's fitted values, ŷ = Hy.

    With no intercept H = X(XᵀX + λI)⁻¹Xᵀ. An intercept centres X in this formula
    and adds 1/n to every entry. With a diagonal S of weights, H = X(XᵀSX + λI)⁻¹XᵀS.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features.
    lam : float, default 0
        The penalty λ ≥ 0. At zero, H is the projection that least squares makes.
    weights, intercept, standardize
        As for ``ridge``.

    Returns
    -------
    ndarray of shape (n, n)
        The hat matrix. Its diagonal holds the leverages.

    Examples
    --------
    >>> from riskmin.linear.smoother import hat_matrix
    >>> hat_matrix([-1, 0, 1], lam=4).diagonal().round(3)
    array([0.5  , 0.333, 0.5  ])
    """
    lam = as_nonnegative(lam, "lam")
    design = _design(X, weights, intercept, standardize)
    if design.data.kept is not None:
        raise ValueError("weights must be positive for a hat matrix: drop the zeros")
    spectrum, roots = spectrum_of(design), np.sqrt(design.weights)
    U, s = spectrum.left(slice(None)), spectrum.singular_values
    # U belongs to the rows times the roots of their weights, so undo that.
    H = U * (s**2 / (s**2 + lam)) @ U.T * (roots / roots[:, np.newaxis])
    return np.asarray(H + intercept * design.weights / design.data.total_weight)


def degrees_of_freedom(
    X: ArrayLike,
    lam: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> float | Array:
    """Return the trace of ridge's hat matrix: Σ sⱼ²/(sⱼ² + λ), plus 1 for an intercept.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features. The sⱼ are its singular values, after any centring and scaling.
    lam : float or array_like
        One penalty λ ≥ 0, or several.
    weights, intercept, standardize
        As for ``ridge``.

    Returns
    -------
    float or ndarray
        The effective number of parameters, in the shape of ``lam``.

    Examples
    --------
    >>> from riskmin.linear.smoother import degrees_of_freedom
    >>> degrees_of_freedom([-1, 0, 1], [0, 2, 18]).round(6)
    array([2. , 1.5, 1.1])
    """
    lams = as_array(lam, "lam")
    as_nonnegative(lams.min(initial=0), "lam")
    s = spectrum_of(_design(X, weights, intercept, standardize)).singular_values
    trace = np.sum(s**2 / (s**2 + lams[..., np.newaxis]), axis=-1) + intercept
    return trace if lams.ndim else float(trace)


def _design(
    X: ArrayLike, weights: ArrayLike | None, intercept: bool, standardize: bool
) -> Design:
    features, _ = check_features(X)
    data = check_data(X, np.zeros(len(features)), weights)  # H does not depend on y
    return Design(data, intercept=intercept, standardize=standardize)
