"""Take the README's picture: a derivation, with the mark of one equation opened."""

from chromium import open_tab
from documents import COURSE, SITE

if __name__ == "__main__":
    with open_tab() as tab:
        tab.goto((COURSE / "ridge.html").as_uri())
        tab.evaluate("document.fonts.ready")
        tab.locator("#equation-ridge-solution .mark > summary").click()
        top = tab.locator("#equation-ridge-gradient .display").evaluate(
            "display => scrollY + display.getBoundingClientRect().top"
        )
        tab.evaluate("top => scrollTo({top, behavior: 'instant'})", top - 90)
        tab.screenshot(
            path=SITE.parents[1] / "screenshot.png",
            style=".back-to-top { display: none !important }",
        )
