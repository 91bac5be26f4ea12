import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import riskmin as rm
from riskmin.report import analyze
from riskmin.report.analysis.inference import quiet_fits
from riskmin.report.analysis.kinds import kind_of
from riskmin.report.analysis.structure import Structure
from riskmin.report.analysis.trial import run_trial


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def columns(rng, n, d):
    return pd.DataFrame(rng.normal(size=(n, d))).add_prefix("x")


def run(X, y):
    results = json.loads(
        json.dumps(analyze(X.assign(y=y), "y").as_json(), allow_nan=False)
    )
    return results, {each["topic"]: each for each in results["findings"]}


def test_models_are_fitted_to_all_rows_in_original_units():
    X, y = rm.datasets.stack_loss()
    results, _ = run(X, y)
    assert results["rows_used"] == 21
    assert len(results["models"]) == 6
    for name, model in results["models"].items():
        penalty = {"lam": model["lam"], "standardize": True} if model["lam"] else {}
        fit = getattr(rm, name)(X, y, **penalty)
        assert model["intercept"] == pytest.approx(fit.intercept)
        assert model["coef"] == pytest.approx(dict(zip(X, fit.coef, strict=True)))


def test_held_out_errors_are_those_of_cross_validate():
    X, y = rm.datasets.engel()
    errors = run(X, y)[0]["models"]["least_absolute"]["held_out"]
    for loss in "squared", "absolute":
        expected = rm.cross_validate(rm.least_absolute, X, y, loss=loss)
        assert errors[loss] == pytest.approx(expected.error)


def test_odds_ratios_are_for_the_positive_class():
    X, y = rm.datasets.anes96()
    results, found = run(X, y.map({0: "Clinton", 1: "Dole"}))
    fit, model = rm.logistic(X, y), results["models"]["logistic"]
    assert results["positive_class"] == "Dole"
    assert [*model["odds_ratio"].values()] == pytest.approx(np.exp(fit.coef))
    ends = fit.coef[0] + 1.959964 * fit.stderr[0] * np.array([-1, 1])
    assert model["interval"]["party"] == pytest.approx(ends)
    assert "labels beat" in found["mistakes"]["claim"]


@pytest.mark.parametrize("two_valued", [False, True])
def test_a_held_out_row_has_no_part_in_its_folds_fit(rng, two_valued):
    X = rng.normal(size=(80, 4))
    y = X[:, 0] + rng.normal(size=80)
    y = (y > 0).astype(float) if two_valued else y
    kind, structure = kind_of(y, 2 * two_valued), Structure.of_rows(80)

    def predictions():
        with quiet_fits():
            trial = run_trial(kind, X, y, structure)
        return trial.tested[0], np.array([*trial.predictions.values()])

    changed, before = predictions()
    X[changed] *= 100
    _, after = predictions()
    np.testing.assert_array_equal(after[:, 1:8], before[:, 1:8])
    assert not np.allclose(after[:, 8:], before[:, 8:])


def test_the_learning_curve_ends_at_the_reported_error(rng):
    X = columns(rng, 100, 3)
    results, _ = run(X, X.x0 + rng.normal(size=100))
    curve = results["learning_curve"]
    assert curve["rows"][-1] == 90
    ridge = results["models"]["ridge"]["held_out"]["squared"]
    assert curve["test"][-1] == pytest.approx(ridge)


@pytest.mark.parametrize(
    ("law", "winner"),
    [
        (rm.losses.Gaussian(), "least squares"),
        (rm.losses.Laplace(), "the L1 fit"),
        (rm.losses.HuberNoise(), "the Huber fit"),
    ],
)
def test_the_true_law_of_noise_wins(rng, law, winner):
    X = columns(rng, 8000, 2)
    results, found = run(X, 2 * X.x0 + law.sample(8000, rng=rng))
    assert f"{winner} suits the residuals best" in found["loss"]["claim"]
    assert results["clear_columns"] == ["x0"]
    assert "would not help" in found["more_rows"]["claim"]
    assert "outliers" not in found


def test_the_lasso_and_more_rows_help_when_few_of_many_columns_matter(rng):
    X = columns(rng, 120, 70)
    _, found = run(X, 2 * X.iloc[:, :5].sum(axis=1) + rng.normal(size=120))
    assert found["penalty"]["claim"] == "The lasso penalty helps."
    assert found["more_rows"]["claim"] == "More rows would help."


