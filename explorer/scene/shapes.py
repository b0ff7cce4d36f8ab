"""The SVG of a node and of the legend, for the player and the figures alike.

`player/tree/tree.css` gives each state its look, and shows the signs that belong to it.
"""

import re
from collections.abc import Iterable, Sequence

from core.searching.sketch import Mark
from explorer.scene.scale import Scale
from explorer.scene.types import Pane, Shape

FONT, HEADER, PADDING = 14, 22, 7

# These signs tell states apart without colour. They are paths, because not every font has them.
_SIGNS = {
    "star": "M0-6 1.5-2 5.7-1.9 2.4.8 3.5 4.9 0 2.5-3.5 4.9-2.4.8-5.7-1.9-1.5-2Z",
    "cross": "M-4-4 4 4M4-4-4 4",
    "diamond": "M0-5 5 0 0 5-5 0Z",
    "alert": "M0-5.5V1M0 4.5V5",
}
_TINTS = {"violation": "h < h*", "exact": "h = h*", "near": "h ≤ 2 h*", "loose": "h > 2 h*"}


def shape(tag: str, classes: str, *children: Shape | str, **attributes: str | float) -> Shape:
    named = {name.replace("_", "-"): value for name, value in attributes.items()}
    return {"tag": tag, "attributes": {"class": classes} | named, "children": list(children)}


def node_shape(
    width: float, height: float, header: float, heading: Iterable[Shape], cells: Sequence[Shape]
) -> Shape:
    """A node with its numbers. The origin is its top left corner."""
    rule = [shape("path", "rule", d=f"M5 {header}H{width - 5}")] * bool(cells)
    return shape("g", "node", *_frame(width, height, header, 11), *rule, *heading, *cells)


def cell_shape(
    key: str, symbol: str, in_use: bool, xs: tuple[float, float, float], y: float, height: float
) -> Shape:
    """One number. `xs` has where its symbol begins, where its value does, and where it ends."""
    (left, value, right), (letter, *scripts) = xs, re.split("[_^]", symbol)
    parts = [
        shape("text", "letter", letter, x=left, y=y),
        *(
            shape("text", kind, script, x=left + 8, y=y + down)
            for kind, down, script in zip(("sub", "sup"), (4.5, -5), scripts, strict=False)
        ),
        shape("text", "value", x=value, y=y, data_value=key),
    ]
    band = shape(
        "rect", "band", x=left - 4, y=y - height / 2, width=right - left + 4, height=height, rx=4
    )
    return shape(
        "g", "cell", *[band] * in_use, *parts, data_key=key, data_in_use=str(in_use).lower()
    )


def mark_shape(mark: Mark) -> Shape:
    path, colour = mark
    if colour.startswith("#"):
        return shape("path", "", d=path, fill=colour[:7], opacity=_opacity(colour))
    return shape("path", colour, d=path)


def _opacity(colour: str) -> float:
    return round(int(colour[7:] or "ff", 16) / 255, 2)


def arrow_shape(line: str, head: str) -> Shape:
    return shape("g", "arrow", shape("path", "line", d=line), shape("path", "head", d=head))


def legend(panes: Sequence[Pane], scale: Scale) -> list[tuple[str, Shape]]:
    """What the shapes mean, each 34 by 20. It leaves out what these panes never show."""

    def node(**attributes: str) -> Shape:
        return shape("g", "node", *_frame(34, 20, 20, 17), **attributes)

    taken: set[str] = {state for pane in panes for states in pane["states"] for _, state in states}
    taken |= {"current", "answer", "unreached"}
    words = {"ruled-out": "ruled out", "unreached": "not reached"}
    found = [
        (text, node(data_tint=t)) for t, text in _TINTS.items() if t in panes[0]["tints"].values()
    ]
    for state in ("current", "queued", "expanded", "pruned", "ruled-out", "answer", "unreached"):
        found += [(words.get(state, state), node(data_state=state))] * (state in taken)
    if any(pane["better"] is not None for pane in panes):
        found.append(("better leaf", node(data_better="true")))
    if any(pane["only"] for pane in panes):
        found.append(("visited only here", node(data_only="true")))
    if any(pane["arrows"] for pane in panes):
        found.append(("order of visits", arrow_shape("M0 10H26", "M26 6 36 10 26 14")))
    guided = any(used and key != "g" for pane in panes for key, _, used in pane["cells"])
    used = "in use" if guided else scale.words("in use (h = {1}, so {e} = g)")
    return [*found, (used, shape("rect", "band", width=34, height=20, rx=4))]


def _frame(width: float, height: float, header: float, inset: float) -> list[Shape]:
    xs = {"star": width - inset, "cross": width - inset, "diamond": inset, "alert": inset}
    return [
        shape("rect", "ring", x=-4, y=-4, width=width + 8, height=height + 8, rx=10),
        shape("rect", "box", width=width, height=height, rx=7),
        shape("rect", "tint", x=2, y=2, width=width - 4, height=header - 2, rx=5),
        *(
            shape(
                "path",
                f"sign {sign}",
                d=_SIGNS[sign],
                transform=f"translate({x} {min(header, HEADER) / 2})",
            )
            for sign, x in xs.items()
        ),
    ]
