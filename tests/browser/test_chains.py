"""A walk through the Chains page."""

from playwright.sync_api import expect

from benchmarks import harness


def test_the_page_is_walked_and_its_structure_is_searched(visit):
    page = visit("/?data=xor")
    page.get_by_role("link", name="Chains").click()
    expect(page.locator(".js-plotly-plot .hm")).to_have_count(2)
    harness.settle(page)
    harness.choose(page, "Structure", "Binary relevance")
    drawing = page.get_by_test_id("stGraphVizChart")
    expect(drawing.locator(".edge")).to_have_count(0)
    expect(drawing.locator(".node")).to_have_count(3)
    for part, text in {
        "Models": "Network, Gibbs sampling",
        "Order": "under two orders",
        "Structure": "the random ones",
        "Gibbs": "Sweeps after burn-in",
        "XOR": "83.3",
    }.items():
        page.get_by_role("radio", name=part).click()
        expect(page.get_by_text(text)).to_be_visible(timeout=90_000)
    page.get_by_role("link", name="Explore", exact=True).click()
    expect(page.locator(".player[data-scene*=\"structure='none'\"]")).to_be_visible()
    expect(page.get_by_text("The most probable label sets")).to_be_attached()
