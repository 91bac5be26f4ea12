"""Random formulas are read as Python reads them, and noise is never guessed at."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from riskmin.equations.evaluation.compiler import Compiler
from riskmin.equations.evaluation.namespace import Namespace
from riskmin.equations.evaluation.scope import Instance, Scope
from riskmin.equations.evaluation.values import mp
from riskmin.equations.syntax.parser import parse_display, parse_list

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
SUM, PRODUCT, ATOM = range(3)


def wrapped(formula, level):
    latex, _, own = formula
    return latex if own >= level else rf"\left( {latex} \right)"


def combined(sign, a, b):
    """Build (LaTeX with as few brackets as possible, exact value, precedence)."""
    match sign:
        case "+":
            return f"{a[0]} + {wrapped(b, PRODUCT)}", a[1] + b[1], SUM
        case "-":
            return f"{a[0]} - {wrapped(b, PRODUCT)}", a[1] - b[1], SUM
        case "*":
            latex = rf"{wrapped(a, PRODUCT)} \cdot {wrapped(b, PRODUCT)}"
            return latex, a[1] * b[1], PRODUCT
        case "/" if b[1]:
            return rf"\frac{{{a[0]}}}{{{b[0]}}}", a[1] / b[1], PRODUCT
        case "negate":
            return f"-{wrapped(a, PRODUCT)}", -a[1], SUM
        case "square":
            return f"{wrapped(a, ATOM)}^2", a[1] ** 2, PRODUCT
    return rf"\lvert {a[0]} \rvert", abs(a[1]), ATOM


signs = st.sampled_from(["+", "-", "*", "/", "negate", "square", "abs"])
numbers = st.integers(0, 20).map(lambda k: (str(k), Fraction(k), ATOM))


@st.composite
def formula(draw, depth=3):
    if not depth or not draw(st.integers(0, 3)):
        return draw(numbers)
    return combined(draw(signs), draw(formula(depth - 1)), draw(formula(depth - 1)))


formulas = formula()


def evaluate(node):
    return Compiler(Namespace([])).compile(node)(Scope(Instance(0, set())))


@seeded
@given(formulas)
def test_arithmetic_follows_the_usual_precedence(formula):
    latex, exact, _ = formula
    expected = mp.mpf(exact.numerator) / exact.denominator
    assert abs(evaluate(*parse_list(latex)) - expected) <= 1e-30 * (1 + abs(expected))


@seeded
@given(formulas, st.sampled_from([r" \, ", "\n", r" \! ", " % remark\n"]))
def test_spacing_and_comments_change_nothing(formula, space):
    spaced = formula[0].replace(" ", space)
    assert parse_list(spaced)[0].text == parse_list(formula[0])[0].text


PIECES = r"""a 2 0.5 + - = < := ^ _ { } ( ) [ ] | , & \\ ' ! / \frac \sqrt \sum \lvert
\rvert \mid \top \quad \dots \text{if} \begin{cases} \end{cases} \underbrace \{ \} \foo
\iff \| \underset \choose \hat \sim \prime \forall : \text{where} \arg \min"""


@settings(seeded, max_examples=1000)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=10).map(" ".join))
def test_any_text_is_parsed_or_refused_with_a_position(latex):
    statements, faults = parse_display(latex)
    positions = [node.end for node, _ in statements] + [fault.at for fault in faults]
    assert all(0 <= position <= len(latex) for position in positions)
