"""Probability trees: the protocol, what a search may ask beyond it, and trees from a table."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any, Protocol, runtime_checkable

from core.errors import InputError

Prefix = tuple[int, ...]
"""A node: the indices of the values chosen so far, in chain order."""

LogEdges = tuple[float, ...]
"""The logarithms of the edges that leave one node."""

# Wide enough for models that compute in single precision.
SUM_TOLERANCE = 1e-6


@runtime_checkable
class Tree(Protocol):
    """A probability tree. Any object with these two members can be searched."""

    @property
    def depth(self) -> int:
        """The number of labels."""

    def probabilities(self, prefix: Prefix) -> Sequence[float]:
        """P(next value | prefix), for each value of the next label."""


class BaseTree(ABC):
    """A tree with all that the searches ask of one. Subclasses override what they know better."""

    depth: int

    @abstractmethod
    def probabilities(self, prefix: Prefix) -> Sequence[float]:
        """P(next value | prefix), for each value of the next label."""

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        """The edges below several nodes of one level."""
        return [tuple(map(log, self.probabilities(prefix))) for prefix in prefixes]

    def node(self, prefix: object, *, inner: bool = False) -> Prefix:
        """A prefix from a user, checked to be a node, and if `inner` to be no leaf."""
        found = _parse_prefix(prefix)
        if len(found) > self.depth:
            raise InputError(f"The tree has {self.depth} labels, so it has no {describe(found)}.")
        if not self.has_values(found):
            raise InputError(f"The tree has no {describe(found)}: a value index is too large.")
        if inner and len(found) == self.depth:
            raise InputError(f"The tree has no edges below {describe(found)}: it is a leaf.")
        return found

    def has_values(self, prefix: Prefix) -> bool:
        """Whether each index in `prefix` is one of its label's values, as far as is known."""
        return True

    @property
    def arities(self) -> Sequence[int]:
        """The values per label, for forecasting costs; two where the tree does not say."""
        return (2,) * self.depth

    @property
    def monotone(self) -> Sequence[bool]:
        """Per link, whether its weights tell where on a level its largest edge lies."""
        return (False,) * self.depth

    def candidates(self, prefix: Prefix, level: int) -> list[Prefix] | None:
        """Nodes of `level` below `prefix`, one of which has the largest edge; None if unknown."""
        return None

    def level_maxima(self, prefix: Prefix, stop: int) -> tuple[float, Iterable[bytes]] | None:
        """log h_l down to level `stop` in one go, and the nodes it rests on; None if unknown."""
        return None

    @property
    def names(self) -> Sequence[str]:
        """The labels' names, in the data's own column order."""
        return [f"label {column + 1}" for column in range(self.depth)]

    @property
    def order(self) -> Sequence[int]:
        """The column that each level decides."""
        return range(self.depth)

    @property
    def values(self) -> Sequence[Sequence[Any]]:
        """What each level's value indices stand for."""
        return [range(arity) for arity in self.arities]

    def labels(self, prefix: Prefix) -> tuple[Any, ...]:
        """A leaf in the data's own column order and values."""
        chosen = (values[index] for values, index in zip(self.values, prefix, strict=True))
        return tuple(value for _, value in sorted(zip(self.order, chosen, strict=True)))


class TableTree(BaseTree):
    """A tree written out by hand.

    `table` maps each inner node to P(next label = 1 | prefix), or to a list with one probability
    per value. A node is a string of digits or a tuple of value indices.

    >>> TableTree({"": 0.5, "0": 0.25, "1": [0.2, 0.3, 0.5]}).probabilities((0,))
    (0.75, 0.25)
    """

    def __init__(self, table: Mapping[Any, float | Sequence[float]]) -> None:
        if not hasattr(table, "items"):
            raise InputError(
                f"A table is a dict from prefixes to probabilities, not {table!r:.60}."
            )
        self.table: dict[Prefix, tuple[float, ...]] = {}
        for key, value in table.items():
            prefix = _parse_prefix(key)
            if prefix in self.table:
                raise InputError(f"The table gives {describe(prefix)} twice.")
            self.table[prefix] = _distribution(prefix, _both_sides(prefix, value))
        self.depth = 1 + max(map(len, self.table), default=0)
        self._arities = self._check_shape()

    def _check_shape(self) -> list[int]:
        arities: list[int] = []
        level: list[Prefix] = [()]
        unreached = set(self.table)
        for _ in range(self.depth):
            for prefix in level:
                if prefix not in self.table:
                    raise InputError(f"The table has no probabilities for {describe(prefix)}.")
            unreached.difference_update(level)
            arities.append(max(len(self.table[prefix]) for prefix in level))
            level = [(*p, value) for p in level for value in range(len(self.table[p]))]
        if unreached:
            raise InputError(f"No edge in the table leads to {describe(min(unreached))}.")
        return arities

    def probabilities(self, prefix: Prefix) -> tuple[float, ...]:
        return self.table[self.node(prefix, inner=True)]

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return [tuple(map(log, self.table[prefix])) for prefix in prefixes]

    def has_values(self, prefix: Prefix) -> bool:
        return not prefix or prefix[-1] < len(self.table.get(prefix[:-1], ()))

    @property
    def arities(self) -> Sequence[int]:
        return self._arities


