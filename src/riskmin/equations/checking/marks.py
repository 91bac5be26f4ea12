"""The source of a display, and the marks in its comments."""

import re
from dataclasses import dataclass, replace

from riskmin.equations.errors import RefusalError

_COMMENT = re.compile(r"(?<!\\)%[ \t]*(.*)")
_MARK = re.compile(
    r"(?P<kind>assumption|definition|false)(?P<shape>(?<=false) by shape)?"
    r"(?::\s*(?P<note>.*))?"
    r"|not checked, because (?P<reason>.+)"
    r"|(?P<quoted>quoted):\s*(?P<source>.+)"
    r"|(?P<list>setting|uses|varying):\s*(?P<items>.+)"
)
_ALL_MARKS = (
    "assumption; definition; false; false by shape; quoted: …; "
    "not checked, because …; setting: …; uses: …; varying: …"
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
    is_by_shape: bool = False

    @property
    def is_parsed(self) -> bool:
        """Whether the checker reads the display at all."""
        return self.kind not in ("unchecked", "quoted")


def read_marks(latex: str) -> Marks:
    """Read the comments. One that is no mark is refused, since it may be a typo."""
    marks = Marks()
    for comment in _COMMENT.finditer(latex):
        mark = _MARK.fullmatch(comment[1].strip())
        if not mark:
            message = f"“% {comment[1]}” is not a mark. The marks are: {_ALL_MARKS}"
            raise RefusalError(message, comment.start())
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
            raise RefusalError(
                "a display has only one status: drop one", comment.start()
            )
        else:
            marks = replace(
                marks,
                kind=mark["kind"] or mark["quoted"] or "unchecked",
                note=mark["note"] or mark["reason"] or mark["source"] or "",
                is_by_shape=bool(mark["shape"]),
            )
    return marks
