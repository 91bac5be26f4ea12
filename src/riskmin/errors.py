"""The library's own exceptions and warnings. Bad input raises ``ValueError``."""

import inspect
import warnings


class ConvergenceError(RuntimeError):
    """An iterative method stopped without reaching an answer it could verify."""


class NoMinimumError(ValueError):
    """The loss falls for ever along some direction, and no penalty holds it back.

    Attributes
    ----------
    lam : float
        The multiple of the penalty that was too weak; 0 if there was none.
    """

    def __init__(self, message: str, lam: float = 0.0) -> None:
        super().__init__(message)
        self.lam = lam


class SeparationError(NoMinimumError):
    """A hyperplane separates the classes, and no penalty holds the weights back."""


class DependentColumnsWarning(UserWarning):
    """Columns of X are linearly dependent, so many weights fit equally well."""


class NarrowGridWarning(UserWarning):
    """The best λ is at an end of the grid given, so a better one may lie beyond it."""


def warn(message: str, category: type[Warning]) -> None:
    """Issue a warning that points at the caller's line, the first outside riskmin."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("riskmin."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
