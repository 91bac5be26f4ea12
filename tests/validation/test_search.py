import warnings
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import kl_div
from scipy.stats import sem

import riskmin as rm
import smooth_reference as own
from riskmin.penalties import L1, L2
from riskmin.validation.folds import make_folds

LOSSES = [*own.LIKELIHOODS, own.PseudoHuber(), own.SquaredHinge()]
FOLDS = {"shuffled": 3, "forward": rm.forward_folds(np.arange(150), 2)}


@pytest.mark.filterwarnings("ignore::riskmin.NarrowGridWarning")
@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)
@pytest.mark.parametrize("penalty", [L1(), L2(3)], ids=repr)
@pytest.mark.parametrize("folds", FOLDS.values(), ids=FOLDS)
@pytest.mark.parametrize("standardize", [False, True])
def test_errors_are_those_of_refitting(loss, penalty, folds, standardize):
    X, y = own.sample(loss, 150, 3)
    weights = np.random.default_rng(1).integers(5, size=150)
    lams, options = [1, 0, 10, 0.1, 3, 0.3, 0.01], {"folds": folds, "weights": weights}
    curve = rm.fit_cv(X, y, loss, penalty, lams, standardize=standardize, **options)
    learner = partial(rm.fit, loss=loss, standardize=standardize)
    for lam, errors in zip(lams[:3], curve.fold_errors, strict=False):
        at_lam = partial(learner, penalty=lam * penalty)
        refitted = rm.cross_validate(at_lam, X, y, loss=loss, **options)
        assert_allclose(errors, refitted.fold_errors, rtol=1e-8, atol=1e-9)
    best = learner(X, y, penalty=curve.best_lam * penalty, weights=weights)
    assert_allclose(curve.fit.coef, best.coef, atol=1e-8)


@pytest.mark.parametrize(
    ("lams", "end"), [([1e-3, 1e-2, 0.1], "largest"), ([1e4, 1e2, 1e3], "smallest")]
)
def test_a_grid_that_stops_short_draws_a_warning(lams, end):
    X, y = own.sample(rm.losses.log, 80, 20)
    with pytest.warns(rm.NarrowGridWarning, match=f"is the {end}") as caught:
        rm.logistic_cv(X, y, lams, folds=3)
    assert caught[0].filename == __file__


def test_an_end_beyond_which_nothing_changes_draws_none():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(40, 20)), rng.normal(size=40)
    assert rm.lasso_cv(X, noise, [0.1, 1, 1e3]).best_lam == 1e3
    assert rm.ridge_cv(X, X[:, 0], [0, 1, 10]).best_lam == 0


def test_a_class_missing_from_a_fold_is_named():
    with pytest.raises(ValueError, match=r"labelled 'c'.*stratified_folds"):
        rm.fit_cv(np.arange(7), list("ababacc"), "softmax", L2(), folds=list("xxyyzzz"))


def test_leave_one_out_is_called_so():
    curve = rm.ridge_cv([1, 2, 3, 4], [1, 3, 2, 5], folds="loo")
    assert "leave-one-out cross-validation" in str(curve)


@pytest.mark.parametrize("folds", [5, "loo"])
def test_one_standard_error_of_counts_is_that_of_the_deviance(folds):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(40, 2)), rng.integers(0, 3, 40)
    y = rng.poisson(np.exp(6 + X[:, 0] / 2)) * (np.arange(40) > 1)
    lams, kept = np.geomspace(1e5, 1, 11), np.flatnonzero(weights)
    with warnings.catch_warnings(action="ignore", category=rm.NarrowGridWarning):
        curve = rm.fit_cv(X, y, "poisson", L1(), lams, folds=folds, weights=weights)

    split, halves = make_folds(folds, X, kept=kept), []
    X, y, weights = X[kept], y[kept], weights[kept]
    for train, test in split:
        path = rm.fit_path(
            X[train], y[train], "poisson", L1(), lams, weights=weights[train]
        )
        means = path.predict(X[test])
        halves.append(np.average(kl_div(y[test], means), 1, weights[test]))
    halves = np.transpose(halves) * split.emphasis(weights)
    assert curve.stderrs == pytest.approx(sem(halves, axis=1))
    assert curve.one_se_lam < rm.fit_path(X, y, "poisson", L1()).lams[0]


def test_default_grid_goes_on_while_large_counts_gain_from_it():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))
    y = rng.poisson(np.exp(25 + X[:, 0] / 2))
    curve = rm.fit_cv(X, y, "poisson", L1(), folds=4)
    assert curve.fit.coef == pytest.approx([0.5, 0], abs=3e-6)
    assert curve.one_se_lam < 1e-4 * curve.lams[0]


def test_class_of_one_row_is_not_sent_to_stratified_folds():
    with pytest.raises(ValueError, match=r"labelled 'c'.*only one row"):
        rm.fit_cv(range(9), list("ababababc"), "softmax", L2(), folds=3)
