"""The exact answer for many rows at once, with one call to a link per level and round.

Greedy gives each row a first leaf. A round then sweeps the tree level by level, keeping the nodes
whose g reaches both that row's best leaf and a floor. Once the best leaf reaches the floor, nothing
better can have been dropped; until then the floor is lowered. Without a floor, a poor first leaf
would let a deep tree's levels grow beyond all memory.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.chains.cascade import Cascade
from core.chains.coding import Floats, Indices
from core.chains.links import Rows
from core.methods.run import DECIMALS

FLOOR_STEP = np.log(3)
ROUNDING = 10.0**-DECIMALS


@dataclass
class Answers:
    """One entry per row. Leaves are value indices in chain order.

    `contenders` counts the nodes whose g is at least the best leaf's, which a search without a
    heuristic must look at. In a row that is not `proven`, it is only known to exceed the budget.
    """

    greedy: Indices
    log_greedy: Floats
    best: Indices
    log_best: Floats
    proven: NDArray[np.bool_]
    contenders: Indices

    @classmethod
    def joined(cls, parts: Iterable["Answers"]) -> "Answers":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def sweep(cascade: Cascade, rows: Rows, max_nodes: int) -> Answers:
    """A row that would keep more than `max_nodes` in a round gives up, and delays no other."""
    greedy, log_greedy = _greedy(cascade, rows)
    proven = log_greedy > np.log(0.5) + ROUNDING  # no other node has that much left
    contenders = np.full(len(proven), len(cascade.links) + 1)
    answers = Answers(greedy, log_greedy, greedy.copy(), log_greedy.copy(), proven, contenders)
    waiting, floor = np.flatnonzero(~proven), np.log(0.5)
    while len(waiting):
        floor -= FLOOR_STEP
        affordable = _round(cascade, rows, waiting, floor, max_nodes, answers)
        proven[waiting] = affordable & (answers.log_best[waiting] >= floor)
        waiting = waiting[affordable & ~proven[waiting]]
    return answers


def _greedy(cascade: Cascade, rows: Rows) -> tuple[Indices, Floats]:
    which = np.arange(len(rows.scores))
    kind = np.min_scalar_type(max(cascade.coding.arities))
    leaves, log_g = np.zeros((len(which), len(cascade.links)), kind), np.zeros(len(which))
    for level, link in enumerate(cascade.links):
        children = log_g[:, None] + link.log_probabilities(rows, which, leaves[:, :level])
        leaves[:, level] = children.round(DECIMALS).argmax(axis=1)
        log_g = children[which, leaves[:, level]]
    return leaves, log_g


def _round(
    cascade: Cascade, rows: Rows, waiting: Indices, floor: float, max_nodes: int, answers: Answers
) -> NDArray[np.bool_]:
    """Improve `answers` for the `waiting` rows; tell which of them stayed within the budget."""
    count = len(answers.proven)
    needed = np.maximum(answers.log_best, floor) - ROUNDING
    which, log_g, prefixes = waiting, np.zeros(len(waiting)), answers.best[waiting, :0]
    kept, nodes = [(which, log_g)], np.ones(count, np.intp)
    for link in cascade.links:
        if not len(which):
            break
        children = log_g[:, None] + link.log_probabilities(rows, which, prefixes)
        passing = children >= needed[which, None]
        np.add.at(nodes, which, passing.sum(axis=1))
        parents, values = np.nonzero(passing & (nodes[which, None] <= max_nodes))
        which, log_g = which[parents], children[parents, values]
        prefixes = np.column_stack([prefixes[parents], values.astype(prefixes.dtype)])
        kept.append((which, log_g))
    if len(which):
        order = np.lexsort((-log_g.round(DECIMALS), which))
        tops = order[np.unique(which[order], return_index=True)[1]]
        answers.best[which[tops]], answers.log_best[which[tops]] = prefixes[tops], log_g[tops]
    owners, logs = np.concatenate([w for w, _ in kept]), np.concatenate([g for _, g in kept])
    rivals = np.bincount(owners[logs >= answers.log_best[owners] - ROUNDING], minlength=count)
    affordable: NDArray[np.bool_] = nodes[waiting] <= max_nodes
    answers.contenders[waiting] = np.where(affordable, rivals[waiting], max_nodes)
    return affordable
