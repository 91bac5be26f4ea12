"""Findings on how the rows depend on one another, and what was done about it."""

import numpy as np

from riskmin.inputs.arrays import Mask
from riskmin.report.analysis.columnwise import unit_columns
from riskmin.report.analysis.results import Analysis
from riskmin.report.analysis.series import persistence
from riskmin.report.analysis.structure import steady_within
from riskmin.report.limits import MIN_GROUPS
from riskmin.report.page import wording as w
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared

SPLITS = {
    "forward": "each fold was predicted from earlier rows alone",
    "stretches": "whole stretches of time were held out",
    "groups": "whole groups were held out",
}


def dependence(analysis: Analysis, data: Prepared) -> list[Finding | None]:
    """Name the groups, the order in time and the seasons."""
    return [
        _splits(analysis, data),
        _groups(analysis, data),
        _series(analysis, data),
        _seasons(analysis, data),
    ]


def untested(analysis: Analysis, data: Prepared) -> list[str]:
    """Name the columns that cannot be told from the groups' own intercepts."""
    return _columns_where(analysis.structure.absorbed(analysis.X), data)


def _columns_where(steady: Mask, data: Prepared) -> list[str]:
    varying = {data.terms[j].column for j in np.flatnonzero(~steady)}
    return [name for name in data.features if name not in varying]


def why_untested(names: list[str], within: str = "group") -> str:
    """Explain that to the reader."""
    return (
        f"{w.names(names)} never {w.verb(len(names), 'change')} within a {within}, and "
        "so could not be tested."
    )


def _groups(analysis: Analysis, data: Prepared) -> Finding | None:
    structure = analysis.structure
    if not (groups := structure.grouping):
        return None
    between = _columns_where(structure.between(analysis.X), data)
    if between:
        n = len(between)
        treatment = (
            f"{w.names(between)} never {w.verb(n, 'change')} within a group, so for "
            f"{'it' if n == 1 else 'them'} each group counts once."
        )
        if n < len(data.features):
            treatment += " For the other columns, rows are compared within a group."
    elif structure.has_intercepts:
        few = groups.count < MIN_GROUPS
        treatment = (
            f"{'With so few' if few else 'Since a column changes only with the date'}, "
            "the test and the effects compare rows within a group, and say nothing of "
            "differences between groups."
        )
    else:
        treatment = (
            f"So the test and the intervals count {w.count(groups.count, 'group')}, "
            f"not {w.count(len(analysis.y), 'row')}."
        )
    for other in structure.groupings[1:]:
        treatment += (
            f" The rows also come in {other.count:,} groups by {w.quoted(other.name)}, "
            + (
                "each of which has its own intercept."
                if other in structure.blocks
                else "which the test and the intervals allow for too."
            )
        )
    if steady := untested(analysis, data):
        treatment += f" {why_untested(steady)}"
    if groups.name in data.features and not groups.certain:
        treatment += (
            f" {w.quoted(groups.name)} is also fitted as a number. If it only names "
            f"the groups, use {w.option('--group', [groups.name])}."
        )
    if analysis.trial.scheme == "groups":
        is_within = analysis.within is groups and not between
        where = "within one" if is_within else "for a new one"
        treatment += f" Whole groups were held out: the errors are those {where}."
    if structure.trend:
        treatment += (
            f" The groups drift together along {w.quoted(structure.trend.name)}, so a "
            "trend is allowed for, unless you use --time none."
        )
    return Finding(
        "groups",
        f"The rows come in {groups.count:,} groups, by {w.quoted(groups.name)}.",
        f"Within a group, residuals have a correlation of {structure.likeness:.2f}. "
        f"{treatment} If the rows are independent, use --group none.",
    )


