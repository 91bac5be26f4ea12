"""The calls by which a setting declares its symbols.

Each also words the assumption that the reader is shown; ``{}`` stands for the symbol.
"""

import pkgutil
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, TypeAlias

from riskmin.equations.errors import RefusalError
from riskmin.equations.evaluation import entries, values
from riskmin.equations.evaluation.values import Value
from riskmin.equations.settings import draws
from riskmin.equations.syntax.parser import parse_display, parse_list
from riskmin.equations.syntax.tree import Node

Latex: TypeAlias = str | float


def one(latex: Latex) -> Node:
    """Parse a single expression."""
    found = parse_list(
        latex
        if isinstance(latex, str)
        else f"{Decimal(str(latex)):f}".removesuffix(".0")
    )
    if len(found) != 1:
        raise RefusalError(f"{latex} is not one expression")
    return found[0]


def listed(items: Sequence[Latex]) -> str:
    """Join some expressions with commas."""
    return ", ".join(map(str, items))


class Declarations:
    """A list of entries, and the calls that add to it."""

    def __init__(self) -> None:
        self.declared: list[entries.Entry] = []

    def _add(
        self, kind: type[entries.Entry], names: str, says: str, **fields: Any
    ) -> None:
        for head in parse_list(names):
            sentence = says.replace("{}", f"${names[head.start : head.end]}$", 1)
            self.declared.append(kind(head=head, says=sentence, **fields))

    def dimensions(self, **sizes: int | Sequence[int]) -> None:
        """Declare sizes, which the instances take in varying combinations."""
        for name, size in sizes.items():
            options = (size,) if isinstance(size, int) else tuple(size)
            says = "{} is " + " or ".join(map(str, dict.fromkeys(options)))
            if not options or min(options) < 1:
                raise RefusalError(f"{name} needs a size of at least 1")
            rank = sum(
                isinstance(e, entries.Dimension) and len(e.sizes) > 1
                for e in self.declared
            )
            self._add(entries.Dimension, name, says, sizes=options, rank=rank)

    def index(self, names: str, last: Latex, *, start: Latex = 1) -> None:
        """Declare indices, and the range that a bare sum over one has."""
        self._add(
            entries.Index, names, "", support=one(rf"\{{{start}, \dots, {last}\}}")
        )

    def _numbers(
        self,
        names: str,
        says: str,
        draw: Callable[..., Value],
        given: Sequence[Latex],
        support: str,
        size: Latex | None,
        edges: Sequence[Latex],
    ) -> None:
        if edges:
            says += f" (also ${listed(edges)}$)"
        nodes = tuple(map(one, edges))
        if size is not None:
            draw, given = draws.repeated(draw), [*given, size]
            says = f"each of the ${size}$ entries of {says}"
            nodes = tuple(one(rf"({edge}) \mathbf{{1}}_{{{size}}}") for edge in edges)
        self._add(
            entries.Variable,
            names,
            says,
            draw=draw,
            given=tuple(map(one, given)),
            support=one(support),
            edges=nodes,
            is_number=size is None,
        )

    def real(
        self,
        names: str,
        low: Latex = -2,
        high: Latex = 2,
        *,
        size: Latex | None = None,
        edges: Sequence[Latex] = (),
        support: str = r"\mathbb{R}",
    ) -> None:
        """Declare numbers drawn between two bounds. An argmin searches ``support``."""
        says = f"{{}} lies between ${low}$ and ${high}$"
        self._numbers(names, says, draws.between, [low, high], support, size, edges)

    def positive(
        self, names: str, low: Latex = 0.2, high: Latex = 3, **options: Any
    ) -> None:
        """Declare positive numbers."""
        self.real(names, low, high, support=r"[0, \infty)", **options)

    def probability(
        self, names: str, low: Latex = 0.05, high: Latex = 0.95, **options: Any
    ) -> None:
        """Declare probabilities."""
        self.real(names, low, high, support="[0, 1]", **options)

    def integer(
        self,
        names: str,
        low: Latex,
        high: Latex,
        *,
        size: Latex | None = None,
        edges: Sequence[Latex] = (),
    ) -> None:
        """Declare whole numbers."""
        says = f"{{}} is a whole number from ${low}$ to ${high}$"
        support = rf"\{{{low}, \dots, {high}\}}"
        self._numbers(
            names, says, draws.whole_between, [low, high], support, size, edges
        )

    def choice(
        self, names: str, members: Sequence[Latex], *, size: Latex | None = None
    ) -> None:
        """Declare numbers that take one of these values."""
        support = rf"\{{{listed(members)}\}}"
        says = f"{{}} is one of ${listed(members)}$"
        self._numbers(names, says, draws.member, [support], support, size, ())

    def vector(self, names: str, size: Latex) -> None:
        """Declare columns."""
        says = f"{{}} has ${size}$ random entries"
        self._add(entries.Variable, names, says, draw=draws.general, given=(one(size),))

    def simplex(self, names: str, size: Latex) -> None:
        """Declare columns of positive entries that sum to 1."""
        says = f"{{}} has ${size}$ positive entries that sum to 1"
        fields = {"draw": draws.simplex, "given": (one(size),), "sums_to_one": True}
        self._add(entries.Variable, names, says, **fields)

    def matrix(
        self,
        names: str,
        height: Latex,
        width: Latex,
        *,
        rows: str = "",
        columns: str = "",
        rank: Latex | None = None,
        kind: str = "",
    ) -> None:
        """Declare matrices, and perhaps a name for their rows or columns."""
        if kind not in draws.MATRIX_KINDS:
            raise RefusalError(f"kind must be one of {list(draws.MATRIX_KINDS)}")
        draw, given = draws.MATRIX_KINDS[kind], [height, width]
        says = rf"{{}} is a {kind or 'random'} ${height} \times {width}$ matrix"
        says = says.replace("a orthonormal", "an orthonormal")
        if rank is not None and kind:
            raise RefusalError("a matrix takes a rank or a kind, not both")
        if rank is not None:
            draw, given, says = (
                draws.of_rank,
                [*given, rank],
                f"{says} of rank ${rank}$",
            )
        self._add(
            entries.Variable, names, says, draw=draw, given=tuple(map(one, given))
        )
        self._name_lines(names, rows, columns)

    def _name_lines(self, matrix: str, rows: str, columns: str) -> None:
        for name, body in (rows, r"_{\imath, :}^\top"), (columns, r"_{:, \imath}"):
            if name:
                head, line = one(rf"{name}_\imath"), one(f"({matrix}){body}")
                self.declared.append(entries.Definition(head=head, body=line))

    def let(self, *definitions: str, rows: str = "", columns: str = "") -> None:
        """Define symbols as a page would; ``rows`` and ``columns`` are the first's."""
        for latex in definitions:
            parts = [part for chain in parse_display(latex) for part in chain.children]
            if len(parts) != 3 or parts[1].text != ":=":
                raise RefusalError(f"{latex} is not one definition")
            head, _, body = parts
            self.declared.append(
                entries.Definition(head=head, body=body, says=f"${latex}$")
            )
        self._name_lines(definitions[0].partition(":=")[0], rows, columns)

    def assume(self, *conditions: str) -> None:
        """Skip the instances on which one of these is false."""
        for latex in conditions:
            self.declared.append(entries.Assumption(head=one(latex), says=f"${latex}$"))

    def draw(
        self, names: str, given: str, function: Callable[..., object], *, says: str
    ) -> None:
        """Declare a symbol that ``function(rng, *given)`` draws with NumPy."""

        def draw(rng: draws.Rng, *arguments: Value) -> Value:
            return values.from_numpy(function(rng, *map(values.to_numpy, arguments)))

        self._add(
            entries.Variable, names, "{} " + says, draw=draw, given=parse_list(given)
        )

    def bind(
        self,
        head: str,
        library: str,
        given: str,
        call: Callable[..., object] | None = None,
    ) -> None:
        """Give a symbol the value that a library function computes."""
        target = pkgutil.resolve_name(library)
        function = partial(call, target) if call else target
        fields = {"function": function, "given": parse_list(given), "library": library}
        self._add(entries.Binding, head, f"{{}} comes from {library}", **fields)

    def compute(
        self, head: str, given: str, function: Callable[..., object], *, says: str
    ) -> None:
        """Give a symbol the value that other Python code computes."""
        fields = {"function": function, "given": parse_list(given)}
        self._add(entries.Binding, head, "{} " + says, **fields)

    def kinks(self, names: str, *points: Latex) -> None:
        """Say where integrands in a variable are not smooth."""
        self._add(entries.Kinks, names, "", points=tuple(map(one, points)))
