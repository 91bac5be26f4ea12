"""``fit`` and ``fit_path``, under every smooth loss and every penalty."""

import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

import riskmin as rm
import smooth_reference as own
from riskmin import losses
from riskmin.penalties import L1, L2, ElasticNet
from smooth_reference import assert_optimal, sample

SMOOTH = own.LIKELIHOODS + own.OF_RESIDUAL + own.OF_MARGIN
every_loss = pytest.mark.parametrize("loss", SMOOTH, ids=lambda loss: loss.name)
PENALTIES = [L2(2), L1(2), ElasticNet(2, 0.5)]
every_penalty = pytest.mark.parametrize("penalty", PENALTIES, ids=repr)


@every_loss
@pytest.mark.parametrize("penalty", [None, *PENALTIES], ids=repr)
@pytest.mark.parametrize("intercept", [True, False])
def test_fit_is_optimal_and_whole_weights_repeat_rows(loss, penalty, intercept):
    X, y = sample(loss, 90, 4)
    counts = np.random.default_rng(1).integers(4, size=90)
    options = {"intercept": intercept, "weights": counts}
    assert_optimal(X, y, rm.fit(X, y, loss, penalty, **options), counts)
    fit = rm.fit(X, y, loss, penalty, standardize=True, **options)
    rows = X.repeat(counts, axis=0), y.repeat(counts)
    repeated = rm.fit(*rows, loss, penalty, standardize=True, intercept=intercept)
    assert_allclose(fit.coef, repeated.coef, atol=1e-7)


@every_loss
@every_penalty
@pytest.mark.parametrize("shape", [(25, 120), (9_000, 3)])
def test_wide_and_tall_fits_are_optimal(loss, penalty, shape):
    X, y = sample(loss, *shape)
    assert_optimal(X, y, rm.fit(X, y, loss, penalty), rtol=1e-6)


@pytest.mark.parametrize("loss", SMOOTH[:4], ids=lambda loss: loss.name)
@every_penalty
@pytest.mark.parametrize("shape", [(70, 5), (20, 110)])
def test_default_path_starts_flat_and_is_optimal_throughout(loss, penalty, shape):
    X, y = sample(loss, *shape)
    path = rm.fit_path(X, y, loss, penalty)
    assert np.abs(path.coefs[0]).max() <= 0.05 * np.abs(path.coefs[-1]).max()
    if penalty.l1:
        assert not path.coefs[0].any()
        assert path.coefs[1].any()
    for fit in path:
        assert_optimal(X, y, fit, rtol=1e-6)


@pytest.mark.parametrize("loss", [losses.log, losses.poisson], ids=repr)
@every_penalty
def test_a_tall_path_with_a_rare_column_and_a_wild_value(loss, penalty):
    X, y = sample(loss, 10_000, 6)
    X[:, 5], X[7, 4] = np.arange(10_000) < 3, 1e3
    weights = np.random.default_rng(1).uniform(0.2, 3, len(y))
    lams = np.geomspace(1e3, 1e-4, 30)
    for fit in rm.fit_path(X, y, loss, penalty, lams, weights=weights):
        assert_optimal(X, y, fit, weights)


@pytest.mark.parametrize("loss", SMOOTH[:4], ids=lambda loss: loss.name)
@every_penalty
def test_a_path_in_any_order_holds_the_single_fits(loss, penalty):
    X, y = sample(loss, 80, 3)
    lams = [1, 0, 1e300, 0.01, 1, 3, 0.1, 1e-5]
    path = pickle.loads(pickle.dumps(rm.fit_path(X, y, loss, penalty, lams)))
    assert_array_equal(path.lams, lams)
    for lam, fit, predictions in zip(lams, path, path.predict(X), strict=True):
        single = rm.fit(X, y, loss, lam * penalty)
        assert (type(fit), fit.penalty) == (type(single), single.penalty)
        assert_allclose(fit.coef, single.coef, atol=1e-8)
        assert_allclose(predictions, single.predict(X), atol=1e-6)


@pytest.mark.parametrize("loss", ["log", "softmax"])
def test_elastic_net_matches_scikit_learn(loss):
    X, y = sample(losses.by_name(loss), 100, 6)
    fit = rm.fit(X - 1, y, loss, ElasticNet(3, 0.5))
    peer = LogisticRegression(
        C=1 / 4, l1_ratio=3 / 4, solver="saga", tol=1e-12, max_iter=9999, random_state=0
    ).fit(X - 1, y)
    assert_allclose(np.atleast_2d(fit.coef), peer.coef_, atol=1e-8)
    assert_array_equal(np.atleast_2d(fit.coef) == 0, peer.coef_ == 0)
    assert not fit.coef.all()


def test_a_probit_loss_matches_statsmodels():
    X, y = sample(own.Probit(), 200, 3)
    peer = sm.Probit(y > 0, sm.add_constant(X)).fit(disp=0, tol=1e-13)
    fit = rm.fit(X, y, own.Probit())
    assert_allclose([fit.intercept, *fit.coef], peer.params, rtol=1e-8)
    assert_array_equal(fit.predict(X) > 0, peer.predict() > 0.5)


@pytest.mark.parametrize(("unit", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e9)])
@pytest.mark.parametrize(
    "loss", [own.Expectile(), own.Quartic()], ids=lambda loss: loss.name
)
def test_the_units_of_y_do_not_matter_to_a_loss_with_no_scale(loss, unit, shift):
    X, y = sample(loss, 60, 3)
    fit = rm.fit(X, unit * y + shift, loss)
    assert_allclose(fit.coef / unit, rm.fit(X, y, loss).coef, rtol=1e-6)


