"""The report's tables, with every cell already written out."""

import math

import numpy as np

from riskmin.report.analysis.comparison import Comparison
from riskmin.report.analysis.noise import LOSS_MODELS, Laws
from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.page.effects import Effect
from riskmin.report.table.prepared import Prepared
from riskmin.tables import Table

VERDICTS = {"lower": "better", "higher": "worse", "tie": "tie"}


def tabulate(
    analysis: Analysis, data: Prepared, effects: list[Effect]
) -> dict[str, list[Table]]:
    """Make every table of a report, grouped by the section that shows it."""
    return {
        "errors": [_errors(analysis, measure) for measure in analysis.kind.measures],
        "likelihood": [_likelihood(analysis.laws)] if analysis.laws else [],
        "effects": _effects(effects),
        "fits": _fits(analysis, data),
    }


def _errors(analysis: Analysis, measure: str) -> Table:
    errors, is_share = analysis.trial.errors[measure], measure == "zero_one"
    rows = []
    for model in ["constant", *analysis.models]:
        mean, change = errors[model].mean(), analysis.trial.change(measure, model)
        cells = _compared(change, scale=100) if model != "constant" else ["", "", ""]
        size = w.number(100 * mean) if is_share else w.number(mean, 4)
        rows.append([w.heading(model), size, *cells])
    if is_share:
        title = "Held-out rows whose likeliest label is the wrong one"
        return Table(
            title, ["Model", "Wrong, %", "Change", "95% interval", "Verdict"], rows
        )
    title = f"Held-out {w.MEASURES[measure]}, and its change from the constant's"
    return Table(title, ["Model", "Mean", "Change, %", "95% interval", "Verdict"], rows)


def _likelihood(laws: Laws) -> Table:
    rows = []
    for model in LOSS_MODELS:
        cells = _compared(laws.behind(model)) if model != laws.ranking[0] else [""] * 3
        label = f"{w.heading(model)} ({w.LAWS[model]} noise)"
        rows.append([label, w.number(-laws.errors[model].mean(), 4), *cells])
    header = ["Model", "Mean", "Behind by", "95% interval", "Verdict"]
    return Table("Held-out log-likelihood per row; higher is better", header, rows)


def _compared(change: Comparison, scale: float = 1) -> list[str]:
    ends = w.span(scale * change.low, scale * change.high, 2)
    return [w.number(scale * change.estimate), ends, VERDICTS[change.verdict]]


def _effects(effects: list[Effect]) -> list[Table]:
    """Make one table for each thing that changes: the target, or a pair of classes."""
    rows: dict[str, list[list[str]]] = {}
    for each in effects:
        clear = w.MISSING if math.isnan(each.low) else "yes" if each.clear else "no"
        cells = [each.term.name, each.amount, each.size, each.interval, clear]
        rows.setdefault(each.outcome, []).append(cells)
    header = ["Column", "Step", "Effect", "95% interval", "Clear"]
    return [Table(f"Effects on {what}", header, rows[what]) for what in rows]


def _fits(analysis: Analysis, data: Prepared) -> list[Table]:
    """List the weights, with a column for each model or else for each class."""
    terms = ["(intercept)", *data.X.columns]

    def table(title: str, columns: dict[str, np.ndarray]) -> Table:
        cells = [[w.number(value, 4) for value in each] for each in columns.values()]
        return Table(title, ["Column", *columns], list(zip(terms, *cells, strict=True)))

    weights = {}
    for model in analysis.models:
        intercept = np.asarray(analysis.fits.models[model].intercept)[..., np.newaxis]
        weights[w.heading(model)] = np.hstack([intercept, analysis.coef(model)])
    if len(data.labels) <= 2:
        return [
            table("Every model, fitted to all rows, per unit of each column", weights)
        ]
    return [
        table(
            f"{model}: each class's weights", dict(zip(data.labels, each, strict=True))
        )
        for model, each in weights.items()
    ]
