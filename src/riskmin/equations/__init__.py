"""Test the displayed equations of a page, by evaluating the LaTeX as it is written.

``syntax`` parses a display, ``settings`` say what its symbols stand for, ``evaluation``
computes it, ``checking`` reaches a verdict, and ``pages`` reports on a whole page.
"""

from riskmin.equations.errors import EquationError
from riskmin.equations.pages.report import (
    PageReport,
    Status,
    check_page,
    require_enough_checked,
)
from riskmin.equations.settings.setting import Setting

__all__ = [
    "EquationError",
    "PageReport",
    "Setting",
    "Status",
    "check_page",
    "require_enough_checked",
]
