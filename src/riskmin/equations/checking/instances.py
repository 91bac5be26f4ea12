"""Choose the instances on which a link is tried: seeded draws, then a grid of edges."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice, product

import numpy as np

from riskmin.equations.evaluation import entries, names
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.scope import Branch, Instance, Reads

MAX_DRAWS = 300


class Instances:
    """The instances of one page. They are kept, with all that was computed on them."""

    def __init__(self) -> None:
        self.taken: set[Branch] = set()
        self._made: dict[Hashable, Instance] = {}

    def get(
        self,
        number: int,
        edges: Mapping[str, int],
        redrawn: frozenset[str] = frozenset(),
    ) -> Instance:
        """Return an instance, with a fresh allowance of steps."""
        key = number, frozenset(edges.items()), redrawn
        instance = self._made.setdefault(
            key, Instance(number, self.taken, edges, redrawn)
        )
        instance.steps = 0
        return instance

    def drawn(self) -> Iterator[Instance]:
        """Yield ordinary instances, enough for some to meet the assumptions."""
        return (self.get(number, {}) for number in range(MAX_DRAWS))

    def at_edges(
        self, reads: Reads, namespace: Namespace, most: int
    ) -> Iterator[Instance]:
        """Yield each combination of edge values, or a seeded ``most`` of them."""
        options = {
            key: [None, *range(len(entry.edges))]
            for entry in namespace.entries
            if isinstance(entry, entries.Variable)
            and entry.edges
            and entry in reads.entries
            for key in [names.symbol(entry.head).key]
        }
        grid = list(islice(product(*options.values()), 1, 20_000))
        # Twice over when there is room, so that each edge meets two sizes.
        order = np.random.default_rng(0).permutation(len(grid)).tolist()
        for number, position in islice(product((0, 1), order), most):
            chosen = zip(options, grid[position], strict=True)
            yield self.get(
                number, {key: edge for key, edge in chosen if edge is not None}
            )
