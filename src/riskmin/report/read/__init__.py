"""Reading a table as people save it."""

import os
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from riskmin.progress import progress
from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.names import tidy
from riskmin.report.read.cells import Cells
from riskmin.report.read.layout import (
    HEAD_ROWS,
    NumberedRow,
    filled_rows,
    find_header,
    fit_to_header,
    has_row_names,
    with_sections,
)
from riskmin.report.read.numerals import NumberReader

BLOCK_ROWS = 2_000
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
UNSUPPORTED = {".numbers", ".parquet", ".json", ".pdf", ".zip", ".gz"}


def read_table(
    path: str | os.PathLike[str],
    *,
    target: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    as_typed: bool = False,
) -> pd.DataFrame:
    """Read a text file or a workbook as the command ``riskmin report`` does.

    Parameters
    ----------
    path : path
        The file.
    target : str, optional
        The name of any one column. It helps to find the sheet and the header.
    sheet : str, optional
        The name of a workbook's sheet.
    header_row : int, optional
        The row with the names of the columns, counting from 1.
    separator, decimal, encoding : str, optional
        The character between columns, the decimal mark and the text encoding. Each is
        worked out from the file unless it is given.
    as_typed : bool, default False
        Whether to leave every cell as the file has it, so that 007 stays 007.

    Returns
    -------
    DataFrame
        Numbers are floats, and the index holds the row numbers of the file. A word
        among numbers stays a word, and so does ``NA`` among words.

    Raises
    ------
    ReportError
        If the file cannot be read, or can be read in more than one way.
    """
    path = Path(path)
    if decimal not in (None, ".", ","):
        raise ReportError('--decimal must be "." or ",".')
    cells = _open(path, target, sheet, separator, encoding)
    rows = filled_rows(cells.rows)
    notes = list(cells.notes)
    number, header, rows = _take_header(rows, header_row, target)
    head = list(islice(rows, HEAD_ROWS))
    if has_row_names(header, head):
        header = ["", *header]
    rows = chain(head, rows)
    if number > 1:
        notes.append(f"The names of the columns were taken from row {number}.")
    limits.check_shape(cells.height - number - 1, len(header))

    numbers, blocks, short = _collect(rows, len(header), cells)
    if short:
        notes.append(
            f"Rows with fewer cells than the header ({len(short):,}, first row "
            f"{short[0]}) were taken to lack their last values."
        )
    # Where semicolons separate the columns, points often separate the thousands.
    reader = NumberReader(decimal, trust_points=cells.separator != ";")
    reader.survey(blocks[0].T.tolist())
    names, columns = [], []
    for i in progress(range(len(header)), "Reading columns"):
        name = tidy(header[i])
        parts = [block[:, i] for block in blocks]
        if as_typed:
            typed = np.concatenate(parts).astype(object)
            values = np.where(typed == "", np.array(None), typed)
        else:
            values = reader.convert_parts(
                name or f"column {i + 1}", parts, joins_digits=cells.joins_digits
            )
        if name or not pd.isna(values).all():
            names.append(name)
            columns.append(pd.Series(values, dtype=values.dtype))
    frame = pd.concat(columns, axis=1, ignore_index=True).set_axis(names, axis=1)
    frame.index = pd.Index(numbers, name="row")
    if not as_typed:
        frame, note = with_sections(frame)
        notes += filter(None, [note])
    frame.attrs = {
        "source": path.name,
        "decimal": decimal,
        "trust_points": reader.trust_points,
        "guessed_encoding": cells.guessed_encoding,
        "marks": sorted(reader.notation.marks),
        "units": reader.notation.units,
        "reading_notes": (*notes, *reader.notes()),
    }
    return frame


def _open(
    path: Path,
    target: str | None,
    sheet: str | None,
    separator: str | None,
    encoding: str | None,
) -> Cells:
    suffix = path.suffix.lower()
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise ReportError(f"Cannot read {path}: it is not a file.")
        if size == 0:
            raise ReportError(f"Cannot read {path}: it is empty.")
        if suffix in UNSUPPORTED:
            raise ReportError(f"Cannot read {path}: save it as CSV, TSV or xlsx.")
        limits.check_limit(size, limits.MAX_BYTES, "bytes")
        # Each format's library is imported only for a file that needs it.
        if suffix in WORKBOOKS:
            from riskmin.report.read.workbook import open_workbook

            return open_workbook(path, sheet, target)
        if sheet is not None:
            raise ReportError(f"--sheet is for workbooks, and {path} is not one.")
        from riskmin.report.read.text import open_text

        return open_text(path, encoding, separator, target)
    except OSError as error:
        raise ReportError(f"Cannot read {path}: {error.strerror or error}.") from None


def _take_header(
    rows: Iterator[NumberedRow], header_row: int | None, target: str | None
) -> tuple[int, list[Any], Iterator[NumberedRow]]:
    """Return the header's row number and cells, and the rows below it."""
    if header_row is not None:
        for number, row in rows:
            if number == header_row:
                return number, row, rows
        raise ReportError(f"--header-row: row {header_row} is empty or does not exist.")
    head = list(islice(rows, HEAD_ROWS))
    number, row = find_header(head, target)
    return number, row, chain((below for below in head if below[0] > number), rows)


def _collect(
    rows: Iterator[NumberedRow], width: int, cells: Cells
) -> tuple[list[int], list[NDArray[Any]], list[int]]:
    """Return the row numbers, the cells in blocks, and the numbers of short rows."""
    # NumPy's strings take a quarter of the memory that Python's do.
    dtype = np.dtypes.StringDType() if cells.separator else np.dtype(object)
    numbers: list[int] = []
    short: list[int] = []
    blocks: list[NDArray[Any]] = []
    batches = iter(lambda: list(islice(rows, BLOCK_ROWS)), [])
    for batch in progress(
        batches, "Reading rows", total=cells.height // BLOCK_ROWS + 1
    ):
        numbers += [number for number, _ in batch]
        short += [number for number, row in batch if len(row) < width]
        even = [r if len(r) == width else fit_to_header(n, r, width) for n, r in batch]
        blocks.append(np.array(even, dtype=dtype))
    if not blocks:
        raise ReportError("The table has no rows of data.")
    return numbers, blocks, short
