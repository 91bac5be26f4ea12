"""Check some pages, or corrupt them, and print the counts."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from riskmin.equations.errors import EquationError
from riskmin.equations.pages.corruption import Fate, corrupt_page
from riskmin.equations.pages.report import check_page, require_enough_checked


def _run(page: Path, *, corrupt: bool) -> Counter[str] | EquationError:
    try:
        counts = corrupt_page(page) if corrupt else check_page(page).counts
    except EquationError as error:
        return error
    return Counter({str(kind): count for kind, count in counts.items()})


def _line(name: object, counts: Counter[str]) -> str:
    return f"{name}: " + ", ".join(f"{n} {kind}" for kind, n in sorted(counts.items()))


def course_pages(root: Path) -> list[Path]:
    """List the pages of the course in a copy of the project."""
    return sorted([*root.glob("docs/*.md"), *root.glob("docs/course/*.md")])


def main(arguments: Sequence[str] | None = None) -> int:
    """Return 0 if every page passes, and 1 otherwise."""
    parser = argparse.ArgumentParser(
        prog="python -m riskmin.equations", description=__doc__
    )
    parser.add_argument(
        "pages", nargs="*", type=Path, help="by default, all under docs/"
    )
    parser.add_argument(
        "--corrupt", action="store_true", help="test that the checks bite"
    )
    options = parser.parse_args(arguments)
    pages = options.pages or course_pages(Path())
    if not pages or not all(page.is_file() for page in pages):
        parser.error(
            f"no such page: {next((p for p in pages if not p.is_file()), 'docs/*.md')}"
        )

    total: Counter[str] = Counter()
    failed, run = False, partial(_run, corrupt=options.corrupt)
    with ProcessPoolExecutor() as pool:
        results = pool.map(run, pages) if len(pages) > 1 else map(run, pages)
        for page, result in zip(pages, results, strict=True):
            if isinstance(result, EquationError):
                print(result, file=sys.stderr)
                failed = True
            elif result:
                print(_line(page, result))
                total += result
    if len(pages) > 1:
        print(_line("In all", total))
    if not (options.pages or options.corrupt):
        try:
            require_enough_checked(total)
        except EquationError as error:
            print(error, file=sys.stderr)
            failed = True
    if options.corrupt and (caught := total[Fate.VALUE] + total[Fate.SHAPE]):
        share = caught / (caught + total[Fate.SURVIVED])
        print(f"{share:.1%} of the corruptions that parse are caught by value or shape")
    return int(failed)
