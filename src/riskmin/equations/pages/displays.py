"""Find the displays of a MyST page."""

import re
from pathlib import Path

from riskmin.equations.checking.marks import Source
from riskmin.equations.errors import EquationError

_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*(?:\{([\w:-]+)\})?")
_CLOSING = re.compile(r"\s*\$\$\s*(?:\(([^()\s]+)\))?\s*")
_CODE_DIRECTIVES = {
    "code-cell",
    "code-block",
    "code",
    "raw",
    "toctree",
    "literalinclude",
}
_OUT_OF_REACH = re.compile(
    r"\$\$|^\s*\\begin\{|^\s*[`:~]{3,}\s*\{(?:math|include|eval-rst)\}"
)


def read_displays(page: Path) -> list[Source]:
    """Return every display, and refuse maths that is displayed in any other way."""
    lines = page.read_text(encoding="utf-8").splitlines()
    fences: list[tuple[str, bool]] = []  # each open fence, and whether it holds code
    displays, opened = [], 0
    for number, line in enumerate(lines, start=1):
        fence = _FENCE.match(line)
        if opened:
            if closing := _CLOSING.fullmatch(line):
                displays.append(
                    Source(
                        opened + 1, closing[1], "\n".join(lines[opened : number - 1])
                    )
                )
                opened = 0
        elif (
            fences
            and line.strip().startswith(fences[-1][0])
            and not line.strip().strip("`~")
        ):
            fences.pop()
        elif fences and fences[-1][1]:
            continue  # inside code
        elif line.strip() == "$$":
            opened = number
        elif _OUT_OF_REACH.search(re.sub(r"(?<!`)`[^`]+`", "", line)):
            message = (
                "a display must stand between $$ on lines of their own, on this page"
            )
            raise EquationError(f"{page}:{number}: {message}")
        elif fence:
            fences.append((fence[1], not fence[2] or fence[2] in _CODE_DIRECTIVES))
    if opened:
        raise EquationError(f"{page}:{opened}: this $$ is never closed")
    return displays
