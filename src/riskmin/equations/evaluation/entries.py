"""What a symbol can stand for. Settings and pages declare these."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from riskmin.equations.evaluation.values import Value
from riskmin.equations.syntax.tree import Node


class Domain(ABC):
    """The values that a variable may take."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, reach: int) -> Value:
        """Draw one that is near 1 in size, or within ``reach`` powers of ten of it."""

    def fit(self, value: Value) -> Value | None:
        """Return this value or one that it leads to, if that belongs here."""
        return None

    def special(self, numbers: Iterable[Value]) -> Iterable[Value]:
        """Propose values at which claims tend to fail, and some made of ``numbers``."""
        return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Entry:
    """A declaration about ``head``, and the sentence that tells the reader of it.

    ``needs`` is the part of that which restricts a claim, as λ > 0 does.
    """

    head: Node
    says: str = ""
    needs: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Dimension(Entry):
    """A size, which the instances take from ``sizes``.

    ``rank`` counts the varying sizes declared before it.
    """

    sizes: tuple[int, ...]
    rank: int = 0

    def size(self, instance: int) -> int:
        """Take the sizes in turn, but slip now and then: else n = d + 2 could pass."""
        count = len(self.sizes)
        slips = instance // count**self.rank if self.rank else 0
        return self.sizes[int(instance + slips) % count]


@dataclass(frozen=True, eq=False, kw_only=True)
class Variable(Entry):
    """A symbol that each instance draws, from ``domain(*given)``.

    ``support`` is where an optimum over it searches, and ``edges`` are the author's
    values to try as well.
    """

    domain: Callable[..., Domain]
    given: tuple[Node, ...] = ()
    support: Node | None = None
    edges: tuple[Node, ...] = ()
    is_number: bool = False
    sums_to_one: bool = False

    @property
    def is_discrete(self) -> bool:
        """Whether the values that it could take are listed."""
        return self.support is not None and self.support.kind == "set"


@dataclass(frozen=True, eq=False, kw_only=True)
class Index(Entry):
    """A symbol that runs through the finite set ``support``."""

    support: Node


@dataclass(frozen=True, eq=False, kw_only=True)
class Random(Entry):
    """A random variable, or a vector of ``size`` independent copies of one."""

    size: Node | None = None

    @property
    def has_few_values(self) -> bool:
        """Whether an expectation over it is a finite sum."""
        return True


@dataclass(frozen=True, eq=False, kw_only=True)
class Noise(Random):
    """One with any law that has these two moments, unless it ``is_gaussian``."""

    mean: Node
    sd: Node
    is_gaussian: bool = False

    @property
    def has_few_values(self) -> bool:
        """Whether it is not Gaussian, for then laws of two or three values serve."""
        return not self.is_gaussian


@dataclass(frozen=True, eq=False, kw_only=True)
class Law(Random):
    """One whose law is given.

    That is uniform on ``support`` unless there are ``weights``, one for each value, or
    a ``formula`` in the variable: its density, if the support is an interval. With a
    ``subset_size``, its values are the subsets of that size.
    """

    support: Node
    weights: tuple[Node, ...] = ()
    formula: Node | None = None
    subset_size: Node | None = None
    is_listed: bool = False

    @property
    def has_few_values(self) -> bool:
        """Whether the support is neither an interval nor a list without end."""
        is_endless = self.support.text.endswith((r"\dots \}", r"\infty \}"))
        return not (self.support.kind == "group" or is_endless)


@dataclass(frozen=True, eq=False, kw_only=True)
class Group(Entry):
    """A name for several random variables, such as a training set."""

    members: tuple[Node, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition(Entry):
    """A symbol, family or function given by a formula."""

    body: Node


@dataclass(frozen=True, eq=False, kw_only=True)
class Binding(Entry):
    """One that Python computes in float64, perhaps with a ``library`` function."""

    function: Callable[..., object]
    given: tuple[Node, ...]
    library: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Kinks(Entry):
    """Points at which to cut integrals over ``head``, beside those that are found."""

    points: tuple[Node, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Assumption(Entry):
    """A condition, ``head``, that an instance must meet."""
