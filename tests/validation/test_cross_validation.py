import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score

import riskmin as rm
from riskmin.linear.result import Fit
from riskmin.validation.curve import Curve
from riskmin.validation.folds import make_folds

# The grids here are short on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::riskmin.errors.NarrowGridWarning")

X = np.random.default_rng(0).normal(size=(11, 2))
y = np.random.default_rng(1).normal(size=11)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_matches_scikit_learn_and_leaves_the_estimator_unfitted(loss):
    labels, estimator = np.arange(11) % 3, Ridge(2)
    result = rm.cross_validate(estimator, X, y, folds=labels, loss=loss)
    scores = cross_val_score(
        Ridge(2), X, y, cv=PredefinedSplit(labels), scoring=f"neg_mean_{loss}_error"
    )
    assert_allclose(result.fold_errors, -scores)
    assert result.error == pytest.approx(-scores.mean())
    assert not hasattr(estimator, "coef_")


def test_a_data_frame_reaches_the_learner():
    def learner(frame, targets):
        return rm.least_squares(frame[["b"]], targets)

    named = rm.cross_validate(learner, pd.DataFrame(X, columns=["a", "b"]), y)
    plain = rm.cross_validate(rm.least_squares, X[:, 1], y)
    assert named.error == pytest.approx(plain.error)


def test_folds_are_a_seeded_even_partition():
    split = make_folds(4, X)
    assert [len(test) for _, test in split] == [3, 3, 3, 2]
    assert all(sorted([*train, *test]) == list(range(11)) for train, test in split)
    assert (split.labels == make_folds(4, X).labels).all()
    assert (split.labels != make_folds(4, X, rng=1).labels).any()


@pytest.mark.parametrize("folds", [1, 12, 2.5, True, "all", [0, 1], [0] * 11, None])
def test_bad_folds_are_refused(folds):
    with pytest.raises(ValueError, match="folds"):
        make_folds(folds, X)


def test_curve_prefers_larger_penalties_in_ties_and_within_one_error():
    curve = Curve(
        lams=np.array([1.0, 8, 2, 4]),
        fold_errors=np.array([[1, 3], [3.1, 3.1], [1, 3], [2.9, 2.9]]),
        fit=Fit(model="Ridge", coef=np.ones(1), intercept=0.0),
        scheme="2-fold",
    )
    assert (curve.best_lam, curve.one_se_lam) == (2, 4)
    assert_allclose(curve.stderrs, [1, 0, 1, 0])
