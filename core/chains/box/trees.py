"""Forests and boosting. A row's features shrink each tree to its splits on labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.chains.box.shrunk import Bits, ShrunkTrees, Sums
from core.chains.box.spans import Spans
from core.chains.coding import Indices
from core.chains.links.link import Rows
from core.chains.links.trees import Nodes, TreeLink
from core.chains.slots import Slots


class TreeSpans(Spans):
    """All the links' nodes in one set of arrays, so that their trees are walked side by side."""

    most_links = 32

    def __init__(self, links: Sequence[TreeLink], levels: Sequence[int], slots: Slots) -> None:
        self._links, self._slots = links, slots
        self._words = slots.starts[levels[-1]] // 64 + 1
        self._sums = Sums(links)
        # Rule 0 stands for no split on a label.
        rules, parts, roots, size = [np.zeros((1, 2, self._words), np.uint64)], [], [], 0
        for at, link in enumerate(links):
            trees = [link.trees.nodes(tree) for trees in link.trees.sums for tree in trees]
            nodes = Nodes._make(map(np.concatenate, zip(*trees, strict=True)))
            sizes = [len(tree.left) for tree in trees]
            roots.append(size + np.cumsum([0, *sizes[:-1]]))
            children = np.stack([nodes.left, nodes.right], 1) + roots[-1].repeat(sizes)[:, None]
            on_label = ~nodes.is_leaf & (nodes.column >= link.n_features)
            found, numbers = self._rules_of(link, nodes, on_label)
            rule = np.where(nodes.is_leaf, -1, 0).astype(np.int32)
            rule[on_label] = numbers + sum(map(len, rules))
            rules.append(found)
            cell = np.where(rule == 0, nodes.column + at * link.n_features, 0).astype(np.int32)
            values = nodes.values.take(link.trees.outputs, axis=1)
            splits = cell, nodes.threshold, nodes.nan_goes_left == 0
            parts.append((rule, children.astype(np.int32), values, *splits))
            size += len(rule)
        self._roots, self._rules = np.concatenate(roots), np.concatenate(rules)
        arrays = list(map(np.concatenate, zip(*parts, strict=True)))
        self._rule, self._children, self._values = arrays[:3]
        self._cell, self._threshold, self._nan_goes_right = arrays[3:]

    def _rules_of(
        self, link: TreeLink, nodes: Nodes, on_label: NDArray[np.bool_]
    ) -> tuple[Bits, Indices]:
        """The distinct splits on labels, as the slots that each side rules out; and each node's."""
        inputs = nodes.column[on_label] - link.n_features
        arities, values = np.array(self._slots.arities)[link.parents[inputs]], len(link.held)
        real = np.arange(values)[:, None] < arities
        left = real & (link.held[:, inputs] <= nodes.threshold[on_label])
        # Splits of one input that send as many values left send the same ones.
        keys = inputs * (values + 1) + left.sum(axis=0)
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        starts = np.array(self._slots.starts)[link.parents[inputs[firsts]]]
        value, rule = np.nonzero(real[:, firsts])
        ruled_out = np.zeros((len(firsts), 2, 64 * self._words), bool)
        ruled_out[rule, left[value, firsts[rule]].astype(np.intp), starts[rule] + value] = True
        return np.packbits(ruled_out, axis=2).view(np.uint64), numbers

    def _shrink(self, row: Rows) -> tuple[Indices, Bits]:
        """The leaves that the row can reach, tree by tree, and what rules them out."""
        cells = np.concatenate([link.features(row.features)[0] for link in self._links])
        gaps = np.isnan(cells).any()
        nodes, bits = self._roots, np.zeros((len(self._roots), self._words), np.uint64)
        leaves, leaf_bits = [], []
        while len(nodes):
            rule = self._rule.take(nodes)
            ended, plain, forks = (np.flatnonzero(x) for x in (rule < 0, rule == 0, rule > 0))
            leaves.append(nodes.take(ended))
            leaf_bits.append(bits.take(ended, axis=0))
            split = nodes.take(plain)
            inputs = cells.take(self._cell.take(split))
            right = inputs > self._threshold.take(split)
            if gaps:
                right |= np.isnan(inputs) & self._nan_goes_right.take(split)
            both = self._children.take(nodes.take(forks), axis=0)
            nodes = np.concatenate([self._children.take(2 * split + right), both.ravel()])
            forked = bits.take(forks, axis=0)[:, None] | self._rules.take(rule.take(forks), axis=0)
            bits = np.concatenate([bits.take(plain, axis=0), forked.reshape(-1, self._words)])
        order = (found := np.concatenate(leaves)).argsort()
        return found[order], np.concatenate(leaf_bits)[order]

    def of_row(self, row: Rows) -> "ShrunkTrees":
        leaves, bits = self._shrink(row)
        first_leaves = np.append(leaves.searchsorted(self._roots), len(leaves))
        return ShrunkTrees(self._sums, self._slots, first_leaves, self._values[leaves], bits)
