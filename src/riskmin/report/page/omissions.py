"""Findings on what was left out, where that could change the answer."""

from riskmin.report.analysis import left_out
from riskmin.report.analysis.results import Analysis
from riskmin.report.limits import MIN_ROWS
from riskmin.report.page import wording as w
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Identity, Marked, Prepared
from riskmin.report.table.roles import ROW_NUMBERS

# Beyond this many names, a list of columns is no longer an option to type.
MAX_TYPED = 12
MAX_OF_A_KIND = 5


def omissions(analysis: Analysis, data: Prepared) -> list[Finding | None]:
    """List the columns and rows whose absence the reader must know of."""
    return [
        *map(_identity, data.identities[:MAX_OF_A_KIND]),
        _related_columns(analysis, data),
        *map(_marked, data.marked[:MAX_OF_A_KIND]),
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


def _related_columns(analysis: Analysis, data: Prepared) -> Finding | None:
    Y = analysis.kind.columns(analysis.y)
    related = left_out.related_columns(data, analysis.X, Y, analysis.structure)
    if not related:
        return None
    names, n = [each.name for each in related], len(related)
    reasons = {each.name: each.reason for each in data.columns_left_out}
    evidence = " ".join(f"{w.quoted(name)}: {reasons[name]}." for name in names[:3])
    if all(reasons[name] == ROW_NUMBERS for name in names):
        evidence += (
            " So the table is sorted, or the target changed as it was collected."
        )
        related = []
    else:
        them = "it" if n == 1 else "them"
        evidence += f" Without {them}, the other weights can be wrong, even in sign."
    usable = [e.name for e in related if e.usable and e.values.count() >= MIN_ROWS]
    if usable:
        wanted = [*data.features, *usable]
        how = (
            w.option("--features", wanted) if len(wanted) <= MAX_TYPED else "--features"
        )
        evidence += f" To fit {w.names(usable)} too, use {how}."
    return Finding(
        "column_left_out",
        f"{w.names(names)} {w.verb(n, 'were')} left out, but {w.verb(n, 'are')} "
        f"related to {w.quoted(data.target)}.",
        evidence,
    )


def _marked(marked: Marked) -> Finding:
    marks = [w.quoted(m) if isinstance(m, str) else w.exact(m) for m in marked.marks]
    n, column = len(marked.rows), w.quoted(marked.column)
    evidence = f"So {w.rows(marked.rows)} {w.verb(n, 'were')} left out."
    if marked.are_codes:
        evidence += " If these are real values, use --missing none."
    elif any(str(mark)[0] in "<>≤≥" for mark in marked.marks):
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
