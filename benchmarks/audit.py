"""How long a full audit of a yeast row takes, beside an exhaustive search of the same tree."""

import statistics
from collections.abc import Callable
from functools import partial
from time import perf_counter

from core import Tree, audit, h_nl, search
from core.inference import AnyHeuristic
from core.searching.prefixes import Prefix
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources

ROWS = 5


def a_function(tree: Tree, prefix: Prefix) -> float:
    return 0.9 * h_nl(tree, prefix, 2)


def main() -> None:
    problem = DataSource("yeast").open(Resources())

    def seconds(work: Callable[[Tree], object]) -> float:
        times = []
        for row in problem.held_out[:ROWS]:
            start = perf_counter()
            work(problem.tree(row))
            times.append(perf_counter() - start)
        return statistics.median(times)

    exhaustive = seconds(partial(search, method="exhaustive"))
    print(f"exhaustive search of 32,767 nodes: {exhaustive:.2f} s")
    heuristics: list[AnyHeuristic] = ["h_nl(2)", "h_l(all)", "greedy", a_function]
    for heuristic in heuristics:
        took = seconds(partial(audit, heuristic=heuristic))
        name = getattr(heuristic, "__name__", heuristic)
        print(
            f"audit of {name}: {took:.2f} s, {took / exhaustive:.1f} times that (target: about 1 s)"
        )


if __name__ == "__main__":
    main()
