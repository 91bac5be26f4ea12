"""The column to predict: numbers, or a few classes."""

import pandas as pd

from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.names import quote, quote_some, tidy
from riskmin.report.table.columns import Column


def check_target(target: Column) -> None:
    """Refuse a target that holds neither numbers nor classes."""
    if target.problem:
        raise ReportError(
            f"The target {quote(target.name)} must hold numbers or up to "
            f"{limits.MAX_CLASSES} classes, but it is {target.problem}."
        )


def find_classes(y: pd.Series, name: str, *, asked: bool) -> dict[object, str]:
    """Map the classes that have enough rows to their labels, in order.

    The result is empty for numbers, unless they take two values or classes were asked
    for.
    """
    counts, is_numeric = y.value_counts(), y.dtype.kind == "f"
    if len(counts) == 1:
        raise ReportError(
            f"The target {quote(name)} is {quote(y.iloc[0])} in every row used."
        )
    if is_numeric and len(counts) > 2 and not asked:
        return {}
    if len(counts) > limits.MAX_CLASSES:
        raise ReportError(
            f"The target {quote(name)} has {len(counts)} classes "
            f"({quote_some(list(counts.index))}), but the limit is "
            f"{limits.MAX_CLASSES}."
        )
    if counts.iloc[1] < limits.MIN_ROWS_PER_CLASS:
        raise ReportError(
            f"Too few rows: the target {quote(name)} is {quote(counts.index[1])} in "
            f"only {counts.iloc[1]}, and each class needs {limits.MIN_ROWS_PER_CLASS}."
        )
    common = counts.index[counts >= limits.MIN_ROWS_PER_CLASS]
    ordered = sorted(common, key=float if is_numeric else str.casefold)
    return {value: tidy(value) for value in ordered}
