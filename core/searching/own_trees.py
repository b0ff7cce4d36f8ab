"""Trees that users bring: a table written by hand, or a class of their own."""

import math
import warnings
from array import array
from collections.abc import Collection, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any

from core.errors import InputError
from core.searching.prefixes import Prefix, as_prefix, describe
from core.searching.sketch import Sketch
from core.searching.tree import WIDE, BaseTree, LogEdges, Outline, Tree, log

SUM_TOLERANCE = 1e-6  # wide enough for models that compute in single precision


class TableTree(BaseTree):
    """A tree written out by hand.

    Parameters
    ----------
    table : dict
        Each key is a node, as digits ("10") or as a tuple. It maps to P(next label = 1 | node), to
        a list with a probability for each value, or to None where a path ends early.
    names : list of str, optional
        What each level decides.
    values : list, optional
        What the values are called: a list for each level, or one list for all.
    normalised : bool
        If false, a node's edges may sum to less than 1. The rest counts as ruled out.
    sketch : Sketch, optional
        How to draw a node as a picture.

    Examples
    --------
    >>> from core import search
    >>> tree = TableTree({"": 0.6, "0": None, "1": 0.3}, values=["dry", "wet"])
    >>> search(tree).labels
    ('wet', 'dry')
    """

    def __init__(
        self,
        table: Mapping[Any, float | Sequence[float] | None],
        *,
        names: Sequence[str] | None = None,
        values: Sequence[Any] | None = None,
        normalised: bool = True,
        sketch: Sketch | None = None,
    ) -> None:
        if not hasattr(table, "items"):
            raise InputError(f"A table is a dict from nodes to probabilities, not {table!r:.60}.")
        given: dict[Prefix, Any] = {}
        for key, value in table.items():
            if (prefix := as_prefix(key)) in given:
                raise InputError(f"The table gives {describe(prefix)} twice.")
            given[prefix] = _both_sides(prefix, value)
        self.table = {p: _edges(p, v, normalised) for p, v in given.items() if v is not None}
        arities = _table_arities(self.table, given)
        depth = len(arities)
        own = _values(values, depth) or list(map(range, arities))
        early = any(len(prefix) < depth for prefix in given.keys() - self.table.keys())
        flags = bool(normalised), early, values is not None
        super().__init__(Outline(own, _names(names, depth), (), *flags, sketch=_sketch(sketch)))
        for prefix, edges in self.table.items():
            _check_named(self.outline, prefix, edges)

    def probabilities(self, prefix: Prefix) -> tuple[float, ...]:
        """P(next value | prefix), for each value of the next label."""
        return self.table[self.node(prefix, inner=True)]

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return [tuple(map(log, self.table[prefix])) for prefix in prefixes]

    def ends_at(self, prefix: Prefix) -> bool:
        return prefix not in self.table

    def has_node(self, prefix: Prefix) -> bool:
        return not prefix or prefix[-1] < len(self.table.get(prefix[:-1], ()))


class _UserTree(BaseTree):
    """Someone's own `Tree`, with its answers checked."""

    costly = True

    def __init__(self, tree: Any) -> None:
        if not isinstance(tree.depth, Integral) or (depth := int(tree.depth)) < 1:
            raise InputError(f"A tree's depth is a whole number from 1 up, not {tree.depth!r}.")
        self._tree, found = tree, dict[str, Any](names=[], values=[], sketch=None)
        for member, read in (("names", _names), ("values", _values), ("sketch", _sketch)):
            try:
                given = getattr(tree, member, None)
                found[member] = read(None if callable(given) else given, depth)
            except InputError as error:  # a class may use these words for something else
                warnings.warn(f"The tree's `{member}` is ignored. {error}", stacklevel=4)
        normalised, early = bool(getattr(tree, "normalised", True)), hasattr(tree, "is_leaf")
        values, named = found["values"] or [range(2)] * depth, bool(found["values"])
        flags = normalised, early, named
        super().__init__(Outline(values, found["names"], (), *flags, sketch=found["sketch"]))
        self._seen = [0] * depth
        if self.is_leaf(()):
            raise InputError("The tree's root is a leaf, so there is nothing to search.")

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        found: list[LogEdges] = []
        for prefix in prefixes:
            edges = _edges(prefix, self._tree.probabilities(prefix), self.outline.normalised)
            if self.outline.named_values:
                _check_named(self.outline, prefix, edges)
            elif len(edges) > self._seen[level := len(prefix)]:
                self._seen[level], self.values[level] = len(edges), range(len(edges))
            # An array takes a quarter of a tuple's memory.
            found.append(array("d", map(log, edges)) if edges[WIDE:] else tuple(map(log, edges)))
        return found

    def ends_at(self, prefix: Prefix) -> bool:
        return bool(self._tree.is_leaf(prefix))


