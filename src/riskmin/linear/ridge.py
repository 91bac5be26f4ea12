"""Ridge regression, at one λ or along a grid."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import Vector, as_flag, as_nonnegative
from riskmin.inputs.data import Data, check_data, check_lams
from riskmin.linear.least_squares import solve_least_squares, solve_normal_equations
from riskmin.linear.result import Fit, Path
from riskmin.numerics.centering import center
from riskmin.numerics.cholesky import plus_diagonal
from riskmin.numerics.dependence import clearly_independent
from riskmin.numerics.moments import measure
from riskmin.numerics.spectrum import MARGIN, decompose
from riskmin.penalties import L2

GRID_SIZE = 100


def ridge(
    X: ArrayLike,
    y: ArrayLike,
    lam: float,
    *,
    intercept: bool = True,
    standardize: bool = False,
) -> Fit:
    """Minimise ‖y − Xw − b‖² + λ‖w‖².

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lam : float
        The penalty λ ≥ 0, which is scikit-learn's ``alpha``. Zero gives the limit
        as λ → 0: the least-squares fit of least norm.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        The coefficients are in the original units either way.

    Returns
    -------
    Fit
        The estimates.

    Warns
    -----
    DependentColumnsWarning
        If λ is zero and many weights fit equally well.

    Examples
    --------
    >>> import riskmin as rm
    >>> X = [[1, 2], [2, 1], [3, 4], [4, 3], [5, 6], [6, 5]]
    >>> rm.ridge(X, [3, 2, 8, 7, 14, 11], lam=6)
    Ridge, λ = 6
    term       estimate
    ---------  --------
    intercept  0.131579
    x0         0.774854
    x1          1.33041
    """
    data, lam = check_data(X, y), as_nonnegative(lam, "lam")
    intercept = as_flag(intercept, "intercept")
    standardize = as_flag(standardize, "standardize")
    if lam == 0:
        coef, b = unpenalised(data, intercept, standardize)
    else:
        coef, b = _penalised(data, lam, intercept, standardize)
    return Fit(
        model="Ridge", coef=coef, intercept=float(b), names=data.names, penalty=L2(lam)
    )


def ridge_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """Minimise ‖y − Xw − b‖² + λ‖w‖² for many λ, at about the cost of one.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lams : array_like of shape (k,), optional
        The penalties, in any order. By default 100 decreasing values, from one that
        leaves almost nothing of any weight to one that changes almost nothing.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        The coefficients are in the original units either way.

    Returns
    -------
    Path
        One fit per λ, in the order of ``lams``.

    Examples
    --------
    >>> import riskmin as rm
    >>> path = rm.ridge_path([0, 1, 2, 3], [1, 3, 4, 8], [0, 5, 50])
    >>> path.coefs.round(6).ravel()
    array([2.2, 1.1, 0.2])
    """
    data = check_data(X, y)
    grid = None if lams is None else check_lams(lams)
    intercept = as_flag(intercept, "intercept")
    spectrum = decompose(data, intercept=intercept, standardize=standardize)
    if grid is None:
        grid = default_lams(spectrum.singular_values)
    coefs, intercepts = spectrum.ridge(grid)
    if not grid.all():
        zero = grid == 0
        coefs[zero], intercepts[zero] = unpenalised(data, intercept, standardize)
    return Path(
        penalty=L2(),
        lams=grid,
        coefs=coefs,
        intercepts=intercepts,
        make_fit=partial(Fit, model="Ridge", names=data.names),
    )


def default_lams(singular_values: Vector) -> Vector:
    """Span the λ that matter: from keeping 0.1% of every direction to 99.9%."""
    squares = singular_values**2 if singular_values.size else np.ones(1)
    ends = np.log(1e3 * squares.max()), np.log(1e-3 * squares.min())
    return np.exp(np.linspace(*ends, GRID_SIZE))


def unpenalised(data: Data, intercept: bool, standardize: bool) -> tuple[Vector, float]:
    """Fit at λ = 0, warning of dependent columns. Call this from a public fitter."""
    solution = solve_least_squares(data, intercept=intercept)
    dependence = solution.dependence
    if dependence is not None:
        dependence.warn(data.names, stacklevel=4)
        if standardize and dependence.redundant.size:
            # Ridge's limit has the least norm in the units that it penalises.
            spectrum = decompose(data, intercept=intercept, standardize=True)
            coefs, intercepts = spectrum.ridge(np.zeros(1))
            return coefs[0], intercepts[0]
    return solution.beta[1:], solution.beta[0]


def _penalised(
    data: Data, lam: float, intercept: bool, standardize: bool
) -> tuple[Vector, float]:
    """Solve one linear system, of size d or n, or use the SVD if it is too delicate."""
    n, d = data.X.shape
    moments = None
    if d < n:
        moments = measure(data)
        system = moments.normal_equations(intercept=intercept, standardize=standardize)
        gram = plus_diagonal(system.gram, lam)
        noise = np.where(system.gram.diagonal() > 0, system.noise, 0)
        if clearly_independent(gram, noise, margin=MARGIN):
            coef, b = system.restore(
                solve_normal_equations(system.gram, system.xy, lam)
            )
            return coef, float(b)
    else:
        # The kernel form: (XᵀX + λI)⁻¹Xᵀy = Xᵀ(XXᵀ + λI)⁻¹y.
        centered = center(data, intercept=intercept, standardize=standardize)
        kernel = centered.X @ centered.X.T
        if intercept:
            # Centring leaves a zero eigenvalue along (1, …, 1), where y has nothing.
            kernel += kernel.diagonal().mean() / n
        if clearly_independent(plus_diagonal(kernel, lam), np.zeros(n), margin=MARGIN):
            dual = solve_normal_equations(kernel, centered.y, lam)
            coef, b = centered.restore(dual @ centered.X)
            return coef, float(b)
    spectrum = decompose(
        data, intercept=intercept, standardize=standardize, moments=moments
    )
    coefs, intercepts = spectrum.ridge(np.array([lam]))
    return coefs[0], intercepts[0]
