"""What every public function accepts, refuses and returns."""

import copy
import dataclasses
import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal

import riskmin as rm
from every_fitter import (
    CROSS_VALIDATED,
    FITTERS,
    LOGISTICS,
    PENALISED,
    call,
    example,
    family,
    fit,
    parameters,
)

# The grids here are short on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::riskmin.errors.NarrowGridWarning")

SCORERS = ["cross_validate", "learning_curve"]
FUNCTIONS = [*FITTERS, *SCORERS]
WITH_FOLDS = [name for name in FUNCTIONS if name.endswith("_cv") or name in SCORERS]
NAMES = ["height", "age", "dose"]
N = 45


def run(name, X, y, **options):
    if name in SCORERS:
        options = {"folds": 3} | options
        return getattr(rm, name)(lambda X, y: rm.ridge(X, y, 1.0), X, y, **options)
    return call(name, X, y, **{"lam": 1.0} | options)


def numbers(result):
    """Collect every number that a result holds."""
    if dataclasses.is_dataclass(result):
        return np.concatenate(
            [[], *(numbers(value) for value in vars(result).values())]
        )
    values = np.ravel(result)
    return values if values.dtype.kind == "f" else np.empty(0)


def table(name):
    """Return small whole numbers, which every type holds exactly."""
    X, y = example(name, n=N)
    X = (X * 8).round()
    return X - X.min(), y if name in LOGISTICS else ((y - y.min()) * 3).round()


def frame(name):
    X, y = table(name)
    index = pd.Index(np.random.default_rng(0).permutation(N) * 2, name="id")
    return pd.DataFrame(X, index, NAMES), pd.Series(y, index, name="target")


def locked(array):
    array = np.array(array)
    array.flags.writeable = False
    return array


CONTAINERS = {
    "lists": lambda X, y: (X.tolist(), y.tolist()),
    "tuples": lambda X, y: (tuple(map(tuple, X)), tuple(y)),
    "read-only": lambda X, y: (locked(X), locked(y)),
    "column-major": lambda X, y: (np.asfortranarray(X), y),
    "strided": lambda X, y: (np.repeat(X, 2, axis=1)[:, ::2], y[::-1].copy()[::-1]),
    "big-endian": lambda X, y: (X.astype(">f8"), y.astype(">f8")),
    "float16": lambda X, y: (X.astype("f2"), y.astype("f2")),
    "uint8": lambda X, y: (X.astype("u1"), y.astype("u1")),
    "objects": lambda X, y: (X.astype(object), y.astype(object)),
    "y as a column": lambda X, y: (X, y[:, np.newaxis]),
    "y as nested lists": lambda X, y: (X, y[:, np.newaxis].tolist()),
    "pandas": lambda X, y: (pd.DataFrame(X), pd.Series(y)),
    "pandas X alone": lambda X, y: (pd.DataFrame(X, index=range(N, 0, -1)), y),
    "pandas y alone": lambda X, y: (X, pd.Series(y, index=range(N, 0, -1))),
    "y as a DataFrame": lambda X, y: (pd.DataFrame(X), pd.DataFrame(y)),
    "repeated index": lambda X, y: (pd.DataFrame(X, [7] * N), pd.Series(y, [7] * N)),
    "nullable": lambda X, y: (
        pd.DataFrame(X).astype({0: "Int64", 1: "Float32", 2: "int8"}),
        pd.Series(y).astype("Int64"),
    ),
}


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("kind", CONTAINERS)
def test_any_container_gives_the_same_result_and_is_left_alone(name, kind):
    X, y = table(name)
    given = CONTAINERS[kind](X.copy(), y.copy())
    before = copy.deepcopy(given)
    result, expected = run(name, *given), run(name, X, y)
    if name in LOGISTICS:  # the classes keep the type of y
        result, expected = fit(name, *given, 1.0).coef, fit(name, X, y, 1.0).coef
    assert_allclose(numbers(result), numbers(expected), rtol=1e-8)
    assert_array_equal(given[0], before[0])
    assert_array_equal(given[1], before[1])


