"""From a study's point to its search, and a run that is cancelled."""

from playwright.sync_api import expect

from tests.browser.parts import button


def test_a_rows_point_opens_that_very_search_and_a_run_can_be_cancelled(visit):
    page = visit("/", charts=True)
    page.get_by_role("link", name="Experiments").click()
    page.get_by_text("Row by row").click()
    points = page.locator(".js-plotly-plot .scatterlayer .trace").first.locator(".point")
    points.first.wait_for()
    point = max(points.all(), key=lambda point: point.bounding_box()["x"])
    point.hover(force=True)
    row, nodes = page.locator(".hovertext").text_content().removeprefix("row ").split(": ")
    point.click(force=True)
    expect(page.get_by_role("combobox", name="Row", exact=True)).to_have_value(row)
    expect(page.locator(".pane h2")).to_have_text("Uniform-cost")
    expect(page.locator('[data-count="node"] b')).to_have_text(nodes)

    page.get_by_role("link", name="Experiments").click()
    page.get_by_text("Run a study").click()
    button(page, "Run").click()
    expect(page.get_by_test_id("stProgress")).to_contain_text("s left", timeout=120_000)
    button(page, "Cancel").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("not finished")
