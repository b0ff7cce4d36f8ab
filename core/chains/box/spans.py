"""The interface for bounding a kind of link: the lowest and highest scores below a node."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from core.chains.coding import Floats, Indices
from core.chains.links.link import Rows, SoftmaxLink
from core.chains.slots import Slots
from core.searching.prefixes import Prefix

Ends = Callable[[Prefix, int], tuple[Floats, Floats]]
"""Below a prefix, the lowest and highest scores of the links from a given one on, end to end."""


class Spans(ABC):
    """Links of one kind and shape, in level order, laid out to be bounded all at once."""

    most_links: ClassVar[int | None] = None
    """A kind that pads each link to the size of the last wastes less on a few at a time."""

    @abstractmethod
    def __init__(self, links: Sequence[Any], levels: Sequence[int], slots: Slots) -> None: ...

    @abstractmethod
    def of_row(self, row: Rows) -> Ends:
        """With the row's features put in. No link that is asked for lies above the prefix's end."""


def additive_parts(
    links: Sequence[SoftmaxLink], labels: int, slots: Slots
) -> tuple[Indices, Floats]:
    """The links' columns of `Rows.scores`, and what each slot of the first `labels` adds."""
    added = np.hstack([link.by_slot()[: slots.starts[labels]] for link in links])
    return np.r_[tuple(link.columns for link in links)], added
