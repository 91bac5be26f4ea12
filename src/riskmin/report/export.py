"""A report's results as plain data, for JSON."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from riskmin.report.analysis.comparison import Comparison
from riskmin.report.analysis.results import Analysis
from riskmin.report.page.effects import by_importance
from riskmin.report.page.render import Page
from riskmin.report.table.prepared import Prepared

RATIOS = {"logistic": "odds_ratio", "poisson": "rate_ratio"}


def export(page: Page) -> dict[str, Any]:
    """Gather the results. A number that is undefined or infinite becomes ``None``."""
    analysis, data = page.analysis, page.data
    structure, trial = analysis.structure, analysis.trial
    groups, series = structure.grouping, structure.series
    clear = [each for each in by_importance(analysis, page.effects) if each.clear]
    results = {
        "target": data.target,
        "kind": analysis.kind.name,
        "rows_read": data.rows_read,
        "rows_used": len(data.y),
        "columns_used": list(data.X.columns),
        "rows_left_out": [vars(each) for each in data.rows_left_out],
        "columns_left_out": [vars(each) for each in data.columns_left_out],
        "categories": [vars(each) for each in data.categories],
        "rows_repeated": len(structure.repeats),
        "group": groups
        and {
            "column": groups.name,
            "count": groups.count,
            "correlation": structure.likeness,
        },
        "time": series
        and {"column": series.timeline.name, "correlation": series.correlation},
        "notes": data.notes,
        "signal": analysis.relation.found,
        "p_value": analysis.relation.p_value,
        "findings": [asdict(finding) for finding in page.findings],
        "clear_columns": list(dict.fromkeys(each.term.name for each in clear)),
        "effects": _effects(analysis, data),
        "folds": len(trial.folds),
        "baseline": {"held_out": _held_out(analysis, "constant")},
        "best_model": analysis.best,
        "models": {model: _model(analysis, data, model) for model in analysis.models},
        "learning_curve": {
            "rows": trial.learning.sizes,
            "train": trial.learning.train,
            "test": trial.learning.test,
            "last_doubling": _comparison(trial.doubling),
            "headroom": analysis.headroom,
        },
    }
    if data.labels:
        results |= {"classes": data.labels, "separated": analysis.separated}
        results["calibration"] = {
            "model": analysis.best,
            "miscalibrated": analysis.miscalibrated,
            "groups": [asdict(group) for group in analysis.calibration],
        }
    if len(data.labels) == 2:
        results["positive_class"] = data.labels[1]
    return {key: _plain(value) for key, value in results.items()}


def _effects(analysis: Analysis, data: Prepared) -> list[dict[str, Any]]:
    shown, labels = analysis.shown, data.labels
    pairs = analysis.kind.pairs(analysis.y)
    contrasts = [{"class": labels[k], "against": labels[b]} for k, b in pairs] or [{}]
    return [
        {
            "column": name,
            **contrast,
            "model": analysis.lead,
            "weight": w,
            "interval": ends,
        }
        for contrast, *row in zip(
            contrasts, shown.estimate, shown.intervals, strict=True
        )
        for name, w, ends in zip(data.X.columns, *row, strict=True)
    ]


def _model(analysis: Analysis, data: Prepared, model: str) -> dict[str, Any]:
    def by_column(values: Any) -> dict[str, Any]:
        return dict(zip(data.X.columns, values, strict=True))

    fit, coef = analysis.fits.models[model], analysis.coef(model)
    measure = analysis.kind.models[model].measure
    change = analysis.trial.change(measure, model)
    results = {
        "intercept": fit.intercept,
        "coef": by_column(coef.T),
        "lam": fit.lam or None,
        "held_out": _held_out(analysis, model),
        "against_baseline": {"measure": measure, **_comparison(change)},
    }
    if model in analysis.effects and coef.ndim == 1:
        results["interval"] = by_column(analysis.effects[model].intervals[0])
    if model in RATIOS:
        with np.errstate(over="ignore"):
            results[RATIOS[model]] = by_column(np.exp(coef))
    return results


def _held_out(analysis: Analysis, model: str) -> dict[str, float]:
    errors = dict(analysis.trial.errors)
    if analysis.laws:
        errors["negative_log_likelihood"] = analysis.laws.errors
    return {name: each[model].mean() for name, each in errors.items() if model in each}


def _comparison(change: Comparison) -> dict[str, Any]:
    return {**asdict(change), "verdict": change.verdict}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
