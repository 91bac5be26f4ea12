"""Check the displays of a page in order, carrying their definitions along."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from riskmin.equations.checking.claims import Claims, Link, claims_of
from riskmin.equations.checking.finding import Finding
from riskmin.equations.checking.instances import Instances
from riskmin.equations.checking.marks import Marks, Source, read_marks
from riskmin.equations.checking.trials import (
    CounterexampleError,
    Trial,
    against_binding,
)
from riskmin.equations.errors import (
    FaultError,
    MismatchError,
    RefusalError,
    ShapeError,
    UndefinedError,
)
from riskmin.equations.evaluation import meanings
from riskmin.equations.evaluation.entries import Binding, Definition, Entry
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.settings.setting import Setting


@contextmanager
def blaming(link: Link, source: Source) -> Iterator[None]:
    """Make a fault name the link in which it arose."""
    try:
        yield
    except FaultError as fault:
        if fault.at is None:
            fault.at = link.sign.start
            sides = (
                source.latex[side.start : side.end] for side in (link.left, link.right)
            )
            quoted = f" {link.sign.text} ".join(
                " ".join(side.split()) for side in sides
            )
            fault.add_note(f"  link: {quoted}")
        raise


@dataclass(frozen=True)
class Checker:
    """The state of a page between two displays: the definitions made so far."""

    settings: dict[str, Setting]
    instances: Instances = field(default_factory=Instances)
    defined: tuple[tuple[Setting, Definition], ...] = ()

    def namespace(self, setting: Setting, extra: Iterable[Entry] = ()) -> Namespace:
        """Gather the symbols in force. A variant's own come last, and so win."""
        found: list[Entry] = []
        for ancestor in setting.lineage:
            found += ancestor.declared
            found += [entry for owner, entry in self.defined if owner is ancestor]
        return Namespace([*found, *extra])

    def check(
        self, source: Source, only: set[Entry] | None = None
    ) -> tuple[Finding, "Checker"]:
        """Check a display, or ``only`` the links that read some entries; move on."""
        try:
            return self._check(source, only)
        except RecursionError:
            raise RefusalError("the expression is too long, or too deep") from None
        except (TypeError, ValueError, AttributeError, LookupError) as error:
            # A value of a kind that no rule expects, such as a set under a root.
            raise RefusalError(f"this cannot be evaluated: {error!r}") from error

    def _check(
        self, source: Source, only: set[Entry] | None
    ) -> tuple[Finding, "Checker"]:
        marks = read_marks(source.latex)
        if marks.kind not in ("claim", "false"):
            return Finding(source, marks), self
        claims = claims_of(source.latex)
        finding = Finding(source, marks, claims.definitions, len(claims.links))
        settings = [self._named(name) for name in marks.settings]
        hypotheses = [h for setting in settings for h in setting.breakable]
        for at, name in marks.uses:
            if self._named(name) not in hypotheses:
                raise RefusalError(f"{name} is not a hypothesis of this setting", at)
        owners = [s for s in settings if not set(s.lineage[:-1]) & set(settings)]
        new = tuple((owner, entry) for owner in owners for entry in claims.definitions)
        after = replace(self, defined=self.defined + new)

        for setting in settings:
            if marks.kind == "false":
                after._refute(claims, setting, finding)
            else:
                after._check_definitions(claims, setting, finding, only)
                after._check_links(claims, setting, finding, only)
        return finding, self if marks.kind == "false" else after

    def _named(self, name: str) -> Setting:
        if name not in self.settings:
            raise RefusalError(f"the setting's file has no {name}", 0)
        return self.settings[name]

    def _check_definitions(
        self,
        claims: Claims,
        setting: Setting,
        finding: Finding,
        only: set[Entry] | None,
    ) -> None:
        """Compile each definition, and compare it with any binding that it replaces."""
        namespace = self.namespace(setting)
        for definition in claims.definitions:
            meanings.compile_body(namespace, definition)
            before = Namespace(e for e in namespace.entries if e is not definition)
            head = namespace.heads[definition]
            if namespace.holder(head) is definition and isinstance(
                before.holder(head), Binding
            ):
                sign = replace(definition.head, kind="RELATION", text="=", parts=())
                link = Link(definition.body, sign, definition.head, definition.head)
                with blaming(link, finding.source):
                    trial = against_binding(link, namespace, before)
                    if only is None or only & trial.reads.entries:
                        finding.record(trial, setting, trial.run(self.instances))
                        finding.links += (
                            setting is self.settings[finding.marks.settings[0]]
                        )

    def _check_links(
        self,
        claims: Claims,
        setting: Setting,
        finding: Finding,
        only: set[Entry] | None,
    ) -> None:
        namespace, marks = self.namespace(setting), finding.marks
        hypotheses = setting.breakable
        permits = [(_covered(claims, at), self._named(name)) for at, name in marks.uses]
        unused = list(permits)
        for link in claims.links:
            with blaming(link, finding.source):
                trial = Trial.of(link, namespace, marks.varying, self.instances)
                if only is not None and not only & trial.reads.entries:
                    continue
                finding.record(trial, setting, trial.run(self.instances))
                for hypothesis in hypotheses:
                    own = [p for p in permits if link in p[0] and p[1] is hypothesis]
                    if self._needs(link, setting, hypothesis, marks, may=bool(own)):
                        finding.needed.append(hypothesis)
                        unused = [permit for permit in unused if permit not in own]
        if only is None and any(hypothesis in hypotheses for _, hypothesis in unused):
            raise MismatchError(
                "a “% uses” is not needed: the link holds without it", marks.uses[0][0]
            )

    def _needs(
        self,
        link: Link,
        setting: Setting,
        hypothesis: Setting,
        marks: Marks,
        *,
        may: bool,
    ) -> bool:
        """Test a link with a hypothesis broken. It must hold, unless it ``may`` not."""
        broken = self.namespace(setting, hypothesis.declared)
        trial = Trial.of(link, broken, marks.varying, self.instances)
        if not trial.reads.entries & set(hypothesis.declared):
            return False
        try:
            trial.run(self.instances)
        except (MismatchError, UndefinedError) as fault:
            if not may:
                fault.add_note(f"  with this hypothesis broken: {hypothesis.says}")
                fault.add_note("  if the step needs it, say so with “% uses”")
                raise
            return True
        return False

    def _refute(self, claims: Claims, setting: Setting, finding: Finding) -> None:
        """Find a false link in each statement."""
        namespace, standing = self.namespace(setting), {k.first for k in claims.links}
        for link in claims.links:
            if link.first not in standing:
                continue
            with blaming(link, finding.source):
                trial = Trial.of(link, namespace, finding.marks.varying, self.instances)
                try:
                    trial.run(self.instances)
                except (CounterexampleError, ShapeError) as fault:
                    finding.record(trial, setting, 1)
                    finding.refutation = finding.refutation or fault
                    standing.remove(link.first)
        if standing or not claims.links:
            at = min((side.start for side in standing), default=0)
            raise MismatchError(
                "this is marked false, but no counterexample was found", at
            )


def _covered(claims: Claims, offset: int) -> list[Link]:
    """Return the link just before a mark, or all if it stands above them all."""
    earlier = [link for link in claims.links if link.sign.start < offset]
    if not earlier:
        return list(claims.links)
    return [max(earlier, key=lambda link: link.sign.start)]
