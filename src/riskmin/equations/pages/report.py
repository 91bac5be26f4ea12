"""Check a whole page, and report on each of its displays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from riskmin.equations.checking.checker import Checker
from riskmin.equations.checking.finding import Finding
from riskmin.equations.errors import EquationError, MismatchError
from riskmin.equations.evaluation.entries import Entry
from riskmin.equations.pages import explanation
from riskmin.equations.pages.complaints import complaints
from riskmin.equations.pages.displays import read_displays
from riskmin.equations.settings.setting import load_settings

LEAST_CHECKED = 0.9


class Status(StrEnum):
    """What became of a display."""

    CHECKED = "checked"
    DEFINITION = "definition"
    ASSUMPTION = "assumption"
    UNCHECKED = "unchecked"
    REFUTED = "refuted"


@dataclass(frozen=True)
class Display:
    """One display: where it stands, its status, and what its mark tells the reader.

    ``links`` counts those tested, and ``bindings`` names the library functions that it
    was compared with. In the ``explanation`` and its ``details``, maths stands between
    dollar signs, and code between backticks.
    """

    line: int
    label: str | None
    latex: str
    status: Status
    links: int
    bindings: tuple[str, ...]
    explanation: tuple[str, ...]
    details: tuple[str, ...]


@dataclass(frozen=True)
class PageReport:
    """The displays of a page, in order."""

    displays: tuple[Display, ...]

    @property
    def counts(self) -> Counter[Status]:
        """The number of displays with each status."""
        return Counter(display.status for display in self.displays)


def require_enough_checked(counts: Mapping[str, int]) -> None:
    """Refuse a whole course, given its displays by status, if it checks too little."""
    tested = counts.get(Status.CHECKED, 0) + counts.get(Status.REFUTED, 0)
    claims = tested + counts.get(Status.UNCHECKED, 0)
    if tested < LEAST_CHECKED * claims:
        raise EquationError(
            f"under {LEAST_CHECKED:.0%} of the course's claims are checked: {tested} "
            f"of {claims}. The others are quoted, not checked, or defined but unused"
        )


def note_missed_branches(finding: Finding, checker: Checker) -> None:
    """Add a fault for a case that no instance of the whole page has reached."""
    missed = sorted(finding.reads.branches - checker.instances.taken)
    if missed and finding.marks.kind != "false" and not finding.faults:
        owner, condition = missed[0]
        message = f"no instance reaches the case “{condition}” of {owner}: add edges"
        finding.faults.append(MismatchError(message))


def walk(page: Path) -> list[tuple[Checker, Finding]]:
    """Check every display. Return each finding with the state before its display."""
    sources, unreached = read_displays(page)
    checker, steps = Checker(load_settings(page) if sources else {}), []
    for source in sources:
        finding, after = checker.check(source)
        steps.append((checker, finding))
        checker = after
    findings = [finding for _, finding in steps]
    for finding in findings:
        note_missed_branches(finding, checker)
    faults = [(line, f"{page}:{line}: {text}") for line, text in unreached]
    if listed := [*faults, *complaints(page, checker.settings, findings)]:
        listed.sort(key=lambda fault: fault[0])
        raise EquationError("\n".join(text for _, text in listed))
    return steps


def used_entries(findings: Sequence[Finding]) -> set[Entry]:
    """Return the entries on which some checked link depends."""
    return {e for f in findings if f.marks.kind == "claim" for e in f.reads.entries}


def status_of(finding: Finding, used: set[Entry]) -> Status:
    """Say what became of a display that passed."""
    match finding.marks.kind:
        case "false":
            return Status.REFUTED
        case "definition" | "assumption" as kind:
            return Status(kind)
        case "claim" if finding.links:
            return Status.CHECKED
    is_used = not used.isdisjoint(finding.definitions)
    return Status.DEFINITION if is_used else Status.UNCHECKED


def check_page(page: Path) -> PageReport:
    """Check every display of a page, or raise an ``EquationError`` of all faults."""
    findings = [finding for _, finding in walk(page)]
    used = used_entries(findings)
    return PageReport(tuple(_display(f, status_of(f, used)) for f in findings))


def _display(finding: Finding, status: Status) -> Display:
    if status is Status.REFUTED:
        told = explanation.refuted(finding)
    elif status is Status.CHECKED:
        told = explanation.checked(finding)
    else:
        told = explanation.stated(finding, is_used=status is Status.DEFINITION)
    source, links = finding.source, finding.links * (status is Status.CHECKED)
    bindings = explanation.libraries(finding)
    return Display(
        source.line, source.label, source.latex, status, links, bindings, *told
    )
