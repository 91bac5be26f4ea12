"""Try one link on many instances."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from riskmin.equations.checking import messages
from riskmin.equations.checking.claims import Link
from riskmin.equations.checking.comparison import (
    Comparison,
    Outcome,
    compare,
    is_logical,
)
from riskmin.equations.checking.instances import Instances
from riskmin.equations.errors import (
    FaultError,
    MismatchError,
    RefusalError,
    UndefinedError,
)
from riskmin.equations.evaluation import conditions, entries, names, relations
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.scope import Instance, Reads, Run, Scope, Trait
from riskmin.equations.syntax.tree import Node

# Numbers of ordinary instances and of edge instances. An equality that holds to 25
# digits on a few instances is no accident; an inequality may be, and so may an
# equality whose sides are made of pieces.
_EQUALITY, _INEQUALITY, _SLOW = (6, 24), (40, 240), (4, 24)
_EQUALITIES = ("=", r"\overset{c}{=}", r"\propto")


class CounterexampleError(MismatchError):
    """A link is false for these values of its symbols."""

    def __init__(self, given: list[tuple[str, str]], outcome: Outcome) -> None:
        self.given = given
        self.sides = messages.show_both(outcome.left, outcome.right)
        listed = "".join(f"\n    {key} = {value}" for key, value in given)
        super().__init__(
            f"the link is false\n  counterexample:{listed or ' it has no variables'}"
            f"\n  left:  {self.sides[0]}\n  right: {self.sides[1]}"
        )


@dataclass
class Trial:
    """A compiled link, with the conditions under which it is claimed."""

    namespace: Namespace
    reads: Reads
    comparison: Comparison
    conditions: list[Run]
    # Values to give to symbols: always, for a guard w = …; also, for such a condition.
    fixed: dict[str, Run]
    suggested: list[tuple[str, Run]]
    ranges: dict[str, Run]
    sign: Node

    @staticmethod
    def of(
        link: Link, namespace: Namespace, varying: str, instances: Instances
    ) -> "Trial":
        """Compile a link in a namespace."""
        compiler, ranges = Compiler(namespace), {}
        guards = [guard for guard in link.guards if not names.as_symbol(guard)]
        for guard in guards:
            parts = guard.children
            key = parts[0].text
            is_index = key not in namespace.values or namespace.is_index(key)
            is_range = guard.kind == "chain" and parts[1].text == r"\in"
            if (
                is_range
                and is_index
                and parts[0].kind == "NAME"
                and parts[2].kind != "group"
            ):
                ranges[key] = compiler.compile(parts[2])
        compiler.bound = frozenset(ranges)
        comparison = compare(compiler, link, varying, instances)
        options = [guard for guard in guards if guard.kind == "either"]
        fixed = dict(_stated_values(compiler, [g for g in guards if g not in options]))
        options += [link.left, link.right] if is_logical(link) else []
        suggested = list(_stated_values(compiler, options))
        trial = Trial(
            namespace,
            compiler.reads,
            comparison,
            [],
            fixed,
            suggested,
            ranges,
            link.sign,
        )
        trial.conditions = [conditions.condition(compiler, guard) for guard in guards]
        return trial.with_assumptions(compiler)

    def with_assumptions(self, compiler: Compiler) -> "Trial":
        """Add the setting's assumptions that bear on the link, and its free indices."""
        for entry in self.namespace.entries:
            if isinstance(entry, entries.Assumption):
                own = Compiler(self.namespace)
                holds = conditions.condition(own, entry.head)
                shared = own.reads.entries & self.reads.entries
                if any(
                    isinstance(e, entries.Variable | entries.Dimension) for e in shared
                ):
                    self.conditions.append(holds)
                    self.reads.include(own.reads)
                    self.reads.entries.add(entry)
        for key in sorted(self.reads.free - set(self.ranges)):
            if isinstance(index := self.namespace.values.get(key), entries.Index):
                self.ranges[key] = compiler.compile(index.support)
        return self

    def run(self, instances: Instances) -> int:
        """Return the number of instances on which the link held, or raise."""
        is_piecewise = self.reads.branches or Trait.PIECEWISE in self.reads.traits
        is_equality = self.sign.text in _EQUALITIES and not is_piecewise
        wanted, edges = _EQUALITY if is_equality else _INEQUALITY
        if Trait.SLOW in self.reads.traits:
            wanted, edges = _SLOW
        drawn = entries.Variable | entries.Dimension | entries.Random
        if not any(isinstance(entry, drawn) for entry in self.reads.entries):
            wanted = 1

        count = 0
        seen: list[Outcome] = []
        for instance in instances.drawn():
            count += self._on(instance, seen)
            if count == wanted:
                break
        for instance in instances.at_edges(self.reads, self.namespace, edges):
            try:
                count += self._on(instance, seen)
            except UndefinedError:
                continue  # such as 0/0 at an edge, where nothing is claimed
        needed = {r"\iff": {True, False}, r"\implies": {True}}.get(
            self.sign.text, set()
        )
        lefts = {outcome.left is True for outcome in seen}
        if not count or (wanted > 1 and not needed <= lefts):
            raise MismatchError(
                "no instance puts this to the test: add edges, or move bounds"
            )
        if all(outcome.idle for outcome in seen):
            raise RefusalError("neither side changes with what is said to vary")
        return count

    def _on(self, instance: Instance, seen: list[Outcome]) -> bool:
        """Test one instance, and say whether it met the conditions."""
        tested = False
        try:
            for scope in self._scopes(Scope(instance)):
                if all(holds(scope) for holds in self.conditions):
                    outcome, tested = self.comparison(scope), True
                    if not outcome.holds:
                        given = messages.instance_values(
                            scope, self.reads, self.namespace
                        )
                        raise CounterexampleError(given, outcome)
                    seen.append(outcome)
        except FaultError:
            raise
        except (ArithmeticError, ValueError) as error:
            cause = str(error) or "division by zero"
            raise UndefinedError(f"an expression has no value: {cause}") from error
        return tested

    def _scopes(self, start: Scope) -> Iterator[Scope]:
        for indices in product(*(support(start) for support in self.ranges.values())):
            start.instance.steps = 0
            scope = start.bind(dict(zip(self.ranges, indices, strict=True)))
            for key, value in self.fixed.items():
                scope = scope.bind({key: value(scope)})
            yield scope
            for key, value in self.suggested:
                yield scope.bind({key: value(scope)})


