"""All the links of a fitted chain, ready to be evaluated quickly.

Most models' scores have a part that depends only on the features. That part is computed once for
each row, by `prepare`, and each node then adds only the part of its earlier labels.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from core.chains.box.box import Box
from core.chains.coding import Coding, Floats, Indices, Matrix, dense
from core.chains.linear_chain import LinearChain
from core.chains.links.bayes import Bayes
from core.chains.links.extremes import Extremes
from core.chains.links.kernels import Kernels, RadialLink
from core.chains.links.link import (
    AveragedLink,
    ConstantLink,
    Link,
    ModelLink,
    Rows,
    ScoredLink,
    SigmoidLink,
    SoftmaxLink,
    not_finite,
)
from core.chains.links.networks import Network, NetworkLink
from core.chains.links.recognition import Score
from core.chains.links.scores import Linear, Radial
from core.chains.links.trees import TreeLink, Trees


class Cascade:
    """The links of a chain, in chain order.

    `models[j]` predicts label j from the features and the label columns `seen[j]`, or is None for a
    constant label. `scores[j]` is what was read from its parameters; if that is None, the model's
    own `predict_proba` is called.

    A link is handed the earlier labels, or all labels if `undirected`, and ignores those that it
    does not see.
    """

    def __init__(
        self,
        models: Sequence[Any],
        scores: Sequence[Sequence[Score] | None],
        coding: Coding,
        n_features: int,
        seen: Sequence[Indices],
        undirected: bool = False,
    ) -> None:
        self.coding, self._n_features = coding, n_features
        self.independent = not any(map(len, seen))
        """Whether no link sees a label, so that greedy's answer is the best."""
        self.parents = [np.unique(coding.contents(columns)[0]).tolist() for columns in seen]
        """For each link, the levels that it sees."""
        self.columns = 0
        """How many columns `Rows.scores` has. The links take theirs in level order."""
        self._linear: list[tuple[slice, Linear]] = []
        self._radial: dict[bytes, list[tuple[RadialLink, Radial]]] = {}
        self._bayes: list[tuple[slice, Bayes]] = []
        self.links: list[Link] = []
        for level, (model, parts) in enumerate(zip(models, scores, strict=True)):
            if parts is None:
                self.links.append(
                    ConstantLink() if model is None else ModelLink(model, coding, seen[level])
                )
            else:
                labels = len(models) if undirected else level
                links = [self._link(part, labels, seen[level]) for part in parts]
                self.links.append(links[0] if len(links) == 1 else AveragedLink(links))
        # One matrix product fills the columns of all the linear scores.
        linear = [(slice(0, 0), Linear(np.empty((n_features, 0)), np.empty(0))), *self._linear]
        self._linear_columns: Indices = np.r_[tuple(columns for columns, _ in linear)]
        self._weights: Floats = np.hstack([s.weights[:n_features] for _, s in linear])
        self._intercepts: Floats = np.concatenate([s.intercepts for _, s in linear])
        self._kernels = [Kernels(alike, n_features) for alike in self._radial.values()]
        del self._linear, self._radial

    def _link(self, score: Score, labels: int, seen: Indices) -> ScoredLink:
        """The link is handed the first `labels` labels."""
        features, coding = self._n_features, self.coding
        if isinstance(score, Trees):
            return TreeLink(score, coding, seen, features)
        if isinstance(score, Bayes):
            weights = score.label_weights(coding, seen, features, labels)
            additive = self._additive(weights, coding.one_hot, labels)
            self._bayes.append((additive.columns, score))
            return additive
        inputs = np.concatenate([np.arange(features), features + seen])
        count = features + coding.width(labels)
        if isinstance(score, Radial):
            score = score.among(inputs, count)
            link = RadialLink(self.columns, score, features, coding)
            scaling = score.scale[:features].tobytes() + score.shift[:features].tobytes()
            self._radial.setdefault(scaling, []).append((link, score))
            self.columns = link.columns.stop
            return link
        linear = (score.first if isinstance(score, Network) else score).among(inputs, count)
        additive = self._additive(linear.weights[features:], coding, labels)
        self._linear.append((additive.columns, linear))
        return NetworkLink(additive, score.later) if isinstance(score, Network) else additive

    def _additive(self, weights: Floats, coding: Coding, labels: int) -> SoftmaxLink:
        start, count = self.columns, weights.shape[1]
        self.columns += count
        parts = slice(start, self.columns), weights, coding
        return SigmoidLink(*parts, labels) if count == 1 else SoftmaxLink(*parts)

    def __getstate__(self) -> dict[str, Any]:
        return _without_caches(vars(self))

    @cached_property
    def known(self) -> tuple[bool, ...]:
        """For each link, whether it does without `predict_proba`."""
        return tuple(not isinstance(link, ModelLink) for link in self.links)

    @cached_property
    def from_parameters(self) -> bool:
        """Whether no link has to be asked through `predict_proba`."""
        return all(self.known)

    @cached_property
    def extremes(self) -> Extremes:
        return Extremes(self.links, self.coding)

    @cached_property
    def linear(self) -> LinearChain | None:
        return LinearChain.of(self.links, self.coding)

    @cached_property
    def box(self) -> Box:
        return Box(self.links, self.coding.arities)

    @property
    def cells_per_row(self) -> int:
        """How much memory `prepare` takes."""
        return self._n_features + self.columns + sum(kernels.size for kernels in self._kernels)

    def feature_weights(self, columns: slice) -> Floats | None:
        """(features, scores) weights of these columns of `Rows.scores`, if they are linear."""
        own = (columns.start <= self._linear_columns) & (self._linear_columns < columns.stop)
        return self._weights[:, own] if own.any() else None

    def prepare(self, features: Matrix) -> Rows:
        """All that the links need of the features, computed once."""
        if not np.isfinite(scores := self.feature_parts(features)).all():
            raise not_finite()
        return Rows(features, scores)

    def feature_parts(self, features: Matrix) -> Floats:
        scores = np.empty((features.shape[0], self.columns))
        if self.columns and isinstance(features, pd.DataFrame):
            features = dense(features)
        # A threshold would hide a NaN, which the other models pass on to their scores.
        cells = features.data if sparse.issparse(features) else features
        if self._bayes and not np.isfinite(cells).all():
            raise not_finite()
        with np.errstate(invalid="ignore", over="ignore"):
            if len(self._intercepts):
                scores[:, self._linear_columns] = features @ self._weights + self._intercepts
            for kernels in self._kernels:
                kernels.fill(features, scores)
            for columns, bayes in self._bayes:
                scores[:, columns] = bayes.feature_part(features)
        return scores


def _without_caches(state: dict[str, Any]) -> dict[str, Any]:
    """The state to pickle. Cached parts can be as large as the models, and are quick to remake."""
    cached = {name for name, part in vars(Cascade).items() if isinstance(part, cached_property)}
    return {name: part for name, part in state.items() if name not in cached}