@pytest.mark.parametrize(
    "loss", [own.PseudoHuber(), own.LogCosh()], ids=lambda loss: loss.name
)
def test_a_loss_that_is_nearly_straight_gives_least_absolute_deviations(loss):
    X, y = sample(loss, 61, 3)
    fit = rm.fit(X, 1e6 * y, loss)
    assert_allclose(fit.coef / 1e6, rm.least_absolute(X, y).coef, atol=1e-4)


@pytest.mark.parametrize("loss", own.OF_RESIDUAL, ids=lambda loss: loss.name)
@pytest.mark.parametrize("slope", [0, 2])
def test_a_perfect_fit_is_found(loss, slope):
    x = np.arange(7.0)
    fit = rm.fit(x, 1 + slope * x, loss)
    assert_allclose([fit.intercept, *fit.coef], [1, slope], atol=1e-9)


@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 5, 9]])
def test_separation_matters_only_to_a_loss_that_falls_for_ever(x):
    X, y = np.array(x)[:, None], np.array([-1, -1, -1, 1, 1, 1])
    for loss in losses.exponential, own.Probit():
        with pytest.raises(rm.SeparationError, match="no minimum exists"):
            rm.fit(X, y, loss)
    loss = own.SquaredHinge()
    total = loss(y * rm.fit(X, y, loss).linear_predictor(X)).sum()
    assert total == pytest.approx(2 * (x[2] == x[3]), abs=1e-12)


def spoilt(**methods):
    return type("Spoilt", (own.PseudoHuber,), methods)()


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (spoilt(derivative=lambda _, r: np.tanh(r)), "wrong derivative"),
        (spoilt(derivative=lambda _, r: -r / np.hypot(1, r)), "wrong derivative"),
        (spoilt(second_derivative=lambda _, r: 1.0), "must each return an array"),
        (
            spoilt(
                __call__=lambda _, r: np.log1p(r**2),
                derivative=lambda _, r: 2 * r / (1 + r**2),
            ),
            "not convex",
        ),
        (own.PseudoHuber, "pass an instance"),
        (losses.zero_one, "'zero_one' cannot be fitted"),
    ],
)
def test_an_unsuitable_loss_is_refused(loss, message):
    with pytest.raises(ValueError, match=message):
        rm.fit([1, 2, 3, 4], [0, 1, 0, 1], loss)


def test_a_kink_in_a_loss_that_claims_to_be_smooth_is_not_passed_as_a_minimum():
    loss = spoilt(
        __call__=lambda _, r: np.abs(r),
        derivative=lambda _, r: np.sign(r),
        second_derivative=lambda _, r: 0 * r,
    )
    with pytest.raises(rm.ConvergenceError, match="no kink"):
        rm.fit(*sample(loss, 40, 2), loss)


@pytest.mark.parametrize("factor", [0, 0.1, 10, 1e9])
def test_a_wrong_second_derivative_cannot_give_a_wrong_fit(factor):
    loss = spoilt(second_derivative=lambda _, r: factor * np.hypot(1, r) ** -3)
    X, y = sample(loss, 40, 2)
    try:
        fit = rm.fit(X, y, loss)
    except rm.ConvergenceError:
        assert factor == 1e9
    else:
        assert_optimal(X, y, fit)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, y: rm.fit(X, y, "log", "l2"), "penalty must be None or one of"),
        (lambda X, y: rm.fit(X, y, "log", L2), "penalty must be None or one of"),
        (lambda X, y: rm.fit_path(X, y, "log", None), "must not be None or zero"),
        (lambda X, y: rm.fit_cv(X, y, "log", L1(0), folds=2), "not be None or zero"),
        (lambda X, y: rm.fit(X, y, "log", offset=y), "offset needs the loss"),
        (lambda X, y: rm.fit(X, y, "hinge", ElasticNet(1, 1)), "'hinge'.*ElasticNet"),
    ],
)
def test_an_unsuitable_argument_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.arange(20), np.arange(20) % 2)


def test_no_intercept_is_printed_if_none_was_fitted():
    X, y = sample(losses.log, 30, 2)
    for intercept in True, False:
        path = rm.fit_path(X, y, "log", L1(), [1, 2], intercept=intercept)
        for result in path, path[0], rm.logistic(X, y, intercept=intercept):
            assert ("intercept" in str(result)) == intercept


class Gamma(losses.Loss):
    def value(self, y, f):
        return y * np.exp(-f) + f

    def slope(self, y, f):
        return 1 - y * np.exp(-f)

    def curvature(self, y, f):
        return y * np.exp(-f)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_loss_of_target_and_score_needs_only_its_three_methods(unit):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 2))
    y = unit * rng.gamma(3, np.exp(X[:, 0]))
    family = sm.families.Gamma(sm.families.links.Log())
    peer = sm.GLM(y, sm.add_constant(X), family).fit(tol=1e-13)
    assert_allclose(rm.fit(X, y, Gamma()).coef, peer.params[1:], atol=1e-6)
    curve = rm.fit_cv(X, y, Gamma(), L1(), [2], folds=3)
    refits = rm.cross_validate(
        lambda X, y: rm.fit(X, y, Gamma(), L1(2)), X, y, folds=3, loss=Gamma()
    )
    assert_allclose(curve.errors, refits.error)
