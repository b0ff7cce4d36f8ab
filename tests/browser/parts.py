"""Finding the parts of a page."""

import re

from playwright.sync_api import expect

from benchmarks.harness import settle

expect.set_options(timeout=30_000)

TEXT_SIZES = "all => all.map((t) => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"


def node(page, prefix):
    return page.locator(f'.tree .node[data-prefix="{prefix}"]')


def in_state(page, state):
    return page.locator(f'.tree .node[data-state="{state}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def slider(page):
    return page.get_by_role("slider", name="Step", exact=True)


def on_screen(page, pattern):
    expect(page.locator(".player")).to_have_attribute("data-scene", re.compile(pattern))
    settle(page)


def use_dropped_file(page):
    """The preview loads late and moves the button, which a quick click would then miss."""
    page.get_by_test_id("data-grid-canvas").first.wait_for()
    settle(page)
    use = button(page, "Use this data set")
    use.click()
    use.wait_for(state="detached")
    settle(page)


def open_study_form(page):
    """It slides open, and the server draws the page again. Either could cost a quick click."""
    page.get_by_text("Run a study").click()
    page.wait_for_function("document.querySelector('details[open]')?.getAnimations().length === 0")
    settle(page)


def type_into(page, name, text):
    box = page.get_by_label(name, exact=True)
    box.fill(text)
    box.press("Enter")
