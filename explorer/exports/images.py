"""The figure as PNG and PDF, and a run of figures as a GIF."""

import io
import math
import textwrap
from collections.abc import Sequence

import vl_convert
from PIL import Image

from explorer.exports import figure
from explorer.exports.figure import LEGEND, MARGIN, Window, legend, title_height
from explorer.exports.markup import group, marked, text
from explorer.exports.still import Still, position_of
from explorer.scene.notation import without_pictures
from explorer.scene.types import Scene

PNG_SCALE = 3
MOST_PIXELS, LONGEST_SIDE = 20_000_000, 30_000
LONGEST_PAGE = 14_000  # points; readers refuse more

FRAME_WIDTH, TREE_HEIGHT, CAPTION = 920, 470, 70
SMALLEST_SCALE, LARGEST_SCALE = 0.85, 1.4
MOST_FRAMES = 100
SLOW_MS, TOTAL_MS, LAST_MS = 1600, 40_000, 4000


def png(stills: Sequence[Still]) -> bytes:
    width, height, content = figure.body(stills)
    scale = min(
        PNG_SCALE, math.sqrt(MOST_PIXELS / width / height), LONGEST_SIDE / max(width, height)
    )
    return vl_convert.svg_to_png(figure.document(width, height, content, scale))


def pdf(stills: Sequence[Still]) -> bytes:
    width, height, content = figure.body(stills)
    scale = min(1, LONGEST_PAGE / max(width, height))
    return vl_convert.svg_to_pdf(figure.document(width, height, content, scale))


def gif(scene: Scene, last_step: int | None = None, layout: str = "tree") -> bytes:
    """The first steps and the last, each with its sentence. In a large tree, the view moves."""
    last = position_of(scene, last_step)
    positions = [*range(min(last, MOST_FRAMES - 1)), last]
    moments = [[Still(scene, pane, at, layout) for pane in scene["panes"]] for at in positions]
    width = FRAME_WIDTH * len(scene["panes"])
    height = title_height(moments[0][0]) + TREE_HEIGHT + CAPTION
    key, lines = legend([still for stills in moments for still in stills], width - 2 * MARGIN)
    size = (width, height + LEGEND * lines + 4)
    frames = []
    for stills in moments:
        panes = (group(FRAME_WIDTH * i, 0, _frame(still)) for i, still in enumerate(stills))
        content = "".join(panes) + group(MARGIN, height, key)
        drawn = Image.open(io.BytesIO(vl_convert.svg_to_png(figure.document(*size, content))))
        frames.append(drawn.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE))
    durations = [min(SLOW_MS, TOTAL_MS // len(frames))] * (len(frames) - 1) + [LAST_MS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _frame(still: Still) -> str:
    """A pane with its sentence below it."""
    sentence = without_pictures(f"{'; '.join(still.frame['clauses'])}.")
    unbroken = sentence.replace("`", "").replace(" = ", "\N{NBSP}=\N{NBSP}")
    top = title_height(still) + TREE_HEIGHT + 14
    parts = [figure.pane(still, *_view(still))]
    for row, line in enumerate(textwrap.wrap(unbroken, 124, max_lines=3)):
        parts.append(text(MARGIN, top + 19 * row, marked(line), font_size=15))
    return "".join(parts)


def _view(still: Still) -> tuple[Window, float]:
    """The part of the tree that a frame has room for, around the step's node, and its scale."""
    tree = still.tree
    focus = tree["nodes"][still.focus]
    room = FRAME_WIDTH - figure.names_width(still)
    whole_width = tree["width"] + 2 * MARGIN
    whole_height = tree["height"] + 2 * MARGIN
    scale = min(room / whole_width, TREE_HEIGHT / whole_height, LARGEST_SCALE)
    scale = max(SMALLEST_SCALE, scale)
    width, height = room / scale, TREE_HEIGHT / scale
    # The level below the node is the last in view, since that is where its children appear.
    first_level = focus["level"] + 2 - height // tree["pitch"]
    top = _start(first_level * tree["pitch"] - MARGIN, height, whole_height)
    left = _start(focus["x"] - width / 2, width, whole_width)
    return Window(left, top, width, height), scale


def _start(wanted: float, size: float, extent: float) -> float:
    """Where a window of this size begins. It stays inside the tree, or centres one that fits."""
    if extent <= size:
        return (extent - size) / 2 - MARGIN
    return min(max(wanted, 0), extent - size) - MARGIN
