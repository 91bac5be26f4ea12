"""Pictures of how weights and errors change with λ, complexity or sample size."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from riskmin.generalization import Decomposition, LearningCurve
from riskmin.inputs.arrays import Indices, Matrix, Vector, as_vector
from riskmin.inputs.frames import column_labels
from riskmin.linear.result import Fit, Path
from riskmin.linear.softmax import SoftmaxFit
from riskmin.plots.style import BLUE, GOLD, GREEN, GREY, INK, ORANGE, PURPLE, SKY
from riskmin.validation.curve import Curve

NAMED_LINES = [
    (BLUE, "-"),
    (ORANGE, "--"),
    (GREEN, "-."),
    (PURPLE, "-"),
    (GOLD, ":"),
    (SKY, "--"),
]
LONGEST_NAME = 22


def coefficient_path(ax: Axes, path: Path, *, scale: ArrayLike | None = None) -> None:
    """Draw each weight against λ, and name the six that grow largest.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    path : Path
        From ``ridge_path`` or ``lasso_path``, with every λ positive.
    scale : array_like of shape (d,), optional
        Multiplies the weights. Give the columns' standard deviations to compare
        weights whose columns have different units.

    Examples
    --------
    >>> import riskmin as rm
    >>> from riskmin import plots
    >>> X, y = rm.datasets.longley()
    >>> ax = plots.figure("path", alt="Six weights shrink towards zero.")
    >>> path = rm.ridge_path(X, y, standardize=True)
    >>> plots.coefficient_path(ax, path, scale=X.std(ddof=0))
    """
    order = _start_lambda_axis(ax, path.lams)
    lams, weights = path.lams[order], path.coefs[order]
    if scale is not None:
        weights = weights * as_vector(scale, "scale")
    names = column_labels(path.names, weights.shape[-1])
    if isinstance(first := path[0], SoftmaxFit):  # a line for each class and column
        names = tuple(f"{label}: {name}" for label in first.classes for name in names)
        weights = weights.reshape(len(lams), -1)
    by_size = largest_first(weights)
    named, others = by_size[: len(NAMED_LINES)], by_size[len(NAMED_LINES) :]

    ax.axhline(0, color=GREY, linewidth=0.6)
    if others.size:
        ax.plot(lams, weights[:, others], color=GREY, linewidth=0.7, alpha=0.6)
    lines = [
        ax.plot(lams, weights[:, j], color=color, linestyle=dashes)[0]
        for j, (color, dashes) in zip(named, NAMED_LINES, strict=False)
    ]
    legend = ax.legend(lines, [""] * len(lines), loc="best", fontsize=10.5)
    for text, j in zip(legend.get_texts(), named, strict=True):
        # Set afterwards: a name is text, even with dollar signs or a leading "_".
        text.set(text=_shortened(names[j]), parse_math=False)
    ax.set_ylabel("weight")


def largest_first(weights: Matrix) -> Indices:
    """Order the columns of a path as its figure does: by their largest weight."""
    return np.argsort(-np.abs(weights).max(axis=0), kind="stable")


def cv_curve(ax: Axes, curve: Curve[Fit]) -> None:
    """Draw cross-validated error against λ, with a band of one standard error.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    curve : Curve
        From ``ridge_cv``, ``lasso_cv`` or ``logistic_cv``, with every λ positive.

    Examples
    --------
    >>> import riskmin as rm
    >>> from riskmin import plots
    >>> ax = plots.figure("cv", alt="The error dips, then climbs.")
    >>> plots.cv_curve(ax, rm.ridge_cv(*rm.datasets.el_nino()))
    """
    order = _start_lambda_axis(ax, curve.lams)
    lams, errors, stderrs = curve.lams[order], curve.errors[order], curve.stderrs[order]
    ax.fill_between(
        lams, errors - stderrs, errors + stderrs, color=BLUE, alpha=0.15, lw=0
    )
    ax.plot(lams, errors, color=BLUE)
    for lam, color, dashes, label in [
        (curve.best_lam, ORANGE, "--", "least error"),
        (curve.one_se_lam, GREEN, ":", "one standard error"),
    ]:
        ax.axvline(lam, color=color, linestyle=dashes, linewidth=1.4, label=label)
    ax.set_ylabel("cross-validated error")
    _legend_above(ax)


def learning_curve(ax: Axes, curve: LearningCurve) -> None:
    """Draw training and test error against the number of training rows.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    curve : LearningCurve
        From ``riskmin.learning_curve``.

    Examples
    --------
    >>> import riskmin as rm
    >>> from riskmin import plots
    >>> ax = plots.figure("learning", alt="Two errors draw together.")
    >>> curve = rm.learning_curve(rm.least_squares, *rm.datasets.engel())
    >>> plots.learning_curve(ax, curve)
    """
    ax.plot(curve.sizes, curve.test, "o-", color=ORANGE, label="test")
    ax.plot(curve.sizes, curve.train, "s--", color=BLUE, label="training")
    ax.set(xlabel="training rows", ylabel="error")
    _legend_above(ax)


def bias_variance(
    ax: Axes, positions: ArrayLike, decompositions: Sequence[Decomposition]
) -> None:
    """Draw bias², variance, noise and their sum, along some measure of complexity.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    positions : array_like of shape (k,)
        The degree, λ or sample size of each decomposition.
    decompositions : sequence of Decomposition
        From ``bias_variance`` or ``exact_bias_variance``.

    Examples
    --------
    >>> from riskmin import generalization as g, plots
    >>> problem, degrees = g.sine_problem(), range(1, 8)
    >>> terms = [g.exact_bias_variance(g.polynomial(p), problem) for p in degrees]
    >>> plots.bias_variance(plots.figure("terms", alt="A U shape."), degrees, terms)
    """
    x = as_vector(positions, "positions")
    for term, color, dashes, label in [
        ("error", INK, "-", "total"),
        ("bias_squared", BLUE, "--", "bias$^2$"),
        ("variance", ORANGE, "-.", "variance"),
        ("noise", GREY, ":", "noise"),
    ]:
        values = [getattr(each, term) for each in decompositions]
        ax.plot(x, values, color=color, linestyle=dashes, label=label)
    ax.set_ylabel("expected squared error")
    _legend_above(ax)


def _start_lambda_axis(ax: Axes, lams: Vector) -> list[int]:
    """Give λ a logarithmic axis, and return the order that sorts the grid."""
    if lams.min() <= 0:
        raise ValueError("lams must be positive to go on a logarithmic axis")
    ax.set(xscale="log", xlabel=r"penalty $\lambda$")
    return list(np.argsort(lams))


def _legend_above(ax: Axes) -> None:
    ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=4,
        columnspacing=0.9,
        handletextpad=0.4,
        borderaxespad=0,
    )


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