def _splits(analysis: Analysis, data: Prepared) -> Finding | None:
    if not (splits := analysis.structure.splits):
        return None
    first = max(splits, key=lambda each: each.within * each.overall < 0)
    name, target = w.quoted(data.terms[first.column].name), w.quoted(data.target)
    groups = f"within the groups of {w.quoted(first.grouping.name)}"
    inner = analysis.shown.intervals[:, first.column].prod(axis=1)
    if not (inner > 0).any():
        claim = f"{name} goes with {target} between groups, but not clearly {groups}."
    elif first.within * first.overall < 0:
        claim = f"{name} goes with {target} one way {groups}, the other way overall."
    else:
        more = "more" if abs(first.within) > abs(first.overall) else "less"
        claim = f"{name} matters {more} {groups} than it does overall."
    evidence = ""
    if not data.labels:
        evidence = (
            f"Its least-squares slope is {w.number(first.within)} within groups, and "
            f"{w.number(first.overall)} if the groups are ignored. "
        )
    if others := [data.terms[e.column].name for e in splits if e is not first]:
        evidence += f"The two slopes also differ for {w.names(others)}. "
    evidence += (
        "The effect given here is the one within groups, since the other is mixed with "
        "whatever else sets the groups apart."
    )
    return Finding("within_groups", claim, evidence)


def _series(analysis: Analysis, data: Prepared) -> Finding | None:
    if not (series := analysis.structure.series):
        return None
    name = series.timeline.name
    order = f"by {w.quoted(name)}" if name else "in the order of the table"
    values = unit_columns(analysis.kind.columns(analysis.y))
    own, left = (
        f"{each:z.2f}".replace("-", "−")
        for each in (persistence(values, series.previous), series.correlation)
    )
    rows = "each series" if series.key.any() else "all rows"
    evidence = (
        f"With {rows} in that order, the target has a correlation of {own} with its "
        f"value in the row before, and the residuals have {left}."
    )
    if any(series.carries) or series.gain:
        evidence += (
            " Series that wander look related by chance, so the test and the effects "
            "use only what each row adds to its past."
        )
    if lags := [data.terms[j].name for j in series.lags]:
        evidence += (
            f" {w.names(lags)} {w.verb(len(lags), 'hold')} the target's own past."
        )
    steady = _columns_where(steady_within(series.key, analysis.X), data)
    if steady and series.wanders and not analysis.structure.grouping:
        evidence += (
            f" There are {series.key.max() + 1:,} series, each at its own level. "
            f"{why_untested(steady, 'series')}"
        )
    if series.swell:
        evidence += (
            f" The noise {'grows' if series.swell > 0 else 'shrinks'} with time, so "
            "each row is measured against the noise of its own time."
        )
    if series.bends:
        evidence += (
            " A curve in time, which the target and a column share, is allowed for."
        )
    elif series.controls(analysis.X).size:
        evidence += (
            " A trend is allowed for, so that no column takes the credit for it."
        )
    if split := SPLITS.get(analysis.trial.scheme):
        evidence += f" For the errors, {split}."
    evidence += " If the order means nothing, use --time none."
    return Finding("time", f"The rows form a series in time, {order}.", evidence)


def _seasons(analysis: Analysis, data: Prepared) -> Finding | None:
    if not (seasons := analysis.structure.seasons):
        return None
    time = w.quoted(seasons[0].time)
    if periods := [season.period for season in seasons if season.period]:
        every = w.listed([f"every {period}" for period in periods])
        claim = f"A season that repeats {every} is allowed for, along {time}."
        evidence = (
            "The target or a column shows signs of it. Any two series with the same "
            "season are correlated, so the test and the effects use only how each row "
            "differs from its season."
        )
        if own := [data.terms[j].column for each in seasons for j in each.calendar]:
            evidence += (
                f" Only {w.names(list(dict.fromkeys(own)))} may take credit for it, "
                "and a weight shows no more than a part."
            )
    else:
        claim = f"The groups rise and fall together along {time}."
        evidence = "So the test and the effects compare rows of the same date."
    return Finding(
        "season", claim, f"{evidence} If the dates mean nothing, use --time none."
    )
