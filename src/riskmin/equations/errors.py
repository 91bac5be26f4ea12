"""The ways in which a display can fail."""


class FaultError(Exception):
    """Something wrong with a display, at a character offset ``at`` if that is known."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.at = at


class RefusalError(FaultError):
    """The input is unknown, ambiguous or empty of content."""


class TooLargeError(RefusalError):
    """A number, an array or the work of an evaluation is past its limit."""


class ShapeError(FaultError):
    """The shapes of two values do not fit."""


class UndefinedError(FaultError):
    """An expression has no value, as with the root of a negative number."""


class SingularError(UndefinedError):
    """An expression has no value just here, as with 0/0 or a singular matrix."""


class UndecidedError(FaultError):
    """A numerical method cannot tell. That is neither a tick nor a cross."""

    def __str__(self) -> str:
        return f"cannot tell: {self.args[0]}"


class TooCloseError(UndecidedError):
    """The two sides differ by less than the method's own error."""


class MismatchError(FaultError):
    """A claim is false on some instance, or no instance puts it to the test."""


class EquationError(Exception):
    """A page failed its check. The message gives each fault's file and line."""
