"""Pictures that compare a fit's errors with what its model assumes."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from riskmin.inputs.arrays import as_count, as_vector
from riskmin.losses import Noise
from riskmin.plots.style import BLUE, GREY, ORANGE
from riskmin.validation.reliability import group_by_probability

MAX_POINTS = 400


def residual_histogram(
    ax: Axes, residuals: ArrayLike, noise: Noise, *, bins: int = 41
) -> None:
    """Draw a histogram of residuals, with the density of the noise laid over it.

    The axis is symmetric about zero. It stops at 8 standard deviations of the noise,
    and its label counts the residuals beyond.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    residuals : array_like of shape (n,)
        Targets minus predictions.
    noise : Noise
        The law that the fit assumes, such as ``Laplace(scale)``.
    bins : int, default 41
        The number of bars.

    Examples
    --------
    >>> from riskmin import losses, plots
    >>> noise = losses.Laplace(1.0)
    >>> ax = plots.figure("residuals", alt="A histogram with a sharp peak.")
    >>> plots.residual_histogram(ax, noise.sample(500), noise)
    """
    r = as_vector(residuals, "residuals")
    spread = noise.variance**0.5
    reach = float(np.clip(np.abs(r).max(), 3 * spread, 8 * spread))
    counts, edges = np.histogram(r, as_count(bins, "bins"), range=(-reach, reach))
    heights = counts / (len(r) * np.diff(edges))
    ax.stairs(heights, edges, fill=True, color=GREY, alpha=0.4, label="residuals")
    grid = np.linspace(-reach, reach, 401)
    ax.plot(grid, noise.density(grid), color=BLUE, label="density")
    hidden = len(r) - counts.sum()
    label = f"residual ({hidden:,} beyond the axis)" if hidden else "residual"
    ax.set(xlabel=label, ylabel="density")


def qq(ax: Axes, residuals: ArrayLike, noise: Noise) -> None:
    """Plot sorted residuals against the quantiles of the noise law.

    If the law is right, the points follow the diagonal. Of a large sample, at most 400
    are drawn, thinned in the middle and never at the two ends.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    residuals : array_like of shape (n,)
        Targets minus predictions.
    noise : Noise
        The law to compare with.

    Examples
    --------
    >>> from riskmin import losses, plots
    >>> noise = losses.Gaussian(1.0)
    >>> ax = plots.figure("quantiles", alt="Points along the diagonal.")
    >>> plots.qq(ax, noise.sample(100), noise)
    """
    r = np.sort(as_vector(residuals, "residuals"))
    n = len(r)
    ranks = np.arange(n)
    if n > MAX_POINTS:
        lower = np.geomspace(1, n / 2, MAX_POINTS // 2).astype(np.intp) - 1
        ranks = np.union1d(lower, n - 1 - lower)
    quantiles = noise.quantile((ranks + 0.5) / n)
    ends = quantiles[[0, -1]]
    ax.plot(ends, ends, color=ORANGE, linewidth=1.2)
    ax.plot(quantiles, r[ranks], "o", color=BLUE, markersize=3.5, markeredgewidth=0)
    ax.set(xlabel="quantile of the noise law", ylabel="sorted residual")


def calibration(
    ax: Axes, probabilities: ArrayLike, outcomes: ArrayLike, *, bins: int = 10
) -> None:
    """Plot how often an event happened against the probability that it was given.

    Rows are grouped by deciles of the probability, or as ``bins`` says. Each bar is a
    95% Wilson interval for the group's frequency.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    probabilities : array_like of shape (n,)
        The predicted probability of the event, best on rows held out from the fit.
    outcomes : array_like of shape (n,)
        1 or True where it happened, else 0 or False.
    bins : int, default 10
        The largest number of groups. Equal probabilities share a group.

    Examples
    --------
    >>> from riskmin import plots
    >>> ax = plots.figure("calibration", alt="Two points near the diagonal.")
    >>> plots.calibration(ax, [0.2, 0.2, 0.9, 0.9], [0, 1, 1, 1], bins=2)
    """
    p, y = as_vector(probabilities, "probabilities"), as_vector(outcomes, "outcomes")
    if p.min() < 0 or p.max() > 1:
        raise ValueError("probabilities must lie between 0 and 1")
    if len(y) != len(p) or not np.isin(y, (0, 1)).all():
        raise ValueError(f"outcomes must be {len(p)} zeros and ones")
    size, predicted, events = group_by_probability(p, y, as_count(bins, "bins"))
    observed = events / size

    shift = 1.96**2 / size
    middle = (observed + shift / 2) / (1 + shift)
    half = np.sqrt(shift * observed * (1 - observed) + shift**2 / 4) / (1 + shift)
    ax.plot([0, 1], [0, 1], color=ORANGE, linewidth=1.2)
    ax.vlines(predicted, middle - half, middle + half, color=BLUE, linewidth=1)
    ax.plot(predicted, observed, "o", color=BLUE)
    ax.set(xlabel="predicted probability", ylabel="observed frequency")
