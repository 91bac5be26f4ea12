"""Numbers that stand for no value, such as an age of 999 or of −1.

The target takes no part in this, so leaving their rows out cannot fake a relation.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import TypeAlias

import numpy as np

from riskmin.inputs.arrays import Indices, Vector
from riskmin.report.limits import FEW_VALUES
from riskmin.report.names import tidy

# What the user says is a gap: in any column, or by column with None for all others.
Gaps: TypeAlias = Sequence[float | str]
Missing: TypeAlias = Sequence[float] | Mapping[str | None, Gaps] | None

# What questionnaires and instruments write for "no value": 99, 998, −999.9, 888, −1.
CUSTOMARY = re.compile(r"-?(9+[789](\.9+)?|8{2,}|7{2,})|-[1-9]|9")
MAX_CODES = 4  # at each end of a column
NEIGHBOURS = 5
# The chances that real values would lie so far apart from the rest.
UNLIKELY, UNBELIEVABLE = 0.02, 1e-4
# A pile has at least this many rows, and this many times those of any value near it.
PILE_ROWS, PILE_HEIGHT = 5, 3


class Evidence(IntEnum):
    """How strongly a column's own values suggest that one of them is a code."""

    NONE = 0
    FAINT = 1  # worth naming if the target bears it out
    FAIR = 2  # worth naming
    STRONG = 3  # enough to read it as a gap


def find_codes(numbers: Vector) -> dict[float, Evidence]:
    """Weigh the evidence against each value that might be a code."""
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) < 3:
        return {}
    found: dict[float, Evidence] = {}
    for value, evidence in [*_at_the_ends(values, counts), *_piles(values, counts)]:
        if evidence > found.get(value, Evidence.NONE):
            found[float(value)] = evidence
    return dict(sorted(found.items()))


def _is_customary(value: float, values: Vector) -> bool:
    # Beside 9 for "refused", 8 and 7 stand for "don't know" and "does not apply".
    if value in (7, 8):
        return 9 in values
    return bool(CUSTOMARY.fullmatch(tidy(float(value))))


def _customary_run(inwards: Vector) -> int:
    """Count the customary codes with which the values start."""
    end = inwards[:MAX_CODES]
    return next((i for i, v in enumerate(end) if not _is_customary(v, end)), len(end))


def _at_the_ends(values: Vector, counts: Indices) -> Iterator[tuple[float, Evidence]]:
    for step in (1, -1):
        inwards, rows = values[::step], counts[::step]
        # Codes at the other end would make the real values seem to span more.
        stop = max(len(values) - _customary_run(inwards[::-1]), 3)
        inwards, rows = inwards[:stop], rows[:stop]
        run = min(_customary_run(inwards), stop - 2)
        for cut in range(1, run + 1):
            evidence = _against_end(inwards, rows, cut)
            yield from ((value, evidence) for value in inwards[:cut])
    # Some write 0 or −100 for no value, but it is more often real.
    least, gap = values[0], values[1] - values[0]
    is_apart = least <= 0 <= values[1] and 20 * gap > np.ptp(values)
    is_apart &= 2 * counts[0] < counts.sum()
    is_whole = least.is_integer() and len(values) > FEW_VALUES
    if is_apart and is_whole and _chance(values, counts, 1) < UNBELIEVABLE:
        yield least, Evidence.FAINT


def _against_end(inwards: Vector, rows: Indices, cut: int) -> Evidence:
    """Judge whether the first few values, all customary, are codes."""
    codes, rest = inwards[:cut], inwards[cut:]
    is_negative = codes.max() < 0 <= rest.min()
    if is_negative and np.isin(-rest[rest > 0], codes).all():
        return Evidence.NONE  # a scale such as −2, −1, 1, 2
    if rows[:cut].sum() < 2 or (codes.min() > 0 and _are_prices(rest[:NEIGHBOURS])):
        return Evidence.NONE
    spans = abs(codes[-1] - rest[0]) / np.ptp(rest)
    if len(rest) <= FEW_VALUES and not _is_scale(rest):
        # A few chosen values, such as doses of 1, 3 and 9, may have any spacing.
        if spans > 3:
            return Evidence.STRONG
        return Evidence.FAINT if spans > 0.75 or is_negative else Evidence.NONE
    chance = _chance(inwards, rows, cut)
    if spans > 1 or chance < (UNLIKELY if is_negative else UNBELIEVABLE):
        return Evidence.STRONG
    if chance < UNLIKELY:
        return Evidence.FAIR
    is_lone = is_negative and cut == 1 and len(rest) > 2
    is_apart = abs(codes[-1] - rest[0]) > 1 and len(rest) <= FEW_VALUES
    return Evidence.FAINT if is_lone or is_apart else Evidence.NONE


def _chance(inwards: Vector, rows: Indices, cut: int) -> float:
    """Bound the chance that real rows would all pass over the gap beside a cut.

    If the gap has room for g values, a tail that thins out puts a row on the last of
    them at most once in g times.
    """
    rest = inwards[cut:]
    spacing = np.abs(np.diff(rest[: NEIGHBOURS + 1])).mean()
    room = abs(inwards[cut - 1] - rest[0]) / spacing
    repeats = rows[:cut][np.abs(inwards[:cut] - inwards[cut - 1]) <= 2].sum()
    # A patient's age comes once for each visit, and is still one draw. The values
    # nearby show how many rows make a draw, or on a scale the ends of a thin tail.
    if not _is_scale(rest):
        repeats = repeats / np.median(rows[cut : cut + NEIGHBOURS])
    elif room < 4 and rest.min() != 1 and 4 * rows[cut:].min() < rows[cut:].max():
        repeats = repeats / rows[cut:].min()
    # The first row only says where the gap ends.
    return float(max(room, 1.0) ** min(1 - repeats, 0))


def _is_scale(values: Vector) -> bool:
    """Tell whether nearly every whole number in their range is among the values."""
    return bool(len(values) > 0.95 * (np.ptp(values) + 1) and not (values % 1).any())


def _are_prices(values: Vector) -> bool:
    """Tell whether most end in 9, so that 99 is nothing special."""
    return 2 * sum(tidy(float(v)).endswith("9") for v in values) > len(values)


def _piles(values: Vector, counts: Indices) -> Iterator[tuple[float, Evidence]]:
    """Find customary codes that are far commoner than the values around them."""
    if len(values) <= FEW_VALUES or counts.max() < PILE_ROWS:
        return
    commonest = np.argpartition(counts, -MAX_CODES)[-MAX_CODES:]
    piles = [i for i in commonest if _is_customary(values[i], values)]
    others = np.delete(np.arange(len(values)), piles)
    for i in piles:
        value, rows = values[i], counts[i]
        near = others[np.argsort(np.abs(others - i))[:NEIGHBOURS]]
        usual = counts[near].max()
        if rows < max(PILE_ROWS, PILE_HEIGHT * usual, usual + 4 * np.sqrt(usual)):
            continue
        if value > 0 and _are_prices(values[near]):
            continue
        # A long code is told by having no rival, and little company within a tenth.
        rivals = counts[others][values[others] != 0].max()
        company = counts[others][np.abs(values[others] - value) < abs(value) / 10].sum()
        is_long = abs(value) > 100 and rows >= max(
            2 * PILE_HEIGHT * rivals, 2 * company
        )
        is_sure = is_long or value < 0 <= values[others].min()
        yield value, Evidence.STRONG if is_sure else Evidence.FAIR
