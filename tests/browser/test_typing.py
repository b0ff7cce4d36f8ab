"""Typing another text into the row's card."""

import sys

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from explorer.cli.main import main
from tests.browser.parts import on_screen, slider
from tests.core.test_text import posts

OPTIONS = ["--labels", "tags:tags", "--text", "title"]
TYPED = 'Prefer <i>chess</i>, "100%" ?'


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "posts.csv"
    posts().to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def url(browser, file):
    words = ["--data", str(file), *OPTIONS, "--workspace", str(file.with_name("workspace"))]
    with harness.running_app([sys.executable, "-m", "explorer.cli.main", *words]) as url:
        yield url


def test_a_text_is_typed_by_keyboard_alone_and_the_link_keeps_it(visit):
    page = visit("/?data=posts&step=1")
    before = page.locator(".passage p").inner_text()
    page.get_by_role("button", name="Type another title").press("Enter")
    page.keyboard.type(TYPED)  # with the keys for predicting, exporting and playing
    expect(slider(page)).to_have_value("1")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("Enter")
    on_screen(page, "chess")
    expect(page.get_by_role("button", name="Type another title")).to_be_focused()
    for shown in (page, visit("/" + page.url.split("/", 3)[3], size=(390, 844))):
        expect(shown.locator(".passage p")).to_have_text(TYPED)
        expect(shown.locator(".passage mark")).to_have_text(["chess"])
        expect(shown.locator(".verdict h3")).to_contain_text("only game")
    page.get_by_role("button", name="Type another title").click()
    expect(box := page.get_by_label("title", exact=True)).to_be_focused()
    box.fill("x" * 2_001)
    box.press("Enter")
    assert "2,001 characters" in box.evaluate("box => box.validationMessage")
    page.get_by_role("button", name="Undo changes").click()
    expect(page.locator(".passage p")).to_have_text(before)


def test_an_exported_page_shows_the_marks_and_takes_no_typing(browser, file):
    row, out = posts()["title"].str.contains("chess").argmax(), file.with_name("search.html")
    assert main(["search", str(file), *OPTIONS, "--row", str(row), "--out", str(out)]) == 0
    with browser.new_page() as page:
        page.goto(out.as_uri())
        expect(page.locator(".passage mark", has_text="chess")).to_be_visible()
        expect(page.get_by_role("button", name="Type another")).to_have_count(0)
