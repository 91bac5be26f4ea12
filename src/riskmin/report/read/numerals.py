"""Numbers as people type them: 1234.5, "1.234,5", "(12)", "$ 3", "7 kg"."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from riskmin.report.errors import ReportError
from riskmin.report.limits import FEW_VALUES, MAX_STRAY_SHARE
from riskmin.report.names import quote, quote_some, tidy
from riskmin.report.read.marks import are_gaps

# Gaps among numbers. "None" is not here, nor "Na": they often name categories.
MISSING = {
    *("", "?", ".", "-", "--", "–", "—", "<NA>", "\\N"),
    *("NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a."),
    *("NaN", "nan", "NAN", "NULL", "null", "Null"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
}

SAMPLE_CELLS, MANY_WORDS = 500, 30

SWAP_MARKS = str.maketrans(".,", ",.")
PLAIN_SIGNS = str.maketrans("−–－’．，\u00a0\u202f\u2009", "---'.,   ")
CURRENCY = re.compile(
    r"[A-Z]{0,2}\$|[£¥€₹₩₽₺₪]|\b(USD|EUR|GBP|CHF|JPY|CNY|INR|Rs)\b\.?"
)
UNIT = re.compile(
    r"(?<=[\d)]) ?(%|[*†‡]+|[°℃a-zA-Zµμ][^\s\d.,]{0,9}( [a-z]{1,9}){0,2}[23]?)$"
)
MULTIPLIERS = {"k", "K", "M", "B", "mn", "bn"}
# Minutes and seconds, after any hours. With 25 or more in front, it is no time of day.
DURATION = re.compile(r"(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:\.\d+)?)")
BEYOND_A_DAY = re.compile(r"(2[5-9]|[3-9]\d|\d{3,}):")
SIXTIETHS = ":"
NEGATIVE = re.compile(r"\(([\d., ']+)\)|([\d., ']+)-")
GROUPED = re.compile(
    r"[-+]?[1-9](\d{0,2}([, ']\d{3})+|\d?(,\d\d)+,\d{3})(\.\d*)?"  # or as in India
)

# These three search a whole column at once, with one cell on each line.
LINE = r"(?m)^[^\w\n.,]*{}[^\d\n.,]*$"
EITHER_WAY = r"[1-9]\d{0,2}[.,]\d{3}"
AMBIGUOUS = re.compile(LINE.format(f"({EITHER_WAY})"))
ONLY_WITH_POINT = re.compile(
    LINE.format(
        rf"(?!{EITHER_WAY}(?![\d.,]))"
        r"(?:(?:\d[\d, ']*)?\.\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:,\d{3}){2,})"
    )
)


@dataclass(frozen=True)
class _Parsed:
    """A column read as numbers, before it is known to be a column of numbers."""

    values: NDArray[np.float64]
    words: dict[int, str]  # by position: the cells that are neither numbers nor gaps
    unit: str
    decimal_commas: bool
    doubtful: str  # a cell that can be read in two ways, if there is one
    mark: str | None  # the decimal mark that settles it, if any does


@dataclass
class Notation:
    """How a table writes its numbers: its decimal marks, and its columns' units."""

    marks: set[str] = field(default_factory=set)
    units: dict[str, str] = field(default_factory=dict)


