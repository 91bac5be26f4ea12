"""Test the displayed equations of a page, by evaluating the LaTeX as it is written.

This is a tool for the course's authors, not public API. It needs Lark and mpmath.
"""

from riskmin.equations.errors import EquationError
from riskmin.equations.pages.report import PageReport, Status, check_page
from riskmin.equations.settings.setting import Setting

__all__ = ["EquationError", "PageReport", "Setting", "Status", "check_page"]
