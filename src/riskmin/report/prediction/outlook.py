"""Predictions for rows that have no order in time, with conformal intervals."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from riskmin.inputs.arrays import Array, Indices, Mask, Matrix, Vector
from riskmin.report.analysis.comparison import LEVEL
from riskmin.report.analysis.misses import fit_spread
from riskmin.report.analysis.results import Analysis
from riskmin.report.analysis.within import column_offsets, fit_level
from riskmin.report.names import quote
from riskmin.report.table.new_places import Places
from riskmin.report.table.prepared import Grouping
from riskmin.uncertainty import conformal_margin

# So many groups show well enough what a new one may be like.
AMPLE_GROUPS = 50


@dataclass(frozen=True, eq=False)
class Outlook:
    """What is expected of some new rows.

    Attributes
    ----------
    guesses : ndarray of shape (m,) or (m, classes)
        Numbers, or the probabilities of classes.
    ends : ndarray of shape (2, m), or None
        For numbers, the ends of the 95% intervals.
    remarks : dict of str to ndarray of shape (m,)
        Each note, and the rows that it is for.
    """

    guesses: Array
    ends: Matrix | None = None
    remarks: dict[str, Mask] = field(default_factory=dict)


def best_guesses(analysis: Analysis, X: Matrix) -> Array:
    """Return the best model's numbers, or its log probabilities."""
    best = analysis.best
    return analysis.kind.models[best].predict(analysis.fits.models[best], X)


def for_any_row(analysis: Analysis, X: Matrix) -> Outlook:
    """Predict rows like the table's own."""
    guesses, trial = best_guesses(analysis, X), analysis.trial
    if analysis.kind.classes:
        return Outlook(np.exp(guesses))
    held_out = trial.y[trial.tested], trial.predictions[analysis.best]
    groups = analysis.structure.grouping
    few = (
        groups.labels[trial.tested] if groups and groups.count < AMPLE_GROUPS else None
    )
    return _around(guesses, _margins(analysis, *held_out, guesses, few))


def within_groups(
    analysis: Analysis, groups: Grouping, X: Matrix, places: Places
) -> Outlook:
    """Give a row the level of its group; or, for a new one, the groups' average."""
    model, trial = analysis.kind.models[analysis.best], analysis.trial
    offsets = column_offsets(groups, analysis.X)
    fitted, own = best_guesses(analysis, trial.X), places.groups(groups)

    def as_if_in(g: int, X: Matrix) -> Array:
        rows = groups.labels == g
        level = fit_level(model, fitted[rows], analysis.y[rows])
        guesses = level(best_guesses(analysis, X - offsets[g]))
        return np.exp(guesses) if analysis.kind.classes else guesses

    guesses, is_new = best_guesses(analysis, X), own < 0
    for g in np.unique(own[~is_new]):
        guesses[own == g] = as_if_in(g, X[own == g])
    some = range(0, groups.count, groups.count // AMPLE_GROUPS + 1)
    in_each = np.array([as_if_in(g, X[is_new]) for g in some])
    guesses[is_new] = in_each.mean(axis=0)
    remarks = {new_group(groups.name): is_new}
    if analysis.kind.classes:
        return Outlook(guesses, remarks=remarks)

    y, labels = analysis.y[trial.tested], groups.labels[trial.tested]
    held_out = trial.predictions[analysis.best].copy()
    for g in np.unique(labels):
        mine = labels == g
        held_out[mine] = fit_level(model, held_out[mine], y[mine])(held_out[mine])
    # A level flatters the rows that it was fitted to, and misleads others as much.
    size = max(len(y) / len(np.unique(labels)), 1.5)
    margins = (
        _margins(analysis, y, held_out, guesses) * ((size + 1) / (size - 1)) ** 0.5
    )
    between = in_each.std(axis=0, ddof=1) * reach_among(len(some))
    margins[is_new] = np.hypot(margins[is_new], between)
    return _around(guesses, margins, remarks)


def new_group(name: str) -> str:
    """Word the note for a row whose group has no level of its own."""
    return f"no level is known for its {quote(name)}, so this is for an average one"


def reach_among(count: int) -> float:
    """Say within how many standard deviations of so many values the next will lie."""
    return float(stdtrit(count - 1, (1 + LEVEL) / 2) * (1 + 1 / count) ** 0.5)


def _margins(
    analysis: Analysis,
    y: Vector,
    held_out: Vector,
    guesses: Vector,
    few_groups: Indices | None = None,
) -> Vector:
    """Return the distance within which each new row falls."""
    spread = fit_spread(y, held_out, poisson=analysis.best == "poisson")
    misses = (y - held_out) / spread(held_out)
    margin = conformal_margin(np.abs(misses), LEVEL)
    if few_groups is not None:
        margin = max(margin, _margin_of_a_new_group(misses, few_groups))
    return margin * spread(guesses)


def _margin_of_a_new_group(misses: Vector, labels: Indices) -> float:
    """Give the groups' levels Student's t: a few cannot show a 95% quantile."""
    levels = pd.Series(misses).groupby(labels).median()
    between = stdtrit(len(levels) - 1, (1 + LEVEL) / 2) * np.mean(levels**2) ** 0.5
    inside = conformal_margin(np.abs(misses - levels[labels].to_numpy()), LEVEL)
    return float(np.hypot(between, inside))


def _around(
    guesses: Vector, margins: Vector, remarks: dict[str, Mask] | None = None
) -> Outlook:
    unbounded = {"too few rows were held out to bound the interval": np.isinf(margins)}
    ends = np.array([guesses - margins, guesses + margins])
    return Outlook(guesses, ends, (remarks or {}) | unbounded)
