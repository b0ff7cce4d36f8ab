"""What heads a node: its bit string, its last decision in words, or its picture."""

from collections.abc import Iterable

from core.searching.prefixes import Prefix
from explorer.scene.notation import PLACE_LENGTH, Labels, shortened
from explorer.scene.shapes import HEADER, PADDING, mark_shape, shape
from explorer.scene.types import Kind, Picture, Shape

SIGNS = 20  # room beside a name for the signs of a node's state
DIGIT, LETTER, SMALL_LETTER = 8.5, 7.3, 5.9
MOST_LETTERS, MOST_SMALL_LETTERS = 20, 23
STRIP_WIDTH, PICTURE_HEIGHT, SECOND_LINE = 112, 40, 15


class Heading:
    """The top part of a tree's nodes. A bit string is cut to `most` characters."""

    def __init__(self, labels: Labels, most: int) -> None:
        self._labels = labels
        self.most = most
        sketch = labels.sketch
        self.in_words = (
            labels.by_label or labels.running or (sketch is not None and not labels.strip)
        )
        self._counts = any(len(values) > 2 for values in labels.values)
        self.lists_labels = self.in_words and not (self._counts or labels.running)
        """Whether a leaf is headed by the labels that are on."""
        self._picture = 0.0, 0.0
        self.height: float = HEADER + SECOND_LINE if self.in_words else HEADER
        if sketch is not None:
            scale = STRIP_WIDTH / sketch.width if labels.strip else PICTURE_HEIGHT / sketch.height
            self._picture = sketch.width * scale, sketch.height * scale
            self.height = round(max(HEADER, self._picture[1] + 8))

    def _label_set(self, prefix: Prefix) -> list[str] | None:
        """A leaf's two lines, which list the labels that are on. None for any other heading."""
        labels = self._labels
        if not self.lists_labels or len(prefix) < len(labels.values):
            return None
        if labels.sketch:
            return [labels.text(prefix, self.most), ""]
        on = labels.so_far(prefix, MOST_LETTERS + MOST_SMALL_LETTERS)
        if not on:
            return [labels.text(prefix), ""]
        first, rest = on, ""
        if len(on) > MOST_LETTERS and ", " in on:
            end = max(on.rfind(", ", 0, MOST_LETTERS + 2), on.find(", ")) + 1
            first, rest = on[:end], on[end + 1 :]
        return [shortened(first, MOST_LETTERS + 2), shortened(rest, MOST_SMALL_LETTERS + 4)]

    def name(self, prefix: Prefix) -> str:
        if lines := self._label_set(prefix):
            return lines[0]
        if not (self.in_words and prefix):
            return self._labels.text(prefix, self.most)
        last = self._labels.symbol if self._labels.running else self._labels.decision
        return shortened(last(len(prefix) - 1, prefix[-1]), MOST_LETTERS)

    def detail(self, prefix: Prefix) -> str:
        if not self.in_words or self._labels.sketch:
            return ""
        if lines := self._label_set(prefix):
            return lines[1]
        if self._labels.running:
            before = "" if prefix[1:] else self._labels.opening  # level 1 shows the prompt too
            return self._labels.passage(prefix, MOST_SMALL_LETTERS + 1, before)
        if self._counts:  # labels with more than two values are not "on" or "off"
            before = self._labels.so_far(prefix[:-1], MOST_SMALL_LETTERS, last=True)
            return f"after {before}" if before else ""
        on = self._labels.so_far(prefix, MOST_SMALL_LETTERS)
        if on:
            return f"on: {on}"
        return "nothing on so far" if prefix else "nothing decided"

    def longest(self) -> tuple[str, str]:
        """Stand-ins for the longest name and the longest detail that any node can have."""
        labels = self._labels
        if labels.graph:
            return "0" * min(PLACE_LENGTH, max(map(len, labels.graph.names))), ""
        if not self.in_words:
            return "0" * min(self.most, len(labels.text((0,) * len(labels.values))) + 9), ""
        name = min(MOST_LETTERS, len("not ") + max(map(len, labels.names)))
        return "0" * name, "" if labels.sketch else "0" * (MOST_SMALL_LETTERS + len("on: "))

    def width(self, names: Iterable[str], details: Iterable[str], kind: Kind) -> float:
        letters = max(map(len, names))
        small = max(map(len, details))
        if self._picture_alone(kind):
            return self._picture[0] + 2 * SIGNS
        if self.in_words and kind != "group":
            name = letters * LETTER + SIGNS + (self._picture[0] or SIGNS)
            return 2 * PADDING + max(name, small * SMALL_LETTER)
        if self._labels.graph:
            return letters * LETTER + 2 * SIGNS
        return 2 * PADDING + letters * DIGIT + (SIGNS if letters < 5 else SIGNS + 8)

    def _picture_alone(self, kind: Kind) -> bool:
        """A leaf's picture is the whole answer, and its last decision would only mislead."""
        whole = kind == "leaf" and self._labels.sketch is not None
        return whole or (self._labels.strip and kind == "inner")

    def shapes(self, width: float, kind: Kind) -> list[Shape]:
        across, down = self._picture
        middle = self.height / 2
        sketch = self._labels.sketch
        if kind == "group" or not (self.in_words or across):
            font = "name words" if self._labels.graph else "name"
            return [shape("text", font, x=width / 2, y=middle + 1, data_value="name")]
        if sketch is None:
            return [
                shape("text", "name words", x=width / 2, y=HEADER / 2 + 1, data_value="name"),
                shape("text", "detail", x=width / 2, y=HEADER + 6, data_value="detail"),
            ]
        left = (width - across) / 2 if self._picture_alone(kind) else PADDING
        place = f"translate({left:.1f} {middle - down / 2:.1f}) scale({down / sketch.height:.4g})"
        picture = shape("g", "picture", transform=place, data_picture="")
        if self._picture_alone(kind):
            return [picture]
        x = (PADDING + across + width - SIGNS / 2) / 2
        return [picture, shape("text", "name words", x=x, y=middle + 1, data_value="name")]


def picture(labels: Labels) -> Picture | None:
    sketch = labels.sketch
    if sketch is None:
        return None
    # A mark in the background's colour needs that background, or it would show on a tinted node.
    ground = list(sketch.ground)
    if any(colour == "paper" for _, (_, colour) in labels.mark_numbers.values()):
        ground.insert(0, (f"M0 0H{sketch.width:g}V{sketch.height:g}H0z", "paper"))
    return {
        "width": sketch.width,
        "height": sketch.height,
        "ground": list(map(mark_shape, ground)),
        "marks": [mark_shape(mark) for _, mark in labels.mark_numbers.values()],
    }