def test_one_typing_error_is_named_and_hides_nothing(rng):
    X = columns(rng, 100, 2)
    y = 3 * X.x0 + rng.normal(size=100)
    y[17] = 1e6
    _, found = run(X, y)
    assert found["signal"]["claim"] == "“x0” predicts “y”."
    assert found["outliers"]["evidence"].startswith("Row 17 ")
    assert "tie" not in found["loss"]["claim"].split(";")[-1]


def test_an_exact_fit_ranks_no_models_by_rounding_error(rng):
    X = columns(rng, 40, 3)
    results, found = run(X, 1 + 2 * X.x0 - X.x1)
    assert [*found] == ["signal", "weights", "exact"]
    assert found["weights"]["claim"] == "“x0” higher by 1 goes with “y” higher by 2.00."
    assert results["models"]["least_squares"]["held_out"]["squared"] == 0


def test_a_zero_huber_scale_still_gives_a_likelihood(rng):
    X = columns(rng, 60, 1)
    y = 1 + 2 * X.x0 + 50 * (np.arange(60) % 12 == 0)
    assert rm.huber(X, y).scale == 0
    results, _ = run(X, y)
    assert results["signal"]
    assert results["models"]["huber"]["coef"]["x0"] == pytest.approx(2)
    assert results["models"]["huber"]["held_out"]["negative_log_likelihood"] > 0


@pytest.mark.parametrize("model", ["least_squares", "logistic"])
def test_only_dependent_columns_lose_their_intervals(rng, model):
    X = columns(rng, 91, 1).assign(town=list("ABBBCCC") * 13, road=list("UVWVWVW") * 13)
    y = X.x0 + rng.normal(size=91)
    results, found = run(X, y > 0 if model == "logistic" else y)
    intervals = results["models"][model]["interval"]
    lost = [name for name, ends in intervals.items() if None in ends]
    assert lost == ["town = A", "road = U"]
    assert found["dependent"]["claim"] == "“town” and “road” move together."


def test_more_columns_than_rows(rng):
    X = columns(rng, 30, 50)
    results, found = run(X, 9 * X.x0 + rng.normal(size=30))
    assert results["signal"]
    assert "too_wide" in found
    assert not {"exact", "loss"} & {*found}
    assert found["weights"]["claim"].startswith("“x0” higher by 1 goes with “y” higher")


def test_separation_gives_a_penalised_fit_and_names_the_column(rng):
    X = columns(rng, 80, 2)
    results, found = run(X, X.x1 > 0)
    assert results["separated"]
    assert [*results["models"]] == ["logistic"]
    assert results["models"]["logistic"]["lam"] > 0
    assert "“x1”" in found["separation"]["evidence"]
    assert found["leak"]["claim"].startswith("“x1” is likely")


@pytest.mark.parametrize("model", ["logistic", "poisson"])
def test_a_rare_level_costs_only_its_own_weight(rng, model):
    X = columns(rng, 150, 1).assign(town=["Ayr"] * 2 + ["Ely"] * 148)
    y = rng.poisson(np.exp(X.x0)) * (X.town == "Ely")
    y, reference = (y.clip(0, 1), sm.Logit) if model == "logistic" else (y, sm.Poisson)
    results, found = run(X, y)
    fit = results["models"][model]
    expected = reference(y[2:], sm.add_constant(X.x0[2:])).fit(disp=0).params["x0"]
    assert fit["coef"] == {"x0": pytest.approx(expected), "town = Ayr": None}
    assert fit["interval"]["x0"][0] < expected < fit["interval"]["x0"][1]
    assert (
        "“town = Ayr” has 2 rows, all with “y = 0”" in found["pure_level"]["evidence"]
    )


def test_a_rare_class_has_as_many_folds_as_rows(rng):
    y = np.arange(200) % 40 == 0
    assert run(columns(rng, 200, 2), y)[0]["folds"] == 5


def test_too_few_rows_for_intervals_is_said(rng):
    X = columns(rng, 80, 16)
    results, found = run(X, rng.random(80) < 0.5)
    assert "too_few_rows" in found
    assert results["models"]["logistic"]["interval"]["x0"] == [None, None]


