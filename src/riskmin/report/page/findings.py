"""The results of an analysis, in sentences."""

from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.page.advice import advice
from riskmin.report.page.cautions import cautions
from riskmin.report.page.dependence import dependence
from riskmin.report.page.effects import Effect, by_importance
from riskmin.report.page.headlines import headlines
from riskmin.report.page.leaking import leaking
from riskmin.report.page.omissions import omissions
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared


def find(analysis: Analysis, data: Prepared, effects: list[Effect]) -> list[Finding]:
    """List the findings: what the table shows, what to check, and which model suits."""
    ranked = by_importance(analysis, effects)
    leaks, leak = leaking(analysis, data)
    found = [
        *headlines(analysis, data, ranked),
        leak,
        _curves(analysis, data, leaks),
        _pair(analysis, data),
        *dependence(analysis, data),
        *cautions(analysis, data),
        *omissions(analysis, data),
        *advice(analysis, data),
    ]
    return [finding for finding in found if finding]


def _curves(analysis: Analysis, data: Prepared, leaks: list[str]) -> Finding | None:
    # The rows that a leak misses pass for a curve.
    curved = [data.terms[j].name for j in analysis.misfit.curved]
    if not (names := [name for name in curved if name not in leaks]):
        return None
    scale = ""
    if analysis.family.multiplies:
        scale = f", in the log {'odds' if data.labels else 'of the mean'}"
    return Finding(
        "curved",
        f"The relation with {w.names(names)} is curved.",
        f"What {w.MODELS[analysis.lead]} leaves unexplained rises and falls along "
        f"{'that column' if len(names) == 1 else 'each'}. The models here fit "
        f"straight lines{scale}, so a weight is only an average slope. A new column "
        "with the square or the logarithm may predict better.",
    )


def _pair(analysis: Analysis, data: Prepared) -> Finding | None:
    if not (names := [w.quoted(data.terms[j].name) for j in analysis.misfit.pair]):
        return None
    return Finding(
        "interaction",
        f"The effect of {names[0]} depends on {names[1]}.",
        f"What {w.MODELS[analysis.lead]} leaves unexplained follows their product. The "
        "models here give each column one weight, which is then only an average. A new "
        "column with the product may predict better.",
    )
