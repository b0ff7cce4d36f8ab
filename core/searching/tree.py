"""Probability trees: what a user's tree must have, and what the searches make of one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar, runtime_checkable

from core.errors import InputError
from core.searching.budget import SCREEN_BUDGET
from core.searching.graph import Graph
from core.searching.linear import Linear
from core.searching.prefixes import Prefix, as_prefix, describe
from core.searching.sketch import Sketch

T = TypeVar("T")
LogEdges = Sequence[float]
"""The logarithms of the edges that leave one node."""

WIDE = 100
"""A node with more children than this is wide: they are created only as they are needed."""


@runtime_checkable
class Tree(Protocol):
    """A probability tree. Any object with `depth` and `probabilities` can be searched.

    It may also have `names`, `values`, `normalised` and `sketch`, as `TableTree` explains; a method
    `is_leaf(prefix)` that says where a path ends before the greatest depth; and `linear`, with the
    `scores` and `weights` that `LinearTree` explains. A method `state(prefix)` lets "viterbi" and
    "graph:H" merge nodes: two of one level get equal values only if equal subtrees lie below them.

    Examples
    --------
    >>> from core import search
    >>> class UntilHeads:
    ...     depth, values = 10, ["tails", "heads"]
    ...     def probabilities(self, prefix): return [0.7, 0.3]
    ...     def is_leaf(self, prefix): return 1 in prefix
    >>> search(UntilHeads()).labels
    ('heads',)
    """

    @property
    def depth(self) -> int:
        """The number of edges on the longest path."""

    def probabilities(self, prefix: Prefix) -> Sequence[float]:
        """P(next value | prefix), for each value of the next label."""


@dataclass
class Outline:
    """What is known of a tree without evaluating it."""

    values: list[Sequence[Any]]
    """For each level, what its value indices stand for."""
    names: Sequence[str] = ()
    """The labels' names, in the data's own column order."""
    order: Sequence[int] = ()
    """For each level, the column that it decides."""
    normalised: bool = True
    """Whether each node's edges sum to 1."""
    ends_early: bool = False
    """Whether some paths end above the greatest depth."""
    named_values: bool = False
    """Whether nodes are written with their values' names in full."""
    named_labels: bool = False
    """Whether nodes are written as the labels that are on, and the last decision."""
    sketch: Sketch | None = None
    conditions: Sequence[str] = ()
    """What has changed the model's own edges, in words: known labels and rules, for instance."""
    seldom_ends: bool = False
    """Whether so few paths end early that a cost can be forecast as if none did."""
    running_text: bool = False
    """Whether a path's values, joined, read as a text."""
    opening: str = ""
    """What comes before that text."""
    graph: Graph | None = None
    """The graph whose paths the tree has. Its values then only number the edges that are open."""

    def __post_init__(self) -> None:
        self.order = list(self.order or range(len(self.values)))
        self.names = list(self.names or (f"label {n + 1}" for n in range(len(self.values))))
        if self.sketch and len(self.sketch.marks) != len(self.values):
            count = len(self.sketch.marks)
            raise InputError(f"The sketch has marks for {count} labels, not {len(self.values)}.")


