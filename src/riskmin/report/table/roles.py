"""Columns that label the rows rather than measure them, and the groups they make."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from riskmin.report.limits import FEW_REPEATS, MIN_GROUPS
from riskmin.report.table.calendar import are_whole
from riskmin.report.table.columns import DATES, EMPTY, Column
from riskmin.report.table.prepared import Grouping
from riskmin.report.table.times import STAMPS, TIMES

IDENTIFIERS = "identifiers, to judge by the name"
GROUP_NAMES = "names of groups, within which another column never changes"
ROW_NUMBERS = "row numbers"
# pandas and R save their row labels with no name, and these stand in for it.
SAVED_INDEX = ("column 1", "Unnamed: 0")
INDIVIDUALS = {
    *("patient", "subject", "subj", "participant", "person", "individual"),
    *("respondent", "student", "pupil", "customer", "user", "animal"),
}
CLUSTERS = {
    *("school", "teacher", "clinic", "hospital", "doctor", "ward", "site"),
    *("centre", "center", "store", "shop", "branch", "firm", "company", "team"),
    *("litter", "farm", "herd", "plot", "block", "batch", "cage", "tank"),
    *("village", "district", "county", "country", "cluster"),
}
# These may as well be a size, a grade or a treatment.
VAGUE_CLUSTERS = {"household", "family", "class", "group", "state"}
NUMBERINGS = {"id", "no", "nr", "number", "code", "name"}
NUMBERED_LABEL = re.compile(r"([^\W\d]{1,12}[-_ #]?)\d+")
# Fewer numbers than this cannot zigzag.
MIN_NUMBERED = 4
# Fewer groups say more by their own weights than by a column that differs between them.
MIN_COMPARED = 6
# As shares of the rows.
LARGEST_GROUP, MOST_GROUPS = 0.2, 0.75
SAMPLE_ROWS, SAMPLE_TWINS = 5000, 100


def label_reason(column: Column) -> str:
    """Say why a column merely labels the rows. Empty if it does not."""
    values, words = column.values.dropna(), column.words
    if column.is_numeric:
        if STAMPS & set(words) and (
            values.between(20_000, 80_000).all() or values.min() > 19_000_000
        ):
            return DATES  # as a spreadsheet or a clock counts them
        if not are_whole(values.to_numpy()):
            return ""
    levels = values.nunique()
    if column.is_numeric:
        if levels == len(values) and _counts_rows(column):
            return ROW_NUMBERS
        numbered = words[-1] in {"no", "nr", "number", "unnamed", "row"}
        if words[-1] == "id" or (
            (numbered or words == ["index"]) and 3 * levels > len(values)
        ):
            return IDENTIFIERS
    if words[-1] in NUMBERINGS:
        names_one = words[-1] == "id" or words[0] in {*INDIVIDUALS, "household"}
    else:
        names_one = len(words) == 1 and words[0] in INDIVIDUALS
    return IDENTIFIERS if names_one and levels >= MIN_GROUPS else ""


def _counts_rows(column: Column) -> bool:
    """Tell whether different whole numbers merely number the rows."""
    if column.name in SAVED_INDEX:  # however shuffled or filtered
        return True
    values, rows = column.values.dropna(), len(column.values)
    if values.min() in (0, 1) and values.max() <= rows:
        return True
    steps = np.diff(values)
    starts_a_count = values.min() in (0, 1, 101, 1001, 10_001, 100_001)
    return bool(starts_a_count and (steps > 0).all() and 2 * np.sum(steps == 1) > rows)


def is_the_tables_order(column: Column) -> bool:
    """Tell whether a column with no name only counts the rows, one by one."""
    return (
        column.name in SAVED_INDEX
        and column.is_numeric
        and column.values.min() in (0, 1)
        and bool((np.diff(column.values) == 1).all())
    )


def is_numbered_label(column: Column) -> bool:
    """Tell whether a column of words runs like P01, P02, …, with many values."""
    if column.is_numeric or column.problem:
        return False
    found = [NUMBERED_LABEL.fullmatch(v) for v in set(column.values.dropna()) - {EMPTY}]
    return (
        len(found) >= MIN_GROUPS and all(found) and len({m[1] for m in found if m}) == 1
    )


def hides_a_column(column: Column, others: Sequence[Column]) -> bool:
    """Tell whether words name many schools, say, in each of which a column is steady.

    With a weight for every school, nothing would be left for that column to explain.
    """
    names = INDIVIDUALS | CLUSTERS | VAGUE_CLUSTERS
    if column.is_numeric or column.problem == DATES:
        return False
    if column.words[-1] != "name" and not _has_a_name_among(names, column):
        return False
    if not MIN_COMPARED <= column.values.nunique() <= len(column.values) / 2:
        return False
    rows = column.values.index[:SAMPLE_ROWS]
    return any(
        values.nunique() > 1
        and values.groupby(column.values.loc[rows]).nunique().max() == 1
        for other in others
        # Other words with more values are coarser names, as a continent is.
        if other.is_numeric or other.values.nunique() == 2
        for values in [other.values.loc[rows]]
    )


def grouping(column: Column, kept: pd.Index, *, certain: bool) -> Grouping:
    """Label the rows kept by their value in a column. A row with none is on its own."""
    if label_reason(column) == IDENTIFIERS:  # elsewhere, NA is a level like any other
        column = column.without_marks()
    labels, levels = pd.factorize(column.values.loc[kept], sort=column.is_numeric)
    labels[labels < 0] = len(levels) + np.arange(np.count_nonzero(labels < 0))
    return Grouping(column.name, labels, certain, pd.Index(levels))


def possible_groupings(
    columns: Sequence[Column], fitted: set[str], kept: pd.Index, *, asked_for: bool
) -> list[Grouping]:
    """List the columns whose repeated values may mark rows that belong together.

    If the fitted columns were ``asked_for``, none may lose its effect to intercepts.
    """
    found = []
    used = [column for column in columns if column.name in fitted]
    shared = _fix_another(used, kept)
    for column in columns:
        is_fitted = column.name in fitted
        certain = not is_fitted and (
            label_reason(column) == IDENTIFIERS
            or is_numbered_label(column)
            or hides_a_column(column, used)
        )
        if column.is_numeric and not certain:
            candidate, least = _numbered_grouping(column, kept, column.name in shared)
            if is_fitted and (asked_for or len(fitted) == 1):
                least = MIN_GROUPS
        elif not is_fitted:
            candidate = grouping(column, kept, certain=certain)
            if candidate.count > (1 - FEW_REPEATS) * len(kept):
                candidate = replace(candidate, certain=False)
            # Any measurement that was left out has a few ties, whose rows are alike.
            if not certain and candidate.count > MOST_GROUPS * len(kept):
                continue
            least = 2 if certain else MIN_GROUPS
        else:
            continue
        if candidate and least <= candidate.count < len(kept):
            found.append(candidate)
    return found


def _numbered_grouping(
    column: Column, kept: pd.Index, fixes_another: bool
) -> tuple[Grouping | None, int]:
    """Group the rows by a column of numbers, and say how many groups it must have."""
    is_whole = are_whole(column.values.to_numpy())
    if TIMES & set(column.words) or not (is_whole or fixes_another):
        return None, 0
    found = grouping(column, kept, certain=False)
    if is_whole and _has_a_name_among(INDIVIDUALS | CLUSTERS, column):
        return replace(found, named=True), 3
    if found.count >= MIN_GROUPS and (
        fixes_another
        or _has_a_name_among(VAGUE_CLUSTERS, column)
        or _numbers_its_runs(column)
    ):
        return found, MIN_GROUPS
    able = _share_out_the_rows(found)
    return replace(found, may_measure=True) if able else None, MIN_NUMBERED


def _share_out_the_rows(grouping: Grouping) -> bool:
    """Tell individuals from a rating with rare ends, or a count that is often zero."""
    sizes, n = np.bincount(grouping.labels), len(grouping.labels)
    if grouping.count < MIN_GROUPS:
        return bool(2 * sizes.min() >= sizes.mean())
    return grouping.count < MOST_GROUPS * n and bool(
        sizes.max() <= max(LARGEST_GROUP * n, 3 * sizes.mean())
    )


def _fix_another(columns: Sequence[Column], kept: pd.Index) -> set[str]:
    """Name the columns whose repeated values come with the same value of another.

    So do a farm's altitude and its rainfall, in a table of cows that names no farm.
    """
    rows, found = kept[:SAMPLE_ROWS], set()
    codes = np.array([pd.factorize(c.values.loc[rows])[0] for c in columns])
    for column, own in zip(columns, codes, strict=True):
        if not column.is_numeric or TIMES & set(column.words):
            continue
        if not MIN_GROUPS <= own.max() + 1 <= len(own) / 2:
            continue
        firsts = np.unique(own, return_index=True)[1][own]
        twins = np.flatnonzero(firsts != np.arange(len(own)))
        twins = twins[:: len(twins) // SAMPLE_TWINS + 1]
        fixed = codes[(codes[:, twins] == codes[:, firsts[twins]]).all(axis=1)]
        # Rows that match in every column are repeats, and are dealt with as such.
        if len(fixed) < len(codes) and np.sum(fixed.max(axis=1) + 1 >= MIN_GROUPS) > 1:
            found.add(column.name)
    return found


def _has_a_name_among(names: set[str], column: Column) -> bool:
    """Tell whether a column has a name such as school, site code or userid."""
    words = [word for word in column.words if word not in NUMBERINGS]
    return len(words) == 1 and words[0].removesuffix("id") in names


def _numbers_its_runs(column: Column) -> bool:
    """Tell whether a column runs like 1, 1, 1, 2, 2, 3, as numbered groups do."""
    steps = np.diff(column.values.dropna())
    changes = steps[steps != 0]
    counts_up = len(changes) < 2 * np.sum(changes == 1) <= len(steps)
    return bool(counts_up and len(changes) + 1 == column.values.nunique())
