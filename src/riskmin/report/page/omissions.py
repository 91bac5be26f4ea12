"""Findings on what was left out, where that could change the answer."""

import re

import numpy as np

from riskmin.report.analysis import left_out
from riskmin.report.analysis.columnwise import never_turn
from riskmin.report.analysis.results import Analysis
from riskmin.report.limits import FEW_VALUES, MIN_ROWS
from riskmin.report.names import tidy
from riskmin.report.page import wording as w
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Identity, Marked, Nesting, Prepared, Unused
from riskmin.report.table.roles import IDENTIFIERS, ROW_NUMBERS

# Beyond this many names, a list of columns is no longer an option to type.
MAX_TYPED = 12
MAX_OF_A_KIND = 5
LIMIT = re.compile(r"^[<>≤≥]|\d\+$")


def omissions(analysis: Analysis, data: Prepared) -> list[Finding | None]:
    """List the columns and rows whose absence the reader must know of."""
    return [
        *map(_identity, data.identities[:MAX_OF_A_KIND]),
        *map(_nesting, data.nestings[:MAX_OF_A_KIND]),
        _related_columns(analysis, data),
        *_related_roles(analysis, data),
        *(_marked(each, data) for each in data.marked[:MAX_OF_A_KIND]),
        *_likely_codes(analysis, data)[:MAX_OF_A_KIND],
        _different_rows(data),
    ]


def _identity(identity: Identity) -> Finding:
    name, parts = w.quoted(identity.term.name), []
    addends = [(weight, w.quoted(other)) for other, weight in identity.weights.items()]
    addends += [(identity.constant, "")] if identity.constant else []
    for weight, other in sorted(addends, key=lambda addend: addend[0] < 0):
        size = w.exact(float(f"{abs(weight):.6g}"))
        product = size if not other else other if size == "1" else f"{size} × {other}"
        parts += ["−" if weight < 0 else "+", product]
    n = len(identity.weights)
    return Finding(
        "dependent",
        f"{name} = {' '.join(parts).removeprefix('+ ')}.",
        f"That holds in every row used, so {name} adds nothing and was left out. The "
        f"{'weight' if n == 1 else 'weights'} of {w.names(list(identity.weights))} "
        f"{w.verb(n, 'include')} its effect.",
    )


def _nesting(nesting: Nesting) -> Finding:
    coarse, fine = w.quoted(nesting.coarse), w.quoted(nesting.fine)
    return Finding(
        "dependent",
        f"{coarse} follows from {fine}.",
        f"It has one value at each level of {fine}, so it adds nothing and was left "
        f"out. The weights of {fine} include its effect. To see that effect instead, "
        f"with each level counted once, use {w.option('--group', [nesting.fine])}.",
    )


def _related_columns(analysis: Analysis, data: Prepared) -> Finding | None:
    Y = analysis.kind.columns(analysis.y)
    related = left_out.related_columns(data, analysis.X, Y, analysis.structure)
    if not related:
        return None
    names, n = [each.name for each in related], len(related)
    reasons = {each.name: each.reason for each in data.columns_left_out}
    evidence = " ".join(f"{w.quoted(name)}: {reasons[name]}." for name in names[:3])
    if any(reasons[name] != ROW_NUMBERS for name in names):
        them = "it" if n == 1 else "them"
        evidence += f" Without {them}, the other weights can be wrong, even in sign."
    elif all(_is_sorted_by_target(each, analysis) for each in related):
        evidence += " So the rows were numbered in the order of the target."
        related = []
    else:
        evidence += (
            " So it measures something after all, or the table is sorted, or the "
            "target changed as it was collected."
        )
    if usable := [e.name for e in related if e.usable and e.values.count() >= MIN_ROWS]:
        evidence += f" To fit {w.names(usable)} too, use {_features(data, usable)}."
    return Finding(
        "column_left_out",
        f"{w.names(names)} {w.verb(n, 'were')} left out, but {w.verb(n, 'are')} "
        f"related to {w.quoted(data.target)}.",
        evidence,
    )


def _is_sorted_by_target(numbering: Unused, analysis: Analysis) -> bool:
    order = np.argsort(numbering.values.to_numpy())
    return bool(never_turn(analysis.y[order, np.newaxis])[0])


