"""Check a whole page, and report on each of its displays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from riskmin.equations.checking.checker import Checker
from riskmin.equations.checking.finding import Finding
from riskmin.equations.checking.marks import Source
from riskmin.equations.errors import EquationError, FaultError, MismatchError
from riskmin.equations.evaluation.entries import Binding, Entry
from riskmin.equations.pages import explanation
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
    was compared with. In the ``explanation``, maths stands between dollar signs.
    """

    line: int
    label: str | None
    latex: str
    status: Status
    links: int
    bindings: tuple[str, ...]
    explanation: tuple[str, ...]


@dataclass(frozen=True)
class PageReport:
    """The displays of a page, in order."""

    displays: tuple[Display, ...]

    @property
    def counts(self) -> Counter[Status]:
        """The number of displays with each status."""
        return Counter(display.status for display in self.displays)


@contextmanager
def located(page: Path, source: Source) -> Iterator[None]:
    """Turn a fault into an error that gives the file, the line and the column."""
    try:
        yield
    except FaultError as fault:
        at = fault.at or 0
        column = at - source.latex.rfind("\n", 0, at)
        lines = [str(fault), *getattr(fault, "__notes__", [])]
        raise EquationError(
            f"{page}:{source.line_at(at)}:{column}: " + "\n".join(lines)
        ) from fault


def require_branches_taken(finding: Finding, checker: Checker) -> None:
    """Refuse a case that no instance of the whole page has reached."""
    if missed := sorted(finding.reads.branches - checker.instances.taken):
        owner, condition = missed[0]
        raise MismatchError(
            f"no instance reaches the case “{condition}” of {owner}: add edges"
        )


def walk(page: Path) -> list[tuple[Checker, Finding]]:
    """Check every display. Return each finding with the state before its display."""
    sources = read_displays(page)
    checker, steps = Checker(load_settings(page) if sources else {}), []
    for source in sources:
        with located(page, source):
            finding, after = checker.check(source)
        steps.append((checker, finding))
        checker = after
    for _, finding in steps:
        if finding.marks.kind == "claim":
            with located(page, finding.source):
                require_branches_taken(finding, checker)
    return steps


def summarise(page: Path, findings: Sequence[Finding]) -> PageReport:
    """Give each display its status, and refuse a page that checks too little."""
    used = {e for f in findings if f.marks.kind == "claim" for e in f.reads.entries}
    report = PageReport(tuple(_display(finding, used) for finding in findings))
    skipped = [d.line for d in report.displays if d.status is Status.UNCHECKED]
    claims = (
        report.counts[Status.CHECKED] + report.counts[Status.REFUTED] + len(skipped)
    )
    if claims - len(skipped) < LEAST_CHECKED * claims:
        raise EquationError(
            f"{page}:{skipped[0]}: under {LEAST_CHECKED:.0%} of claims are checked; "
            f"not checked, or defined but never used: lines {skipped}"
        )
    return report


def check_page(page: Path) -> PageReport:
    """Check every display of a page, or raise an ``EquationError``."""
    return summarise(page, [finding for _, finding in walk(page)])


def _display(finding: Finding, used: set[Entry]) -> Display:
    kind, is_used = finding.marks.kind, not used.isdisjoint(finding.definitions)
    if kind == "false":
        status, sentences = Status.REFUTED, explanation.refuted(finding)
    elif finding.links:
        status, sentences = Status.CHECKED, explanation.checked(finding)
    else:
        by_use = Status.DEFINITION if is_used else Status.UNCHECKED
        status = by_use if kind == "claim" else Status(kind)
        sentences = explanation.stated(finding, is_used=is_used)
    libraries = {e.library for e in finding.reads.entries if isinstance(e, Binding)}
    source, links = finding.source, finding.links * (status is Status.CHECKED)
    bindings = tuple(sorted(libraries - {""}))
    return Display(
        source.line, source.label, source.latex, status, links, bindings, sentences
    )
