"""The next token's probabilities, and what temperature, top-k and top-p do to them."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError, check_count
from core.searching.edges import WideEdges

Logs = NDArray[np.float64]


class TokenEdges(WideEdges):
    """The logarithm of each token's probability."""

    def __init__(self, logs: Logs) -> None:
        self.logs = logs

    def __len__(self) -> int:
        return len(self.logs)

    def __getitem__(self, token: Any) -> Any:
        return self.logs[token].tolist()

    def __iter__(self) -> Iterator[float]:
        yield from self.logs.tolist()

    def likeliest(self, count: int, without: Collection[int]) -> list[int]:
        ranked = top_tokens(self.logs, count + len(without)).tolist()
        return [token for token in ranked if token not in without][:count]

    def mass(self, without: Collection[int]) -> float:
        return float(np.exp(np.delete(self.logs, list(without))).sum())


def top_tokens(scores: NDArray[Any], count: int) -> NDArray[np.intp]:
    """The `count` best tokens, in order. Sorting them all would take longer than a small model."""
    [found] = np.nonzero(scores >= _kth_largest(scores, count))
    return found[np.argsort(-scores[found], kind="stable")[:count]]


def _kth_largest(scores: NDArray[Any], k: int) -> Any:
    place = -min(k, len(scores))
    return np.partition(scores, place)[place]


@dataclass(frozen=True)
class Decoding:
    """Temperature, top-k and top-p, applied in this order as in `transformers`."""

    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0

    def __post_init__(self) -> None:
        if not (isinstance(self.temperature, Real) and 0.01 <= self.temperature <= 100):
            hint = (
                " Greedy search is what a temperature of 0 does." if self.temperature == 0 else ""
            )
            raise InputError(
                f"The temperature is a number from 0.01 to 100, not {self.temperature!r:.40}.{hint}"
            )
        if self.top_k is not None:
            check_count("top_k", self.top_k, 1)
        if not (isinstance(self.top_p, Real) and 0 < self.top_p <= 1):
            raise InputError(f"top_p is a number above 0 and up to 1, not {self.top_p!r:.40}.")

    @property
    def texts(self) -> tuple[str, ...]:
        """The settings that change the model's own probabilities, in words."""
        texts = []
        if self.temperature != 1:
            texts.append(f"temperature {self.temperature:g}")
        if self.top_k is not None:
            texts.append(f"top-k {self.top_k}")
        if self.top_p != 1:
            texts.append(f"top-p {self.top_p:g}")
        return tuple(texts)

    def edges(self, logits: NDArray[Any]) -> TokenEdges:
        """What is cut gets the probability 0, and the rest is scaled up to sum to 1."""
        from scipy.special import log_softmax

        scores = logits.astype(np.float64) / self.temperature
        if self.top_k is not None:
            scores[scores < _kth_largest(scores, self.top_k)] = -math.inf
        if self.top_p < 1:
            order = np.argsort(-scores, kind="stable")
            sums = np.exp(log_softmax(scores[order])).cumsum()
            kept = np.searchsorted(sums, self.top_p) + 1
            scores[order[kept:]] = -math.inf
        return TokenEdges(log_softmax(scores))
