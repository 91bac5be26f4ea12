"""pandas, polars and Arrow tables are read alike."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import riskmin as rm
from every_model import Model, assert_same, unpenalised
from riskmin.inputs.data import check_data

libraries = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
X, y = Model(rm.losses.squared, None).example(n=30)
COLUMNS = dict(zip("abc", X.T.copy(), strict=True))


@libraries
@unpenalised
def test_every_model_reads_every_table_and_matches_columns_by_name(frame, model):
    X, y = model.example()
    columns, weights = dict(zip("abc", X.T.copy(), strict=True)), np.arange(1.0, 72)
    rest = frame({"y": y, "weights": weights})
    fit = model.fit(frame(columns), rest["y"], weights=rest["weights"])
    assert fit.names == ("a", "b", "c")
    assert_same(fit, model.fit(X, y, weights=weights))
    reordered = {"note": ["text"] * 71} | dict(reversed(columns.items()))
    for other in (pd.DataFrame, pl.DataFrame, pa.table):
        assert_allclose(fit.predict(other(reordered)), fit.predict(X))
    with pytest.raises(ValueError, match=r"lacks .*'b'"):
        fit.predict(frame({"a": X[:, 0], "c": X[:, 2], "d": X[:, 1]}))


@libraries
@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ([datetime.datetime(2020, 1, 1)] * 30, "dates"),
        ([datetime.date(2020, 1, 1)] * 30, "date"),
        ([datetime.timedelta(1)] * 30, "timedelta"),
        (["1.5"] * 30, "text"),
        ([1] * 29 + [None], "missing"),
        ([True] * 29 + [None], "missing"),
        ([[1, 2]] * 30, "real numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_column_that_is_not_numbers_is_named(frame, column, cause):
    with pytest.raises(ValueError, match=rf"^X(?=.*'b')(?=.*{cause})"):
        rm.least_squares(frame(COLUMNS | {"b": column}), y)


@libraries
def test_columns_of_mixed_types_keep_their_values_and_their_precision(frame):
    columns = {
        "narrow": np.float32([0.1, 2]),
        "whole": np.int64([2**40 + 1, 3]),
        "flag": [True, False],
        "decimal": [Decimal("0.1"), Decimal("2.5")],
    }
    data = check_data(frame(columns), [1, 2])
    assert_array_equal(data.X, [[np.float32(0.1), 2**40 + 1, 1, 0.1], [2, 3, 0, 2.5]])
    assert_array_equal(data.precision, [2.0**-23, 2.0**-52, 2.0**-52, 2.0**-52])


@libraries
@pytest.mark.parametrize(
    "kinds", [("f4", "i4"), ("u8", "i8"), ("f4", "f8"), ("u1", "i1")]
)
def test_no_column_is_rounded_to_suit_another(frame, kinds):
    ends = [(np.finfo if kind[0] == "f" else np.iinfo)(kind) for kind in kinds]
    parts = [np.array([min(end.max, 1e30), 0.1], dtype=object) for end in ends]
    columns = {kind: part.astype(kind) for kind, part in zip(kinds, parts, strict=True)}
    expected = np.array([column.astype(float) for column in columns.values()]).T
    assert_array_equal(check_data(frame(columns), [1, 2]).X, expected)


@libraries
def test_a_learner_gets_its_own_librarys_frame_without_the_weightless_rows(frame):
    def learner(X, y, weights):
        assert type(X) is type(table)
        return rm.least_squares(X, y, weights=weights)

    table, options = frame(COLUMNS), {"folds": 3, "weights": np.arange(30) % 4}
    expected = rm.cross_validate(rm.least_squares, X, y, **options).fold_errors
    assert_allclose(
        rm.cross_validate(learner, table, y, **options).fold_errors, expected
    )


@pytest.mark.parametrize(
    "series",
    [
        pl.Series,
        lambda labels: pl.Series(labels, dtype=pl.Categorical),
        pa.array,
        lambda labels: pa.chunked_array([labels]).dictionary_encode(),
        lambda labels: pa.table({"y": pa.array(labels).dictionary_encode()}),
        lambda labels: pd.Series(labels, dtype="string[pyarrow]"),
    ],
)
def test_labels_come_from_any_library_but_none_may_be_missing(series):
    labels = ["no", "yes", "yes"] * 10
    assert rm.logistic(X, series(labels)).classes.tolist() == ["no", "yes"]
    with pytest.raises(ValueError, match=r"^y .*missing"):
        rm.logistic(X, series([*labels[1:], None]))


def test_a_series_is_one_named_column():
    fit = rm.least_squares(pl.Series("a", X[:, 0]), y)
    assert_allclose(fit.predict(pl.DataFrame(COLUMNS)), fit.predict(X[:, 0]))
    with pytest.raises(ValueError, match=r"lacks .*'a'"):
        fit.predict(pl.Series("b", X[:, 1]))
    assert rm.least_squares(pl.Series(X[:, 0]), y).names is None


def test_pandas_may_repeat_a_name():
    table = pd.DataFrame(X, columns=["a", "a", "b"]).astype("Float64")
    assert_allclose(rm.least_squares(table, y).coef, rm.least_squares(X, y).coef)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (sparse.csr_matrix(X), r"X\.toarray\(\)"),
        (sparse.coo_array(X), r"X\.toarray\(\)"),
        (pl.LazyFrame(COLUMNS), r"X\.collect\(\)"),
    ],
    ids=["matrix", "array", "lazy"],
)
def test_a_table_that_is_not_dense_and_in_memory_says_what_to_do(given, advice):
    for call in [
        lambda X: rm.ridge(X, y, 1),
        lambda X: rm.ridge_cv(X, y),
        lambda X: rm.cross_validate(rm.least_squares, X, y),
        lambda X: rm.hat_matrix(X, 1),
        lambda X: rm.optimize.LeastSquares(X, y),
        rm.least_squares(X, y).predict,
    ]:
        with pytest.raises(ValueError, match=advice):
            call(given)


def test_a_measurement_is_not_taken_for_classes():
    with pytest.raises(ValueError, match="looks continuous"):
        rm.softmax(X, y, 1)


def test_a_learner_is_told_of_single_precision():
    narrow = X.astype(np.float32)
    narrow[:, 2] = narrow[:, 0] + narrow[:, 1]
    with pytest.warns(rm.DependentColumnsWarning):
        result = rm.cross_validate(rm.least_squares, narrow, y)
    expected = rm.cross_validate(rm.least_squares, X[:, :2], y)
    assert result.error == pytest.approx(expected.error, rel=1e-5)


def test_the_name_of_a_matrix_is_not_a_column_name():
    class Named(np.ndarray):
        name = "measurements"

    assert rm.least_squares(X.view(Named), y).names is None
