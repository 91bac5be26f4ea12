import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.special import expit
from scipy.stats import binomtest

from riskmin import plots
from riskmin.report import analyze
from riskmin.report.analysis.calibration import calibrate, group_count


def test_groups_are_the_figures_points_with_exact_intervals():
    rng = np.random.default_rng(0)
    p = rng.choice([0, 0.2, 0.7, 1], 300)
    y = (rng.random(300) < p).astype(float)
    groups, ax = calibrate(p, y), Figure().add_subplot()
    plots.calibration(ax, p, y, bins=group_count(300))
    points = [(group.predicted, group.observed) for group in groups]
    np.testing.assert_allclose(ax.lines[-1].get_xydata(), points)
    for group in groups:
        test = binomtest(round(group.observed * group.rows), group.rows)
        ends = test.proportion_ci(1 - 0.05 / len(groups))
        assert (group.low, group.high) == pytest.approx(ends, abs=1e-9)


def test_true_probabilities_are_seldom_called_off():
    rng = np.random.default_rng(0)
    alarms = [
        any(group.excess for group in calibrate(p, 1.0 * (rng.random(300) < p)))
        for p in rng.random((300, 300))
    ]
    assert np.mean(alarms) < 0.05


@pytest.mark.parametrize("curved", [False, True])
def test_a_curved_relation_is_reported_as_miscalibrated(curved):
    rng = np.random.default_rng(0)
    x = rng.normal(size=1500)
    y = rng.random(1500) < expit(1.5 * x + curved * (x**2 - 1))
    results = analyze(pd.DataFrame({"x": x, "y": y}), "y").as_json()
    (finding,) = [f for f in results["findings"] if f["topic"] == "calibration"]
    assert results["calibration"]["miscalibrated"] is curved
    assert ("are off" in finding["claim"]) is curved
    assert sum(group["rows"] for group in results["calibration"]["groups"]) == 1500
