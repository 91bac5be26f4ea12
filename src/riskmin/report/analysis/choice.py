"""Choosing the model whose weights are quoted, and the one that predicts."""

import numpy as np

from riskmin.inputs.arrays import Vector
from riskmin.report.analysis.fitting import Fits
from riskmin.report.analysis.kinds import Kind, comes_near_zero, skew
from riskmin.report.analysis.noise import is_heavily_tied
from riskmin.report.analysis.trial import Trial

# A plainer model is preferred unless another's error is lower by this share.
WORTH_A_CHANGE = 0.01
# One ruined fold makes an interval so wide that it calls any gap a tie. So a model
# wins a tie only if its own error is at most this share higher.
CLOSE = 0.1
# With less skew, whole numbers look like a rating. A count of mean 9 has 1/3.
MIN_SKEW = 0.3


def lead_model(kind: Kind, y: Vector, fits: Fits, trial: Trial) -> str:
    """Name the plain model whose weights the findings quote.

    For a target that comes near zero, that is Poisson if it is clearly better. It also
    wins a close tie if the counts are small and skewed as a Poisson law is, and any
    lead at all if a line would go below zero in the table's own rows.
    """
    if "poisson" not in kind.models or "poisson" in fits.stood_in:
        return kind.plain
    change = trial.change("squared", "poisson", kind.plain)
    small = is_heavily_tied(y) and y.min() == 0 and skew(y) > MIN_SKEW
    impossible = (trial.predictions[kind.plain] < 0).any()
    suits = comes_near_zero(y) and (
        change.verdict == "lower"
        or (impossible and change.estimate < 0)
        or (small and change.verdict == "tie" and change.estimate < CLOSE)
    )
    return "poisson" if suits else kind.plain


def best_model(
    kind: Kind, models: list[str], trial: Trial, lead: str, measure: str, *, tied: bool
) -> str:
    """Name the model for new rows: the plainest of those with about the least error."""
    rivals = [lead]
    for name in models:
        suits = kind.models[name].measure == measure
        wins = trial.change(measure, name, lead).verdict == "lower"
        far_ahead = trial.change(measure, lead, name).estimate > CLOSE
        # A line can predict a negative count, and Poisson a vast one, so neither takes
        # over for a slight gain. A fit of the median would make a sparse count all 0.
        if name != "poisson":
            wins |= far_ahead or (suits and lead != "poisson")
        if wins and (suits or not tied):
            rivals.append(name)
    errors = np.array([trial.errors[measure][name].mean() for name in rivals])
    return rivals[np.argmax(errors <= (1 + WORTH_A_CHANGE) * errors.min())]
