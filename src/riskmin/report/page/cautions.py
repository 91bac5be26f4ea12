"""Findings about the table itself, which change how the rest should be read."""

import numpy as np

import riskmin as rm
from riskmin.report import limits
from riskmin.report.analysis import oddities
from riskmin.report.analysis.inference import quiet_fits
from riskmin.report.analysis.intervals import MIN_EVENTS_PER_WEIGHT
from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.page.effects import usable_step
from riskmin.report.page.leaking import LEAK
from riskmin.report.page.omissions import missing_flags
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared

# So few different whole numbers may be the codes of classes.
MAX_CODES = 10
MAX_FAR_FINDINGS = 5


def cautions(analysis: Analysis, data: Prepared) -> list[Finding | None]:
    """List what is odd about the fit, about single columns and about rows."""
    return [
        _no_plain_fit(analysis, data),
        _pure_levels(analysis, data),
        _too_few_for_intervals(analysis),
        _near_copies(analysis, data),
        *_far_values(analysis, data),
        _outliers(analysis, data),
        _repeats(analysis, data),
        _coded_classes(data),
    ]


def _no_plain_fit(analysis: Analysis, data: Prepared) -> Finding | None:
    n, d = data.X.shape
    if analysis.too_wide and not data.labels:
        return Finding(
            "too_wide",
            "There are too many columns for a fit without a penalty.",
            f"With {w.count(d, 'weight')} and {w.count(n, 'row')}, least squares, L1 "
            "and Huber pass through every row, whatever the target. Rely on ridge and "
            "the lasso. Their weights have no intervals.",
        )
    if not analysis.separated:
        return None
    lam = w.number(analysis.fits.models[analysis.kind.plain].lam or 0)
    if not analysis.only_penalised and (infinite := _infinite(analysis, data)):
        return Finding(
            "separation",
            f"{'Some effects of' if len(data.labels) > 2 else 'The effect of'} "
            f"{w.names(infinite, 3)} cannot be given as a number.",
            f"For some values of {'it' if len(infinite) == 1 else 'these'}, a class "
            "never occurs. That is called separation, and makes the best weight "
            "infinite. The other effects come from the remaining rows, and are "
            f"unharmed. Predictions use a penalty, at λ = {lam}.",
        )
    apart = oddities.separating(analysis.kind, analysis.X, analysis.y)
    culprit = "a weighted sum of the columns"
    if apart.size:
        each = "each of " if apart.size > 1 else ""
        culprit = each + w.names(list(data.X.columns[apart]), 3)
    return Finding(
        "separation",
        "There is separation, so the fit is penalised.",
        f"Past some value of {culprit}, a class never occurs, and the plain fit's "
        "weights would grow without limit. A penalty chosen by cross-validation "
        f"(λ = {lam}) holds them back, and such weights have no intervals. Few rows "
        "for the number of columns can cause this by chance. So can a column that is "
        f"{LEAK}.",
    )


def _infinite(analysis: Analysis, data: Prepared) -> list[str]:
    return list(data.X.columns[analysis.effects[analysis.lead].infinite])


def _pure_levels(analysis: Analysis, data: Prepared) -> Finding | None:
    pure = np.flatnonzero(analysis.effects[analysis.lead].pure[0])
    if not pure.size or len(data.labels) > 2 or analysis.separated:
        return None
    facts = []
    for j in pure[:3]:
        term, column = data.terms[j], analysis.X[:, j]
        sides = {value: data.y[column == value] for value in np.unique(column)[::-1]}
        value = min(sides, key=lambda each: sides[each].nunique())
        level = term.name if value else f"{term.column} = {term.reference}"
        if term.level is None:
            level = f"{term.column} = {w.exact(value)}"
        rows, outcome = sides[value], sides[value].mode().iloc[0]
        facts.append(
            f"{w.quoted(level)} has {w.count(len(rows), 'row')}, "
            f"{'with' if len(rows) == 1 else 'all with'} "
            + w.quoted(f"{data.target} = {outcome if data.labels else 0}")
        )
    return Finding(
        "pure_level",
        f"No number can be given for {w.names([data.terms[j].name for j in pure], 3)}.",
        f"{'; '.join(facts)}. The best weight for such a level is infinite. The other "
        "weights are unharmed.",
    )


def _too_few_for_intervals(analysis: Analysis) -> Finding | None:
    too_few = analysis.effects[analysis.lead].too_few
    if not too_few.any():
        return None
    which = "intervals" if too_few.all() else "some classes' intervals"
    rarest = np.bincount(analysis.y.astype(int)).min()
    return Finding(
        "too_few_rows",
        f"There are too few rows for {which}.",
        f"The rarest class has {w.count(rarest, 'row')}, for "
        f"{w.count(too_few.shape[1], 'weight')}. With under "
        f"{MIN_EVENTS_PER_WEIGHT} rows to a weight, the estimates overshoot and their "
        "intervals miss. Choose fewer columns with --features.",
    )


