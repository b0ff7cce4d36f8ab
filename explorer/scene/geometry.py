"""Where everything in a drawn tree stands. Units are pixels at the player's natural size."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.search.tree import Prefix, spell
from explorer.scene.layout import tidy
from explorer.scene.notation import NAME_LENGTH, Labels
from explorer.scene.routing import Box, Curve, Hop, draw

FONT = 14
CHARACTER = 7.8  # wide enough for a digit in any of the player's fonts
LINE = 18
STACKED_LINE = 21  # where one symbol's subscript stands over another's superscript
HEADER = 22
PADDING = 7
SYMBOL = 25
MARKS = 20  # room beside a node's name for the signs of its state
NARROW_NAME_LENGTH = 9  # for nodes with a single column of numbers
GAP = 14
LEVEL_GAP = 44

Json = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    """One number in a node. `values` has its text for each drawn node that shows it."""

    key: str
    symbol: str
    in_use: bool
    values: dict[Prefix, str]


Grid = Sequence[Sequence[Cell]]
"""A node's cells, column by column."""


class Geometry:
    """One layout for one or two panes, so that a node has the same place in both."""

    def __init__(
        self, parents: dict[Prefix, Prefix], depth: int, grids: Sequence[Grid], labels: Labels
    ) -> None:
        prefixes, self._parents = list(parents), parents
        self.rows = {level: row for row, level in enumerate(sorted(set(map(len, prefixes))))}
        """Each level's row. One that is folded away everywhere has none."""
        self.index = {prefix: index for index, prefix in enumerate(prefixes)}
        self._depth, self._labels = depth, labels
        inner = [prefix for prefix in prefixes if len(prefix) < depth]
        leaves = [prefix for prefix in prefixes if len(prefix) == depth]
        self._name_length = NAME_LENGTH if len(grids[0]) > 1 else NARROW_NAME_LENGTH
        letters = min(depth, self._name_length)
        name = 2 * PADDING + letters * 8.5 + (MARKS if letters < 5 else MARKS + 8)
        self._columns = [
            max(_width(grid[column], inner) for grid in grids) for column in range(len(grids[0]))
        ]
        rows = max(len(column) for grid in grids for column in grid)
        self._line = STACKED_LINE if len(self._columns) > 1 else LINE
        self._inner = max(sum(self._columns), name), HEADER + rows * self._line + 4
        self._leaf_cell = _width(grids[0][0][:1], leaves)
        self._leaf = max(self._leaf_cell, name), HEADER + self._line + 4
        self.pitch = self._inner[1] + LEVEL_GAP
        x = tidy(parents, self.rows, lambda prefix: self._size(prefix)[0], GAP)
        self.boxes = {p: Box(x[p], self._y(len(p)), *self._size(p)) for p in prefixes}

    def _size(self, prefix: Prefix) -> tuple[float, float]:
        return self._leaf if len(prefix) == self._depth else self._inner

    def _y(self, level: int) -> float:
        return (
            self.rows[level] * self.pitch
            + (self._leaf if level == self._depth else self._inner)[1] / 2
        )

    def tree(self, log_edge: dict[Prefix, float], hops: Sequence[Hop]) -> tuple[Json, list[Curve]]:
        """The part of a scene that its panes share, and the arrow for each hop."""
        edges, arrows = draw(self.boxes, self._parents, hops)
        nodes = []
        for prefix, box in self.boxes.items():
            node: Json = {
                "prefix": spell(prefix),
                "name": self._labels.text(prefix, self._name_length),
                "level": self.rows[len(prefix)],
                "x": round(box.x, 1),
                "y": box.y,
                "width": round(box.width, 1),
                "height": box.height,
                "edge": None,
            }
            if prefix:
                parent = self._parents[prefix]
                steps = len(prefix) - len(parent)
                text = self._labels.scale.value(log_edge[prefix])
                text += f" over {steps} edges" * (steps > 1)
                node["edge"] = {
                    "parent": self.index[parent],
                    "path": edges[prefix].line,
                    **_edge_label(self.boxes[parent], box, text),
                }
            nodes.append(node)
        names = ["", *self._labels.names]
        return {
            "font": FONT,
            "header": HEADER,
            "pitch": self.pitch,
            "width": max(box.x + box.width / 2 for box in self.boxes.values()),
            "height": self.rows[self._depth] * self.pitch + self._leaf[1],
            "levels": [{"name": names[level], "y": self._y(level)} for level in self.rows],
            "nodes": nodes,
        }, arrows

    def cells(self, grid: Grid) -> Json:
        """A pane's numbers: their places, from a node's top left corner, and their texts."""
        flat = [cell for column in grid for cell in column]
        return {
            "cells": self._places(grid, self._columns, self._inner[0]),
            "leafCells": self._places([flat[:1]], [self._leaf_cell], self._leaf[0]),
            "values": {cell.key: [cell.values[p] for p in self.boxes] for cell in flat},
        }

    def _places(self, grid: Grid, widths: Sequence[float], node_width: float) -> list[Json]:
        places, left = [], (node_width - sum(widths)) / 2
        for column, width in zip(grid, widths, strict=True):
            places += [
                {
                    "key": cell.key,
                    "symbol": cell.symbol,
                    "inUse": cell.in_use,
                    "left": round(left + PADDING, 1),
                    "value": round(left + PADDING + _indent(column), 1),
                    "right": round(left + width - PADDING, 1),
                    "y": HEADER + (row + 0.5) * self._line + 1,
                    "height": self._line,
                }
                for row, cell in enumerate(column)
            ]
            left += width
        return places


def _edge_label(parent: Box, child: Box, text: str) -> Json:
    """On the edge, and always above its own child, however far away the parent is."""
    across = parent.x - child.x
    share = min(0.4, child.width / 3 / max(abs(across), 1))
    return {
        "label": text,
        "x": round(child.x + across * share, 1),
        "y": round(child.y - child.height / 2 - max(12, LEVEL_GAP * share), 1),
        "width": round(_length(text) + 6),
    }


def _width(column: Sequence[Cell], prefixes: Sequence[Prefix]) -> float:
    longest = max(_length(cell.values[prefix]) for cell in column for prefix in prefixes)
    return _indent(column) + longest + 2 * PADDING


def _indent(column: Sequence[Cell]) -> float:
    """From a column's symbols to its values."""
    scripts = max(len(part) for cell in column for part in re.split("[_^]", cell.symbol))
    return (
        7 + 7 * scripts
        if all("_" not in cell.symbol for cell in column)
        else SYMBOL + 4 * (scripts > 2)
    )


def _length(number: str) -> float:
    return (len(number) - number.count(".") / 2) * CHARACTER
