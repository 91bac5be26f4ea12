"""Statuses, bindings, messages and the command line."""

import re
from pathlib import Path

import pytest

from riskmin.equations import EquationError, check_page
from riskmin.equations.command import main

COURSE = Path(__file__).parents[2] / "docs/course"
CHAPTERS = [
    p for p in sorted(COURSE.glob("*.md")) if "## Exercises" in p.read_text("utf-8")
]
RIDGE = r"""
main.bind(r"\hat{w}", "riskmin.ridge", r"X, y, \lambda",
          lambda ridge, X, y, lam: ridge(X, y, lam, intercept=False).coef)
"""


def test_each_display_gets_a_status(check):
    displays = check(
        "z := a + b",
        "% assumption\na \\sim b",
        "% false\nz = a",
        "% not checked, because it is too hard\na = b",
        *(f"z + {k} = b + a + {k}" for k in range(8)),
    )
    statuses = [display.status for display in displays[:5]]
    assert statuses == ["definition", "assumption", "refuted", "unchecked", "checked"]
    assert displays[3].explanation == ("Not checked, because it is too hard.",)
    assert "Every other symbol may take any value." in displays[4].details


@pytest.mark.parametrize(
    "idle",
    ["z := a + b", "% not checked, because why not\na = b", "% quoted: Gauss\na = b"],
)
def test_the_course_and_not_each_page_must_check_nine_claims_in_ten(
    write_page, tmp_path, monkeypatch, capsys, idle
):
    page = write_page(idle, "a + b = b + a")
    assert check_page(page).counts == {"unchecked": 1, "checked": 1}
    (tmp_path / "docs").mkdir()
    for file in (page, page.with_suffix(".setting.py")):
        file.rename(tmp_path / "docs" / file.name)
    monkeypatch.chdir(tmp_path)
    assert main([]) == 1
    assert "under 90%" in capsys.readouterr().err
    sums = "".join(f"$$ {k} + {k} = {2 * k} $$\n\n" for k in range(1, 9))
    (tmp_path / "docs/other.md").write_text(sums)
    assert main([]) == 0


def test_a_marked_definition_may_introduce_a_symbol_with_a_plain_sign(check):
    displays = check("% definition\nRSS(w) = \\|y - X w\\|^2", r"RSS(w) \ge 0")
    assert [display.status for display in displays] == ["definition", "checked"]


def test_a_mistake_of_shape_is_refuted_if_that_is_its_point(check):
    (display,) = check("% false by shape\nX y = w")
    assert display.status == "refuted"
    assert "4×2 matrix cannot be multiplied" in display.explanation[0]


def test_one_run_reports_every_fault_once_and_each_with_a_fix(check):
    with pytest.raises(EquationError) as failure:
        check(
            r"\foo a = \baz b",
            r"a + a = 3 a, \quad X y = w",
            r"u := 1/2n",
            "u + u = 2 u",
            r"\zeta + \omega = \omega + \log a b",
            r"\zeta \ge 0",
        )
    message = str(failure.value)
    lines = re.findall(r"page\.md:(\d+):\d+: (\S+ \S+)", message)
    assert [(int(line), words) for line, words in lines] == [
        (4, r"\foo is"),
        (4, r"\baz is"),
        (8, "the link"),
        (8, "a 4×2"),
        (12, "it is"),
        (20, r"\zeta is"),
        (20, "it is"),
    ]
    assert message.count("  fix: ") == 2
    assert r'main.real(r"\omega")' in message


def test_without_a_setting_the_command_prints_one_that_works(tmp_path, capsys):
    displays = [
        r"J(\beta) := \frac1n \sum_i (y_i - x_i^T \beta)^2 + \lambda \|\beta\|^2",
        r"\nabla J = \frac{2}{n} X^T (X \beta - y) + 2 \lambda \beta",
        r"H := X (X^T X + \lambda I)^{-1} X^T, \quad \text{tr}(H) \le d",
        r"\nabla_\beta (a^T A \beta) = A^T a",
        r"E[(c + \varepsilon)^2] = c^2 + Var(\varepsilon)",
    ]
    page = tmp_path / "first.md"
    page.write_text("".join(f"$$\n{display}\n$$\n\n" for display in displays))
    assert main([str(page)]) == 1
    _, found, starter = capsys.readouterr().err.partition("first.setting.py does not")
    assert found
    page.with_suffix(".setting.py").write_text(starter.partition("\n")[2])
    assert check_page(page).counts == {"checked": 4, "definition": 1}


def test_displays_may_stand_on_one_line_or_in_a_bare_environment(tmp_path):
    text = "$$ 1 + 1 = 2 $$ (two)\n\n\\begin{align*}\n2 + 2 &= 4\n\\end{align*}\n"
    (tmp_path / "page.md").write_text(text)
    displays = check_page(tmp_path / "page.md").displays
    assert [(d.line, d.label, d.links) for d in displays] == [
        (1, "two", 1),
        (3, None, 1),
    ]


def test_a_failure_gives_the_place_the_link_a_counterexample_and_both_values(check):
    with pytest.raises(EquationError) as failure:
        check("a + a\n= 2 a\n= 3 a")
    message = str(failure.value)
    assert re.search(r"page\.md:6:1: the link is false", message)
    assert "link: 2 a = 3 a" in message
    a, left, right = map(float, re.findall(r"(?:  a =|left:|right:) +(\S+)", message))
    assert (left, right) == pytest.approx((2 * a, 3 * a))


