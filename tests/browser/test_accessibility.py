"""axe-core finds nothing serious or critical in the player or the site, in either theme."""

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.parts import button, node, slider
from tests.needs import need

AXE = harness.PYODIDE.parent / "axe-core/axe.min.js"
# Preloading would fetch the style sheets again, which the site's security policy forbids.
_RUN = """async (part) => {
  const { violations } = await axe.run(part, { preload: false, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((it) => [id, it.html.slice(0, 99), it.failureSummary]));
}"""

themes = pytest.mark.parametrize("theme", ["light", "dark"])


@pytest.fixture(scope="module", autouse=True)
def _axe():
    need(AXE.exists(), "There is no axe-core: make node_modules.")


def faults(page, part="html"):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    return page.locator(part).evaluate(_RUN)


def in_each_tab(page):
    found = []
    for tab in page.locator(".player").get_by_role("tab").all():
        tab.click()
        found += faults(page, ".player")
    return found


def test_the_check_can_fail(visit):
    page = visit("/?data=paper-tree")
    for _ in range(10):  # on a busy machine, axe's first look can miss the contrast
        page.locator(".counter").evaluate("(it) => { it.style.color = '#ccc'; }")
        if faults(page, ".player"):
            break
        page.wait_for_timeout(1000)
    button(page, "Step back").evaluate("(it) => { it.ariaLabel = it.title = ''; }")
    assert {rule for rule, *_ in faults(page, ".player")} == {"button-name", "color-contrast"}


@themes
def test_one_search(visit, theme):
    page = visit("/?data=rain&method=greedy", color_scheme=theme)
    found = in_each_tab(page)
    for keys in ("p", "a", "pn", "n+?", "?f"):  # a question, its answer, the menus, presenter mode
        page.locator(".player").focus()
        page.keyboard.type(keys)
        found += faults(page, ".player")
    expect(page.locator(".player")).to_have_attribute("data-presenting", "true")
    assert found == []


@themes
def test_the_lab(visit, theme):
    assert in_each_tab(visit("/lab", color_scheme=theme)) == []


@themes
def test_a_lesson_and_the_stories(visit_site, site, theme):
    page = visit_site("", color_scheme=theme)
    found = faults(page)
    page.goto(f"{site}lesson-tree.html?slide=6")
    page.keyboard.press("1")
    expect(page.locator(".reason")).to_contain_text("Not quite")
    found += faults(page)
    page.goto(f"{site}story-the-papers-figure-4.html")
    found += faults(page)
    page.goto(f"{site}story-half-a-digit.html")
    slider(page).fill("4")
    page.set_viewport_size({"width": 390, "height": 844})
    assert found + faults(page) == []


def test_the_exercises_and_the_playground(visit_site, site):
    """Python takes seconds to start, so each page changes its theme in place."""

    def in_both_themes():
        found = []
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            found += faults(page)
        return found

    page = visit_site("exercise.html?lesson=break-the-heuristic")
    page.get_by_text("A hint").click()
    found = in_both_themes()
    page.goto(f"{site}exercise.html?lesson=be-the-algorithm")
    expect(node(page, "")).to_be_visible()
    found += in_both_themes()
    button(page, "Skip the blanks").click()
    expect(page.get_by_text("0 of 6 right")).to_be_visible(timeout=60_000)
    found += in_both_themes()
    page.goto(f"{site}playground.html")
    expect(page.get_by_role("textbox", name="Heuristic")).to_be_visible()
    assert found + in_both_themes() == []
