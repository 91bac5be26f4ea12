"""Word the faults of a page for its author: where each is, what it is, and the fix."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from riskmin.equations.checking import counterexamples, messages, simplifying
from riskmin.equations.checking.examination import CounterexampleError
from riskmin.equations.checking.finding import Finding
from riskmin.equations.checking.marks import Source
from riskmin.equations.errors import (
    FaultError,
    ShapeError,
    UndecidedError,
    UndefinedError,
)
from riskmin.equations.evaluation import values
from riskmin.equations.evaluation.names import UnknownSymbolError
from riskmin.equations.pages.starters import starter
from riskmin.equations.settings.setting import Setting, setting_file

# A refusal's own message says what to write. These faults share a fix.
_FIXES = {
    CounterexampleError: r"correct it, add \text{if …}, or mark it % false",
    ShapeError: "look for a missing transpose, or a wrong size in the setting",
    UndefinedError: r"add the condition with \text{if …}, or give the setting bounds",
    UndecidedError: "narrow the setting, or mark it “% not checked, because …”",
}
_NOT_A_DEFINITION = (
    "  a definition or an assumption introduces a symbol, or holds in the setting.\n"
    "  If this is a result from elsewhere, mark it “% quoted: its source”"
)


def complaints(
    page: Path, settings: dict[str, Setting], findings: Sequence[Finding]
) -> Iterator[tuple[float, str]]:
    """Yield the line and the message of each fault, and any missing declarations."""
    faults = [(f.source, fault) for f in findings for fault in f.faults]
    excused = {
        f.source for f in findings if f.marks.kind in ("definition", "assumption")
    }
    if any(isinstance(fault, UnknownSymbolError) for _, fault in faults):
        found = starter(settings, [finding.source for finding in findings])
        faults += found.refusals
        yield float("inf"), _declarations(page, found.lines())
    said: set[tuple[int, int | None, str]] = set()
    for source, fault in faults:
        line, text = source.line_at(fault.at), str(fault)
        # An unknown symbol, or a fault in a definition, comes back at every use.
        recurs = isinstance(fault, UnknownSymbolError) or text.startswith("in ")
        if not (recurs and any(text.endswith(earlier) for _, _, earlier in said)):
            note = [_NOT_A_DEFINITION] * (source in excused)
            if (line, fault.at, text) not in said:
                yield line, "\n".join([*_described(page, source, fault), *note])
            said.add((line, fault.at, text))


def _described(page: Path, source: Source, fault: FaultError) -> Iterator[str]:
    at = fault.at or 0
    column = at - source.latex.rfind("\n", 0, at)
    yield f"{page}:{source.line_at(at)}:{column}: {fault}"
    yield from getattr(fault, "__notes__", [])
    if isinstance(fault, CounterexampleError):
        case, outcome = simplifying.simplest(fault.trial, (fault.case, fault.outcome))
        left, right = messages.show_all(outcome.left, outcome.right)
        yield counterexamples.as_text(fault.trial, case).replace(
            "with", "counterexample", 1
        )
        yield f"  left:  {left}\n  right: {right}"
        turned, _ = messages.show_all(values.transpose(outcome.right), outcome.left)
        if left == turned != right:
            yield "  the sides are transposes: derivatives use denominator layout"
    if isinstance(fault, ShapeError) and r"\mathbf{1}" in source.latex:
        yield r"  \mathbf{1} has n entries: for another length, write \mathbf{1}_d"
    yield from (
        f"  fix: {fix}" for kind, fix in _FIXES.items() if isinstance(fault, kind)
    )


def _declarations(page: Path, lines: list[str]) -> str:
    file = setting_file(page)
    if file.exists():
        opening = f"{file} lacks some symbols. These lines are a guess at them:"
    else:
        opening = f"{file} does not exist. Start from this guess, and correct it:"
        lines = [
            "from riskmin.equations import Setting",
            "",
            "main = Setting()",
            *lines,
        ]
    return "\n".join([opening, "", *lines])
