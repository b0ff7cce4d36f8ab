"""How much two labels depend on each other: their mutual information, or that of their errors."""

import numpy as np

from core.chains.coding import Floats, Indices


def mutual_information(values: Indices, weights: Floats | None = None) -> Floats:
    """The mutual information of each two columns of value indices, in nats. The diagonal is 0."""
    arities = values.max(axis=0).astype(np.intp) + 1
    starts = np.cumsum(arities) - arities
    one_hot = np.zeros((len(values), arities.sum()))
    one_hot[np.arange(len(values))[:, None], starts + values] = 1
    weights = np.ones(len(values)) if weights is None else weights
    joint = (one_hot.T * weights) @ one_hot / weights.sum()
    alone = weights @ one_hot / weights.sum()
    ratio = np.divide(joint, np.outer(alone, alone), out=np.ones_like(joint), where=joint > 0)
    summed = np.add.reduceat(np.add.reduceat(joint * np.log(ratio), starts), starts, axis=1)
    information: Floats = np.maximum(summed, 0)
    np.fill_diagonal(information, 0)
    return information


def spanning_tree(weights: Floats, root: int) -> dict[int, tuple[int, ...]]:
    """The maximum spanning tree: each label's parent, in the order that Prim's method adds them."""
    parents: dict[int, tuple[int, ...]] = {root: ()}
    # For each label outside the tree: its heaviest edge into the tree, and where that leads.
    best = weights[root].copy()
    source = np.full(len(weights), root)
    while len(parents) < len(weights):
        best[list(parents)] = -np.inf
        label = int(best.argmax())
        parents[label] = (int(source[label]),)
        source[weights[label] > best] = label
        best = np.maximum(best, weights[label])
    return parents


def strongest(weights: Floats, candidates: list[int], count: int) -> tuple[int, ...]:
    """Those of `candidates` with the largest weights."""
    return tuple(sorted(sorted(candidates, key=lambda label: -weights[label])[:count]))
