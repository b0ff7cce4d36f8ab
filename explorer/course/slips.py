"""The usual slips in working out g, h and e, each made on purpose to see which one fits."""

import math
from collections.abc import Iterator

from core.annotation.replay import Replay
from core.heuristics.bounds import BestPath, LevelMaxima
from core.heuristics.completions import greedy_completion
from core.searching.cache import CachedTree
from core.searching.nodes import Node
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree
from explorer.course.node_names import NodeNames
from explorer.course.questions import TypedAnswers, decimal, number_in

Slips = Iterator[tuple[float, str]]
"""The number that each usual mistake would give, with its explanation; the likeliest first."""

_ADDED = "Probably added instead of multiplying."


class ProbabilitySlips:
    def __init__(
        self, tree: BaseTree, replay: Replay, names: NodeNames, answers: TypedAnswers
    ) -> None:
        self._tree = CachedTree(tree)
        self._replay = replay
        self._names = names
        self._answers = answers

    def g(self, node: Node) -> Slips:
        edges = list(map(math.exp, self._tree.log_path(node.prefix)))
        *above, edge = edges
        parent = node.prefix[:-1]
        typed_parents_g = self._typed("g", parent)
        yield math.prod(above) + edge, _ADDED
        yield sum(edges), _ADDED
        yield edge, "That is the last edge alone. g is the product of all edges from the root."
        yield math.prod(above) * (1 - edge), "Probably took the edge to the other child."
        if typed_parents_g is not None:
            yield (
                typed_parents_g * edge,
                f"It follows from the wrong g at `{self._names.of(parent)}`.",
            )
        if parent in self._replay.stories:
            parents_e = math.exp(self._log_e(parent))
            yield parents_e * edge, "Probably started from the parent’s e instead of its g."

    def h(self, node: Node) -> Slips:
        bound = self._replay.bound
        prefix = node.prefix
        tree = self._tree
        if isinstance(bound, BestPath | LevelMaxima):
            d = len(bound.levels(tree, len(prefix)))
            yield sum(math.exp(edge.log_probability) for edge in bound.edges(tree, prefix)), _ADDED
            if d == 1:
                log_h = type(bound)(2).log_h(tree, prefix)
                yield math.exp(log_h), "Probably looked two levels ahead instead of one."
            if d == 2:
                log_h = type(bound)(1).log_h(tree, prefix)
                yield math.exp(log_h), "Probably looked one level ahead instead of two."
            yield (
                math.exp(LevelMaxima(d).log_h(tree, prefix)),
                "Probably took the largest edge on each level, as h_l does. "
                "For h_nl, the edges must form one path.",
            )
        yield (
            greedy_completion(tree, prefix),
            "Probably followed the likelier edge each time. The other branch counts too.",
        )
        if isinstance(bound, LevelMaxima):
            yield (
                math.exp(BestPath(bound.d).log_h(tree, prefix)),
                "Probably took the best path, as h_nl does. "
                "h_l takes the largest edge on each level, wherever it is.",
            )
        yield math.exp(node.log_e), "That is g · h. h covers only the edges below the node."

    def e(self, node: Node) -> Slips:
        g = math.exp(node.log_g)
        h = math.exp(node.log_h)
        weight = self._replay.method.weight
        typed_g = self._typed("g", node.prefix)
        typed_h = self._typed("h", node.prefix)
        yield g + h, _ADDED
        if typed_g is not None and typed_h is not None:
            yield typed_g + typed_h, _ADDED
            typed_e = typed_g * min(typed_h, 10) ** weight  # the power of a huge h would overflow
            yield typed_e, "It follows from the wrong g or h of this node."
        yield g * h, f"Probably left out the weight: h is raised to the power {decimal(weight)}."
        yield (g * h) ** weight, "Probably raised g to the power too. Only h is raised."
        yield g, "That is g alone. Multiply it by h."
        yield h, "That is h alone. Multiply it by g."

    def _typed(self, kind: str, prefix: Prefix) -> float | None:
        return number_in(self._answers.get(f"{kind} {self._names.of(prefix)}", ""))

    def _log_e(self, prefix: Prefix) -> float:
        node = self._replay.stories[prefix].node
        return self._replay.log_e(node.log_g, node.log_h)


class CostSlips(ProbabilitySlips):
    def g(self, node: Node) -> Slips:
        parent = node.prefix[:-1]
        edge = -self._tree.log_path(node.prefix)[-1]
        typed_parents_g = self._typed("g", parent)
        yield edge, "That is the last edge alone. g is the sum of all edges from the start."
        if typed_parents_g is not None:
            yield (
                typed_parents_g + edge,
                f"It follows from the wrong g at `{self._names.of(parent)}`.",
            )
        yield edge - self._log_e(parent), "Probably started from the parent’s f instead of its g."

    def h(self, node: Node) -> Slips:
        parent = self._replay.stories[node.prefix[:-1]].node
        yield -parent.log_h, "That is the parent’s h."
        yield -node.log_e, "That is g + h. h covers only the way on from the node."

    def e(self, node: Node) -> Slips:
        g, h = -node.log_g, -node.log_h
        weight = self._replay.method.weight
        typed_g = self._typed("g", node.prefix)
        typed_h = self._typed("h", node.prefix)
        if typed_g is not None and typed_h is not None:
            yield typed_g + weight * typed_h, "It follows from the wrong g or h of this node."
        yield g + h, f"Probably left out the weight: h is multiplied by {decimal(weight)}."
        yield h - self._tree.log_path(node.prefix)[-1], "Probably took the last edge in place of g."
        yield g, "That is g alone. Add h to it."
        yield h, "That is h alone. Add g to it."