def test_sparse_counts_get_poisson_and_no_ranking_of_continuous_laws(rng):
    X = columns(rng, 400, 1)
    y = rng.poisson(np.exp(0.7 * X.x0 - 1.5))
    results, found = run(X, y)
    expected = sm.Poisson(y, sm.add_constant(X)).fit(disp=0).params["x0"]
    assert results["best_model"] == "poisson"
    assert results["models"]["poisson"]["coef"]["x0"] == pytest.approx(expected)
    assert "Poisson" in found["loss"]["claim"]
    assert f"{np.exp(expected):.2f} times the mean" in found["weights"]["claim"]
    assert "outliers" not in found


def test_three_classes_get_softmax_whether_named_or_asked_for(rng):
    X = columns(rng, 120, 1)
    y = np.argmax(np.outer(X.x0, [0, 1.5, -1.5]) + rng.gumbel(size=(120, 3)), axis=1)
    assert "--classes" in run(X, y)[1]["coded_classes"]["evidence"]
    results = analyze(X.assign(y=y), "y", classes=True).as_json()
    expected = sm.MNLogit(y, sm.add_constant(X)).fit(disp=0).params.loc["x0"]
    first, *others = results["models"]["softmax"]["coef"]["x0"]
    assert np.subtract(others, first) == pytest.approx(expected.to_numpy())
    assert (results["kind"], results["classes"]) == ("many_valued", ["0", "1", "2"])
    assert results["clear_columns"] == ["x0"]


def test_a_curve_is_named_and_is_no_set_of_outliers(rng):
    X = columns(rng, 150, 2)
    results, found = run(X, X.x1**2 + 0.1 * rng.normal(size=150))
    assert results["signal"]
    assert found["curved"]["claim"] == "The relation with “x1” is curved."
    assert "outliers" not in found


def test_no_model_beats_the_median_of_tied_noise(rng):
    for _ in range(6):
        results, _ = run(columns(rng, 100, 2), rng.permutation(100) % 4 + 1)
        assert results["models"]["huber"]["against_baseline"]["verdict"] != "lower"


def test_other_findings_do_not_vanish_with_the_relation(rng):
    results, found = run(columns(rng, 300, 1), rng.normal(size=300))
    assert not results["signal"]
    assert {"weights", "loss", "penalty"} <= {*found}
    assert found["more_rows"]["claim"] == "More rows would not help to predict."


def test_an_effect_is_quoted_for_a_usable_step(rng):
    X = 0.002 * columns(rng, 200, 1)
    _, found = run(X, 500 * X.x0 + rng.logistic(size=200) > 0)
    assert found["weights"]["claim"].startswith("“x0” higher by 0.002 goes with ")


@pytest.mark.parametrize(("d", "two_valued"), [(3, True), (12, False)])
def test_a_pure_interaction_is_found_and_named(rng, d, two_valued):
    X = columns(rng, 150, d)
    y = X.x1 * X.x2 + 0.3 * rng.normal(size=150)
    results, found = run(X, y > 0 if two_valued else y)
    assert results["findings"][0]["claim"].startswith("“x1” and “x2” are related")
    assert found["interaction"]["claim"] == "The effect of “x1” depends on “x2”."


def test_a_curve_in_one_of_two_correlated_columns_is_no_interaction(rng):
    X = columns(rng, 300, 2).assign(x1=lambda t: t.x0 + t.x1)
    _, found = run(X, X.x0**2 + rng.normal(size=300))
    assert "“x0”" in found["curved"]["claim"]
    assert "interaction" not in found


def test_a_column_with_an_infinite_weight_is_named_in_the_headline(rng):
    X = columns(rng, 200, 1).assign(days=rng.poisson(0.5, 200))
    results, found = run(X, (X.x0 + rng.logistic(size=200) > 0) | (X.days > 0))
    assert "“days”" in results["findings"][0]["claim"]
    assert found["separation"]["claim"].startswith("The effect of “days” cannot")
    assert results["clear_columns"] == ["x0"]


def test_wild_values_off_a_line_are_no_curve(rng):
    X = columns(rng, 100, 1)
    y = X.x0 + rng.normal(size=100) / 2
    _, found = run(X.mask(X.index.to_series() < 2, -77.7, axis=0), y)
    assert "far_value" in found
    assert "curved" not in found
