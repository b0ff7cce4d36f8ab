"""The most probable leaf of each of many rows, by the quickest search that the links allow."""

from collections.abc import Callable

import numpy as np

from core.chains.batch.answers import Answers
from core.chains.batch.linear import best_linear_leaves
from core.chains.batch.sweep import Sweep
from core.chains.cascade import Cascade
from core.chains.coding import take
from core.chains.links.link import Rows
from core.heuristics.box import Box, unbounded_levels
from core.progress import Progress, silent
from core.search.budget import Budget
from core.search.method import run_search
from core.search.methods.astar import AStar
from core.search.nodes import ROUNDING
from core.search.tree import BaseTree


def best_leaves(
    cascade: Cascade,
    rows: Rows,
    tree_of: Callable[[Rows], BaseTree],
    max_nodes: int,
    progress: Progress = silent,
) -> Answers:
    if cascade.independent:
        greedy = Sweep(cascade.links, rows, 1).found
        return Answers(greedy.best, greedy.log_best, np.ones_like(greedy.proven))
    if cascade.linear is not None:
        return best_linear_leaves(cascade.linear, rows.scores, max_nodes, progress)
    swept = Sweep(cascade.links, rows, max_nodes).found
    found = Answers(swept.best, swept.log_best, swept.proven)
    # A search for one row costs far more a node, so it comes last.
    for row in np.flatnonzero(~found.proven):
        tree = tree_of(Rows(take(rows.features, [row]), rows.scores[[row]]))
        if unbounded_levels(tree):
            break
        progress(row / len(found.proven), "Proving the harder rows")
        again, _ = run_search(tree, AStar(Box()), Budget(max_nodes))
        found.proven[row] = again.proven_optimal
        if again.log_probability > found.log_best[row] + ROUNDING:
            found.best[row], found.log_best[row] = again.prefix, again.log_probability
    return found
