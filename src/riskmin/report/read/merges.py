"""The merged cells of an OpenDocument spreadsheet, which calamine does not report."""

import re
import zipfile
from pathlib import Path
from xml.parsers import expat

# A range's first and last cell, each as a row and a column counted from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]

OVER_ROWS = re.compile(rb"number-rows-spanned=.(?!1\D)")


def merged_in_ods(path: Path, sheet: str) -> list[Merge]:
    """List the cells of one sheet that are merged over several rows."""
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml")
    if not OVER_ROWS.search(content):
        return []
    merges: list[Merge] = []
    title, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal title, row, next_row, column

        def number(of: str) -> int:
            return int(attributes.get(f"table:number-{of}", 1))

        if tag == "table:table":
            title, next_row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, next_row, column = next_row, next_row + number("rows-repeated"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if title == sheet and (rows := number("rows-spanned")) > 1:
                merges.append(((row, column), (row + rows - 1, column)))
            column += number("columns-repeated")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(content, True)
    return merges