def test_a_definition_is_compared_with_its_binding(check):
    latex = r"\hat{w} := (X^\top X + \lambda I)^{-1} X^\top y"
    assert check(latex, setting=RIDGE)[0].bindings == ("riskmin.ridge",)
    with pytest.raises(EquationError, match="link is false"):
        check(latex.replace(r"\lambda", r"1.000001 \lambda"), setting=RIDGE)


def test_exact_links_are_held_to_far_more_than_float_precision(check):
    with pytest.raises(EquationError, match="link is false"):
        check("a = a + 10^{-22}")


@pytest.mark.parametrize(
    "text",
    ["So $$a = b$$ here.", "```{math}\na = b\n```", r"\begin{align}", "$$\na = b"],
)
def test_no_display_escapes(tmp_path, text):
    (tmp_path / "page.md").write_text(f"# Title\n\n{text}\n")
    with pytest.raises(EquationError, match=r"page\.md:3"):
        check_page(tmp_path / "page.md")


def test_displays_are_found_in_boxes_and_not_in_code(tmp_path):
    text = "```latex\n$$\n1 = 2\n$$\n```\n\n"
    text += ":::{note}\n- Item\n\n  $$\n  1 + 1 = 2\n  $$ (sum)\n:::\n"
    (tmp_path / "page.md").write_text(text)
    assert [display.label for display in check_page(tmp_path / "page.md").displays] == [
        "sum"
    ]


def test_a_fault_in_the_setting_names_its_line(check):
    with pytest.raises(EquationError, match=r"page\.setting\.py:\d+: .*never closed"):
        check("a = b", setting="main.let('z := (a')")


def test_the_command_reports_by_its_exit_code(write_page, capsys):
    assert main([str(write_page("a + a = 2 a"))]) == 0
    assert "1 checked" in capsys.readouterr().out
    assert main([str(write_page("a + a = 3 a"))]) == 1
    assert "counterexample" in capsys.readouterr().err


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_each_chapter_binds_a_result_to_the_library(chapter):
    assert any(display.bindings for display in check_page(chapter).displays)


@pytest.mark.parametrize(
    ("declaration", "true", "false"),
    [
        ("real('z', 1e-20, 2e-20)", r"z \ge 10^{-20}", r"z > 10^{-20}"),
        ("real('z', low=3)", r"z \ge 3", "z < 1000"),
        ("positive('z', 0, 1)", r"0 < z \le 1", "z < 1"),
        ("matrix('Z', 'n', 'd', rank='d')", r"Z^\top Z \succ 0", r"Z^\top Z \succ I"),
        (
            "matrix('Z', 'd', 'd', kind='positive semidefinite')",
            r"Z \succeq 0",
            r"Z \succ 0",
        ),
        ("integer('z', 0, 'n', edges=[0])", r"z \le n", "z > 0"),
        ("choice('z', [-1, 1], size='n')", r"z^\top z = n", r"z \ge 0"),
        (
            "matrix('Z', 'n', 'n', rank=2)",
            r"\operatorname{rank}(Z) = 2",
            r"\det(Z) \ne 0",
        ),
        ("matrix('Z', 'd', 'd', kind='symmetric')", r"Z = Z^\top", r"Z \succ 0"),
        ("matrix('Z', 'd', 'd', kind='positive definite')", r"Z \succ 0", "Z = I"),
        ("matrix('Z', 'n', 'd', kind='orthonormal')", r"Z^\top Z = I", r"Z Z^\top = I"),
        (
            "matrix('Z', 'n', 'd', kind='centred', columns='u')",
            r"u_j^\top \mathbf{1} = 0",
            r"Z \mathbf{1}_d = 0",
        ),
        ("assume('a > 1')", "a^2 > a", "a^2 > 2"),
        (
            "draw('z', 'n', lambda rng, n: rng.permutation(n), says='')",
            r"\min_i z_i = 0",
            "z_1 = 0",
        ),
        ("compute('z_i', 'y, i', lambda y, i: y[i - 1], says='')", "z = y", "z = -y"),
        ("noise('z', gaussian=True)", r"\mathbb{E}[z^6] = 15", r"|z| < 5"),
        (
            r"random('z', r'\{0, \dots, n\}', r'\binom{n}{z} 2^{-n}')",
            r"\mathbb{E}[z] = n / 2",
            "z > 0",
        ),
    ],
)
def test_each_declaration_means_what_it_says(check, declaration, true, false):
    assert check(true, setting=f"main.{declaration}")[0].status == "checked"
    with pytest.raises(EquationError, match="link is false"):
        check(false, setting=f"main.{declaration}")


@pytest.mark.parametrize(
    "declaration", ["dimensions(m=())", "matrix('Z', 3, 3, rank=2, kind='symmetric')"]
)
def test_a_declaration_that_cannot_be_met_is_refused(check, declaration):
    with pytest.raises(EquationError, match=r"page\.setting\.py:\d+: Refusal"):
        check("a + a = 2 a", setting=f"main.{declaration}")


def test_a_broken_record_of_survivors_is_named(write_page, capsys):
    page = write_page("a + a = 2 a")
    page.with_suffix(".survivors.toml").write_text("[[still_true")
    assert main(["--corrupt", str(page)]) == 1
    assert "page.survivors.toml" in capsys.readouterr().err


def test_the_reader_is_told_that_a_rounded_value_is_checked_as_shown(check):
    assert "digits shown" in check(r"\pi \approx 3.14")[0].details[0]
