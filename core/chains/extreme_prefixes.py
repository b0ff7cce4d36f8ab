"""The weight-sign shortcut of h_l (eq. 10): the prefixes that push a link's score furthest."""

from collections.abc import Iterable, Sequence

from core.chains.link import ConstantLink, Link
from core.chains.models.linear import has_linear_odds
from core.searching.prefixes import Prefix


class ExtremePrefixes:
    """For each monotone link, the earlier values that give its lowest and its highest score."""

    def __init__(self, links: Sequence[Link], arities: Sequence[int]) -> None:
        self.monotone = tuple(
            has_linear_odds(link) or isinstance(link, ConstantLink) for link in links
        )
        self._values: list[tuple[Prefix, Prefix]] = []
        for level, link in enumerate(links):
            added = link.added if has_linear_odds(link) else [[0.0]] * level
            lowest = tuple(parts.index(min(parts)) for parts in added)
            highest = tuple(parts.index(max(parts)) for parts in added)
            self._values.append((lowest, highest))
        self.has_keys = all(self.monotone) and 2 <= max(arities) <= 256
        """Whether `keys` works: all links are monotone, and each value fits in a byte."""
        self._bytes = []
        if self.has_keys:
            self._bytes = [(bytes(lowest), bytes(highest)) for lowest, highest in self._values]

    def below(self, prefix: Prefix, level: int) -> list[Prefix]:
        """The one or two nodes of `level` below `prefix` where its link's score is extreme."""
        low, high = (prefix + values[len(prefix) :] for values in self._values[level])
        return [low] if low == high else [low, high]

    def keys(self, prefix: Prefix, stop: int) -> Iterable[bytes]:
        """Those nodes for all levels up to `stop`, in the form in which a search counts them."""
        start = len(prefix)
        head = bytes(prefix)
        return (head + values[start:] for both in self._bytes[start:stop] for values in both)
