import shutil
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import Page, sync_playwright

from built_site import ROOT, SITE
from hosting import serving

AXE = ROOT / "docs/node_modules/axe-core/axe.min.js"
SERIOUS_FINDINGS = """async scope => {
    const {violations} = await axe.run(scope, {
        runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
        resultTypes: ["violations"],
    });
    return violations
        .filter(v => ["serious", "critical"].includes(v.impact))
        .map(v => [v.id, v.nodes[0].html.slice(0, 200), v.nodes[0].failureSummary]);
}"""


@pytest.fixture(scope="session")
def hosted():
    with serving(SITE) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    # The shell draws pages as Chromium does, but builds no window round each one.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@dataclass
class Visit:
    tab: Page
    requests: list = field(default_factory=list)
    faults: list = field(default_factory=list)

    def unfold(self):
        """Open every fold but those of a box, since to open one is to use the box."""
        self.tab.eval_on_selector_all(
            "article details:not(form *)", "folds => folds.forEach(d => d.open = true)"
        )
        self.settle()

    def barriers(self, scope="html"):
        """Return what axe finds seriously wrong."""
        self.settle()
        self.tab.add_script_tag(path=AXE)
        return self.tab.evaluate(SERIOUS_FINDINGS, scope)

    def settle(self):
        self.tab.evaluate("""async () => {
            document.body.offsetHeight;
            await document.fonts.ready;
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        }""")


@pytest.fixture
def visit(browser, hosted):
    """Open a page. Any script error, failed request or foreign request fails a test."""
    visits = []

    def open_page(page, *, width=360, base=hosted, beside=None, script="", **options):
        viewport = {"width": width, "height": 800}
        profile = beside or browser.new_context(viewport=viewport, **options)
        tab = profile.new_page()
        tab.add_init_script(script)
        seen = Visit(tab)
        visits.append(seen)

        def refuse(route):
            seen.faults.append(f"foreign request: {route.request.url}")
            route.abort()

        tab.route(lambda url: not url.startswith(base), refuse)
        tab.on("request", lambda request: seen.requests.append(request.url))
        tab.on("pageerror", lambda error: seen.faults.append(str(error)))
        tab.on("console", lambda m: m.type == "error" and seen.faults.append(m.text))
        tab.goto(base + page)
        return seen

    yield open_page
    for seen in visits:
        seen.tab.context.close()
    assert [fault for seen in visits for fault in seen.faults] == []
