"""Choosing the penalty of logistic regression by cross-validation."""

from typing import cast

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.inputs.arrays import Seed
from riskmin.linear.logistic import LogisticFit
from riskmin.penalties import L2
from riskmin.validation.curve import Curve
from riskmin.validation.folds import FoldsLike
from riskmin.validation.search import fit_cv


def logistic_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    folds: FoldsLike = 10,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
    rng: Seed = 0,
) -> Curve[LogisticFit]:
    """Choose λ for ``logistic`` by the log loss on held-out rows.

    The errors are those of ``cross_validate`` with ``loss="log"``. They come faster
    because each fit starts from the one at the next larger λ.

    Parameters
    ----------
    X : array_like of shape (n, d)
        The features.
    y : array_like of shape (n,)
        Labels that take any two values.
    lams : array_like of shape (k,), optional
        The penalties to try, in any order. By default, up to 50 values that fall
        geometrically, from one that flattens every weight to one that barely acts.
    folds : int, "loo", array_like of shape (n,), splitter or pairs, default 10
        A number of shuffled folds, leave-one-out, a fold label per row, a scikit-learn
        splitter, or each fold's ``(train, test)``.
    weights : array_like of shape (n,), optional
        The multiple of each row's loss, in the fits and in their errors.
    intercept : bool, default True
        Whether to fit an intercept.
    standardize : bool, default False
        Whether to penalise standardised columns, scaled on each fold's training rows.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    Curve
        With ``lams``, ``errors``, ``best_lam``, ``one_se_lam``, and ``fit``, the model
        fitted to all rows at ``best_lam``.

    Examples
    --------
    >>> import riskmin as rm
    >>> x, y = [1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 0, 1, 0, 1, 1, 1]
    >>> curve = rm.logistic_cv(x, y, [0.01, 1, 100], folds="loo")
    >>> curve.best_lam
    1.0
    """
    curve = fit_cv(
        X,
        y,
        losses.log,
        L2(),
        lams,
        folds=folds,
        weights=weights,
        intercept=intercept,
        standardize=standardize,
        rng=rng,
    )
    return cast(Curve[LogisticFit], curve)
