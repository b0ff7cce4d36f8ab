"""How fast another row appears, and an edited one."""

import statistics

from playwright.sync_api import Browser

from benchmarks.harness import chromium, running_app, settle, visit
from core import load_dataset
from core.sources.kinds.data_set import DataSource

ROWS = 15

# From the key that picks the row until its tree is painted.
_WATCH = """(root) => { window.shown = new Promise((done) => {
  let start;
  document.addEventListener("keydown", () => (start = performance.now()), true);
  const painted = () => setTimeout(() => done(performance.now() - start));
  new MutationObserver(() => requestAnimationFrame(painted))
    .observe(root, { attributeFilter: ["data-scene"] });
}); }"""


def row_times(browser: Browser, url: str) -> list[float]:
    """Milliseconds from picking a row that was never shown to seeing it."""
    page, times = visit(browser, f"{url}/?data=yeast"), []
    box = page.get_by_role("combobox", name="Row", exact=True)
    for row in DataSource("yeast").held_out_rows(load_dataset("yeast"))[-ROWS:]:
        page.wait_for_timeout(1000)
        settle(page)
        box.click()
        box.fill(str(row))
        page.get_by_role("option", name=str(row), exact=True).wait_for()
        page.locator(".player").evaluate(_WATCH)
        box.press("Enter")
        times.append(page.evaluate("window.shown"))
    page.close()
    return times


def edit_times(browser: Browser, url: str) -> list[float]:
    """The same, from entering a new value for one of a row's features."""
    page, times = visit(browser, f"{url}/?data=yeast"), []
    box = page.locator(".row [type=number]").first
    for change in range(ROWS):
        page.wait_for_timeout(1000)
        settle(page)
        box.fill(f"{change / 100}")
        page.locator(".player").evaluate(_WATCH)
        box.press("Enter")
        times.append(page.evaluate("window.shown"))
    page.close()
    return times


def main() -> None:
    with running_app() as url, chromium() as browser:
        times = row_times(browser, url)
        print(
            f"another yeast row: median {statistics.median(times):.0f} ms, "
            f"slowest of {ROWS} {max(times):.0f} ms (target: under 500)"
        )
        edited = statistics.median(edit_times(browser, url))
        share = edited / statistics.median(times)
        print(f"an edited row: median {edited:.0f} ms, {share:.2f} of that (target: 1 or less)")


if __name__ == "__main__":
    main()
