"""Decision trees, forests and boosting: each score is a sum over trees.

For the edges, scikit-learn's compiled code walks the model's own trees. For the bound, one row's
features shrink each tree to its splits on labels. Below a node, a tree then gives at least the
lowest and at most the highest of the leaves that the node's labels do not rule out.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils import get_tags

from core.chains.coding import Floats, Indices, Marks, Matrix, dense, take
from core.chains.link import Rows, in_blocks, not_finite
from core.chains.models.base import ExactRanges, KnownModel, LinkInputs, ScoredLink, ScoreRanges
from core.chains.models.heads import Head, Shares, Sigmoid, odds_head
from core.chains.models.scalers import Scaler, scaled
from core.chains.slots import Slots
from core.errors import InputError
from core.searching.prefixes import Prefix

Bits = NDArray[np.uint64]
"""A set of slots, with a bit for each along the last axis."""

_SINGLE = DecisionTreeClassifier, ExtraTreeClassifier
_FORESTS = ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier
_NO_CATEGORIES = np.zeros((0, 8), np.uint32), np.zeros(0, np.uint32)


class Nodes(NamedTuple):
    """One tree, with its root first. An input up to the threshold goes left."""

    is_leaf: Marks
    column: Indices
    threshold: Floats
    nan_goes_left: NDArray[Any]
    left: Indices
    right: Indices
    values: Floats


@dataclass(frozen=True)
class TreeModel(KnownModel):
    """The scores are `factor` times each list of trees' summed leaves, plus `offsets`.

    A forest is one list, whose leaves hold a share for each class. Only the shares at `outputs` are
    used. Boosting has a list for each score.
    """

    precision: ClassVar[type[np.floating[Any]]]
    """Inputs are rounded to this before they meet a threshold."""
    sums: list[list[Any]]
    factor: float
    offsets: Floats
    head: type[Head]
    takes_nan: bool
    takes_infinity: bool = False
    outputs: tuple[int, ...] = (0,)
    scalers: tuple[Scaler, ...] = ()

    @classmethod
    def read(cls, model: Any) -> "TreeModel | None":
        if getattr(model, "loss", None) == "exponential":  # it learns half the log odds
            return cls.read_calibrated(model, 2, 0)
        return _read_trees(model)

    @classmethod
    def read_calibrated(cls, model: Any, slope: float, offset: float) -> "TreeModel | None":
        trees = _read_trees(model)
        if trees is None:
            return None
        # Of a forest's two shares, a calibrator is given the second.
        return replace(
            trees,
            factor=slope * trees.factor,
            offsets=slope * trees.offsets[-1:] + offset,
            head=Sigmoid,
            outputs=trees.outputs[-1:],
        )

    def behind(self, scaler: Scaler) -> "TreeModel":
        return replace(self, scalers=(scaler, *self.scalers), takes_infinity=False)

    def link(self, inputs: LinkInputs, first_column: int) -> "TreeLink":
        return TreeLink(self, inputs, first_column)

    @abstractmethod
    def total(self, trees: list[Any], inputs: Floats) -> Floats:
        """(n, what a leaf holds), summed over these trees."""

    @abstractmethod
    def nodes(self, tree: Any) -> Nodes: ...


class _Plain(TreeModel):
    precision = np.float32

    def total(self, trees: list[Any], inputs: Floats) -> Floats:
        total: Floats = trees[0].predict(inputs)
        for tree in trees[1:]:
            total += tree.predict(inputs)
        return total

    def nodes(self, tree: Any) -> Nodes:
        return Nodes(
            is_leaf=tree.children_left < 0,
            column=tree.feature,
            threshold=tree.threshold,
            nan_goes_left=tree.missing_go_to_left,
            left=tree.children_left,
            right=tree.children_right,
            values=tree.value[:, 0],
        )


class _Histogram(TreeModel):
    precision = np.float64

    def total(self, trees: list[Any], inputs: Floats) -> Floats:
        total = np.zeros(len(inputs))
        for tree in trees:
            total += tree.predict(inputs, *_NO_CATEGORIES, 1)
        return total[:, None]

    def nodes(self, tree: Any) -> Nodes:
        fields = tree.nodes
        return Nodes(
            is_leaf=fields["is_leaf"] > 0,
            column=fields["feature_idx"],
            threshold=fields["num_threshold"],
            nan_goes_left=fields["missing_go_to_left"],
            left=fields["left"],
            right=fields["right"],
            values=fields["value"][:, None],
        )


def _read_trees(model: Any) -> TreeModel | None:
    """Boosting's `decision_function`, or the others' `predict_proba`."""
    kind = type(model)
    if kind in _SINGLE or kind in _FORESTS:
        members = [model] if kind in _SINGLE else model.estimators_
        return _Plain(
            sums=[[member.tree_ for member in members]],
            factor=1 / len(members),
            offsets=np.zeros(len(model.classes_)),
            head=Shares,
            takes_nan=get_tags(members[0]).input_tags.allow_nan,
            outputs=tuple(range(len(model.classes_))),
        )
    # An `init` model of the user's own may depend on the inputs.
    if kind is ensemble.GradientBoostingClassifier and model.init in (None, "zero"):
        sums = [[member.tree_ for member in members] for members in model.estimators_.T]
        offsets = model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0]
        return _Plain(sums, model.learning_rate, offsets, odds_head(len(sums)), takes_nan=False)
    if kind is ensemble.HistGradientBoostingClassifier and model.is_categorical_ is None:
        sums = [list(trees) for trees in zip(*model._predictors, strict=True)]
        offsets = model._baseline_prediction.ravel()
        head = odds_head(len(sums))
        return _Histogram(sums, 1.0, offsets, head, takes_nan=True, takes_infinity=True)
    return None


class TreeLink(ScoredLink):
    """Input i after the features is `label_cells[value, i]` if label `parents[i]` has the value."""

    bounded_at_once = 32
    ranges_read_more = True
    edges_from_ranges_up_to = 64

    def __init__(self, model: TreeModel, inputs: LinkInputs, first_column: int) -> None:
        self.model = model
        self.head = model.head
        self.widths = (len(model.offsets),)
        self.columns = slice(first_column, first_column)
        self.n_features = inputs.n_features
        self.parents, cells = inputs.coding.contents(inputs.seen)
        self._label_inputs = np.arange(len(inputs.seen))
        cells = scaled(cells, model.scalers, self.n_features + self._label_inputs)
        self.label_cells = cells.astype(model.precision)

    def features(self, given: Matrix) -> Floats:
        """The features as the trees see them. What the model would refuse is refused."""
        model = self.model
        with np.errstate(over="ignore", invalid="ignore"):
            features = scaled(dense(given), model.scalers, slice(self.n_features))
            features = features.astype(model.precision, copy=False)
        if not np.isfinite(features).all():
            takes_nan = model.takes_nan and not sparse.issparse(given)
            if np.isnan(features).any() and not takes_nan:
                raise not_finite()
            if np.isinf(features).any() and not model.takes_infinity:
                raise InputError(
                    "The features contain infinity, or a number too large for this model."
                )
        return features

    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return in_blocks(self._walk, self.n_features + len(self.parents), rows, which, prefixes)

    def _walk(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        model = self.model
        features = self.features(take(rows.features, which))
        labels = self.label_cells[prefixes[:, self.parents], self._label_inputs]
        inputs = np.concatenate([features, labels], axis=1)
        totals = [model.total(trees, inputs).take(model.outputs, axis=1) for trees in model.sums]
        return np.concatenate(totals, axis=1) * model.factor + model.offsets

    @classmethod
    def ranges(cls, links: Sequence[Self], levels: Sequence[int], slots: Slots) -> ScoreRanges:
        return _TreeRanges(links, levels[-1], slots)


class _Sums:
    """How the trees of some links, end to end, add up to their scores."""

    def __init__(self, links: Sequence[TreeLink]) -> None:
        sizes = [len(trees) for link in links for trees in link.model.sums]
        self.per_link = len(sizes) // len(links)
        self.first_trees = np.cumsum([0, *sizes])
        self.factors = np.array([link.model.factor for link in links]).repeat(self.per_link)
        self.offsets = np.array([link.model.offsets for link in links])


_LEAF, _ON_FEATURE = -1, 0


class _FlatNodes(NamedTuple):
    """The nodes of many trees, end to end."""

    split: Indices
    """`_LEAF`, `_ON_FEATURE`, or else the number of a split on a label."""
    children: Indices
    values: Floats
    cell: Indices
    """For a split on a feature, its place among all the links' features, end to end."""
    threshold: Floats
    nan_goes_right: Marks


