"""The finding on columns that give the target away."""

from riskmin.report.analysis.leaks import factors_of_target, leaks, parts_of_target
from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.page.omissions import MAX_TYPED
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared

LEAK = "computed from the target, or recorded after it"


def leaking(analysis: Analysis, data: Prepared) -> tuple[list[str], Finding | None]:
    """Name the columns that give the target away, alone or together, and say so."""
    names = leaks(data, analysis)
    how = "Each alone gives" if len(names) > 1 else "Alone, it gives"
    if not names and not data.labels and not analysis.too_wide:
        coef, trial = analysis.fits.models["least_squares"].coef, analysis.trial
        parts = parts_of_target(coef, trial.X, trial.y)
        if not parts.size and not analysis.structure.series:
            parts = factors_of_target(analysis.X, analysis.y)
        names = list(dict.fromkeys(data.terms[j].column for j in parts))
        how = "Together they give" if len(names) > 1 else "With the others, it gives"
    if not (n := len(names)):
        return [], None
    target = w.quoted(data.target)
    degree = "exactly" if analysis.exact else "away, in most rows or all"
    evidence = (
        f"{how} the target {degree}. If "
        f"{'it was' if n == 1 else 'one was'} {LEAK}, the errors here promise too much."
    )
    if 0 < len(others := [c for c in data.features if c not in names]) <= MAX_TYPED:
        evidence += f" To do without, use {w.option('--features', others)}."
    if analysis.exact:
        claim = f"{target} is an exact linear function of {w.names(names)}."
        return names, Finding("exact", claim, evidence)
    claim = f"{w.names(names)} {w.verb(n, 'are')} likely to leak {target}."
    return names, Finding("leak", claim, evidence)
