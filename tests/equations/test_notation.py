"""Identities as textbooks, slides and students type them."""

import pytest

from verdicts import faults_of, verdict

SETTING = r"""
dimensions(n=(4, 5), d=(2, 3))
index("i", "n")
index("j, k", "d")
matrix("X", "n", "d", rows="x")
matrix("A, B", "d", "d")
matrix("S", "d", "d", kind="positive definite")
vector("y", "n")
vector(r"v, w, \mathbf{z}", "d")
simplex("p, q", "d")
real(r"a, b, t, \mu")
positive(r"s, \lambda, \tau")
probability(r"\theta")
random("U", [0, 1], [r"1 - \theta", r"\theta"])
random("V", [0, 1], [r"1 - \theta U", r"\theta U"])
let(r"J(w) := \|y - X w\|^2")
"""

# Each is true with the first option of its <<right;wrong>>.
CASES = [
    # Transposes, fonts and entries
    r"(A B)^T = <<B^T A^T;A^T B^T>>",
    r"(A B)^{\mathsf{T}} = B^\intercal A<<^{\mathrm{T}};>>",
    r"(A^{-1})^{\sf T} = A^{-<<T;1>>}",
    r"X'X = <<1;2>> X^T X",
    r"(y - Xw)'(y - Xw) = y'y - <<2;1>> w'X'y + w'X'Xw",
    r"(X w)_i = w^T x^{(i)} <<;+ 1>>",
    r"\sum_i x^{(i)} x^{(i)T} y^{(i)} = <<;2>> \sum_i y_i x_i {x_i}^\top",
    r"(X^T y)_j = \sum_{i=1}^n x_j^{(i)} y^{(<<i;1>>)}",
    r"\vec{w} \cdot \vec v = \mathbf{w}^T \bm{<<v;w>>}",
    r"\mathbf{X^TX} = {\bf X}^T X <<;+ I>>",
    r"\frac{\partial}{\partial z_j} \mathbf{z}^T \mathbf{z} = <<2;1>> z_j",
    r"\operatorname{tr}(A B) = \sum_{j,k} a_{jk} b_{<<kj;jk>>}",
    r"S^{-1}_{jk} = (S^{-1})_{<<kj;jj>>}",
    r"(A B)^T_{jk} = (A B)_{<<kj;jk>>}",
    r"X_{\cdot j}^T y = (X^T y)_<<j;1>>",
    r"\hat{y_i} := x_i^T w, \quad \hat y = X <<w;v>>",
    r"w_{ridge} := 2 w, \quad w_{\text{ridge}} = <<2;3>> w",
    r"A e_j = A_{<<:j;:1>>}",
    r"\sum_k \delta_{jk} w_k = w_<<j;1>>",
    r"\sum_i (y_i - \bar{y}) = <<0;1>>",
    r"\theta^{(1 - U)} \ge \theta<<;+ 1/2>>",
    # Layout
    r"\begin{align} (a + b)^2 &= a^2 + <<2;3>> ab + b^2 \nonumber \\"
    r" &\ge 4ab \end{align}",
    r"\begin{align*} a + a &= <<2;3>> a \quad \text{by adding} \end{align*}",
    r"\begin{equation} a + a = <<2;3>> a \label{eq:sum} \tag{1} \end{equation}",
    r"a + a \overset{(a)}{=} 2 a \stackrel{\text{Jensen}}{\le} 2 |a| <<;- 1>>",
    r"|a| = \left\{ \begin{array}{ll} a & \text{if $a > 0$} \\"
    r" <<-;>>a & \mbox{else} \end{array} \right.",
    r"λ (a − b) · 2 ≤ <<2;1>> λ |a − b|",
    r"2 * a <= a^2 + <<1;.5>>",
    # Brackets and bars
    r"\exp\{a + b\} = \exp\{a\} \exp<<\{b\};\{a\}>>",
    r"\sum_i \{y_i - x_i^T w\}^2 = <<;2>> J(w)",
    r"||w||_2^2 = w^T <<w;v>>",
    r"||a| - |b|| \le |a <<-;+ 1 +>> b|",
    r"\|A\|_{\mathrm{F}} \le <<;0.9>> \|A\|_*",
    r"\|w\|_S^2 = w^T S<<;^2>> w",
    r"\operatorname{abs}(A)_{jk} = |A_{<<jk;kj>>}|",
    # Names of functions
    r"\text{Tr}(A B) = \mathrm{trace}(B <<A;B>>)",
    r"tr(S) = \sum_j \lambda_j(S)<<;^2>>",
    r"\|X\|_{\text{op}} = \sigma_{\text{<<max;min>>}}(X)",
    r"\det(\text{diag}(w_1, \ldots, w_d)) = \<<prod;sum>>_j w_j",
    r"\operatorname{softmax}(w)_j = \frac{e^{w_j}}{\sum_k e^{<<;->>w_k}}",
    r"softmax(w + a \mathbf{1}_d) = \text{softmax}(<<w;v>>)",
    r"\sigma(-a) = 1 <<-;+>> \sigma(a)",
    r"log(exp(a)) = sgn(a) <<|a|;a>>",
    r"\log 2\pi s = \log 2 + \log(<<\pi;2>> s)",
    r"\sqrt[3]{s^3} = s<<;^2>>",
    r"{n \choose 2} = {n (n - 1) \over <<2;3>>}",
    r"D_{KL}(p \| q) = \sum_j p_j \log \frac{<<p_j}{q_j;q_j}{p_j>>}",
    r"\mathrm{KL}(p || q) <<\ge;>>> 0",
    r"\log \mathcal{N}(a | \mu, s^2) = -\frac{(a - \mu)^2}{2 s^2}"
    r" - \frac12 \log(2 \pi s<<^2;>>)",
    r"RSS(w) := \|y - Xw\|^2, \quad RSS(<<w;v>>) = J(w)",
    # Probability
    r"P(V = 1 | U = 1) = \theta<<;^2>>",
    r"P(\{U = 1\} \cap \{V = 1\}) = P(U = 1)^<<2;3>>",
    r"E[V | U] = \theta <<U;V>>",
    r"\mathrm{E}\{U^2\} - (\mathbb{E} U)^2 = Var(<<U;V>>)",
    r"\mathbf{1}[a > 0] + \mathbf{1}\{a \le 0\} = <<1;0>>",
    r"1\{a > 0\} = \mathbb{1}_{\{a > 0\}} = I(a > 0) = [a <<>;\ge>> 0]",
    # Sums
    r"\sum_{j \in [d]} w_j = w_1 + w_2 + \dots + w_d <<;+ 1>>",
    r"1 + 2 + \cdots + n = n (n <<+;->> 1) / 2",
    r"\sum_l p_l = <<1;d>>",
    r"\sum y_i = \mathbb{1}^T y <<;/ n>>",
    r"(\sum_j w_j)^2 = \sum_j w_j^2 + <<;2>> \sum_{j \neq k} w_j w_k",
    r"(\sum_j w_j)^2 = \|w\|^2 + <<2;1>> \sum_{1 \le j < k \le d} w_j w_k",
    r"\sum_{\substack{k = 1 \\ k \ne j}}^d w_k w_j = w_j \sum_k w_k <<-;+>> w_j^2",
    r"\sum_{k=0}^\infty a^k = \frac{1}{1 <<-;+>> a}, \quad |a| < 1",
    r"\sum_{l \ge 1} l \theta^l = \frac{\theta}{(1 - \theta)^<<2;1>>}",
    # Calculus
    r"\int_0^a t \, dt = a^2 / <<2;3>>",
    r"\int e^{-u^2} du = \sqrt{<<;2>>\pi}",
    r"\frac{d}{dt} t^3 = <<3;2>> t^2",
    r"\frac{d^2}{dt^2} t^3 = <<6;3>> t",
    r"\nabla_w J = <<2;1>> X^T (X w - y)",
    r"\nabla J = \frac{\partial J}{\partial w} <<;+ w>>",
    r"\frac{\partial^2 J}{\partial w_j \partial w_k} = <<2;1>> (X^T X)_{jk}",
    r"\frac{\partial^2 J}{\partial w \partial w^T} = <<2;1>> X^T X",
    r"J(w + v) = J(w) + \nabla_w J(w)^T v + <<\frac12;>> v^T \nabla_w^2 J(w) v",
    r"\frac{\partial}{\partial \tau^2} \log \tau^2 = 1 / \tau<<^2;>>",
    r"f(t) := t^3, \quad f^{\prime\prime}(a) = <<6;3>> a",
    r"\int_a^b t \, dt = [t^2 / <<2;3>>]_a^b",
    r"\left. c^2 \right|_0^a = a^<<2;3>>",
    r"w := [a, b]^T, \quad w^T w = a^2 <<+;->> b^2",
    r"\sqrt[3]{a^3} = <<a;|a|>>",
    r"e^{-10} \approx <<4.5;4.6>> \times 10^{-5}",
    # Optima
    r"\underset{t}{\arg\min} \; (t - a)^2 = <<a;b>>",
    r"\mathop{\mathrm{argmin}}\limits_{c} \{ (c - a)^2 + c^2 \} = a / <<2;1>>",
    r"\arg\underset{c \in \mathbb{R}^d}{\max} -\|c - w\|^2 = <<w;v>>",
    r"min_{0 \le c \le 1} c^2 - c = <<-1/4;0>>",
    r"\arg\max_{\tau^2} \left( -\log \tau^2 - s / \tau^2 \right) = s<<;^2>>",
    r"\max_{\|v\| = 1} v^T S v = \lambda_{\<<max;min>>}(S)",
    r"\sup_{v : \|v\|_2 \le s} w^T v = <<s;>> \|w\|",
    r"\lim_{h \downarrow 0} |h| / h = <<;->>1",
    # Definitions, constants and conditions
    r"c \stackrel{\text{def}}{=} a + b, \quad c^2 \ge <<4;5>> a b",
    r"c \triangleq a + b, \quad c - a \equiv <<b;a>>",
    r"H H = <<;2>> H, \quad \text{where } H = X X^+",
    r"\phi(-a) = <<;->>\phi(a), \quad \text{where } \phi(u) = e^{-u^2}",
    r"J(w) = w^T X^T X w - <<2;1>> y^T X w + \text{const}",
    r"(a - 1)^2 = a^2 - <<2;1>> a + const",
    r"\text{if } a > <<1;0>> \text{ then } a^2 > a",
    r"\forall a \ge <<1;0>>: \; a^2 \ge a",
    r"a^2 > a \impliedby a > <<1;0>>",
    r"0 \preceq A^T A <<;- I>>",
]


