"""The report itself: analysing a table, then showing, saving or applying the result."""

import os
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from riskmin.report.analysis.identifiers import without_identifiers
from riskmin.report.analysis.inference import quiet_fits
from riskmin.report.analysis.results import analyze_table
from riskmin.report.export import export
from riskmin.report.page import wording as w
from riskmin.report.page.render import Page
from riskmin.report.saving import check_page_name, write_whole
from riskmin.report.table.codes import Missing
from riskmin.report.table.prepare import Choice, prepare
from riskmin.tables import printable

SITE_VARIABLE = "RISKMIN_SITE_URL"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The result of ``analyze``. It prints its findings, and Jupyter shows its page."""

    _page: Page

    @property
    def features(self) -> list[str]:
        """The names of the table's columns that are fitted, which new rows need."""
        return self._page.data.features

    def save(self, path: str | os.PathLike[str], *, site: str | None = None) -> None:
        """Write one self-contained HTML page. A failure leaves any old file intact.

        The name of a table, such as ``data.csv``, is refused with a ``ReportError``.
        Each section links to its chapters under ``site``, the address of the course.
        By default that is the environment's ``RISKMIN_SITE_URL``, if it is set.
        """
        check_page_name(Path(path))
        write_whole(Path(path), self._html(site))

    def as_json(self) -> dict[str, Any]:
        """Return the results as a dictionary that is valid JSON, with no NaN."""
        return export(self._page)

    def predict(self, frame: Any) -> pd.DataFrame:
        """Apply the best model to new rows, whose columns are matched by name.

        If the findings allow for time or compare within groups, give the rows their
        time and their group too.

        Returns
        -------
        DataFrame
            With the index of ``frame``, a ``prediction`` and a ``note``. For a number,
            ``low`` and ``high`` are a 95% interval. For classes, each has a
            column ``probability of <class>``. A row with a gap or an unseen level gets
            no prediction, and its note says why.

        Examples
        --------
        >>> import pandas as pd
        >>> import riskmin as rm
        >>> from riskmin.report import analyze
        >>> X, y = rm.datasets.engel()
        >>> report = analyze(X.join(y), "food_spending")
        >>> new = report.predict(pd.DataFrame({"income": [1000, None]}))
        >>> list(new.columns), list(new["note"])
        (['prediction', 'low', 'high', 'note'], ['', 'no value for "income"'])
        """
        # Imported only now, as most reports are never asked to predict.
        from riskmin.report.prediction import predict

        return predict(self._page.analysis, self._page.data, frame)

    def __repr__(self) -> str:
        data = self._page.data
        title = (
            f"Report on {w.quoted(data.target)}, from {w.count(len(data.y), 'row')} "
            f"and {w.count(len(data.features), 'column')}"
        )
        items = [
            textwrap.fill(
                f"- {finding.claim} {finding.evidence}",
                80,
                subsequent_indent="  ",
                break_on_hyphens=False,
            )
            for finding in self._page.findings
        ]
        return printable("\n".join([title, *items]))

    def _repr_html_(self) -> str:
        return self._html(None, in_notebook=True)

    def _html(self, site: str | None, *, in_notebook: bool = False) -> str:
        site = os.environ.get(SITE_VARIABLE, "") if site is None else site
        with quiet_fits():
            return self._page.html(site, in_notebook=in_notebook)


def analyze(
    frame: Any,
    target: str,
    *,
    features: Sequence[str] | None = None,
    group: Choice = None,
    time: Choice = None,
    classes: bool = False,
    missing: Missing = None,
) -> Report:
    """Ask of a table whether its columns predict a target, how, and how well.

    A test decides whether there is a relation. Then each model that suits the target
    is set against a constant, on rows that took no part in fitting, scaling or
    choosing λ.

    Parameters
    ----------
    frame : DataFrame of pandas or polars, or an Arrow table
        One row per observation.
    target : str
        The column to predict.
    features : sequence of str, optional
        The columns to predict it from. By default, every usable one.
    group : str or False, optional
        The column that says which rows belong together, or False if none does. By
        default it is looked for.
    time : str or False, optional
        Likewise, the column that puts the rows in order of time.
    classes : bool, default False
        Whether the target's numbers are the names of classes.
    missing : sequence of float, or dict, optional
        The numbers that stand for a gap in any column. Or the numbers and words that
        do in some, as ``{"age": [-9]}``, where the key None means all other columns.
        By default, a code such as 999 does if it is repeated and stands apart.

    Returns
    -------
    Report
        With ``save(path)``, ``as_json()`` and ``predict(frame)``.

    Raises
    ------
    ReportError
        If the table cannot be analysed. It is a ``ValueError`` that names the cause.

    Examples
    --------
    >>> import riskmin as rm
    >>> from riskmin.report import analyze
    >>> X, y = rm.datasets.engel()
    >>> results = analyze(X.join(y), "food_spending").as_json()
    >>> results["findings"][0]["claim"]
    '“income” predicts “food_spending”.'
    >>> round(results["models"]["least_absolute"]["coef"]["income"], 5)
    0.56018
    """
    data = prepare(
        frame,
        target,
        features=features,
        group=group,
        time=time,
        classes=classes,
        missing=missing,
    )
    if features is None:
        data = without_identifiers(data)
    source = frame.attrs.get("source") if isinstance(frame, pd.DataFrame) else None
    return Report(Page(analyze_table(data), data, source))
