"""The results of an analysis, in sentences."""

import math

import numpy as np

from riskmin.report.analysis import oddities
from riskmin.report.analysis.columnwise import unit_columns
from riskmin.report.analysis.results import Analysis
from riskmin.report.analysis.series import persistence
from riskmin.report.page import wording as w
from riskmin.report.page.advice import advice
from riskmin.report.page.cautions import cautions
from riskmin.report.page.effects import Effect, by_importance
from riskmin.report.page.omissions import omissions
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared

# A gain below this is weak. Log loss falls about half as fast as squared error.
WEAK = {"squared": 0.1, "absolute": 0.05, "log": 0.05}
NAMED = 3
CONSTANTS = {
    "squared": "always predicting the mean",
    "absolute": "always predicting the median",
    "log": "giving every row the same probabilities",
}
SPLITS = {
    "forward": "each fold was predicted from earlier rows alone",
    "stretches": "whole stretches of time were held out",
    "groups": "whole groups were held out",
}


def find(analysis: Analysis, data: Prepared, effects: list[Effect]) -> list[Finding]:
    """List the findings: what the table shows, what to check, and which model suits."""
    ranked = by_importance(analysis, effects)
    found = [
        _signal(analysis, data, ranked),
        _weights(analysis, data, ranked),
        _curves(analysis, data),
        _groups(analysis, data),
        _series(analysis),
        *cautions(analysis, data),
        *omissions(analysis, data),
        *advice(analysis, data),
    ]
    return [finding for finding in found if finding]


def _signal(analysis: Analysis, data: Prepared, ranked: list[Effect]) -> Finding:
    """Say whether the test finds a relation, and what the folds say it is worth."""
    relation, target = analysis.relation, w.quoted(data.target)
    change = analysis.trial.change(analysis.measure, analysis.best)
    least = relation.p_value <= 1 / (relation.draws + 1)
    evidence = (
        f"The test of no relation gives p {'≤' if least else '='} "
        f"{w.exact(float(f'{relation.p_value:.2g}'))}. On held-out rows, the "
        f"{w.MEASURES[analysis.measure]} of {w.MODELS[analysis.best]} is "
        f"{w.change(change)}, compared with {CONSTANTS[analysis.measure]}."
    )
    if not relation.found:
        features = data.features
        if _untested(analysis, data) == features:
            claim = f"There are too few groups to tell what is related to {target}."
            return Finding("signal", claim, _why_untested(features))
        if analysis.structure.series and change.verdict == "lower":
            evidence += " A series that persists can give such a gain with no relation."
        subject = w.quoted(features[0]) if len(features) == 1 else "these columns"
        claim = f"No clear evidence that {subject} {w.verb(len(features), 'predict')}"
        or_joint = ", or one through two columns at once" * (len(features) > 1)
        evidence += f" A weak relation could still be there{or_joint}."
        return Finding("signal", f"{claim} {target}.", evidence)

    columns = [effect.term.column for effect in ranked if effect.clear]
    columns += [data.terms[j].column for j in analysis.curved]
    columns = columns or [data.terms[j].column for j in relation.alone]
    columns = list(dict.fromkeys(columns or data.features * (len(data.features) == 1)))
    subject, n = (
        (w.names(columns, NAMED), len(columns)) if columns else ("The columns", 2)
    )
    if change.estimate < -WEAK[analysis.measure] or (
        analysis.outliers.size and change.estimate < 0
    ):
        # Outliers swell both errors, and so make a strong relation look weak.
        claim = f"{subject} {w.verb(n, 'predict')} {target}."
    elif analysis.curved:
        claim = f"{subject} {w.verb(n, 'are')} related to {target}, but not by a line."
    elif change.estimate < 0:
        claim = f"{subject} {w.verb(n, 'predict')} {target}, but only weakly."
    else:
        claim = (
            f"{subject} {w.verb(n, 'are')} related to {target}, but "
            f"{w.verb(n, 'do')} not help to predict held-out rows."
        )
    return Finding("signal", claim, evidence)


