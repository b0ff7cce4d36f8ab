"""Finding the parts of a page."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def node(page, prefix):
    return page.locator(f'.tree .node[data-prefix="{prefix}"]')


def in_state(page, state):
    return page.locator(f'.tree .node[data-state="{state}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def slider(page):
    return page.get_by_role("slider", name="Step", exact=True)


def type_into(page, name, text):
    box = page.get_by_label(name, exact=True)
    box.fill(text)
    box.press("Enter")
