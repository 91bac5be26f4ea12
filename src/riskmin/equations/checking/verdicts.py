"""Decide whether a link that seems to fail on an instance really does.

The instance is computed again with more digits. Every method's tolerance tightens with
the precision, so the change in the two sides measures the error. A counterexample needs
a gap far beyond that.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from riskmin.equations.checking.comparison import Outcome, tolerance
from riskmin.equations.errors import (
    FaultError,
    SingularError,
    TooCloseError,
    UndecidedError,
    UndefinedError,
)
from riskmin.equations.evaluation import matrices, relations, values
from riskmin.equations.evaluation.meter import meter
from riskmin.equations.evaluation.scope import Reads, Trait
from riskmin.equations.evaluation.values import Value, mp

# Evaluates one case. None means that it does not meet the link's conditions.
Attempt: TypeAlias = Callable[[], Outcome | None]

_EXACT_LADDER, _INEXACT_LADDER = (150, 300), (70,)  # digits
_WORK_OF_A_CASE = 100
_SAFETY = 1000  # how many times the error a gap must be
_COMPARED = ("=", r"\equiv", r"\ne", "<", r"\le", ">", r"\ge")


def settled(attempt: Attempt, sign: str, reads: Reads) -> Outcome | None:
    """Return an outcome that can be trusted, or raise ``UndecidedError``."""
    is_exact = not reads.traits & {Trait.FLOAT, Trait.APPROXIMATE}
    ladder = _EXACT_LADDER if is_exact else _INEXACT_LADDER
    try:
        outcome = _measured(attempt)
    except UndefinedError as fault:
        if isinstance(fault, SingularError):
            raise
        outcome = _by_more_digits(attempt, ladder[-1])
    if not outcome or (outcome.holds and not _is_faint(outcome, sign, reads)):
        return outcome
    for digits in ladder:
        coarse = outcome
        with _finer(digits):
            if not (outcome := _measured(attempt)):
                return None
            if _is_truly_tiny(coarse, outcome, sign, reads):
                allowed = tolerance(sign, reads)
                holds = relations.holds(outcome.left, sign, outcome.right, allowed, 0)
                outcome = outcome._replace(holds=holds)
        if outcome.holds:
            return outcome
    _require_enough_digits(ladder[-1])
    _require_clear_gap(coarse, outcome, sign, reads, is_exact=is_exact)
    return outcome


def _measured(attempt: Attempt) -> Outcome | None:
    meter.renew()
    meter.work += _WORK_OF_A_CASE
    try:
        return attempt()
    except FaultError:
        raise
    except ZeroDivisionError as error:
        raise SingularError("an expression divides by zero") from error
    except (ArithmeticError, ValueError) as error:
        raise UndefinedError(f"an expression has no value: {error}") from error


@contextmanager
def _finer(digits: int) -> Iterator[None]:
    meter.shakes = True
    try:
        with mp.workdps(digits):
            yield
    finally:
        meter.shakes = False


def _by_more_digits(attempt: Attempt, digits: int) -> Outcome | None:
    """Evaluate what had no value, which rounding may have caused."""
    try:
        with _finer(digits):
            return _measured(attempt)
    except UndefinedError:
        _require_enough_digits(digits)
        raise


def _require_enough_digits(digits: int) -> None:
    if meter.span > digits / 3:
        raise UndecidedError("its numbers differ in size by more digits than are kept")


def size(outcome: Outcome) -> Value | None:
    """Return the largest entry of either side, unless one has no entries."""
    sides = outcome.left, outcome.right
    if all(values.is_number(side) or values.is_array(side) for side in sides):
        return max(map(matrices.largest, sides))
    return None


def distance(a: Value, b: Value) -> Value:
    """Return the largest difference between the entries of two numbers or arrays."""
    pairs = zip(*(array.flat for array in values.broadcast(a, b)), strict=True)
    return max((abs(x - y) for x, y in pairs if x != y), default=mp.zero)


def _is_faint(outcome: Outcome, sign: str, reads: Reads) -> bool:
    """Tell whether a link held only because both sides are nearly zero."""
    largest = size(outcome)
    if sign not in _COMPARED or Trait.FLOAT in reads.traits or not largest:
        return False
    is_rounding = largest < values.small(0.85) and meter.span < 30
    if largest > relations.FLOOR or (
        is_rounding and Trait.APPROXIMATE not in reads.traits
    ):
        return False
    return not relations.holds(
        outcome.left, sign, outcome.right, tolerance(sign, reads), 0
    )


def _is_truly_tiny(coarse: Outcome, fine: Outcome, sign: str, reads: Reads) -> bool:
    """Tell tiny sides from rounding errors, which more digits shrink."""
    before, after = size(coarse), size(fine)
    if sign not in _COMPARED or Trait.FLOAT in reads.traits or not before or not after:
        return False
    # The drawn values are themselves rounded, and more digits do not change that.
    negligible = mp.mpf(10) ** -min(0.45 * values.INPUT_DIGITS + 2 * meter.span, 1e9)
    return bool(
        negligible < after < relations.FLOOR and before / 2 < after < 2 * before
    )


def _require_clear_gap(
    coarse: Outcome, fine: Outcome, sign: str, reads: Reads, *, is_exact: bool
) -> None:
    largest = size(fine)
    if largest is None or size(coarse) is None:
        return  # conditions and sets, which failed at every precision
    gap = distance(fine.left, fine.right)
    error = _SAFETY * (
        distance(coarse.left, fine.left) + distance(coarse.right, fine.right)
    )
    if Trait.FLOAT in reads.traits and mp.isfinite(largest):
        error += 100 * relations.FLOAT_TOLERANCE * (largest + relations.FLOOR)
    allowed = tolerance(sign, reads) * (largest + relations.FLOOR)
    is_tie = sign in relations.STRICT and mp.isfinite(gap) and gap <= allowed
    if is_tie and not is_exact:
        raise TooCloseError("the two sides are equal to within the method's error")
    if not is_tie and not gap > error:
        raise UndecidedError("the gap between the sides is within the method's error")
