"""What the mark beside a display tells the reader."""

from riskmin.equations.checking.finding import Finding
from riskmin.equations.checking.trials import CounterexampleError
from riskmin.equations.evaluation.scope import Trait


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."


def _assumptions(finding: Finding) -> list[str]:
    """Word each setting, without repeating what an earlier one has said."""
    sentences: list[str] = []
    said: set[str] = set()
    for setting, assumed in finding.assumed.items():
        clauses = [ancestor.says for ancestor in setting.lineage]
        clauses += [entry.says for entry in assumed]
        if fresh := [c for c in dict.fromkeys(clauses) if c and c not in said]:
            opening = "Tested again where" if sentences else "Assumed:"
            sentences.append(f"{opening} {'; '.join(fresh)}.")
            said.update(fresh)
    return sentences


def checked(finding: Finding) -> tuple[str, ...]:
    """Say what was tested, how closely, and under which assumptions."""
    closeness = "to 25 digits"
    if Trait.FLOAT in finding.reads.traits:
        closeness += ", or 9 against ordinary floating point"
    if Trait.ROUNDED in finding.reads.traits:
        closeness += ", and ≈ to the digits shown"
    instances = _counted(finding.instances, "instance")
    links = _counted(finding.links, "link")
    tested = f"Checked numerically: {links}, on at least {instances}, {closeness}."
    needs = [f"A step fails unless {h.says}." for h in dict.fromkeys(finding.needed)]
    return (tested, *_assumptions(finding), *needs)


def refuted(finding: Finding) -> tuple[str, ...]:
    """Give the counterexample."""
    fault = finding.refutation
    if not isinstance(fault, CounterexampleError):
        return ("This is false.", _sentence(f"the shapes do not fit: {fault}"))
    given = ", ".join(f"${key}$ = {value}" for key, value in fault.given)
    left, right = fault.sides
    comparison = f"the check finds {left} on the left and {right} on the right"
    setting = next(iter(finding.assumed))
    return (
        "This is false.",
        *([f"Suppose that {setting.says}."] if setting.says else []),
        _sentence(f"with {given}, {comparison}" if given else comparison),
    )


def stated(finding: Finding, *, is_used: bool) -> tuple[str, ...]:
    """Explain a display that was not tested itself."""
    kind, note = finding.marks.kind, finding.marks.note
    if kind == "unchecked":
        return (_sentence(f"not checked, because {note}"),)
    if kind != "claim":
        opening = "An assumption" if kind == "assumption" else "A definition"
        return (
            _sentence(
                f"{opening}: {note or 'it claims nothing, so nothing is tested'}"
            ),
        )
    if is_used:
        return ("A definition. Equations that are checked numerically depend on it.",)
    return ("Not checked, because no checked equation depends on this definition.",)
