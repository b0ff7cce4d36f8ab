"""Where everything in a drawn tree stands. Units are pixels at the player's natural size."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.annotation.drawn import DrawnNodes, is_group
from core.searching.prefixes import Prefix, spell
from explorer.scene.heading import Heading, picture
from explorer.scene.hiding import Hidden
from explorer.scene.layout import tidy
from explorer.scene.notation import NAME_LENGTH, Labels, counted, short_names
from explorer.scene.routing import Box, Hop, draw
from explorer.scene.shapes import FONT, PADDING, cell_shape, node_shape
from explorer.scene.types import Curve, Kind, Shape, Tree, TreeEdge, TreeNode

CHARACTER = 7.8  # wide enough for a digit in any of the player's fonts
LINE = 18
STACKED_LINE = 21  # where one symbol's subscript stands over another's superscript
SYMBOL = 25
NARROW_NAME_LENGTH = 9  # for nodes with a single column of numbers
GAP, LEVEL_GAP = 14, 44
GROUP_LABEL = 44  # the number on a group's edge changes from step to step
SMALLEST_SHARE = 0.05  # of the best leaf's g; at or below it, a node has the least size


@dataclass(frozen=True)
class Cell:
    """One number in a node. `values` has its text for each drawn node."""

    key: str
    symbol: str
    in_use: bool
    values: dict[Prefix, str]


Grid = Sequence[Sequence[Cell]]
"""An inner node's cells, column by column. Other nodes show only the first, which is g."""


