"""What shows without scrolling: the chart of nodes against time, and the way to the parts below."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.parts import button, on_screen, slider

CHART = ".st-key-timing .js-plotly-plot"
# Each change of the boxes of the tree and of Play, from the first frame that has them.
WATCH_LAYOUT = """
window.layouts = [];
const watch = () => {
  const root = document.querySelector(".st-key-player")?.querySelectorAll("*") ?? [];
  const player = [...root].find((element) => element.shadowRoot)?.shadowRoot;
  const parts = [...(player?.querySelectorAll(".pane, .play, .panel") ?? [])];
  const layout = JSON.stringify(parts.map((part) => part.getBoundingClientRect()));
  if (parts.length && layout !== layouts.at(-1)) layouts.push(layout);
  requestAnimationFrame(watch);
};
watch();
"""


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def point(page, search, step):
    """Where Plotly has drawn a step."""
    return middle(page.locator(f"{CHART} .trace").nth(search).locator(".point").nth(step))


def cursor_x(page, search):
    return middle(page.locator(".timing .cursor").nth(search))[0]


def at_step(page, step):
    expect(slider(page)).to_have_attribute("aria-valuetext", re.compile(f"^Step {step:,} of"))


def with_chart(visit, link, **options):
    page = visit(link, charts=True, **options)
    expect(page.locator(".timing .cursor").first).to_be_visible()
    return page


def chosen_part(page):
    return page.get_by_role("radiogroup", name="Show").get_by_role("radio", checked=True)


@pytest.mark.parametrize(
    ("link", "searches"),
    [("/", 1), ("/?data=paper-tree", 1), ("/compare", 2), ("/compare?data=rain", 2)],
)
def test_the_chart_is_on_the_first_screen_and_covers_nothing(visit, link, searches):
    page = with_chart(visit, link)
    chart = page.locator(CHART)
    expect(chart.locator(".trace")).to_have_count(searches)
    for height in (768, 650):
        page.set_viewport_size({"width": 1366, "height": height})
        page.wait_for_timeout(500)  # for Plotly to notice
        expect(chart).to_be_in_viewport(ratio=1)
        expect(page.locator(".link.below")).to_be_in_viewport(ratio=1)
        place = page.locator(".timing").bounding_box()
        assert chart.bounding_box() == pytest.approx(place, abs=1)
        for pane in page.locator(".pane").all():
            expect(pane).to_be_in_viewport(ratio=1)
            assert pane.bounding_box()["height"] > height / 2


def test_the_tree_does_not_wait_for_the_chart_or_move_when_it_comes(browser, url):
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        held = []
        page.route("**/PlotlyChart.*.js", lambda route: held.append(route))
        page.goto(url + "/compare?data=xor")
        page.wait_for_selector(".tree .node")
        page.evaluate(WATCH_LAYOUT)
        harness.settle(page)
        expect(page.locator(".timing .cursor")).to_have_count(0)
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()
        expect(page.locator(".timing .cursor")).to_have_count(2)
        assert page.evaluate("layouts.length") == 1


@pytest.mark.parametrize("method", ["uniform-cost", "mc-best:6"])
def test_the_cursor_follows_the_player_and_a_click_moves_both(browser, url, method):
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        sent = []
        page.on("websocket", lambda socket: socket.on("framesent", lambda it: sent.append(it)))
        page.goto(f"{url}/?data=paper-tree&method={method}&step=2")
        expect(page.locator(".timing .cursor")).to_be_visible()
        harness.settle(page)
        assert sent
        sent.clear()
        assert cursor_x(page, 0) == pytest.approx(point(page, 0, 2)[0], abs=1)
        button(page, "Step forward").click()
        assert cursor_x(page, 0) == pytest.approx(point(page, 0, 3)[0], abs=1)
        for step in (1, 5, 0):
            page.mouse.click(*point(page, 0, step))
            at_step(page, step)
            assert cursor_x(page, 0) == pytest.approx(point(page, 0, step)[0], abs=1)
        assert sent == []


def test_each_of_two_searches_has_its_cursor(visit):
    page = with_chart(visit, "/compare?data=paper-tree&versus=mc-best:12&method=greedy")
    page.mouse.click(*point(page, 0, 9))
    at_step(page, 9)
    assert cursor_x(page, 0) == pytest.approx(point(page, 0, 9)[0], abs=1)
    assert cursor_x(page, 1) == pytest.approx(point(page, 1, 4)[0], abs=1)  # greedy has ended


def test_a_click_finds_a_step_between_the_points_of_a_thinned_chart(visit):
    page = with_chart(visit, "/?data=paper-tree&method=mc-best:1000")
    line = page.locator(CHART).evaluate("chart => chart.data[0]")
    assert len(line["x"]) <= 300
    assert line["y"] == [3 * step for step in line["customdata"]]
    box = page.locator(f"{CHART} .js-line").bounding_box()
    x = round(box["x"] + 0.6 * box["width"])
    page.mouse.click(x, box["y"] + 10)
    step = int(re.search(r"\d+", slider(page).get_attribute("aria-valuetext"))[0])
    assert cursor_x(page, 0) == pytest.approx(x, abs=2)
    earlier = max(
        n for n, ms in zip(line["customdata"], line["x"], strict=True) if ms < 0.59 * line["x"][-1]
    )
    assert earlier <= step < 1000


def test_another_search_gets_its_own_chart(visit):
    page = with_chart(visit, "/?data=paper-tree")
    harness.choose(page, "Method", "Monte Carlo mode")
    on_screen(page, "mc-mode")
    expect(page.locator(".timing .cursor")).to_be_visible()
    last_step = page.locator(CHART).evaluate("chart => chart.data[0].customdata.at(-1)")
    at_step(page, last_step)


def test_the_chart_hides_under_predict_and_in_presenter_mode(visit):
    page = with_chart(visit, "/compare?data=paper-tree")
    chart = page.locator(CHART)
    target = point(page, 0, 4)
    button(page, "Predict").click()
    expect(chart).to_be_hidden()
    page.mouse.click(*target)
    at_step(page, 1)
    button(page, "Predict").click()
    expect(chart).to_be_visible()
    button(page, "Present").click()
    expect(page.locator(".timing")).to_be_hidden()
    expect(chart).to_be_hidden()


def test_the_first_screen_names_the_parts_below_and_leads_to_them(visit):
    page = visit("/lab?data=xor")
    below = page.locator(".link.below")
    expect(below).to_contain_text("Estimate against truth · Beside other heuristics")
    expect(chosen_part(page)).not_to_be_in_viewport()
    below.click()
    expect(chosen_part(page)).to_be_in_viewport()


def test_the_link_keeps_the_part(visit):
    page = visit("/?data=paper-tree&step=2")
    player = page.locator(".pane").element_handle()
    entries = page.evaluate("history.length")
    harness.show_part(page, "More than the best leaf")
    expect(page).to_have_url(re.compile(r"data=paper-tree&step=2&part=more$"))
    assert player.evaluate("pane => pane.isConnected"), "The search was drawn again."
    assert page.evaluate("history.length") == entries

    harness.choose(page, "Method", "Greedy")
    on_screen(page, "method='greedy'")
    expect(page).to_have_url(re.compile("part=more"))
    harness.show_part(page, "All methods")
    expect(page).to_have_url(re.compile("part=methods"))
    page.go_back()
    expect(chosen_part(page)).to_have_text("More than the best leaf")
    at_step(page, 2)
    page.go_forward()
    expect(chosen_part(page)).to_have_text("All methods")
    page.reload()
    expect(chosen_part(page)).to_have_text("All methods")
    harness.show_part(page, "Why, and why not")
    expect(page).not_to_have_url(re.compile("part="))

    harness.show_part(page, "All methods")
    harness.go_to(page, "Compare")
    expect(chosen_part(page)).to_have_text("Looking further ahead")
    expect(page).not_to_have_url(re.compile("part="))
    page.go_back()
    expect(chosen_part(page)).to_have_text("All methods")


@pytest.mark.parametrize("link", ["/", "/compare?data=rain", "/lab"])
def test_a_phone_shows_the_tree_its_sentence_and_play_first(visit, link):
    page = visit(link, size=(390, 844))
    toolbar = page.locator(".st-key-toolbar")
    for width, height in [(390, 844), (360, 640)]:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(300)
        parts = [page.locator(".stage").first, page.locator(".sentence").first]
        bottom = 0
        for part in [*parts, button(page, "Play"), toolbar]:
            expect(part).to_be_in_viewport(ratio=0.99)
            box = part.bounding_box()
            assert box["y"] >= bottom - 1
            bottom = box["y"] + box["height"]
        assert parts[0].bounding_box()["height"] > height / 3
    harness.choose(page, "Data set", "xor")
    on_screen(page, "xor")
    button(page, "Settings").click()
    expect(page.get_by_role("combobox", name="Base model")).to_be_in_viewport()