@dataclass
class NumberReader:
    """Converts the columns of one table, which share a way of writing numbers.

    A number such as 1,234 can be read in two ways. It follows ``decimal`` if that is
    given, or else the other numbers in its column, or else those in the table.

    Attributes
    ----------
    decimal : str or None
        The decimal mark, if the user named it.
    trust_points : bool
        Whether 1.234 is a little over one when nothing in the table says otherwise.
    notation : Notation
        What is known so far. It grows as columns are read.
    """

    decimal: str | None = None
    trust_points: bool = True
    notation: Notation = field(default_factory=Notation)
    _with_comma: list[str] = field(default_factory=list)
    _with_thousands: list[str] = field(default_factory=list)
    _with_unit: dict[str, list[str]] = field(default_factory=dict)

    def survey(self, columns: Iterable[list[Any]]) -> None:
        """Learn which decimal marks the table uses."""
        if self.decimal:
            self.notation.marks = {self.decimal}
            return
        for cells in columns:
            self.notation.marks |= _proven_marks(_lines(cells))

    def convert(self, name: str, cells: list[Any]) -> NDArray[Any]:
        """Return a column as floats, with NaN for gaps.

        If some cells are not numbers, the result holds objects, and those cells are
        tidy text. In a column of words all are text, and only an empty cell is a gap:
        a code such as 007 stays as typed, and NA may be North America.
        """
        if _are_plainly_words(cells):
            return _as_texts(cells)
        column = self._parse(cells, self.notation.units.get(name))
        counts = Counter(column.words.values())
        found = column.values[~np.isnan(column.values)]
        # One word, however often it occurs, may be a way of writing a gap.
        if counts.total() - max(counts.values(), default=0) >= len(found):
            return _as_texts(cells)
        # Levels such as "monthly" and "1 year" keep their units.
        is_few = column.unit and len(np.unique(found)) <= FEW_VALUES
        if is_few and not are_gaps(counts, found):
            return _as_texts(cells)
        self._accept(name, column)
        if not column.words:
            return column.values
        mixed = column.values.astype(object)
        mixed[list(column.words)] = list(column.words.values())
        return mixed

    def convert_parts(
        self, name: str, parts: list[NDArray[Any]], *, joins_digits: bool
    ) -> NDArray[Any]:
        """Convert a column that lies in several arrays, at once if it is all plain."""
        points = self.decimal == "." or (
            not self.decimal and self.trust_points and "," not in self.notation.marks
        )
        if points and parts[0].dtype.kind == "T":
            # NumPy, like float(), would take the code 1_2 for twelve.
            codes = ((np.strings.find(part, "_") >= 0).any() for part in parts)
            with suppress(ValueError):
                values = np.concatenate([part.astype(float) for part in parts])
                if not (joins_digits and any(codes)):
                    return values
        return self.convert(name, [cell for part in parts for cell in part.tolist()])

    def numbers(self, name: str, cells: list[Any]) -> NDArray[np.float64]:
        """Read a column that is known to hold numbers, with NaN for anything else.

        That includes a number in any unit but the one known for the column.
        """
        column = self._parse(cells, self.notation.units.get(name, ""))
        self._accept(name, column)
        return column.values

    def notes(self) -> list[str]:
        """Say what was assumed about the columns converted so far."""
        notes = [
            f"In {quote_some(names)}, a duration such as 50:30 was read as 50.5, "
            "and one such as 1:02:30 as 62.5 minutes."
            if unit == SIXTIETHS
            else f"The unit {quote(unit)} was dropped from {quote_some(names)}."
            for unit, names in self._with_unit.items()
        ]
        if self._with_comma:
            names = quote_some(self._with_comma)
            notes.append(f"Commas were read as decimal marks in {names}.")
        if self._with_thousands:
            notes.append(
                f"The marks in {quote_some(self._with_thousands)} were taken to "
                "separate thousands, as other columns use a different decimal mark."
            )
        return notes

    def _parse(self, cells: list[Any], unit: str | None) -> _Parsed:
        lines = _lines(cells)
        own = {self.decimal} if self.decimal else _proven_marks(lines)
        doubtful = None if len(own) == 1 else AMBIGUOUS.search(lines)
        marks = own or (self.notation.marks if doubtful else set())
        mark = min(marks) if len(marks) == 1 else "."
        trusted = not own and self.trust_points and "," not in lines

        values = _plain_numbers(cells, mark, lines)
        rest = np.flatnonzero(np.isnan(values)).tolist()
        texts = {cell: _text(cell) for cell in {cells[i] for i in rest}}
        by_unit = amounts_by_unit(set(texts.values()) - MISSING, mark)
        numbers = by_unit.pop("", {})
        if by_unit:
            values[rest] = [numbers.get(texts[cells[i]], math.nan) for i in rest]
            bare = values[~np.isnan(values)]
            if unit is None:
                unit = _shared_unit(by_unit, bare, [texts[cells[i]] for i in rest])
            elif not unit and len(by_unit) == 1 and CURRENCY.match(min(by_unit)):
                unit = min(by_unit)  # a workbook keeps that sign out of its cells
        unit = next((u for u in by_unit if _unit_key(u) == _unit_key(unit or "")), "")
        numbers |= by_unit.get(unit, {})
        values[rest] = [numbers.get(texts[cells[i]], math.nan) for i in rest]
        words = set(texts.values()) - MISSING - numbers.keys()
        return _Parsed(
            values=values,
            words={i: text for i in rest if (text := texts[cells[i]]) in words},
            unit=unit,
            decimal_commas=mark == "," and "," in lines,
            doubtful=doubtful[1] if doubtful else "",
            mark=mark if len(marks) == 1 or trusted else None,
        )

    def _accept(self, name: str, column: _Parsed) -> None:
        """Note what reading a column as numbers assumes, or refuse to guess."""
        if column.doubtful:
            if column.mark is None:
                raise ReportError(
                    f"In {quote(name)}, the mark in {quote(column.doubtful)} may be "
                    "for decimals or for thousands. Name the decimal mark with "
                    '--decimal "." or ",".'
                )
            if column.mark not in column.doubtful:
                self._with_thousands.append(name)
        if column.decimal_commas:
            self._with_comma.append(name)
        if column.unit:
            self.notation.units[name] = column.unit
            self._with_unit.setdefault(column.unit, []).append(name)


def is_numeral(cell: object) -> bool:
    """Tell whether a cell is written with digits and marks alone."""
    return bool(re.fullmatch(r"-?[.,]?\d[\d.,]*([eE][-+]?\d+)?", tidy(cell)))


def _are_plainly_words(cells: list[Any]) -> bool:
    """Spare a long column the reading, if a sample has many words and no amount."""
    if len(cells) <= SAMPLE_CELLS:
        return False
    rows = np.random.default_rng(0).integers(len(cells), size=SAMPLE_CELLS)
    counts = Counter(text for i in rows if (text := _text(cells[i])) not in MISSING)
    others = counts.total() - max(counts.values(), default=0)
    return others >= MANY_WORDS and not amounts_by_unit(set(counts), ".")


