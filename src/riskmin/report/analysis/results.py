"""The one analysis, for every kind of target, and what follows from its numbers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from riskmin.inputs.arrays import Array, Indices, Mask, Matrix, Vector
from riskmin.inputs.data import check_data
from riskmin.numerics.design import Design
from riskmin.report.analysis.calibration import Group, calibrate
from riskmin.report.analysis.choice import best_model, lead_model
from riskmin.report.analysis.fitting import Fits, fit_all
from riskmin.report.analysis.headroom import headroom
from riskmin.report.analysis.inference import Inference, infer, quiet_fits
from riskmin.report.analysis.intervals import Effects
from riskmin.report.analysis.kinds import Family
from riskmin.report.analysis.misfit import Misfit, find_misfit
from riskmin.report.analysis.misses import find_outliers, fit_spread
from riskmin.report.analysis.noise import Laws, compare_laws, is_heavily_tied
from riskmin.report.analysis.oddities import FarValues, far_values
from riskmin.report.analysis.resampling import inner_folds
from riskmin.report.analysis.trial import Trial, run_trial, without_rounding
from riskmin.report.analysis.within import as_compared, compared_within
from riskmin.report.limits import MIN_DATES
from riskmin.report.table.prepared import Grouping, Prepared, Timeline


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis(Inference):
    """The numbers behind a report.

    Attributes
    ----------
    fits : Fits
        Each model, fitted to all rows.
    trial : Trial
        How each did on rows held out.
    timelines : tuple of Timeline
        The orders in time that the rows may have.
    columns : tuple of str
        The table's column from which each column of X comes.
    """

    fits: Fits
    trial: Trial
    timelines: tuple[Timeline, ...]
    columns: tuple[str, ...]

    @cached_property
    def followed(self) -> Timeline | None:
        """The times along which new rows are forecast, if any.

        They are those of a series, a trend or a season; or a fitted time along which
        the target curves, so that a line would soon leave it.
        """
        names = {season.time for season in self.structure.seasons}
        curved = {self.columns[j] for j in self.misfit.curved}
        others = (
            each
            for each in self.timelines
            if each.name in names or (curved & {*each.columns} and not each.guessed)
        )
        timeline = self.structure.timeline or next(others, None)
        return timeline if timeline and timeline.ranks.max() + 1 >= MIN_DATES else None

    @property
    def within(self) -> Grouping | None:
        """The groups, if any, within which the models compare rows."""
        return compared_within(self.structure)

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
        fit, X, y = self.fits.models["least_squares"], self.trial.X, self.trial.y
        fitted = without_rounding(fit.predict(X), y, fit, np.abs(X).mean(axis=0))
        return bool((fitted == y).all())

    @cached_property
    def tied(self) -> bool:
        """Whether the target is a number of which many rows share their value."""
        return not self.kind.classes and is_heavily_tied(self.y)

    @cached_property
    def laws(self) -> Laws | None:
        """The comparison of three continuous laws of noise, where it makes sense."""
        if self.kind.classes or self.tied or self.lead == "poisson":
            return None
        return compare_laws(self.fits, self.trial, self.rank)

    @cached_property
    def lead(self) -> str:
        """The plain model whose weights the findings quote."""
        return lead_model(self.kind, self.y, self.fits, self.trial)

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
        """The model for new rows."""
        return best_model(
            self.kind, self.models, self.trial, self.lead, self.measure, tied=self.tied
        )

    @property
    def penalised(self) -> Mask:
        """Which contrasts have no plain weights, and so show a penalised fit's."""
        blank = np.isnan(self.effects[self.lead].estimate).all(axis=1)
        return np.asarray(blank & bool(self.kind.classes or self.too_wide))

    @cached_property
    def shown(self) -> Effects:
        """The lead model's effects, or a penalised fit's weights where it has none."""
        effects, blank = self.effects[self.lead], self.penalised[:, np.newaxis]
        if not blank.any():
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
        return self.trial.y[self.trial.tested] - self.trial.predictions[model]

    @cached_property
    def misses(self) -> Vector:
        """Each tested row's distance from a fit that outliers do not pull much."""
        if self.lead != "poisson":
            return np.abs(self.residuals("least_absolute"))
        guesses = self.trial.predictions["poisson"]
        spread = fit_spread(self.trial.y[self.trial.tested], guesses, poisson=True)
        return np.abs(self.residuals("poisson")) / spread(guesses)

    @cached_property
    def outliers(self) -> Indices:
        """The positions, among the rows tested, of a few that miss by far the most."""
        if self.kind.classes or self.misfit:  # the ends of a curve are no outliers
            return np.arange(0)
        step = np.median(np.diff(np.unique(self.y))) if self.tied else 0
        counted = self.tied or self.lead == "poisson"
        return find_outliers(self.misses, float(step), counted=counted)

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
        scores: Matrix = np.atleast_2d(fit.linear_predictor(self.trial.X).T)
        if self.kind.classes > 2:
            scores = np.array(
                [scores[k] - scores[b] for k, b in self.kind.pairs(self.y)]
            )
        usual = np.ones(len(self.y), dtype=bool)
        for far in self.far_values:  # a typing error off the line is no curve
            usual[far.rows] = False
        for (rows, y), f in zip(self.kind.contrasts(self.trial.y), scores, strict=True):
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
        """The share of the best model's error that unlimited rows would remove."""
        if self.rank + 1 >= self.trial.learning.sizes[-1]:
            return None  # a plain fit passes through its rows
        return headroom(self, self.trial, self.measure, self.lead, self.best)


def analyze_table(data: Prepared) -> Analysis:
    """Test for a relation, try every model on held-out rows, and fit each to all."""
    found = infer(data)
    task = found.kind, *as_compared(found)
    with quiet_fits():
        folds = inner_folds(*task, found.structure, np.arange(len(found.y)))
        trial = run_trial(*task, found.structure)
        fits = fit_all(*task, folds)
    columns = tuple(term.column for term in data.terms)
    return Analysis(
        **vars(found), fits=fits, trial=trial, timelines=data.timelines, columns=columns
    )
