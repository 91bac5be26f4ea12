"""The standard functions of one number. The steep ones tell the meter their reach."""

from collections.abc import Callable
from math import log10

from riskmin.equations.errors import SingularError, TooLargeError
from riskmin.equations.evaluation import values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.values import Value, mp

_MAX_EXPONENT = 1e200
_DIGITS_PER_E = log10(mp.e)
_WORK = 10


def _note(exponent: Value) -> None:
    meter.work += _WORK
    meter.reach(float(exponent) * _DIGITS_PER_E)
    if meter.exponents is not None:
        meter.exponents.append(exponent)


def exp(x: Value) -> Value:
    """Return eˣ, unless the exponent alone would exhaust the memory."""
    _note(x)
    if mp.isfinite(x) and abs(x) > _MAX_EXPONENT:
        return mp.inf if x > 0 else mp.zero
    return mp.exp(x)


def power(base: Value, exponent: Value) -> Value:
    """Raise a number to a power."""
    require_moderate_exponent(exponent)
    # The square of a rounding error is tiny too, and hides nothing.
    return base**exponent if 0 <= exponent <= 4 else values.noted(base**exponent)


def log(x: Value) -> Value:
    """Return the natural logarithm."""
    if not x:
        raise SingularError("0 has no logarithm")
    meter.work += _WORK
    return mp.log(values.noted(x))


def sign(x: Value) -> Value:
    """Return −1, 0 or 1. A rounding error counts as 0."""
    return mp.sign(mp.chop(x, values.small(values.NOISE)))


def floor(x: Value) -> Value:
    """Round down. A rounding error below a whole number does not count."""
    return mp.floor(values.moderate(x) + values.small(values.NOISE))


def require_moderate_exponent(exponent: Value) -> None:
    """Refuse an exponent that would exhaust the memory."""
    if mp.isfinite(values.number(exponent)) and abs(exponent) > _MAX_EXPONENT:
        raise TooLargeError("the exponent is too large")


def gamma(x: Value) -> Value:
    """Return Γ(x)."""
    if mp.isint(x) and x <= 0:
        raise SingularError("a negative number has no factorial")
    meter.work += 5 * _WORK
    return values.noted(mp.gamma(values.moderate(x)))


def sigmoid(z: Value) -> Value:
    """Return the logistic function."""
    return 1 / (1 + exp(-z))


def _levelling(
    function: Callable[[Value], Value], exponent: Callable[[Value], Value]
) -> Callable[[Value], Value]:
    """Wrap a function that nears its limit as e^exponent(x) nears 0."""

    def noting(x: Value) -> Value:
        _note(exponent(values.moderate(x)))
        return function(x)

    return noting


tanh = _levelling(mp.tanh, lambda x: 2 * x)
erf = _levelling(mp.erf, lambda x: x * x)
normal_cdf = _levelling(mp.ncdf, lambda x: x * x / 2)
