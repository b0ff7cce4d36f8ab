"""How long a full audit of a yeast row takes, beside an exhaustive search and beside a proof."""

import statistics
from collections.abc import Callable
from functools import partial
from time import perf_counter

from benchmarks.mutants import SOUND, function_of
from core import Tree, audit, h_nl, prove, search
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

    prove("1", depth=1)  # loads the solver
    for name, source in SOUND.items():
        function = function_of(source)
        audited = seconds(partial(audit, heuristic=function))
        start = perf_counter()
        status = prove(function).status
        took = perf_counter() - start
        target = " (target: at most 5)" if name.startswith("h_nl^2") else ""
        print(
            f"{name}, in plain Python: {status} in {took:.2f} s, {took / audited:.1f} times "
            f"its audit{target}"
        )


if __name__ == "__main__":
    main()
