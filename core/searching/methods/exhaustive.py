"""Exhaustive search: every node, level by level."""

from core.errors import UnaffordableError, amount
from core.searching.budget import Budget
from core.searching.events import Result
from core.searching.kinds import MethodKind
from core.searching.method import Method
from core.searching.nodes import best_first
from core.searching.prefetching import prefetch
from core.searching.run import Run
from core.searching.tree import BaseTree


class Exhaustive(Method):
    name = "exhaustive"
    title = "Exhaustive"
    exact = True
    why = "it is next in line"
    pseudocode = (
        ("level ← {root}", "start"),
        "for each level:",
        ("  visit and expand every node", "expand"),
        ("return the leaf of {highest} g", "answer"),
    )

    def check(self, tree: BaseTree, budget: Budget) -> None:
        nodes = tree.fewest_nodes
        if nodes > budget.nodes:
            raise UnaffordableError(
                f"Exhaustive search of {tree.depth} levels visits {amount(nodes)} nodes, "
                f"and the budget is {budget.nodes:,}. Uniform-cost search finds the same optimum."
            )

    def solve(self, run: Run) -> Result:
        level = [run.root]
        leaves = []
        while level:
            prefetch(run, level)
            children = []
            for node in level:
                run.visit(node)
                children += run.expand(node)
            leaves += [node for node in level if run.is_leaf(node)]
            level = children
        return run.finish(min(leaves, key=best_first), proven=True)


KIND = MethodKind("exhaustive", "Exhaustive", Exhaustive, about="Visits every node of the tree.")
