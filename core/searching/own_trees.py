"""Trees that users bring: a table written by hand, or a class of their own."""

import inspect
import math
import warnings
from array import array
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from numbers import Integral, Real
from typing import Any

from core.errors import InputError
from core.searching.linear import Linear, checked_linear, is_list
from core.searching.prefixes import Prefix, as_prefix, describe
from core.searching.sketch import Sketch
from core.searching.tree import WIDE, BaseTree, LogEdges, Outline, T, Tree, log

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
            prefix = as_prefix(key)
            if prefix in given:
                raise InputError(f"The table gives {describe(prefix)} twice.")
            given[prefix] = _both_sides(prefix, value)
        self.table = {
            prefix: _checked_edges(prefix, edges, normalised)
            for prefix, edges in given.items()
            if edges is not None
        }
        arities = _table_arities(self.table, given)
        depth = len(arities)
        outline = Outline(
            values=_checked_values(values, depth) or [range(arity) for arity in arities],
            names=_checked_names(names, depth),
            normalised=bool(normalised),
            ends_early=any(len(prefix) < depth for prefix in given if prefix not in self.table),
            named_values=values is not None,
            sketch=_checked_sketch(sketch),
        )
        super().__init__(outline)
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
        if not isinstance(tree.depth, Integral) or int(tree.depth) < 1:
            raise InputError(f"A tree's depth is a whole number from 1 up, not {tree.depth!r}.")
        depth = int(tree.depth)
        names = _optional_member(tree, "names", lambda given: _checked_names(given, depth))
        values = _optional_member(tree, "values", lambda given: _checked_values(given, depth))
        outline = Outline(
            values=values or [range(2)] * depth,
            names=names or (),
            normalised=bool(getattr(tree, "normalised", True)),
            ends_early=hasattr(tree, "is_leaf"),
            named_values=bool(values),
            sketch=_optional_member(tree, "sketch", _checked_sketch),
        )
        super().__init__(outline)
        self._tree = tree
        self._most_edges = [0] * depth
        """By level, the most edges of any node so far."""
        self._why_not_linear = "its class gives none"
        self._has_states = _gives_states(tree)
        if self.is_leaf(()):
            raise InputError("The tree's root is a leaf, so there is nothing to search.")

    def log_edges(self, prefixes: Sequence[Prefix]) -> list[LogEdges]:
        return list(map(self.log_edges_below, prefixes))

    def log_edges_below(self, prefix: Prefix) -> LogEdges:
        logs = _checked_logs(prefix, self._tree.probabilities(prefix), self.outline.normalised)
        if len(logs) > self._most_edges[len(prefix)]:
            self._widen(prefix, logs)
        # An array takes a quarter of a tuple's memory.
        return array("d", logs) if len(logs) > WIDE else tuple(logs)

    def _widen(self, prefix: Prefix, edges: Sequence[float]) -> None:
        """Take note of a node that has more edges than any before it on its level."""
        if self.outline.named_values:
            _check_named(self.outline, prefix, edges)
        else:
            self.values[len(prefix)] = range(len(edges))
        self._most_edges[len(prefix)] = len(edges)

    def ends_at(self, prefix: Prefix) -> bool:
        return bool(self._tree.is_leaf(prefix))

    def state(self, prefix: Prefix) -> Hashable:
        if not self._has_states:
            return prefix
        state: Hashable = self._tree.state(prefix)
        try:
            hash(state)
        except TypeError:
            raise InputError(_no_state(state, prefix)) from None
        return state

    @property
    def has_states(self) -> bool:
        return self._has_states

    @cached_property
    def linear(self) -> Linear | None:  # type: ignore[override]
        """A class may use the name for something else, so a member that does not fit is None."""
        given: Any = getattr(self._tree, "linear", None)
        if given is None:
            return None
        if not (hasattr(given, "scores") and hasattr(given, "weights")):
            self._why_not_linear = "its own `linear` lacks `scores` or `weights`"
            return None
        try:
            linear = checked_linear(given.scores, given.weights)
        except InputError as error:
            self._why_not_linear = f"its own `linear` does not fit: {str(error).removesuffix('.')}"
            return None
        if len(linear.scores) != self.depth:
            self._why_not_linear = f"its own `linear` does not have {self.depth} scores"
            return None
        return linear

    def why_not_linear(self) -> str:
        return self._why_not_linear


def adapt(tree: Tree) -> BaseTree:
    """Any `Tree`, with all that the searches ask of one."""
    if isinstance(tree, BaseTree):
        return tree
    if not isinstance(tree, Tree):
        kind = type(tree).__name__
        hint = " For one row of a chain, give chain.tree(X[row])." if hasattr(tree, "fit") else ""
        raise InputError(
            f"A tree needs `depth` and `probabilities(prefix)`; {kind} lacks them.{hint}"
        )
    return _UserTree(tree)


def _optional_member(tree: object, name: str, checked: Callable[[Any], T]) -> T | None:
    """A class may use the name for something else, so a member that does not fit is ignored."""
    try:
        given = getattr(tree, name, None)
        return None if callable(given) else checked(given)
    except InputError as error:
        warnings.warn(f"The tree's `{name}` is ignored. {error}", stacklevel=5)
        return None


