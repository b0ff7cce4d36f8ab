"""A figure's shapes as TikZ statements. Coordinates stay in pixels, and y still grows downwards."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from fontTools.pens.basePen import BasePen

from explorer.exports.paths import trace_path
from explorer.exports.quoting import latex_sentence, latex_symbol, latex_text
from explorer.exports.tikz_styles import STYLES, UNIT
from explorer.scene.shapes import FONT
from explorer.scene.states import FLAGS, MARKS
from explorer.scene.types import Point, Shape

EDGES, ARROWS, LABELS, NODES, WORDS = range(5)  # the layers, from the back
_SIZES = {"detail": 12}  # as in tree.css
_SIGNS = {
    "answer": ("star", "fill=pcc-answer"),
    "better": ("star", "draw=pcc-answer, thin"),
    "pruned": ("cross", "draw=pcc-pruned"),
    "merged": ("join", "draw=pcc-pruned"),
    "only": ("diamond", "fill=pcc-visit"),
    "violation": ("alert", "draw=pcc-paper"),
    "unjustified": ("query", "draw=pcc-pruned"),
}
"""By a node's state, flag or tint: its sign, and how that is drawn."""


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


@dataclass(frozen=True)
class Frame:
    """Where a shape's origin lies on the page, and by how much it is enlarged."""

    x: float = 0
    y: float = 0
    scale: float = 1

    def inside(self, shape: Shape) -> "Frame":
        attributes = shape["attributes"]
        x, y, scale = 0.0, 0.0, 1.0
        if "viewBox" in attributes:
            left, top, _, _ = map(float, str(attributes["viewBox"]).split())
            x, y = float(attributes["x"]) - left, float(attributes["y"]) - top
        elif "transform" in attributes:  # ours are all a translation, and perhaps a scale
            numbers = re.findall(r"[-\d.][-+\d.e]*(?=[ )])", str(attributes["transform"]))
            x, y, scale = [*map(float, numbers), 1.0][:3]
        return Frame(self.x + x * self.scale, self.y + y * self.scale, self.scale * scale)

    def point(self, x: float, y: float) -> str:
        return f"({_number(self.x + x * self.scale)},{_number(self.y + y * self.scale)})"

    def length(self, pixels: float) -> str:
        return f"{_number(pixels * self.scale * UNIT)}pt"


class _PathPen(BasePen):  # type: ignore[misc]
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame
        self.parts: list[str] = []

    def _moveTo(self, point: Point) -> None:
        self.parts.append(self.frame.point(*point))

    def _lineTo(self, point: Point) -> None:
        self.parts.append(f"-- {self.frame.point(*point)}")

    def _curveToOne(self, *points: Point) -> None:
        first, second, end = (self.frame.point(*point) for point in points)
        self.parts.append(f".. controls {first} and {second} .. {end}")

    def _closePath(self) -> None:
        self.parts.append("-- cycle")


def _path(shape: Shape, frame: Frame) -> str:
    pen = _PathPen(frame.inside(shape))
    trace_path(str(shape["attributes"]["d"]), pen)
    return " ".join(pen.parts)


def _classes(shape: Shape) -> list[str]:
    return str(shape["attributes"].get("class", "")).split()


def _parts(shape: Shape) -> Iterator[Shape]:
    return (child for child in shape["children"] if not isinstance(child, str))


def _words(shape: Shape) -> str:
    return "".join(child for child in shape["children"] if isinstance(child, str))


def _measures(shape: Shape, *names: str) -> Iterator[float]:
    return (float(shape["attributes"].get(name, 0)) for name in names)


