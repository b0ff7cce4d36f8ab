"""Drawing a path at random, for the Monte Carlo methods. Each draw is one step of the search."""

import math
import random

from core.searching.events import Sampled
from core.searching.nodes import Node
from core.searching.run import Run


def draw_path(run: Run, node: Node, chance: random.Random) -> Node:
    """Where a random path down from `node` ends: at a leaf, at a dead end, or in what is ruled out.

    Costs say nothing about chances, so among them every edge is as likely as any other.
    """
    while not run.is_leaf(node):
        [edges] = run.tree.log_edges([node.prefix])
        weights = [1.0] * len(edges) if run.tree.in_costs else list(map(math.exp, edges))
        if not (run.tree.outline.normalised and weights):
            weights.append(max(0.0, 1 - sum(weights)))
        [value] = chance.choices(range(len(weights)), weights)
        if value == len(edges):  # the added weight, of what is ruled out
            run.explored.create_children(node)
            run.explored.report_uncreated(node)
            break
        node = run.explored.child(node, value)
    return node


def count_draw(run: Run, end: Node) -> None:
    """A draw counts a node for each of its edges."""
    run.meter.count_step(max(1, len(end.prefix)))
    end.visited = True


def report_draw(run: Run, end: Node, selected: int = 0) -> None:
    """This ends the draw's step."""
    if run.hook is not None:
        run.hook(Sampled(end.prefix, end.log_g, selected))
