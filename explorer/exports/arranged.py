"""A large tree as the player draws it: whole in one view, with most of its nodes small.

The places come from the player's own `tree/lens.js`, so a figure cannot differ from the screen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from explorer.exports.markup import LETTER
from explorer.exports.open_node import OpenNode
from explorer.exports.paths import bounds
from explorer.exports.still import Still
from explorer.player import engine
from explorer.scene.shapes import TAG_HEIGHT, shape
from explorer.scene.types import Arrow, Pane, Picture, Point, Scene, Shape, Tree, TreeNode

MARK, ICON, CHIP, CARD = range(4)  # a node's forms, as in lens.js
CHIP_PADDING = 3.5
ICON_SHARE = 0.72

Json = dict[str, Any]


@dataclass(frozen=True)
class LensSize:
    """The size of a large tree's picture on screen, and the scale of its cards."""

    width: float
    height: float
    scale: float
    sideways: bool


def arranged(
    scene: Scene, positions: Sequence[int], opened: OpenNode | None, size: LensSize | None
) -> list[list[Still]] | None:
    """For each position, a still of each pane. All have the places of the last, so no node moves.

    Without a `size` it is a laptop's. None if that has room for every node's numbers.
    """
    details = scene["details"]
    panes = engine.run(
        "figure",
        # Of the heavy side panel, the layout needs to know only whether it is the lab's.
        scene={**scene, "details": details and "audit" in details and {"audit": details["audit"]}},
        positions=list(positions),
        open=opened and {"node": opened.node, "marks": opened.marks},
        size=size and asdict(size),
    )
    if panes is None:
        return None
    trees = [_tree(scene["tree"], places) for places in panes]
    return [
        [
            Arranged(scene, pane, position, opened, tree, places, number)
            for pane, tree, places in zip(scene["panes"], trees, panes, strict=True)
        ]
        for number, position in enumerate(positions)
    ]


class Arranged(Still):
    """`arrangement` is what `hosts/figure.js` gave, and this is the `number`th of its positions."""

    def __init__(
        self,
        scene: Scene,
        pane: Pane,
        position: int,
        opened: OpenNode | None,
        tree: Tree,
        arrangement: Json,
        number: int,
    ) -> None:
        super().__init__(scene, pane, position, opened=opened)
        self.tree = tree
        self._arrangement = arrangement
        self._places = {place["index"]: place for place in arrangement["nodes"]}
        self._meetings: list[Arrow] = arrangement["meetings"][number]
        self._is_last = number == len(arrangement["meetings"]) - 1

    @cached_property
    def cards(self) -> list[int]:
        return [node for node in self.states if node in self._places]

    @cached_property
    def edges(self) -> list[int]:
        """Siblings' edges start as one line, on which a marked one must be uppermost."""

        def is_strong(node: int) -> bool:
            return node in self.marks or self.role(node) not in ("plain", "unreached")

        return sorted((node for node in self.cards if node), key=is_strong)

    @cached_property
    def tags(self) -> dict[int, str]:
        """Only those of the last step have room."""
        return dict(self._arrangement["captions"]) if self._is_last else {}

    def tag_place(self, node: int) -> Point:
        own = self.tree["nodes"][node]
        return own["x"], own["y"] - own["height"] / 2 - (TAG_HEIGHT + 7) * self.text_scale

    def has_label(self, node: int) -> bool:
        return super().has_label(node) and self._places[node]["label"] is not None

    def arrows(self) -> list[Arrow]:
        return self._meetings

    @property
    def has_sizes(self) -> bool:
        return any(self._places[node]["form"] < CHIP for node in self.cards)

    def scale(self, node: int) -> float:
        return float(self._places[node]["scale"])

    @property
    def text_scale(self) -> float:
        return float(self._arrangement["scale"])

    def shape(self, node: int) -> Shape:
        place = self._places[node]
        own = self.tree["nodes"][node]
        picture = self.tree["picture"]
        if place["form"] == CARD:
            return super().shape(node)
        if place["form"] == CHIP:
            return _chip(own, self.value(node, "name"), picture, **place["chip"])
        side = place["width"]
        box = shape("rect", "box", width=side, height=side, rx=0.3 * side)
        if place["form"] == ICON and picture and own["marks"]:
            return shape("g", "node mark icon-mark", box, _icon(picture, own, side))
        return shape("g", "node mark", box)


def _chip(node: TreeNode, name: str, picture: Picture | None, width: float, height: float) -> Shape:
    box = shape("rect", "box", width=width, height=height, rx=5)
    if picture and node["kind"] != "group" and node["level"]:
        scale = (width - 2 * CHIP_PADDING) / picture["width"]
        place = f"translate({CHIP_PADDING} {CHIP_PADDING}) scale({scale:.4g})"
        return shape("g", "node chip", box, shape("g", "picture", transform=place, data_picture=""))
    if name.endswith(","):  # a card would go on in its second line
        name = f"{name[:-1]}…"
    return shape(
        "g", "node chip", box, shape("text", "name words", name, x=width / 2, y=height / 2)
    )


def _icon(picture: Picture, node: TreeNode, side: float) -> Shape:
    """What the last decision adds to the picture, filling a mark."""
    mark = picture["marks"][node["marks"][-1]]
    left, top, right, bottom = bounds(str(mark["attributes"]["d"]))
    scale = ICON_SHARE * side / (max(right - left, bottom - top) or 1)
    x = (side - (left + right) * scale) / 2
    y = (side - (top + bottom) * scale) / 2
    return shape("g", "picture", mark, transform=f"translate({x:.2f} {y:.2f}) scale({scale:.4g})")


def _tree(tree: Tree, arrangement: Json) -> Tree:
    """The scene's tree with its nodes in these places."""
    nodes = [node.copy() for node in tree["nodes"]]
    for place in arrangement["nodes"]:
        node = nodes[place["index"]]
        node.update({"x": place["x"], "y": place["y"]})
        node.update({"width": place["width"], "height": place["height"]})
        if edge := node["edge"]:
            x, y = place["label"] or (place["x"], place["y"])
            node["edge"] = {**edge, "path": place["path"], "x": x, "y": y}
    return {
        **tree,
        "sideways": arrangement["sideways"],
        "width": arrangement["width"],
        "height": arrangement["height"],
        "pitch": arrangement["width"],  # the names are cut to fit already
        "levels": sorted(_level_names(tree, arrangement), key=lambda level: level[1]),
        "nodes": nodes,
    }


def _level_names(tree: Tree, arrangement: Json) -> Iterator[tuple[str, float]]:
    """A name that does not fit is shortened. Where names would collide, the roomiest levels win."""
    levels = zip(tree["levels"], tree["shortNames"], arrangement["levels"], strict=True)
    taken: list[tuple[float, float]] = []
    for (whole, _), short, level in sorted(levels, key=lambda it: -it[2]["size"]):
        middle = level["start"] + (level["lead"] + level["size"]) / 2
        name = whole if arrangement["sideways"] and LETTER * len(whole) <= level["size"] else short
        reach = LETTER * len(name) / 2 if arrangement["sideways"] else 8
        if all(abs(middle - other) >= reach + its for other, its in taken):
            taken.append((middle, reach))
            yield name, middle
