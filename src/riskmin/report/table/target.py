"""The column to predict: numbers, or a few classes."""

import re
import shlex
from dataclasses import replace

import pandas as pd

from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.names import quote, quote_some, tidy
from riskmin.report.read.numerals import MISSING
from riskmin.report.table.columns import EMPTY, Column

SIGNS = re.compile(r"[-–—+±/]+")
ABBREVIATION = re.compile(r"(?!(YES|NO|TRUE|FALSE|MALE)$)[A-Z]{2,5}")


def as_target(column: Column, *, gaps_are_named: bool) -> Column:
    """Settle which of the target's cells are gaps, or refuse it as a target."""
    if column.problem:
        raise ReportError(
            f"The target {quote(column.name)} must hold numbers or up to "
            f"{limits.MAX_CLASSES} classes, but it is {column.problem}."
        )
    if column.is_numeric:
        return column
    levels = set(column.values.dropna())
    marks = levels & MISSING
    classes = marks if gaps_are_named else _marks_that_are_classes(column.values, marks)
    notes = [
        f"In {quote(column.name)}, {quote(mark)} was read as a class. If it is a gap, "
        f"use --missing {shlex.quote(f'{column.name}={mark}')}."
        for mark in sorted(classes)
        if not gaps_are_named
    ]
    column = column.without_marks(marks - classes)
    if len(levels) == 1 and column.values.hasnans and not gaps_are_named:
        column = column.as_feature()
        notes.append(f"In {quote(column.name)}, the empty cells were read as a class.")
    return replace(column, notes=(*column.notes, *notes))


def _marks_that_are_classes(values: pd.Series, marks: set[str]) -> set[str]:
    """Keep a mark that is written like the other classes, or is the only other one."""
    others = set(values.dropna()) - marks
    if len(others) == 1 and marks:
        return {values[values.isin(marks)].mode().iloc[0]}
    # So - stands beside + and ++, and NA beside EU and APAC.
    styles = [s for s in (SIGNS, ABBREVIATION) if all(map(s.fullmatch, others))]
    return {mark for mark in marks if any(style.fullmatch(mark) for style in styles)}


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
    ordered = sorted(common, key=float if is_numeric else _order)
    return {value: tidy(value) for value in ordered}


def _order(label: str) -> tuple[bool, str]:
    """Sort by the alphabet, but with no answer before any, as - before +."""
    return label != EMPTY and label not in MISSING, label.casefold()