@pytest.mark.parametrize("name", FITTERS)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("order", ["C", "F"])
def test_no_option_writes_to_the_input_or_keeps_hold_of_it(name, intercept, order):
    X, y = table(name)
    X, lams = np.array(X, order=order), np.array([0.1, 5.0, 1.0])
    options = {"standardize": True} if name in PENALISED else {}
    lam = 1.0 if name == family(name) else lams
    result = call(name, X, y, lam, intercept=intercept, **options)
    assert_array_equal(np.c_[X, y], np.c_[table(name)])
    assert lams.tolist() == [0.1, 5.0, 1.0]
    before = numbers(result)
    X[:], y[:], lams[:] = 0, 0, 0
    assert_array_equal(numbers(result), before)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_booleans_count_as_zero_and_one(name):
    X, y = table(name)
    X, y = np.median(X, axis=0) < X, y > y.mean()
    for given in [
        (X, y),
        (pd.DataFrame(X, dtype="boolean"), pd.Series(y, dtype="boolean")),
    ]:
        if name in LOGISTICS:
            assert_allclose(fit(name, *given, 1).coef, fit(name, X / 1, y / 1, 1).coef)
        else:
            expected = numbers(run(name, X / 1, y / 1))
            assert_allclose(numbers(run(name, *given)), expected, atol=1e-12)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_flat_x_is_one_column(name):
    X, y = frame(name)
    expected = numbers(run(name, X[["age"]], y))
    for x in (X["age"], X["age"].to_numpy(), X["age"].tolist()):
        assert_allclose(numbers(run(name, x, y)), expected, rtol=1e-10)


@pytest.mark.parametrize("name", SCORERS)
@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "log", "zero_one"])
def test_every_loss_reads_a_column_of_targets_as_flat(name, loss):
    X, y = table("logistic")
    fitter = rm.logistic if loss in {"log", "zero_one"} else rm.ridge
    flat, column = (
        getattr(rm, name)(
            lambda X, y: fitter(X, y, 1.0), X, targets, folds=3, loss=loss
        )
        for targets in (y, y[:, np.newaxis])
    )
    assert_array_equal(numbers(column), numbers(flat))


# Names and indexes


@pytest.mark.parametrize("name", FITTERS)
def test_columns_are_named_and_matched_by_name(name):
    X, y = frame(name)
    model = fit(name, X, y, 1)
    assert model.names == tuple(NAMES)
    assert all(column in repr(model) for column in NAMES)
    methods = [model.predict, model.linear_predictor]
    if name in LOGISTICS:
        methods.append(model.predict_proba)
    if name.endswith("_path"):
        methods.append(run(name, X, y).predict)
    for method in methods:
        assert_allclose(method(X[NAMES[::-1]]), method(X.to_numpy()))
        with pytest.raises(ValueError, match=r"X .*'age'"):
            method(X.rename(columns={"age": "years"}))
        with pytest.raises(ValueError, match=r"X .*3 column"):
            method(X.to_numpy()[:, :2])
        with pytest.raises(ValueError, match=r"X .*NaN"):
            method(X * np.nan)


