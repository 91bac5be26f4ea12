"""Seeded instances, and the way to give their variables other values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from riskmin.equations.errors import FaultError
from riskmin.equations.evaluation import entries, meanings, names, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.scope import Branch, Instance, Reads, Run, Scope
from riskmin.equations.evaluation.scripts import constant, mapped
from riskmin.equations.evaluation.values import mp

MAX_DRAWS = 300  # enough for some to meet the assumptions
_REACHES = (1, 2, 1, 3, 1, 2, 6)  # of the wide instances, in turn


class Instances:
    """The drawn instances of one page, kept with all that was computed on them."""

    def __init__(self) -> None:
        self.taken: set[Branch] = set()
        self._made: dict[tuple[int, int], Instance] = {}

    def get(self, number: int, reach: int = 0) -> Instance:
        """Return one instance."""
        return self._made.setdefault(
            (number, reach), Instance(number, self.taken, reach)
        )

    def plain(self) -> Iterator[Instance]:
        """Yield instances whose numbers are near 1 in size."""
        return map(self.get, range(MAX_DRAWS))

    def wide(self) -> Iterator[Instance]:
        """Yield instances of every scale and conditioning."""
        return (self.get(k, _REACHES[k % len(_REACHES)]) for k in range(MAX_DRAWS))


@dataclass(frozen=True)
class Input:
    """A variable that a link reads: its value, its domain and the author's edges.

    It ``is_dependent`` if its bounds involve another variable.
    """

    key: str
    value: Run
    domain: Run
    edges: tuple[Run, ...]
    is_dependent: bool

    def fitted(self, proposal: Run) -> Run:
        """Fit a proposed value to this variable's domain, which may give None."""
        return mapped(lambda domain, value: domain.fit(value), self.domain, proposal)


def inputs_of(namespace: Namespace, reads: Reads) -> list[Input]:
    """List the variables that an expression reads, in the order declared."""
    found = []
    for entry in namespace.entries:
        if isinstance(entry, entries.Variable) and entry in reads.entries:
            compiler = Compiler(namespace)
            domain = mapped(entry.domain, *map(compiler.compile, entry.given))
            bounds = [isinstance(e, entries.Variable) for e in compiler.reads.entries]
            value = meanings.meaning(namespace, entry).run
            edges = tuple(map(compiler.compile, entry.edges))
            key = names.symbol(entry.head).key
            found.append(Input(key, value, domain, edges, any(bounds)))
    return found


def changed(
    start: Instance, inputs: Sequence[Input], proposals: Mapping[str, Run]
) -> Instance | None:
    """Give some variables new values, in order. Return None if one of them has none."""
    instance = start
    meter.renew()
    with mp.workdps(values.INPUT_DIGITS):
        for variable in inputs:
            proposal = proposals.get(variable.key)
            if not proposal and variable.is_dependent and variable.key in start.chosen:
                proposal = variable.fitted(constant(start.chosen[variable.key]))
            if not proposal:
                continue
            try:
                value = proposal(Scope(instance))
            except (FaultError, ArithmeticError, ValueError):
                return None
            if value is None:
                return None
            instance = instance.with_values({variable.key: value})
    return instance
