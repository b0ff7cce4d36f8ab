"""The waits for the first tree and for another row, over those for a bare Streamlit page."""

import compileall
import statistics
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Browser, Page

from benchmarks.harness import chromium, owners_address, running_app, settle, visit
from core import load_dataset
from core.sources.kinds.data_set import DataSource

HERE = Path(__file__).parent
LAUNCHES = 5
PICKS = 15
WINDOW = 1366, 768
TREE, PICKED = ".tree .node", "[data-picked]"
COMMAND = sys.executable, "-m", "explorer.cli.main"
HEAVY = {"sklearn", "pandas"}

# The page times itself, from the next click to the frame in which the element's attribute changes.
_STOPWATCH = """(element, attribute) => {
  const before = element.getAttribute(attribute);
  const [root, selector] = [element.getRootNode(), `[${attribute}]`];
  window.taken = new Promise((resolve) => {
    addEventListener("pointerup", (click) => {
      const look = () => {
        const now = root.querySelector(selector)?.getAttribute(attribute) ?? before;
        if (now === before) requestAnimationFrame(look);
        else setTimeout(() => resolve(performance.now() - click.timeStamp)); // once it is painted
      };
      look();
    }, { once: true, capture: true });
  });
}"""


def bare_app() -> AbstractContextManager[str]:
    command = [sys.executable, "-m", "streamlit", "run", str(HERE / "bare_page.py")]
    # These are set as in our app.
    command += ["--server.address=localhost", "--server.fileWatcherType=none"]
    command += ["--browser.gatherUsageStats=false"]
    return running_app(command, "--server.port")


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": WINDOW[0], "height": WINDOW[1]})
    page.set_default_timeout(120_000)
    return page


def launch(browser: Browser, app: AbstractContextManager[str], selector: str) -> float:
    """Seconds from the command until that is on screen. No cache holds anything yet."""
    with new_page(browser) as page:
        start = perf_counter()
        with app as url:
            page.goto(owners_address(url) or url, wait_until="commit")
            page.locator(selector).first.evaluate("() => new Promise(requestAnimationFrame)")
            return perf_counter() - start


def first_tree(browser: Browser) -> None:
    rounds = [
        (launch(browser, running_app(), TREE), launch(browser, bare_app(), PICKED))
        for _ in range(LAUNCHES)
    ]
    ours, bare = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"from the command to the first tree: {ours:.2f} s, to a bare page {bare:.2f} s; "
        f"ratio {ours / bare:.2f} (target: 1.5)"
    )


def pick(page: Page, row: int, attribute: str) -> float:
    """Milliseconds from a click on the row until the element with that attribute has changed."""
    box = page.get_by_role("combobox", name="Row", exact=True)
    box.click()
    box.fill(str(row))
    option = page.get_by_role("option", name=str(row), exact=True)
    option.hover()
    page.locator(f"[{attribute}]").first.evaluate(_STOPWATCH, attribute)
    option.click()
    taken = float(page.evaluate("window.taken"))
    settle(page)
    page.wait_for_timeout(500)  # for the charts, so that they slow down no other pick
    return taken


def another_row(browser: Browser) -> None:
    """No row is picked twice, so each is searched and drawn anew."""
    rows = DataSource("yeast").held_out_rows(load_dataset("yeast"))[1 : PICKS + 1]
    with running_app() as url, bare_app() as bare_url, new_page(browser) as bare_page:
        bare_page.goto(bare_url)
        with visit(browser, f"{url}/?data=yeast", WINDOW) as page:
            rounds = [
                (pick(page, row, "data-scene"), pick(bare_page, row, "data-picked")) for row in rows
            ]
    ours, bare = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"another row of yeast: {ours:.0f} ms, a bare page's rerun {bare:.0f} ms; "
        f"ratio {ours / bare:.2f} (target: 2)"
    )


def worked_tree() -> None:
    def run(*words: str) -> tuple[float, set[str]]:
        """The seconds that Python takes with these arguments, and the heavy libraries it loads."""
        start = perf_counter()
        done = subprocess.run(
            [sys.executable, "-X", "importtime", *words], capture_output=True, text=True, check=True
        )
        return perf_counter() - start, HEAVY.intersection(done.stderr.split())

    libraries, _ = run("-c", "import pandas, sklearn.linear_model")
    for command in ("search paper-tree", "audit paper-tree --heuristic h_nl:2"):
        taken, loaded = run(*COMMAND[1:], *command.split())
        print(
            f"{command}: {taken:.2f} s, importing scikit-learn and pandas {libraries:.2f} s; "
            f"ratio {taken / libraries:.2f}. It loads {' and '.join(sorted(loaded)) or 'neither'}."
        )


def main() -> None:
    for package in ("core", "explorer"):  # as an install does, and has done for Streamlit
        compileall.compile_dir(HERE.parent / package, quiet=1)
    worked_tree()
    with chromium() as browser:
        first_tree(browser)
        another_row(browser)


if __name__ == "__main__":
    main()
