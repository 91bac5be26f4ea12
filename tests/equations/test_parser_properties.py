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


def combined(parts):
    """Build (LaTeX with as few brackets as possible, exact value, precedence)."""
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(
            lambda p: (f"{p[0][0]} + {wrapped(p[1], PRODUCT)}", p[0][1] + p[1][1], SUM)
        ),
        pairs.map(
            lambda p: (f"{p[0][0]} - {wrapped(p[1], PRODUCT)}", p[0][1] - p[1][1], SUM)
        ),
        pairs.map(
            lambda p: (
                rf"{wrapped(p[0], PRODUCT)} \cdot {wrapped(p[1], PRODUCT)}",
                p[0][1] * p[1][1],
                PRODUCT,
            )
        ),
        pairs.filter(lambda p: p[1][1]).map(
            lambda p: (rf"\frac{{{p[0][0]}}}{{{p[1][0]}}}", p[0][1] / p[1][1], PRODUCT)
        ),
        parts.map(lambda p: (f"-{wrapped(p, PRODUCT)}", -p[1], SUM)),
        parts.map(lambda p: (f"{wrapped(p, ATOM)}^2", p[1] ** 2, PRODUCT)),
        parts.map(lambda p: (rf"\lvert {p[0]} \rvert", abs(p[1]), ATOM)),
    )


numbers = st.integers(0, 20).map(lambda k: (str(k), Fraction(k), ATOM))
formulas = st.recursive(numbers, combined, max_leaves=8)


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
