"""h_box: a bound that multiplies the largest probability that each remaining link can give.

The labels that are not yet chosen span a box of possible inputs to a link, and the link is bounded
over that box from its model's parameters. Each file in `core/chains/models/` does so for one kind.
"""

from dataclasses import dataclass
from itertools import accumulate

from core.heuristics.bounds import Bound, Depth, all_monotone
from core.searching.cache import CachedTree
from core.searching.events import Reason
from core.searching.prefixes import Prefix
from core.searching.shortcuts import LinkBounds
from core.searching.tree import BaseTree, Tree

MOST_LISTED = 14  # levels, in the reasons for one node


@dataclass(frozen=True)
class BoxBound(Bound):
    """h_box: the product of every remaining link's largest possible edge."""

    symbol = "h_box"
    from_edges = False
    d: Depth = "all"

    @property
    def name(self) -> str:
        return self.symbol

    @property
    def title(self) -> str:
        return self.symbol

    @property
    def formula(self) -> str:
        return self.symbol

    def levels(self, tree: BaseTree, level: int) -> range:
        return range(0)

    def cost(self, tree: BaseTree, level: int) -> int:
        return tree.depth - level

    def check(self, tree: BaseTree, max_evaluations: int, level: int = 0) -> None:
        """It reads no more than greedy search does."""

    def defers(self, tree: CachedTree) -> bool:
        return is_chain(tree)

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        values: _BoxValues | None = tree.notes.get(_BoxValues)
        if values is None:
            values = tree.notes[_BoxValues] = _BoxValues(tree)
        return values.log_h(tree, prefix)

    def reasons(self, tree: CachedTree, prefix: Prefix) -> tuple[Reason, ...]:
        links = tree.capability(LinkBounds)
        if links is None:
            return (Reason("others", len(prefix), (), (0.0,)),)
        lines = [
            Reason("interval" if links.bounded[level] else "unknown", level, (value,), (low, high))
            for level, (value, low, high) in enumerate(links.intervals(prefix), len(prefix))
        ]
        if len(lines) <= MOST_LISTED:
            return tuple(lines)
        lines.sort(key=lambda line: line.logs[1])  # those that lower the bound most
        listed = lines[: MOST_LISTED - 1]
        others = lines[MOST_LISTED - 1 :]
        rest = Reason("others", len(prefix), (), (sum(line.logs[1] for line in others),))
        return (*sorted(listed, key=lambda line: line.level), rest)


class _BoxValues:
    """One search's values of h_box. Bounding a link below a node counts as one evaluation."""

    def __init__(self, tree: CachedTree) -> None:
        self._links = tree.capability(LinkBounds)
        bounded = self._links.bounded if self._links else [False] * tree.depth
        # By level: how many links from there on are bounded.
        self._costs = list(accumulate(map(int, reversed(bounded))))[::-1]
        self._known: dict[Prefix, float] = {}

    def log_h(self, tree: CachedTree, prefix: Prefix) -> float:
        if self._links is None:
            return 0.0
        log_h = self._known.get(prefix)
        if log_h is None:
            tree.charge(self._costs[len(prefix)])
            log_h = self._known[prefix] = self._links.log_box(prefix)
        return log_h


def tail_bound(tree: BaseTree, prefix: Prefix) -> float:
    """log h_box if the links are linear, which makes it cheap, and else 0. It is not counted."""
    links = tree.capability(LinkBounds)
    if links is None or tree.is_leaf(prefix) or not all_monotone(tree):
        return 0.0
    return links.log_box(prefix)


def is_chain(tree: BaseTree) -> bool:
    """Whether this is a chain's tree, the only kind on which A* puts estimates off.

    A trace makes the skipped estimates anyway, which would cost a user's tree further calls.
    """
    return tree.capability(LinkBounds) is not None


def unbounded_levels(tree: BaseTree) -> int:
    """On how many levels h_box knows no better bound than 1."""
    links = tree.capability(LinkBounds)
    return tree.depth - (sum(links.bounded) if links else 0)


def h_box(tree: Tree, prefix: Prefix) -> float:
    """A bound on the best product below a node, from the parameters of a chain's models.

    For each remaining label, it bounds the largest probability that the label's model can give,
    whatever the labels not yet chosen are. It then multiplies those bounds. A model of a kind that
    it cannot read counts as 1, and so does every level of a tree that does not come from a chain.

    Parameters
    ----------
    tree : Tree
        A fitted chain's `tree(row)`.
    prefix : tuple of int
        The node, as the indices of the values that lead to it.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from core import ProbabilisticClassifierChain, h_star, load_dataset
    >>> data = load_dataset("xor")
    >>> tree = ProbabilisticClassifierChain(LogisticRegression()).fit(data.X, data.Y).tree([0, 1])
    >>> h_star(tree, ()) <= h_box(tree, ()) < 1
    True
    """
    return BoxBound()(tree, prefix)
