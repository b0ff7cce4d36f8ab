"""From a large search to its one-file player, and what a step costs in that."""

import resource
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.bare_search import ROUNDS, VISITS, CheapTree, bare_loop, seconds
from benchmarks.harness import chromium, visit_file
from explorer import show

MOVES = 200

# From the click until the frame after it is painted, so the browser's own drawing counts too.
_TIME_MOVES = """async (root, [count, jumps]) => {
  const slider = root.querySelector('[aria-label="Step"]');
  const forward = root.querySelector('[aria-label="Step forward"]');
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const seek = (position) => {
    slider.value = position;
    slider.dispatchEvent(new Event("input"));
  };
  const [frames, scripts] = [[], []];
  while (frames.length < count) {
    if (!jumps && slider.value === slider.max) seek(Math.max(0, slider.max - count));
    await painted();
    const start = performance.now();
    if (jumps) seek(Math.floor(((frames.length * 0.618) % 1) * slider.max));
    else forward.click();
    scripts.push(performance.now() - start);
    await painted();
    frames.push(performance.now() - start);
  }
  return [frames, scripts];
}"""


def save_player(visits: int, path: Path) -> None:
    show(CheapTree(), "uniform-cost", max_nodes=visits).save(path)


def saving_cost(visits: int, path: Path) -> tuple[float, float]:
    """The seconds, and the megabytes of the whole process. Only a fresh one shows those."""
    taken = seconds(lambda: save_player(visits, path))
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def growth(small: Path, large: Path) -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        small_time, small_memory = fresh.submit(saving_cost, VISITS, small).result()
        large_time, large_memory = fresh.submit(saving_cost, 10 * VISITS, large).result()
    print(
        f"{10 * VISITS:,} visits against {VISITS:,}: {large_time:.1f} s, "
        f"{large_time / small_time:.1f} times; {large_memory:,.0f} MB of memory, "
        f"{large_memory / small_memory:.1f} times; a file of {large.stat().st_size / 1e6:.1f} MB "
        "(targets: 12 times, and 2,000 MB)"
    )


def against_the_bare_loop(path: Path) -> None:
    works = lambda: bare_loop(CheapTree(), VISITS), lambda: save_player(VISITS, path)
    rounds = [[seconds(work) for work in works] for _ in range(ROUNDS)]
    bare, saving = map(min, zip(*rounds, strict=True))
    growth = seconds(lambda: bare_loop(CheapTree(), 10 * VISITS)) / bare
    print(f"the bare loop itself, {10 * VISITS:,} visits against {VISITS:,}: {growth:.1f} times")
    print(
        f"from a search of {VISITS:,} visits to its player: {saving:.2f} s, {saving / bare:.1f} "
        f"times the bare loop, in {path.stat().st_size / 1e6:.1f} MB (targets: 15, and 15 MB)"
    )


def move_time(browser: Browser, path: Path, *, on_map: bool, jumps: bool) -> tuple[float, float]:
    """The median milliseconds until a move is on screen, and those of its script alone."""
    page = visit_file(browser, path)
    if page.locator(".map").count() != on_map:
        page.keyboard.press("m")
    frames, scripts = page.locator(".player").evaluate(_TIME_MOVES, [MOVES, jumps])
    page.close()
    return statistics.median(frames), statistics.median(scripts)


def moves(folder: Path, large: Path) -> None:
    small, largest_laid_out = folder / "15.html", folder / "3000.html"
    show(CheapTree(3), "exhaustive").save(small)
    save_player(1_500, largest_laid_out)
    cases = {
        "a step at 15 nodes": (small, False, False),
        "a step in a tree of 3,000 nodes": (largest_laid_out, False, False),
        "a step at a million, on the map": (large, True, False),
        "a jump at a million, on the map": (large, True, True),
        "a step at a million, in the tree": (large, False, False),
        "a jump at a million, in the tree": (large, False, True),
    }
    least = None
    with chromium() as browser:
        for name, (path, on_map, jumps) in cases.items():
            frame, script = move_time(browser, path, on_map=on_map, jumps=jumps)
            least = least or frame
            print(
                f"{name}: {frame:.1f} ms, {script:.1f} in script, {frame / least:.2f} (target: 2)"
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        growth(folder / "100k.html", folder / "million.html")
        against_the_bare_loop(folder / "100k.html")  # a child starts from its parent's memory
        moves(folder, folder / "million.html")


if __name__ == "__main__":
    main()