def _near_copies(analysis: Analysis, data: Prepared) -> Finding | None:
    if not (names := oddities.near_copies(data, analysis.X)):
        return None
    evidence = (
        f"The other columns explain over {w.percent(oddities.NEARLY_DEPENDENT)} of "
        f"the variation in {'it' if len(names) == 1 else 'each'}. Predictions are "
        "unharmed, but the table can hardly say whose effect is whose, so these "
        "weights are unsure or have no interval."
    )
    relation = analysis.relation
    alone = [j for j in relation.alone if data.terms[j].column in names]
    if alone and relation.found:
        strongest = w.quoted(data.terms[alone[0]].name)
        evidence += f" Taken alone, {strongest} is clearly related to the target."
    claim = f"{w.names(names)} move together."
    if len(names) == 1:
        claim = f"{w.names(names)} nearly follows from the other columns."
    return Finding("dependent", claim, evidence)


def _effect_without(analysis: Analysis, data: Prepared, far: oddities.FarValues) -> str:
    """Say what least squares makes of the column without its far values."""
    plain = analysis.lead == "least_squares" and analysis.structure.is_plain
    X, y = (np.delete(each, far.rows, axis=0) for each in (analysis.X, analysis.y))
    if not plain or len(y) <= X.shape[1] + 1:
        return ""
    with quiet_fits():
        weight = rm.least_squares(X, y).coef[far.column]
    step = usable_step(X[:, far.column])
    return (
        f" In the other rows, {w.quoted(data.terms[far.column].name)} higher by "
        f"{w.exact(step)} goes with a change of {w.number(step * weight)}."
    )


def _far_values(analysis: Analysis, data: Prepared) -> list[Finding]:
    findings = []
    for far in analysis.far_values[:MAX_FAR_FINDINGS]:
        cells, n = data.X.iloc[far.rows, far.column], len(far.rows)
        values = sorted(set(cells))
        flags = missing_flags(data, str(cells.name), values)
        findings.append(
            Finding(
                "far_value",
                f"{'One value' if n == 1 else w.count(n, 'value')} of "
                f"{w.quoted(cells.name)} {w.verb(n, 'lie')} far from the rest.",
                f"{w.capital(w.rows(list(cells.index)))} {w.verb(n, 'have')} "
                f"{w.listed([w.exact(value) for value in values])}, while the others "
                f"run from {w.span(far.low, far.high)}. Nothing was removed. Such a "
                "value pulls its column's weight in every model here."
                f"{_effect_without(analysis, data, far)} Correct a mistake in the "
                f"table. For a code that means no value, use {flags}.",
            )
        )
    return findings


def _outliers(analysis: Analysis, data: Prepared) -> Finding | None:
    if not (n := analysis.outliers.size):
        return None
    squares, rows = analysis.misses**2, analysis.trial.tested[analysis.outliers]
    values = data.y.iloc[rows]
    evidence = (
        f"{w.capital(w.rows(list(values.index)))} {w.verb(n, 'make')} up "
        f"{w.percent(squares[analysis.outliers].sum() / squares.sum())} of the "
        "held-out squared error. Nothing was removed for this reason. Look for "
        "mistakes in the table: such rows sway least squares, ridge and the lasso most."
    )
    if values.nunique() == 1 < n:
        evidence += (
            f" In each, {w.quoted(data.target)} is {w.exact(values.iloc[0])}. If that "
            f"means no value, use {missing_flags(data, data.target, [values.iloc[0]])}."
        )
    claim = f"{w.count(n, 'row')} {w.verb(n, 'lie')} far from the rest."
    return Finding("outliers", claim, evidence)


def _repeats(analysis: Analysis, data: Prepared) -> Finding | None:
    structure = analysis.structure
    rows = structure.repeats
    if structure.counts_rows or structure.grouping or structure.series:
        return None
    copy, origin = map(w.printable, data.y.index[[rows[0], structure.origins[rows[0]]]])
    return Finding(
        "repeats",
        f"{w.count(len(rows), 'row')} {w.verb(len(rows), 'repeat')} an earlier row.",
        f"Row {copy} matches row {origin} in every column used to predict. Such rows "
        "were kept. They count as one in the test and the intervals, and are held out "
        "together so that none helps to predict its twin.",
    )


def _coded_classes(data: Prepared) -> Finding | None:
    if data.labels:
        return None
    counts = data.y.value_counts().sort_index()
    values = counts.index.to_numpy()
    if (
        (values != values.round()).any()
        or len(values) > MAX_CODES
        or counts.min() < limits.MIN_ROWS_PER_CLASS
    ):
        return None
    return Finding(
        "coded_classes",
        f"{w.quoted(data.target)} was fitted as a number.",
        f"It takes only the values {w.listed(list(map(w.exact, values)), MAX_CODES)}. "
        "If these name classes, rather than count or rate something, use --classes.",
    )