class Geometry:
    """One layout for one or two panes, so that a node has the same place in both."""

    def __init__(
        self, drawn: DrawnNodes, grids: Sequence[Grid], labels: Labels, hidden: Hidden
    ) -> None:
        self._drawn, self._labels, self._hidden, parents = drawn, labels, hidden, drawn.parents
        self.rows = {level: row for row, level in enumerate(sorted(set(map(len, parents))))}
        """Each level's row in the picture. A level that is folded away everywhere has no row."""
        self.index = {prefix: index for index, prefix in enumerate(parents)}
        self.kinds: dict[Prefix, Kind] = {
            p: "group" if is_group(p) else "leaf" if drawn.tree.is_leaf(p) else "inner"
            for p in parents
        }
        heading = Heading(labels, NAME_LENGTH if len(grids[0]) > 1 else NARROW_NAME_LENGTH)
        self.names = {p: self._group_name(p) if is_group(p) else heading.name(p) for p in parents}
        self._details = {p: "" if is_group(p) else heading.detail(p) for p in parents}
        self._heading = heading
        self._line = STACKED_LINE if len(grids[0]) > 1 else LINE
        self._columns: dict[Kind, list[float]] = {}
        self._sizes: dict[Kind, tuple[float, float]] = {}
        for kind in dict.fromkeys(self.kinds.values()):
            nodes = [prefix for prefix in parents if self.kinds[prefix] == kind]
            shown = [self._cells_of(kind, grid) for grid in grids]
            columns = [max(_width(c, nodes) for c in each) for each in zip(*shown, strict=True)]
            lines = max(len(column) for grid in shown for column in grid)
            names = (self.names[prefix] if prefix or not lines else "" for prefix in nodes)
            name = heading.width(names, map(self._details.__getitem__, nodes), kind)
            self._columns[kind] = columns
            self._sizes[kind] = (
                round(max(sum(columns), name), 1),
                heading.height + (lines * self._line + 4 if lines else 2),
            )
        self._pitch = self._sizes["inner"][1] + LEVEL_GAP
        sizes = {prefix: self._sizes[kind] for prefix, kind in self.kinds.items()}
        x = tidy(parents, self.rows, lambda prefix: sizes[prefix][0], GAP)
        self._boxes = {
            p: Box(x[p], self.rows[len(p)] * self._pitch + size[1] / 2, *size)
            for p, size in sizes.items()
        }

    def _group_name(self, group: Prefix) -> str:
        return counted(count, "other") if (count := self._drawn.counts.get(group)) else "ruled out"

    def tree(self, hops: Sequence[Hop]) -> tuple[Tree, list[Curve]]:
        """The part of a scene that its panes share, and the arrow for each hop."""
        edges, arrows = draw(self._boxes, self._drawn.parents, hops)
        labels, log_g = self._labels, self._drawn.log_g
        best = max((log_g[p] for p, kind in self.kinds.items() if kind == "leaf"), default=0.0)
        least = max(best, -1e6) + math.log(SMALLEST_SHARE)
        nodes: list[TreeNode] = [
            {
                "prefix": f"{spell(p[:-1])}+{self.names[p].split()[-1]}"
                if is_group(p)
                else spell(p),
                "name": self.names[p],
                "detail": self._details[p],
                "marks": labels.marks(p),
                "mention": f"`{self.names[p]}`" if is_group(p) else labels.node(p),
                "size": round(max(0.0, 1 - log_g[p] / least), 2),
                "kind": self.kinds[p],
                "level": self.rows[len(p)],
                "x": round(box.x, 1),
                "y": box.y,
                "width": box.width,
                "height": box.height,
                "edge": self._edge(p, edges[p]) if p else None,
            }
            for p, box in self._boxes.items()
        ]
        names, ys = ["", *self._labels.names], {len(p): box.y for p, box in self._boxes.items()}
        short = ["", *short_names(labels.names)]
        return {
            "font": FONT,
            "pitch": self._pitch,
            "width": max(box.x + box.width / 2 for box in self._boxes.values()),
            "height": max(box.y + box.height / 2 for box in self._boxes.values()),
            "levels": [(names[level], ys[level]) for level in self.rows],
            "shortNames": [short[level] for level in self.rows],
            "picture": picture(labels),
            "nodes": nodes,
        }, arrows

    def _edge(self, prefix: Prefix, path: str) -> TreeEdge:
        """The edge to a node. Its label stays above that node, however far away the parent is."""
        above, child = self._drawn.parents[prefix], self._boxes[prefix]
        steps, across = len(prefix) - len(above), self._boxes[above].x - child.x
        scale, log_line = self._labels.scale, self._drawn.log_line(prefix)
        text = scale.value(log_line)
        if is_group(prefix):
            text = scale.of_group(log_line or 0.0, self._drawn.log_best[prefix])
        text += f" over {steps} edges" * (steps > 1)
        share = min(0.4, child.width / 3 / max(abs(across), 1))
        return {
            "parent": self.index[above],
            "path": path,
            "label": text,
            "x": round(child.x + across * share, 1),
            "y": round(child.y - child.height / 2 - max(12, LEVEL_GAP * share), 1),
            "width": round(max(_length(text), GROUP_LABEL * (prefix in self._drawn.counts)) + 6),
        }

    def shapes(self, grid: Grid) -> dict[str, Shape]:
        """The shape of each kind of node, which the player fills with a node's texts."""
        found: dict[str, Shape] = {}
        for kind, widths in self._columns.items():
            whole, header = self._sizes[kind][0], self._heading.height
            heading, cells = self._heading.shapes(whole, kind), []
            left = (whole - sum(widths)) / 2 + PADDING
            for column, width in zip(self._cells_of(kind, grid), widths, strict=True):
                if not column:
                    continue
                a, b, c = (round(left + x, 1) for x in (0, _indent(column), width - 2 * PADDING))
                for row, cell in enumerate(column):
                    y, used = header + (row + 0.5) * self._line + 1, cell.in_use and kind != "group"
                    cells.append(cell_shape(cell.key, cell.symbol, used, (a, b, c), y, self._line))
                left += width
            found[kind] = node_shape(*self._sizes[kind], header, heading, cells)
        return found

    def _cells_of(self, kind: Kind, grid: Grid) -> Grid:
        """The cells that a kind of node shows. If hiding would leave a hole, columns are joined."""
        whole = grid if kind == "inner" else [grid[0][:1]]
        if kind == "group":
            whole = [[replace(grid[0][0], symbol=self._labels.scale.g_of_group)]]
        kept = [[cell for cell in column if cell.key not in self._hidden] for column in whole]
        lengths = list(map(len, kept))
        if lengths == list(map(len, whole)) or len(set(lengths)) == 1:
            return kept
        return [[cell for column in kept for cell in column]]


def _width(column: Sequence[Cell], prefixes: Sequence[Prefix]) -> float:
    if not column:
        return 0
    longest = max(_length(cell.values[prefix]) for cell in column for prefix in prefixes)
    return _indent(column) + longest + 2 * PADDING


def _indent(column: Sequence[Cell]) -> float:
    """The distance from the start of a column's symbols to the start of its values."""
    scripts = max(len(part) for cell in column for part in re.split("[_^]", cell.symbol))
    return (
        7 + 7 * scripts
        if all("_" not in cell.symbol for cell in column)
        else SYMBOL + 4 * max(0, scripts - 2) + 4 * (scripts > 3)
    )


def _length(number: str) -> float:
    return (len(number) - number.count(".") / 2) * CHARACTER
