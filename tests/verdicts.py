"""The checker's verdict on one display, in one word."""

from riskmin.equations import Setting
from riskmin.equations.checking.checker import Checker
from riskmin.equations.checking.examination import CounterexampleError
from riskmin.equations.checking.marks import Source
from riskmin.equations.errors import UndecidedError
from riskmin.equations.pages.report import note_missed_branches


def faults_of(latex, declarations):
    """Check a display under some calls to a setting, written without ``main.``."""
    setting = Setting()
    exec(declarations, {name: getattr(setting, name) for name in dir(setting)})
    finding, after = Checker({"main": setting}).check(Source(1, None, latex))
    note_missed_branches(finding, after)
    assert finding.links or finding.faults, "the display claims nothing"
    return finding.faults


def verdict(latex, declarations):
    """Return "checked", "false", "cannot tell" or "refused"."""
    faults = faults_of(latex, declarations)
    if any(isinstance(fault, CounterexampleError) for fault in faults):
        return "false"
    if any(isinstance(fault, UndecidedError) for fault in faults):
        return "cannot tell"
    return "refused" if faults else "checked"
