"""How long a visitor waits for fits: at a second launch, on the Chains page, and with threads."""

import os
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from playwright.sync_api import Browser, Page
from threadpoolctl import threadpool_limits

from benchmarks.harness import chromium, owners_page, running_app, settle
from core import load_dataset
from core.data.places import FOLDER_VARIABLE, data_files
from core.fitting.fit_cache import FitCache
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources

LARGE = "corel5k"
TREE, DIGITS = ".tree .node", ".answers svg"
ROUNDS = 2
PATIENCE_MS = 180_000
# Each part, and the words that it ends with.
PARTS = {"Models": "F1 is by row", "Order": "With perfect links", "Structure": "the random ones"}
FITS = [
    ("xor", "logistic"),
    ("digit-segments", "logistic"),
    ("yeast", "logistic"),
    ("digit-segments", "svm"),
    ("yeast", "forest"),
]


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def new_page(browser: Browser, url: str) -> Page:
    page = owners_page(browser, url, viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE_MS)
    return page


def shown(browser: Browser, url: str, selector: str) -> float:
    """Seconds from a new visitor's request until that is on screen."""
    with new_page(browser, url) as page:
        start = perf_counter()
        page.goto(url)
        page.wait_for_selector(selector)
        taken = perf_counter() - start
        settle(page)
    return taken


def launches(browser: Browser) -> None:
    def launch(data: str, cache: str) -> float:
        start = perf_counter()
        with running_app(cache=cache) as url:
            return perf_counter() - start + shown(browser, f"{url}/?data={data}", TREE)

    with TemporaryDirectory() as cache:
        # The first of all also reads the libraries from the disk.
        _, first, second, bare = (launch(d, cache) for d in ("paper-tree", LARGE, LARGE, "xor"))
    print(
        f"{LARGE}, from the command to its tree: {first:.1f} s, then {second:.1f} s; "
        f"ratio {second / first:.2f} (target: 0.1). With xor it takes {bare:.1f} s."
    )
    with TemporaryDirectory() as cache:
        resources = Resources(fits=FitCache(Path(cache)))
        fit = partial(DataSource(LARGE).fit, load_dataset(LARGE), resources)
        first, second = seconds(fit), seconds(fit)
    print(
        f"{LARGE}, the chain alone: {first:.2f} s, then {second:.2f} s; ratio {second / first:.3f}"
    )


def openings(browser: Browser) -> None:
    """Each launch has an empty cache, and the pages take turns."""
    pages = {"/chains": DIGITS, "/": TREE}
    times: dict[str, list[list[float]]] = {path: [] for path in pages}
    for path in [*pages] * ROUNDS:
        with running_app() as url:
            times[path].append([shown(browser, url + path, pages[path]) for _ in range(2)])
    medians = (np.median(times[path], axis=0) for path in pages)
    for visitor, chains, explore in zip(("first", "next"), *medians, strict=True):
        print(
            f"opening, for the {visitor} visitor: Chains {chains:.2f} s, Explore {explore:.2f} s; "
            f"ratio {chains / explore:.2f} (target: 1)"
        )


def parts(browser: Browser) -> None:
    def ask(page: Page, part: str) -> None:
        page.get_by_role("radio", name=part).click()
        page.get_by_text(PARTS[part]).wait_for()
        settle(page)

    times: dict[str, list[float]] = {part: [] for part in PARTS}
    with TemporaryDirectory() as cache:
        for rounds in (2, 1):
            with running_app(cache=cache) as url, new_page(browser, url) as page:
                page.goto(f"{url}/chains?data=yeast")
                page.wait_for_selector("table.figures")
                settle(page)
                for part in [*PARTS] * rounds:
                    times[part].append(seconds(partial(ask, page, part)))
    for part, (first, again, restarted) in times.items():
        print(
            f"{part} on yeast: {first:.1f} s; again {again:.2f} s ({again / first:.2f}); "
            f"after a restart {restarted:.2f} s ({restarted / first:.2f})"
        )


def threads(name: str, base: str) -> None:
    """The two ways take turns for at least two seconds."""
    data, start = load_dataset(name), perf_counter()
    times: dict[int | None, list[float]] = {1: [], None: []}
    found = {}
    while perf_counter() - start < 2:
        for limit, taken in times.items():
            with threadpool_limits(limit):
                begun = perf_counter()
                problem = DataSource(name, base=base).fit(data, Resources())
                taken.append(perf_counter() - begun)
            with threadpool_limits(1):
                found[limit] = problem.chain.label_set_proba(data.X[:20], data.Y[:20])
    serial, parallel = map(statistics.median, times.values())
    print(
        f"{base} on {name}: in turn {serial:.3f} s, in threads {parallel:.3f} s; ratio "
        f"{parallel / serial:.2f}; largest difference {abs(found[1] - found[None]).max():g}"
    )


def main() -> None:
    has_large = LARGE in data_files(os.environ.get(FOLDER_VARIABLE))
    with chromium() as browser:
        if has_large:
            launches(browser)
        else:
            print(f"{LARGE} is left out: it is not in {FOLDER_VARIABLE}.")
        openings(browser)
        parts(browser)
    for name, base in FITS + [(LARGE, "logistic")] * has_large:
        threads(name, base)


if __name__ == "__main__":
    main()
