"""The Viterbi algorithm: level by level, keeping the best node of each state."""

from core.errors import UnaffordableError, amount
from core.searching.budget import Budget
from core.searching.events import Result
from core.searching.kinds import MethodKind
from core.searching.meetings import Meetings
from core.searching.method import Method
from core.searching.nodes import best_first
from core.searching.prefetching import prefetch
from core.searching.run import Run
from core.searching.tree import BaseTree


class Viterbi(Method):
    name = "viterbi"
    title = "Viterbi"
    exact = True
    frontier = "best of each state"
    why = "it is the best way to its state"
    pseudocode = (
        ("level ← {root}", "start"),
        "for each level:",
        ("  visit and expand every node", "expand"),
        ("  keep each state’s {highest} g", "prune"),
        ("return the leaf of {highest} g", "answer"),
    )

    def check(self, tree: BaseTree, budget: Budget) -> None:
        if tree.fewest_states > budget.nodes:
            raise UnaffordableError(
                f"Viterbi visits every state, and this tree has {amount(tree.fewest_states)}, for "
                f"a budget of {budget.nodes:,}. It suits a chain whose links see few labels, as "
                "with the structure markov. Uniform-cost search finds the same optimum."
            )

    def solve(self, run: Run) -> Result:
        meetings = Meetings(run, reopens=True)  # in a graph, a longer path may be the better one
        level = [run.root]
        leaves = []
        while level:
            prefetch(run, level)
            children = []
            for node in level:
                if node.pruned:
                    continue
                run.visit(node)
                if run.is_leaf(node):
                    leaves.append(node)
                for child in run.expand(node):
                    children.append(child)
                    if child.barred:
                        run.prune(child)
                    else:
                        meetings.meet(child)
            level = [child for child in children if not child.pruned]
        return run.finish(min(leaves, key=best_first), proven=True)


KIND = MethodKind(
    "viterbi",
    "Viterbi",
    Viterbi,
    about="Goes level by level. Of the nodes that have the same future, it keeps only the best.",
)
