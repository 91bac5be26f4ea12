import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import riskmin as rm
from riskmin import generalization, losses, plots


def test_histogram_is_a_density_and_owns_up_to_what_it_cuts_off(ax):
    noise = losses.Laplace(2.0)
    plots.residual_histogram(ax, np.append(noise.sample(99), 1e6), noise)
    heights, edges, _ = ax.patches[0].get_data()
    assert heights @ np.diff(edges) == pytest.approx(0.99)
    assert "1 beyond" in ax.get_xlabel()
    x, density = ax.lines[0].get_data()
    assert density == pytest.approx(stats.laplace.pdf(x, scale=2))


@pytest.mark.parametrize("n", [1, 50, 100_001])
def test_qq_puts_a_perfect_sample_on_the_diagonal_and_keeps_its_ends(ax, n):
    sample = stats.norm.ppf((np.arange(n) + 0.5) / n, scale=3)
    plots.qq(ax, sample[::-1], losses.Gaussian(3.0))
    x, y = ax.lines[1].get_data()
    assert x == pytest.approx(y)
    assert len(x) <= 400
    assert (y[0], y[-1]) == (sample[0], sample[-1])


def test_calibration_draws_frequencies_with_wilson_intervals(ax):
    plots.calibration(ax, [0.2] * 10 + [0.7] * 5, [1] * 3 + [0] * 7 + [1] * 5)
    assert ax.lines[1].get_xydata() == pytest.approx(np.array([[0.2, 0.3], [0.7, 1]]))
    bars = np.array(ax.collections[0].get_segments())[:, :, 1]
    expected = proportion_confint([3, 5], [10, 5], method="wilson")
    assert pytest.approx(np.array(expected), abs=1e-4) == bars.T


def test_path_sorts_its_grid_and_shows_names_as_plain_text(ax):
    names = ["_hidden", r"$\nonsense{$"]
    X = pd.DataFrame([[1, 2], [2, 1], [3, 5], [5, 4]], columns=names)
    path = rm.ridge_path(X, [2, 5, 6, 11], [10, 0.1, 1])
    plots.coefficient_path(ax, path, scale=[2, 1])
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names
    assert ax.lines[1].get_ydata() == pytest.approx(2 * path.coefs[[1, 2, 0], 0])


def test_a_zero_penalty_is_refused_rather_than_dropped(ax):
    with pytest.raises(ValueError, match="lams"):
        plots.coefficient_path(ax, rm.ridge_path([1, 2, 3], [1, 3, 2], [0, 1]))


def test_cv_curve_marks_both_choices(ax):
    curve = rm.ridge_cv(*rm.datasets.el_nino())
    plots.cv_curve(ax, curve)
    marked = [line.get_xdata()[0] for line in ax.lines[1:]]
    assert marked == [curve.best_lam, curve.one_se_lam]


def test_learning_curve_labels_each_error(ax):
    curve = rm.learning_curve(rm.least_squares, *rm.datasets.engel())
    plots.learning_curve(ax, curve)
    drawn = {line.get_label(): list(line.get_ydata()) for line in ax.lines}
    assert drawn == {"test": list(curve.test), "training": list(curve.train)}


def test_bias_variance_draws_three_terms_under_their_sum(ax):
    problem = generalization.sine_problem()
    terms = [rm.bias_variance(generalization.polynomial(p), problem) for p in (1, 3)]
    plots.bias_variance(ax, [1, 3], terms)
    total, *parts = (line.get_ydata() for line in ax.lines)
    assert total == pytest.approx(np.sum(parts, axis=0))


def test_a_softmax_path_has_a_line_for_each_class_and_column(ax):
    X = pd.DataFrame({"size": [1, 2, 3, 4, 5, 6]})
    path = rm.fit_path(X, list("aabbcc"), "softmax", rm.penalties.L2(), [10, 1])
    plots.coefficient_path(ax, path, scale=[2])
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    drawn = {
        label: line.get_ydata()
        for label, line in zip(labels, ax.lines[1:], strict=True)
    }
    assert drawn.keys() == {"a: size", "b: size", "c: size"}
    assert sorted(drawn["c: size"]) == pytest.approx(2 * path.coefs[:, 2, 0])