class _TreeRanges(ScoreRanges):
    """All the links' nodes in one set of arrays, so that their trees are walked side by side."""

    def __init__(self, links: Sequence[TreeLink], n_labels: int, slots: Slots) -> None:
        self._links = links
        self._slots = slots
        self._words = slots.starts[n_labels] // 64 + 1
        self._sums = _Sums(links)
        label_splits = [np.zeros((1, 2, self._words), np.uint64)]  # in the place of `_ON_FEATURE`
        parts: list[_FlatNodes] = []
        roots = []
        for at, link in enumerate(links):
            trees = [link.model.nodes(tree) for trees in link.model.sums for tree in trees]
            nodes = Nodes._make(map(np.concatenate, zip(*trees, strict=True)))
            sizes = [len(tree.left) for tree in trees]
            nodes_before = sum(len(part.split) for part in parts)
            own_roots = nodes_before + np.cumsum([0, *sizes[:-1]])
            roots.append(own_roots)
            children = np.stack([nodes.left, nodes.right], 1) + own_roots.repeat(sizes)[:, None]

            on_label = ~nodes.is_leaf & (nodes.column >= link.n_features)
            distinct, numbers = self._label_splits(link, nodes, on_label)
            split = np.where(nodes.is_leaf, _LEAF, _ON_FEATURE)
            split[on_label] = numbers + sum(map(len, label_splits))
            label_splits.append(distinct)

            cell = np.where(split == _ON_FEATURE, nodes.column + at * link.n_features, 0)
            part = _FlatNodes(
                split=split.astype(np.int32),
                children=children.astype(np.int32),
                values=nodes.values.take(link.model.outputs, axis=1),
                cell=cell.astype(np.int32),
                threshold=nodes.threshold,
                nan_goes_right=nodes.nan_goes_left == 0,
            )
            parts.append(part)
        self._roots = np.concatenate(roots)
        self._nodes = _FlatNodes._make(map(np.concatenate, zip(*parts, strict=True)))
        # [split, side]: the slots that cannot go to that side.
        self._ruled_out = np.concatenate(label_splits)

    def _label_splits(self, link: TreeLink, nodes: Nodes, on_label: Marks) -> tuple[Bits, Indices]:
        """The distinct splits on labels, as the slots that each side rules out; and each node's."""
        inputs = nodes.column[on_label] - link.n_features
        labels = link.parents[inputs]
        most_values = len(link.label_cells)
        # [value, node]
        exists = np.arange(most_values)[:, None] < np.array(self._slots.arities)[labels]
        goes_left = exists & (link.label_cells[:, inputs] <= nodes.threshold[on_label])
        # Splits of one input that send as many values left send the same ones.
        keys = inputs * (most_values + 1) + goes_left.sum(axis=0)
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        values, splits = np.nonzero(exists[:, firsts])
        slots = np.array(self._slots.starts)[labels[firsts[splits]]] + values
        other_sides = goes_left[values, firsts[splits]].astype(np.intp)
        ruled_out = np.zeros((len(firsts), 2, 64 * self._words), bool)
        ruled_out[splits, other_sides, slots] = True
        return np.packbits(ruled_out, axis=2).view(np.uint64), numbers

    def of_row(self, row: Rows) -> "_ShrunkTrees":
        leaves, ruled_out = self._reachable_leaves(row)
        first_leaves = np.append(leaves.searchsorted(self._roots), len(leaves))
        values = self._nodes.values[leaves]
        return _ShrunkTrees(self._sums, self._slots, first_leaves, values, ruled_out)

    def _reachable_leaves(self, row: Rows) -> tuple[Indices, Bits]:
        """The leaves that the row can reach, tree by tree, and the slots that rule each one out."""
        nodes = self._nodes
        cells = np.concatenate([link.features(row.features)[0] for link in self._links])
        has_nan = np.isnan(cells).any()
        reached = self._roots
        ruled_out = np.zeros((len(reached), self._words), np.uint64)
        leaves = []
        ruled_out_at_leaves = []
        while len(reached):
            split = nodes.split.take(reached)
            ended = np.flatnonzero(split == _LEAF)
            leaves.append(reached.take(ended))
            ruled_out_at_leaves.append(ruled_out.take(ended, axis=0))

            # At a split on a feature, the row goes one way.
            on_feature = np.flatnonzero(split == _ON_FEATURE)
            parents = reached.take(on_feature)
            inputs = cells.take(nodes.cell.take(parents))
            goes_right = inputs > nodes.threshold.take(parents)
            if has_nan:
                goes_right |= np.isnan(inputs) & nodes.nan_goes_right.take(parents)
            one_child = nodes.children.take(2 * parents + goes_right)
            as_before = ruled_out.take(on_feature, axis=0)

            # At a split on a label it goes both ways, and each side rules out some more slots.
            on_label = np.flatnonzero(split > _ON_FEATURE)
            both_children = nodes.children.take(reached.take(on_label), axis=0)
            by_side = self._ruled_out.take(split.take(on_label), axis=0)
            by_side |= ruled_out.take(on_label, axis=0)[:, None]

            reached = np.concatenate([one_child, both_children.ravel()])
            ruled_out = np.concatenate([as_before, by_side.reshape(-1, self._words)])
        found = np.concatenate(leaves)
        order = found.argsort()
        return found[order], np.concatenate(ruled_out_at_leaves)[order]


