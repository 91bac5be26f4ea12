"""The first two findings: which columns are related to the target, and by how much.

The first comes from the test, and the second from the intervals. These are different
tools, so the second always speaks of what the first has named, and explains any gap.
"""

import math
from collections.abc import Iterable

from riskmin.report.analysis.credit import hidden_columns
from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.page.dependence import untested, why_untested
from riskmin.report.page.effects import Effect
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared

# A gain below this is weak. Log loss falls about half as fast as squared error.
WEAK = {"squared": 0.1, "absolute": 0.05, "log": 0.05}
NAMED = 3
NO_CAUSE = "Association does not show cause."
ROUGH = "It has no interval, so it is rough."
CONSTANTS = {
    "squared": "always predicting the mean",
    "absolute": "always predicting the median",
    "log": "giving every row the same probabilities",
}


def headlines(
    analysis: Analysis, data: Prepared, ranked: list[Effect]
) -> list[Finding | None]:
    """Say whether there is a relation, with which columns, and how large it is."""
    if not analysis.relation.found:
        return [_signal(analysis, data, []), _unproven(analysis, ranked)]

    def columns_of(positions: Iterable[int]) -> list[str]:
        return [data.terms[j].column for j in positions]

    alone, misfit = analysis.relation.alone, analysis.misfit
    clear = [effect for effect in ranked if effect.clear]
    named = [effect.term.column for effect in clear]
    named += columns_of(j for j in alone if analysis.shown.infinite[j])
    hidden: list[str] = []
    if named:
        known = [j for j, term in enumerate(data.terms) if term.column in named]
        positions, come_first = hidden_columns(analysis, known)
        hidden = list(dict.fromkeys(columns_of(positions)))
        named = hidden + named if come_first else named + hidden
    named += columns_of(misfit.curved + misfit.pair)
    named = named or columns_of(alone) or data.features * (len(data.features) == 1)
    named = list(dict.fromkeys(named))
    second = (
        _clear(analysis, clear, hidden) if clear else _unsure(analysis, ranked, named)
    )
    return [_signal(analysis, data, named), second]


def _signal(analysis: Analysis, data: Prepared, columns: list[str]) -> Finding:
    """Say whether the test finds a relation, and what the folds say it is worth."""
    relation, target = analysis.relation, w.quoted(data.target)
    change = analysis.trial.change(analysis.measure, analysis.best)
    least = relation.p_value <= 1 / (relation.draws + 1)
    evidence = (
        f"The test of no relation gives p {'≤' if least else '='} "
        f"{w.exact(float(f'{relation.p_value:.2g}'))}. On held-out rows, the "
        f"{w.MEASURES[analysis.measure]} of {w.MODELS[analysis.best]} is "
        f"{w.change(change)}, compared with {CONSTANTS[analysis.measure]}"
        f"{'' if analysis.trial.y is analysis.y else ' of the group'}."
    )
    if not relation.found:
        features, structure = data.features, analysis.structure
        if untested(analysis, data) == features:
            claim = f"There are too few groups to tell what is related to {target}."
            return Finding("signal", claim, why_untested(features))
        subject = w.quoted(features[0]) if len(features) == 1 else "these columns"
        verb = w.verb(len(features), "predict")
        claim = f"No clear evidence that {subject} {verb} {target}"
        in_time = structure.timeline or structure.seasons
        if in_time and change.estimate < -WEAK[analysis.measure]:
            claim += ", beyond moving with it over time"
            evidence += " Unrelated series that drift or cycle can give such a gain."
        evidence += " A weak relation could still be there."
        return Finding("signal", f"{claim}.", evidence)

    subject, n = (
        (w.names(columns, NAMED), len(columns)) if columns else ("The columns", 2)
    )
    if change.estimate < -WEAK[analysis.measure] or (
        analysis.outliers.size and change.estimate < 0
    ):
        # Outliers swell both errors, and so make a strong relation look weak.
        claim = f"{subject} {w.verb(n, 'predict')} {target}."
    elif analysis.misfit:
        claim = f"{subject} {w.verb(n, 'are')} related to {target}, but not by a line."
    elif change.estimate < 0:
        claim = f"{subject} {w.verb(n, 'predict')} {target}, but only weakly."
    else:
        claim = (
            f"{subject} {w.verb(n, 'are')} related to {target}, but "
            f"{w.verb(n, 'do')} not help to predict held-out rows."
        )
    return Finding("signal", claim, evidence)


