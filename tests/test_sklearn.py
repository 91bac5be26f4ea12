"""The estimators keep scikit-learn's conventions, and give riskmin's fits."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import riskmin as rm
from every_model import Model
from riskmin.penalties import L1, L2
from riskmin.sklearn import Classifier, Regressor


@pytest.mark.filterwarnings("ignore::riskmin.DependentColumnsWarning")
@parametrize_with_checks(
    [Regressor(), Regressor("poisson", L2()), Classifier(), Classifier("hinge")]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline_is_our_own_search():
    X, y = Model(rm.losses.squared, None).example()
    lams, folds = [0.1, 30.0], rm.group_folds(np.arange(71) // 4, 3)
    pipeline = make_pipeline(StandardScaler(), Regressor(penalty=L1()))
    options = {"cv": folds, "scoring": "neg_mean_squared_error"}
    search = GridSearchCV(pipeline, {"regressor__lam": lams}, **options).fit(X, y)
    curve = rm.lasso_cv(X, y, lams, folds=folds, standardize=True)
    assert_allclose(-search.cv_results_["mean_test_score"], curve.errors)
    assert_allclose(search.predict(X), curve.fit.predict(X))


@pytest.mark.parametrize("loss", [rm.losses.log, rm.losses.softmax])
def test_the_default_classifier_is_scikit_learns_at_half_the_c(loss):
    X, y = Model(loss, None).example()
    X, y = pd.DataFrame(X, columns=list("abc")), np.array(list("xyz"))[y]
    peer = LogisticRegression(C=0.5, solver="newton-cg", tol=1e-12)
    ours, theirs = (each.fit(X, y, np.arange(71.0)) for each in (Classifier(), peer))
    assert_allclose(ours.coef_, theirs.coef_, rtol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), rtol=1e-6)
    assert ours.fit_.names == ("a", "b", "c")
    with pytest.raises(ValueError, match="same order"):
        ours.predict(X[["c", "b", "a"]])


def test_softmax_on_two_classes_gives_one_score():
    X, y = Model(rm.losses.log, None).example()
    pair, single = (Classifier(loss, None).fit(X, y) for loss in ("softmax", "log"))
    assert_allclose(pair.decision_function(X), single.decision_function(X), atol=1e-8)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (Regressor("log"), "use Classifier"),
        (Classifier("squared"), "use Regressor"),
        (Regressor(penalty="l2"), r"such as L2\(1.0\)"),
        (Regressor(penalty=L2(), lam=-1), "lam must not be negative"),
    ],
)
def test_a_wrong_parameter_is_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit([[0], [1], [2]], [0, 1, 0])


def test_lam_without_a_penalty_is_not_ignored_silently():
    with pytest.warns(UserWarning, match="lam has no effect"):
        Regressor(lam=100).fit([[0], [1], [2]], [1, 3, 4])


def test_weighted_pipeline_is_scored_by_its_margins():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(40, 2)), rng.uniform(1, 5, 40)
    y = np.where(X[:, 0] > rng.normal(size=40), "yes", "no")
    svm = make_pipeline(StandardScaler(with_std=False), Classifier("hinge"))
    result = rm.cross_validate(svm, X, y, folds=3, weights=weights, loss="hinge")
    curve = rm.fit_cv(X, y, "hinge", L2(), [1], folds=3, weights=weights)
    assert_allclose(result.fold_errors, curve.fold_errors[0])
