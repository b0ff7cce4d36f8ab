"""What a kind of model provides: its parameters, its edges and its bound."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from core.chains.coding import Coding, Floats, Indices, Matrix
from core.chains.link import Link, Rows
from core.chains.models.heads import Head
from core.chains.models.scalers import Scaler
from core.chains.slots import Slots
from core.searching.prefixes import Prefix

Ranges = Callable[[Prefix, slice], tuple[Floats, Floats]]
"""For one row: the lowest and the highest scores that some links can have below a node.

The slice has a start and a stop, and picks among the links of a `ScoreRanges`. None of those that
it picks lies above the node. Each of the two arrays has their scores end to end.
"""


@dataclass(frozen=True)
class LinkInputs:
    """What one link's model is given: the features, and then some of the coding's columns."""

    n_features: int
    coding: Coding
    seen: Indices
    """The columns of the coding that the model was fitted to."""
    n_labels: int
    """The length of the prefixes that the link is asked about."""

    def over_all_labels(self, values: Floats) -> Floats:
        """A line for each label column of a prefix: that of `values` if it is seen, and else 0."""
        spread = np.zeros((self.coding.width(self.n_labels), *values.shape[1:]))
        spread[self.seen] = values
        return spread


class ScoreRanges(ABC):
    """The bound on some links of one kind and shape, laid out to be computed all at once."""

    @abstractmethod
    def of_row(self, row: Rows) -> Ranges:
        """With the row's features put in."""


class ExactRanges(ABC):
    """`Ranges` that can also give the scores themselves, at nodes of a link's own level."""

    @abstractmethod
    def __call__(self, prefix: Prefix, links: slice) -> tuple[Floats, Floats]: ...

    @abstractmethod
    def scores(self, link: int, prefixes: Sequence[Prefix]) -> Floats:
        """(n, scores)."""


class FeatureParts(ABC):
    """The parts of some links' scores that depend only on the features."""

    cells_per_row = 0
    """The memory that `fill` takes besides its result."""

    @abstractmethod
    def fill(self, features: Matrix, scores: Floats) -> None:
        """Write them into those links' columns of `scores`."""


class ScoredLink(Link):
    """A link that computes some scores from parameters, of which its `head` makes edges."""

    head: type[Head]
    widths: tuple[int, ...]
    """The sizes of any hidden layers, and last the number of scores."""
    columns: slice
    """Its columns of `Rows.scores`, which may be none."""
    bounded_at_once: ClassVar[int | None] = None
    """A kind whose ranges pad each link to the size of the last wastes less on a few at a time."""
    ranges_read_more: ClassVar[bool] = False
    """Whether the ranges use fields of the model that the edges do not, and so need a check."""

    @abstractmethod
    def scores(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        """(n, scores), for row `which[i]` under `prefixes[i]`."""

    @classmethod
    @abstractmethod
    def ranges(cls, links: Sequence[Self], levels: Sequence[int], slots: Slots) -> ScoreRanges:
        """The bound on these links, which have the same head and widths and are in level order."""

    @classmethod
    def feature_parts(cls, links: Sequence[Self]) -> list[FeatureParts]:
        """What fills the columns of all a chain's links of this kind."""
        return []

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        return self.head.logs(self.scores(rows, which, prefixes))


class KnownModel(ABC):
    """The parameters of a fitted model. Only exact types are read, since a subclass may differ."""

    @classmethod
    @abstractmethod
    def read(cls, model: Any) -> "KnownModel | None":
        """What gives the model's `predict_proba`. None if the model is not of this kind."""

    @classmethod
    def read_calibrated(cls, model: Any, slope: float, offset: float) -> "KnownModel | None":
        """The same for two values whose log odds are `slope * the model's decision + offset`."""
        return None

    @abstractmethod
    def behind(self, scaler: Scaler) -> "KnownModel":
        """This model, when its inputs go through the scaler first."""

    @abstractmethod
    def link(self, inputs: LinkInputs, first_column: int) -> ScoredLink:
        """The link may take columns of `Rows.scores` from `first_column` on."""

    def made_up_features(self, noise: Floats) -> Floats:
        """Rows to check the link on, given random ones around 0."""
        return noise


class AveragedLink(Link):
    """The mean of several calibrated models."""

    def __init__(self, parts: Sequence[ScoredLink]) -> None:
        self.parts = parts

    def log_probabilities(self, rows: Rows, which: Indices, prefixes: Indices) -> Floats:
        logs = [part.log_probabilities(rows, which, prefixes) for part in self.parts]
        log_mean: Floats = np.minimum(np.logaddexp.reduce(logs) - math.log(len(logs)), 0)
        return log_mean


def parts_of(link: Link) -> Sequence[ScoredLink]:
    """The models that were read for a link. It gives their mean."""
    if isinstance(link, AveragedLink):
        return link.parts
    return [link] if isinstance(link, ScoredLink) else []


def all_columns(links: Sequence[ScoredLink]) -> Indices:
    """The links' columns of `Rows.scores`, end to end."""
    return np.concatenate([np.arange(link.columns.start, link.columns.stop) for link in links])
