import numpy as np
import pandas as pd
import pytest

from riskmin.report import analyze


def homes(seed, n):
    rng = np.random.default_rng(seed)
    area, town = rng.uniform(40, 160, n), rng.choice(["Ayr", "Ely", "NA"], n)
    price = 2 * area + 50 * (town == "Ely") + 10 * rng.standard_t(5, n)
    return pd.DataFrame({"area": area, "town": town, "price": price})


@pytest.fixture(scope="module")
def report():
    return analyze(homes(0, 400), "price")


def test_predictions_are_the_best_models_and_their_intervals_cover(report):
    new, results = homes(1, 4000), report.as_json()
    fit = results["models"][results["best_model"]]
    expected = fit["intercept"] + fit["coef"]["area"] * new.area
    expected += [fit["coef"].get(f"town = {town}", 0) for town in new.town]
    found = report.predict(new[["town", "area"]])
    assert found.prediction.to_numpy() == pytest.approx(expected.to_numpy())
    assert 0.92 < new.price.between(found.low, found.high).mean() < 0.98


def test_each_row_that_cannot_be_predicted_says_why(report):
    rows = {
        "fine": (" 100 ", "ELY"),
        "North America": (100, "NA"),
        "unseen": (100, "Rye"),
        "empty level": (100, None),
        "gap": (None, "Ayr"),
        "word": ("big", "Ayr"),
        "far": (900, "Ayr"),
    }
    new = pd.DataFrame(rows.values(), index=list(rows), columns=["Area", "town"])
    found = report.predict(new)
    assert found.prediction.dropna().index.tolist() == ["fine", "North America", "far"]
    assert found.note.tolist() == [
        *("", ""),
        'the level "Rye" of "town" was not seen in fitting',
        'no value for "town"',
        'no value for "area"',
        'no value for "area": "big"',
        '"area" is outside the range fitted',
    ]
    assert report.predict(new.loc[["unseen"]]).prediction.isna().all()


def test_classes_get_probabilities():
    report = analyze(homes(0, 90), "town", features=["price"])
    found = report.predict(pd.DataFrame({"price": [100, 380, None]}))
    probabilities = found.filter(like="probability of ")
    assert probabilities[:2].sum(axis=1).to_numpy() == pytest.approx(1)
    assert found.prediction[1] == "Ely"
    assert probabilities.iloc[1].idxmax() == "probability of Ely"
    assert probabilities.iloc[2].isna().all()


def test_a_counts_interval_grows_with_its_mean_and_stops_at_zero():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    report = analyze(pd.DataFrame({"x": x, "y": rng.poisson(np.exp(x))}), "y")
    small, large = report.predict(pd.DataFrame({"x": [-1.5, 2]})).itertuples()
    assert small.low == 0
    assert large.high - large.prediction > 2 * (small.high - small.prediction)


def test_too_few_rows_held_out_give_no_false_bound():
    x, y = np.random.default_rng(0).normal(size=(2, 24))
    table = pd.DataFrame({"when": np.arange(24) // 6, "x": x, "y": y})
    report = analyze(table, "y", features=["x"], time="when")
    (row,) = report.predict(table[:1]).itertuples()
    assert (row.low, row.high) == (-np.inf, np.inf)
    assert "too few rows" in row.note


def test_intervals_from_a_few_groups_cover_rows_of_new_ones():
    def visits(rng, patients, each, first):
        who = np.repeat(np.arange(patients), each)
        weight, level = rng.normal(size=(2, patients))[:, who]
        pain = weight + level + 0.2 * rng.normal(size=len(who))
        return pd.DataFrame({"patient_id": first + who, "weight": weight, "pain": pain})

    rng, covered = np.random.default_rng(0), []
    for _ in range(40):
        new = visits(rng, 200, 1, 100)
        found = analyze(visits(rng, 8, 10, 0), "pain").predict(new)
        covered.append(new.pain.between(found.low, found.high).mean())
    assert np.mean(covered) > 0.92