class _UserTree(BaseTree):
    """Someone else's `Tree`, with its answers checked."""

    def __init__(self, tree: Tree) -> None:
        if not isinstance(tree.depth, Integral) or tree.depth < 1:
            raise InputError(f"A tree's depth is a whole number from 1 up, not {tree.depth!r}.")
        self._tree: Tree = tree
        self.depth = int(tree.depth)
        self._seen: dict[int, int] = {}

    def probabilities(self, prefix: Prefix) -> tuple[float, ...]:
        edges = _distribution(prefix, self._tree.probabilities(prefix))
        self._seen[len(prefix)] = max(len(edges), self._seen.get(len(prefix), 0))
        return edges

    @property
    def arities(self) -> Sequence[int]:
        return [self._seen.get(level, 2) for level in range(self.depth)]


def adapt(tree: Tree) -> BaseTree:
    """Give any `Tree` the defaults of `BaseTree`."""
    if isinstance(tree, BaseTree):
        return tree
    if not isinstance(tree, Tree):
        kind = type(tree).__name__
        hint = " For one row of a chain, give chain.tree(X[row])." * hasattr(tree, "fit")
        raise InputError(
            f"A tree needs `depth` and `probabilities(prefix)`; {kind} lacks them.{hint}"
        )
    return _UserTree(tree)


def log(probability: float) -> float:
    """The natural logarithm, with -inf for an edge of 0."""
    return math.log(probability) if probability > 0 else -math.inf


def spell(prefix: Sequence[int]) -> str:
    """A prefix as text: `101`, or with a dot after each value once one has two digits."""
    if all(value < 10 for value in prefix):
        return "".join(map(str, prefix))
    return "".join(f"{value}." for value in prefix)


def unspell(text: str) -> Prefix | None:
    """The reverse of `spell`; None if `text` is no prefix."""
    pieces = text.split(".")[:-1] if "." in text else list(text)
    return tuple(map(int, pieces)) if all(re.fullmatch("[0-9]{1,6}", p) for p in pieces) else None


def describe(prefix: Sequence[int]) -> str:
    """A node's name in a message."""
    return f"node {spell(prefix)}" if len(prefix) else "the root"


def _parse_prefix(key: object) -> Prefix:
    if isinstance(key, str) and all(digit in "0123456789" for digit in key):
        return tuple(map(int, key))
    if isinstance(key, Iterable):
        values = tuple(key)
        # The plain type first: the abstract check is ten times slower, and this one is hot.
        if all(isinstance(value, (int, Integral)) and int(value) >= 0 for value in values):
            return tuple(map(int, values))
    raise InputError(f'{key!r} is no prefix: write digits such as "10", or a tuple such as (1, 0).')


def _both_sides(prefix: Prefix, value: Any) -> Any:
    if not isinstance(value, Real):
        return value
    if not 0 <= float(value) <= 1:
        raise InputError(f"The probability at {describe(prefix)} is {value}, not from 0 to 1.")
    return (1 - float(value), float(value))


def _distribution(prefix: Prefix, values: Any) -> tuple[float, ...]:
    try:
        edges = () if isinstance(values, str | Mapping | Set) else tuple(map(float, values))
    except (TypeError, ValueError):
        edges = ()
    if not all(edge >= 0 for edge in edges) or abs(sum(edges) - 1) > SUM_TOLERANCE:
        raise InputError(
            f"The edges below {describe(prefix)} must be a list of probabilities that sum to 1, "
            f"not {values!r}."
        )
    # An edge a hair above 1 would make g grow along a path, which every bound relies on not to.
    return tuple(min(edge, 1.0) for edge in edges)
