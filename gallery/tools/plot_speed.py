"""
How much faster is riskmin than the fastest alternative?
========================================================

Each mark is the time of the fastest peer that reaches the optimum, divided by ours,
with one BLAS thread. The times are those that ``nox -s bench`` last recorded.
"""

import json
from pathlib import Path

import matplotlib.pyplot as plt

from riskmin import plots

plots.use_style()

# The site runs this script from its own folder; a reader may run it from the root.
RESULTS = Path("docs/reference/speed.json")
root = next(up for up in [Path.cwd(), *Path.cwd().parents] if (up / RESULTS).is_file())
cases = json.loads((root / RESULTS).read_text())["cases"]

TASKS = {
    "least_squares": "least squares",
    "ridge_loo": "ridge, leave-one-out",
    "ridge_cv": "ridge, $k$ folds",
    "lasso_path": "lasso path",
    "lasso_cv": "lasso, $k$ folds",
    "elastic_net_path": "elastic net path",
    "least_absolute": "least absolute",
    "quantile": "quantile",
    "huber": "Huber",
    "logistic": "logistic",
    "l1_logistic_path": "sparse logistic path",
    "logistic_cv": "logistic, $k$ folds",
    "poisson": "Poisson",
    "softmax": "softmax",
}
TASKS = {task: label for task, label in TASKS.items() if f"{task}/small" in cases}
MARKS = {
    "small": (-0.22, "o", plots.BLUE),
    "tall": (0, "^", plots.ORANGE),
    "wide": (0.22, "s", plots.GREEN),
}


def speedup(case):
    times = case["entries"]
    return times[case["rivals"]["one"]]["one"] / times["riskmin"]["one"]


ax = plots.figure(
    "speed-ratios",
    alt="""A row for each task, with marks for small, tall and wide data on a
    logarithmic axis of how many times faster riskmin is than the fastest peer. Most
    marks lie to the right of the line at one, where the two would tie.""",
    height=0.6 + 0.42 * len(TASKS),
)
ratios = []
for shape, (shift, marker, colour) in MARKS.items():
    found = {
        row + shift: speedup(cases[f"{task}/{shape}"])
        for row, task in enumerate(TASKS)
        if f"{task}/{shape}" in cases
    }
    ax.plot(found.values(), found.keys(), marker, color=colour, ms=6, label=shape)
    ratios += found.values()
for row in range(1, len(TASKS)):
    ax.axhline(row - 0.5, color=plots.GREY, linewidth=0.4, alpha=0.5)
ax.axvline(1, color=plots.INK, linewidth=1, linestyle="--")
ticks = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200]
ticks = [tick for tick in ticks if min(ratios) / 2 < tick < 2 * max(ratios)]
ax.set(
    xscale="log", xlabel="times faster than the rival", ylim=(len(TASKS) - 0.5, -0.5)
)
ax.set_xticks(ticks, map(str, ticks))
ax.set_yticks(range(len(TASKS)), TASKS.values())
ax.tick_params(axis="y", length=0)
ax.minorticks_off()
ax.figure.legend(loc="outside upper right", ncols=3, handletextpad=0, columnspacing=0.8)

# %%
# A mark to the right of the dashed line is a case in which riskmin is the faster.
# The margins are narrowest where little but one matrix product, or the overhead of a
# few calls to NumPy, is left to remove.

assert sum(ratio > 1 for ratio in ratios) > len(ratios) / 2

plt.show()
