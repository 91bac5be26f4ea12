"""The distribution of one declared random variable, and a value from it."""

from collections.abc import Callable
from itertools import combinations, product
from math import comb, prod
from typing import TypeAlias

from riskmin.equations.errors import TooLargeError, UndefinedError
from riskmin.equations.evaluation import conditions, entries, names, values
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.scope import Instance, Reads, Run, Scope, remembered
from riskmin.equations.evaluation.scripts import constant
from riskmin.equations.evaluation.values import Value, mp

Outcomes: TypeAlias = list[tuple[Value, Value]]  # each value, with its probability

# Noise that is known only by two moments takes these laws in turn: whether it is
# symmetric, and how many standard deviations out its rare value lies.
_SHAPES = ((False, 2), (True, 2), (False, -3), (False, 1), (True, 3), (False, -2))
# Copies of three values each soon have too many joint outcomes.
_MOST_SYMMETRIC_COPIES = 3


def support_and_formula(
    compiler: Compiler, entry: entries.Law
) -> tuple[Run, Run | None]:
    """Compile a variable's set of values, and its density or mass function."""
    key = names.symbol(entry.head).key
    formula = (
        compiler.term(compiler.read(entry.formula), key).run if entry.formula else None
    )
    return compiler.compile(conditions.as_set(entry.support)), formula


def _require_few(count: int, name: str) -> None:
    if count > values.MAX_TERMS:
        message = f"{name} has over {values.MAX_TERMS} outcomes: use smaller sizes"
        raise TooLargeError(message)


def _size(compiler: Compiler, entry: entries.Random) -> Callable[[Scope], int]:
    size = compiler.compile(entry.size) if entry.size else constant(mp.one)
    return lambda scope: len(values.span(mp.one, size(scope)))


def _of_copy(entry: entries.Random, value: Value, copy: int) -> Value:
    """Return what a parameter is for one copy: a vector gives each its own."""
    return value[copy, 0] if entry.size and values.is_array(value) else value


def moments(compiler: Compiler, entry: entries.Noise) -> Callable[[Scope], Outcomes]:
    """Compile the mean and the standard deviation of each copy."""
    runs = [compiler.compile(compiler.read(node)) for node in (entry.mean, entry.sd)]
    size = _size(compiler, entry)

    def run(scope: Scope) -> Outcomes:
        mean, sd = (run(scope) for run in runs)
        return [
            (_of_copy(entry, mean, i), _of_copy(entry, sd, i))
            for i in range(size(scope))
        ]

    return run


def _standardised(instance: Instance, key: str, copies: int) -> Outcomes:
    """Return one of many laws with mean 0 and variance 1.

    These are the laws that make Cantelli's and Chebyshev's inequalities tight.
    """
    rng = instance.rng(key, "law")
    is_symmetric, far = _SHAPES[instance.number % len(_SHAPES)]
    if instance.reach:
        is_symmetric = bool(rng.integers(2))
        far = rng.choice([-1, 1]) * round(10 ** rng.uniform(0, instance.reach), 1)
    far = values.from_numpy(far)
    if is_symmetric and copies <= _MOST_SYMMETRIC_COPIES:
        rare = 1 / (2 * far**2)
        return [(-abs(far), rare), (mp.zero, 1 - 2 * rare), (abs(far), rare)]
    return sorted([(-1 / far, far**2 / (1 + far**2)), (far, 1 / (1 + far**2))])


def copies(
    compiler: Compiler, entry: entries.Random
) -> Callable[[Scope], list[Outcomes]]:
    """Compile the outcomes of each independent copy of a variable that has few."""
    if isinstance(entry, entries.Law):
        return _listed(compiler, entry)
    assert isinstance(entry, entries.Noise)
    # Variables with one letter, such as ε and ε_0, are copies and share a law.
    letter, each = entry.head.atom.text, moments(compiler, entry)
    sizes = [
        _size(Compiler(compiler.namespace), other)
        for other in compiler.namespace.values.values()
        if isinstance(other, entries.Noise) and other.head.atom.text == letter
    ]

    def standard(scope: Scope) -> Outcomes:
        count = max((size(scope) for size in sizes), default=1)
        return _standardised(scope.instance, letter, count)

    law = remembered(standard, Reads(entries={entry}), "law")

    def run(scope: Scope) -> list[Outcomes]:
        return [[(m + sd * z, p) for z, p in law(scope)] for m, sd in each(scope)]

    return run


