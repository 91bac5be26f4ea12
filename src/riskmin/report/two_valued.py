"""The analysis of a two-valued target: logistic regression against a constant."""

import warnings
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

import riskmin as rm
from riskmin.inputs.arrays import Indices, Matrix, Vector
from riskmin.inputs.data import check_data
from riskmin.linear.result import Fit
from riskmin.numerics.design import Design
from riskmin.progress import progress
from riskmin.report.analysis import Analysis
from riskmin.report.calibration import Group, calibrate
from riskmin.report.comparison import Comparison, difference
from riskmin.report.intervals import Coefficients, without_intervals
from riskmin.report.limits import MIN_ROWS_PER_CLASS
from riskmin.report.repeats import find_origins
from riskmin.report.resampling import inner_folds, learning_curve_at, outer_folds
from riskmin.validation.curve import Curve

GRID_SIZE = 12


@dataclass(frozen=True, eq=False, kw_only=True)
class TwoValuedAnalysis(Analysis):
    """An ``Analysis`` of a target coded 0 and 1.

    Attributes
    ----------
    separated : bool
        Whether a plane separates the classes. Then ``"logistic"`` is the penalised
        fit, and there is no ``"logistic_cv"`` beside it.
    separating : ndarray of int
        The columns on which, taken alone, the classes do not overlap.
    separated_folds : int
        The number of folds in which the penalised fit stood in for the plain one.
    outcomes : ndarray of shape (n,)
        The target.
    probabilities : dict of str to ndarray of shape (n,)
        Each row's probability of 1 from the fit that held it out, by model.
    """

    separated: bool
    separating: Indices
    separated_folds: int
    outcomes: Vector
    probabilities: dict[str, Vector]

    @property
    def calibration(self) -> list[Group]:
        """The headline model's held-out rows, grouped by their probability."""
        return calibrate(self.probabilities[self.headline.model], self.outcomes)

    @property
    def miscalibrated(self) -> bool:
        """Whether some group's frequency is clearly not its probability."""
        return any(group.excess > 0 for group in self.calibration)

    def mistakes_gap(self, model: str) -> Comparison:
        """Compare a model's share of wrong labels with the constant's."""
        errors = self.errors["zero_one"]
        return difference(errors[model], errors["constant"])


def analyze_two_valued(X: Matrix, y: Vector) -> TwoValuedAnalysis:
    """Test plain and penalised fits on held-out rows, then fit to all the rows."""
    plain = _unpenalised(X, y)
    origins = find_origins(X)
    if (
        np.bincount(y[np.unique(origins)].astype(np.intp), minlength=2).min()
        < MIN_ROWS_PER_CLASS
    ):
        origins = np.arange(len(y))  # or some training rows would lack a class
    folds = outer_folds(X, origins, y)
    losses: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    probabilities: dict[str, Vector] = defaultdict(lambda: np.empty(len(y)))
    lams, separated_folds = [], 0
    for train, test in progress(folds, "Testing models"):
        seen, held_out = (X[train], y[train]), X[test]
        curve = _choose_penalty(*seen, origins[train])
        lams.append(curve.best_lam)
        fit = _unpenalised(*seen) if plain else None
        separated_folds += fit is None
        share = y[train].mean()
        scores = {
            "constant": np.full(len(test), np.log(share / (1 - share))),
            "logistic": (fit or curve.fit).linear_predictor(held_out),
        }
        if plain:
            scores["logistic_cv"] = curve.fit.linear_predictor(held_out)
        for model, score in scores.items():
            probabilities[model][test] = rm.losses.sigmoid(score)
            losses["log"][model].append(rm.losses.log((2 * y[test] - 1) * score).mean())
            losses["zero_one"][model].append(np.mean((score > 0) != y[test]))

    curve = _choose_penalty(X, y, origins)
    if plain and plain.stderr is not None:
        fits, penalised = {"logistic": plain, "logistic_cv": curve.fit}, "logistic_cv"
        normal = np.full(X.shape[1], np.inf)
        coefficients = Coefficients(plain.coef, plain.stderr, normal)
    else:
        fits, penalised = {"logistic": curve.fit}, "logistic"
        coefficients = without_intervals(curve.fit.coef)
    design = Design(check_data(X, y), standardize=True)
    return TwoValuedAnalysis(
        fits=fits,
        errors={
            measure: {model: np.array(values) for model, values in by_model.items()}
            for measure, by_model in losses.items()
        },
        measures=dict.fromkeys(fits, "log"),
        coefficients=coefficients,
        spreads=design.scale,
        undetermined=design.dependence.involved,
        curves={penalised: curve},
        paths={},
        learning=learning_curve_at(
            lams, rm.logistic, X, y, folds=folds, loss=rm.losses.log, stratify=True
        ),
        origins=origins,
        separated=plain is None,
        separating=_separating(X[y == 0], X[y == 1]),
        separated_folds=separated_folds,
        outcomes=y,
        probabilities=dict(probabilities),
    )


def _unpenalised(X: Matrix, y: Vector) -> Fit | None:
    try:
        return rm.logistic(X, y)
    except rm.SeparationError:
        return None


def _separating(a: Matrix, b: Matrix) -> Indices:
    apart = (a.max(axis=0) <= b.min(axis=0)) | (b.max(axis=0) <= a.min(axis=0))
    return np.flatnonzero(apart)


def _choose_penalty(X: Matrix, y: Vector, origins: Indices) -> Curve[Fit]:
    """Search from a λ that flattens standardised weights to one that barely acts."""
    lams = np.geomspace(10 * len(y), 0.01, GRID_SIZE)
    folds = inner_folds(X, origins, y)
    with warnings.catch_warnings(action="ignore", category=rm.NarrowGridWarning):
        return rm.logistic_cv(X, y, lams, folds=folds, standardize=True)
