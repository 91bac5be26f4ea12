"""Choosing ridge's λ by cross-validation."""

from numpy.typing import ArrayLike

from riskmin import losses
from riskmin.inputs.arrays import Seed
from riskmin.linear.result import Fit
from riskmin.penalties import L2
from riskmin.validation.curve import Curve
from riskmin.validation.folds import FoldsLike
from riskmin.validation.search import fit_cv


def ridge_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    folds: FoldsLike = 10,
    weights: ArrayLike | None = None,
    intercept: bool = True,
    standardize: bool = False,
    rng: Seed = 0,
) -> Curve[Fit]:
    """Choose the λ in ‖y − Xw − b‖² + λ‖w‖² with the least held-out squared error.

    The errors are those that ``cross_validate`` gives for ``ridge`` at each λ.

    Parameters
    ----------
    X : array_like of shape (n, d) or (n,)
        The features, one row per observation.
    y : array_like of shape (n,) or (n, 1)
        The targets.
    lams : array_like of shape (k,), optional
        The penalties to try, in any order. By default those of ``ridge_path``, and
        smaller ones if the error is still falling at the last of them.
    folds : int, "loo", array_like of shape (n,), splitter or pairs, default 10
        A number of shuffled folds, leave-one-out, a fold label per row, a scikit-learn
        splitter, or each fold's ``(train, test)``.
        Leave-one-out costs about one fit, unless ``standardize`` rescales each fold.
    weights : array_like of shape (n,), optional
        The multiple sᵢ ≥ 0 of each row's loss. A fold's error is a weighted mean.
    intercept : bool, default True
        Whether to fit b, or hold it at zero. It is never penalised.
    standardize : bool, default False
        Whether to penalise the weights of columns scaled to unit standard deviation.
        Each fold is scaled by its training rows alone.
    rng : int or numpy.random.Generator, default 0
        The source of the shuffle.

    Returns
    -------
    Curve
        The error at each λ, in the order of ``lams``; ``best_lam`` and
        ``one_se_lam``; and the ``fit`` to all rows at ``best_lam``.

    Warns
    -----
    NarrowGridWarning
        If the error is still falling at an end of three or more given ``lams``.

    Examples
    --------
    >>> import riskmin as rm
    >>> X, y = rm.datasets.longley()
    >>> lams = [0.0001, 0.001, 0.01, 0.1]
    >>> rm.ridge_cv(X, y, lams, folds="loo", standardize=True).best_lam
    0.001
    """
    return fit_cv(
        X,
        y,
        losses.squared,
        L2(),
        lams,
        folds=folds,
        weights=weights,
        intercept=intercept,
        standardize=standardize,
        rng=rng,
    )
