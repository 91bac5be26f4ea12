"""Numbers and names as a reader would write them."""

import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from riskmin.report.analysis.comparison import Comparison

MODELS = {
    "constant": "the constant",
    "least_squares": "least squares",
    "least_absolute": "the L1 fit",
    "huber": "the Huber fit",
    "ridge": "ridge",
    "lasso": "the lasso",
    "poisson": "Poisson regression",
    "logistic": "logistic regression",
    "logistic_cv": "penalised logistic regression",
    "softmax": "softmax regression",
    "softmax_cv": "penalised softmax regression",
}
LAWS = {"least_squares": "Gaussian", "least_absolute": "Laplace", "huber": "Huber"}
MEASURES = {"squared": "squared error", "absolute": "absolute error", "log": "log loss"}
MISSING = "–"


@dataclass(frozen=True)
class Finding:
    """A short claim about one topic, and the evidence for it."""

    topic: str
    claim: str
    evidence: str


def number(value: float, digits: int = 3) -> str:
    """Round to significant digits, with an exponent only for extreme values."""
    if math.isnan(value):
        return MISSING
    if value == 0:
        return "0"
    if 1e-4 <= abs(value) < 1e9:
        exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
        text = f"{value:,.{max(0, digits - 1 - exponent)}f}"
    else:
        text = f"{value:.{digits - 1}e}".replace("inf", "∞")
    return text.replace("-", "−")


def exact(value: float) -> str:
    """Write a number as it was typed, such as 999 or 0.001."""
    return f"{value:,.10g}".replace("-", "−")


def span(low: float, high: float, digits: int = 3) -> str:
    """Write an interval, with more digits if its ends would look alike."""
    if math.isnan(low):
        return MISSING
    while digits < 8 and low != high and number(low, digits) == number(high, digits):
        digits += 1
    return f"{number(low, digits)} to {number(high, digits)}"


def ratio_digits(*ratios: float) -> int:
    """Count the digits that show how ratios such as 1.00042 differ from 1."""
    distance = max((abs(r - 1) for r in ratios if not math.isnan(r)), default=0)
    return min(2 - math.floor(math.log10(distance)), 12) if 0 < distance < 0.1 else 3


def ratio(value: float, *others: float) -> str:
    """Write a ratio, with as many digits as it and the others need."""
    return number(value, ratio_digits(value, *others))


def percent(share: float) -> str:
    """Write a share's size, never rounding it to all or nothing."""
    size = abs(100 * share)
    if 0 < size < 0.01:
        return "under 0.01%"
    if 99.9 < size < 100:
        return "over 99.9%"
    return f"{number(size, 3 if size > 99 else 2)}%"


def moved(share: float) -> str:
    """Write a relative change, such as ``12% lower``."""
    if share == 0:
        return "the same"
    if share > 1000:
        return "far higher"
    if share >= 2:
        return f"{number(1 + share, 2)} times as high"
    return f"{percent(share)} {'lower' if share < 0 else 'higher'}"


def change(comparison: Comparison) -> str:
    """Write a relative change with its interval."""
    low, high = moved(comparison.low), moved(comparison.high)
    if low == high:
        return low
    if comparison.verdict == "lower":
        low, high = percent(comparison.high), low
    return f"{moved(comparison.estimate)} (95% interval: {low} to {high})"


def count(n: int, noun: str) -> str:
    """Write ``1 row`` or ``1,200 rows``."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def verb(n: int, plural: str) -> str:
    """Make a verb agree with a subject of n things."""
    irregular = {"are": "is", "were": "was", "have": "has", "do": "does"}
    return irregular.get(plural, f"{plural}s") if n == 1 else plural


def printable(name: object) -> str:
    """Blank out line breaks and escapes, which must not reach a terminal."""
    return "".join(c if c.isprintable() else " " for c in str(name))


def quoted(name: object) -> str:
    """Set a user's name apart from the sentence around it."""
    return f"“{printable(name)}”"


def listed(items: Sequence[str], most: int = 5) -> str:
    """Join with commas and ``and``, counting any beyond the first few."""
    shown = list(items)
    if len(items) > most + 1:  # "1 more" would be no shorter than the item
        shown[most:] = [f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def names(items: Sequence[object], most: int = 5) -> str:
    """List some of the user's names."""
    return listed([quoted(item) for item in items], most)


def rows(labels: Sequence[object], most: int = 5) -> str:
    """Write ``row 3`` or ``rows 3, 4 and 9``."""
    shown = listed([printable(label) for label in labels], most)
    return f"row{'' if len(labels) == 1 else 's'} {shown}"


def option(flag: str, values: Sequence[object]) -> str:
    """Write an option of the command as it must be typed."""
    return f"{flag} {shlex.quote(','.join(map(printable, values)))}"


def capital(text: str) -> str:
    """Raise the first letter and leave the rest, which may hold ``L1``."""
    return text[:1].upper() + text[1:]


def heading(model: str) -> str:
    """Name a model in a table or above a figure."""
    return capital(MODELS[model].removeprefix("the "))
