"""The site and the one-file player, for a student on a phone and a lecturer with a clicker."""

import itertools

import pytest
from playwright.sync_api import expect

import explorer
from core import TableTree, audit
from tests.browser.parts import TEXT_SIZES, button, node

PHONE = {"size": (390, 844), "has_touch": True, "is_mobile": True}
TREE = TableTree({"": 0.6, "0": 0.8, "1": 0.6, "00": 0.9, "01": 0.6, "10": 0.9, "11": 0.5})
BOXES = "(all) => all.map((it) => it.getBoundingClientRect())"


@pytest.fixture
def open_player(browser, tmp_path):
    with browser.new_page(reduced_motion="reduce") as page:

        def opened(player, size=(1366, 650), **options):
            player.save(tmp_path / "player.html", **options)
            page.set_viewport_size({"width": size[0], "height": size[1]})
            page.goto((tmp_path / "player.html").as_uri())
            expect(node(page, "")).to_be_visible()
            return page

        yield opened
        assert page.page_errors() == []


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 0 and min(a["bottom"], b["bottom"]) > max(a["top"], b["top"])


def test_a_phone_shows_every_edge_of_an_exercise_and_keeps_what_was_typed(visit_site):
    page = visit_site("exercise.html?lesson=be-the-algorithm", **PHONE)
    edges = page.locator(".tree .label")
    expect(edges).to_have_count(14)
    boxes = page.locator(".tree :is(.label, .box)").evaluate_all(BOXES)
    assert all(0 < box["left"] < box["right"] < 390 for box in boxes)
    assert not any(overlap(*pair) for pair in itertools.combinations(boxes, 2))
    assert min(edges.locator("text").evaluate_all(TEXT_SIZES)) >= 11

    page.get_by_label("h at 1", exact=True).fill("0.4")
    page.reload()
    expect(page.get_by_label("h at 1", exact=True)).to_have_value("0.4")
    button(page, "Start again").tap()
    expect(page.get_by_label("h at 1", exact=True)).to_have_value("")

    page.set_viewport_size({"width": 844, "height": 390})
    expect(page.get_by_text("order of visits")).to_be_visible()  # the tree is upright again
    page.close()


def test_tags_do_not_overlap_on_a_phone(open_player):
    page = open_player(explorer.show(audit(TREE, "greedy")), PHONE["size"])
    tags = page.locator(".tree .tag")
    expect(tags).to_contain_text(["culprit", "overlooked", "answer"])
    assert not any(overlap(*pair) for pair in itertools.combinations(tags.evaluate_all(BOXES), 2))
    page.get_by_role("tab", name="Search").click()  # which closes the culprit
    expect(tags).to_contain_text(["answer", "culprit", "a better leaf"])
    assert not any(overlap(*pair) for pair in itertools.combinations(tags.evaluate_all(BOXES), 2))


def test_predict_closes_the_tabs_that_show_the_answer(open_player):
    page = open_player(explorer.show(TREE))
    page.get_by_role("tab", name="Answer").click()
    button(page, "Predict").click()
    expect(page.get_by_role("tabpanel")).not_to_contain_text("101")
    for name in ("Area", "Answer"):
        expect(page.get_by_role("tab", name=name)).to_be_disabled()
    page.keyboard.press("End")
    expect(page.get_by_role("tabpanel")).to_contain_text("Answer 101")


def test_the_other_zoom_buttons_appear_only_while_they_are_of_use(open_player):
    page = open_player(explorer.show(TREE))
    expect(button(page, "Fit")).to_be_hidden()
    button(page, "Zoom in").click()
    button(page, "Fit").press("Enter")
    expect(button(page, "Zoom out")).to_be_hidden()
    expect(page.locator(".player")).to_be_focused()


class TwentyTags:
    depth = 20
    names = tuple(f"tag {letter * 2}" for letter in "abcdefghijklmnopqrst")

    def probabilities(self, prefix):
        return [0.9, 0.1]


def test_twenty_levels_keep_their_whole_names(open_player):
    names = open_player(explorer.show(TwentyTags()), step=9).locator(".levels > :visible")
    expect(names).to_have_text(TwentyTags.names)
    assert names.evaluate_all("(all) => all.every((it) => it.scrollWidth <= it.clientWidth)")


def test_a_clicker_stays_in_presenter_mode_from_lesson_to_lesson(visit_site):
    page = visit_site("lesson-tree.html?slide=last", size=(1366, 768))
    page.locator("header h1").click()  # which takes the focus from the player
    page.keyboard.press("f")
    while "Lesson finished" not in page.get_by_label("Slides").inner_text():
        page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.get_by_role("region", name="Lesson")).to_contain_text("Keep every path")
    expect(page.locator(".player")).to_have_attribute("data-presenting", "true")
    page.keyboard.press("PageDown")
    page.wait_for_function("() => document.fullscreenElement")
    page.close()
