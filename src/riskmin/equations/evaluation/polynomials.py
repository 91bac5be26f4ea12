"""Recognise a polynomial from its values, since its expectation needs only moments."""

from riskmin.equations.evaluation import matrices, values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.observation import Map, observe
from riskmin.equations.evaluation.scope import Instance
from riskmin.equations.evaluation.values import Value, mp

# Far points come early, so that a function that is flat only near 0 is not mistaken.
_POINTS = (0.3, 14.1, -12.7, 1.7, -2.9, 6.1, -7.3, 3.7, -0.9, 9.7, -4.9, 4.7, -9.9, 7.9)
_CONFIRMATIONS = 2


def coefficients(function: Map, instance: Instance) -> list[Value] | None:
    """Return the coefficients of 1, x, x², … if the function is a polynomial in x.

    Points are added to Newton's interpolating polynomial until it foretells the next.
    """
    points: list[Value] = []
    differences: list[Value] = []
    first, foretold, size = None, 0, mp.zero
    for x in map(mp.mpf, _POINTS):
        with meter.far_afield():
            seen = observe(function, x, instance)
        first = first or seen
        # Switches and exponents that move with x belong to no polynomial.
        if not seen or not first or seen[2:] != first[2:]:
            return None
        miss, basis, size = seen.value, mp.one, max(size, seen.size)
        for point, difference in zip(points, differences, strict=True):
            miss = values.subtract(miss, values.multiply(basis, difference))
            basis *= x - point
        if points and matrices.largest(miss) <= values.small(values.NOISE) * size:
            foretold += 1
            if foretold == _CONFIRMATIONS:
                return _in_powers(points, differences)
        else:
            foretold = 0
            points.append(x)
            differences.append(values.divide(miss, basis))
    return None


def _in_powers(points: list[Value], differences: list[Value]) -> list[Value]:
    """Multiply Newton's form out, by Horner's rule."""
    powers: list[Value] = []
    for point, difference in zip(points[::-1], differences[::-1], strict=True):
        powers = [difference, *powers]
        for k in range(len(powers) - 1):
            powers[k] = values.subtract(
                powers[k], values.multiply(point, powers[k + 1])
            )
    return powers