def filled(case, *, right):
    start, end = case.index("<<"), case.rindex(">>")
    return case[:start] + case[start + 2 : end].split(";")[not right] + case[end + 2 :]


@pytest.mark.parametrize("case", CASES)
def test_the_identity_is_checked_and_its_near_miss_is_false(case):
    assert faults_of(filled(case, right=True), SETTING) == []
    assert verdict(filled(case, right=False), SETTING) == "false"


@pytest.mark.parametrize(
    ("declaration", "latex"),
    [
        ('positive("T")', r"\log(s^T) = T \log s"),
        ('matrix("P", "d", "d")', "P(w + v) = P w + P v"),
        ('real("E")', "E[a + b] = a E + b E"),
        ('real("r")', "tr(a + b) = r t a + r t b"),
        (r'positive(r"\sigma")', r"\sigma(a + b) = a \sigma + b \sigma"),
        (
            'vector(r"x^{(1)}, x^{(2)}", "n")',
            r"(x^{(1)} + x^{(2)})^T y = y^T x^{(1)} + y^T x^{(2)}",
        ),
        ('vector("w\'", "n")', "y^T w' = w'^T y"),
        (
            r'let(r"\operatorname{softmax}(a) := 2 a")',
            r"\operatorname{softmax}(b) = b + b",
        ),
        ("", r"\int_0^1 d t \, dt = d / 2"),
    ],
)
def test_a_declared_symbol_wins_over_an_idiom(declaration, latex):
    assert faults_of(latex, SETTING + declaration) == []