class Writer:
    """It notes the styles that it uses, and the marks of the nodes' pictures."""

    def __init__(self) -> None:
        self.styles: set[str] = set()
        self.pics: dict[str, str] = {}
        """Each mark's statement, with its name. Many nodes have the same marks."""

    def chunks(self, shape: Shape, frame: Frame) -> Iterator[tuple[int, str]]:
        """Each thing that comes and goes as a whole, with its layer."""
        kind = [*_classes(shape), ""][0]
        attributes = shape["attributes"]
        if kind == "edge":
            yield EDGES, rf"\path[{self._edge_styles(attributes)}] {_path(shape, frame)};"
        elif kind == "arrow":
            yield ARROWS, self._arrow(shape, frame)
        elif kind == "label":
            yield LABELS, self._label(shape, frame)
        elif kind == "node":
            yield NODES, "\n".join(self._node(shape, frame))
        elif kind == "band":
            yield NODES, self._box(shape, frame, self._use("band"))
        elif kind == "tag":
            [words] = _parts(shape)
            yield WORDS, self._text(words, frame, self._use("tag"), centred=True)
        elif shape["tag"] == "text":
            centred = attributes.get("text-anchor") == "middle"
            yield WORDS, self._text(shape, frame, self._use(kind), centred=centred)
        else:
            for part in _parts(shape):
                yield from self.chunks(part, frame.inside(shape))

    def _use(self, *names: str) -> str:
        self.styles.update(names)
        return ", ".join(f"pcc {name}" for name in names)

    def _edge_styles(self, attributes: dict[str, Any]) -> str:
        mark = MARKS.get(attributes["data-mark"].lower())
        return self._use("edge", f"{mark[0] if mark else attributes['data-role']} edge")

    def _arrow(self, shape: Shape, frame: Frame) -> str:
        line, head = (_path(part, frame) for part in _parts(shape))
        style = self._use(str(shape["attributes"]["data-kind"]))
        return rf"\draw[{style}] {line}; \fill[{style}] {head};"

    def _label(self, shape: Shape, frame: Frame) -> str:
        box, words = _parts(shape)
        is_factor = str(shape["attributes"]["data-mark"]).isupper()
        styles = self._use("label", "factor") if is_factor else self._use("label")
        text = self._text(words, frame, f"{styles}, {self._use('text')}", centred=True)
        return f"{self._box(box, frame, styles)} {text}"

    def _node(self, shape: Shape, frame: Frame) -> Iterator[str]:
        attributes = shape["attributes"]
        state = str(attributes.get("data-state", ""))
        tint = str(attributes.get("data-tint", ""))
        flags = [flag for flag in FLAGS if f"data-{flag}" in attributes and flag in STYLES]
        is_open = "data-inspected" in attributes
        is_small = len(_classes(shape)) > 1
        looks = [name for name in (state, *flags) if name]
        if is_small and tint in _SIGNS:  # it has no room for the tint's strip
            looks.append(tint)
        look = self._use(*looks, "open") if is_open else self._use(*looks)
        signs = dict(_SIGNS[name] for name in (state, *flags, tint) if name in _SIGNS)
        if "better" in flags:
            signs.pop("cross", None)
        is_faint = state == "unreached" and not is_open
        width = 0.0
        for part in _parts(shape):
            kind, *others = _classes(part)
            if kind == "ring" and (rings := {"answer", "better"} & {*looks}):
                yield self._box(part, frame, self._use(f"{min(rings)} ring"))
            elif kind == "box":
                [width] = _measures(part, "width")
                name = _node_name(attributes.get("data-prefix"))
                yield self._box(part, frame, f"{self._use('node')}, {look}", name)
            elif kind == "tint" and tint:
                yield self._box(part, frame, self._use(tint))
            elif kind == "sign" and others[0] in signs:
                yield rf"\path[{self._use('sign')}, {signs[others[0]]}] {_path(part, frame)};"
            elif kind == "rule" and not is_faint:
                yield rf"\path[{self._use('rule')}] {_path(part, frame)};"
            elif kind == "picture":
                yield from self._picture(part, frame)
            elif kind == "cell":
                yield from self._cell(part, frame, look, is_faint)
            elif kind in ("name", "detail") and _words(part):
                styles = [look, self._use("text", "name") if kind == "name" else self._use("text")]
                if tint and (is_open or tint == "violation"):  # the words stand on the tint
                    styles.append("text=pcc-paper" if tint == "violation" else "text=pcc-ink")
                [x] = _measures(part, "x")
                room = 2 * min(x, width - x) - (6 if is_small or kind == "detail" else 30)
                yield self._text(part, frame, ", ".join(styles), centred=True, room=room)

    def _cell(self, cell: Shape, frame: Frame, look: str, is_faint: bool) -> Iterator[str]:
        parts = {_classes(part)[0]: part for part in _parts(cell)}
        styles = f"{look}, {self._use('text')}"
        room = None
        if "band" in parts and not is_faint:
            [start] = _measures(parts["value"], "x")
            room = sum(_measures(parts["band"], "x", "width")) - start - 1  # bold digits are wide
            yield self._box(parts["band"], frame, self._use("band"))
            styles += f", {self._use('in use')}"
        symbol = (_words(parts[it]) if it in parts else "" for it in ("letter", "sub", "sup"))
        yield self._text(parts["letter"], frame, styles, latex=latex_symbol(*symbol))
        yield self._text(parts["value"], frame, styles, room=room)

    def _picture(self, picture: Shape, frame: Frame) -> Iterable[str]:
        inner = frame.inside(picture)
        # TeX cannot count far, so the marks are written out at their size on the page.
        marks = (_mark(mark, Frame(scale=inner.scale)) for mark in _parts(picture))
        names = [self.pics.setdefault(mark, f"pcc mark {len(self.pics)}") for mark in marks]
        pics = " ".join(f"pic{{{name}}}" for name in names)
        return [rf"\path {inner.point(0, 0)} {pics};"] if names else []

    def _box(self, rect: Shape, frame: Frame, styles: str, name: str = "") -> str:
        x, y, width, height, rounding = _measures(rect, "x", "y", "width", "height", "rx")
        size = f"minimum width={frame.length(width)}, minimum height={frame.length(height)}"
        options = f"rounded corners={frame.length(rounding)}, {styles}, {size}"
        return rf"\node[{options}] {name}at {frame.point(x + width / 2, y + height / 2)} {{}};"

    def _text(
        self,
        text: Shape,
        frame: Frame,
        styles: str,
        *,
        centred: bool = False,
        room: float | None = None,
        latex: str | None = None,
    ) -> str:
        attributes = text["attributes"]
        size = float(attributes.get("font-size", _SIZES.get(str(attributes["class"]), FONT)))
        if latex is None:
            latex = (latex_sentence if "data-marked" in attributes else latex_text)(_words(text))
        if room := room or float(attributes.get("data-room", 0)):
            latex = rf"\pccfit{{{_number(max(room, 1) * UNIT * FONT / size)}pt}}{{{latex}}}"
        options = f"{styles}, anchor={'base' if centred else 'base west'}"
        scale = round(frame.scale * size / FONT, 2)
        if scale != 1:
            options += f", scale={scale:g}"
        x, y = _measures(text, "x", "y")
        return rf"\node[{options}] at {frame.point(x, y + 0.34 * size)} {{{latex}}};"


def _node_name(prefix: object) -> str:
    """As in `(n101)`, by which an author can point at it. A sample in the legend has none."""
    return "" if prefix is None else f"(n{re.sub('[.+]', '-', str(prefix))}) "


def _mark(mark: Shape, frame: Frame) -> str:
    attributes = mark["attributes"]
    colour = f"pcc-{attributes['class']}"
    if "fill" in attributes:
        code = str(attributes["fill"])[1:]
        levels = bytes.fromhex(code if len(code) == 6 else "".join(it * 2 for it in code))
        colour = "{{rgb,255:red,{};green,{};blue,{}}}".format(*levels)
    opacity = attributes.get("opacity", 1)
    return rf"\path[fill={colour}, opacity={opacity}] {_path(mark, frame)};"
