"""Each column's effect, in a step that a reader can picture."""

import math
from dataclasses import dataclass

import numpy as np

from riskmin.report.analysis.results import Analysis
from riskmin.report.page import wording as w
from riskmin.report.table.encoding import Term
from riskmin.report.table.prepared import Prepared

PICTURED = 8


@dataclass(frozen=True)
class Effect:
    """What goes with a step in one column, the others being held fixed.

    Attributes
    ----------
    term : Term
        The column.
    position : int
        Its place in X.
    step : float
        The size of the step.
    change, low, high : float
        The step times the weight, and its interval.
    clear : bool
        Whether it stands out from noise.
    outcome : str
        What changes, such as ``the odds of “ill = 1”``.
    versus : str
        The two classes compared, if the target has more than two.
    multiplies : bool
        Whether the outcome is multiplied by exp(change), rather than raised by it.
    separated : bool
        Whether only a penalty keeps it finite, so that its size says nothing.
    """

    term: Term
    position: int
    step: float
    change: float
    low: float
    high: float
    clear: bool
    outcome: str
    versus: str
    multiplies: bool
    separated: bool

    @property
    def amount(self) -> str:
        """The step, as a table gives it."""
        if self.term.level is None:
            return f"+{w.exact(self.step)}"
        return f"against {self.term.reference}"

    @property
    def size(self) -> str:
        """The effect, as a table gives it."""
        if math.isnan(self.change):
            return w.MISSING
        if self.separated:
            return "higher" if self.change > 0 else "lower"
        if self.multiplies:
            return f"×{w.ratio(*self._ratios)}"
        return f"{'+' if self.change > 0 else ''}{w.number(self.change)}"

    @property
    def interval(self) -> str:
        """Its 95% interval."""
        if self.multiplies:
            return w.span(*self._ratios[1:], digits=w.ratio_digits(*self._ratios))
        return w.span(self.low, self.high)

    @property
    def excludes_zero(self) -> bool:
        """Whether its interval lies to one side of no change."""
        return self.low > 0 or self.high < 0

    @property
    def _ratios(self) -> tuple[float, float, float]:
        with np.errstate(over="ignore"):
            ratio, low, high = np.exp([self.change, self.low, self.high])
        return ratio, low, high

    @property
    def phrase(self) -> str:
        """The effect in words, without its interval."""
        name = w.quoted(self.term.name)
        cause = f"{name} higher by {w.exact(self.step)}"
        if self.term.level is not None:
            cause = f"{name} rather than {w.quoted(self.term.reference)}"
        if self.multiplies:
            return f"{cause} goes with {w.ratio(*self._ratios)} times {self.outcome}"
        direction = "higher" if self.change > 0 else "lower"
        size = w.number(abs(self.change))
        return f"{cause} goes with {self.outcome} {direction} by {size}"

    @property
    def phrase_interval(self) -> str:
        """The interval of an effect, to follow its phrase."""
        if self.multiplies:
            return self.interval
        near, far = sorted([abs(self.low), abs(self.high)])
        if self.excludes_zero:
            return w.span(near, far)
        return f"{w.number(-self.low)} lower to {w.number(self.high)} higher"


def usable_step(column: np.ndarray) -> float:
    """Choose a round step, such as 1, 20 or 0.005, of about one standard deviation."""
    sample = column[:: len(column) // 5000 + 1]
    quartiles = np.quantile(sample, [0.25, 0.75])
    # A wild value would inflate the deviation, but not the range between the quartiles.
    spread = min(float(column.std()), float(np.ptp(quartiles)) or math.inf)
    limit = 1.4 * spread  # so that a deviation of 0.8 still gets a step of 1
    power = 10.0 ** math.floor(math.log10(limit))
    step = max(power * k for k in (1, 2, 5) if k == 1 or power * k <= limit)
    return max(step, 1.0) if (sample == sample.round()).all() else step


def list_effects(analysis: Analysis, data: Prepared) -> list[Effect]:
    """Describe every weight of the lead model, in the table's order."""
    shown, clear, target = analysis.shown, analysis.clear, w.quoted(data.target)
    outcomes = [(f"the mean of {target}" if analysis.family.multiplies else target, "")]
    if len(data.labels) == 2:
        outcomes = [
            (f"the odds of {w.quoted(f'{data.target} = {data.labels[1]}')}", "")
        ]
    elif data.labels:
        pairs = [
            (data.labels[k], data.labels[b]) for k, b in analysis.kind.pairs(analysis.y)
        ]
        outcomes = [
            (f"the odds of {w.quoted(a)} against {w.quoted(b)}", f"{a} against {b}")
            for a, b in pairs
        ]
    ends, penalised, effects = shown.intervals, analysis.penalised, []
    for j, term in enumerate(data.terms):
        step = 1.0 if term.level is not None else usable_step(analysis.X[:, j])
        effects += [
            Effect(
                term,
                j,
                step,
                change=step * shown.estimate[c, j],
                low=step * ends[c, j, 0],
                high=step * ends[c, j, 1],
                clear=bool(clear[c, j]),
                outcome=outcome,
                versus=versus,
                multiplies=analysis.family.multiplies,
                separated=bool(data.labels and penalised[c]),
            )
            for c, (outcome, versus) in enumerate(outcomes)
        ]
    return effects


def by_importance(analysis: Analysis, effects: list[Effect]) -> list[Effect]:
    """Put the clear effects first, and then the largest for a standard deviation."""
    sizes = (np.abs(analysis.shown.estimate) * analysis.spreads).T.ravel()
    known = [k for k in range(len(effects)) if np.isfinite(sizes[k])]
    return [
        effects[k]
        for k in sorted(known, key=lambda k: (not effects[k].clear, -sizes[k]))
    ]


@dataclass(frozen=True)
class Bar:
    """An effect in the picture. Positions are percentages of its width."""

    effect: Effect
    zero: float
    point: float
    ends: tuple[float, float] | None


def picture(ranked: list[Effect]) -> list[Bar]:
    """Place the most important effects on one axis, which also holds "no change"."""
    # Sizes that a penalty set cannot share an axis with those that the table gives.
    shown = ([each for each in ranked if not each.separated] or ranked)[:PICTURED]
    # One very wide interval must not squeeze the rest, so it runs off the edge.
    reach = 4 * max((abs(effect.change) for effect in shown), default=0)
    marks = np.array([[e.change, e.low, e.high] for e in shown]).clip(-reach, reach)
    if not reach:
        return []
    left, right = min(np.nanmin(marks), 0), max(np.nanmax(marks), 0)

    def place(value: float) -> float:
        return round(
            float(np.clip(4 + 92 * (value - left) / (right - left), 0, 100)), 1
        )

    return [
        Bar(
            e,
            place(0),
            place(e.change),
            (place(e.low), place(e.high)) if e.low < e.high else None,
        )
        for e in shown
    ]
