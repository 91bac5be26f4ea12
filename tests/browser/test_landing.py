"""A link and Back land where they should, on a phone with a slow connection."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

TOP = "element => element.getBoundingClientRect().top"


@contextmanager
def pictures_and_fonts_held_back(seen):
    """Keep them waiting until the block ends, and then let all through."""
    tab, waiting, pattern = seen.tab, [], "**/*.{svg,woff2}"
    tab.route(pattern, lambda route: waiting.append(route))
    # A page asks for them only once it is laid out, which may be after it is parsed.
    with tab.expect_request(pattern):
        yield
    tab.route(pattern, lambda route: route.continue_())
    for route in waiting:
        route.continue_()
    tab.wait_for_load_state("load")
    seen.settle()


def test_a_link_lands_on_its_target_before_and_after_pictures_arrive(visit):
    seen = visit("course/formulas.html")
    tab = seen.tab
    with pictures_and_fonts_held_back(seen):
        tab.locator('article a[href$="#thm-newton"]').click()
        tab.wait_for_url("**#thm-newton", wait_until="domcontentloaded")
        expect(tab.locator("#thm-newton")).to_be_in_viewport()
    assert 0 <= tab.locator("#thm-newton").evaluate(TOP) < 200


@pytest.mark.parametrize(
    ("page", "fold"),
    [("course/ridge.html", ""), ("course/bias-variance.html", ".folded")],
)
def test_back_returns_to_the_same_line_with_solutions_open(visit, page, fold):
    seen = visit(page)
    tab = seen.tab
    term = tab.locator(f"article {fold or 'section >'} p a:has(.std-term)").last
    if fold:
        tab.locator(".exercise .folded:not(:has(.std-term)) > summary").first.click()
        tab.locator(".folded:has(.std-term) > summary").last.click()
    opened = tab.locator(".folded[open]").count()
    term.scroll_into_view_if_needed()
    seen.settle()
    before = term.evaluate(TOP)
    term.click()
    tab.wait_for_url("**/glossary.html#*")
    expect(tab.locator(":target")).to_be_in_viewport()

    with pictures_and_fonts_held_back(seen):
        tab.go_back(wait_until="domcontentloaded")
    assert tab.locator(".folded[open]").count() == opened == (2 if fold else 0)
    assert term.evaluate(TOP) == pytest.approx(before, abs=3)
