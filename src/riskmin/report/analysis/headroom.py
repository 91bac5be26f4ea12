"""How much of a model's error is for want of rows."""

import numpy as np

from riskmin.report.analysis.columnwise import unit_columns
from riskmin.report.analysis.inference import Inference
from riskmin.report.analysis.kinds import MEASURES
from riskmin.report.analysis.past import Series
from riskmin.report.analysis.series import persistence
from riskmin.report.analysis.trial import Trial

# If this share of a plain fit's error is for want of rows, it could hide a relation.
ROOM_TO_HIDE = 0.05
# Beyond this share of the error, a count of weights is no guide to their cost.
ROUGH_COST = 0.25


def headroom(
    found: Inference, trial: Trial, measure: str, lead: str, best: str
) -> float | None:
    """Return the share of the best model's error that unlimited rows would remove.

    A plain fit's training error lies as far below that limit as its held-out error
    lies above, so the limit is their geometric mean. Both are measured on the same
    rows, which makes their ratio far surer than either. It says nothing if the rows
    are so few that a relation could be hiding.
    """
    errors = trial.errors[measure]
    if found.structure.series:
        return _cost_of_weights(found, found.structure.series, errors[best].mean())
    name = "least_absolute" if measure == "absolute" else lead
    model, error = found.kind.models[name], MEASURES[measure].error
    on_train, on_test = [], []
    for (train, test), fits in zip(trial.folds, trial.fits, strict=True):
        by_row = error(trial.y, model.predict(fits.models[name], trial.X))
        on_train.append(by_row[train].mean())
        on_test.append(by_row[test])
    held_out = np.concatenate(on_test).mean()
    if not (errors[best].any() and held_out):
        return 0.0
    share = np.sqrt(np.mean(on_train) / held_out)
    if not found.relation.found and share < 1 - ROOM_TO_HIDE:
        return None
    limit = share * errors[name].mean()
    return float(np.clip(1 - limit / errors[best].mean(), 0, 1))


def _cost_of_weights(found: Inference, series: Series, error: float) -> float | None:
    """Count what the weights cost, since a series' past and future are other rows.

    Each costs 1/n of the squared error, or 1/2n in log loss. If its column and the
    noise persist by ρ₁ and ρ₂, that is multiplied by (1 + ρ₁ρ₂)/(1 − ρ₁ρ₂). Noise
    that wanders without limit has no such answer.
    """
    if len(series.carries) != 1 or series.wanders:
        return None
    columns = np.hsplit(unit_columns(found.X), found.X.shape[1])
    both = series.correlation * np.array(
        [1, *(persistence(c, series.previous) for c in columns)]
    )
    cost = np.sum((1 + both) / (1 - both)) / len(found.y)
    if found.kind.classes:
        cost *= (found.kind.classes - 1) / 2 / error
    return float(cost) if 0 < cost < ROUGH_COST else None