def _features(data: Prepared, more: list[str]) -> str:
    wanted = [*data.features, *more]
    return w.option("--features", wanted) if len(wanted) <= MAX_TYPED else "--features"


def _related_roles(analysis: Analysis, data: Prepared) -> list[Finding]:
    Y, findings = analysis.kind.columns(analysis.y), []
    reasons = {each.name: each.reason for each in data.columns_left_out}
    for role in left_out.related_roles(data, Y, analysis.structure):
        name = role.column.name
        evidence = (
            f"It serves only to {'order' if role.is_time else 'group'} the rows, so it "
            "is neither tested nor given an effect."
        )
        if role.is_time:
            evidence += " A series that merely wanders also differs from time to time."
        if role.column.usable and reasons[name] != IDENTIFIERS:
            how = _features(data, [name])
            evidence += f" If it is a measurement or a treatment, fit it with {how}."
        elif role.is_time:
            evidence += " To fit it, add it as numbers, such as an age or an hour."
        claim = (
            f"{w.quoted(name)} was left out, but accounts for about "
            f"{w.percent(round(min(role.share, 0.99), 2))} of the variation in "
            f"{w.quoted(data.target)}."
        )
        findings.append(Finding("column_left_out", claim, evidence))
    return findings


def _likely_codes(analysis: Analysis, data: Prepared) -> list[Finding]:
    Y, findings = analysis.kind.columns(analysis.y), []
    suspects = left_out.likely_codes(data, analysis.X, Y, analysis.structure)
    for name in dict.fromkeys(each.column for each in suspects):
        values = [each.value for each in suspects if each.column == name]
        cells = data.y.astype(float) if name == data.target else data.X[name]
        rows, k = list(cells.index[cells.isin(values)]), len(values)
        findings.append(
            Finding(
                "possible_code",
                f"In {w.quoted(name)}, {w.listed(list(map(w.exact, values)))} may "
                f"{'be a code' if k == 1 else 'be codes'} for a gap.",
                f"The {w.count(len(rows), 'row')} with {'it' if k == 1 else 'them'} "
                f"({w.rows(rows, 3)}) stand out from the others, but could be real and "
                "were kept. A code that is fitted as a number distorts the weights, "
                "and can pass for a curve. To leave these rows out, use "
                f"{missing_flags(data, name, values)}.",
            )
        )
    return findings


def missing_flags(data: Prepared, column: str, values: list[float]) -> str:
    """Write the options that make these values gaps in one column.

    They replace the search in that column, so they repeat the codes already found.
    """
    found = (each for each in data.marked if each.are_codes and each.column == column)
    codes = dict.fromkeys([*values, *(code for each in found for code in each.marks)])
    return " ".join(w.option("--missing", [f"{column}={tidy(code)}"]) for code in codes)


def _marked(marked: Marked, data: Prepared) -> Finding:
    marks = [w.quoted(m) if isinstance(m, str) else w.exact(m) for m in marked.marks]
    n, column = len(marked.rows), w.quoted(marked.column)
    evidence = f"So {w.rows(marked.rows)} {w.verb(n, 'were')} left out."
    values = data.X.get(marked.column)
    if marked.are_codes or (values is not None and values.nunique() <= FEW_VALUES):
        how = w.option("--missing", [f"{marked.column}=none"])
        evidence += f" If these are real values, use {how}."
    elif any(LIMIT.search(str(mark)) for mark in marked.marks):
        evidence += " The findings hold only for values within the limit."
    return Finding(
        "gap_code" if marked.are_codes else "gap_mark",
        f"In {column}, {w.listed(marks, 3)} {w.verb(len(marks), 'were')} read as a "
        f"gap, in {w.count(n, 'row')}.",
        evidence,
    )


def _different_rows(data: Prepared) -> Finding | None:
    if not (differences := left_out.differences(data)):
        return None
    facts = [
        f"{w.quoted(each.name)} holds in {w.percent(each.left_out)} of them, against "
        f"{w.percent(each.used)} of the rows used"
        if each.is_share
        else f"{w.quoted(each.name)} averages {w.number(each.left_out)} in them, "
        f"against {w.number(each.used)} in the rows used"
        for each in differences[:3]
    ]
    return Finding(
        "rows_left_out",
        f"The {len(data.lost_y):,} rows left out for gaps differ from the rest.",
        f"{'; '.join(facts)}. The findings may not hold for rows like them.",
    )
