"""The one analysis, for every kind of target, and what follows from its numbers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Mask, Matrix, Vector
from riskmin.inputs.data import check_data
from riskmin.numerics.design import Design
from riskmin.report.analysis.calibration import Group, calibrate
from riskmin.report.analysis.columnwise import unit_columns
from riskmin.report.analysis.fitting import Fits, fit_all
from riskmin.report.analysis.inference import Inference, infer, quiet_fits
from riskmin.report.analysis.intervals import Effects
from riskmin.report.analysis.kinds import MEASURES, Family
from riskmin.report.analysis.misfit import Misfit, find_misfit
from riskmin.report.analysis.noise import Laws, compare_laws, is_heavily_tied
from riskmin.report.analysis.oddities import FarValues, far_values
from riskmin.report.analysis.past import Series
from riskmin.report.analysis.resampling import inner_folds
from riskmin.report.analysis.series import persistence
from riskmin.report.analysis.trial import Trial, run_trial, without_rounding
from riskmin.report.table.prepared import Prepared

# In upper quartiles of the residuals' sizes: 9 standard deviations of a Gaussian.
OUTLYING = 8
# A plainer model is preferred unless another's error is lower by this share.
WORTH_A_CHANGE = 0.01
# With less skew, whole numbers look like a rating. A count of mean 9 has 1/3.
MIN_SKEW = 0.3
# If this share of a plain fit's error is for want of rows, it could hide a relation.
ROOM_TO_HIDE = 0.05
# Beyond this share of the error, a count of weights is no guide to their cost.
ROUGH_COST = 0.25


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis(Inference):
    """The numbers behind a report.

    Attributes
    ----------
    fits : Fits
        Each model, fitted to all rows.
    trial : Trial
        How each did on rows held out.
    """

    fits: Fits
    trial: Trial

    @property
    def separated(self) -> bool:
        """Whether a plane separates the classes, so that there is no plain fit."""
        return self.kind.plain in self.fits.stood_in

    @property
    def only_penalised(self) -> bool:
        """Whether separation is so complete that no effect has a plain estimate."""
        estimates = self.effects[self.kind.plain].estimate
        return self.separated and bool(np.isnan(estimates).all())

    @property
    def models(self) -> list[str]:
        """The models to report. A penalised fit that stands in is not listed twice."""
        return [self.kind.plain] if self.separated else list(self.kind.models)

    @cached_property
    def rank(self) -> int:
        """The number of independent columns."""
        return len(Design(check_data(self.X, self.y)).dependence.keep)

    @cached_property
    def spreads(self) -> Vector:
        """The standard deviation of each column."""
        return np.asarray(self.X.std(axis=0))

    @property
    def too_wide(self) -> bool:
        """Whether a plain fit can pass through every row, whatever the target."""
        return self.rank + 1 >= len(self.y)

    @cached_property
    def exact(self) -> bool:
        """Whether least squares passes through every row, with rows to spare."""
        if self.kind.classes or self.too_wide:
            return False
        fit, sizes = self.fits.models["least_squares"], np.abs(self.X).mean(axis=0)
        fitted = without_rounding(fit.predict(self.X), self.y, fit, sizes)
        return bool((fitted == self.y).all())

    @cached_property
    def tied(self) -> bool:
        """Whether the target is a number of which many rows share their value."""
        return not self.kind.classes and is_heavily_tied(self.y)

    @cached_property
    def laws(self) -> Laws | None:
        """The comparison of three continuous laws of noise, where it makes sense."""
        if self.kind.classes or self.tied or self.lead == "poisson":
            return None
        return compare_laws(self.X, self.y, self.fits, self.trial, self.rank)

    @cached_property
    def lead(self) -> str:
        """The plain model whose weights the findings quote.

        For counts that come near zero, that is Poisson if it is clearly better. It
        also wins a tie, if they are small and skewed as a Poisson law is.
        """
        y = self.y
        if "poisson" not in self.kind.models or "poisson" in self.fits.stood_in:
            return self.kind.plain
        verdict = self.trial.change("squared", "poisson", "least_squares").verdict
        skew = np.mean(((y - y.mean()) / y.std()) ** 3)
        small = self.tied and y.min() == 0 and skew > MIN_SKEW
        suits = (verdict == "lower" and 3 * y.min() < y.mean()) or (
            small and verdict == "tie"
        )
        return "poisson" if suits else self.kind.plain

    @property
    def family(self) -> Family:
        """The lead model's family."""
        family = self.kind.models[self.lead].family
        assert family is not None
        return family

    @property
    def measure(self) -> str:
        """The measure that chooses the best model. Outliers would rule a square."""
        wild = self.outliers.size and not self.tied and self.lead != "poisson"
        return "absolute" if wild else self.kind.measures[0]

    @cached_property
    def best(self) -> str:
        """The model for new rows: the plainest of those with about the least error."""
        errors, rivals = self.trial.errors[self.measure], [self.lead]
        for name in self.models:
            suits = self.kind.models[name].measure == self.measure
            wins = self.trial.change(self.measure, name, self.lead).verdict == "lower"
            # A line can predict a negative count, so it must clearly beat Poisson. A
            # fit of the median would predict 0 for every row of a sparse count.
            if (suits and self.lead != "poisson") or (
                wins and (suits or not self.tied)
            ):
                rivals.append(name)
        enough = (1 + WORTH_A_CHANGE) * min(errors[name].mean() for name in rivals)
        return next(name for name in rivals if errors[name].mean() <= enough)

    @cached_property
    def shown(self) -> Effects:
        """The lead model's effects, or a penalised fit's weights where it has none."""
        effects = self.effects[self.lead]
        blank = np.isnan(effects.estimate).all(axis=1, keepdims=True)
        if not blank.any() or not (self.kind.classes or self.too_wide):
            return effects
        tuned = self.best if self.best in self.fits.curves else self.kind.penalised
        coef = self.fits.models[tuned].coef
        if coef.ndim == 2:
            coef = np.array(
                [coef[k] - coef[base] for k, base in self.kind.pairs(self.y)]
            )
        return replace(effects, estimate=np.where(blank, coef, effects.estimate))

    @property
    def clear(self) -> Mask:
        """Which weights stand clear of zero; none unless there is a relation."""
        return self.shown.clear & self.relation.found

    def coef(self, model: str) -> Array:
        """Return a model's weights, with NaN where the true one is infinite."""
        coef = self.fits.models[model].coef
        if model in self.effects and model not in self.fits.stood_in and coef.ndim == 1:
            return np.where(self.effects[model].pure[0], np.nan, coef)
        return coef

    def residuals(self, model: str) -> Vector:
        """Return the held-out residuals of a numeric target, in the order tested."""
        return self.y[self.trial.tested] - self.trial.predictions[model]

    def spread_at(self, model: str, predictions: Vector) -> Vector:
        """Return the size of the noise at each prediction, up to a factor."""
        if model != "poisson":
            return np.ones(len(predictions))
        # Even at a mean near 0, a count misses by a whole 1 when it misses.
        return np.sqrt(1 + predictions)

    @cached_property
    def misses(self) -> Vector:
        """Each tested row's distance from a fit that outliers do not pull much."""
        model = "poisson" if self.lead == "poisson" else "least_absolute"
        spread = self.spread_at(model, self.trial.predictions[model])
        return np.abs(self.residuals(model)) / spread

    @cached_property
    def outliers(self) -> Indices:
        """The few rows, if any, that make up most of the squared error; worst first.

        They are positions among the rows tested. The ends of a curve are no outliers.
        """
        if self.kind.classes or self.misfit:
            return np.arange(0)
        distances = self.misses
        usual = np.quantile(distances, 0.75)
        if self.tied:
            usual = max(usual, np.median(np.diff(np.unique(self.y))))
        far = np.flatnonzero(distances > OUTLYING * usual)
        # Counts have long tails by nature, so there only a very few rows stand apart.
        counted = self.tied or self.lead == "poisson"
        few = len(far) <= (
            max(3, len(distances) / 200) if counted else len(distances) / 10
        )
        dominant = np.sum(distances[far] ** 2) > np.sum(distances**2) / 2
        return far[np.argsort(-distances[far])] if few and dominant else far[:0]

    @cached_property
    def far_values(self) -> list[FarValues]:
        """The values of each column that stand apart from its others."""
        return far_values(self.X)

    @cached_property
    def misfit(self) -> Misfit:
        """The curves and the product that the lead model's residuals follow."""
        if not self.relation.found or self.exact or self.only_penalised:
            return Misfit()
        fit, found = self.fits.models[self.lead], Misfit()
        scores: Matrix = np.atleast_2d(fit.linear_predictor(self.X).T)
        if self.kind.classes > 2:
            scores = np.array(
                [scores[k] - scores[b] for k, b in self.kind.pairs(self.y)]
            )
        usual = np.ones(len(self.y), dtype=bool)
        for far in self.far_values:  # a typing error off the line is no curve
            usual[far.rows] = False
        for (rows, y), f in zip(self.kind.contrasts(self.y), scores, strict=True):
            task = self.X, y, self.family.mean(f), rows & usual
            found |= find_misfit(self.family, *task, self.structure)
        return found

    @property
    def forecasts(self) -> tuple[Vector, Vector]:
        """The best model's held-out probabilities of an event, and whether it happened.

        With two classes the event is the second. With more, it is being right.
        """
        logs, y = self.trial.predictions[self.best], self.y[self.trial.tested]
        event = logs.argmax(axis=1) if self.kind.classes > 2 else np.ones(len(y), int)
        return np.exp(logs[np.arange(len(y)), event]), 1.0 * (y == event)

    @cached_property
    def calibration(self) -> list[Group]:
        """The held-out rows, grouped by their probability."""
        return calibrate(*self.forecasts)

    @property
    def miscalibrated(self) -> bool:
        """Whether some group's frequency is clearly not its probability."""
        return any(group.excess > 0 for group in self.calibration)

    @cached_property
    def headroom(self) -> float | None:
        """The share of the best model's error that unlimited rows would remove.

        A plain fit's training error lies as far below that limit as its held-out error
        lies above, so the limit is their geometric mean. Both are measured on the same
        rows, which makes their ratio far surer than either. It says nothing if the fit
        passes through its rows, or if they are so few that a relation could be hiding.
        """
        if self.rank + 1 >= self.trial.learning.sizes[-1]:
            return None
        if self.structure.series:
            return self._headroom_of(self.structure.series)
        name = "least_absolute" if self.measure == "absolute" else self.lead
        model, error = self.kind.models[name], MEASURES[self.measure].error
        errors, on_train, on_test = self.trial.errors[self.measure], [], []
        for (train, test), fits in zip(self.trial.folds, self.trial.fits, strict=True):
            by_row = error(self.y, model.predict(fits.models[name], self.X))
            on_train.append(by_row[train].mean())
            on_test.append(by_row[test])
        held_out = np.concatenate(on_test).mean()
        if not (errors[self.best].any() and held_out):
            return 0.0
        share = np.sqrt(np.mean(on_train) / held_out)
        if not self.relation.found and share < 1 - ROOM_TO_HIDE:
            return None
        limit = share * errors[name].mean()
        return float(np.clip(1 - limit / errors[self.best].mean(), 0, 1))

    def _headroom_of(self, series: Series) -> float | None:
        """Count what the weights cost, since a series' past and future are other rows.

        Each costs 1/n of the squared error, or 1/2n in log loss. If its column and the
        noise persist by ρ₁ and ρ₂, that is multiplied by (1 + ρ₁ρ₂)/(1 − ρ₁ρ₂). Noise
        that wanders without limit has no such answer.
        """
        if len(series.carries) != 1 or series.wanders:
            return None
        columns = np.hsplit(unit_columns(self.X), self.X.shape[1])
        both = series.correlation * np.array(
            [1, *(persistence(c, series.previous) for c in columns)]
        )
        cost = np.sum((1 + both) / (1 - both)) / len(self.y)
        if self.kind.classes:
            cost *= (
                (self.kind.classes - 1) / 2 / self.trial.errors["log"][self.best].mean()
            )
        return float(cost) if 0 < cost < ROUGH_COST else None


def analyze_table(data: Prepared) -> Analysis:
    """Test for a relation, try every model on held-out rows, and fit each to all."""
    found = infer(data)
    task = found.kind, found.X, found.y
    with quiet_fits():
        folds = inner_folds(*task, found.structure, np.arange(len(found.y)))
        trial = run_trial(*task, found.structure)
        return Analysis(**vars(found), fits=fit_all(*task, folds), trial=trial)
