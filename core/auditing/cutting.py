"""Small trees that are cut from a large one, around a node at which a heuristic fails.

A cut keeps a few levels. Each other level is fixed to one value, and is then left out.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import combinations, pairwise

from core.auditing.report import Check
from core.searching.edges import likeliest
from core.searching.excerpt import NotRecordedError
from core.searching.linear import CONSTANT, Linear
from core.searching.linear_tree import LinearTree
from core.searching.own_trees import SUM_TOLERANCE, TableTree
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree, LogEdges

Levels = tuple[int, ...]
Table = Mapping[Prefix, Sequence[float] | None]

MOST_LEAVES = 100
FEW_VALUES = 4
"""A node with up to so many values keeps them all."""
_WIDTHS = (2, 3, 6, 12, 24)


class Padding(Enum):
    """Which of the fixed levels stay in the tree, each with a single value.

    A heuristic that goes by a node's level, or by the number of levels left, may need them to fail.
    """

    NONE = auto()
    ABOVE = auto()
    ALL = auto()

    def levels(self, kept: Levels, depth: int) -> Sequence[int]:
        """The levels that the small tree has."""
        if self is Padding.NONE:
            return kept
        return range(kept[-1] + 1 if self is Padding.ABOVE else depth)


def levels_in_a_row(level: int, size: int, depth: int) -> Iterator[Levels]:
    """Those that include `level`. The ones that start at it come first."""
    for start in range(min(level, depth - size), max(level - size, -1), -1):
        yield tuple(range(start, start + size))


def levels_with_gaps(level: int, size: int, depth: int) -> Iterator[Levels]:
    """Levels near `level`, with one or two left out between them."""
    for span in (size + 1, size + 2):
        near = range(max(0, level - span + 1), min(depth, level + span))
        for kept in combinations(near, size):
            if kept[-1] - kept[0] + 1 == span and kept[-1] >= level:
                yield kept


def levels_with_one_read(check: Check, depth: int) -> Iterator[Levels]:
    """The node's level, and any other that the heuristic read, with the one after that."""
    level = len(check.prefix)
    for other in dict.fromkeys(map(len, check.read)):
        yield tuple(sorted({level, other, min(other + 1, depth - 1)}))


def table_tree(table: Table) -> TableTree:
    """Where values were cut away or barred, the others are not scaled up."""
    sums = (sum(edges) for edges in table.values() if edges is not None)
    return TableTree(table, normalised=min(sums) > 1 - SUM_TOLERANCE)


def table_of(tree: TableTree) -> dict[Prefix, tuple[float, ...] | None]:
    """The reverse of `table_tree`."""
    table: dict[Prefix, tuple[float, ...] | None] = dict(tree.table)
    for node, edges in tree.table.items():
        if len(node) + 1 < tree.depth:
            for value in range(len(edges)):
                table.setdefault((*node, value), None)
    return table


def cut_linear(linear: Linear, leaf: Prefix, kept: Levels, padding: Padding) -> LinearTree:
    """Each fixed label has its value in `leaf`, and its weight goes into the later scores."""
    levels = padding.levels(kept, len(linear.scores))
    scores = []
    weights = []
    for place, level in enumerate(levels):
        line = linear.weights[level]
        fixed = (line[parent] * leaf[parent] for parent in range(level) if parent not in kept)
        scores.append(sum(fixed, linear.scores[level]) if level in kept else CONSTANT)
        weights.append([line[parent] for parent in levels[:place]])
    return LinearTree(scores, weights)


class TableCutter:
    """Cuts tables from `tree`. They follow the way to `goal`, and else what the heuristic read."""

    def __init__(self, tree: BaseTree, check: Check, goal: Prefix) -> None:
        self._tree = tree
        self._level = len(check.prefix)
        self._goal = goal
        read = sorted(check.read)
        last_read = {node for node, after in pairwise([*read, ()]) if after[: len(node)] != node}
        self._paths = [goal, *(node for node in check.read if node in last_read)]

    def cuts(self, kept: Levels, padding: Padding = Padding.NONE) -> Iterator[TableTree]:
        """One table, or if a level has many values, several that keep more and more of them."""
        has_many = any(self._tree.arities[level] > FEW_VALUES for level in kept)
        for width in _WIDTHS if has_many else [FEW_VALUES]:
            try:
                table = self._table(kept, padding, width)
            except NotRecordedError:  # a recorded model knows only its likeliest edges
                return
            if table is None:
                return
            yield table_tree(table)

    def _table(self, kept: Levels, padding: Padding, width: int) -> Table | None:
        """None if it would be too large, or if the paths end above the kept levels."""
        table: dict[Prefix, Sequence[float] | None] = {}
        nodes: list[tuple[Prefix, Prefix]] = [((), ())]  # each in the new tree, and in the old
        for level in padding.levels(kept, self._tree.depth):
            below = []
            for new, old in nodes:
                if level not in kept:
                    table[new] = (1.0,)
                    below.append(((*new, 0), old))
                    continue
                node = self._continued(old, level)
                if self._tree.is_leaf(node):
                    table[new] = None
                    continue
                [edges] = self._tree.log_edges([node])
                values = self._values(node, edges, width if level == self._level else min(width, 3))
                table[new] = [math.exp(edges[value]) for value in values]
                below += [((*new, at), (*node, value)) for at, value in enumerate(values)]
            nodes = below
            if len(nodes) > MOST_LEAVES:
                return None
        return None if table[()] is None else table

    def _paths_through(self, node: Prefix) -> list[Prefix]:
        level = len(node)
        return [path for path in self._paths if len(path) > level and path[:level] == node]

    def _continued(self, node: Prefix, level: int) -> Prefix:
        """The node of `level` that the fixed values lead to from this one, or an earlier leaf."""
        tree = self._tree
        if paths := self._paths_through(node):
            node = paths[0][:level]
        values = self._goal[len(node) : level]
        values += (0,) * (level - len(node) - len(values))
        if not (tree.outline.ends_early or tree.costly) and tree.has_node(node + values):
            return node + values
        # Branches may end, or differ in their number of values, so each step must be checked.
        for value in values:
            if tree.is_leaf(node):
                break
            [edges] = tree.log_edges([node])
            node = (*node, value if value < len(edges) else 0)
        return node

    def _values(self, node: Prefix, edges: LogEdges, width: int) -> list[int]:
        """The values that a node keeps: those on the paths, and then the likeliest."""
        if len(edges) <= max(width, FEW_VALUES):
            return list(range(len(edges)))
        on_paths = [path[len(node)] for path in self._paths_through(node)]
        first, *others = likeliest(edges, width)
        wanted = dict.fromkeys([*on_paths[:1], first, *on_paths[1:], *others])
        return sorted(list(wanted)[:width])
