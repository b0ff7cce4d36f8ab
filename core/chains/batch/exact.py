"""The most probable leaf of each of many rows, by the quickest search that the links allow."""

from collections.abc import Callable

import numpy as np

from core.chains.batch.answers import Answers
from core.chains.batch.linear import best_linear_leaves
from core.chains.batch.masks import UNKNOWN, MaskedLink, RowMasks
from core.chains.batch.settling import Settling, long_turn
from core.chains.batch.sweep import Sweep
from core.chains.cascade import Cascade
from core.chains.coding import Indices
from core.chains.links.link import Rows
from core.heuristics.box import Box, unbounded_levels
from core.progress import Progress, silent
from core.rules.mask import BARRED
from core.searching.budget import Budget
from core.searching.method import run_search
from core.searching.methods.astar import AStar
from core.searching.nodes import ROUNDING
from core.searching.tree import BaseTree

TreeOf = Callable[[int], BaseTree]


def best_leaves(
    cascade: Cascade, rows: Rows, tree_of: TreeOf, max_nodes: int, progress: Progress = silent
) -> Answers:
    """Each row's most probable leaf. A row that needs over `max_nodes` is left unproven."""
    if cascade.independent:
        greedy = Sweep(cascade.links, rows, 1).found
        return Answers(greedy.best, greedy.log_best, np.ones_like(greedy.proven))
    if cascade.linear is not None:
        return best_linear_leaves(cascade.linear, rows.scores, max_nodes, progress)
    swept = Sweep(cascade.links, rows, max_nodes).found
    found = Answers(swept.best, swept.log_best, swept.proven)
    return _one_by_one(found, tree_of, max_nodes, progress)


def best_fitting_leaves(
    cascade: Cascade,
    rows: Rows,
    masks: RowMasks,
    tree_of: TreeOf,
    max_nodes: int,
    progress: Progress = silent,
) -> Answers:
    """Each row's most probable leaf that fits its mask. Where none does, the probability is 0."""
    shape, chain = masks.known.shape, cascade.linear
    found = Answers(np.zeros(shape, np.intp), np.full(shape[0], -np.inf), masks.starts == BARRED)

    def swept(some: Indices, nodes: int) -> Answers:
        links = [MaskedLink(link, masks.only(some)) for link in cascade.links]
        return Sweep(links, rows.only(some), nodes).found

    def settled(some: Indices, nodes: int) -> Answers:
        assert chain is not None
        base = chain.base(rows.scores[some])
        return Settling(chain, base, found.only(some), nodes, masks.only(some)).solve()

    turns = [(swept, max_nodes)]
    if chain is not None:
        # Most rows' best leaves meet the rules anyway, or lie a flip or two from one that does.
        if len(some := np.flatnonzero((masks.known == UNKNOWN).all(axis=1) & ~found.proven)):
            scores, fit = rows.scores[some], masks.meet_rules
            found.update(some, best_linear_leaves(chain, scores, max_nodes, progress, fit))
        last = long_turn(max_nodes, shape[1])
        turns = [(swept, 1), (settled, max_nodes // 50), *turns, (settled, last)]
    for done, (turn, nodes) in enumerate(turns):
        if len(some := np.flatnonzero(~found.proven)):
            progress(done / len(turns), "Proving the harder rows")
            found.improve(some, turn(some, nodes))
    return found if chain is not None else _one_by_one(found, tree_of, max_nodes, progress)


def _one_by_one(found: Answers, tree_of: TreeOf, max_nodes: int, progress: Progress) -> Answers:
    """A* on the rows that are still unproven. It costs far more a node, so it comes last."""
    for row in np.flatnonzero(~found.proven).tolist():
        if unbounded_levels(tree := tree_of(row)):
            break
        progress(row / len(found.proven), "Proving the harder rows")
        again, _ = run_search(tree, AStar(Box()), Budget(max_nodes))
        found.proven[row] = again.proven_optimal
        if again.log_probability > found.log_best[row] + ROUNDING:
            found.best[row], found.log_best[row] = again.prefix, again.log_probability
    return found
