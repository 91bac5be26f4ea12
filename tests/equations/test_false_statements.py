"""Statements that are false or ambiguous, in ways that are easy to miss."""

import pytest

from riskmin.equations import EquationError

SETTING = r"""
main.real("z")
main.choice("s", range(12))
main.simplex("q", "d")
main.density("Z", r"e^{-2 Z}", low=0)
main.subset("S", 30, 60)
main.compute("o", "a", lambda a: {}[a], says="is broken")
main.compute("O", "w", lambda w: w * float("nan"), says="is undefined")
"""
FALSE = "link is false"

CASES = {
    # Sizes and draws
    "n = d + 2": FALSE,
    r"e^{-100} = e^{-200}": FALSE,
    r"e^{-100} \le e^{-200}": FALSE,
    r"10^{-40} w = 0": FALSE,
    r"\prod_{l=0}^{10} (s - l) = 0": FALSE,
    r"\lvert a + b + 2.5 \rvert = a + b + 2.5": FALSE,
    r"\max(a + b, -2.5) = a + b": FALSE,
    r"a^2 = a \quad \text{if } a = 2 \text{ or } a = 1": FALSE,
    r"\begin{cases} 1 & z > 0 \\ -1 & z < 0 \end{cases} \ne 0": "none of the cases",
    r"\mathbb{E}[Z] = 1/4": "integrate to 1",
    r"\lvert \{1, 1\} \rvert = 2": FALSE,
    r"j < 4, \quad j = 1, \dots, 9": FALSE,
    r"O \ne w": "not a number",
    # Notation that must not be dropped or regrouped
    r"{a + b}^2 = (b + a)^2": "braces",
    r"2 {a + b} = 2 a + 2 b": "braces",
    r"\sum_i^2 y_i = \mathbf{1}^\top y": "upper limit",
    r"\sum_{j, k = 1}^{1} w_j w_k = w_1 \sum_j w_j": FALSE,
    r"\lvert \{1, 3, \dots, 9\} \rvert = 9": FALSE,
    r"t^2 \Big\vert_{t = 1}^{2} = 1": FALSE,
    r"\nabla_{\sigma^2} \sigma^2 = 2 \sigma": FALSE,
    r"\arg\min_{\sigma^2} (\sigma^2 - 4)^2 = 2": FALSE,
    r"\int_0^1 t \,\mathrm{d}t^2 = 1/2": "plain symbol",
    r"\partial^2 \lvert a \rvert = \operatorname{sign}(a)": "cannot take",
    r"\sum_i' y_i = \mathbf{1}^\top y": "cannot take",
    r"\sin^{-1}(a) = 1 / \sin(a)": "inverse",
    r"u(r) := 1 / r (1 + r), \quad u(1) = 1/2": "function must",
    r"u := a \quad \text{if } a > 0 \\ u = a": "cases",
    r"u := a, \quad u := b, \quad u = b": "twice",
    r"\begin{aligned} a + a &= 2 a && \operatorname{tr}(A) = 5 \end{aligned}": FALSE,
    # Constants that hide everything
    "% varying: c\n" r"a \overset{c}{=} b^2": "neither side changes",
    r"h(b) := e^a \propto a^2": "neither side changes",
    r"h(a) := 0 \cdot a \propto e^a": "proportional to anything",
    # Calculus
    r"\frac{\mathrm{d}}{\mathrm{d}t} \lvert t \rvert \Big\vert_{t = 0} = 0": "kink",
    r"\lim_{t \to \infty} \sin(\pi t) = 0": "does not exist",
    r"\int_{-1}^1 \frac{1}{t} \,\mathrm{d}t = 0": "does not settle",
    r"\int_0^\infty e^{-(t - 1000)^2} \,\mathrm{d}t = 0": FALSE,
    # Optima
    r"\max_{l=1}^{3} l = \max_{l=1}^{2} l": FALSE,
    r"\min_t (t - 1)^2 + t^2 = t^2": FALSE,
    r"2 \min_t (t - 1)^2 + t^2 = t^2": "how far",
    r"\arg\min_{w \ge 0} \lVert w - v \rVert^2 = v": "outside the range",
    r"\arg\min_{a \in [0, 1], b} ((a - 2)^2 + b^2) = (2, 0)": "outside the range",
    r"\min_{\sigma, b} ((\sigma + 1)^2 + b^2) = 0": "outside the range",
    r"\min_q \lVert q - 9 v \rVert^2 = (1 - 9 \sum_j v_j)^2 / d": "outside the range",
    r"\arg\min_{t > 0} t = 0": "cannot tell: .* attained",
    r"\arg\min_{t \in \{-1, 1\}} t^2 = -1": "tie",
    r"\arg\min_t (t^2 - 1)^2 = -1": "tie",
    r"\min_t \min(t^2, 50 (t - 3.3)^2 - 1) = 0": FALSE,
    r"\min_w \bigl( w^\top w - 999 e^{-\lVert w - 4 \cdot \mathbf{1}_d \rVert^2} \bigr)"
    r" \ge -1": "local|" + FALSE,
    # Marks
    "% false\nX_i = x_i": "ambiguous",
    "% false\n" r"\operatorname{tr}(I) = d": "write I_d",
    "% false\n" r"a = b, \quad a + b = b + a": "no counterexample",
    "% false\n% definition\na = b": "one status",
    "% false\nX w = w": "cannot equal",
    "% false by shape\na = b": FALSE,
    "% definition\n(a + b)^2 = a^2 + b^2": FALSE,
    "% definition\nu = (a + b)^2 = a^2 + b^2": FALSE,
    "% definition\na = b": FALSE,
    "% definition\nu^2 + 1 = u": "unknown",
    "% assumption\n" r"\nabla_w w^\top w = w": FALSE,
    "% assumption\n" r"u := a, \quad u \sim N(0, 1)": "cannot be tested",
    "% assumption\na = a + 1": FALSE,
    "% uses: main\na + a = 2 a": "not a hypothesis",
    # Neither a traceback nor a hang
    r"\Phi(-10^{10^{9}}) = 1": "too large",
    "o = a": "KeyError",
    r"\mathbb{E}_S[\lvert S \rvert] = 30": "outcomes",
    r"\sin(10^{10^{9}}) = 0": "too large",
    r"(10^{10^{9}})! = 0": "too large",
    r"\bigl[ t \bigr]_{t = 0 = 1}^{2} = 2": "write the point",
    r"\{j, k : j < k\} = 1": "cannot be evaluated",
    r"\nabla_w \{1, 2\} = 0": "",
    r"\min(w, y) = 0": "",
    r"\arg\min_{t \in \mathbb{R}^d} t = 0": "",
    "a" + " + a" * 2000 + " = 0": "",
}


@pytest.mark.parametrize(("latex", "cause"), CASES.items(), ids=range(len(CASES)))
def test_it_fails_with_its_position_and_the_cause(check, latex, cause):
    with pytest.raises(EquationError, match=rf"page\.md:\d+:\d+: .*({cause})"):
        check(latex, setting=SETTING)


def test_a_sum_is_not_remembered_across_ranges_of_its_index(check):
    setting = "main.index('l', 2)\nlonger = main.variant('')\nlonger.index('l', 3)"
    with pytest.raises(EquationError, match=FALSE):
        check("% setting: main, longer\n" r"u := \sum_l l = 3", setting=setting)
