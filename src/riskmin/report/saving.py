"""Writing a file so that a failure leaves any earlier one as it was."""

from pathlib import Path
from tempfile import TemporaryDirectory

from riskmin.report.errors import ReportError
from riskmin.report.read import WORKBOOKS


def write_whole(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Write a draft beside the file, and then put it in the file's place."""
    destination = path.expanduser().resolve()
    with TemporaryDirectory(dir=destination.parent, prefix=".riskmin-") as folder:
        draft = Path(folder, "draft")
        draft.write_text(text, encoding=encoding, errors="replace")
        draft.replace(destination)


def check_page_name(path: Path) -> None:
    """Refuse to write a page under a name that could be the reader's table."""
    if path.expanduser().resolve().suffix.lower() in {".csv", ".tsv", *WORKBOOKS}:
        raise ReportError(
            f"Cannot write {path}: the report is HTML, so give it a name that ends in "
            ".html."
        )
