"""A wrong kind of argument is named in the error."""

import pytest
from sklearn.linear_model import Ridge

import riskmin as rm

X, y = [1, 2, 3, 4], [1, 3, 2, 5]


@pytest.mark.parametrize("rng", [None, -1, "a", 0.5])
def test_a_seed_that_could_not_repeat_is_refused(rng):
    with pytest.raises(ValueError, match="rng must be"):
        rm.ridge_cv(X, y, folds=2, rng=rng)


def test_an_estimator_class_is_refused():
    with pytest.raises(ValueError, match=r"pass an instance, Ridge\(\)"):
        rm.cross_validate(Ridge, X, y, folds=2)