@pytest.mark.parametrize(
    ("latex", "spelling"),
    [
        (r"|A B| = |A| |B|", r"\det(A)"),
        (r"(a)^+ \ge 0", "(z)_+"),
        (r"(a^2)' = 2 a", r"\frac{d}{dx}"),
        (r"\frac{d a}{d b} = a / b", r"\mathrm{d}"),
        (r"\int t \, dt = t^2 / 2", "limits"),
        (r"E[U]^2 \le E[U]", r"(\mathbb{E}(x))^2"),
        (r"\det(e^A) = e^{\text{tr} A}", "eigenvalues"),
        (r"A^T A \ge 0", r"\preceq"),
        (r"J'(w) := 2 w", "not :="),
        (r"c = a + b, \quad c - a = b", "write :="),
        (r"\log s \exp(a) = \log s + a", "brackets"),
        ("1e-3 < 1", "10^"),
        (r"a \pm b = 0", "two statements"),
        (r"U \overset{d}{=} V", "reason"),
        (r"1 + 3 + \dots + (2n - 1) = n^2", r"\sum"),
        (r"a b = a + \text{const}", "% varying"),
        (r"y \mid x \sim \mathcal{N}(0, 1)", "% assumption"),
        (r"y | x \sim \mathcal{N}(0, 1)", "% assumption"),
    ],
)
def test_what_has_two_readings_is_refused_with_the_spelling_to_use(latex, spelling):
    (fault,) = faults_of(latex, SETTING)
    assert spelling in str(fault)
    assert verdict(latex, SETTING) == "refused"
