"""What a search and its recording cost, over uniform-cost search in a bare loop of `heapq`."""

import gc
import heapq
import math
import time
from collections.abc import Callable

from core import record, search
from core.searching.prefixes import Prefix

VISITS = 100_000
ROUNDS = 5


class CheapTree:
    """24 binary levels whose edges cost next to nothing, written as a user would write a tree.

    Each level leans its own way, so no two nodes tie. None leans far, so uniform-cost search visits
    more than a million nodes before it reaches a leaf.
    """

    depth = 24

    def __init__(self) -> None:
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
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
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


if __name__ == "__main__":
    main()
