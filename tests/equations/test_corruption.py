from pathlib import Path

import pytest

from riskmin.equations import EquationError
from riskmin.equations.pages.corruption import (
    Fate,
    corrupt_page,
    corruptions,
    recorded_survivors,
)

COURSE = Path(__file__).parents[2] / "docs/course"
SURVIVOR = "a ^ 2 + «1 → 2» > 0"


def record(page, name):
    text = f"[[still_true]]\nbecause = 'It is larger.'\ncorruptions = ['{name}']\n"
    page.with_suffix(".survivors.toml").write_text(text, "utf-8")


def test_every_kind_of_piece_is_corrupted_and_prose_is_not():
    latex = r"-X^\top \exp(a^2) \le X^{+} 0.5 && \text{add } 1 + 1 % setting: a2"
    changes = [c.name.partition("«")[2].partition("»")[0] for c in corruptions(latex)]
    assert changes == [
        "- → +",
        r"\top → 1",
        r"\exp → \log",
        "2 → 3",
        r"\le → \ge",
        "0.5 → 0.6",
    ]


def test_a_definition_is_caught_through_the_links_that_use_it(write_page):
    fates = corrupt_page(
        write_page(r"r := y - X w", r"r^\top y + w^\top X^\top y = y^\top y")
    )
    assert fates == {"caught by value": 2, "caught by shape": 4}


def test_survivors_must_be_exactly_those_recorded(write_page):
    page = write_page("a^2 + 1 > 0", setting="main.real('a', edges=[0, -2])")
    with pytest.raises(
        EquationError,
        match=f"page.md:4: survives: '{SURVIVOR}'".replace("^", r"\^").replace(
            "+", r"\+"
        ),
    ):
        corrupt_page(page)
    record(page, SURVIVOR)
    assert corrupt_page(page)["survived"] == 1
    record(write_page("a + a = 2 a"), SURVIVOR)
    with pytest.raises(EquationError, match="no longer survives"):
        corrupt_page(page)


@pytest.mark.parametrize("name", ["likelihood-to-loss", "bias-variance", "ridge"])
def test_no_change_of_sign_is_excused_in_the_central_chapters(name):
    survivors = recorded_survivors(COURSE / f"{name}.md")
    assert not [s for s in survivors if "«+ →" in s or "«- →" in s]


def test_a_root_is_removed_without_regrouping_what_was_under_it(write_page):
    fates = corrupt_page(write_page(r"\sqrt{4 \sigma^2} = 2 \sigma"))
    assert set(fates) == {Fate.VALUE}
