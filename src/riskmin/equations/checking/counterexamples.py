"""Tell a case in the symbols of its own equation.

A symbol with one value is given by that value. A function, or a symbol that the
equation averages or differentiates, is given by its definition or its law, and then
the symbols in those are told in the same way.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from riskmin.equations.checking import messages
from riskmin.equations.checking.trials import Case, Trial
from riskmin.equations.errors import FaultError
from riskmin.equations.evaluation import entries, laws, meanings, names, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.entries import Entry
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.scope import Scope
from riskmin.equations.evaluation.values import Value

_MOST_OUTCOMES_LISTED = 6


@dataclass
class Account:
    """Clauses, with maths between dollar signs: values, and what connects them."""

    values: list[str] = field(default_factory=list)
    meanings: list[str] = field(default_factory=list)


def accounts(trial: Trial, case: Case, *, latex: bool) -> tuple[Account, Account]:
    """Return what the equation's own symbols are, and what lies behind those."""
    meter.renew()
    scope = Scope(case.instance, dict(case.indices))
    with suppress(FaultError, ArithmeticError, ValueError):
        scope = trial.scope(case) or scope
    teller = _Teller(trial, scope, latex)
    own, behind = Account(), Account()
    later = teller.tell(list(trial.compiler.named), own, trial.compiler.varied)
    while later:
        parts = {entry: list(teller.parts(entry).named) for entry in later}
        behind.meanings += [_meaning(entry) for entry in later if parts[entry]]
        later = teller.tell(
            [p for named in parts.values() for p in named], behind, set()
        )
    return own, behind


def as_text(trial: Trial, case: Case) -> str:
    """List a case for a terminal."""
    own, behind = accounts(trial, case, latex=False)
    lines = [*own.values, *own.meanings, *behind.values]
    listed = "".join(f"\n    {line.replace('$', '')}" for line in lines)
    return f"  with:{listed}" if lines else "  it has no variables"


def _meaning(entry: Entry) -> str:
    if not isinstance(entry, entries.Definition) or entry.says:
        return entry.says
    is_line_of_matrix = entry.head.text.endswith(r"_ { \imath }")
    return (
        ""
        if is_line_of_matrix
        else messages.tidy(f"${entry.head.text} := {entry.body.text}$")
    )


@dataclass
class _Teller:
    trial: Trial
    scope: Scope
    latex: bool
    told: set[Entry] = field(default_factory=set)

    @property
    def has_arrays(self) -> bool:
        """Whether some variable is a vector or a matrix."""
        inputs = self.trial.inputs
        return any(values.is_array(variable.value(self.scope)) for variable in inputs)

    def parts(self, entry: Entry) -> Compiler:
        """Compile an entry afresh, to learn what it names and varies."""
        compiler = Compiler(self.trial.compiler.namespace)
        meanings.compile_entry(compiler, entry)
        return compiler

    def tell(
        self, named: list[Entry], account: Account, varied: set[str]
    ) -> list[Entry]:
        """Add these entries. Return those that were defined, but are given by value."""
        by_value = []
        for entry in named:
            if entry in self.told:
                continue
            self.told.add(entry)
            is_own = entry in self.trial.compiler.named
            if isinstance(entry, entries.Dimension) and not is_own and self.has_arrays:
                continue  # their sizes show it
            clauses = list(self._values(entry, varied))
            account.values += clauses
            is_defined = isinstance(entry, entries.Definition | entries.Binding)
            if is_defined and clauses:
                by_value.append(entry)
            elif is_defined or (isinstance(entry, entries.Random) and not clauses):
                meaning, is_whole = self._law(entry) or (_meaning(entry), False)
                account.meanings += filter(None, [meaning])
                if not is_whole:
                    parts = self.parts(entry)
                    by_value += self.tell(
                        list(parts.named), account, varied | parts.varied
                    )
        return by_value

    def _shown(self, value: Value) -> str:
        return messages.show(value, latex=self.latex, zero=values.small(values.NOISE))

    def _values(self, entry: Entry, varied: set[str]) -> Iterator[str]:
        """Yield "a = 1", if the entry has one value here, or one for each index."""
        namespace, head = self.trial.compiler.namespace, entry.head
        if head.kind == "term" or not (_meaning(entry) or entry not in namespace.heads):
            return  # a function, or the rows of a matrix
        symbol = names.symbol(head)
        if entry not in namespace.heads:
            if symbol.key not in self.trial.reads.free:
                return
            head = names.unsquared(head)[0]
        compiler = Compiler(namespace)
        with suppress(FaultError, ArithmeticError, ValueError):
            run = compiler.compile(head)
            if entry in namespace.heads and varied & compiler.reads.free - set(
                self.scope.local
            ):
                return
            free = [k for k in compiler.reads.free if namespace.is_index(k)]
            if not (unset := [key for key in free if key not in self.scope.local]):
                yield f"${messages.tidy(head.text)} = {self._shown(run(self.scope))}$"
            elif len(unset) == 1 and isinstance(
                index := namespace.values[unset[0]], entries.Index
            ):
                members = compiler.compile(index.support)(self.scope)
                each = [
                    self._shown(run(self.scope.bind({unset[0]: k}))) for k in members
                ]
                if entry is not index:
                    yield f"${messages.tidy(head.text)} = {', '.join(each)}$ in turn"

    def _law(self, entry: Entry) -> tuple[str, bool] | None:
        """Word a random variable's law, and say whether that needs nothing else."""
        if not isinstance(entry, entries.Random):
            return None
        compiler = Compiler(self.trial.compiler.namespace)
        with suppress(FaultError, ArithmeticError, ValueError):
            copies = (
                laws.copies(compiler, entry)(self.scope) if entry.has_few_values else []
            )
            depends = any(isinstance(e, entries.Random) for e in compiler.reads.entries)
            worded = {self._outcomes(law) for law in copies}
            if (
                len(worded) == 1
                and not depends
                and len(copies[0]) <= _MOST_OUTCOMES_LISTED
            ):
                each = f"each of the {len(copies)} entries of " if entry.size else ""
                return (
                    f"{each}${messages.tidy(entry.head.text)}$ is {worded.pop()}",
                    True,
                )
        return entry.needs or entry.says, False

    def _outcomes(self, law: laws.Outcomes) -> str:
        members, chances = (
            [f"${self._shown(v)}$" for v in row] for row in zip(*law, strict=True)
        )
        if len(set(chances)) == 1:
            return f"{messages.joined(members, 'or')} with equal chances"
        return (
            f"{messages.joined(members, 'or')} with chances {messages.joined(chances)}"
        )
