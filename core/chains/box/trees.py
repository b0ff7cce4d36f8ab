"""Forests and boosting. A row's features shrink each tree to its splits on labels.

What is left is a few leaves a tree, each with a bit for every label value that rules it out. Below
a prefix, a tree gives at least its lowest and at most its highest leaf that is not ruled out.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.chains.box.spans import Ends, Spans
from core.chains.coding import Floats, Indices
from core.chains.links.link import Rows
from core.chains.links.trees import Nodes, TreeLink
from core.chains.slots import Slots
from core.search.prefixes import Prefix

Bits = NDArray[np.uint64]


class TreeSpans(Spans):
    """All the links' nodes in one set of arrays, so that their trees are walked side by side."""

    most_links = 32

    def __init__(self, links: Sequence[TreeLink], levels: Sequence[int], slots: Slots) -> None:
        self._links, self._slots = links, slots
        self._words = slots.starts[levels[-1]] // 64 + 1
        self._offsets = np.concatenate([link.trees.offsets for link in links])
        sums = [trees for link in links for trees in link.trees.sums]
        self._sums_each = len(sums) // len(links)
        self._first_trees = np.cumsum([0, *map(len, sums)])
        self._factors = np.array([link.trees.factor for link in links]).repeat(self._sums_each)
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

    def of_row(self, row: Rows) -> Ends:
        leaves, bits = self._shrink(row)
        first_leaves, bits = leaves.searchsorted(self._roots), bits.T.copy()
        values = self._values[leaves].T
        # Both ends at once: the highest of the negated leaves is the lowest, negated.
        signed, width = np.vstack([-values, values]), len(values)

        def ends(prefix: Prefix, first: int) -> tuple[Floats, Floats]:
            taken = np.zeros(64 * self._words, bool)
            chosen = self._slots.taken(prefix)
            taken[: len(chosen)] = chosen
            first *= self._sums_each
            tree = self._first_trees[first]
            start = first_leaves[tree]
            clashes = bits[:, start:] & np.packbits(taken).view(np.uint64)[:, None]
            open_leaves = np.where(clashes.any(axis=0), -np.inf, signed[:, start:])
            tops = np.maximum.reduceat(open_leaves, first_leaves[tree:] - start, axis=1)
            sums = np.add.reduceat(tops, self._first_trees[first:-1] - tree, axis=1)
            sums *= self._factors[first:]
            # A negative calibration slope swaps the ends.
            one, other = -sums[:width].T.ravel(), sums[width:].T.ravel()
            offsets = self._offsets[first * width :]
            return np.minimum(one, other) + offsets, np.maximum(one, other) + offsets

        return ends
