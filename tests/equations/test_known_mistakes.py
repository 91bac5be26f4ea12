"""Errors that circulate in course notes are rejected, and their corrections pass."""

import pytest

from riskmin.equations import EquationError

DECOMPOSITION = r"""
main.noise(r"\xi", sd=r"\sigma", size="n")
main.noise(r"\varepsilon", sd=r"\sigma")
main.let(r"\hat{f} := v^\top (X^\top X + I)^{-1} X^\top (X w + \xi)", r"f := v^\top w")
"""
HOEFFDING = r"""
main.positive(r"\epsilon", 0.05, 0.9, edges=[0.25, 0.5, 0.9])
main.probability(r"\mu", edges=[0.1, 0.5])
main.random("y", [0, 1], [r"1 - \mu", r"\mu"], size="n")
main.dimensions(n=(4, 8))
"""
L1 = r"""
main.dimensions(n=(5, 6), d=2)
main.bind("u", "riskmin.least_absolute", "X, y",
          lambda f, X, y: f(X, y, intercept=False).coef)
"""

MISTAKES = {
    "RSS gradient without its transpose": (
        r"\nabla_w \lVert y - Xw \rVert_2^2 = -2 X{} (y - Xw)",
        (r"^\top", ""),
        "main.dimensions(n=3, d=3)",
    ),
    "lasso update without the 2": (
        r"""\arg\min_t \bigl( \lVert y - t X_{:1} \rVert^2
        + \lambda \lvert t \rvert \bigr)
        = \frac{\operatorname{sign}(c) \, (\lvert c \rvert - \lambda)_+}
        {{} \sum_i x_{i1}^2}""",
        ("2", ""),
        r'main.let(r"c := 2 \sum_i x_{i1} y_i")',
    ),
    "sigma for its square in the decomposition": (
        r"""\mathbb{E}[(f + \varepsilon - \hat{f})^2]
        = \sigma{} + (f - \mathbb{E}[\hat{f}])^2 + \operatorname{Var}(\hat{f})""",
        ("^2", ""),
        DECOMPOSITION,
    ),
    "a wrong vertex as the L1 minimiser": (
        r"{} \in \arg\min_w \lVert y - Xw \rVert_1",
        ("u", r"(X_{\{1, 2\}})^{-1} y_{\{1, 2\}}"),
        L1,
    ),
    "Hoeffding with 3 in the exponent": (
        r"""\Pr \bigl( \lvert \frac{1}{n} \sum_i y_i - \mu \rvert \ge \epsilon \bigr)
        \le 2 e^{-{} n \epsilon^2}""",
        ("2", "3"),
        HOEFFDING,
    ),
    "convexity of the half norm": (
        r"\lVert w + v \rVert_{{}} \le \lVert w \rVert_{{}} + \lVert v \rVert_{{}}",
        ("3/2", "1/2"),
        "",
    ),
}


@pytest.mark.parametrize(
    ("latex", "options", "setting"), MISTAKES.values(), ids=MISTAKES
)
def test_the_mistake_is_rejected(check, latex, options, setting):
    right, wrong = (latex.replace("{}", option) for option in options)
    assert check(right, setting=setting)[0].status == "checked"
    with pytest.raises(EquationError, match="the link is false"):
        check(wrong, setting=setting)


def test_a_wrong_factor_cannot_hide_before_a_term_that_vanishes(check):
    setting = """
main.noise("C", sd=1)
centred = main.hypothesis("C has mean zero")
centred.noise("C", mean=0.7, sd=1)
"""
    latex = r"""\begin{aligned} \mathbb{E}[(a + C)^2]
    &= a^2 + 2 a \mathbb{E}[C] + \mathbb{E}[C^2] \\
    &= a^2 + \mathbb{E}[C^2] % uses: centred
    \end{aligned}"""
    (display,) = check(latex, setting=setting)
    assert display.explanation[1].startswith("It assumes that C has mean zero")
    with pytest.raises(EquationError, match="hypothesis broken"):
        check(latex.replace("2 a", "3 a"), setting=setting)
    with pytest.raises(EquationError, match="hypothesis broken"):
        check(latex.replace("% uses: centred", ""), setting=setting)
    with pytest.raises(EquationError, match="not needed"):
        check(
            "% uses: centred\n" + r"\mathbb{E}[2 C] = 2 \mathbb{E}[C]", setting=setting
        )
