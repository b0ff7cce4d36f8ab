"""From page to page, and back again."""

import re

from playwright.sync_api import expect

from benchmarks.harness import PAGES, choose, go_to
from tests.browser.parts import button, on_screen, slider


def test_the_choice_outlasts_a_tour_of_every_page(visit):
    link = "/?data=xor&row=3&method=beam:3"
    page = visit(
        link, charts=True, color_scheme="dark"
    )  # the other tests open each page in the light theme
    for title in [*PAGES[1:], PAGES[0]]:
        go_to(page, title)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
    on_screen(page, "name='xor'.*row=3.*method='beam:3'")
    assert page.url.endswith(link)


def test_back_and_forward_undo_and_redo(visit):
    page = visit("/?data=paper-tree")
    choose(page, "Method", "Greedy")
    on_screen(page, "method='greedy'")
    button(page, "Step back").click()
    expect(page).to_have_url(re.compile("step=3"))
    choose(page, "Data set", "xor")
    on_screen(page, "name='xor'")
    page.go_back()
    on_screen(page, "name='paper-tree'.*method='greedy'")
    expect(slider(page)).to_have_value("3")
    page.go_back()
    on_screen(page, "method='astar:h_nl:2'")
    page.go_forward()
    on_screen(page, "method='greedy'")


def test_each_click_on_a_story_starts_it_anew(visit):
    page = visit("/")
    for story, data in [("A wet week", "rain"), *[("Half a digit", "digit-segments")] * 3]:
        button(page, "Step forward").click()
        expect(page).to_have_url(re.compile("step=1"))
        page.get_by_role("link", name=story).click()
        on_screen(page, data)
        expect(slider(page)).to_have_value("0", timeout=5_000)
        expect(page).to_have_url(re.compile("step=0"))


def test_page_up_goes_back_into_the_lesson_before(visit):
    page = visit("/lessons?lesson=sampling")
    page.keyboard.press("PageUp")
    banner = page.get_by_role("region", name="Lesson")
    expect(banner).to_contain_text("A beam on the weather")
    button(page, "Back").click()
    expect(banner).to_contain_text("Here ε is 0.2")
    page.keyboard.press("PageDown")
    expect(banner).to_contain_text("The answer.")


def test_a_second_press_while_a_lesson_loads_skips_none(visit):
    page = visit("/lessons?lesson=tree&slide=8")
    page.locator(".player").evaluate(
        """async (root) => {
          for (let press = 0; press < 3; press++) {
            if (root.textContent.includes("Keep every path")) break;
            root.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
            await new Promise((done) => setTimeout(done, 60));
          }
        }"""
    )
    on_screen(page, "epsilon-beam")
    page.wait_for_timeout(500)
    on_screen(page, "epsilon-beam")


def test_a_digit_answers_the_lesson_and_a_letter_the_prediction(visit):
    page = visit("/lessons?lesson=astar&slide=6")
    button(page, "Predict").click()
    page.keyboard.press("2")
    expect(page.get_by_role("region", name="Lesson")).to_contain_text("Right")
    expect(slider(page)).to_have_value("2")
    page.keyboard.press("b")
    expect(page.locator(".sentence")).to_contain_text("Right. Visited 10")


def test_back_from_another_page_returns_to_the_step(visit):
    page = visit("/?step=2")
    go_to(page, "Compare")
    on_screen(page, "compare")
    go_to(page, "Heuristic lab")
    on_screen(page, "lab")
    page.go_back()
    on_screen(page, "compare")
    page.go_back()
    on_screen(page, "explore.*paper-tree")
    expect(slider(page)).to_have_value("2")
    expect(page).to_have_url(re.compile(r"/\?data=paper-tree&step=2$"))
    page.go_forward()
    on_screen(page, "compare")
    expect(slider(page)).to_have_value("5")


def test_back_tells_the_defaults_from_a_link_of_the_menu(visit):
    page = visit("/?data=xor")
    go_to(page, "Compare")
    on_screen(page, "compare.*name='xor'")
    choose(page, "Data set", "paper-tree")
    on_screen(page, "name='paper-tree'")
    choose(page, "Right method", "Greedy")
    on_screen(page, "method='greedy'")
    page.go_back()
    on_screen(page, "name='paper-tree'.*method='astar:h_nl:2'")
