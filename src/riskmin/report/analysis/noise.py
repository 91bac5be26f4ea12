"""Which law of noise, and so which loss, makes the held-out rows most likely."""

from dataclasses import dataclass

import numpy as np

from riskmin.inputs.arrays import Vector
from riskmin.losses import HUBER_DELTA, Gaussian, HuberNoise, Laplace, Noise
from riskmin.report.analysis.comparison import Comparison, skewed_difference
from riskmin.report.analysis.fitting import Fits
from riskmin.report.analysis.trial import Trial, without_rounding

LOSS_MODELS = ("least_squares", "least_absolute", "huber")
# If two rows share a value this often, no density describes the target.
OFTEN_TIED = 0.05


@dataclass(frozen=True, eq=False)
class Laws:
    """The laws that the three losses assume.

    Attributes
    ----------
    noises : dict of str to Noise
        Each model's law, scaled to all the rows.
    errors : dict of str to ndarray of shape (folds,)
        Each model's mean held-out negative log-likelihood, by fold.
    """

    noises: dict[str, Noise]
    errors: dict[str, Vector]

    @property
    def ranking(self) -> list[str]:
        """The models, the likeliest first."""
        return sorted(LOSS_MODELS, key=lambda model: self.errors[model].mean())

    def behind(self, model: str) -> Comparison:
        """Compare a model with the likeliest, per row."""
        return skewed_difference(self.errors[model], self.errors[self.ranking[0]])


def is_heavily_tied(y: Vector) -> bool:
    """Tell whether many rows share their value of the target."""
    counts = np.unique(y, return_counts=True)[1]
    return bool(counts @ (counts - 1) > OFTEN_TIED * len(y) * (len(y) - 1))


def compare_laws(fits: Fits, trial: Trial, rank: int) -> Laws | None:
    """Compare the laws, unless some fit leaves no residual to measure."""
    X, y = trial.X, trial.y
    sizes = np.abs(X).mean(axis=0)

    def residuals(fits: Fits) -> dict[str, Vector]:
        chosen = {name: fits.models[name] for name in LOSS_MODELS}
        return {
            name: y - without_rounding(X @ fit.coef + fit.intercept, y, fit, sizes)
            for name, fit in chosen.items()
        }

    errors: dict[str, list[float]] = {name: [] for name in LOSS_MODELS}
    for (train, test), fold_fits in zip(trial.folds, trial.fits, strict=True):
        r = residuals(fold_fits)
        if not (noises := _noises({name: r[name][train] for name in r}, rank)):
            return None
        for name, noise in noises.items():
            errors[name].append(-noise.log_density(r[name][test]).mean())
    noises = _noises(residuals(fits), rank)
    return Laws(noises, {k: np.array(v) for k, v in errors.items()}) if noises else None


def _noises(residuals: dict[str, Vector], rank: int) -> dict[str, Noise]:
    """Give each law its likeliest scale, discounting the rows that the fit used up."""
    r = {model: np.abs(each) for model, each in residuals.items()}
    spare = len(r["huber"]) - rank - 1
    if spare < 1 or not all(each.any() for each in r.values()):
        return {}
    return {
        "least_squares": Gaussian(np.sqrt(np.sum(r["least_squares"] ** 2) / spare)),
        "least_absolute": Laplace(r["least_absolute"].sum() / spare),
        "huber": HuberNoise(_huber_scale(r["huber"], spare)),
    }


def _huber_scale(distances: Vector, spare: int) -> float:
    """Solve the likelihood equation Σ uρ′(u) = spare, where u = distance/scale.

    The fitter's own scale is a median, which is zero if half the rows lie on the fit.
    """
    scale = HUBER_DELTA * distances.sum() / spare
    for _ in range(30):  # each step at least halves the error in log(scale)
        capped = np.minimum(distances, HUBER_DELTA * scale)
        scale = np.sqrt(distances @ capped / spare)
    return float(scale)