def _gives_states(tree: Any) -> bool:
    """A class may use the name for something else, so a `state` that does not fit is ignored."""
    try:
        inspect.signature(tree.state).bind(())
    except (AttributeError, TypeError, ValueError):
        return False
    state = tree.state(())
    if not isinstance(state, Hashable):
        warnings.warn(f"The tree's `state` is ignored. {_no_state(state, ())}", stacklevel=5)
    return isinstance(state, Hashable)


def _no_state(value: object, prefix: Prefix) -> str:
    return (
        f"The state of {describe(prefix)} is {value!r:.60}. It must be able to be a dict's key, "
        "as a tuple, a text or a number can."
    )


def _table_arities(table: Mapping[Prefix, Sequence[float]], given: Collection[Prefix]) -> list[int]:
    """The most values on each level. Every node must be given, and have an edge leading to it."""
    if () not in table:
        raise InputError("The table has no probabilities for the root.")
    arities = []
    unreached = set(given)
    level: list[Prefix] = [()]
    for _ in range(1 + max(map(len, table))):
        for prefix in level:
            if prefix not in given:
                raise InputError(
                    f"The table has no probabilities for {describe(prefix)}. "
                    "If its path ends there, give it None."
                )
        unreached.difference_update(level)
        inner = [prefix for prefix in level if prefix in table]
        arities.append(max((len(table[prefix]) for prefix in inner), default=0))
        level = [(*prefix, value) for prefix in inner for value in range(len(table[prefix]))]
    unreached.difference_update(level)
    if unreached:
        raise InputError(f"No edge in the table leads to {describe(min(unreached))}.")
    return arities


def _checked_names(given: Any, depth: int) -> list[str]:
    if given is None:
        return []
    if not is_list(given) or len(given) != depth:
        raise InputError(f"names is a list of {depth}, one for each level; not {given!r:.60}.")
    return list(map(str, given))


def _checked_values(given: Any, depth: int) -> list[Sequence[Any]]:
    if given is None:
        return []
    nested = is_list(given) and any(map(is_list, given))
    levels = list(given) if nested else [given] * depth
    if len(levels) != depth or not all(map(_are_names_of_values, levels)):
        raise InputError(
            f"values is a list of texts or whole numbers, or such a list for each of the {depth} "
            f"levels; not {given!r:.60}."
        )
    return [level.tolist() if hasattr(level, "tolist") else level for level in levels]


def _are_names_of_values(given: Any) -> bool:
    if not is_list(given) or len(given) == 0:
        return False
    # Fractions are refused, as a class's `values` may well hold its probabilities.
    return not isinstance(next(iter(given)), float)


def _checked_sketch(given: Any) -> Sketch | None:
    if not isinstance(given, Sketch | None):
        raise InputError(f"sketch is a core.Sketch, not {given!r:.60}.")
    return given


def _check_named(outline: Outline, prefix: Prefix, edges: Sequence[float]) -> None:
    count = len(outline.values[len(prefix)])
    if len(edges) > count:
        raise InputError(
            f"There are {len(edges)} edges below {describe(prefix)}, and values names {count}."
        )


def _both_sides(prefix: Prefix, value: Any) -> Any:
    """A single number is P(1), and stands for two edges. Anything else is left as it is."""
    if not isinstance(value, Real):
        return value
    if not 0 <= float(value) <= 1:
        raise InputError(f"The probability at {describe(prefix)} is {value}, not from 0 to 1.")
    return (1 - float(value), float(value))


def _checked_logs(prefix: Prefix, values: Any, normalised: bool) -> list[float]:
    """The logarithms of a node's edges, if they are probabilities with a fitting sum."""
    logs = []
    total = 0.0
    # Checking for a list or a tuple first is ten times faster, and this runs for every node.
    in_order = isinstance(values, (list, tuple)) or not isinstance(values, (str, Mapping, Set))
    try:
        for value in values if in_order else ():
            edge = float(value)
            total += edge
            if edge >= 1.0:  # by a hair at most; but bounds rely on g never growing along a path
                logs.append(0.0)
            else:
                logs.append(math.log(edge) if edge else -math.inf)
    except (TypeError, ValueError):  # no numbers, or a negative one
        total = math.nan
    least = 1.0 if normalised else 0.0
    if not (logs and least - SUM_TOLERANCE <= total <= 1.0 + SUM_TOLERANCE):
        hint = " If the rest is ruled out, set normalised to False." if logs and total < 1 else ""
        raise InputError(
            f"The edges below {describe(prefix)} must be a list of probabilities that sum to "
            f"{'1' if normalised else 'at most 1'}, not {values!r:.200}.{hint}"
        )
    return logs


def _checked_edges(prefix: Prefix, values: Any, normalised: bool) -> tuple[float, ...]:
    if isinstance(values, Iterator):  # which can be read only once
        values = list(values)
    _checked_logs(prefix, values, normalised)
    return tuple(min(float(edge), 1.0) for edge in values)
