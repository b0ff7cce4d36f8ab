"""The legend: a small shape for each thing that a scene shows, with its meaning."""

from collections.abc import Sequence

from explorer.scene.scale import Scale
from explorer.scene.shapes import arrow_shape, frame_shapes, shape
from explorer.scene.states import FLAGS, STATES
from explorer.scene.types import Pane, Shape

WIDTH, HEIGHT = 34, 20
TINT_WORDS = {
    "violation": "h < h*",
    "unjustified": "claims too much",
    "exact": "h = h*",
    "near": "h ≤ 2 h*",
    "loose": "h > 2 h*",
    "proven": "proven by its reads",
}
_TINTS_OF_COSTS = {"violation": "h > h*", "near": "h ≥ h* / 2", "loose": "h < h* / 2"}
ARROW_WORDS = {"visit": "order of visits", "meets": "same state"}


def tint_words(scale: Scale) -> dict[str, str]:
    return TINT_WORDS | _TINTS_OF_COSTS if scale.costs else TINT_WORDS


def legend(panes: Sequence[Pane], scale: Scale) -> list[tuple[str, Shape]]:
    """It leaves out what these panes never show."""
    tints = {tint for pane in panes for tint in pane["tints"].values()}
    states = {state for pane in panes for changes in pane["states"] for _, state in changes}
    states |= {"current", "answer", "unreached"}
    flags = {flag for pane in panes for flag in pane["flags"]}

    worded = tint_words(scale).items()
    entries = [(words, _node("tint", tint)) for tint, words in worded if tint in tints]
    for name, state in STATES.items():
        if name in states:
            entries.append((state.words, _node("state", name)))
    for name, flag in FLAGS.items():
        if name in flags and flag.words:
            entries.append((scale.words(flag.words), _node(name, "true")))
    kinds = {arrow["kind"] for pane in panes for arrow in pane["arrows"]}
    for kind, words in ARROW_WORDS.items():
        if kind in kinds:
            entries.append((words, arrow_shape(kind, "M0 10H26", "M26 6 36 10 26 14")))
    has_heuristic = any(in_use and key != "g" for pane in panes for key, _, in_use in pane["cells"])
    words = "in use" if has_heuristic else scale.words("in use (h = {1}, so {e} = g)")
    entries.append((words, shape("rect", "band", width=WIDTH, height=HEIGHT, rx=4)))
    return entries


def _node(attribute: str, value: str) -> Shape:
    frame = frame_shapes(WIDTH, HEIGHT, header=HEIGHT, inset=WIDTH // 2)
    return shape("g", "node", *frame, **{f"data-{attribute}": value})
