"""The analysis of a numeric target: three losses, two penalties and a constant."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

import riskmin as rm
from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.inputs.data import check_data
from riskmin.linear.result import Fit
from riskmin.losses import HUBER_DELTA, Gaussian, HuberNoise, Laplace, Noise
from riskmin.numerics.design import Design
from riskmin.progress import progress
from riskmin.report.analysis import Analysis
from riskmin.report.comparison import Comparison, skewed_difference
from riskmin.report.intervals import sandwich
from riskmin.report.repeats import find_origins
from riskmin.report.resampling import inner_folds, learning_curve_at, outer_folds
from riskmin.validation.curve import Curve

# In upper quartiles of the residuals' sizes: 9 standard deviations of a Gaussian.
OUTLYING = 8
LOSS_MODELS = ("least_squares", "least_absolute", "huber")
MEASURES = {
    "least_squares": "squared",
    "ridge": "squared",
    "lasso": "squared",
    "least_absolute": "absolute",
    "huber": "absolute",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class NumericAnalysis(Analysis):
    """An ``Analysis`` that also compares three laws of noise.

    Attributes
    ----------
    residuals : dict of str to ndarray of shape (n,)
        Each row's residual from the fit that held it out, by model.
    noises : dict of str to Noise
        The law that each loss assumes. Empty if a fit leaves no residual to measure,
        and ``errors`` then has no ``"negative_log_likelihood"``.
    exact : bool
        Whether least squares passes through every row, with rows to spare.
    rank : int
        The number of independent columns.
    """

    residuals: dict[str, Vector]
    noises: dict[str, Noise]
    exact: bool
    rank: int

    @property
    def outliers(self) -> Indices:
        """The few rows, if any, that make up most of the squared error; worst first."""
        distances = np.abs(self.residuals["least_absolute"])
        far = np.flatnonzero(distances > OUTLYING * np.quantile(distances, 0.75))
        few = len(far) <= len(distances) / 10
        dominant = np.sum(distances[far] ** 2) > np.sum(distances**2) / 2
        return far[np.argsort(-distances[far])] if few and dominant else far[:0]

    def likelihood_gap(self, model: str, reference: str) -> Comparison:
        """Compare two models' held-out negative log-likelihoods, per row."""
        errors = self.errors["negative_log_likelihood"]
        return skewed_difference(errors[model], errors[reference])


def analyze_numeric(X: Matrix, y: Vector) -> NumericAnalysis:
    """Test every model on held-out rows, then fit each to all the rows."""
    origins = find_origins(X)
    folds = outer_folds(X, origins)
    losses: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    residuals = {model: np.empty(len(y)) for model in MEASURES}
    design = Design(check_data(X, y), standardize=True)
    dependence = design.dependence
    rank, sizes = len(dependence.keep), np.abs(design.mean[:-1]) + design.scale

    lams = []
    for train, test in progress(folds, "Testing models"):
        seen, held_out = (X[train], y[train]), (X[test], y[test])
        fits, curves = _fit_all(*seen, origins[train])
        lams.append(curves["ridge"].best_lam)
        # Each measure has its own best constant. Against the mean, any fit of the
        # median would seem to find something in skewed noise.
        losses["squared"]["constant"].append(np.mean((y[test] - y[train].mean()) ** 2))
        losses["absolute"]["constant"].append(
            np.abs(y[test] - np.median(y[train])).mean()
        )
        for model, fit in fits.items():
            r = residuals[model][test] = _residuals(fit, *held_out, sizes)
            losses["squared"][model].append(rm.losses.squared(r).mean())
            losses["absolute"][model].append(rm.losses.absolute(r).mean())
        for model, noise in _noises(fits, *seen, sizes, rank).items():
            surprise = -noise.log_density(residuals[model][test]).mean()
            losses["negative_log_likelihood"][model].append(surprise)

    fits, curves = _fit_all(X, y, origins)
    noises = _noises(fits, X, y, sizes, rank)
    if not noises or len(losses["negative_log_likelihood"]["huber"]) < len(folds):
        noises = {}
        losses.pop("negative_log_likelihood", None)
    plain = fits["least_squares"]
    leftover = _residuals(plain, X, y, sizes)
    return NumericAnalysis(
        fits=fits,
        errors={
            measure: {model: np.array(values) for model, values in by_model.items()}
            for measure, by_model in losses.items()
        },
        measures=MEASURES,
        coefficients=sandwich(plain, X, y),
        spreads=design.scale,
        undetermined=dependence.involved,
        curves=curves,
        paths={
            "ridge": rm.ridge_path(X, y, curves["ridge"].lams, standardize=True),
            "lasso": rm.lasso_path(X, y, curves["lasso"].lams, standardize=True),
        },
        learning=learning_curve_at(
            lams, rm.ridge, X, y, folds=folds, loss=rm.losses.squared
        ),
        origins=origins,
        residuals=residuals,
        noises=noises,
        exact=rank + 1 < len(y) and not leftover.any(),
        rank=rank,
    )


def _fit_all(
    X: Matrix, y: Vector, origins: Indices
) -> tuple[dict[str, Fit], dict[str, Curve[Fit]]]:
    """Scale, choose λ and fit, with no sight of any row but these."""
    folds = inner_folds(X, origins)
    curves = {
        "ridge": rm.ridge_cv(X, y, folds=folds, standardize=True),
        "lasso": rm.lasso_cv(X, y, folds=folds, standardize=True),
    }
    fits = {
        "least_squares": rm.least_squares(X, y),
        "least_absolute": rm.least_absolute(X, y),
        "huber": rm.huber(X, y),
    }
    return fits | {model: curve.fit for model, curve in curves.items()}, curves


def _residuals(fit: Fit, X: Matrix, y: Vector, sizes: Vector) -> Vector:
    """Return y − f(x), with rounding errors set to 0 so that exact fits tie."""
    r = y - fit.predict(X)
    rounding = 1e-13 * (sizes @ np.abs(fit.coef) + abs(fit.intercept))
    return np.where(np.abs(r) > rounding, r, 0.0)


def _noises(
    fits: dict[str, Fit], X: Matrix, y: Vector, sizes: Vector, rank: int
) -> dict[str, Noise]:
    """Give each law its likeliest scale, discounting the rows that the fit used up."""
    spare = len(y) - rank - 1
    r = {model: np.abs(_residuals(fits[model], X, y, sizes)) for model in LOSS_MODELS}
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
