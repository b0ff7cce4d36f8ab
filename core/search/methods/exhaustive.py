"""Exhaustive search: every node, level by level."""

from core.errors import UnaffordableError
from core.heuristics.bounds import amount, widths
from core.search.method import Line, Method
from core.search.run import Budget, Node, Run, best_first
from core.search.trace import Result
from core.search.tree import BaseTree


class Exhaustive(Method):
    name = "exhaustive"
    title = "Exhaustive"
    exact = True
    pseudocode = (
        Line("level ← {root}", "start"),
        Line("for each level:"),
        Line("  visit and expand every node", "expand"),
        Line("return the leaf of highest g", "answer"),
    )

    def rank(self, node: Node) -> tuple[object, ...]:
        return len(node.prefix), node.prefix

    def check(self, tree: BaseTree, budget: Budget) -> None:
        if (nodes := sum(widths(tree, range(tree.depth + 1)))) > budget.nodes:
            raise UnaffordableError(
                f"Exhaustive search of {tree.depth} labels visits {amount(nodes)} nodes, "
                f"and the budget is {budget.nodes:,}. A* finds the same optimum."
            )

    def solve(self, run: Run) -> Result:
        level = [run.root]
        for _ in range(run.depth):
            run.prefetch(level)
            children = []
            for node in level:
                run.visit(node)
                children += run.expand(node)
            level = children
        for leaf in level:
            run.visit(leaf)
        return run.finish(min(level, key=best_first), proven=True)
