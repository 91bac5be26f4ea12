"""With only plain declarations, no false claim is ticked and no true one is crossed."""

import pytest

from verdicts import faults_of, verdict

SETTING = r"""
dimensions(n=(4, 5), d=(2, 3))
index("i", "n")
index("j, k", "d")
matrix("X", "n", "d")
matrix("A, B", "d", "d")
matrix("S", "d", "d", kind="positive definite")
vector("y, z", "n")
vector("u, v, w", "d")
simplex("p, q", "d")
real("a, b, t")
positive(r"s, \sigma, \lambda")
probability(r"\theta")
integer("m", 1)
noise(r"\varepsilon", sd=r"\sigma")
noise(r"\xi", sd=r"\sigma", size="n")
noise("Z, W", sd=r"\sigma", gaussian=True)
noise("g", sd=r"\sigma", size="d", gaussian=True)
density("L", r"\frac{1}{2} e^{-|L|}")
density("U", "1", low=0, high=1)
random("N", r"\{0, 1, \dots\}", r"e^{-\lambda} \lambda^N / N!")
let(r"f(x) := 1 / (1 + e^{-x})")
"""

FALSE = [
    # Only at some scales, signs or conditioning
    r"\lVert Xw\rVert_2 \le \lambda_{\max}(X^\top X)\lVert w\rVert_2",
    r"\lvert y^\top z\rvert \le \lVert y\rVert_2^2\lVert z\rVert_2^2",
    r"\lVert y\rVert_2 \le \lVert y\rVert_2^2",
    r"\lambda_{\min}(S) \ge 1/2",
    r"\lambda_{\max}(S) \le 1000 \lambda_{\min}(S)",
    r"e^a \le 1 + a + 2a^2",
    r"\lvert a\rvert^3 \le 3a^2",
    r"s \le 10^5",
    r"s \ge 10^{-5}",
    r"\min_j p_j \ge 1/1000",
    r"m^2 \le 2^m",
    r"\|y\|_1 \le 0.98 \sqrt{n} \|y\|_2",
    # Only in a narrow range
    r"(a - \pi^2)^2 \ge 1/100",
    r"s^2 e^{-s} \le 0.54",
    r"e^a \le 1 + a + a^2 \quad \text{for } a < 2",
    r"\log(1 + a) \ge a - a^2 \quad \text{for } a > -0.7",
    r"U^2 \ge U / 50",
    # Only if a conclusion is not taken for a condition
    r"s^2 > 0 \quad \text{hence} \quad s > 1",
    r"\|w\|_2 \le \|w\|_1 \\ \|w\|_\infty \ge 7",
    # Only at an edge
    "a^2 > 0",
    "e^a > 1 + a",
    r"\theta(1-\theta) < 1/4",
    r"\theta(1-\theta) > 0",
    r"\lVert u+v\rVert < \lVert u\rVert + \lVert v\rVert",
    r"\|u - v\| > 0",
    r"(a - 7)^2 > 0",
    r"\log s < s - 1",
    r"\sum_j p_j \log(p_j / q_j) > 0",
    r"-\sum_j p_j \log p_j < \log d",
    r"X^\top X \succ 0",
    r"X^{+} X = I",
    r"\|y - \bar{y} \mathbf{1}\| > 0 \quad \text{if } y \ne 0",
    r"\|u + v\| < \|u\| + \|v\| \quad \text{if } u \ne 0, v \ne 0, u \ne v",
    # Only where a condition has other solutions
    r"ab = 0 \iff a = 0",
    r"a^2 = 1 \implies a = 1",
    r"a^2 = 2 \implies a = \sqrt{2}",
    r"a^2 - 10 a + 21 = 0 \iff a = 3",
    r"u^\top v = 0 \implies \|u + v\| = \|u\| + \|v\|",
    r"X^\top y = 0 \implies \|X\| \|y\| = 0",
    r"e^a \ge 3 \iff a > \log 3",
    # Only for some laws
    r"\Pr(\lvert Z\rvert > 2\sigma) = 0",
    r"\Pr(\lvert Z\rvert > 15\sigma) = 0",
    r"\Pr(\lvert\varepsilon\rvert \ge 3\sigma) \le 1/100",
    r"\Pr(|\varepsilon| \ge 50 \sigma) = 0",
    r"\Pr(|\xi_i| \ge 3 \sigma) \le 1/100",
    r"\Pr(\varepsilon = 0) = 0",
    r"\mathbb{E}[\varepsilon^3] \ge 0",
    r"\mathbb{E}[\varepsilon^4] = 3 \sigma^4",
    r"\mathbb{E}[\varepsilon^4] \le 100 \sigma^4",
    r"\mathbb{E}[\varepsilon^3] = \mathbb{E}[\xi_1^3]",
    r"\mathbb{E}[e^{t \varepsilon}] \le e^{\sigma^2 t^2 / 2}",
    r"\mathbb{E}[Z^6] = 9 \sigma^6",
    r"\mathbb{E}[g_1^2 g_2^2 Z^2] = 0",
    r"|Z| \le 4 \sigma",
    # Only where a sum or an integral diverges, or hides a peak
    r"\sum_{l=0}^\infty 2^l = -1",
    r"\sum_{l=0}^\infty s^l = \frac{1}{1 - s}",
    r"\sum_{l=1}^\infty \frac{1}{l} < 100",
    r"\int_0^\infty e^{-(3 - a) x} dx = \frac{1}{3 - a}",
    r"\int_1^\infty x^{-1} dx \le 100",
    r"\int_0^\infty (e^{-x} + e^{-(x - 1000)^2}) dx = 1",
    r"\Pr((Z - 1)^2 < 10^{-4}) = 0",
]

