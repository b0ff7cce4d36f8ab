"""A walk through the Chains page."""

from playwright.sync_api import expect

from benchmarks import harness


def test_the_page_is_walked_and_its_structure_is_searched(visit):
    page = visit("/?data=xor", charts=True)
    harness.go_to(page, "Chains")
    expect(page.get_by_role("heading", name="Guess each label on its own")).to_be_visible()
    page.get_by_role("radio", name="Dependence").click()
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
    harness.show_part(page, "More than the best leaf")
    expect(page.get_by_text("The most probable label sets")).to_be_attached()


def test_a_worked_tree_gives_way_to_the_digits_and_back_returns_to_it(visit):
    page = visit("/?data=greedy-trap", size=(1366, 650), charts=True)
    harness.go_to(page, "Chains")
    non_digits = page.locator(".answers").first.locator("tr", has_text="Binary relevance")
    expect(non_digits.locator(".unseen svg").last).to_be_in_viewport(ratio=1, timeout=60_000)
    assert "data=digit-segments" in page.url
    harness.settle(page)
    while "/chains" in page.url:
        before = page.evaluate("navigation.currentEntry.index")
        page.go_back()
        page.wait_for_timeout(500)
        harness.settle(page)
        assert page.evaluate("navigation.currentEntry.index") < before
    expect(page.locator('.player[data-scene*="greedy-trap"]')).to_be_visible()
