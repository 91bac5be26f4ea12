"""How small and how large a table may be."""

from riskmin.report.errors import ReportError

MIN_ROWS = 20
MIN_ROWS_PER_CLASS = 5
MAX_CLASSES = 20
# Fewer groups than this are too few to stand as a sample of all groups.
MIN_GROUPS = 10
# The fewest dates from which a level is followed into the future.
MIN_DATES = 8
# Fewer repeated rows than this share change no test or interval.
FEW_REPEATS = 0.05
# Numbers with more values than this are measurements, whatever is written among them.
FEW_VALUES = 10
# Up to this share of a column's cells may be strays, which cost only their rows.
MAX_STRAY_SHARE = 0.05
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_FEATURES = 500
MAX_CELLS = 100_000_000
MAX_BYTES = 1_000_000_000


def check_limit(count: int, limit: int, what: str, advice: str = "") -> None:
    """Refuse a count of something that is past its limit."""
    if count > limit:
        cause = f"The table is past the limit of {limit:,} {what}."
        raise ReportError(f"{cause} {advice}".strip())


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table with too many rows, columns or cells."""
    check_limit(rows, MAX_ROWS, "rows", "Use a random sample of them.")
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells", "Use fewer rows or columns.")