def _clear(analysis: Analysis, clear: list[Effect], hidden: list[str]) -> Finding:
    """Quote the effects that stand out from noise."""
    first, *others = clear[:NAMED]
    evidence = _interval(analysis, first)
    for effect in others:
        evidence += f" {effect.phrase} ({effect.phrase_interval})."
    if more := len(clear) - 1 - len(others):
        evidence += f" {w.count(more, 'other effect')} {w.verb(more, 'are')} clear."
    if n := len(hidden):
        evidence += (
            f" {w.names(hidden)} {w.verb(n, 'matter')} too, though with all the other "
            f"columns held fixed {'its' if n == 1 else 'their'} own effect is unsure."
        )
    return Finding("weights", f"{first.phrase}.", f"{evidence} {NO_CAUSE}")


def _unsure(
    analysis: Analysis, ranked: list[Effect], named: list[str]
) -> Finding | None:
    """Speak of the first column named, when there is a relation but no clear effect."""
    if analysis.misfit:  # then there is no one slope to quote
        return None
    own = [e for name in named for e in ranked if e.term.column == name]
    own = [e for e in (own if named else ranked) if e.change and not e.separated]
    if not own:  # the effects are infinite, which has a finding of its own
        return None
    effect, several = own[0], analysis.X.shape[1] > 1
    if math.isnan(effect.low):
        rough = "The fit is exact." if analysis.exact else ROUGH
        return Finding("weights", f"{effect.phrase}.", rough)
    if named and effect.excludes_zero:
        evidence = (
            f"{_interval(analysis, effect)} Among {analysis.shown.tested} effects, one "
            "could look that sure by chance, so it is not marked clear."
        )
        evidence += f"{_resisting(analysis, effect)} {NO_CAUSE}"
        return Finding("weights", f"{effect.phrase}.", evidence)
    if not named:
        claim = "They do so together: no one column's effect stands out."
        return Finding("weights", claim, _largest(analysis, effect))
    why = "The test and the interval can differ on slight evidence, or on wild values."
    if several:
        why = (
            "The test also takes each column alone. The interval holds the others "
            "fixed, which is harder, above all if they move together."
        )
    return Finding(
        "weights",
        f"The size of the effect of {w.quoted(effect.term.column)} is unsure.",
        f"The estimate is that {_with_interval(effect)} {why}"
        f"{_resisting(analysis, effect)}",
    )


def _unproven(analysis: Analysis, ranked: list[Effect]) -> Finding | None:
    """Say how large an effect could be, when the test finds no relation."""
    measured = [effect for effect in ranked if not math.isnan(effect.low)]
    if not measured:
        return None
    if analysis.X.shape[1] > 1:
        claim = "No one column's effect stands out."
        return Finding("weights", claim, _largest(analysis, measured[0]))
    evidence = f"The estimate is that {_with_interval(measured[0])}"
    if measured[0].excludes_zero:
        evidence += (
            " That interval suggests an effect, but the test, which assumes less and "
            "resists wild values, does not bear it out."
        )
    evidence += _resisting(analysis, measured[0])
    return Finding("weights", "The effect is not clear.", evidence)


def _largest(analysis: Analysis, effect: Effect) -> str:
    evidence = f"The largest estimate is that {_with_interval(effect)}"
    if effect.excludes_zero:
        evidence += " The largest of several often looks that sure by chance."
    return evidence + _resisting(analysis, effect)


def _with_interval(effect: Effect) -> str:
    return f"{effect.phrase}, with a 95% interval of {effect.phrase_interval}."


def _interval(analysis: Analysis, effect: Effect) -> str:
    held = ", with the other columns held fixed" if analysis.X.shape[1] > 1 else ""
    return f"The 95% interval is {effect.phrase_interval}{held}."


def _resisting(analysis: Analysis, effect: Effect) -> str:
    """Give the L1 fit's opinion, which resists a wild target but not a wild column."""
    if effect.multiplies or analysis.far_values or not analysis.outliers.size:
        return ""
    weight = analysis.coef("least_absolute")[effect.position]
    return (
        " Outliers widen the intervals. The L1 fit, which resists them, puts this "
        f"effect at {w.number(weight * effect.step)}."
    )