class BaseTree(ABC):
    """A tree as the searches see it. `adapt` turns any `Tree` into one."""

    budget = SCREEN_BUDGET
    """The default budget for a search that someone is waiting to see."""
    costly = False
    """Whether an evaluation may be slow, as in a user's class. A picture then makes few of them."""
    linear: Linear | None = None
    """The scores and weights that give every edge, if the tree is that of a linear chain."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.depth = len(outline.values)
        self.names = outline.names
        self.order = outline.order
        self.values = outline.values

    def redraw(self, **changes: Any) -> None:
        """Change how nodes are named and drawn. The `changes` are fields of the outline."""
        BaseTree.__init__(self, replace(self.outline, **changes))

    @abstractmethod
    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        """The edges below several inner nodes of one level."""

    def log_edges_below(self, prefix: Prefix) -> LogEdges:
        """The edges below a single inner node, which some trees can give more quickly."""
        return self.log_edges([prefix])[0]

    def probabilities(self, prefix: Prefix) -> Sequence[float]:
        """P(next value | prefix), for each value of the next label."""
        [edges] = self.log_edges([self.node(prefix, inner=True)])
        return tuple(map(math.exp, edges))

    def costs(self, prefix: Prefix) -> Sequence[float]:
        """The cost of each edge below a node. That of a probability p is −ln p."""
        [edges] = self.log_edges([self.node(prefix, inner=True)])
        return tuple(0.0 - edge for edge in edges)

    @property
    def in_costs(self) -> bool:
        """Whether its own numbers are costs. Then so is all that heuristics ask for and give."""
        return self.outline.graph is not None and self.outline.graph.costs

    def number(self, log_value: float) -> float:
        """A logarithm as this tree's own kind of number: a cost or a probability."""
        return 0.0 - log_value if self.in_costs else math.exp(log_value)

    def state(self, prefix: Prefix) -> Hashable:
        """Equal for two nodes of one level, or of a graph, only if they have the same future."""
        return prefix

    @property
    def has_states(self) -> bool:
        """Whether two nodes may have the same state."""
        return type(self).state is not BaseTree.state

    def state_key(self, prefix: Prefix) -> Hashable:
        """A state that can be compared with that of any other node, on whichever level."""
        if not self.has_states:
            return prefix
        return self.state(prefix) if self.outline.graph else (len(prefix), self.state(prefix))

    @property
    def fewest_states(self) -> int:
        """How many different states to expect in all; 0 if nothing can be said."""
        return 0 if self.has_states else self.fewest_nodes

    def afresh(self) -> "BaseTree":
        """The same tree with nothing remembered from earlier searches, so that one can be timed."""
        return self

    def is_leaf(self, prefix: Prefix) -> bool:
        return len(prefix) == self.depth or (self.outline.ends_early and self.ends_at(prefix))

    def ends_at(self, prefix: Prefix) -> bool:
        """Whether a path ends at this node, which is above the greatest depth."""
        return False

    def has_node(self, prefix: Prefix) -> bool:
        """False only if it is known, without an evaluation, that no path leads there."""
        return True

    def bars(self, prefix: Prefix) -> bool:
        """Whether every leaf below this node breaks a rule or contradicts a known label."""
        return False

    def why_not_linear(self) -> str:
        """Why `linear` is None, in words that can follow "because"."""
        return "only a LinearTree and a row of a linear chain have weights"

    def capability(self, kind: type[T]) -> T | None:
        """This tree as a `kind` of shortcut, or None if it does not offer that one.

        For example, a chain of linear models offers `WeightSigns`, which makes h_l cheap.
        """
        return self if isinstance(self, kind) else None

    @property
    def arities(self) -> Sequence[int]:
        """The number of values on each level, for forecasting costs."""
        return list(map(len, self.values))

    @property
    def wide(self) -> bool:
        """Whether some level has so many values that children are created only as needed."""
        return max(self.arities) > WIDE

    @property
    def foreseeable(self) -> bool:
        """Whether the number of nodes, and so a search's cost, can be forecast from `arities`."""
        return self.outline.seldom_ends or not self.outline.ends_early

    def node(self, prefix: object, *, inner: bool = False) -> Prefix:
        """A prefix from a user, checked to be a node, and if `inner` to be no leaf."""
        found = as_prefix(prefix)
        if len(found) > self.depth:
            raise InputError(f"The tree has {self.depth} labels, so it has no {describe(found)}.")
        if not self.has_node(found):
            raise InputError(f"The tree has no {describe(found)}: no edge leads to it.")
        if inner and self.is_leaf(found):
            raise InputError(f"The tree has no edges below {describe(found)}: it is a leaf.")
        return found

    def log_path(self, prefix: Prefix) -> list[float]:
        """The logarithms of the edges from the root to a node."""
        return [self.log_edges([prefix[:level]])[0][value] for level, value in enumerate(prefix)]

    def labels(self, prefix: Prefix) -> tuple[Any, ...]:
        """A leaf in the data's own column order and values."""
        chosen = (values[index] for values, index in zip(self.values, prefix, strict=False))
        return tuple(value for _, value in sorted(zip(self.order, chosen, strict=False)))

    def widths(self, levels: range) -> list[int]:
        """For each of `levels`, the most nodes that it has below one node of the first of them."""
        found = [1]
        for arity in self.arities[levels.start : levels.stop - 1]:
            found.append(found[-1] * arity)
        return found[: len(levels)]

    @property
    def fewest_nodes(self) -> int:
        """How many nodes to expect in all; 0 if nothing can be said."""
        return sum(self.widths(range(self.depth + 1))) if self.foreseeable else 0


def log(probability: float) -> float:
    """The natural logarithm, with -inf for an edge of 0."""
    return math.log(probability) if probability > 0 else -math.inf
