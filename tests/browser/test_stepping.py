"""Stepping through a heuristic's code: in the lab, in a saved file and in a notebook."""

import sys

import pytest
from playwright.sync_api import expect

import explorer
from benchmarks import harness
from core import audit
from tests.browser.parts import button, node, slider
from tests.core.test_stepping import TREE, greedy_way
from tests.explorer.test_stepping import MINE, PLUGIN, SECRETS, narrow_beam, secrets_in


def current_line(page):
    return page.locator(".source [aria-current] .text")


def edges_lit(page):
    lit = page.locator('.tree .edge[data-mark="c"]').all()
    return [edge.get_attribute("data-to") for edge in lit]


def test_a_saved_report_steps_by_button_key_and_slider(browser, tmp_path):
    explorer.show(audit(TREE, greedy_way).explain("1")).save(tmp_path / "report.html")
    page = browser.new_page(viewport={"width": 1366, "height": 650})
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".panel")).to_contain_text("It never looked below 10")
    expect(page.locator('.source [data-ran="false"] .text')).to_have_text("return 1.0")
    for _ in range(4):
        button(page, "Next line").click()
    expect(current_line(page)).to_have_text("edges = tree.probabilities(prefix)")
    assert edges_lit(page) == ["10", "11"]
    expect(page.locator(".variables mark")).to_have_text("(0.4, 0.6)")

    page.keyboard.press("ArrowRight")
    expect(page.locator(".variables mark")).to_have_text("0.6")
    assert edges_lit(page) == []
    page.keyboard.press("End")
    expect(page.locator(".told")).to_contain_text("greedy_way returns 0.3")
    expect(current_line(page)).to_be_in_viewport()
    expect(slider(page)).to_have_value("4")  # the search has not moved
    page.get_by_role("slider", name="Place in the run").fill("8")
    assert edges_lit(page) == ["110", "111"]

    node(page, "0").click()
    expect(page.get_by_label("Variables")).to_contain_text("prefix = (0,)")
    page.get_by_role("tab", name="Node").click()
    expect(node(page, "0")).to_have_attribute("data-inspected", "true")
    assert page.page_errors() == []
    page.close()


@pytest.mark.parametrize("size", [(1366, 650), (390, 800)])
def test_the_parting_shows_its_line_its_variables_and_the_tree_at_once(browser, tmp_path, size):
    explorer.show(audit(TREE, narrow_beam)).save(tmp_path / "report.html")
    with browser.new_page(viewport={"width": size[0], "height": size[1]}) as page:
        page.goto((tmp_path / "report.html").as_uri())
        button(page, "Step through the code").click()
        expect(page.locator(".stage")).to_be_in_viewport(ratio=0.95)
        page.locator(".parting button").click()
        button(page, "Next line").click()
        expect(current_line(page)).to_have_text("ways = longer[:1]")
        expect(page.locator('.variables [data-red="true"] .variable')).to_have_text(["longer"])
        for part in (current_line(page), page.locator(".variables li").last):
            expect(part).to_be_in_viewport(ratio=0.95)


def test_a_notebook_steps_without_the_tree(browser):
    page = browser.new_page()
    page.set_content(audit(TREE, greedy_way).explain("1")._repr_html_())
    frame = page.frame_locator("iframe")
    for name in ("Previous line", *["Next line"] * 4):
        button(frame, name).click()
    expect(frame.locator(".current")).to_contain_text("edges = tree.probabilities(prefix)")
    expect(frame.locator("section:visible .changed")).to_contain_text("(0.4, 0.6)")
    page.close()


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    plugin = tmp_path_factory.mktemp("stepping") / "mine.py"
    plugin.write_text(PLUGIN)
    with harness.running_app(
        (sys.executable, "-m", "explorer.cli.main", "--plugin", plugin)
    ) as url:
        yield url


def test_the_lab_fetches_a_run_that_its_scene_lacks(browser, host):
    # With h = 1, the search draws more inner nodes than a scene has runs for.
    link = f"{host}/lab?data=digit-segments&noise=0.45&method=astar:formula:1"
    page = harness.visit(browser, link, charts=False, reduced_motion="reduce")
    first_scene = page.locator(".player").get_attribute("data-scene")
    page.get_by_role("tab", name="Code").click()
    page.locator('.tree .node[data-state="answer"]').click()
    expect(page.locator(".panel")).to_contain_text("called only at nodes that have edges")
    while page.locator(".panel").get_by_text("called only at").count():
        page.keyboard.press("ArrowUp")
    expect(page.locator(".player")).not_to_have_attribute("data-scene", first_scene)
    expect(page.locator(".told")).to_have_text("1 is 1.")
    page.close()


def test_a_guest_sees_no_source_on_screen_in_a_file_or_in_an_error(browser, host):
    for page, expected in ((harness.owners_page(browser, host), SECRETS), (browser.new_page(), ())):
        harness.without_charts(page)
        page.goto(f"{host}/lab?data=paper-tree&method={MINE}")
        button(page, "Step through the code").click()
        page.keyboard.press("End")
        assert secrets_in(page.locator(".panel").inner_text()) == expected
        button(page, "Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="HTML").click()
        assert secrets_in(download.value.path().read_text(encoding="utf-8")) == expected
        page.goto(f"{host}/lab?data=paper-tree&method=astar:function:broken")
        message = page.get_by_test_id("stAlert").filter(has_text="TypeError").inner_text()
        assert ("secret" in message) == bool(expected)
        page.close()
