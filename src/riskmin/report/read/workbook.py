"""The cells of a spreadsheet, row by row."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetVisibleEnum,
)

from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.names import find, quote, quote_some, tidy
from riskmin.report.read.cells import Cells
from riskmin.report.read.layout import HEAD_ROWS, names_column
from riskmin.report.read.merges import Merge, merged_in_ods


def open_workbook(path: Path, sheet: str | None, target: str | None) -> Cells:
    """Open the sheet that is named, or else the only visible one with the target."""
    sheets = [page for page in _load(path, sheet) if page.height]
    if not sheets:
        raise ReportError("The table has no rows of data.")
    with_target = [
        page
        for page in sheets
        if any(names_column(row, target) for row in page.to_python(nrows=HEAD_ROWS))
    ]
    chosen, *others = with_target or sheets
    if others:
        titles = quote_some([page.name for page in [chosen, *others]])
        raise ReportError(f"The table could be on {titles}. Choose with --sheet.")
    limits.check_shape(chosen.height, chosen.width)
    merged = _merges(path, chosen)
    notes = [f"The sheet {quote(chosen.name)} was read."] if len(sheets) > 1 else []
    if any(top < bottom for (top, _), (bottom, _) in merged):
        notes.append("A cell that is merged over several rows counts in each of them.")
    return Cells(
        _unmerged_rows(chosen, merged), chosen.total_height + 1, None, tuple(notes)
    )


def _knows_merges(path: Path) -> bool:
    return path.suffix.lower() != ".ods"


def _merges(path: Path, sheet: CalamineSheet) -> list[Merge]:
    if _knows_merges(path):
        return sheet.merged_cell_ranges
    try:
        return merged_in_ods(path, sheet.name)
    except (ExpatError, ValueError) as error:
        raise ReportError(f"The workbook is damaged ({error}).") from None


def _load(path: Path, sheet: str | None) -> list[CalamineSheet]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            advice = "Save it as CSV."
            limits.check_limit(size, limits.MAX_BYTES, "bytes unpacked", advice)
        with CalamineWorkbook.from_path(path) as book:
            if sheet is None:
                names = [
                    each.name
                    for each in book.sheets_metadata
                    if each.visible == SheetVisibleEnum.Visible
                ]
            else:
                titles = book.sheet_names
                names = [titles[find(sheet, list(map(tidy, titles)), "sheet")]]
            return [
                book.get_sheet_by_name(name, load_merged_cells=_knows_merges(path))
                for name in names
            ]
    except (zipfile.BadZipFile, CalamineError) as error:
        raise ReportError(
            "The workbook is damaged, too large, has a password or is not "
            f"{path.suffix[1:].lower()} ({error})."
        ) from None


def _unmerged_rows(sheet: CalamineSheet, merged: list[Merge]) -> Iterator[list[Any]]:
    """Yield the rows, copying each merged cell down the rows that it spans.

    It is not copied sideways: a title across the table would then look like a header.
    """
    _, first_column = sheet.start or (0, 0)
    spans = defaultdict(list)
    for (top, left), (bottom, _) in merged:
        if 0 <= left - first_column < sheet.width:
            spans[top].append((left - first_column, bottom))
    open_spans: list[tuple[int, int, Any]] = []
    for number, row in enumerate(sheet.iter_rows()):
        open_spans = [span for span in open_spans if span[1] >= number]
        for column, _, value in open_spans:
            row[column] = value
        open_spans += [(column, end, row[column]) for column, end in spans[number]]
        yield row