def _weights(
    analysis: Analysis, data: Prepared, ranked: list[Effect]
) -> Finding | None:
    clear = [effect for effect in ranked if effect.clear]
    several = analysis.X.shape[1] > 1
    if clear:
        first, *others = clear[:NAMED]
        evidence = f"The 95% interval is {first.phrase_interval}"
        evidence += ", with the other columns held fixed." if several else "."
        for effect in others:
            evidence += f" {effect.phrase} ({effect.phrase_interval})."
        if more := len(clear) - 1 - len(others):
            evidence += f" {w.count(more, 'other effect')} {w.verb(more, 'are')} clear."
        evidence += " Association does not show cause."
        return Finding("weights", f"{first.phrase}.", evidence)
    measured = [effect for effect in ranked if not math.isnan(effect.low)]
    if analysis.curved:  # a curve has no one slope to quote
        return None
    if not measured:
        # Under separation, the size of an effect says more of λ than of the table.
        if analysis.separated or not (
            ranked and ranked[0].change and analysis.relation.found
        ):
            return None
        evidence = (
            "The fit is exact."
            if analysis.exact
            else "It has no interval, so it is rough."
        )
        return Finding("weights", f"{ranked[0].phrase}.", evidence)
    largest = measured[0]
    evidence = (
        f"{'The largest estimate' if several else 'The estimate'} is that "
        f"{largest.phrase}, with a 95% interval of {largest.interval}."
    )
    if several and not largest.low < 0 < largest.high:
        evidence += " The largest of several often looks that sure by chance."
    # The L1 fit resists a wild target, but follows a wild column as any fit does.
    resists = analysis.outliers.size and not oddities.far_values(analysis.X)
    if resists and not largest.multiplies:
        weight = analysis.coef("least_absolute")[data.terms.index(largest.term)]
        evidence += (
            " Outliers widen the intervals. The L1 fit, which resists them, puts this "
            f"effect at {w.number(weight * largest.step)}."
        )
    claim = (
        "No one column's effect stands out" if several else "The effect is not clear"
    )
    return Finding("weights", f"{claim}.", evidence)


def _curves(analysis: Analysis, data: Prepared) -> Finding | None:
    if not (names := [data.terms[j].name for j in analysis.curved]):
        return None
    scale = ""
    if analysis.family.multiplies:
        scale = f", in the log {'odds' if data.labels else 'of the mean'}"
    return Finding(
        "curved",
        f"The relation with {w.names(names)} is curved.",
        f"What {w.MODELS[analysis.lead]} leaves unexplained follows the square or the "
        f"cube of {'that column' if len(names) == 1 else 'each'}. The models here fit "
        f"straight lines{scale}, so a weight is only an average slope. A new column "
        "with the square or the logarithm may predict better.",
    )


def _untested(analysis: Analysis, data: Prepared) -> list[str]:
    """Name the columns that cannot be told from the intercepts of a few groups."""
    if not analysis.structure.has_few_groups:
        return []
    steady = analysis.structure.steady(analysis.X)
    varying = {data.terms[j].column for j in np.flatnonzero(~steady)}
    return [name for name in data.features if name not in varying]


def _why_untested(names: list[str]) -> str:
    return (
        f"{w.names(names)} never {w.verb(len(names), 'change')} within a group, and so "
        "could not be tested."
    )


def _groups(analysis: Analysis, data: Prepared) -> Finding | None:
    structure = analysis.structure
    if not (groups := structure.grouping):
        return None
    if structure.has_few_groups:
        treatment = (
            "With so few, the test and the effects compare rows within a group, and "
            "say nothing of differences between groups."
        )
        if untested := _untested(analysis, data):
            treatment += f" {_why_untested(untested)}"
    else:
        treatment = (
            f"So the test and the intervals count {w.count(groups.count, 'group')}, "
            f"not {w.count(len(analysis.y), 'row')}."
        )
    if analysis.trial.scheme == "groups":
        treatment += " Whole groups were held out: the errors are those for a new one."
    if structure.trend:
        treatment += (
            f" The groups drift together along {w.quoted(structure.trend.name)}, so a "
            "trend is allowed for, unless you use --time none."
        )
    return Finding(
        "groups",
        f"The rows come in {groups.count:,} groups, by {w.quoted(groups.name)}.",
        f"Within a group, residuals have a correlation of {structure.likeness:.2f}. "
        f"{treatment} If the rows are independent, use --group none.",
    )


def _series(analysis: Analysis) -> Finding | None:
    if not (series := analysis.structure.series):
        return None
    name = series.timeline.name
    order = f"by {w.quoted(name)}" if name else "in the order of the table"
    values = unit_columns(analysis.kind.columns(analysis.y))
    own, left = (
        f"{each:z.2f}".replace("-", "−")
        for each in (persistence(values, series.previous), series.correlation)
    )
    evidence = (
        f"The target has a correlation of {own} with its value in the row before, and "
        f"the residuals have {left}."
    )
    if series.carries:
        evidence += (
            " Series that wander look related by chance, so the test and the effects "
            "use only what each row adds to its past."
        )
    if split := SPLITS.get(analysis.trial.scheme):
        evidence += f" For the errors, {split}."
    evidence += " If the order means nothing, use --time none."
    return Finding("time", f"The rows form a series in time, {order}.", evidence)
