"""Completing a path greedily. That is also how a search answers when its budget is spent."""

import math

from core.searching.events import Result
from core.searching.nodes import DECIMALS, Node, StandIn, best_answer, best_first, best_of, exceeds
from core.searching.prefixes import Prefix
from core.searching.run import Run


def descend(run: Run, node: Node, reason: str) -> Node:
    """Follow the likeliest edges from a visited node down to a leaf, and prune the other ways.

    In a graph, that may lead to a dead end instead.
    """
    while children := _children_and_stand_in(run, node):
        best, *others = sorted(children, key=best_first)
        if isinstance(best, StandIn):
            best = run.explored.child(node, best.prefix[-1])
            others = [child for child in _children_and_stand_in(run, node) if child is not best]
        for other in others:
            run.explored.prune(other, "greedy")
        run.visit(best, reason)
        node = best
    return node


def give_up(run: Run, budget: str) -> Result:
    """Answer when the `budget` is spent: with the best leaf so far, or greedy's if that is better.

    If there is no leaf yet, it first follows the likeliest edges from the most promising node.
    """
    run.meter.lift_limit(budget)
    run.tree.max_evaluations = math.inf
    unexpanded = run.explored.unexpanded()
    run.tighten_bound(unexpanded)  # now, as the nodes that are created below get no estimates
    if leaves := [node for node in unexpanded if node.leaf]:
        start = best_of(leaves)
    else:
        start = best_of([node for node in unexpanded if not node.pruned] or unexpanded)
    best = _complete(run, start)

    # Greedy's own path matters only if the part of it that is known still beats that leaf.
    greedy = run.root
    while greedy.children or greedy.wide:
        greedy = min(_children_and_stand_in(run, greedy), key=_likeliest_first)
    if exceeds(greedy.log_g, best.log_g) or best.barred or not best.leaf:
        best = best_answer([best, _complete(run, greedy)])
    return run.finish(best)


def _complete(run: Run, node: Node) -> Node:
    if isinstance(node, StandIn):
        node = run.explored.child(node.parent, node.prefix[-1])
    if not node.visited:
        run.visit(node, "budget")
    return descend(run, node, "budget")


def _children_and_stand_in(run: Run, node: Node) -> list[Node]:
    children = run.explored.create_children(node)
    stand_in = node.wide.stand_in() if node.wide else None
    return list(children) if stand_in is None else [*children, stand_in]


def _likeliest_first(node: Node) -> tuple[float, bool, Prefix]:
    """A sort key for siblings by g alone, as greedy search knows no h."""
    return -round(node.log_g, DECIMALS), node.barred, node.prefix
