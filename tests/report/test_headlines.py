"""The choice of a model, and first findings that agree with each other."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from riskmin.report import analyze
from riskmin.report.analysis.inference import infer
from riskmin.report.analysis.leaks import factors_of_target, leaks
from riskmin.report.prediction.bounds import bounds_of
from riskmin.report.table.prepare import prepare

N = 200


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def said(**columns):
    found = analyze(pd.DataFrame(columns), "y").as_json()["findings"]
    return {each["topic"]: f"{each['claim']} {each['evidence']}" for each in found}


def test_poisson_does_not_win_a_tie_of_its_own_making(rng):
    for _ in range(3):
        people = rng.lognormal(9, 1.2, N).round()
        table = pd.DataFrame({"people": people, "y": rng.poisson(people / 5000)})
        results = analyze(table, "y").as_json()
        assert results["best_model"] != "poisson"
        assert results["effects"][0]["weight"] == pytest.approx(1 / 5000, rel=0.2)


def test_prices_multiply_and_are_never_negative(rng):
    x, noise = rng.normal(size=(2, 2300))
    table = pd.DataFrame({"x": x, "y": np.exp(12 + 0.6 * x + 0.3 * noise)})
    found = analyze(table[:300], "y").predict(table[300:])
    assert (found.prediction > 0).all()
    held = table.y[300:].between(found.low, found.high)
    assert min(held[x[300:] < -1].mean(), held[x[300:] > 1].mean()) > 0.85


def test_a_line_stops_where_the_target_does(rng):
    x = rng.normal(size=N)
    table = pd.DataFrame(
        {"x": x, "y": (50.5 + 30 * x + rng.normal(size=N)).clip(0, 100)}
    )
    found = analyze(table, "y").predict(pd.DataFrame({"x": [-2.3, 0, 1.99]}))
    assert list(found.prediction[::2]) == [0, 100]
    assert list(found.note.str.contains("limit")) == [True, False, True]
    assert (found.low < found.high).all()


@pytest.mark.parametrize(
    ("draw", "bounds"),
    [
        (lambda r: r.normal(size=N), (-np.inf, np.inf)),
        (lambda r: r.normal(70, 10, N), (0, np.inf)),
        (lambda r: r.poisson(0.7, N), (0, np.inf)),
        (lambda r: r.integers(1, 6, N), (1, 5)),
        (lambda r: r.random(N), (0, 1)),
    ],
)
def test_only_a_limit_that_the_table_shows_is_kept(rng, draw, bounds):
    assert bounds_of(1.0 * draw(rng), drifts=False) == bounds


def test_columns_that_hide_each_other_stay_in_the_headline(rng):
    a, b, z, noise = rng.normal(size=(4, N))
    total = (a + b).round(2)
    found = said(a=a, b=b, total=total, z=z, y=a + b + 0.2 * z + 0.3 * noise)
    assert found["signal"].startswith("“total” and “z” predict")
    assert "“total” matters too" in found["weights"]


def test_a_column_that_only_follows_a_clear_one_is_not_named(rng):
    a, b, noise = rng.normal(size=(3, N))
    assert said(a=a, b=a + b, y=a + noise)["signal"].startswith("“a” predicts")


def test_the_second_finding_speaks_of_the_column_that_the_first_names(rng):
    a, b, z, noise = rng.normal(size=(4, N))
    found = said(a=a, b=a + b / 100, z=z, y=a + noise)
    name = found["signal"].split()[0]
    assert found["weights"].startswith(f"The size of the effect of {name} is unsure.")


def test_no_noise_is_quoted_beside_an_infinite_effect(rng):
    y = rng.random(N) < 0.5
    found = said(x=rng.normal(size=N), closed=1 * (y & (rng.random(N) < 0.97)), y=y)
    assert found["signal"].startswith("“closed” predicts")
    assert "weights" not in found
    assert "leak" in found


def test_the_picture_gives_no_size_that_a_penalty_set():
    iris = load_iris(as_frame=True).frame[["petal length (cm)", "target"]]
    page = analyze(iris, "target", classes=True)._repr_html_()
    picture = page.partition('<table class="effects">')[2].partition("</table>")[0]
    assert "higher" in picture
    assert "×" not in picture


def sometimes(rng, share, odd, usual):
    return np.where(rng.random(N) < share, odd, usual)


def leaked(column, y):
    data = prepare(pd.DataFrame({"c": column, "y": y}), "y")
    return bool(leaks(data, infer(data)))


@pytest.mark.parametrize(
    ("make", "is_leak"),
    [
        (lambda r, y: sometimes(r, 0.3, 0, (0.2 * y).round(2)), True),
        (lambda r, y: sometimes(r, 0.05, r.permutation(y), -np.log(y)), True),
        (lambda r, y: np.array(list("CBA"))[np.digitize(y, [90, 110])], True),
        (lambda r, y: y + 3 * r.normal(size=N), False),
        (lambda r, y: np.where(y + 5 * r.normal(size=N) > 100, "high", "low"), False),
    ],
)
def test_a_leak_of_a_number_may_miss_some_rows(rng, make, is_leak):
    y = rng.normal(100, 20, N)
    assert leaked(make(rng, y), y) is is_leak


@pytest.mark.parametrize(
    ("make", "is_leak"),
    [
        (lambda r, y: np.where(sometimes(r, 0.02, ~y, y), "shut", "open"), True),
        (lambda r, y: sometimes(r, 0.15, 0, y * r.lognormal(size=N)), True),
        (lambda r, y: np.where(sometimes(r, 0.12, ~y, y), "shut", "open"), False),
        (lambda r, y: 3 * y + r.normal(size=N), False),
    ],
)
def test_a_leak_of_a_class_may_miss_some_rows(rng, make, is_leak):
    y = rng.random(N) < 0.4
    assert leaked(make(rng, y), y) is is_leak


def test_two_kinds_that_lie_far_apart_are_no_bands(rng):
    kind = rng.random(N) < 0.5
    assert not leaked(np.where(kind, "ox", "hen"), 7 * kind + rng.normal(size=N))


def test_the_values_of_a_short_column_are_no_levels(rng):
    assert not leaked(*rng.normal(size=(2, 20)))


def test_a_ratio_gives_the_target_away_with_its_denominator(rng):
    area, other, y = rng.lognormal(size=(3, N))
    X = np.column_stack([area, other, y / area])
    assert list(factors_of_target(X, y)) == [0, 2]
    assert not factors_of_target(X[:, 1:], y).size
