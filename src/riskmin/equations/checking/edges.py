"""Instances that no draw would hit: zeros, ties, bounds and close calls."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import count, islice, product, zip_longest
from typing import TypeAlias

import numpy as np

from riskmin.equations.checking.instances import Input, Instances, changed
from riskmin.equations.evaluation import matrices, values
from riskmin.equations.evaluation.scope import Instance, Run, Scope
from riskmin.equations.evaluation.scripts import constant, mapped
from riskmin.equations.evaluation.values import Value, mp

Proposals: TypeAlias = dict[str, Run]

_USUAL = (0, 1, -1, 0.5, 2, -2, -0.5)
_BASES = 6  # plain instances to start from, so that edges meet each size and each law
_FARTHEST = 1e7


def declared(instances: Instances, inputs: Sequence[Input]) -> Iterator[Instance]:
    """Yield each combination of the author's edges, in a seeded order, at two sizes."""
    options = {v.key: [None, *v.edges] for v in inputs if v.edges}
    grid = list(islice(product(*options.values()), 1, 20_000))
    order = np.random.default_rng(0).permutation(len(grid)).tolist()
    for number, position in product((0, 1), order):
        pairs = zip(options, grid[position], strict=True)
        proposals = {key: edge for key, edge in pairs if edge}
        if instance := changed(instances.get(number), inputs, proposals):
            yield instance


def corners(instances: Instances, inputs: Sequence[Input]) -> Iterator[Instance]:
    """Yield all variables large and positive, then large and negative, then small."""
    moves = (lambda x: 5 + 5 * abs(x), lambda x: -5 - 5 * abs(x), lambda x: x / 30)
    for number, move in enumerate(moves):
        instance = instances.get(number)
        for variable in inputs:
            proposal = variable.fitted(
                mapped(partial(values.entrywise, move), variable.value)
            )
            instance = changed(instance, inputs, {variable.key: proposal}) or instance
        if instance.chosen:
            yield instance


def special(
    instances: Instances, inputs: Sequence[Input], literals: Iterable[Decimal]
) -> Iterator[Instance]:
    """Yield instances with special values, the claim's own numbers among them."""
    with mp.workdps(values.INPUT_DIGITS):
        named = [mp.mpf(str(number)) for number in literals if number]
        usual = [*map(mp.mpf, _USUAL), *(y for x in named for y in (x, -x, 1 / x))]
    numbers = list(dict.fromkeys(usual))

    @cache
    def options(number: int) -> dict[str, list[Run]]:
        scope = Scope(instances.get(number))
        return {
            variable.key: _options(variable, inputs[:k], scope, numbers)
            for k, variable in enumerate(inputs)
        }

    seen: set[Hashable] = set()
    repeats = 0
    for turn, choose in enumerate(_choices(options(0))):
        base = instances.get(turn % _BASES)
        instance = changed(base, inputs, choose(options(base.number)))
        chosen = instance.chosen.items() if instance else ()
        name = base.number, *((key, values.fingerprint(v)) for key, v in chosen)
        repeats = repeats + 1 if name in seen or not chosen else 0
        if repeats > 5 * _BASES:
            return
        if instance and not repeats:
            seen.add(name)
            yield instance


def _options(
    variable: Input, earlier: Sequence[Input], scope: Scope, numbers: list[Value]
) -> list[Run]:
    """List a variable's special values, and those that repeat or oppose another's."""
    with mp.workdps(values.INPUT_DIGITS):
        domain, shape = variable.domain(scope), np.shape(variable.value(scope))
        fitted = (v for v in map(domain.fit, domain.special(numbers)) if v is not None)
        own = [constant(v) for v in {values.fingerprint(v): v for v in fitted}.values()]
    if variable.is_dependent:  # its bounds may move with the others
        ends = (
            mapped(lambda d, k=k: [*d.special(())][k], variable.domain) for k in (0, 1)
        )
        own = [variable.fitted(run) for run in (*ends, *own)] if own else []
    alike = [other.value for other in earlier if np.shape(other.value(scope)) == shape]
    tied = [
        variable.fitted(mapped(values.multiply, constant(mp.mpf(factor)), other))
        for factor in (1, -1, 2)
        for other in alike[::-1]
    ]
    pairs = zip_longest(own, tied if own else ())
    return [option for pair in pairs for option in pair if option]


def _choices(
    options: dict[str, list[Run]],
) -> Iterator[Callable[[dict[str, list[Run]]], Proposals]]:
    """Yield ways to pick among the options: alone, all together, and at random."""
    rng, keys = np.random.default_rng(0), [key for key in options if options[key]]

    def picking(ranks: dict[str, int]) -> Callable[[dict[str, list[Run]]], Proposals]:
        return lambda at: {k: at[k][r % len(at[k])] for k, r in ranks.items() if at[k]}

    for rank in count() if keys else ():
        alone = [key for key in keys if rank < len(options[key])]
        yield from (picking({key: rank}) for key in alone)
        if alone and len(keys) > 1:
            yield picking(dict.fromkeys(keys, rank))
        for _ in range(1 + rank // 2):
            # Early options are the likelier to matter, so half the picks favour them.
            most = rng.choice([4, 100])
            yield picking(
                {k: int(rng.integers(most)) for k in keys if rng.random() < 0.8}
            )


def nearby(
    instance: Instance, inputs: Sequence[Input], rng: np.random.Generator
) -> Instance | None:
    """Move or rescale one variable, by a step of any size up to its own."""
    variable, stride = (
        inputs[int(rng.integers(len(inputs)))],
        10 ** rng.uniform(-1.7, 0),
    )

    def moved(value: Value) -> Value:
        array, largest = values.as_array(value), matrices.largest(value) or mp.one
        if rng.random() < 0.3:
            array = array * mp.mpf(4 ** rng.normal(scale=stride))
        else:
            array = array + rng.normal(scale=stride, size=array.shape) * largest
        is_moderate = 1 / _FARTHEST < matrices.largest(array) < _FARTHEST
        return values.collapse(array) if is_moderate else value

    proposal = variable.fitted(mapped(moved, variable.value))
    return changed(instance, inputs, {variable.key: proposal})