def adapt(tree: Tree) -> BaseTree:
    """Any `Tree`, with all that the searches ask of one."""
    if isinstance(tree, BaseTree):
        return tree
    if not isinstance(tree, Tree):
        kind = type(tree).__name__
        hint = " For one row of a chain, give chain.tree(X[row])." * hasattr(tree, "fit")
        raise InputError(
            f"A tree needs `depth` and `probabilities(prefix)`; {kind} lacks them.{hint}"
        )
    return _UserTree(tree)


def _table_arities(table: Mapping[Prefix, Sequence[float]], given: Collection[Prefix]) -> list[int]:
    """The most values on each level. Every node must be given, and have an edge leading to it."""
    arities, unreached, level = [], set(given), list[Prefix]([()])
    for _ in range(1 + max(map(len, table), default=0)):
        for prefix in level:
            if prefix not in (given if prefix else table):
                hint = " If its path ends there, give it None." * bool(prefix)
                raise InputError(f"The table has no probabilities for {describe(prefix)}.{hint}")
        unreached.difference_update(level)
        arities.append(max((len(table.get(prefix, ())) for prefix in level), default=0))
        level = [(*p, value) for p in level for value in range(len(table.get(p, ())))]
    if unreached := unreached.difference(level):
        raise InputError(f"No edge in the table leads to {describe(min(unreached))}.")
    return arities


def _listed(given: Any) -> bool:
    return isinstance(given, Collection) and not isinstance(given, str | bytes | Mapping | Set)


def _names(given: Any, depth: int) -> list[str]:
    if given is not None and not (_listed(given) and len(given) == depth):
        raise InputError(f"names is a list of {depth}, one for each level; not {given!r:.60}.")
    return [] if given is None else list(map(str, given))


def _values(given: Any, depth: int) -> list[Sequence[Any]]:
    if given is None:
        return []
    nested = _listed(given) and any(map(_listed, given))
    levels = list(given) if nested else [given] * depth
    # Fractions are refused, as a class's `values` may well hold its probabilities.
    if len(levels) != depth or not all(
        _listed(level) and len(level) and not isinstance(next(iter(level)), float)
        for level in levels
    ):
        raise InputError(
            f"values is a list of texts or whole numbers, or such a list for each of the {depth} "
            f"levels; not {given!r:.60}."
        )
    return [level.tolist() if hasattr(level, "tolist") else level for level in levels]


def _sketch(given: Any, depth: int = 0) -> Sketch | None:
    if not isinstance(given, Sketch | None):
        raise InputError(f"sketch is a core.Sketch, not {given!r:.60}.")
    return given


def _check_named(outline: Outline, prefix: Prefix, edges: Sequence[float]) -> None:
    if len(edges) > (count := len(outline.values[len(prefix)])):
        raise InputError(
            f"There are {len(edges)} edges below {describe(prefix)}, and values names {count}."
        )


def _both_sides(prefix: Prefix, value: Any) -> Any:
    if not isinstance(value, Real):
        return value
    if not 0 <= float(value) <= 1:
        raise InputError(f"The probability at {describe(prefix)} is {value}, not from 0 to 1.")
    return (1 - float(value), float(value))


def _edges(prefix: Prefix, values: Any, normalised: bool) -> tuple[float, ...]:
    try:
        edges = () if isinstance(values, str | Mapping | Set) else tuple(map(float, values))
    except (TypeError, ValueError):
        edges = ()
    total = sum(edges) if edges and min(edges) >= 0 else math.nan
    if not normalised - SUM_TOLERANCE <= total <= 1 + SUM_TOLERANCE:
        hint = " If the rest is ruled out, set normalised to False." * (total < 1)
        raise InputError(
            f"The edges below {describe(prefix)} must be a list of probabilities that sum to "
            f"{'1' if normalised else 'at most 1'}, not {values!r:.200}.{hint}"
        )
    # An edge a hair above 1 would make g grow along a path, and every bound relies on it not to.
    return edges if max(edges) <= 1 else tuple(min(edge, 1.0) for edge in edges)