TRUE = [
    # Gaussians
    r"\mathbb{E}[e^{tZ}] = e^{\sigma^2t^2/2}",
    r"\mathbb{E}[Z^6] = 15\sigma^6",
    r"\Pr(Z \le a) = \Phi(a/\sigma)",
    r"\Pr(Z > a) = 1 - \Phi(a/\sigma)",
    r"\mathbb{E}|Z| = \sigma \sqrt{2 / \pi}",
    r"\Pr(Z \ge s) \le e^{-s^2 / (2 \sigma^2)}",
    r"\Pr(Z + W \le a) = \Phi(a / (\sqrt{2} \sigma))",
    r"\mathbb{E}[Z W \mid W] = 0",
    r"\mathbb{E}[e^{u^\top g}] = e^{\sigma^2 \|u\|^2 / 2}",
    r"\operatorname{Var}(g^\top S g) = 2 \sigma^4 \operatorname{tr}(S^2)",
    r"\mathbb{E}[g_1^2 g_2^2 Z^2] = \sigma^6",
    r"\mathbb{E}[g g^\top] = \sigma^2 I",
    # Other laws
    r"\Pr(|\varepsilon| \ge s) \le \sigma^2 / s^2",
    r"\operatorname{Var}(L + U) = 2 + 1/12",
    r"\mathbb{E}|L - a| = |a| + e^{-|a|}",
    r"\arg\min_a \mathbb{E}[(U - a)^2] = 1/2",
    r"\operatorname{Var}(N) = \lambda",
    r"\Pr(N \ge 1) = 1 - e^{-\lambda}",
    # Integrals, sums and limits that are hard for a plain rule
    r"\int_0^\infty t^{s-1}e^{-t}\,\mathrm{d}t = \Gamma(s)",
    r"\int_1^\infty t^{-3/2} dt = 2",
    r"\int_0^\infty t^{-1/2}e^{-t} dt = \sqrt{\pi}",
    r"\int_0^1 x^{s-1} (1 - x)^{\lambda - 1} dx"
    r" = \frac{\Gamma(s) \Gamma(\lambda)}{\Gamma(s + \lambda)}",
    r"\int_{-1}^1 \frac{dx}{\sqrt{1 - x^2}} = \pi",
    r"\int_0^\infty e^{-(t - 1000)^2} dt = \sqrt{\pi}",
    r"\int_{-\infty}^\infty e^{-|x - a| / s} dx = 2 s",
    r"\int_0^1 \log x \, dx = -1",
    r"\sum_{l=0}^\infty \theta^l = \frac{1}{1 - \theta}",
    r"\sum_{l=0}^\infty \frac{a^l}{l!} = e^a",
    r"\sum_{l=1}^\infty \frac{1}{l^2} = \frac{\pi^2}{6}",
    r"\sum_{l=1}^\infty \frac{(-1)^{l+1}}{l} = \log 2",
    r"\sum_{l=1}^\infty \frac{1}{l} = \infty",
    r"\lim_{x \to 0^+} x^s \log x = 0",
    # Values that rounding makes equal, or that cancel
    r"0 < f(a) < 1",
    r"\tanh(100 a) < 1",
    r"\Phi(a) < 1",
    r"e^{-a^2} > 0",
    r"e^{-1000} > e^{-2000}",
    r"1 + e^{-200} > 1",
    r"\log(1 + e^a) > \max(a, 0)",
    r"\log \frac{f(a)}{1 - f(a)} = a",
    r"a < b \iff f(a) < f(b)",
    r"\cosh^2 a - \sinh^2 a = 1",
    r"S^{-1} \succ 0",
    # Conditions that no draw meets
    r"u^\top v = 0 \implies \|u + v\|^2 = \|u\|^2 + \|v\|^2",
    r"a^2 - 10 a + 21 = 0 \iff a = 3 \text{ or } a = 7",
    r"e^a \ge 3 \iff a \ge \log 3",
    r"a b > 0 \quad \text{for } a, b > 0",
    r"a \le b, \; b \le t \implies a \le t",
    r"u^T S u \le \lambda_{\max}(S), \quad \|u\| = 1",
    r"\|u + v\|^2 = \|u\|^2 + \|v\|^2, \quad u^T v = 0",
    r"\max_{w \ne 0} \frac{w^T S w}{w^T w} = \lambda_{\max}(S)",
    # Optima that are flat, distant or tied at an edge
    r"\arg\min_x (x - a)^4 = a",
    r"\arg\max_w e^{-\|w - v\|^2} = v",
    r"\arg\min_w \|y - X w\|^2 = X^{+} y",
]

