"""The report's figures, as SVG that can share one page."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

import riskmin as rm
from riskmin import plots
from riskmin.losses import Noise
from riskmin.plots.canvas import to_svg
from riskmin.plots.curves import NAMED_LINES, largest_first
from riskmin.plots.style import STYLE
from riskmin.progress import progress
from riskmin.report.analysis.calibration import group_count
from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.table.prepared import Prepared

# Every panel has the same margins. That aligns them, and spares a second drawing.
MARGINS = (0.18, 0.17, 0.78, 0.72)
FIXED_LAYOUT: dict[Any, Any] = {"figure.constrained_layout.use": False}
MAX_CURVES = 2
DASHES = {"-": "none", "--": "7 3", "-.": "10 3 2 3", ":": "2 3"}


@dataclass(frozen=True)
class Panel:
    """One figure. Its key is HTML, so that names in any script appear in full."""

    title: str
    alt: str
    draw: Callable[[Axes], None]
    key: tuple[tuple[str, str, str], ...] = ()
    svg: str = ""


def draw_figures(analysis: Analysis, data: Prepared) -> dict[str, list[Panel]]:
    """Draw every figure of a report, grouped by the section that shows it."""
    planned = [("learning", _learning(analysis))]
    planned += [
        ("curves", _curve(analysis, data, j))
        for j in analysis.misfit.curved[:MAX_CURVES]
    ]
    paths = {} if data.labels else _paths(analysis, list(data.X.columns))
    for model in analysis.fits.curves:
        if model in paths:
            planned.append(("penalty", paths[model]))
        planned.append(("penalty", _cv_curve(analysis, model)))
    for model, noise in analysis.laws.noises.items() if analysis.laws else ():
        planned += [("residuals", each) for each in _residuals(analysis, model, noise)]
    if data.labels:
        planned.append(("calibration", _calibration(analysis)))

    drawn: dict[str, list[Panel]] = defaultdict(list)
    with matplotlib.style.context(["default", STYLE, FIXED_LAYOUT]):
        for k, (section, panel) in enumerate(progress(planned, "Drawing")):
            drawn[section].append(replace(panel, svg=_inline(panel, f"figure{k}-")))
    return drawn


def _inline(panel: Panel, prefix: str) -> Markup:
    """Draw a panel as an element with its own ids, and no style sheet to leak."""
    ax = Figure().add_axes(MARGINS)
    panel.draw(ax)
    ax.locator_params(axis="y", nbins=5)
    ax.ticklabel_format(axis="y", scilimits=(-3, 4), useOffset=False)
    if ax.get_xscale() == "log":
        # Plain text throughout: typesetting mathematics would double the time taken.
        ax.set_xlabel("penalty λ")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.locator_params(axis="x", numticks=6)
        ax.xaxis.set_minor_locator(NullLocator())
    else:
        ax.locator_params(axis="x", nbins=5)
        ax.ticklabel_format(axis="x", scilimits=(-3, 6))
    assert isinstance(ax.figure, Figure)
    svg = re.sub(
        r'<defs><style.*?</style></defs>|(?<=<g) id=".*?"', "", to_svg(ax.figure)
    )
    svg = re.sub(r' id="|href="#|url\(#', rf"\g<0>{prefix}", svg)
    box = re.findall(r'viewBox="(.*?)"', svg)[0]
    start = Markup('<svg class="plot" viewBox="{}" role="img" aria-label="{}">')
    return start.format(box, panel.alt) + Markup(svg.partition(">")[2])


def _residuals(analysis: Analysis, model: str, noise: Noise) -> list[Panel]:
    residuals = analysis.residuals(model)
    name, law = w.heading(model), w.LAWS[model]
    outside = float(np.mean(np.abs(residuals) > noise.quantile(0.995)))
    return [
        Panel(
            f"{name}: residuals and the {law} density",
            f"Histogram of the held-out residuals of {w.MODELS[model]}, which run "
            f"from {w.span(residuals.min(), residuals.max())}.",
            lambda ax: plots.residual_histogram(
                ax, residuals, noise, bins=min(41, int(len(residuals) ** 0.5) * 2 + 1)
            ),
        ),
        Panel(
            f"{name}: Q-Q plot against the {law} law",
            f"Sorted residuals against {law} quantiles: {w.percent(outside)} of them "
            "lie where the law expects the most extreme 1%.",
            lambda ax: plots.qq(ax, residuals, noise),
        ),
    ]


def _curve(analysis: Analysis, data: Prepared, j: int) -> Panel:
    x, y, what = analysis.X[:, j], analysis.y, f"Mean of {w.quoted(data.target)}"
    if data.labels:
        k, _ = analysis.kind.pairs(y)[0]
        y, what = 1.0 * (y == k), f"Share of {w.quoted(data.labels[k])}"
    cuts = np.quantile(x, np.linspace(0, 1, 2 * group_count(len(x)) + 1)[1:-1])
    _, bins, sizes = np.unique(
        np.searchsorted(cuts, x), return_inverse=True, return_counts=True
    )
    places, means = (np.bincount(bins, each) / sizes for each in (x, y))

    def draw(ax: Axes) -> None:
        ax.plot(places, means, "o-", color=plots.BLUE)
        ax.set(xlabel="the column", ylabel="share" if data.labels else "mean target")

    return Panel(
        f"{what}, in slices of {w.quoted(data.terms[j].name)}",
        f"{what} starts at {w.number(means[0])}, is {w.number(np.median(means))} in a "
        f"typical slice and ends at {w.number(means[-1])}.",
        draw,
    )


def _paths(analysis: Analysis, names: list[str]) -> dict[str, Panel]:
    """Draw the weights along λ. A column has one colour in all of these panels."""
    paths = {}
    for name, curve in analysis.fits.curves.items():
        search = analysis.kind.models[name].search
        assert search is not None
        path = rm.fit_path(
            analysis.trial.X, analysis.trial.y, *search, curve.lams, standardize=True
        )
        paths[name] = path.coefs * analysis.spreads
    order = largest_first(np.vstack(list(paths.values())))
    named = list(zip(order, NAMED_LINES, strict=False))

    def draw(model: str, ax: Axes) -> None:
        curve, weights = analysis.fits.curves[model], paths[model]
        ax.axhline(0, color=plots.GREY, linewidth=0.6)
        if (others := order[len(named) :]).size:
            ax.plot(curve.lams, weights[:, others], color=plots.GREY, lw=0.7, alpha=0.6)
        for j, (color, dashes) in named:
            ax.plot(curve.lams, weights[:, j], color=color, linestyle=dashes)
        ax.axvline(curve.best_lam, color=plots.GREY, linestyle="--", linewidth=1)
        ax.set(xscale="log", ylabel="weight per standard deviation")

    key = [(names[j], color, DASHES[dashes]) for j, (color, dashes) in named]
    if len(order) > len(named):
        key.append(("the other columns", plots.GREY, DASHES["-"]))
    return {
        model: Panel(
            f"{w.heading(model)}: the weights",
            f"The weights of {w.MODELS[model]} shrink to zero as λ grows. The largest "
            f"belongs to {w.quoted(names[largest_first(weights)[0]])}.",
            partial(draw, model),
            tuple(key),
        )
        for model, weights in paths.items()
    }


def _cv_curve(analysis: Analysis, model: str) -> Panel:
    curve, measure = analysis.fits.curves[model], w.MEASURES[analysis.kind.measures[0]]

    def draw(ax: Axes) -> None:
        plots.cv_curve(ax, curve)
        ax.set_ylabel(measure)

    return Panel(
        f"{w.heading(model)}: choosing λ",
        f"Cross-validated {measure} against λ, least at {w.number(curve.best_lam)}.",
        draw,
    )


def _learning(analysis: Analysis) -> Panel:
    curve, model = analysis.trial.learning, analysis.kind.penalised
    measure = w.MEASURES[analysis.kind.measures[0]]

    def draw(ax: Axes) -> None:
        plots.learning_curve(ax, curve)
        ax.set_ylabel(measure)

    return Panel(
        f"{w.heading(model)}: error against training rows",
        f"The held-out {measure} goes from {w.number(curve.test[0])} with "
        f"{curve.sizes[0]:,} training rows to {w.number(curve.test[-1])} with "
        f"{curve.sizes[-1]:,}. Training error: {w.number(curve.train[-1])}.",
        draw,
    )


def _calibration(analysis: Analysis) -> Panel:
    model, (predicted, outcomes) = analysis.best, analysis.forecasts
    bins = group_count(len(outcomes))
    return Panel(
        f"{w.heading(model)}: calibration on held-out rows",
        "Observed frequency against predicted probability. On average the prediction "
        f"is {w.percent(predicted.mean())} and the frequency "
        f"{w.percent(outcomes.mean())}.",
        lambda ax: plots.calibration(ax, predicted, outcomes, bins=bins),
    )
