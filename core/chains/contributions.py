"""Why an edge is as likely as it is: what the features and each earlier label contributed."""

import math
from dataclasses import dataclass

import numpy as np

from core.chains.chain_tree import RowTree
from core.chains.coding import Floats, dense
from core.chains.models.linear import AdditiveLink, LinearLink
from core.searching.prefixes import Prefix


@dataclass(frozen=True)
class Contributions:
    """For a linear link they are exact, and add up to the log odds of the edge against `rival`.

    For any other link, a parent's contribution is by how much the edge's probability would fall if
    that parent were flipped. `base` is then the probability with every parent at its first value.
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
    """The contributions to the edge that leads to a node. None if its label has only one value."""
    above, value = node[:-1], node[-1]
    [edges] = tree.log_edges([above])
    if len(edges) == 1:
        return None
    rival = max((other for other in range(len(edges)) if other != value), key=edges.__getitem__)
    link = tree.compiled.links[len(above)]
    if isinstance(link, AdditiveLink):
        return _to_log_odds(tree, link, node, rival)
    base, *flipped = _edges_with_flips(tree, above, value)
    parents = {level: math.exp(edges[value]) - edge for level, edge in enumerate(flipped)}
    return Contributions(False, rival, base, parents)


def _to_log_odds(tree: RowTree, link: AdditiveLink, node: Prefix, rival: int) -> Contributions:
    above, value = node[:-1], node[-1]
    signs = np.zeros(tree.arities[len(above)])
    signs[value] = 1
    signs[rival] = -1
    signs = signs[-link.widths[0] :]  # two values share one score, which is the second's
    added = link.by_slot() @ signs
    first_slots = np.cumsum([0, *tree.arities])[: len(above)]
    by_parent = added[first_slots + np.array(above, int)] - added[first_slots]
    parents = dict(enumerate(by_parent.tolist()))
    base = float(tree.row.scores[0, link.columns] @ signs + added[first_slots].sum())
    if not isinstance(link, LinearLink):
        return Contributions(True, rival, base, parents)
    features = dense(tree.row.features)[0] * (link.feature_weights @ signs)
    return Contributions(True, rival, base - features.sum(), parents, features)


def _edges_with_flips(tree: RowTree, above: Prefix, value: int) -> list[float]:
    """The edge with every parent at its first value, and then with each one parent flipped.

    A parent with more than two values gives the mean over its other values.
    """
    groups = [[(0,) * len(above)]]
    for level, own in enumerate(above):
        others = [other for other in range(tree.arities[level]) if other != own]
        flipped = [(*above[:level], other, *above[level + 1 :]) for other in others]
        groups.append(flipped or [above])
    edges = iter(tree.log_edges([node for group in groups for node in group]))
    return [float(np.mean([math.exp(next(edges)[value]) for _ in group])) for group in groups]