@pytest.mark.parametrize("name", SCORERS)
def test_a_learner_sees_the_column_names(name):
    X, y = frame(name)
    seen = set()

    def learner(X, y):
        seen.add(tuple(X.columns))
        return rm.ridge(X, y, 1.0)

    getattr(rm, name)(learner, X, y)
    assert seen == {tuple(NAMES)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_mismatched_index_is_refused(name):
    X, y = frame(name)
    for misplaced in (
        y.sort_index(),
        y.reset_index(drop=True),
        y.sort_index().to_frame(),
    ):
        with pytest.raises(ValueError, match=r"X and y .*index"):
            run(name, X, misplaced)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (np.r_[np.ones(N - 1), np.nan], "NaN"),
        (pd.array([1] * (N - 1) + [None], dtype="Int64"), "missing"),
        (np.r_[np.ones(N - 1), -np.inf], "infinity"),
        (np.full(N, 1j), "complex"),
        (["1.5"] * N, "text"),
        (pd.date_range("2020", periods=N), "dates"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_column_is_named(name, column, cause):
    X, y = frame(name)
    with pytest.raises(ValueError, match=rf"^X(?=.*'age')(?=.*{cause})"):
        run(name, X.assign(age=column), y)


# Bad input


def spoiled(array, value):
    array = array.astype(np.result_type(array, value))
    array.flat[4] = value
    return array


BAD_DATA = {
    "NaN in X": (lambda X, y: (spoiled(X, np.nan), y), "X .*NaN"),
    "NaN in y": (lambda X, y: (X, spoiled(y, np.nan)), "y .*NaN"),
    "None in y": (lambda X, y: (X, [None, *y[1:]]), "y .*missing"),
    "infinite X": (lambda X, y: (spoiled(X, np.inf), y), "X .*infinity"),
    "infinite y": (lambda X, y: (X, spoiled(y, -np.inf)), "y .*infinity"),
    "complex X": (lambda X, y: (spoiled(X, 1j), y), "X .*complex"),
    "complex y": (lambda X, y: (X, y + 1j), "y .*complex"),
    "masked X": (lambda X, y: (np.ma.masked_less(X, 3), y), "X .*missing"),
    "ragged X": (lambda X, y: ([[1], *X[1:].tolist()], y), "X .*ragged"),
    "three axes": (lambda X, y: (X[:, :, np.newaxis], y), "X .*shape"),
    "one number": (lambda X, y: (3.0, y), "X .*shape"),
    "transposed X": (lambda X, y: (X.T, y), "X and y .*rows"),
    "short y": (lambda X, y: (X, y[1:]), "X and y .*rows"),
    "two targets": (lambda X, y: (X, np.c_[y, y]), "y .*shape"),
    "y as a row": (lambda X, y: (X, y[np.newaxis]), "y .*shape"),
    "no rows": (lambda X, y: (X[:0], y[:0]), "X .*no rows"),
    "no columns": (lambda X, y: (X[:, :0], y), "X .*no columns"),
}


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("kind", BAD_DATA)
def test_bad_data_is_refused_with_its_name_and_the_cause(name, kind):
    spoil, message = BAD_DATA[kind]
    with pytest.raises(ValueError, match=f"^{message}"):
        run(name, *spoil(*table(name)))


@pytest.mark.parametrize("name", PENALISED)
@pytest.mark.parametrize(
    ("lam", "cause"),
    [
        (-1e-9, "negative"),
        (np.nan, "NaN"),
        (np.inf, "infinity"),
        (1j, "complex"),
        ("1", "text"),
        ([], "shape|empty"),
        ([[1, 2], [3, 4]], "shape"),
    ],
    ids=str,
)
def test_a_bad_penalty_is_refused(name, lam, cause):
    argument = "lam" if name == family(name) else "lams"
    with pytest.raises(ValueError, match=rf"^{argument} .*({cause})"):
        call(name, *table(name), lam)


@pytest.mark.parametrize("name", WITH_FOLDS)
@pytest.mark.parametrize(
    "folds",
    [1, 0, -3, N + 1, 2.5, True, None, "LOO", "5", [0, 1], [0] * N, [np.nan] * N],
    ids=lambda folds: str(folds)[:12],
)
def test_bad_folds_are_refused(name, folds):
    with pytest.raises(ValueError, match=r"\bfolds\b"):
        run(name, *table(name), folds=folds)


@pytest.mark.parametrize("name", WITH_FOLDS)
def test_fold_labels_are_of_any_type_and_must_share_the_index(name):
    X, y = frame(name)
    labels = pd.Series(list("abc") * (N // 3), X.index)
    expected = numbers(run(name, X, y, folds=np.arange(N) % 3))
    assert_array_equal(numbers(run(name, X, y, folds=labels)), expected)
    with pytest.raises(ValueError, match=r"folds .*index"):
        run(name, X, y, folds=labels.sort_index())


@pytest.mark.parametrize("name", WITH_FOLDS)
def test_the_shuffle_comes_from_rng(name):
    X, y = table(name)
    seeded = numbers(run(name, X, y, rng=5))
    assert_array_equal(numbers(run(name, X, y, rng=np.random.default_rng(5))), seeded)
    assert not np.allclose(numbers(run(name, X, y)), seeded)


@pytest.mark.parametrize("name", FITTERS)
def test_a_flag_must_be_true_or_false(name):
    for flag in ["intercept", "standardize"][: 1 + (name in PENALISED)]:
        with pytest.raises(ValueError, match=f"^{flag} "):
            run(name, *table(name), **{flag: "no"})


@pytest.mark.parametrize("option", ["delta", "scale"])
@pytest.mark.parametrize("value", [0, -1, np.nan, "2"])
def test_bad_huber_settings_are_refused(option, value):
    with pytest.raises(ValueError, match=f"^{option} "):
        rm.huber(*table("huber"), **{option: value})


@pytest.mark.parametrize("name", SCORERS)
def test_a_bad_loss_or_learner_is_refused(name):
    with pytest.raises(ValueError, match=r"^loss .*'squared'"):
        run(name, *table(name), loss="mse")
    for learner in ("ridge", lambda X, y: None):
        with pytest.raises(ValueError, match=r"^learner "):
            getattr(rm, name)(learner, *table(name))


# Labels


@pytest.mark.parametrize("name", LOGISTICS)
@pytest.mark.parametrize("classes", [1, 3])
def test_other_than_two_classes_are_refused(name, classes):
    with pytest.raises(ValueError, match=rf"^y .*two classes.* {classes}"):
        run(name, table(name)[0], np.arange(N) % classes)


@pytest.mark.parametrize("name", LOGISTICS)
@pytest.mark.parametrize(
    "labels", [(-1, 1), (2.5, 7), ("no", "yes"), (False, True)], ids=str
)
@pytest.mark.parametrize("wrap", [list, pd.Series, pd.Categorical])
def test_any_two_labels_do_and_the_last_is_positive(name, labels, wrap):
    X, y = table(name)
    model = fit(name, X, wrap([labels[int(label)] for label in y]), 1)
    assert_allclose(parameters(model), parameters(fit(name, X, y, 1)))
    probabilities = model.predict_proba(X)
    assert_allclose(probabilities[:, 1], 1 / (1 + np.exp(-model.linear_predictor(X))))
    assert model.predict(X).tolist() == [
        labels[k] for k in probabilities.argmax(axis=1)
    ]


# Results


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_result_is_immutable_and_can_be_saved(name):
    result = run(name, *frame(name))
    for field, value in vars(result).items():
        with pytest.raises(AttributeError):
            setattr(result, field, value)
        assert not isinstance(value, list | dict)
        if isinstance(value, np.ndarray):
            assert not value.flags.writeable
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_result_prints_as_a_table_and_names_stay_text(name):
    X, y = frame(name)
    result = run(name, X.rename(columns={"age": "<b>age</b>"}), y)
    text, html = repr(result), result._repr_html_()
    assert text.splitlines()[2].startswith("-")
    assert max(map(len, text.splitlines())) <= 80
    assert "np." not in text
    assert html.startswith("<table")
    assert "<b>" not in html
    if name in FITTERS and name == family(name):
        assert "&lt;b&gt;age&lt;/b&gt;" in html


@pytest.mark.parametrize(
    ("name", "peer"), [("least_squares", sm.OLS), ("logistic", sm.Logit)]
)
@pytest.mark.parametrize("intercept", [True, False])
def test_standard_errors_match_statsmodels_and_are_printed(name, peer, intercept):
    X, y = example(name)
    model = fit(name, X, y, intercept=intercept)
    expected = peer(y, sm.add_constant(X) if intercept else X).fit(disp=0).bse
    assert_allclose(model.stderr, expected[-3:], rtol=1e-8)
    assert model.intercept_stderr == (pytest.approx(expected[0]) if intercept else None)
    assert f"{expected[-1]:.6g}" in repr(model)


@pytest.mark.parametrize("name", PENALISED)
def test_a_penalised_fit_claims_no_standard_errors(name):
    model = fit(name, *table(name), 1)
    assert (model.stderr, model.intercept_stderr, model.lam) == (None, None, 1)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_options_are_keyword_only_with_the_documented_defaults(name):
    signature = inspect.signature(getattr(rm, name.removesuffix("_loo"))).parameters
    positional = {key for key, p in signature.items() if p.kind != p.KEYWORD_ONLY}
    assert positional <= {"learner", "X", "y", "lam", "lams"}
    if name in FITTERS:
        assert signature["intercept"].default is True
    if name in PENALISED:
        assert signature["standardize"].default is False
    if name in [*CROSS_VALIDATED, *SCORERS]:
        assert signature["folds"].default == 10
