"""The source of a display, and the marks in its comments."""

import re
from dataclasses import dataclass, replace

from riskmin.equations.errors import RefusalError

_COMMENT = re.compile(r"(?<!\\)%[ \t]*(.*)")
_MARK = re.compile(
    r"(?P<kind>assumption|definition|false)(?::\s*(?P<note>.*))?"
    r"|(?P<skip>not checked), because (?P<reason>.+)"
    r"|(?P<list>setting|uses|varying):\s*(?P<items>.+)"
)


@dataclass(frozen=True)
class Source:
    """The text between a pair of ``$$``, which starts on ``line`` of the file."""

    line: int
    label: str | None
    latex: str

    def line_at(self, offset: int | None) -> int:
        """Return the line of the file on which this character stands."""
        return self.line + self.latex.count("\n", 0, offset or 0)


@dataclass(frozen=True)
class Marks:
    """What the comments of a display say. ``uses`` holds each mark's offset too."""

    kind: str = "claim"
    note: str = ""
    settings: tuple[str, ...] = ("main",)
    uses: tuple[tuple[int, str], ...] = ()
    varying: str = ""


def read_marks(latex: str) -> Marks:
    """Read the comments. One that is no mark is refused, since it may be a typo."""
    marks = Marks()
    for comment in _COMMENT.finditer(latex):
        mark = _MARK.fullmatch(comment[1].strip())
        if not mark:
            raise RefusalError(f"“% {comment[1]}” is not a mark", comment.start())
        items = tuple(item.strip() for item in (mark["items"] or "").split(","))
        if mark["list"] == "setting":
            marks = replace(marks, settings=items)
        elif mark["list"] == "uses":
            marks = replace(
                marks, uses=(*marks.uses, *((comment.start(), i) for i in items))
            )
        elif mark["list"] == "varying":
            marks = replace(marks, varying=mark["items"])
        elif marks.kind != "claim":
            raise RefusalError("a display has only one status", comment.start())
        else:
            note = mark["note"] or mark["reason"] or ""
            marks = replace(marks, kind=mark["kind"] or "unchecked", note=note)
    return marks
