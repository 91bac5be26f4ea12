"""A compiled link, with the conditions under which it is claimed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from math import prod
from typing import NamedTuple

from riskmin.equations.checking import comparison, roots, verdicts
from riskmin.equations.checking.claims import Link
from riskmin.equations.checking.comparison import Comparison, Outcome
from riskmin.equations.checking.instances import Input, inputs_of
from riskmin.equations.errors import RefusalError, TooLargeError
from riskmin.equations.evaluation import conditions, entries, relations
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.scope import Instance, Reads, Run, Scope
from riskmin.equations.evaluation.values import MAX_TERMS, Value
from riskmin.equations.syntax.tree import Node


class Case(NamedTuple):
    """An instance, values for the free indices, and perhaps a move onto a condition."""

    instance: Instance
    indices: Mapping[str, Value]
    move: Run | None = None


@dataclass
class Trial:
    """All that is needed to test one link on one instance.

    ``ranges`` has the values of each free index, and ``fixed`` those that a guard such
    as w = … gives. Each of the ``moves`` changes a scope so that it meets a condition.
    """

    link: Link
    compiler: Compiler
    comparison: Comparison
    conditions: list[Run] = field(default_factory=list)
    ranges: dict[str, Run] = field(default_factory=dict)
    fixed: dict[str, Run] = field(default_factory=dict)
    moves: list[Run] = field(default_factory=list)

    @property
    def reads(self) -> Reads:
        """What the link and its conditions depend on."""
        return self.compiler.reads

    @property
    def sign(self) -> str:
        """The relation or the connective."""
        return self.link.sign.text

    @cached_property
    def inputs(self) -> list[Input]:
        """The variables that the link reads."""
        return inputs_of(self.compiler.namespace, self.reads)

    @staticmethod
    def of(link: Link, namespace: Namespace, varying: str) -> "Trial":
        """Compile a link in a namespace."""
        compiler = Compiler(namespace)
        link = comparison.standardised(compiler, link)
        guards = list(link.guards)
        ranges = dict(_ranges(compiler, guards))
        compiler.bound = frozenset(ranges)
        trial = Trial(link, compiler, comparison.compare(compiler, link, varying))
        if both := compiler.integrated & compiler.reads.free:
            message = f"this could be an antiderivative in {min(both)}: give its limits"
            raise RefusalError(message, link.left.start)
        trial.ranges = ranges
        trial.conditions = [conditions.condition(compiler, guard) for guard in guards]
        options = [guard for guard in guards if guard.kind == "either"]
        trial.fixed = dict(
            roots.stated(compiler, [g for g in guards if g not in options])
        )
        sides = [link.left, link.right] if comparison.is_logical(link) else []
        trial.moves += [
            partial(_bound, *s) for s in roots.stated(compiler, options + sides)
        ]
        for side in sides:
            trial.moves += roots.solved(compiler, [side], roots.ALL_ORDERS)
        return trial._completed(guards)

    @staticmethod
    def against_binding(link: Link, defined: Namespace, bound: Namespace) -> "Trial":
        """Compile the claim that a symbol's definition and its binding agree."""
        by_page, by_python = Compiler(defined), Compiler(bound)
        left, right = by_page.compile(link.right), by_python.compile(link.right)
        by_page.reads.include(by_python.reads)
        agree = partial(relations.equal, tolerance=relations.FLOAT_TOLERANCE)
        return Trial(link, by_page, comparison.by(agree, left, right))._completed([])

    def _completed(self, guards: list[Node]) -> "Trial":
        """Add the setting's assumptions that bear on the link, and its free indices."""
        namespace, assumed = self.compiler.namespace, []
        for entry in namespace.entries:
            if isinstance(entry, entries.Assumption):
                own = Compiler(namespace)
                holds = conditions.condition(own, node := own.read(entry.head))
                shared = own.reads.entries & self.reads.entries
                if any(
                    isinstance(e, entries.Variable | entries.Dimension) for e in shared
                ):
                    self.conditions.append(holds)
                    self.reads.include(own.reads)
                    self.reads.entries.add(entry)
                    assumed.append(node)
        self.fixed |= roots.stated(self.compiler, [n for n in assumed if n.signs])
        self.moves += roots.solved(self.compiler, [*guards, *assumed], roots.WEAK)
        for key in sorted(self.reads.free - set(self.ranges)):
            if isinstance(index := namespace.values.get(key), entries.Index):
                self.ranges[key] = self.compiler.compile(index.support)
        return self

    def cases(self, instance: Instance) -> Iterator[Case]:
        """Yield every case of an instance."""
        meter.renew()
        supports = [support(Scope(instance)) for support in self.ranges.values()]
        if prod(map(len, supports)) > MAX_TERMS:
            raise TooLargeError(
                "its free indices take too many steps: use smaller sizes"
            )
        for indices in product(*supports):
            for move in (None, *self.moves):
                yield Case(instance, dict(zip(self.ranges, indices, strict=True)), move)

    def scope(self, case: Case) -> Scope | None:
        """Return where a case is evaluated, if it meets the conditions."""
        scope = Scope(case.instance, dict(case.indices))
        for key, value in self.fixed.items():
            scope = _bound(key, value, scope)
        moved: Scope | None = case.move(scope) if case.move else scope
        return (
            moved if moved and all(holds(moved) for holds in self.conditions) else None
        )

    def outcome(self, case: Case) -> Outcome | None:
        """Test a case, unless it does not meet the conditions."""

        def attempt() -> Outcome | None:
            scope = self.scope(case)
            return self.comparison(scope) if scope else None

        return verdicts.settled(attempt, self.sign, self.reads)


def _bound(key: str, value: Run, scope: Scope) -> Scope:
    return scope.bind({key: value(scope)})


def _ranges(compiler: Compiler, guards: list[Node]) -> Iterator[tuple[str, Run]]:
    r"""Find the guards that list an index's values, as ``j \in [d]`` does."""
    for guard in guards:
        if guard.signs == [r"\in"] and guard.children[0].kind == "NAME":
            key, members = guard.children[0].text, conditions.as_set(guard.children[2])
            is_index = key not in compiler.namespace.values or compiler.is_index(key)
            if is_index and members.kind != "interval" and "mathbb" not in members.text:
                yield key, compiler.compile(members)
