"""Average an expression over random variables, each in the way that suits its law."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import groupby
from typing import TypeAlias

from riskmin.equations.errors import UndecidedError, UndefinedError
from riskmin.equations.evaluation import (
    entries,
    gaussians,
    laws,
    matrices,
    meanings,
    polynomials,
    quadrature,
    relations,
    series,
    values,
)
from riskmin.equations.evaluation.calculus import kinks_of
from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.observation import Map
from riskmin.equations.evaluation.scope import Run, Scope, Trait, remembered
from riskmin.equations.evaluation.values import Value, mp

Average: TypeAlias = Callable[[Run, Scope], Value]


def parents(namespace: Namespace, key: str) -> set[str]:
    """Name the random variables on which the law of this one depends."""
    free = meanings.meaning(namespace, namespace.values[key]).reads.free
    return {k for k in free if isinstance(namespace.values.get(k), entries.Random)}


def over(compiler: Compiler, keys: Sequence[str]) -> Average:
    """Average over these variables, each inside those that its law depends on."""
    namespace = compiler.namespace

    def is_gaussian(key: str) -> bool:
        entry = namespace.values[key]
        return isinstance(entry, entries.Noise) and entry.is_gaussian

    compiler.reads.entries.update(namespace.values[key] for key in keys)
    ordered = sorted(
        keys, key=lambda k: (len(parents(namespace, k)), is_gaussian(k), k)
    )
    averages: list[Average] = [lambda run, scope: run(scope)]
    for are_gaussian, group in groupby(ordered, is_gaussian):
        if are_gaussian:
            averages.append(_over_gaussians(compiler, list(group)))
        else:
            averages += [_over_one(compiler, key) for key in group]
    return reduce(_nest, averages)


def _nest(outer: Average, inner: Average) -> Average:
    return lambda run, scope: outer(lambda within: inner(run, within), scope)


def _over_one(compiler: Compiler, key: str) -> Average:
    entry = compiler.namespace.values[key]
    if isinstance(entry, entries.Index):
        entry = entries.Law(head=entry.head, support=entry.support)
    assert isinstance(entry, entries.Random)
    if isinstance(entry, entries.Law) and not entry.has_few_values:
        return _by_formula(compiler, entry, key)
    outcomes = laws.outcomes(compiler, entry)

    def average(run: Run, scope: Scope) -> Value:
        terms = (
            values.multiply(chance, run(scope.bind({key: value})))
            for value, chance in outcomes(scope)
            if chance
        )
        return reduce(values.add, terms)

    return average


def _over_gaussians(compiler: Compiler, keys: list[str]) -> Average:
    compiler.reads.traits.add(Trait.APPROXIMATE)
    variables = {}
    for key in keys:
        entry = compiler.namespace.values[key]
        assert isinstance(entry, entries.Noise)
        variables[key] = laws.moments(compiler, entry)

    def average(run: Run, scope: Scope) -> Value:
        def of_standard(z: Value) -> Value:
            inner, standard = scope, iter(z.flat)
            for key, moments in variables.items():
                drawn = [mean + sd * next(standard) for mean, sd in moments(inner)]
                value = values.stack(drawn) if len(drawn) > 1 else drawn[0]
                inner = inner.bind({key: value})
            return run(inner)

        size = sum(len(moments(scope)) for moments in variables.values())
        return gaussians.expectation(of_standard, size, scope.instance)

    return average


def _by_formula(compiler: Compiler, entry: entries.Law, key: str) -> Average:
    """Average with a density, or with a mass function on infinitely many values."""
    with compiler.binding(key) as law:
        support, formula = laws.support_and_formula(compiler, entry)
        kinks = kinks_of(compiler, key)
        law.traits.add(Trait.APPROXIMATE)
    law.entries.add(entry)

    def total(function: Map, scope: Scope) -> Value:
        def weighted(value: Value) -> Value:
            weight = formula(scope.bind({key: value})) if formula else mp.one
            return weight and values.multiply(weight, function(value))

        ends, hints = support(scope), [kink(scope) for kink in kinks]
        if isinstance(ends, values.Onwards):
            return series.total(weighted, ends.start, scope.instance)
        return quadrature.integral(weighted, ends.low, ends.high, hints, scope.instance)

    def moment(power: int, scope: Scope) -> Value:
        run = partial(total, lambda value: value**power)
        return remembered(run, law, ("moment", key, power))(scope)

    def average(run: Run, scope: Scope) -> Value:
        if not relations.equal(moment(0, scope), mp.one, relations.FLOAT_TOLERANCE):
            failure = UndecidedError if scope.instance.reach else UndefinedError
            raise failure(f"the law of {key} does not sum or integrate to 1")

        def function(value: Value) -> Value:
            return run(scope.bind({key: value}))

        if not (powers := polynomials.coefficients(function, scope.instance)):
            return total(function, scope)
        negligible = values.small(values.NOISE) * max(map(matrices.largest, powers))
        terms = (
            values.multiply(moment(k, scope), coefficient)
            for k, coefficient in enumerate(powers)
            if not k or matrices.largest(coefficient) > negligible
        )
        return reduce(values.add, terms)

    return average
