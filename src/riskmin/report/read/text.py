"""The cells of a CSV or TSV file, row by row."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet
import clevercsv
from clevercsv.dialect import SimpleDialect

from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.names import quote
from riskmin.report.read.cells import Cells
from riskmin.report.read.layout import HEAD_ROWS, names_column

SEPARATORS = [",", ";", "\t", "|"]
WINDOWS_SYMBOLS = "€£°µ²³±×½‘’“”–—…©®\u00a0".encode("cp1252")
JOINED_DIGITS = re.compile(r"_(?<=\d_)\d")  # a search is quick from a fixed start
NON_ASCII_WORDS = re.compile(rb"[A-Za-z ]{0,20}[\x80-\xff][^,;\t\r\n]*")


def open_text(
    path: Path, encoding: str | None, separator: str | None, target: str | None
) -> Cells:
    """Open a CSV or TSV file."""
    data = path.read_bytes()
    height = max(data.count(b"\n"), data.count(b"\r")) + 1
    limits.check_shape(height - HEAD_ROWS, 0)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ReportError("--separator must be one character, or the word tab.")
    notes, guess = [], None
    if encoding is None:
        encoding = _detect_encoding(data)
        if not encoding.lower().startswith(("ascii", "utf")):
            guess = encoding
            notes.append(
                f"The file was read as {encoding}. If letters look wrong, "
                "name its encoding with --encoding."
            )
    try:
        joins_digits = bool(JOINED_DIGITS.search(data.decode(encoding)))
        lines = io.TextIOWrapper(io.BytesIO(data), encoding)
    except LookupError:
        raise ReportError(f"--encoding: {quote(encoding)} is not known.") from None
    except UnicodeError:
        raise ReportError(
            f"The file is not valid {encoding} text. Name its encoding with --encoding."
        ) from None
    if lines.read(1) != "\ufeff":
        lines.seek(0)
    start = lines.tell()
    head = list(islice(lines, HEAD_ROWS))
    if separator is None and _is_one_column(head, target):
        separator = "\t"  # or a decimal comma would be taken for one
    dialect = _detect_dialect("".join(head), separator)
    lines.seek(start)
    rows = _split(lines, dialect)
    return Cells(rows, height, dialect.delimiter, tuple(notes), guess, joins_digits)


def _detect_encoding(data: bytes) -> str:
    # The detector judges by letters, and a table's few would drown among its digits.
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 1000)
    words = [word for line in lines for word in NON_ASCII_WORDS.findall(line)]
    # UTF-16 and UTF-32 have zero bytes, and are known by where those lie.
    sample = data[:4000] if b"\0" in data[:4] else b" ".join(words)
    if not sample.isascii() and sample.translate(None, WINDOWS_SYMBOLS).isascii():
        return "cp1252"  # with no letter to judge by, it would guess wildly
    found = chardet.detect(sample)["encoding"]
    if found is None:
        raise ReportError(
            "The file is not text. Save it as CSV or xlsx, or name its --encoding."
        )
    return found


def _is_one_column(head: list[str], target: str | None) -> bool:
    """Tell whether the first line is the target's name alone, and not a title."""
    if not (head and target and names_column([head[0].strip().strip('"')], target)):
        return False
    return target.casefold() not in "".join(head[1:]).casefold()


def _detect_dialect(sample: str, separator: str | None) -> SimpleDialect:
    """Find the separator, the quotation mark and the escape character."""
    sample = sample[:50_000].replace("\0", "")
    # Spaces also occur inside cells, so they separate only if nothing else does.
    for candidates in [[separator]] if separator else [SEPARATORS, [" "]]:
        dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
        if dialect is not None and dialect.delimiter:
            return dialect
    if separator:
        return SimpleDialect(separator, "", "")
    raise ReportError(
        "The file does not split into columns at commas, semicolons, tabs, bars or "
        "spaces. Name the character between its columns with --separator."
    )


def _split(lines: Iterator[str], dialect: SimpleDialect) -> Iterator[list[str]]:
    separator = str(dialect.delimiter)
    mark = dialect.quotechar or '"'  # the first quoted cell may lie below the sample
    # Without strict, a quote left open would swallow the rows below it in silence.
    # With it, spaces after a closing quote are an error, so they go first.
    padded = re.compile(rf"{re.escape(mark)} +(?={re.escape(separator)}|$)")
    reader = csv.reader(
        (padded.sub(mark, line) if f"{mark} " in line else line for line in lines),
        delimiter=separator,
        quotechar=mark,
        escapechar="\\" if dialect.escapechar == "\\" else None,
        skipinitialspace=True,
        strict=True,
    )
    rows_done = 0
    try:
        for row in reader:
            yield row
            rows_done += 1
    except csv.Error as error:
        raise ReportError(
            f"Row {rows_done + 1} cannot be read ({error}). "
            "Look there for a quotation mark that is not closed or not doubled."
        ) from None
