"""Where a compiled expression runs, and the record of what it reads."""

import zlib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

import numpy as np

from riskmin.equations.evaluation.entries import Entry
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.values import Value, fingerprint, mp

_WORK_OF_A_STEP = 12


class Trait(Enum):
    """Something about an expression that decides how it is tested."""

    FLOAT = auto()  # reads a float64 result
    APPROXIMATE = auto()  # integrates, takes a limit or runs a solver
    ROUNDED = auto()  # is compared with a rounded decimal
    PIECEWISE = auto()  # has a kink or a jump


class Branch(NamedTuple):
    """One of the ``cases`` of the expression ``owner``, or an indicator's value."""

    owner: str
    condition: str


@dataclass
class Reads:
    """What an expression depends on, through its definitions too."""

    free: set[str] = field(default_factory=set)
    summed: set[str] = field(default_factory=set)
    entries: set[Entry] = field(default_factory=set)
    traits: set[Trait] = field(default_factory=set)
    branches: set[Branch] = field(default_factory=set)

    def include(self, other: "Reads", bound: frozenset[str] = frozenset()) -> None:
        """Add what a part reads, but for the names that are bound around it."""
        self.free |= other.free - bound
        self.entries |= other.entries
        self.traits |= other.traits
        self.branches |= other.branches


@dataclass
class Kinks:
    """While a method studies a function: the argument of each absolute value met.

    The k-th is replaced by ``signs[k]`` times its argument, if that is given.
    ``switches`` holds these and every other number whose sign picks a piece.
    """

    signs: Mapping[int, int]
    arguments: list[Value] = field(default_factory=list)
    switches: list[Value] = field(default_factory=list)


@dataclass
class Instance:
    """One seeded draw of all the variables, made as they are asked for.

    Draws are near 1 in size, or within ``reach`` powers of ten of that. ``chosen``
    gives some variables other values, and those named in ``redrawn`` get a second,
    independent draw, or their value in ``second``. ``taken`` collects branches taken.
    """

    number: int
    taken: set[Branch]
    reach: int = 0
    chosen: Mapping[str, Value] = field(default_factory=dict)
    redrawn: frozenset[str] = frozenset()
    second: Mapping[str, Value] = field(default_factory=dict)
    draws: dict[Hashable, Value] = field(default_factory=dict)
    memory: dict[Hashable, Value] = field(default_factory=dict)
    kinks: Kinks | None = None

    def rng(self, key: str, purpose: str = "") -> np.random.Generator:
        """Return the generator for one variable, so that no draw disturbs another."""
        name, is_redrawn = (
            zlib.crc32((key + purpose).encode()),
            int(key in self.redrawn),
        )
        meter.work += 20
        return np.random.default_rng([self.number, name, is_redrawn, self.reach])

    def with_values(self, chosen: Mapping[str, Value]) -> "Instance":
        """Return the instance in which these variables have these values."""
        return replace(self, chosen={**self.chosen, **chosen}, memory={}, kinks=None)

    def drawn_again(self, keys: frozenset[str]) -> "Instance":
        """Return the instance in which these variables have a second draw."""
        chosen = {key: value for key, value in self.chosen.items() if key not in keys}
        chosen |= self.second
        return replace(self, chosen=chosen, redrawn=keys, draws={}, memory={})


@dataclass(slots=True)
class Scope:
    """An instance, and the values that sums, calls and the like have put over it."""

    instance: Instance
    local: dict[str, Value] = field(default_factory=dict)

    def bind(self, values: Mapping[str, Value]) -> "Scope":
        """Return the scope in which these names have these values."""
        meter.spend(_WORK_OF_A_STEP)
        return Scope(self.instance, {**self.local, **values})

    def switch(self, value: Value) -> Value:
        """Return a number, and tell whoever watches that its sign picks a piece."""
        if self.instance.kinks is not None:
            self.instance.kinks.switches.append(value)
        return value

    def absolute(self, value: Value) -> Value:
        """Return the absolute value of a number, and tell any solver of the kink."""
        kinks = self.instance.kinks
        if kinks is None:
            return abs(value)
        sign = kinks.signs.get(len(kinks.arguments))
        kinks.arguments.append(self.switch(value))
        return abs(value) if sign is None else sign * value


Run: TypeAlias = Callable[[Scope], Value]


class Term(NamedTuple):
    """A compiled expression."""

    run: Run
    reads: Reads


def remembered(run: Run, reads: Reads, name: Hashable) -> Run:
    """Evaluate ``run`` once for each instance and each value of the names it reads."""
    identity, free = (name, frozenset(reads.entries)), sorted(reads.free)

    def recall(scope: Scope) -> Value:
        local, instance = scope.local, scope.instance
        given = tuple([(key, fingerprint(local[key])) for key in free if key in local])
        kinks, exponents = instance.kinks, meter.exponents
        if given and kinks is not None:
            return run(scope)
        meter.work += 4
        key = (identity, mp.prec, given)
        if (found := instance.memory.get(key)) is None:
            # A constant has no kink in the variables of whoever watches.
            instance.kinks = meter.exponents = None
            try:
                with meter.far_afield():
                    meter.span = 0
                    found = instance.memory[key] = run(scope), meter.span
            finally:
                instance.kinks, meter.exponents = kinks, exponents
        value, span = found
        if span:
            meter.reach(span)
        return value

    return recall
