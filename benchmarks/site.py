"""How long the site takes to publish, how large it is, and how soon a student sees an audit."""

import gzip
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness import PYODIDE, chromium, served

REPEATS = 3


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site, start = Path(scratch) / "site", time.perf_counter()
        command = [sys.executable, "-m", "explorer.cli.main", "publish", "--out", str(site)]
        subprocess.run([*command, "--pyodide", str(PYODIDE)], check=True, stdout=subprocess.DEVNULL)
        print(f"publish: {time.perf_counter() - start:.1f} s")
        files = [path for path in site.rglob("*") if path.is_file()]
        for title, python in (("the site", False), ("Pyodide", True)):
            own = [p.read_bytes() for p in files if p.parent.name.startswith("pyodide") == python]
            sizes = sum(map(len, own)) / 1e6, sum(len(gzip.compress(it)) for it in own) / 1e6
            print("{}: {:.1f} MB, {:.1f} MB compressed".format(title, *sizes))
        with served(site) as url, chromium() as browser:
            runs = [_visit(browser.new_page(), url) for _ in range(REPEATS)]
        for title in runs[0]:
            print(f"{title}: {statistics.median(run[title] for run in runs):.2f} s")


def _visit(page: Page, url: str) -> dict[str, float]:
    times, start = {}, time.perf_counter()

    def reached(title: str, selector: str) -> None:
        nonlocal start
        page.wait_for_function("it => document.querySelector(it)", arg=selector)
        times[title], start = time.perf_counter() - start, time.perf_counter()

    with page:
        page.goto(f"{url}lesson-tree.html")
        reached("a lesson opens", ".tree .node")
        page.goto(f"{url}playground.html")
        for title in ("from opening the playground to the first audit", "the next audit"):
            page.get_by_role("button", name="Audit", exact=True).click()
            reached(title, ".findings p")
    return times


if __name__ == "__main__":
    main()
