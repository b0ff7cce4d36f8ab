"""The tree of a linear chain, given by its numbers alone."""

import operator
from collections.abc import Sequence

from core.searching.linear import CONSTANT, Linear, checked_linear, sigmoid_edges
from core.searching.prefixes import Prefix
from core.searching.shortcuts import Interval, LinkBounds, WeightSigns
from core.searching.tree import BaseTree, LogEdges, Outline


class LinearTree(BaseTree, WeightSigns, LinkBounds):
    """The tree that a chain of logistic regressions gives to one row, with no data behind it.

    At level j, P(1 | prefix) = sigmoid(scores[j] + sum(weights[j][k] * prefix[k] for k < j)).

    Parameters
    ----------
    scores : list of float
        For each label, its log odds when every earlier label is 0. A score of -inf makes a
        constant label, whose nodes have the single child 0.
    weights : list of lists of float
        `weights[j][k]` is what label k's being 1 adds to the score of label j. Line j has a number
        for each earlier label. It may be filled up with zeros, to make the whole square.

    Examples
    --------
    >>> tree = LinearTree([0, -1], [[], [3]])
    >>> [round(edge, 2) for edge in tree.probabilities((1,))]
    [0.12, 0.88]
    >>> tree.linear.weights
    ((0.0, 0.0), (3.0, 0.0))
    """

    linear: Linear

    def __init__(self, scores: Sequence[float], weights: Sequence[Sequence[float]]) -> None:
        self.linear = checked_linear(scores, weights)
        self._arities = [1 if score == CONSTANT else 2 for score in self.linear.scores]
        super().__init__(Outline([range(arity) for arity in self._arities]))

    def __repr__(self) -> str:
        scores, weights = self.linear
        lines = [list(line[:level]) for level, line in enumerate(weights)]
        return f"LinearTree({list(scores)}, {lines})"

    def has_node(self, prefix: Prefix) -> bool:
        return all(map(operator.lt, prefix, self._arities))

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return [self._edges(prefix) for prefix in prefixes]

    def _edges(self, prefix: Prefix) -> LogEdges:
        score = self.linear.scores[len(prefix)]
        if score == CONSTANT:
            return (0.0,)
        added = map(operator.mul, self.linear.weights[len(prefix)], prefix)
        return sigmoid_edges(sum(added, score))

    @property
    def monotone(self) -> Sequence[bool]:
        return [True] * self.depth

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix]:
        lowest, highest = self._extremes(prefix, level)
        return [lowest] if lowest == highest else [lowest, highest]

    def _extremes(self, prefix: Prefix, level: int) -> tuple[Prefix, Prefix]:
        """The nodes of `level` below `prefix` where the score is lowest, and highest."""
        open_weights = self.linear.weights[level][len(prefix) : level]
        lowest = prefix + tuple(int(weight < 0) for weight in open_weights)
        highest = prefix + tuple(int(weight > 0) for weight in open_weights)
        return lowest, highest

    def level_maxima(self, prefix: Prefix, stop: int) -> None:
        """There is no vector operation without numpy."""

    @property
    def bounded(self) -> Sequence[bool]:
        return [True] * self.depth

    def intervals(self, prefix: Prefix) -> list[Interval]:
        found = []
        for level in range(len(prefix), self.depth):
            both = self.log_edges(self._extremes(prefix, level))
            by_value = [
                Interval(value, min(edges), max(edges))
                for value, edges in enumerate(zip(*both, strict=True))
            ]
            found.append(max(by_value, key=lambda interval: interval.log_high))
        return found

    def log_box(self, prefix: Prefix) -> float:
        return sum(interval.log_high for interval in self.intervals(prefix))