class _ShrunkTrees(ExactRanges):
    """The leaves that one row can reach. Tree t has those from `first_leaves[t]` to the next's."""

    def __init__(
        self, sums: _Sums, slots: Slots, first_leaves: Indices, values: Floats, ruled_out: Bits
    ) -> None:
        self._sums = sums
        self._slots = slots
        self._first_leaves = first_leaves
        self._first_leaves_of_sums: list[int] = first_leaves[sums.first_trees].tolist()
        self._values = values
        self._ruled_out = ruled_out.T.copy()
        # One maximum finds both ends: that of the negated leaves is the lowest leaf, negated.
        self._signed = np.vstack([-values.T, values.T])

    def __call__(self, prefix: Prefix, links: slice) -> tuple[Floats, Floats]:
        sums = self._sums
        start = links.start * sums.per_link
        stop = links.stop * sums.per_link
        trees = slice(sums.first_trees[start], sums.first_trees[stop])
        leaves = slice(self._first_leaves_of_sums[start], self._first_leaves_of_sums[stop])
        clashes = self._ruled_out[:, leaves] & self._bits([prefix]).T
        values = np.where(clashes.any(axis=0), -np.inf, self._signed[:, leaves])
        by_tree = np.maximum.reduceat(values, self._first_leaves[trees] - leaves.start, axis=1)
        by_sum = np.add.reduceat(by_tree, sums.first_trees[start:stop] - trees.start, axis=1)
        by_sum *= sums.factors[start:stop]
        half = len(by_sum) // 2
        one_end = -by_sum[:half].T.ravel()
        other_end = by_sum[half:].T.ravel()
        offsets = sums.offsets[links].ravel()
        # A negative calibration slope swaps the ends.
        return np.minimum(one_end, other_end) + offsets, np.maximum(one_end, other_end) + offsets

    def scores(self, link: int, prefixes: Sequence[Prefix]) -> Floats:
        sums = self._sums
        bits = self._bits(prefixes)[:, :, None]
        totals = []
        for at in range(link * sums.per_link, (link + 1) * sums.per_link):
            leaves = slice(self._first_leaves_of_sums[at], self._first_leaves_of_sums[at + 1])
            # On the link's own level, just one leaf of each tree is left.
            reached = ~(self._ruled_out[:, leaves] & bits).any(axis=1)
            totals.append(reached @ self._values[leaves] * sums.factors[at])
        scores: Floats = np.concatenate(totals, axis=1) + sums.offsets[link]
        return scores

    def _bits(self, prefixes: Sequence[Prefix]) -> Bits:
        taken = np.zeros((len(prefixes), 64 * len(self._ruled_out)), bool)
        for line, prefix in zip(taken, prefixes, strict=True):
            line[: self._slots.starts[len(prefix)]] = self._slots.taken(prefix)
        return np.packbits(taken, axis=1).view(np.uint64)
