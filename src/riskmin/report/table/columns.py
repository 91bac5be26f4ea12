"""What a column holds: numbers, categories, or something that cannot be fitted."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from riskmin.report.limits import FEW_VALUES, MAX_STRAY_SHARE
from riskmin.report.names import quote, quote_some, tidy
from riskmin.report.read.marks import MAX_MARKS, are_gaps
from riskmin.report.read.numerals import MISSING, amounts_by_unit, is_numeral
from riskmin.report.table.codes import Evidence, Gaps, find_codes
from riskmin.report.table.dates import are_dates, as_times

MAX_LEVELS = 50
MIN_ROWS_PER_LEVEL = 3  # on average
MAX_LABEL_LENGTH = 20
SAMPLE_CELLS = 200
LEADING_DECIMAL = re.compile(r"^[^\w-]?(-?\d+\.\d+)(?![.\d])")  # as in 5.2 ± 0.3
EMPTY = "(empty)"
DITTOS = {'"', "〃", "”", "ditto", "Ditto"}
INITIALS = {
    spelling: word[0].upper()
    for word in ("yes", "no", "male", "female")
    for spelling in (word, word[0])
}
DATES = "dates or times"


@dataclass(frozen=True, eq=False)
class Column:
    """One column, understood.

    Attributes
    ----------
    name : str
        Its name.
    values : Series
        Floats, or the names of categories. Gaps and strays are missing values.
    strays : Series
        The cells that are not empty, and yet give no value.
    problem : str
        Why the column cannot be fitted. Empty if it can.
    notes : tuple of str
        What a reader should know if it is used.
    codes : tuple
        The values that stand for a gap in it.
    suspects : dict of float to Evidence
        The numbers that might, but were kept.
    filled_down : bool
        Whether an empty cell was taken to repeat the one above.
    """

    name: str
    values: pd.Series
    strays: pd.Series = field(default_factory=lambda: pd.Series(dtype=object))
    problem: str = ""
    notes: tuple[str, ...] = ()
    codes: tuple[float | str, ...] = ()
    suspects: dict[float, Evidence] = field(default_factory=dict)
    filled_down: bool = False

    @property
    def is_numeric(self) -> bool:
        """Whether the values are numbers rather than categories."""
        return self.values.dtype.kind == "f"

    @cached_property
    def days(self) -> pd.Series:
        """The values read as dates or times, in days from some start."""
        return as_times(self.values)

    @property
    def words(self) -> list[str]:
        """The words of the name in lower case: ``shopId`` has two."""
        found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W\d_]+", self.name)
        return [word.lower() for word in found] or [""]

    def as_feature(self) -> "Column":
        """Make a gap among words a level: no garage is a fact about a house."""
        if self.is_numeric or self.problem:
            return self
        return replace(self, values=self.values.where(self.values.notna(), EMPTY))

    def without_marks(self, marks: Collection[str] = MISSING) -> "Column":
        """Make ``NA`` and the like gaps, as befits a target or an identifier."""
        if self.is_numeric:
            return self
        is_mark = self.values.isin(marks)
        strays = self.values[is_mark]
        codes = tuple(strays.unique())
        return replace(
            self, values=self.values.mask(is_mark), strays=strays, codes=codes
        )


def understand(
    name: str, cells: pd.Series, gaps: Gaps | None, *, classes: bool = False
) -> Column:
    """Decide what a column holds, once its numbers have been converted to floats.

    ``gaps`` are the values that stand for a gap, or None to look for them. If the
    column is known to hold ``classes``, any value that recurs is one.
    """
    if named := [gap for gap in gaps or () if isinstance(gap, str)]:
        cells = cells.mask(cells.isin(named))
    if cells.dtype.kind != "f" and (dittos := cells.isin(DITTOS)).any():
        cells = cells.mask(dittos, cells.mask(dittos).ffill())
    filled = cells.dropna()
    if cells.dtype.kind == "f":
        numbers, words = filled, filled.iloc[:0]
    else:
        is_number = np.array([isinstance(cell, float) for cell in filled], dtype=bool)
        numbers, words = filled[is_number].astype(float), filled[~is_number]
    if numbers.empty and words.isin(MISSING).all():
        return Column(name, pd.Series(np.nan, cells.index), problem="empty")
    if (numbers.empty or words.empty) and _heads_blocks(cells):
        column = understand(name, cells.ffill(), gaps, classes=classes)
        note = f"In {quote(name)}, each label was taken to hold down to the next."
        return replace(column, notes=(note, *column.notes), filled_down=True)
    if numbers.empty or _are_ticks(numbers, len(cells) - len(filled), gaps or ()):
        return _categories(name, cells, words, numbers)
    if len(words):
        # With no gaps among a few values, a word that recurs can only be another.
        are_levels = classes or (gaps == [] and numbers.nunique() <= FEW_VALUES)
        if (are_levels and not words.is_unique) or not are_gaps(
            Counter(words), numbers.to_numpy()
        ):
            return _categories(name, cells, words, numbers)
    return _numbers(name, cells, numbers, () if classes and gaps is None else gaps)


def _numbers(
    name: str, cells: pd.Series, numbers: pd.Series, gaps: Gaps | None
) -> Column:
    numbers, suspects = numbers[np.isfinite(numbers)], {}
    if gaps is None:
        found = find_codes(numbers.to_numpy())
        gaps = [value for value in found if found[value] == Evidence.STRONG]
        suspects = {value: found[value] for value in found if value not in gaps}
    kept = numbers[~numbers.isin(gaps)] if gaps else numbers
    if len(kept) == cells.count():
        return Column(name, cells.astype(float), codes=tuple(gaps), suspects=suspects)
    strays = cells.drop(kept.index).dropna()
    values = kept.reindex(cells.index)
    return Column(name, values, strays, codes=tuple(gaps), suspects=suspects)


def _are_ticks(numbers: pd.Series, empty: int, gaps: Gaps) -> bool:
    """Tell whether one number means yes, and an empty cell, or the odd 0, means no."""
    if not empty:
        return False
    ticks = numbers[numbers != 0] if numbers.any() else numbers
    zeros = len(numbers) - len(ticks)
    is_one = ticks.min() == ticks.max() and ticks.iloc[0] not in gaps
    return bool(is_one and zeros <= MAX_STRAY_SHARE * min(empty, len(ticks)))


def _heads_blocks(cells: pd.Series) -> bool:
    """Tell whether each label heads a block of empty cells, as merged cells are saved.

    The first row must have one. Words must head equal blocks, or never recur. Numbers
    must count up, as patients and years do: others may be measured now and then.
    """
    if 2 * cells.count() > len(cells):
        return False
    labels, starts = cells.dropna(), np.flatnonzero(cells.notna())
    lengths = np.diff(starts, append=len(cells))
    if starts[0] > 0 or np.median(lengths) < 2 or labels.nunique() < 2:
        return False
    if isinstance(labels.iloc[0], float):
        return len(labels) > 2 and bool((np.diff(labels) == 1).all())
    are_names = labels.is_unique and labels.str.len().max() <= MAX_LABEL_LENGTH
    return bool(are_names or lengths.min() == lengths.max() >= MIN_ROWS_PER_LEVEL)


def _categories(
    name: str, cells: pd.Series, words: pd.Series, numbers: pd.Series
) -> Column:
    words = words[~words.isin(MISSING)]
    if len(words) and are_dates(words):
        return Column(name, cells.astype(object), problem=DATES)
    counts = Counter(cells.dropna())
    spellings = _usual_spellings(counts)
    levels = set(spellings.values())
    values = cells.map(spellings).astype(object)

    too_many = len(levels) > min(MAX_LEVELS, counts.total() / MIN_ROWS_PER_LEVEL)
    if (
        too_many
        and len(words) > len(numbers)
        and (amounts := _amounts(name, cells, words))
    ):
        return amounts
    notes = []
    word = next((word for word in words if not is_numeral(word)), None)
    if word and (len(numbers) or any(map(is_numeral, levels))):
        mix = f"numbers mixed with text such as {quote(word)}"
        if too_many and len(numbers) >= len(words):
            return Column(name, numbers.reindex(cells.index), problem=mix)
        notes.append(f"{quote(name)} holds {mix}, so it was read as categories.")
    # A few sentences among empty cells are remarks, even if some of them recur.
    remarks = 2 * len(words) < len(cells) and len(levels) > MAX_MARKS
    if too_many or (remarks and words.str.len().median() > MAX_LABEL_LENGTH):
        problem = f"free text or labels ({len(levels):,} different values)"
        return Column(name, values, problem=problem)
    if len(levels) < len({tidy(cell) for cell in counts}):
        merged = [cell for cell, usual in spellings.items() if tidy(cell) != usual]
        notes.append(
            f"In {quote(name)}, different spellings were read as one category: "
            f"{quote_some(merged)}."
        )
    return Column(name, values, notes=tuple(notes))


def _amounts(name: str, cells: pd.Series, words: pd.Series) -> Column | None:
    """Tell amounts that cannot be fitted from labels, and keep their numbers."""
    sample = set(words.iloc[:SAMPLE_CELLS])
    amounts = [text for each in amounts_by_unit(sample, ".").values() for text in each]
    # 12a and 12b are more likely labels.
    if 2 * sum(not text.isalnum() for text in amounts) > len(sample):
        by_unit = sorted(amounts_by_unit(set(words), ".").values(), key=len)
        if len(by_unit) > 1:
            examples = " and ".join(quote(min(each)) for each in by_unit[-2:])
            problem = f"numbers in different units, such as {examples}"
            return Column(name, cells.map(by_unit[-1]).astype(float), problem=problem)
    if 2 * sum(bool(LEADING_DECIMAL.match(text)) for text in sample) <= len(sample):
        return None
    leading = words.str.extract(LEADING_DECIMAL, expand=False).astype(float)
    problem = f"numbers mixed with text such as {quote(words.iloc[0])}"
    return Column(name, leading.reindex(cells.index), problem=problem)


def level_key(cell: object) -> str:
    """Return what all spellings of a category share: Ely, ELY and "Ely." are one."""
    text = unicodedata.normalize("NFKC", tidy(cell))
    text = re.sub(r"(?<=[^\W\d])[-_ ]+(?=[^\W\d])", " ", text.rstrip(".,;") or text)
    # In a short code, case can be the whole point: the genotypes AA, Aa and aa.
    return INITIALS.get(text.casefold(), text.casefold() if len(text) > 2 else text)


def _usual_spellings(counts: Counter[object]) -> dict[object, str]:
    """Map each cell to the commonest spelling of its category."""
    usual = {"true": "true", "false": "false"}
    return {
        cell: usual.setdefault(level_key(cell), tidy(cell))
        for cell, _ in counts.most_common()
    }