def _stated_values(compiler: Compiler, nodes: list[Node]) -> Iterator[tuple[str, Run]]:
    """Find conditions of the form w = …, which a random w would never meet."""
    for node in nodes:
        if node.kind in ("both", "either"):
            yield from _stated_values(compiler, list(node.children))
        elif node.kind == "chain" and [sign.text for sign in node.children[1::2]] == [
            "="
        ]:
            symbol = names.as_symbol(node.children[0])
            entry = compiler.namespace.values.get(symbol.key) if symbol else None
            if symbol and not symbol.scripts and isinstance(entry, entries.Variable):
                yield symbol.key, compiler.compile(node.children[2])


def against_binding(link: Link, defined: Namespace, bound: Namespace) -> Trial:
    """Compile the claim that a symbol's definition and its binding agree."""
    by_page, by_python = Compiler(defined), Compiler(bound)
    left, right = by_page.compile(link.right), by_python.compile(link.right)
    by_page.reads.include(by_python.reads)
    tolerance = conditions.tolerance(by_page.reads)

    def comparison(scope: Scope) -> Outcome:
        a, b = left(scope), right(scope)
        return Outcome(relations.equal(a, b, tolerance), a, b)

    return Trial(
        defined, by_page.reads, comparison, [], {}, [], {}, link.sign
    ).with_assumptions(by_page)
