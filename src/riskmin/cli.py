"""The command ``riskmin``."""

import argparse
import atexit
import gc
import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from pandas import DataFrame

    from riskmin.report.table.prepare import Choice


class OneLineParser(argparse.ArgumentParser):
    """Reports a mistake in the arguments on one line, like every other mistake."""

    def error(self, message: str) -> NoReturn:
        """Exit with the message."""
        self.exit(2, f"riskmin: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    """Describe the command's arguments."""
    parser = OneLineParser(prog="riskmin", description="Risk Minimization's tools.")
    commands = parser.add_subparsers(required=True)
    summary = "Fit and compare linear models on a table, and write one HTML page."
    report = commands.add_parser("report", help=summary, description=summary)

    add = report.add_argument
    add("file", metavar="FILE", type=Path, help="a CSV or TSV file, or a workbook")
    add("--target", metavar="COLUMN", required=True, help="the column to predict")
    add("--features", metavar="A,B", help="the columns to use (default: all suitable)")
    add(
        *("-o", "--output"),
        metavar="PAGE",
        type=Path,
        default=Path("report.html"),
        help="where to write the page (default: report.html)",
    )
    add("--json", action="store_true", help="also print the results as JSON")
    add("--predict", metavar="NEW", type=Path, help="a table of new rows to predict")
    add(
        "--predictions",
        metavar="CSV",
        type=Path,
        default=Path("predictions.csv"),
        help="where to write those predictions (default: predictions.csv)",
    )

    add = report.add_argument_group("to overrule what the report assumes").add_argument
    add(
        "--group",
        metavar="COLUMN",
        help="what says which rows belong together, or none",
    )
    add("--time", metavar="COLUMN", help="what puts the rows in order of time, or none")
    add("--classes", action="store_true", help="the target's numbers name classes")
    add(
        "--missing",
        metavar="[COLUMN=]VALUE",
        type=gap_code,
        action="append",
        help="what stands for a gap, or none; may be repeated",
    )

    add = report.add_argument_group(
        "if the file can be read in several ways"
    ).add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-row", metavar="N", type=int, help="the row of names, counting from 1")
    add(
        "--separator",
        metavar="CHAR",
        help="what lies between columns, such as ; or tab",
    )
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="the text encoding, such as cp1252")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = build_parser().parse_args(argv)
    # The command makes next to no cyclic garbage, and looking for it costs a fifth.
    gc.disable()
    atexit.register(gc.freeze)
    # Imported only now, so that --help does not wait for pandas and matplotlib.
    from riskmin.report.errors import ReportError

    try:
        write_report(arguments)
    except ReportError as error:
        print(f"riskmin: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("riskmin: Out of memory. Use fewer rows or columns.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Whoever read the JSON has left. Python would complain of it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    finally:
        gc.enable()
    return 0


def write_report(arguments: argparse.Namespace) -> None:
    """Read the table, analyse it, and save the page and any predictions."""
    from riskmin.report import analyze
    from riskmin.report.errors import ReportError
    from riskmin.report.saving import write_whole

    check_outputs(arguments)
    frame = read(arguments.file, arguments.target, arguments)
    names = list(frame.columns)
    features = arguments.features
    missing: dict[str | None, list[float | str]] = {}
    for column, codes in arguments.missing or ():
        missing.setdefault(column, []).extend(codes)
    report = analyze(
        frame,
        arguments.target,
        features=None if features is None else split_names(features, names),
        group=column_or_none(arguments.group, names),
        time=column_or_none(arguments.time, names),
        classes=arguments.classes,
        missing=missing,
    )
    results = report.as_json()
    writers: dict[Path, Callable[[Path], None]] = {arguments.output: report.save}
    if arguments.predict:
        from riskmin.report.prediction.output import as_csv

        new_rows = read_new(arguments, report.features[0])
        # A few new rows say less of their encoding than the whole table does.
        guess = frame.attrs["guessed_encoding"]
        if guess and new_rows.attrs["guessed_encoding"] not in (None, guess):
            with suppress(ReportError):
                new_rows = read_new(arguments, report.features[0], encoding=guess)
        predictions = report.predict(new_rows)
        # The byte-order mark tells a spreadsheet that the text is UTF-8.
        text = as_csv(new_rows, predictions)
        writers[arguments.predictions] = partial(
            write_whole, text=text, encoding="utf-8-sig"
        )
    for path, write in writers.items():
        try:
            write(path)
        except OSError as error:
            raise ReportError(
                f"Cannot write {path}: {error.strerror or error}."
            ) from None
        print(f"Wrote {path}", file=sys.stderr)
    if arguments.predict and (lacking := predictions["prediction"].isna().sum()):
        message = f"No prediction for {lacking:,} of {len(predictions):,} rows"
        print(f'{message}: see the column "note".', file=sys.stderr)
    if arguments.json:
        print(json.dumps(results, indent=2, allow_nan=False), flush=True)


def read(
    path: Path, column: str, arguments: argparse.Namespace, **changes: Any
) -> "DataFrame":
    """Read a file that has this column, by the command's options and any changes."""
    from riskmin.report.read import read_table

    names = ["sheet", "header_row", "separator", "decimal", "encoding"]
    options = {name: getattr(arguments, name) for name in names}
    if arguments.separator in ("tab", r"\t"):
        options["separator"] = "\t"
    return read_table(path, target=column, **options | changes)


def read_new(arguments: argparse.Namespace, column: str, **changes: Any) -> "DataFrame":
    """Read the rows to predict. --sheet and --header-row apply only if they must."""
    from riskmin.report.errors import ReportError

    attempt = partial(
        read, arguments.predict, column, arguments, as_typed=True, **changes
    )
    with suppress(ReportError):
        return attempt(sheet=None, header_row=None)
    try:
        return attempt()
    except ReportError as error:
        raise ReportError(f"--predict: {error}") from None


def check_outputs(arguments: argparse.Namespace) -> None:
    """Refuse, before any work is done, to write where that would do harm or fail."""
    from riskmin.report.errors import ReportError
    from riskmin.report.saving import check_page_name

    taken = {arguments.file: "the table itself"}
    outputs = {"-o": arguments.output}
    if arguments.predict:
        taken.setdefault(arguments.predict, "the table of new rows")
        outputs["--predictions"] = arguments.predictions
    for flag, path in outputs.items():
        if problem := output_problem(path.expanduser(), taken, flag):
            raise ReportError(f"Cannot write {path}: {problem}.")
        taken[path] = "the page"
    check_page_name(arguments.output)
    if arguments.predict and arguments.predictions.suffix.lower() != ".csv":
        raise ReportError("--predictions must be a name that ends in .csv.")


def output_problem(path: Path, taken: dict[Path, str], flag: str) -> str:
    """Say why a file must not be written there. Empty if it may."""
    try:
        for other, what in taken.items():
            linked = path.exists() and other.exists() and path.samefile(other)
            if linked or path.resolve() == other.resolve():
                return f"it is {what}. Choose another name with {flag}"
        if path.exists() and not path.is_file():
            return "it is a folder or a device, not a file"
        if not path.parent.is_dir():
            return f"there is no folder {path.parent}"
    except OSError as error:
        return str(error.strerror)
    return "" if os.access(path.parent, os.W_OK) else "its folder is read-only"


def column_or_none(typed: str | None, columns: Sequence[str]) -> "Choice":
    """Read the word none as "there is no such column", unless one has that name."""
    says_none = typed is not None and typed.casefold() == "none"
    return False if says_none and typed not in columns else typed


def gap_code(typed: str) -> tuple[str | None, list[float | str]]:
    """Read a value of --missing as its column, if it has one, and its code."""
    column, _, code = (part.strip() for part in typed.rpartition("="))
    try:
        return column or None, [] if code.casefold() == "none" else [float(code)]
    except ValueError:
        if column and code:
            return column, [code]
        message = f"{typed!r} is not a number, none or COLUMN=VALUE"
        raise argparse.ArgumentTypeError(message) from None


def split_names(typed: str, columns: Sequence[str]) -> list[str]:
    """Split a list of names at its commas, except those that are part of a name."""
    known = {name.casefold() for name in columns}
    parts, names = typed.split(","), []
    while parts:
        joined = [",".join(parts[:n]).strip() for n in range(len(parts), 0, -1)]
        name = next((name for name in joined if name.casefold() in known), joined[-1])
        names.append(name)
        parts = parts[name.count(",") + 1 :]
    return [name for name in names if name]
