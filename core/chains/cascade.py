"""All the links of a fitted chain, each by the quickest exact route."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from core.chains.coding import Coding, Floats, Indices, Matrix
from core.chains.linear_chain import LinearChain
from core.chains.links.extremes import Extremes
from core.chains.links.kernels import Kernels, RadialLink
from core.chains.links.link import (
    AveragedLink,
    ConstantLink,
    Link,
    ModelLink,
    Rows,
    SigmoidLink,
    SoftmaxLink,
)
from core.chains.links.recognition import Linear, Radial, log_odds
from core.errors import InputError


class Cascade:
    """`models[j]` predicts label j from the features and the coded labels `seen[j]`, or is None.

    A link is handed its prefix, or if `undirected` all labels, and ignores what it does not see.
    """

    def __init__(
        self,
        models: Sequence[Any],
        coding: Coding,
        n_features: int,
        seen: Sequence[Indices],
        undirected: bool = False,
    ) -> None:
        self.coding, self._n_features = coding, n_features
        self.independent = not any(map(len, seen))
        """Whether no link sees a label, so that greedy's answer is the best."""
        scores = [None if model is None else log_odds(model) for model in models]
        for level, parts in enumerate(scores):
            inputs = np.concatenate([np.arange(n_features), n_features + seen[level]])
            count = n_features + coding.width(len(models) if undirected else level)
            scores[level] = parts and [part.among(inputs, count) for part in parts]
        # The linear scores come first, so that one matrix product fills their columns.
        linear = [part for parts in scores for part in parts or () if isinstance(part, Linear)]
        none = Linear(np.empty((n_features, 0)), np.empty(0))
        self._weights: Floats = np.hstack([s.weights[:n_features] for s in (none, *linear)])
        self._intercepts: Floats = np.concatenate([s.intercepts for s in (none, *linear)])
        self._next_linear, self.columns = 0, len(self._intercepts)
        self._radial: dict[bytes, list[tuple[RadialLink, Radial]]] = {}
        self.links: list[Link] = []
        for level, (model, parts) in enumerate(zip(models, scores, strict=True)):
            if parts is None:
                self.links.append(
                    ConstantLink() if model is None else ModelLink(model, coding, seen[level])
                )
            else:
                links = [self._link(part, level) for part in parts]
                self.links.append(links[0] if len(links) == 1 else AveragedLink(links))
        self._kernels = [Kernels(alike, n_features) for alike in self._radial.values()]
        del self._radial

    @cached_property
    def from_parameters(self) -> bool:
        """Whether no link has to be asked through `predict_proba`."""
        return not any(isinstance(link, ModelLink) for link in self.links)

    def _link(self, score: Linear | Radial, level: int) -> Link:
        features = self._n_features
        if isinstance(score, Radial):
            link = RadialLink(self.columns, score, features, self.coding)
            scaling = score.scale[:features].tobytes() + score.shift[:features].tobytes()
            self._radial.setdefault(scaling, []).append((link, score))
            self.columns = link.columns.stop
            return link
        start, count = self._next_linear, len(score.intercepts)
        self._next_linear += count
        parts = slice(start, start + count), score.weights[features:], self.coding
        return SigmoidLink(*parts, level) if count == 1 else SoftmaxLink(*parts)

    @cached_property
    def extremes(self) -> Extremes:
        return Extremes(self.links, self.coding)

    @cached_property
    def linear(self) -> LinearChain | None:
        return LinearChain.of(self.links, self.coding)

    @property
    def cells_per_row(self) -> int:
        """How much memory `prepare` takes."""
        return self._n_features + self.columns + sum(kernels.size for kernels in self._kernels)

    def prepare(self, features: Matrix) -> Rows:
        """All that the links need of the features, computed once."""
        scores, linear = np.empty((features.shape[0], self.columns)), len(self._intercepts)
        numbers = features
        if self.columns and isinstance(features, pd.DataFrame):
            numbers = features.to_numpy(np.float64, na_value=np.nan)
        with np.errstate(invalid="ignore", over="ignore"):
            if linear:
                scores[:, :linear] = numbers @ self._weights + self._intercepts
            for kernels in self._kernels:
                kernels.fill(numbers, scores)
        if not np.isfinite(scores).all():
            raise InputError(
                "The features contain NaN or infinity, which this model cannot take. "
                "Fill them in with preprocessor=SimpleImputer()."
            )
        return Rows(features, scores)
