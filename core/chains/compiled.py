"""All the links of a fitted chain, arranged to be evaluated quickly.

Most models' scores have a part that depends only on the features. That part is computed once for
each row, by `prepare`, and each node then adds only the part of its earlier labels.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.chains.batch.messages import MOST_CELLS, MessagePassing
from core.chains.coding import Coding, Floats, Indices, Matrix, dense
from core.chains.extreme_prefixes import ExtremePrefixes
from core.chains.linear_chain import LinearChain
from core.chains.link import ConstantLink, Link, PredictProbaLink, Rows, not_finite
from core.chains.link_bounds import ChainBounds
from core.chains.models.base import (
    AveragedLink,
    FeatureParts,
    KnownModel,
    LinkInputs,
    ScoredLink,
    parts_of,
)
from core.rules.mask import Mask

THIN_UP_TO = 2**10
"""The most entries of a message, and so the most settings of one link's parents."""
THIN_UP_TO_IF_SLOW = 2**6
"""The most settings of a link's parents, if some link has to be asked through `predict_proba`."""


class CompiledChain:
    """The links of a chain, in chain order.

    `estimators[j]` predicts label j from the features and the label columns `seen[j]`, or is None
    for a constant label. `known[j]` is what was read from its parameters. If that is None, the
    estimator's own `predict_proba` is called.

    A link is handed the earlier labels, or all labels if `undirected`, and ignores those that it
    does not see.
    """

    def __init__(
        self,
        estimators: Sequence[Any],
        known: Sequence[Sequence[KnownModel] | None],
        coding: Coding,
        n_features: int,
        seen: Sequence[Indices],
        undirected: bool = False,
    ) -> None:
        self.coding = coding
        self._n_features = n_features
        self.parents = [np.unique(coding.contents(columns)[0]).tolist() for columns in seen]
        """For each link, the levels that it sees."""
        self._n_columns = 0  # of `Rows.scores`; the links take theirs in level order
        self.links: list[Link] = []
        for level, (estimator, models) in enumerate(zip(estimators, known, strict=True)):
            if estimator is None:
                self.links.append(ConstantLink())
            elif models is None:
                self.links.append(PredictProbaLink(estimator, coding, seen[level]))
            else:
                n_labels = len(estimators) if undirected else level
                inputs = LinkInputs(n_features, coding, seen[level], n_labels)
                self.links.append(self._link_of(models, inputs))
        self._feature_parts = _feature_parts_of(self.links)
        self.known = tuple(not isinstance(link, PredictProbaLink) for link in self.links)
        """For each link, whether it does without `predict_proba`."""
        self.from_parameters = all(self.known)

    def _link_of(self, models: Sequence[KnownModel], inputs: LinkInputs) -> Link:
        parts = []
        for model in models:
            part = model.link(inputs, self._n_columns)
            self._n_columns = part.columns.stop
            parts.append(part)
        return parts[0] if len(parts) == 1 else AveragedLink(parts)

    @cached_property
    def extreme_prefixes(self) -> ExtremePrefixes:
        return ExtremePrefixes(self.links, self.coding.arities)

    @cached_property
    def linear(self) -> LinearChain | None:
        return LinearChain.of(self.links, self.coding.arities)

    @cached_property
    def remembered(self) -> list[list[int]]:
        """For each level and the leaves, the earlier labels that a link from there on still sees.

        Their values are a node's state.
        """
        last_readers = {each: level for level, own in enumerate(self.parents) for each in own}
        found: list[list[int]] = [[]]
        for level in range(len(self.links)):
            earlier = [*found[-1], level] if self.coding.arities[level] > 1 else found[-1]
            found.append([each for each in earlier if last_readers.get(each, 0) > level])
        return found

    @cached_property
    def forgets(self) -> bool:
        """Whether two inner nodes can have one state. In a full chain they cannot."""
        varying = sum(arity > 1 for arity in self.coding.arities[:-1])
        return sum(self.coding.arities[each] > 1 for each in self.parents[-1]) < varying

    def messages_under(self, mask: Mask | None) -> MessagePassing | None:
        """For a thin structure, with the rules of this mask. Other chains are searched."""
        if not self.forgets:
            return None
        arities = self.coding.arities
        most_nodes = THIN_UP_TO if self.from_parameters else THIN_UP_TO_IF_SLOW
        most_cells = THIN_UP_TO * max(arities) if mask is None else MOST_CELLS
        return MessagePassing.of(arities, self.parents, most_nodes, most_cells, mask)

    @cached_property
    def messages(self) -> MessagePassing | None:
        return self.messages_under(None)

    @cached_property
    def bounds(self) -> ChainBounds:
        return ChainBounds(self.links, self.coding.arities)

    @property
    def cells_per_row(self) -> int:
        """How much memory `prepare` takes."""
        working = sum(parts.cells_per_row for parts in self._feature_parts)
        return self._n_features + self._n_columns + working

    def prepare(self, features: Matrix) -> Rows:
        """All that the links need of the features, computed once."""
        scores = self.feature_scores(features)
        if not np.isfinite(scores).all():
            raise not_finite()
        return Rows(features, scores)

    def feature_scores(self, features: Matrix) -> Floats:
        """`Rows.scores`, which may not be finite."""
        scores = np.empty((features.shape[0], self._n_columns))
        if self._n_columns and isinstance(features, pd.DataFrame):
            features = dense(features)
        with np.errstate(invalid="ignore", over="ignore"):
            for parts in self._feature_parts:
                parts.fill(features, scores)
        return scores


def _feature_parts_of(links: Sequence[Link]) -> list[FeatureParts]:
    by_kind: dict[type[ScoredLink], list[ScoredLink]] = defaultdict(list)
    for link in links:
        for part in parts_of(link):
            by_kind[type(part)].append(part)
    return [parts for kind, alike in by_kind.items() for parts in kind.feature_parts(alike)]
