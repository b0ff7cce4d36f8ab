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
from explorer.scene.routing import Hop, Rectangle, draw
from explorer.scene.shapes import FONT, PADDING, cell_shape, node_shape, tag_shape
from explorer.scene.types import Curve, Kind, Shape, Tree, TreeEdge, TreeNode

CHARACTER = 7.8  # wide enough for a digit in any of the player's fonts
LINE = 18
STACKED_LINE = 21  # where one symbol's subscript stands over another's superscript
SYMBOL = 25
NARROW_NAME_LENGTH = 9  # for nodes with a single column of numbers
GAP, LEVEL_GAP = 14, 44
GROUP_LABEL = 44  # the number on a group's edge changes from step to step
LONG_NUMBER = "1.11e−11"
SMALLEST_SHARE = 0.05  # of the best leaf's g; at or below it, a node has the least size


@dataclass(frozen=True)
class Cell:
    """One number in a node. `values` has its text for each drawn node."""

    key: str
    symbol: str
    in_use: bool
    values: dict[Prefix, str]
    longest: str | None = None
    """For a number of the method's own, which changes: its longest text. Leaves show it too."""


Grid = Sequence[Sequence[Cell]]
"""An inner node's cells, column by column. Other nodes show the first, which is g."""


class Geometry:
    """One layout for one or two panes, so that a node has the same place in both.

    If it is `roomy`, its shapes also fit the nodes that it does not lay out.
    """

    def __init__(
        self,
        drawn: DrawnNodes,
        grids: Sequence[Grid],
        labels: Labels,
        hidden: Hidden,
        *,
        roomy: bool,
    ) -> None:
        self._drawn = drawn
        self._labels = labels
        self._hidden = hidden
        self._roomy = roomy
        parents = drawn.parents
        self.rows = {level: row for row, level in enumerate(sorted(set(map(len, parents))))}
        """Each level's row in the picture. A level that is folded away everywhere has no row."""
        self.index = {prefix: index for index, prefix in enumerate(parents)}
        self.kinds = {prefix: self._kind(prefix) for prefix in parents}
        has_columns = len(grids[0]) > 1
        heading = Heading(labels, NAME_LENGTH if has_columns else NARROW_NAME_LENGTH)
        self.names = {p: self._group_name(p) if is_group(p) else heading.name(p) for p in parents}
        self._details = {p: "" if is_group(p) else heading.detail(p) for p in parents}
        self.heading = heading
        self._line = STACKED_LINE if has_columns else LINE
        self._columns: dict[Kind, list[float]] = {}
        self._sizes: dict[Kind, tuple[float, float]] = {}
        for kind in dict.fromkeys(self.kinds.values()):
            self._measure(kind, grids)
        self._pitch = max(height for _, height in self._sizes.values()) + LEVEL_GAP
        sizes = {prefix: self._sizes[kind] for prefix, kind in self.kinds.items()}
        x = tidy(parents, self.rows, lambda prefix: sizes[prefix][0], GAP)
        self.boxes = {
            p: Rectangle(x[p], self.rows[len(p)] * self._pitch + size[1] / 2, *size)
            for p, size in sizes.items()
        }

    def _kind(self, prefix: Prefix) -> Kind:
        if is_group(prefix):
            return "group"
        return "leaf" if self._drawn.tree.is_leaf(prefix) else "inner"

    def _group_name(self, group: Prefix) -> str:
        count = self._drawn.counts.get(group)
        return counted(count, "other") if count else "ruled out"

    def _measure(self, kind: Kind, grids: Sequence[Grid]) -> None:
        """All nodes of a kind get one size, which fits their longest texts in either pane."""
        nodes = [prefix for prefix, its_kind in self.kinds.items() if its_kind == kind]
        shown = [self._cells_of(kind, grid) for grid in grids]
        widths = [
            max(
                _width(column, nodes, LONG_NUMBER if self._roomy else "") for column in in_each_pane
            )
            for in_each_pane in zip(*shown, strict=True)
        ]
        lines = max(len(column) for grid in shown for column in grid)
        # The word "root" fits above any number, so it counts only if there is none.
        root_counts = self._labels.graph or not lines
        names = [self.names[prefix] if prefix or root_counts else "" for prefix in nodes]
        details = [self._details[prefix] for prefix in nodes]
        if self._roomy:
            name, detail = self.heading.longest()
            names.append(name)
            details.append(detail)
        width = max(sum(widths), self.heading.width(names, details, kind))
        height = self.heading.height + (lines * self._line + 4 if lines else 2)
        self._columns[kind] = widths
        self._sizes[kind] = (round(width, 1), height)

    def tree(self, hops: Sequence[Hop]) -> tuple[Tree, list[Curve]]:
        """The part of a scene that its panes share, and the arrow for each hop."""
        edges, arrows = draw(self.boxes, self._drawn.parents, hops)
        labels = self._labels
        log_g = self._drawn.log_g
        best = max((log_g[p] for p, kind in self.kinds.items() if kind == "leaf"), default=0.0)
        least = max(best, -1e6) + math.log(SMALLEST_SHARE)
        nodes: list[TreeNode] = [
            {
                "prefix": self._spelt(p),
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
            for p, box in self.boxes.items()
        ]
        ys = {len(prefix): box.y for prefix, box in self.boxes.items()}
        names = ["", *labels.names]
        short = ["", *short_names(labels.names)]
        return {
            "font": FONT,
            "sideways": False,
            "pitch": self._pitch,
            "width": max(box.x + box.width / 2 for box in self.boxes.values()),
            "height": max(box.y + box.height / 2 for box in self.boxes.values()),
            "levels": [(names[level], ys[level]) for level in self.rows],
            "shortNames": [short[level] for level in self.rows],
            "picture": picture(labels),
            "nodes": nodes,
        }, arrows

    def _spelt(self, prefix: Prefix) -> str:
        """A group goes by its parent and the last word of its name, as in `10+others`."""
        if is_group(prefix):
            return f"{spell(prefix[:-1])}+{self.names[prefix].split()[-1]}"
        return spell(prefix)

    def _edge(self, prefix: Prefix, path: str) -> TreeEdge:
        """The edge to a node. Its label stays above that node, however far away the parent is."""
        above = self._drawn.parents[prefix]
        child = self.boxes[prefix]
        scale = self._labels.scale
        log_line = self._drawn.log_line(prefix)
        text = scale.value(log_line)
        if is_group(prefix):
            text = scale.of_group(log_line or 0.0, self._drawn.log_best[prefix])
        steps = len(prefix) - len(above)
        if steps > 1:
            text += f" over {steps} edges"
        least_width = GROUP_LABEL if prefix in self._drawn.counts else 0
        across = self.boxes[above].x - child.x
        share = min(0.4, child.width / 3 / max(abs(across), 1))
        return {
            "parent": self.index[above],
            "path": path,
            "label": text,
            "x": round(child.x + across * share, 1),
            "y": round(child.y - child.height / 2 - max(12, LEVEL_GAP * share), 1),
            "width": round(max(_length(text), least_width) + 6),
        }

    def numbers(self, grid: Grid) -> dict[str, list[tuple[str, str, bool]]]:
        """The key, the symbol and the use of the numbers that each kind of node shows."""
        found: dict[str, list[tuple[str, str, bool]]] = {}
        for kind in self._columns:
            cells = (cell for column in self._cells_of(kind, grid) for cell in column)
            found[kind] = [(cell.key, cell.symbol, cell.in_use) for cell in cells]
        return found

    def shapes(self, grid: Grid) -> dict[str, Shape]:
        """The shape of each kind of node and of a tag, which a picture fills with their texts."""
        found: dict[str, Shape] = {kind: self._shape(kind, grid) for kind in self._columns}
        found["tag"] = tag_shape()
        return found

    def _shape(self, kind: Kind, grid: Grid) -> Shape:
        width, height = self._sizes[kind]
        header = self.heading.height
        left = (width - sum(self._columns[kind])) / 2 + PADDING
        cells = []
        for column, room in zip(self._cells_of(kind, grid), self._columns[kind], strict=True):
            if not column:
                continue
            value = left + _indent(column)
            right = left + (room - 2 * PADDING)
            xs = (round(left, 1), round(value, 1), round(right, 1))
            for row, cell in enumerate(column):
                y = header + (row + 0.5) * self._line + 1
                cells.append(cell_shape(cell.key, cell.symbol, cell.in_use, xs, y, self._line))
            left += room
        return node_shape(width, height, header, self.heading.shapes(width, kind), cells)

    def _cells_of(self, kind: Kind, grid: Grid) -> Grid:
        """The cells that a kind of node shows. If hiding would leave a hole, columns are joined."""
        g = grid[0][0]
        if kind == "group":  # no search goes by the sum of several nodes
            g = replace(g, symbol=self._labels.scale.g_of_group, in_use=False)
        own = [cell for column in grid for cell in column if cell.longest is not None]
        whole = {"inner": grid, "leaf": [[g, *own]], "group": [[g]]}[kind]
        kept = [[cell for cell in column if cell.key not in self._hidden] for column in whole]
        lengths = list(map(len, kept))
        if lengths == list(map(len, whole)) or len(set(lengths)) == 1:
            return kept
        return [[cell for column in kept for cell in column]]


def _width(column: Sequence[Cell], prefixes: Sequence[Prefix], least: str) -> float:
    if not column:
        return 0
    texts = (cell.longest or cell.values[prefix] for cell in column for prefix in prefixes)
    longest = max(map(_length, texts))
    return _indent(column) + max(longest, _length(least)) + 2 * PADDING


def _indent(column: Sequence[Cell]) -> float:
    """The distance from the start of a column's symbols to the start of its values."""
    scripts = max(len(part) for cell in column for part in re.split("[_^]", cell.symbol))
    if all("_" not in cell.symbol for cell in column):
        return 7 + 7 * scripts
    if scripts <= 3:
        return SYMBOL + 6 * max(0, scripts - 2)
    return SYMBOL + 4 * (scripts - 1)


def _length(number: str) -> float:
    return (len(number) - number.count(".") / 2) * CHARACTER
