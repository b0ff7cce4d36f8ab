"""What holding a heuristic against its reads costs, and what it catches, on deep trees.

The paper's data sets are looked for in the folder PCC_DATA_DIR. Those not found are left out.
"""

import statistics
from collections.abc import Callable
from time import process_time

from core import AStar, Tree, audit, search
from core.catalogue import Catalogue
from core.errors import InputError
from core.inference import AnyHeuristic
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree
from core.sources.kinds.data_set import DataSource
from core.sources.resources import Resources

ROWS = 10
REPEATS = 3


def best_of_two_levels(tree: Tree, prefix: Prefix, d: int = 2) -> float:
    """h_nl^2, as a user would write it."""
    if d == 0 or len(prefix) == tree.depth:
        return 1.0
    edges = enumerate(tree.probabilities(prefix))
    return max(edge * best_of_two_levels(tree, (*prefix, value), d - 1) for value, edge in edges)


def likelier_edge_for_three_levels(tree: Tree, prefix: Prefix) -> float:
    product = 1.0
    for _ in range(min(3, tree.depth - len(prefix))):
        edges = tree.probabilities(prefix)
        product *= max(edges)
        prefix = (*prefix, edges.index(max(edges)))
    return product


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def certifying(name: str, trees: list[BaseTree], heuristic: AnyHeuristic) -> None:
    """The time of a certificate includes its search. The two take turns."""
    method = AStar(Catalogue().heuristic(heuristic))
    ratios = []
    for _ in range(REPEATS):
        searching = seconds(lambda: [search(tree, method) for tree in trees])
        both = seconds(lambda: [audit(tree, heuristic, reads_only=True) for tree in trees])
        ratios.append(both / searching)
    certified = sum(audit(tree, heuristic, reads_only=True).certified for tree in trees)
    print(
        f"{name}, {method.heuristic.title}: {certified} of {len(trees)} answers certified, in "
        f"{statistics.median(ratios):.1f} times the search's {searching / len(trees):.3f} s "
        "(target: 3 times)"
    )


def catching(name: str, trees: list[BaseTree]) -> None:
    for reads_only in (False, True):
        start = process_time()
        reports = [
            audit(tree, likelier_edge_for_three_levels, reads_only=reads_only) for tree in trees
        ]
        took = (process_time() - start) / len(trees)
        violated = sum(bool(report.violations) for report in reports)
        unjustified = sum(bool(report.unjustified) for report in reports)
        print(
            f"{name}, the likelier edge for three levels, {reads_only=}: h < h* in {violated} of "
            f"{len(trees)} rows and h < J in {unjustified}, at {took:.3f} s a row"
        )


def main() -> None:
    for name in ("enron", "bibtex", "corel5k"):
        try:
            problem = DataSource(name).open(Resources())
        except InputError:
            print(f"{name} is left out: it is not in PCC_DATA_DIR")
            continue
        trees = [problem.tree(row) for row in problem.held_out[:ROWS]]
        heuristics: list[AnyHeuristic] = [best_of_two_levels, "h_nl(2)", "h_flip(2)"]
        for heuristic in heuristics:
            certifying(name, trees, heuristic)
        if name != "corel5k":  # its whole audit takes a quarter of a minute a row
            catching(name, trees)


if __name__ == "__main__":
    main()
