import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import riskmin as rm
from riskmin.report.analysis.inference import infer
from riskmin.report.analysis.intervals import Effects
from riskmin.report.table.prepare import prepare


def effects(X, y, model="least_squares", **options):
    table = pd.DataFrame(X).assign(y=y)
    return infer(prepare(table, "y", **options)).effects[model]


def test_standard_errors_are_hc3():
    X, y = rm.datasets.stack_loss()
    expected = sm.OLS(y, sm.add_constant(X)).fit().HC3_se.to_numpy()[1:]
    assert effects(X, y).stderr[0] == pytest.approx(expected)


def test_errors_for_groups_are_the_jackknifes():
    rng, who = np.random.default_rng(0), np.arange(120) // 8
    X = pd.DataFrame(rng.normal(size=(120, 2)) + rng.normal(size=(15, 2))[who])
    y = X[0] + rng.normal(size=15)[who] + rng.normal(size=120)
    inferred = infer(prepare(X.assign(patient=who, y=y), "y"))
    found, likeness = inferred.effects["least_squares"], inferred.structure.likeness
    covariance = np.where(np.eye(120), 1, likeness * (who[:, None] == who))

    def weights(rows):
        model = sm.GLS(y[rows], sm.add_constant(X[rows]), covariance[rows][:, rows])
        return model.fit().params.to_numpy()[1:]

    whole = weights(who >= 0)
    moves = [weights(who != g) - whole for g in range(15)]
    assert found.estimate[0] == pytest.approx(whole)
    assert found.stderr[0] == pytest.approx(np.sqrt(14 * np.mean(np.square(moves), 0)))


def test_a_category_with_one_row_alone_loses_its_interval():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=30), np.arange(30) == 4])
    y = rng.normal(size=30)
    others = np.arange(30) != 4
    (stderr,) = effects(X, y).stderr
    assert stderr[0] == pytest.approx(effects(X[others, :1], y[others]).stderr[0, 0])
    assert np.isnan(stderr[1])


def test_a_weight_must_be_surer_when_there_are_many():
    def clear(estimates):
        found = Effects.unknown(1, len(estimates))
        found.estimate[:], found.stderr[:], found.freedom[:] = estimates, 1, np.inf
        return np.flatnonzero(found.clear).tolist()

    assert clear([2.5]) == [0]
    assert clear([2.5, 4, -9] + [0] * 17) == [1, 2]


@pytest.mark.parametrize("model", ["logistic", "poisson"])
@pytest.mark.parametrize("coding", ["words", "indicators", "an amount"])
def test_infinite_weights_cost_the_others_nothing(model, coding):
    rng = np.random.default_rng(0)
    x, town = rng.normal(size=300), rng.choice([*"AAABBC"], 300)
    y, rest = rng.poisson(np.exp(x / 2)) * (town != "A"), town != "A"
    y, reference = (y.clip(0, 1), sm.Logit) if model == "logistic" else (y, sm.Poisson)
    columns = {
        "words": {"town": town},
        "indicators": {"B": 1 * (town == "B"), "C": 1 * (town == "C")},
        "an amount": {"far": ~rest * rng.uniform(1, 9, 300), "C": 1 * (town == "C")},
    }[coding]
    found = effects({"x": x, **columns}, y, model)
    expected = reference(y[rest], np.c_[x, town == "C", rest][rest]).fit(disp=0)
    finite = [0] if coding == "indicators" else [0, 2]
    assert np.flatnonzero(~found.infinite).tolist() == finite
    assert found.estimate[0, finite] == pytest.approx(expected.params[: len(finite)])
    assert np.isfinite(found.intervals[0]).all(axis=1).tolist() == [*~found.infinite]
