"""What an evaluation has cost, and how many digits its numbers have spanned.

Work is counted and not timed, so that a verdict is the same on every machine. A unit
is about one multiplication, or a microsecond.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from riskmin.equations.errors import TooLargeError

MAX_WORK = 3_000_000  # for one instance


@dataclass
class Meter:
    """The running totals.

    ``span`` is the largest power of ten, up or down, that an exponential, a power or a
    divisor has reached. Beside 1, such a number needs that many digits to be seen.
    While ``exponents`` is a list, it collects the argument of every exponential.
    ``shakes`` asks that float64 be perturbed, since it cannot be given more digits.
    """

    work: int = 0
    deadline: int = MAX_WORK
    span: float = 0
    exponents: list[Any] | None = None
    shakes: bool = False

    def renew(self) -> None:
        """Start an evaluation, with a full allowance of work."""
        self.deadline, self.span = self.work + MAX_WORK, 0

    def spend(self, work: int) -> None:
        """Count some work before it is done, and refuse it if there is too much."""
        if self.work + work > self.deadline:
            raise TooLargeError("this takes too many steps: use smaller sizes")
        self.work += work

    def reach(self, digits: float) -> None:
        """Note a number of about this many digits before or after the point."""
        self.span = max(self.span, abs(digits))

    @contextmanager
    def far_afield(self) -> Iterator[None]:
        """Let a method that judges its own error visit the tails, and not count it."""
        span = self.span
        try:
            yield
        finally:
            self.span = span


meter = Meter()
