"""ReLU networks. The first layer is linear, so its feature part is computed once a row."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier

from core.chains.coding import Floats, Indices
from core.chains.links.heads import odds_head
from core.chains.links.link import Rows, ScoredLink, SoftmaxLink, in_blocks
from core.chains.links.scalers import Scaler
from core.chains.links.scores import Linear


@dataclass(frozen=True)
class Network:
    """A ReLU stands before each of the `later` layers."""

    first: Linear
    later: list[Linear]

    def behind(self, scaler: Scaler) -> "Network":
        return replace(self, first=self.first.behind(scaler))


def read_network(model: Any) -> Network | Linear | None:
    if type(model) is not MLPClassifier or model.activation != "relu":
        return None
    first, *later = (
        Linear(np.asarray(weights, np.float64), np.asarray(intercepts, np.float64))
        for weights, intercepts in zip(model.coefs_, model.intercepts_, strict=True)
    )
    return Network(first, later) if later else first


class NetworkLink(ScoredLink):
    """The scores of `first` are what goes into the first hidden layer."""

    def __init__(self, first: SoftmaxLink, later: list[Linear]) -> None:
        self.first, self.later = first, later
        self.head, self._widest = odds_head(self.widths[-1]), max(self.widths)

    @property
    def widths(self) -> tuple[int, ...]:
        return (*self.first.widths, *(len(layer.intercepts) for layer in self.later))

    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return in_blocks(self._forward, self._widest, rows, which, prefixes)

    def _forward(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        units = self.first.scores(rows, which, prefixes)
        for layer in self.later:
            units = np.maximum(units, 0, out=units) @ layer.weights + layer.intercepts
        return units
