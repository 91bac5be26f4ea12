"""Filling in the report's one HTML page."""

import base64
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording
from riskmin.report.page.effects import Effect, by_importance, list_effects, picture
from riskmin.report.page.findings import find
from riskmin.report.page.summaries import tabulate
from riskmin.report.page.wording import Finding
from riskmin.report.table.prepared import Prepared

CHAPTERS = {
    "bayes-classifier": "The Bayes classifier",
    "bias-variance": "Bias and variance",
    "cross-validation": "Cross-validation",
    "generalized-linear-models": "Generalized linear models",
    "lasso": "The lasso",
    "learning-curves": "Learning curves",
    "likelihood-to-loss": "From likelihood to loss",
    "linear-regression": "Linear regression",
    "logistic-regression": "Logistic regression",
    "ridge": "Ridge regression",
    "robust-losses": "Robust losses",
    "softmax-regression": "Softmax regression",
    "uncertainty": "How sure is a prediction?",
}
NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
)


def data_url(svg: str) -> str:
    """Turn a drawing into an address, since an untrusted notebook drops inline SVG."""
    drawing = str(svg).replace("<svg", f"<svg {NAMESPACES}", 1)
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}"


@dataclass(frozen=True, eq=False)
class Page:
    """What a reader is shown. Each part is made when it is first asked for."""

    analysis: Analysis
    data: Prepared
    source: str | None

    @cached_property
    def effects(self) -> list[Effect]:
        """Every column's effect."""
        return list_effects(self.analysis, self.data)

    @cached_property
    def findings(self) -> list[Finding]:
        """The results in sentences."""
        return find(self.analysis, self.data, self.effects)

    def html(self, site: str, *, in_notebook: bool = False) -> str:
        """Write the page, or the part that a notebook shows, with all that it needs.

        Chapters are linked under the address ``site``, unless that is empty.
        """
        environment = Environment(
            loader=PackageLoader("riskmin.report.page"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals.update(
            w=wording, chapters=CHAPTERS, site=site, in_notebook=in_notebook
        )
        environment.filters["data_url"] = data_url
        template = "notebook.html" if in_notebook else "page.html"
        return environment.get_template(template).render(self._contents)

    @cached_property
    def _contents(self) -> dict[str, Any]:
        # Imported only now, so that asking for the numbers does not load matplotlib.
        from riskmin.report.page.figures import draw_figures

        analysis, data = self.analysis, self.data
        return {
            "analysis": analysis,
            "data": data,
            "source": self.source,
            "findings": self.findings,
            "answers": {finding.topic: finding for finding in self.findings},
            "bars": picture(by_importance(analysis, self.effects)),
            "tables": tabulate(analysis, data, self.effects),
            "figures": draw_figures(analysis, data),
        }
