"""What a search and its recording cost, over uniform-cost search in a bare loop of `heapq`."""

import gc
import heapq
import math
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from core import record, search
from core.catalogue import Catalogue
from core.searching.budget import Budget
from core.searching.own_trees import adapt
from core.searching.prefixes import Prefix
from core.searching.trace import Trace, record_search

VISITS = 100_000
ROUNDS = 5
EXPLAINED = 2000


class CheapTree:
    """Binary levels whose edges cost next to nothing, written as a user would write a tree.

    Each level leans its own way, so no two nodes tie. None leans far, so on 24 levels uniform-cost
    search visits more than a million nodes before it reaches a leaf.
    """

    def __init__(self, depth: int = 24) -> None:
        self.depth = depth
        ones = [0.5 + 0.08 * math.sin(level + 1) for level in range(self.depth)]
        self.edges = [(1 - one, one) for one in ones]

    def probabilities(self, prefix: Prefix) -> tuple[float, float]:
        return self.edges[len(prefix)]


def bare_loop(tree: CheapTree, visits: int) -> Prefix:
    """Uniform-cost search, which ends at a leaf or after so many visits. Gives the last node."""
    queue: list[tuple[float, Prefix]] = [(0.0, ())]
    for _ in range(visits):
        cost, prefix = heapq.heappop(queue)
        if len(prefix) == tree.depth:
            break
        for value, edge in enumerate(tree.probabilities(prefix)):
            heapq.heappush(queue, (cost - math.log(edge), (*prefix, value)))
    return prefix


def seconds(work: Callable[[], object]) -> float:
    """Processor time. It includes a last pass of the garbage collector, which a search puts off."""
    gc.collect()
    start = time.process_time()
    kept = work()
    gc.collect()
    del kept
    return time.process_time() - start


def against_the_bare_loop() -> None:
    tree = CheapTree()
    works: dict[str, Callable[[], object]] = {
        "the bare loop": lambda: bare_loop(tree, VISITS),
        "search": lambda: search(tree, "uniform-cost", max_nodes=VISITS),
        "record": lambda: record(tree, "uniform-cost", max_nodes=VISITS),
    }
    rounds = [[seconds(work) for work in works.values()] for _ in range(ROUNDS)]
    best = list(map(min, zip(*rounds, strict=True)))
    for name, taken in zip(works, best, strict=True):
        print(
            f"{name}, {VISITS:,} visits: {taken:.2f} s, {taken / best[0]:.1f} times the bare loop"
        )


def recording_cost(method: str, depth: int, visits: int) -> tuple[float, float]:
    """The seconds and the megabytes of a recording. Only a fresh process shows its memory."""
    tree = adapt(CheapTree(depth))
    chosen = Catalogue().method(method)
    budget = Budget(visits, 10 * visits)

    def recording() -> Trace:
        trace = record_search(tree, chosen, budget, explained=EXPLAINED)
        assert trace.result.nodes >= visits, "the search ended early"
        return trace

    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    taken = seconds(recording)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return taken, (peak - before) / 1024


def growth(method: str, depth: int) -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        small_time, small_memory = fresh.submit(recording_cost, method, depth, VISITS).result()
        large_time, large_memory = fresh.submit(recording_cost, method, depth, 10 * VISITS).result()
    print(
        f"recording {method} on {depth} levels, {10 * VISITS:,} visits against {VISITS:,}: "
        f"{large_time:.1f} s, {large_time / small_time:.1f} times; "
        f"{large_memory:,.0f} MB, {large_memory / small_memory:.1f} times"
    )


def main() -> None:
    growth("uniform-cost", 24)
    growth("astar:h_nl:3", 30)  # on 24 levels it needs fewer than a million visits
    against_the_bare_loop()  # last, as a child process starts from its parent's peak of memory


if __name__ == "__main__":
    main()
