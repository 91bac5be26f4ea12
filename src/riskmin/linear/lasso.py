"""The lasso, at one λ or along a grid."""

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.linear.fitting import fit, fit_path
from riskmin.linear.posing import pose
from riskmin.linear.result import Fit, Path
from riskmin.penalties import L1
from riskmin.solvers.sparse.lasso import LassoSolver


def lasso(
    X: ArrayLike,
    y: ArrayLike,
    lam: float,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Fit:
    """Minimise ‖y − Xw − b‖² + λ‖w‖₁.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lam : float
        The penalty λ ≥ 0; scikit-learn's ``alpha`` is λ/(2n). Zero gives least
        squares, as ``ridge`` does.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        The coefficients are in the original units either way.

    Returns
    -------
    Fit
        The estimates. A column that the lasso leaves out has a weight of exactly zero.

    Raises
    ------
    ConvergenceError
        If the weights fail the optimality conditions, which every fit is tested on.

    Warns
    -----
    DependentColumnsWarning
        If λ is zero and many weights fit equally well.

    Notes
    -----
    Given which weights are not zero, and their signs, the optimum solves a linear
    system. An active-set method finds that pattern in finitely many steps, so there
    is no tolerance or iteration limit to choose.

    Dependent columns can make several weights optimal, all with the same fitted
    values. For λ > 0 the result uses independent columns only: of two identical
    columns, one gets all the weight.

    Examples
    --------
    >>> import riskmin as rm
    >>> X = [[1, 1], [2, 0], [3, 0], [4, 1], [5, 1], [6, 0], [7, 0]]
    >>> rm.lasso(X, [3, 5, 7, 9, 11, 13, 15], lam=5.6)
    Lasso, λ = 5.6
    term       estimate
    ---------  --------
    intercept       1.4
    x0              1.9
    x1                0
    """
    return fit(
        X,
        y,
        losses.squared,
        L1(lam),
        weights=weights,
        intercept=intercept,
        standardize=standardize,
    )


def lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    """Minimise ‖y − Xw − b‖² + λ‖w‖₁ for many λ, at about the cost of the smallest.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lams : array_like of shape (k,), optional
        The penalties, in any order. By default 100 values that fall geometrically
        from ``lasso_lam_max`` to 10⁻⁴ of it (10⁻³ if d ≥ n), and further if the
        columns differ in scale, so that those in small units can enter too.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        The coefficients are in the original units either way.

    Returns
    -------
    Path
        What ``lasso`` gives at each λ, in the order of ``lams``.

    Examples
    --------
    >>> import riskmin as rm
    >>> X = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    >>> rm.lasso_path(X, [4, 2, -2, -4], [32, 16, 4]).coefs.round(6)
    array([[0. , 0. ],
           [1. , 0. ],
           [2.5, 0.5]])
    """
    return fit_path(
        X,
        y,
        losses.squared,
        L1(),
        lams,
        weights=weights,
        intercept=intercept,
        standardize=standardize,
    )


def lasso_lam_max(
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
) -> float:
    """Return λ_max = 2‖Xᵀy‖∞, the least λ at which all the lasso's weights are zero.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A whole number acts as that many copies
        of the row.
    intercept : bool, default True
        Whether the lasso fits an intercept. If so, X and y are centred first.
    standardize : bool, default False
        Whether the lasso scales the columns to unit standard deviation first.

    Returns
    -------
    float
        λ_max. It is zero if no column is correlated with y.

    Examples
    --------
    >>> from riskmin.linear.lasso import lasso_lam_max
    >>> X = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    >>> round(lasso_lam_max(X, [4, 2, -2, -4]), 6)
    24.0
    """
    posed = pose(X, y, losses.squared, L1(), weights, None, intercept, standardize)
    return LassoSolver(posed.problem).lam_max
