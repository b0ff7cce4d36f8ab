"""Asking the model for a whole level at once, which is far quicker than node by node."""

from core.searching.nodes import Node
from core.searching.run import Run
from core.searching.tree import WIDE


def prefetch(run: Run, level: list[Node]) -> None:
    """Evaluate the nodes of one level that will be expanded next, as far as the budgets reach."""
    tree = run.tree
    room = min(run.meter.nodes_left, tree.max_evaluations - tree.evaluations)
    if tree.wide:
        room = min(room, WIDE)  # or their edges would fill the memory
    tree.log_edges([node.prefix for node in level[: int(room)] if not node.leaf])
