"""The heuristic lab as a researcher meets it."""

import sys

from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.parts import button, node, on_screen, slider, type_into
from tests.conftest import MENDED


def test_typing_greedy_names_node_1_and_jumps_to_the_step(visit):
    page = visit("/lab?data=paper-tree")
    verdict = page.locator(".headline")
    expect(verdict).to_contain_text("Admissible on this tree")
    type_into(page, "Formula for h", "greedy")
    expect(verdict).to_contain_text("changed the answer")
    expect(verdict).to_contain_text("culprit 1 (h = 0.3, h* = 0.36)")
    expect(page.locator(".tree [data-tint='violation']")).to_have_count(2)
    expect(page.locator(".marks i")).to_have_count(2)

    for step, prefix in (("0", ""), ("1", "1")):
        button(page, "Next violation").click()
        expect(slider(page)).to_have_value(step)
        expect(node(page, prefix)).to_have_attribute("data-inspected", "true")
    button(page, "Where it was lost").click()
    expect(slider(page)).to_have_value("4")
    expect(page.locator(".panel")).to_contain_text("h* = 0.4 × 0.9 = 0.36")
    expect(page.locator('.tree .label[data-mark="N"]')).to_have_text(["0.4", "0.9"])

    page.get_by_role("button", name="Edit").click()
    type_into(page, "Below 1", "0.1")
    expect(verdict).to_contain_text("Admissible on this tree")
    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".verdict")).to_contain_text("0.486")


def test_a_point_and_a_hunted_row_open_with_a_click(visit):
    page = visit(
        "/lab?data=digit-segments&noise=0.3&method=astar:formula:greedy&bits=1", charts=True
    )
    point = page.locator(".js-plotly-plot .scatterlayer .trace").nth(1).locator(".point").last
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    name = page.locator(".hovertext tspan").first.text_content()
    point.click(force=True)
    expect(node(page, name)).to_have_attribute("data-inspected", "true")
    expect(node(page, name)).to_be_in_viewport()
    expect(page.locator(".panel")).to_contain_text("disproves it")

    harness.show_part(page, "Hunt and shrink")
    button(page, "Hunt").click()
    grid = page.get_by_test_id("stDataFrame")
    row = grid.get_by_test_id("glide-cell-0-1").text_content()
    harness.settle(page)
    grid.click(position={"x": 40, "y": 88})
    expect(page.get_by_role("combobox", name="Row", exact=True)).to_have_value(row)
    expect(button(page, "Play")).to_be_in_viewport()


def test_mending_the_file_changes_the_verdict(browser, heuristics_file):
    command = [sys.executable, "-m", "explorer.cli.main", "--plugin", str(heuristics_file)]
    with harness.running_app(command) as url:
        page = harness.visit(browser, f"{url}/lab")
        harness.choose(page, "Heuristic", "mine")
        on_screen(page, "function:mine")  # the formula before it is inadmissible too
        expect(page.locator(".headline")).to_contain_text("Inadmissible")
        heuristics_file.write_text(MENDED.replace("1.0", "oops"))
        expect(page.get_by_test_id("stAlert")).to_contain_text("in line 4 of mine.py")
        heuristics_file.write_text(MENDED)
        expect(page.locator(".headline")).to_contain_text("Admissible on this tree")
        page.close()


def test_a_slow_download_outlasts_the_watch_on_a_plug_in(browser, heuristics_file):
    command = [sys.executable, "-m", "explorer.cli.main", "--plugin", str(heuristics_file)]
    with harness.running_app(command) as url:
        page = harness.visit(browser, f"{url}/?data=rain&row=1429", charts=False)
        button(page, "Export").click()
        with page.expect_download() as started:
            button(page, "PNG").click()
        page.wait_for_timeout(3500)  # the watch runs once a second
        assert page.request.get(started.value.url).body().startswith(b"\x89PNG")
        page.close()
