"""Decision trees, forests and boosting: each score is a sum over trees.

The trees stay the model's own, so they cost no memory, and compiled code walks them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import ensemble, tree
from sklearn.utils import get_tags

from core.chains.coding import Coding, Floats, Indices, Matrix, dense, take
from core.chains.links.heads import Head, Shares, Sigmoid, odds_head
from core.chains.links.link import Rows, ScoredLink, in_blocks, not_finite
from core.chains.links.scalers import Scaler, scaled
from core.errors import InputError

_SINGLE = tree.DecisionTreeClassifier, tree.ExtraTreeClassifier
_FORESTS = ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier
_NO_CATEGORIES = np.zeros((0, 8), np.uint32), np.zeros(0, np.uint32)


class Nodes(NamedTuple):
    """One tree, with its root first. An input up to the threshold goes left."""

    is_leaf: NDArray[np.bool_]
    column: Indices
    threshold: Floats
    nan_goes_left: NDArray[Any]
    left: Indices
    right: Indices
    values: Floats


@dataclass(frozen=True)
class Trees(ABC):
    """The scores are `factor` times each list of trees' summed leaves, plus `offsets`.

    A forest is one list, whose leaves hold a share for each class, of which `outputs` count.
    Boosting has a list for each score.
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

    def behind(self, scaler: Scaler) -> "Trees":
        return replace(self, scalers=(scaler, *self.scalers), takes_infinity=False)

    def calibrated(self, slope: float, offset: float) -> "Trees":
        """Of a forest's two shares, a calibrator is given the second."""
        factor, offsets = slope * self.factor, slope * self.offsets[-1:] + offset
        return replace(
            self, factor=factor, offsets=offsets, head=Sigmoid, outputs=self.outputs[-1:]
        )

    @abstractmethod
    def total(self, trees: list[Any], inputs: Floats) -> Floats:
        """(n, what a leaf holds), summed over these trees."""

    @abstractmethod
    def nodes(self, tree: Any) -> Nodes: ...


class _Plain(Trees):
    precision = np.float32

    def total(self, trees: list[Any], inputs: Floats) -> Floats:
        total: Floats = trees[0].predict(inputs)
        for each in trees[1:]:
            total += each.predict(inputs)
        return total

    def nodes(self, tree: Any) -> Nodes:
        left, right = tree.children_left, tree.children_right
        splits = tree.feature, tree.threshold, tree.missing_go_to_left
        return Nodes(left < 0, *splits, left, right, tree.value[:, 0])


class _Histogram(Trees):
    precision = np.float64

    def total(self, trees: list[Any], inputs: Floats) -> Floats:
        total = np.zeros(len(inputs))
        for each in trees:
            total += each.predict(inputs, *_NO_CATEGORIES, 1)
        return total[:, None]

    def nodes(self, tree: Any) -> Nodes:
        names = "feature_idx", "num_threshold", "missing_go_to_left", "left", "right"
        nodes = tree.nodes
        return Nodes._make(
            [nodes["is_leaf"] > 0, *(nodes[n] for n in names), nodes["value"][:, None]]
        )


def read_trees(model: Any) -> Trees | None:
    """Boosting's `decision_function`, or the others' `predict_proba`."""
    kind = type(model)
    if kind in _SINGLE or kind in _FORESTS:
        members, count = [model] if kind in _SINGLE else model.estimators_, len(model.classes_)
        trees, takes_nan = [m.tree_ for m in members], get_tags(members[0]).input_tags.allow_nan
        outputs = tuple(range(count))
        return _Plain([trees], 1 / len(trees), np.zeros(count), Shares, takes_nan, outputs=outputs)
    # A first guess of the user's own may depend on the inputs.
    if kind is ensemble.GradientBoostingClassifier and model.init in (None, "zero"):
        sums = [[member.tree_ for member in members] for members in model.estimators_.T]
        start = model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0]
        return _Plain(sums, model.learning_rate, start, odds_head(len(sums)), takes_nan=False)
    if kind is ensemble.HistGradientBoostingClassifier and model.is_categorical_ is None:
        sums = list(map(list, zip(*model._predictors, strict=True)))
        start, head = model._baseline_prediction.ravel(), odds_head(len(sums))
        return _Histogram(sums, 1.0, start, head, takes_nan=True, takes_infinity=True)
    return None


class TreeLink(ScoredLink):
    """`held[value, i]` is input i after the features, when label `parents[i]` has that value."""

    def __init__(self, trees: Trees, coding: Coding, seen: Indices, n_features: int) -> None:
        self.trees, self.head, self.n_features = trees, trees.head, n_features
        self.parents, held = coding.contents(seen)
        self._places = np.arange(len(seen))
        self.held = scaled(held, trees.scalers, n_features + self._places).astype(trees.precision)

    @property
    def widths(self) -> tuple[int, ...]:
        return (len(self.trees.offsets),)

    def features(self, given: Matrix) -> Floats:
        """As the trees see them. What the model would refuse is refused."""
        trees = self.trees
        with np.errstate(over="ignore", invalid="ignore"):
            features = scaled(dense(given), trees.scalers, slice(self.n_features))
            features = features.astype(trees.precision, copy=False)
        if not np.isfinite(features).all():
            takes_nan = trees.takes_nan and not sparse.issparse(given)
            if np.isnan(features).any() and not takes_nan:
                raise not_finite()
            if np.isinf(features).any() and not trees.takes_infinity:
                raise InputError(
                    "The features contain infinity, or a number too large for this model."
                )
        return features

    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return in_blocks(self._walk, self.n_features + len(self.parents), rows, which, prefixes)

    def _walk(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        trees, labels = self.trees, self.held[prefixes[:, self.parents], self._places]
        inputs = np.concatenate([self.features(take(rows.features, which)), labels], axis=1)
        totals = [trees.total(each, inputs).take(trees.outputs, axis=1) for each in trees.sums]
        return np.concatenate(totals, axis=1) * trees.factor + trees.offsets
