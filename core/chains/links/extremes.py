"""The weight-sign shortcut of h_l (eq. 10): the prefixes that push a link's score furthest."""

from collections.abc import Iterable, Sequence

import numpy as np

from core.chains.coding import Coding, Floats
from core.chains.links.link import ConstantLink, Link, SigmoidLink
from core.chains.slots import Slots
from core.searching.prefixes import Prefix


class Extremes:
    """For each monotone link, the parent values that give its lowest and its highest score."""

    def __init__(self, links: Sequence[Link], coding: Coding) -> None:
        depth = len(links)
        self._slots = Slots(coding.arities)
        self.monotone = tuple(isinstance(link, SigmoidLink | ConstantLink) for link in links)
        self._values: list[tuple[Prefix, Prefix]] = []
        self._columns = np.zeros(depth, np.intp)
        self._constant = np.array([isinstance(link, ConstantLink) for link in links])
        self._weights = np.zeros((depth, sum(coding.arities)))
        # [side, i, k]: what parent k adds to link i's score, at its lowest and its highest.
        added = np.zeros((2, depth, depth))
        for level, link in enumerate(links):
            table = link.added if isinstance(link, SigmoidLink) else [[0.0]] * level
            lowest = tuple(values.index(min(values)) for values in table)
            highest = tuple(values.index(max(values)) for values in table)
            self._values.append((lowest, highest))
            if isinstance(link, SigmoidLink):
                self._columns[level] = link.columns.start
                self._weights[level] = link.by_slot()[:, 0]
                added[:, level, :level] = list(map(min, table)), list(map(max, table))
        self._from_parent_on = added[:, :, ::-1].cumsum(axis=2)[:, :, ::-1]
        self.vectorised = all(self.monotone) and max(coding.arities) in range(2, 257)
        self._bytes = [(bytes(a), bytes(b)) for a, b in self._values] if self.vectorised else []

    def prefixes(self, prefix: Prefix, level: int) -> list[Prefix]:
        """The one or two nodes of `level` below `prefix` where its link's score is extreme."""
        low, high = (prefix + values[len(prefix) :] for values in self._values[level])
        return [low] if low == high else [low, high]

    def level_maxima(
        self, scores: Floats, prefix: Prefix, stop: int
    ) -> tuple[float, Iterable[bytes]]:
        """log h_l down to `stop` for a row's `scores`, and the extreme prefixes it stands for."""
        start, coded = len(prefix), self._slots.taken(prefix)
        levels = slice(start, stop)
        known = scores[self._columns[levels]] + self._weights[levels, : len(coded)] @ coded
        low, high = known + self._from_parent_on[:, levels, start]
        margins = np.maximum(-low, high)[~self._constant[levels]]
        head = bytes(prefix)
        used = (head + values[start:] for both in self._bytes[levels] for values in both)
        return -float(np.logaddexp(0, -margins).sum()), used
