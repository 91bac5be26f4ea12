"""Find every symbol that a page leaves undeclared, and write lines that declare it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from riskmin.equations.checking.checker import Checker, collecting
from riskmin.equations.checking.finding import Finding
from riskmin.equations.checking.marks import Source
from riskmin.equations.checking.trials import Trial
from riskmin.equations.errors import FaultError, RefusalError, ShapeError
from riskmin.equations.evaluation import meanings
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.names import UnknownSymbolError
from riskmin.equations.settings.guesses import Guess, guesses
from riskmin.equations.settings.setting import Setting

_MOST_SYMBOLS = 60


@dataclass
class Starter:
    """Guessed declarations, by the name of the setting that lacks each.

    ``refusals`` are the faults that remain, and that the unknown symbols had hidden.
    """

    chosen: dict[tuple[str, Guess], Guess] = field(default_factory=dict)
    refusals: list[tuple[Source, FaultError]] = field(default_factory=list)

    def lines(self) -> list[str]:
        """Write the declarations, sizes first."""
        order = ["dimensions", "index", "matrix", "vector", "real", "positive"]
        pairs = {(name, guess): None for (name, _), guess in self.chosen.items()}
        # A matrix that is guessed with named rows need not be declared without them.
        rows = {g.arguments for _, g in pairs if "rows" in dict(g.options)}
        kept = [(n, g) for n, g in pairs if g.options or g.arguments not in rows]
        kept.sort(key=lambda pair: [*order, pair[1].call].index(pair[1].call))
        return [guess.line(name) for name, guess in kept]


def starter(settings: dict[str, Setting], sources: Sequence[Source]) -> Starter:
    """Guess declarations until no symbol is unknown, and then until the shapes fit."""
    found = Starter()
    others: dict[tuple[str, Guess], list[Guess]] = {}

    def faults(
        chosen: dict[tuple[str, Guess], Guess],
    ) -> list[tuple[Finding, FaultError]]:
        return list(_faults(_extended(settings, chosen), sources))

    text = " ".join(source.latex for source in sources)
    while len(others) < _MOST_SYMBOLS:
        count = len(others)
        for finding, fault in faults(found.chosen):
            # One at a time, since a later display may use what this one defines.
            if isinstance(fault, UnknownSymbolError) and len(others) == count:
                first, *rest = guesses(fault, text)
                key = finding.marks.settings[0], first
                if key not in others:
                    others[key], found.chosen[key] = rest, first
        if len(others) == count:
            break
    least = faults(found.chosen)
    alternatives = [(key, g) for key, options in others.items() for g in options]
    for key, guess in alternatives * 2:  # one change may make another worth while
        if least and len(tried := faults(found.chosen | {key: guess})) < len(least):
            found.chosen[key], least = guess, tried
    found.refusals = [
        (finding.source, fault)
        for finding, fault in least
        if isinstance(fault, RefusalError) and not isinstance(fault, UnknownSymbolError)
    ]
    return found


def _extended(
    settings: dict[str, Setting], chosen: dict[tuple[str, Guess], Guess]
) -> dict[str, Setting]:
    """Copy the settings, and declare the guesses in the copies."""
    copies: dict[Setting, Setting] = {}
    for setting in (s for named in settings.values() for s in named.lineage):
        copy = Setting(setting.parent and copies[setting.parent], setting.says)
        copies.setdefault(setting, copy).declared = list(setting.declared)
    for (name, _), guess in chosen.items():
        guess.declare(copies[settings[name]])
    return {name: copies[setting] for name, setting in settings.items()}


def _faults(
    settings: dict[str, Setting], sources: Sequence[Source]
) -> Iterator[tuple[Finding, FaultError]]:
    """Yield what is refused, or does not fit, on one instance of each link."""
    checker = Checker(settings)
    for source in sources:
        finding = Finding(source)
        with collecting(finding):
            claims, own, after = checker.read(finding)
            checker = checker if finding.marks.kind == "false" else after
            for namespace in map(after.namespace, own[:1]):
                for definition in claims.definitions:
                    with collecting(finding):
                        meanings.compile_entry(Compiler(namespace), definition)
                for link in claims.links:
                    with collecting(finding, link):
                        trial = Trial.of(link, namespace, finding.marks.varying)
                        trial.outcome(next(trial.cases(checker.instances.get(0))))
        for fault in finding.faults:
            if isinstance(fault, RefusalError | ShapeError):
                yield finding, fault
