"""Findings on the course's questions: which loss, which penalty, how many rows."""

from riskmin.report.analysis.choice import CLOSE
from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared

# A change in error below this share is real, perhaps, but not worth acting on.
SLIGHT = 0.02
MODEST = 0.05


def advice(analysis: Analysis, data: Prepared) -> list[Finding | None]:
    """Answer each question. An exact fit leaves nothing to choose between."""
    if analysis.exact:
        return []
    found: list[Finding | None]
    if data.labels:
        found = [_mistakes(analysis), _calibration(analysis, data)]
    else:
        found = [_noise_law(analysis) or _counts(analysis, data)]
    return [*found, _penalty(analysis), _more_rows(analysis)]


def _noise_law(analysis: Analysis) -> Finding | None:
    """Rank the three losses by the held-out likelihood of the noise they assume."""
    if not (laws := analysis.laws):
        return None
    best, *others = laws.ranking
    gaps = {model: laws.behind(model) for model in others}
    tied = [model for model, gap in gaps.items() if gap.verdict == "tie"]
    if not tied:
        claim = f"Of the three losses, {w.MODELS[best]} suits the residuals best."
    elif len(tied) == 1:
        (last,) = set(others) - set(tied)
        claim = (
            f"{w.capital(w.MODELS[best])} and {w.MODELS[tied[0]]} tie; "
            f"{w.MODELS[last]} is behind {w.MODELS[best]}."
        )
    else:
        claim = "Least squares, L1 and Huber tie."
    leads = [
        f"{w.MODELS[model]} by {w.number(gap.estimate, 2)} "
        f"(95% interval: {w.span(gap.low, gap.high, 2)})"
        for model, gap in gaps.items()
    ]
    evidence = f"In held-out log-likelihood per row, {w.MODELS[best]} leads "
    return Finding("loss", claim, f"{evidence}{w.listed(leads)}.")


def _counts(analysis: Analysis, data: Prepared) -> Finding | None:
    """Say which model suits a target that no continuous law describes."""
    if not (analysis.tied or analysis.lead == "poisson"):
        return None
    target, shares = w.quoted(data.target), data.y.value_counts(normalize=True)
    evidence = "It is never negative, and in that model the columns multiply its mean."
    if analysis.tied:
        evidence = (
            f"It is {w.exact(shares.index[0])} in {w.percent(shares.max())} of rows. "
            "The laws of noise behind least squares, L1 and Huber are continuous, so "
            "they are not ranked."
        )
    claim = f"{target} often repeats its values, so least squares is the guide."
    if "poisson" in analysis.models:
        change = analysis.trial.change("squared", "poisson", "least_squares")
        evidence += (
            " Compared with least squares, the held-out squared error of Poisson "
            f"regression is {w.change(change)}."
        )
        if change.estimate > CLOSE:
            claim = f"A line fits {target} better than Poisson regression does."
    if analysis.lead == "poisson":
        how = "behaves like a count" if analysis.tied else "changes in proportion"
        claim = f"{target} {how}, which suits Poisson regression."
    return Finding("loss", claim, evidence)


def _mistakes(analysis: Analysis) -> Finding:
    errors = analysis.trial.errors["zero_one"]
    gap = analysis.trial.change("zero_one", analysis.best)
    result = {"lower": "beat", "tie": "tie with", "higher": "lose to"}[gap.verdict]
    commonest = "commoner" if analysis.kind.classes == 2 else "commonest"
    return Finding(
        "mistakes",
        f"The model's labels {result} always guessing the {commonest} class.",
        f"It mislabels {w.percent(errors[analysis.best].mean())} of held-out rows, "
        f"against {w.percent(errors['constant'].mean())}: a change of "
        f"{w.number(100 * gap.estimate, 2)} percentage points (95% interval: "
        f"{w.span(100 * gap.low, 100 * gap.high, 2)}).",
    )


def _calibration(analysis: Analysis, data: Prepared) -> Finding:
    groups = analysis.calibration
    worst = max(groups, key=lambda g: (g.excess, abs(g.observed - g.predicted)))
    claim, gap = "The probabilities match the frequencies, within noise.", "widest"
    if analysis.miscalibrated:
        claim, gap = "Some of the probabilities are off.", "clearest"
    event = "its likeliest class"
    if len(data.labels) == 2:
        event = w.quoted(f"{data.target} = {data.labels[1]}")
    return Finding(
        "calibration",
        claim,
        f"Sorted by probability, held-out rows form {w.count(len(groups), 'group')}. "
        f"The {gap} gap is in a group of {w.count(worst.rows, 'row')}: the model gives "
        f"{event} {w.percent(worst.predicted)} on average, and it occurs in "
        f"{w.percent(worst.observed)} (95% interval, allowing for the number of "
        f"groups: {w.percent(worst.low)} to {w.percent(worst.high)}).",
    )


def _penalty(analysis: Analysis) -> Finding | None:
    if analysis.separated:
        return None
    plain, measure = analysis.kind.plain, analysis.kind.measures[0]
    changes = {
        m: analysis.trial.change(measure, m, plain) for m in analysis.fits.curves
    }
    gains = {m: -c.estimate for m, c in changes.items() if c.verdict == "lower"}
    if gains:
        which = "A" if len(gains) == len(changes) else f"The {next(iter(gains))}"
        claim = f"{which} penalty helps."
        if not analysis.relation.found:
            claim = f"{which} penalty helps, by keeping the fit from following noise."
        elif max(gains.values()) < SLIGHT:
            claim = f"{which} penalty helps, but only slightly."
    elif all(each.low > -SLIGHT for each in changes.values()):
        claim = "A penalty does not help."
    else:
        claim = "A penalty brings no clear gain: it is a tie."
    results = [f"of {w.MODELS[m]} is {w.change(c)}" for m, c in changes.items()]
    return Finding(
        "penalty",
        claim,
        f"Compared with {w.MODELS[plain]}, the held-out {w.MEASURES[measure]} "
        f"{', and that '.join(results)}.",
    )


def _more_rows(analysis: Analysis) -> Finding:
    trial, headroom = analysis.trial, analysis.headroom
    structure, model = analysis.structure, analysis.kind.penalised
    more = "More groups" if trial.scheme == "groups" else "More rows"
    if headroom is None:
        doubling = trial.doubling
        if doubling.low > -SLIGHT:
            claim = f"{more} would help little, if at all."
        elif doubling.verdict == "lower" or (
            analysis.relation.found and not structure.series
        ):
            claim = f"{more} would probably help."
        else:
            claim = f"It is unclear whether {more.lower()} would help."
        evidence = (
            f"With {trial.learning.sizes[-1]:,} training rows rather than half as "
            f"many, the held-out {w.MEASURES[analysis.kind.measures[0]]} of "
            f"{w.MODELS[model]} is {w.change(doubling)}."
        )
        return Finding("more_rows", claim, evidence)

    if headroom < SLIGHT:
        claim = f"{more} would not help to predict."
    elif headroom < MODEST:
        claim = f"{more} would help little, if at all."
    else:
        claim = f"{more} would help."
    gain = "under 1%" if headroom < 0.01 else f"about {w.percent(headroom)}"
    guide = "the gap between training and held-out error"
    if structure.series:
        guide = "the number of weights and the persistence of the series"
    evidence = (
        f"To judge by {guide}, an unlimited number "
        f"would lower the {w.MEASURES[analysis.measure]} by {gain}."
    )
    if headroom >= MODEST:
        evidence += " Twice as many would bring about half of that."
    else:
        evidence += " They would still narrow the intervals."
    return Finding("more_rows", claim, evidence)
