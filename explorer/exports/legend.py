"""A figure's legend, in the player's words."""

from collections.abc import Iterator, Sequence
from html import escape

from explorer.exports.markup import box, group, stroke, text
from explorer.exports.palette import ARROW, EDGES, IN_USE, NODES, QUIET, TINTS
from explorer.exports.still import Still

LEGEND = 24
"""The height of a line."""

_STATES = {"unreached": "not reached"}
_TINTS = {"violation": "h < h*", "exact": "h = h*", "near": "h ≤ 2 h*", "loose": "h > 2 h*"}


def legend(stills: Sequence[Still], width: float) -> tuple[str, int]:
    """Of all that these stills show; and how many lines it takes."""
    parts, x, line = [], 0.0, 0
    for name, sample in _entries(stills):
        needed = 46 + sum(3.7 if letter in " fijlrt" else 7.2 for letter in name)
        if x and x + needed - 16 > width:
            x, line = 0, line + 1
        parts.append(
            group(x, LEGEND * line, sample + text(30, 11, escape(name), font_size=13, fill=QUIET))
        )
        x += needed
    return "".join(parts), line + 1


def _entries(stills: Sequence[Still]) -> Iterator[tuple[str, str]]:
    def swatch(pen: str = "", **look: object) -> str:
        return box(0, 4, 24, 14, pen, rx=3, **look)

    tints = {still.pane["tints"].get(node) for still in stills for node in still.states}
    yield from ((name, swatch(fill=TINTS[tint])) for tint, name in _TINTS.items() if tint in tints)
    states = {state for still in stills for state in still.states.values()}
    for state, pen in NODES.items():
        if state in states:
            yield _STATES.get(state, state), swatch(stroke(pen), fill=pen.fill)
    if any(still.better for still in stills):
        yield "better leaf", swatch(stroke(EDGES["better"]), fill="none")
    if any(still.arrows() for still in stills):
        yield "order of visits", f'<path d="M2 11H24" stroke-linecap="round"{stroke(ARROW)}/>'
    yield "in use", swatch(fill=IN_USE)