# True or false, these are beyond the methods.
UNDECIDED = [
    r"\mathbb{E}[\max(Z^2, W)] \ge 0",
    r"\int_0^\infty \frac{\sin x}{x} dx = \frac{\pi}{2}",
    r"1 + e^{-1000} > 1",
    r"\mathbb{E}[\varepsilon^4] < \infty",
    r"\arg\min_r \max(0, |r| - s) = 7 s",
    r"\min_w (\|w\|^2 - 0.001 \|w\|^4) = 0",
    r"e^{-1000} = e^{-2000}",
    r"\Pr(Z > 0) < 1/2",
    r"\lim_{x \to \infty} \frac{1}{\log x} = 0",
    r"\sum_{l=2}^\infty \frac{1}{l \log l} \ge 1",
]


@pytest.mark.parametrize("latex", FALSE)
def test_a_false_claim_gets_a_counterexample(latex):
    assert verdict(latex, SETTING) == "false"


@pytest.mark.parametrize("latex", TRUE)
def test_a_true_claim_is_checked(latex):
    assert faults_of(latex, SETTING) == []


@pytest.mark.parametrize("latex", UNDECIDED)
def test_what_the_methods_cannot_settle_is_neither_ticked_nor_refuted(latex):
    assert verdict(latex, SETTING) == "cannot tell"
    assert verdict("% false\n" + latex, SETTING) == "cannot tell"


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"(\sqrt{9 - a^2})^2 = 9 - a^2", "no value"),
        (r"\log \max(a, 0) = \log |a|", "no logarithm"),
        (
            r"\sum_{l=0}^\infty a^l = \frac{1}{1 - a} \quad \text{if } |a| \le 1",
            "diverges",
        ),
        (r"\lim_{m \to \infty} (1 - s)^m = 0 \quad \text{if } s \le 2", "not exist"),
    ],
)
def test_a_claim_must_have_a_value_wherever_it_says_that_it_holds(latex, cause):
    (fault,) = faults_of(latex, SETTING)
    assert cause in str(fault)


@pytest.mark.parametrize(
    "latex",
    [
        r"\operatorname{tr}(h h^\top) = h^\top h",
        r"\operatorname{tr}(M^{-1} M) = 70 \operatorname{rank}(M^2 M^3) / 70",
        r"\|h\|_2 = \|h^{+}\|^{-1}",
        r"\sum_{l=1}^{4000} \sum_{o=1}^{4000} l o = a",
        r"h_l - h_o = -(h_o - h_l)",
        r"\frac{d^4}{da^4}" * 4 + "e^a = e^a + 0",
        r"\mathbb{E}[\|G\|^8] \ge 0",
        r"\sum_{l=0}^\infty \sum_{o=0}^\infty \sum_{r=0}^\infty 2^{-l-o-r} = 8",
    ],
)
def test_runaway_sizes_are_refused_by_counting_work(latex):
    large = r"""
vector("h", 4000)
matrix("M", 70, 70)
noise("G", size=300, gaussian=True)
index("l, o", 4000)
real("a")
"""
    (fault,) = faults_of(latex, large)
    assert "too large" in str(fault) or "too many steps" in str(fault)
