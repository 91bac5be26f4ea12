"""Expectations under the standard Gaussian law itself, in any number of dimensions.

A polynomial has an exact rule. A function of one linear combination is an integral over
a line. Nothing else can be had to 25 digits in seconds, so nothing else is attempted.
"""

from collections import Counter, defaultdict
from functools import cache, reduce
from itertools import combinations_with_replacement, product
from math import comb

import numpy as np

from riskmin.equations.errors import UndecidedError
from riskmin.equations.evaluation import (
    elementary,
    matrices,
    numerics,
    polynomials,
    quadrature,
    relations,
    values,
)
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.observation import NO_VALUE, Map, observe, unwatched
from riskmin.equations.evaluation.scope import Instance
from riskmin.equations.evaluation.values import Value, mp

_OUT_OF_REACH = (
    "an expectation over several Gaussians is computed only for a polynomial, "
    "or a function of one linear combination of them"
)


def expectation(function: Map, size: int, instance: Instance) -> Value:
    """Return E[function(z)], where z is a column of standard Gaussians."""
    origin, direction, *others = _scattered(size)
    on_a_line = polynomials.coefficients(
        lambda t: function(origin + direction * t), instance
    )
    if on_a_line:
        level = (len(on_a_line) + 1) // 2
        meter.spend(50 * comb(2 * size + level - 1, level - 1))
        smooth = unwatched(function, instance)
        terms = (values.multiply(w, smooth(z)) for z, w in _rule(size, level, mp.prec))
        return reduce(values.add, terms)
    axis = values.as_array(mp.one)
    if size > 1:
        axis = _only_axis(function, origin, others, instance)
    scale = 1 / mp.sqrt(2 * mp.pi)

    def weighted(t: Value) -> Value:
        return values.multiply(scale * elementary.exp(-t * t / 2), function(axis * t))

    return quadrature.integral(weighted, -mp.inf, mp.inf, (), instance)


@cache
def _scattered(size: int) -> list[Value]:
    """Return some columns that stand in no special relation."""
    entries = np.random.default_rng(0).normal(size=(6, size, 1))
    return [values.entrywise(mp.mpf, column) for column in entries]


@cache
def _rule(size: int, level: int, precision: int) -> list[tuple[Value, Value]]:
    """Return Smolyak's (1963) points and weights, exact up to degree 2·level − 1.

    They combine Gauss–Hermite rules, of which few at a time have more than one point.
    """
    on_a_line = [
        [
            (mp.sqrt(2) * mp.chop(x), w / mp.sqrt(mp.pi))
            for x, w in zip(*mp.gauss_quadrature(points, "hermite"), strict=True)
        ]
        for points in range(1, level + 1)
    ]
    weights: dict[tuple[Value, ...], Value] = defaultdict(mp.mpf)
    for extra in range(max(level - size, 0), level):
        factor = (-1) ** (level - 1 - extra) * comb(size - 1, level - 1 - extra)
        for refined in map(Counter, combinations_with_replacement(range(size), extra)):
            for picks in product(*(on_a_line[refined[axis]] for axis in range(size))):
                point, shares = zip(*picks, strict=True)
                weights[point] += factor * mp.fprod(shares)
    return [(np.array([z], dtype=object).T, w) for z, w in weights.items()]


def _only_axis(
    function: Map, origin: Value, others: list[Value], instance: Instance
) -> Value:
    """Return the one direction along which the function and its switches change."""

    def signals(z: Value) -> list[Value]:
        if not (seen := observe(function, z, instance)):
            raise UndecidedError(_OUT_OF_REACH)
        return [*seen.switches, *values.as_array(seen.value).flat]

    def mixture(z: Value) -> Value:
        return mp.fsum(signal / (k + mp.e) for k, signal in enumerate(signals(z)))

    try:
        with meter.far_afield():
            slope = numerics.derivative(mixture, origin)
            axis = slope / matrices.norm(slope, 2)
            for z in (other * scale for other in others for scale in (1, 4)):
                pairs = zip(signals(z), signals(axis @ (axis.T @ z)), strict=True)
                if not all(
                    relations.equal(*p, values.small(values.GOOD), 0) for p in pairs
                ):
                    raise UndecidedError(_OUT_OF_REACH)
    except NO_VALUE:
        raise UndecidedError(_OUT_OF_REACH) from None
    return axis
