"""Why an edge is as likely as it is: what the features and each earlier label contributed."""

import math
from dataclasses import dataclass

import numpy as np

from core.chains.chain_tree import RowTree
from core.chains.coding import Floats, dense
from core.chains.links.link import SoftmaxLink
from core.searching.prefixes import Prefix


@dataclass(frozen=True)
class Contributions:
    """For a linear link they are exact, and add up to the log odds of the edge against `rival`.

    For any other, a parent's is by how much the edge's probability would fall if it were flipped;
    and `base` is that probability with every parent at its first value.
    """

    linear: bool
    rival: int
    """The likeliest of the other values."""
    base: float
    parents: dict[int, float]
    """By level. A linear link's are counted from the label's first value."""
    features: Floats | None = None
    """For each column that the links are given. If they cannot be told apart, `base` has them."""


def contributions(tree: RowTree, node: Prefix) -> Contributions | None:
    """Of the edge that leads to a node. None if its label has only one value."""
    above, value, cascade = node[:-1], node[-1], tree.cascade
    [edges], link = tree.log_edges([above]), cascade.links[len(above)]
    if len(edges) == 1:
        return None
    rival = max((other for other in range(len(edges)) if other != value), key=edges.__getitem__)
    if not isinstance(link, SoftmaxLink):
        base, *flipped = _edges_with_flips(tree, above, value)
        parents = {level: math.exp(edges[value]) - edge for level, edge in enumerate(flipped)}
        return Contributions(False, rival, base, parents)
    signs = np.eye(len(edges))[value] - np.eye(len(edges))[rival]
    signs = signs[-link.widths[0] :]  # two values share one score, which is the second's
    added, firsts = link.by_slot() @ signs, np.cumsum([0, *tree.arities])[: len(above)]
    parents = dict(enumerate((added[firsts + np.array(above, int)] - added[firsts]).tolist()))
    base = float(tree.row.scores[0, link.columns] @ signs + added[firsts].sum())
    if (weights := cascade.feature_weights(link.columns)) is None:
        return Contributions(True, rival, base, parents)
    features = dense(tree.row.features)[0] * (weights @ signs)
    return Contributions(True, rival, base - features.sum(), parents, features)


def _edges_with_flips(tree: RowTree, above: Prefix, value: int) -> list[float]:
    """With no parent on, and then with each one flipped: to each other value, on average."""
    flips = [
        [(*above[:at], other, *above[at + 1 :]) for other in range(arity) if other != own]
        for at, (own, arity) in enumerate(zip(above, tree.arities, strict=False))
    ]
    groups = [[(0,) * len(above)], *(each or [above] for each in flips)]
    edges = iter(tree.log_edges([node for group in groups for node in group]))
    return [float(np.mean([math.exp(next(edges)[value]) for _ in group])) for group in groups]