def _listed(
    compiler: Compiler, entry: entries.Law
) -> Callable[[Scope], list[Outcomes]]:
    key, size = names.symbol(entry.head).key, _size(compiler, entry)
    support, formula = support_and_formula(compiler, entry)
    weights = [compiler.compile(compiler.read(weight)) for weight in entry.weights]
    subset = entry.subset_size and compiler.compile(entry.subset_size)
    # Listed values keep their own chances even where two of them coincide.
    listed = (
        [compiler.compile(n) for n in entry.support.items] if entry.is_listed else []
    )

    def run(scope: Scope) -> list[Outcomes]:
        members = [member(scope) for member in listed] or support(scope)
        if subset:
            chosen = values.whole(subset(scope))
            _require_few(comb(len(members), chosen), key)
            members = tuple(combinations(members, chosen))
        if formula:
            chances = [formula(scope.bind({key: member})) for member in members]
        else:
            uniform = [mp.one / len(members)] * len(members)
            chances = [weight(scope) for weight in weights] or uniform
        laws = []
        for i in range(size(scope)):
            own = [[_of_copy(entry, v, i) for v in row] for row in (members, chances)]
            is_law = min(own[1]) >= 0 and abs(mp.fsum(own[1]) - 1) <= 1e-12
            if len(members) != len(chances) or not is_law:
                message = f"the probabilities of {key} are not a distribution"
                raise UndefinedError(message)
            laws.append(list(zip(*own, strict=True)))
        return laws

    return run


def outcomes(compiler: Compiler, entry: entries.Random) -> Callable[[Scope], Outcomes]:
    """Compile the list of all values of a variable that has few, with their chances."""
    each = copies(compiler, entry)

    def run(scope: Scope) -> Outcomes:
        laws = each(scope)
        if not entry.size:
            return laws[0]
        _require_few(prod(map(len, laws)), entry.head.text)
        return [
            (values.stack([v for v, _ in picks]), mp.fprod(p for _, p in picks))
            for picks in product(*laws)
        ]

    return run


def one_outcome(compiler: Compiler, entry: entries.Random) -> Run:
    """Compile the value that a variable takes outside any expectation."""
    key = names.symbol(entry.head).key
    possible = _possible_values(compiler, entry)

    def run(scope: Scope) -> Value:
        rng = scope.instance.rng(key)
        picks = [members[rng.integers(len(members))] for members in possible(scope)]
        return values.stack(picks) if entry.size else picks[0]

    return run


def _possible_values(
    compiler: Compiler, entry: entries.Random
) -> Callable[[Scope], list[list[Value]]]:
    """Compile, for each copy, some values that it can take."""
    if entry.has_few_values:
        each = copies(compiler, entry)
        return lambda scope: [[v for v, chance in law if chance] for law in each(scope)]

    def steps(scope: Scope) -> list[Value]:
        scales = [mp.mpf(10) ** (sign * scope.instance.reach) for sign in (1, -1)]
        return [k * scale / 8 for k in range(-23, 24, 2) for scale in scales]

    if isinstance(entry, entries.Noise):
        pairs = moments(compiler, entry)
        return lambda s: [[mean + sd * z for z in steps(s)] for mean, sd in pairs(s)]
    assert isinstance(entry, entries.Law)
    support = support_and_formula(compiler, entry)[0]

    def inside(scope: Scope) -> list[list[Value]]:
        ends = support(scope)
        if isinstance(ends, values.Onwards):
            return [[ends.start + mp.floor(abs(z) * 2) for z in steps(scope)]]
        if mp.isfinite(ends.high - ends.low):
            step = (ends.high - ends.low) / 10 ** (2 * scope.instance.reach) / 41
            return [
                [
                    x
                    for k in range(1, 41)
                    for x in (ends.low + k * step, ends.high - k * step)
                ]
            ]
        origin = next((x for x in (ends.low, ends.high) if mp.isfinite(x)), 0)
        return [[origin + z for z in steps(scope) if ends.low < origin + z < ends.high]]

    return inside