def _as_texts(cells: list[Any]) -> NDArray[Any]:
    texts = {cell: _text(cell) or None for cell in set(cells)}
    return np.array([texts[cell] for cell in cells], dtype=object)


def _lines(cells: list[Any]) -> str:
    return "\n".join([c for c in cells if isinstance(c, str)]).translate(PLAIN_SIGNS)


def _proven_marks(lines: str) -> set[str]:
    """Return the decimal marks without which some cell would not be a number."""
    marks = set()
    readings = {".": lines, ",": lines.translate(SWAP_MARKS)}
    for mark, text in readings.items():
        # Looking for the mark first spares most columns the slower search.
        worth_a_search = "." in text or re.search(r",\d{3},", text)
        if worth_a_search and ONLY_WITH_POINT.search(text):
            marks.add(mark)
    return marks


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return f"{cell / timedelta(hours=1):.12e} h"
    return "" if pd.isna(cell) is True else tidy(cell)


def _plain_numbers(cells: list[Any], mark: str, lines: str) -> NDArray[np.float64]:
    """Read what ``float`` can, which is nearly everything, and leave NaN elsewhere."""
    if mark == "," or "_" in lines:
        # float() would take the code 1_2 for twelve, and 1.234 always for a fraction.
        cells = [_hide_grouping(c, mark) if isinstance(c, str) else c for c in cells]
    values = []
    for cell in cells:
        try:
            values.append(math.nan if isinstance(cell, bool) else float(cell))
        except (TypeError, ValueError, OverflowError):
            values.append(math.nan)
    return np.array(values, dtype=np.float64)


def _hide_grouping(cell: str, mark: str) -> str:
    if "_" in cell or (mark == "," and "." in cell):
        return ""
    return cell.replace(mark, ".")


def amounts_by_unit(texts: set[str], mark: str) -> dict[str, dict[str, float]]:
    """Read numbers with signs, groups or a unit. Return them by unit, then by text."""
    by_unit: dict[str, dict[str, float]] = {}
    spellings: dict[str, str] = {}
    for text in sorted(texts):
        if parts := DURATION.fullmatch(text):
            hours, minutes, seconds = (float(part or 0) for part in parts.groups())
            value = 60 * hours + minutes + seconds / 60
            by_unit.setdefault(SIXTIETHS, {})[text] = value
            continue
        bare = text.translate(PLAIN_SIGNS)
        found = CURRENCY.search(bare) or UNIT.search(bare)
        if found:
            bare = bare[: found.start()].strip() + bare[found.end() :].strip()
        if (number := _number(bare, mark)) is not None:
            unit = found[0].strip() if found else ""
            unit = spellings.setdefault(_unit_key(unit), unit)
            by_unit.setdefault(unit, {})[text] = number
    return by_unit


def _unit_key(unit: str) -> str:
    """Return what all spellings of a unit share: kg, Kg and kgs are one."""
    return re.sub(r"(?<=..)s$", "", unit.casefold()) if len(unit) > 1 else unit


def _shared_unit(
    by_unit: dict[str, dict[str, float]], bare: NDArray[np.float64], texts: list[str]
) -> str:
    """Name the unit that a column's numbers are in, or none if they are not alike.

    Among measurements, a few in other units are strays. Those with no unit share it
    if their sizes agree, as 70 does with 72 kg, but not 0.7 with 72%.
    """
    amounts = {u: [each[t] for t in texts if t in each] for u, each in by_unit.items()}
    unit = max(amounts, key=lambda each: len(amounts[each]))
    dressed = np.array(amounts.pop(unit))
    are_measured = len({*dressed, *bare}) > FEW_VALUES
    allowed = MAX_STRAY_SHARE * len(dressed) if are_measured else 0
    if sum(map(len, amounts.values())) > allowed:
        return ""
    if unit == SIXTIETHS:
        # A few such values are as often ratios: 50:50 and 60:40.
        is_long = any(map(BEYOND_A_DAY.match, by_unit[unit]))
        return unit * (is_long and are_measured and not bare.size)
    if CURRENCY.match(unit) or not bare.size:
        return unit
    if not are_measured or unit in MULTIPLIERS or len(by_unit[unit]) < 3:
        return ""
    fewer, more = sorted([bare, dressed], key=len)
    # The more there are, the nearer their median must be to that of the others.
    margin = min(0.5, 0.1 + 2 / math.sqrt(len(fewer)))
    low, high = np.quantile(more, [0.5 - margin, 0.5 + margin])
    return unit if low <= np.median(fewer) <= high else ""


def _number(text: str, mark: str) -> float | None:
    if negative := NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2]).strip()
    readings = [text, text.translate(SWAP_MARKS)]
    # The other mark comes second, so it reads only what has no other meaning.
    for reading in readings if mark == "." else readings[::-1]:
        if GROUPED.fullmatch(reading):
            reading = re.sub("[, ']", "", reading)
        if re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", reading):
            return float(reading)
    return None
