"""What a mark tells a student."""

import re
from fractions import Fraction


def numbers_in(sentence):
    return [Fraction(text) for text in re.findall(r"-?\d+(?:[./]\d+)?", sentence)]


def test_a_tick_opens_to_one_sentence_and_what_the_step_needs(check):
    (display,) = check(r"\|X w\|^2 + \lambda \|w\|^2 \ge \lambda \|w\|^2")
    held, needs = display.explanation
    assert re.fullmatch(
        r"Checked numerically: it held in all \d+ examples tried\.", held
    )
    assert needs == r"It needs $\lambda > 0$."
    assert "$n$ is 4 or 5." in display.details


def test_the_library_is_a_witness_and_not_an_assumption(check):
    setting = "main.bind('u', 'riskmin.norms.lp_norm', 'w, 1')"
    (display,) = check(r"u = \|w\|_1", setting=setting)
    (sentence,) = display.explanation
    assert sentence.endswith("and it agrees with `riskmin.norms.lp_norm`.")


def test_a_counterexample_has_whole_numbers_that_give_its_sides(check):
    (display,) = check("% false\n(a + b)^2 = a^2 + b^2")
    _, given, sides = display.explanation
    a, b = numbers_in(given)
    assert {a, b} <= {-2, -1, 1, 2}
    assert numbers_in(sides) == [(a + b) ** 2, a**2 + b**2]


def test_a_counterexample_is_moved_until_its_sides_differ_visibly(check):
    (display,) = check("% false\n" r"\sin(a / 5) = a / 5")
    left, right = numbers_in(display.explanation[-1])
    assert abs(left - right) >= max(abs(left), abs(right)) / 10


def test_a_counterexample_speaks_of_its_own_symbols_first(check):
    _, display = check(
        r"u := (a, 0), \quad s := (0, b)", "% false\n" r"\|u + s\| = \|u\| + \|s\|"
    )
    assert re.findall(r"\$(\w) = ", " ".join(display.explanation)) == ["u", "s"]
    assert "$u := (a, 0)$" in " ".join(display.details)


def test_a_random_symbol_is_given_by_its_law(check):
    setting = "main.random('U, V', ['a', 'a + b'])"
    (display,) = check("% false\n" r"E[\min(U, V)] = \min(E[U], E[V])", setting=setting)
    _, laws, _ = display.explanation
    assert re.search(r"\$U\$ is \$-?\d\$ or \$-?\d\$ with equal chances", laws)


def test_a_false_proportion_shows_two_ratios(check):
    (display,) = check("% false\n" r"h(a) := a^2 + 1 \propto a^2")
    (a,) = numbers_in(display.explanation[1])
    first, other, second = numbers_in(display.explanation[-1])
    assert (first, second) == ((a**2 + 1) / a**2, (other**2 + 1) / other**2)
