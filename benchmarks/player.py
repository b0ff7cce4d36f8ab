"""Whether a step costs the same in a large tree as in a small one, and how fast a row appears."""

import statistics

from playwright.sync_api import Browser

from benchmarks.harness import chromium, running_app, settle, visit
from core import load_dataset
from core.sources.kinds.data_set import DataSource

SMALL = "/?method=exhaustive"
LARGE = "/?data=digit-pixels&noise=0.15&method=uniform-cost"
STEPS = 1000  # enough to outlast a busy few seconds of the machine
ROWS = 15

# From the click until the frame after it is painted, so the browser's own drawing counts too.
_TIME_STEPS = """async (root, count) => {
  const slider = root.querySelector('[aria-label="Step"]');
  const forward = root.querySelector('[aria-label="Step forward"]');
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const [frames, scripts] = [[], []];
  while (frames.length < count) {
    slider.value = Math.max(0, slider.max - count - 1);
    slider.dispatchEvent(new Event("input"));
    await painted();
    while (frames.length < count && Number(slider.value) < Number(slider.max)) {
      const start = performance.now();
      forward.click();
      scripts.push(performance.now() - start);
      await painted();
      frames.push(performance.now() - start);
    }
  }
  return [frames, scripts];
}"""

# From the key that picks the row until its tree is painted.
_WATCH = """(root) => { window.shown = new Promise((done) => {
  let start;
  document.addEventListener("keydown", () => (start = performance.now()), true);
  const painted = () => setTimeout(() => done(performance.now() - start));
  new MutationObserver(() => requestAnimationFrame(painted))
    .observe(root, { attributeFilter: ["data-scene"] });
}); }"""


def step_times(browser: Browser, url: str) -> tuple[int, float, float]:
    """The nodes in the scene, and the median milliseconds of a step and of its script alone."""
    page = visit(browser, url)
    page.wait_for_timeout(1000)  # for the charts to be drawn
    player = page.locator(".player")
    frames, scripts = player.evaluate(_TIME_STEPS, STEPS)
    nodes = int(player.get_attribute("data-nodes") or 0)
    page.close()
    return nodes, statistics.median(frames), statistics.median(scripts)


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
        small, large = (step_times(browser, url + link) for link in (SMALL, LARGE))
        for nodes, frame, script in (small, large):
            print(f"step, {nodes:>5,} nodes: {frame:5.1f} ms to the screen, {script:.1f} in script")
        print(f"large over small: {large[1] / small[1]:.2f} (target: 2 or less)")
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
