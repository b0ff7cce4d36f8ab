"""An exercise's tree for paper: the player's shapes, with room for handwriting.

Nothing in the blank tree depends on the search, not even the order in which it is drawn.
"""

from explorer.course.algorithm import Exercise
from explorer.course.node_names import ROOT, PlaceNames, place_of
from explorer.course.picture import picture, solved
from explorer.exports import markup
from explorer.exports.markup import group, text, written
from explorer.exports.palette import COLOURS
from explorer.scene.shapes import HEADER, cell_shape, node_shape, shape
from explorer.scene.types import Shape

WIDTH = 712
_INNER_WIDTH = 116
_LEAF_WIDTH = 82
_ROW_HEIGHT = 27
_LONE_ROW_HEIGHT = 34  # in a node that has only one row
_GAP = 46  # between levels


def visits_of(exercise: Exercise) -> list[str]:
    """The nodes in the order of their visits, from the first on. In a graph, their places."""
    visits = (step.cause.prefix for step in exercise.replay.steps if step.cause)
    return [place_of(exercise.names.of(node)) for node in visits]


def answer_of(exercise: Exercise) -> str:
    """As it is written on paper: a leaf, or a graph's whole path."""
    leaf = exercise.trace.result.prefix
    names = exercise.names
    return ", ".join(names.path(leaf)) if isinstance(names, PlaceNames) else names.of(leaf)


def tree_svg(exercise: Exercise, filled: bool) -> tuple[float, str]:
    """The tree's height and markup. If `filled`, it has the numbers, steps and answer."""
    scene = picture(exercise, solved(exercise) if filled else {})
    values = scene["panes"][0]["values"]
    depth = exercise.tree.depth
    pitch = _height(len(values)) + _GAP
    visits = visits_of(exercise) if filled else []
    edges, nodes = [], []
    for index, node in sorted(enumerate(scene["tree"]["nodes"]), key=lambda n: n[1]["prefix"]):
        prefix = node["prefix"]
        name = prefix or ROOT
        x = _middle(prefix)
        top = node["level"] * pitch
        if edge := node["edge"]:
            edges.append(_edge(_middle(prefix[:-1]), x, top, edge["label"]))
        is_leaf = node["level"] == depth
        width = _LEAF_WIDTH if is_leaf else _INNER_WIDTH
        keys = ["g"] if is_leaf else list(values)
        drawn = _node(width, keys, name)
        steps = [str(step) for step, visited in enumerate(visits, start=1) if visited == name]
        first = ""
        if steps:
            first = f"{steps[0]}, …" if len(steps) > 1 else f"{steps[0]}."
            answer = name == answer_of(exercise)
            drawn["attributes"]["data-state"] = "answer" if answer else "expanded"
        own = {key: values[key][index] for key in keys}
        order = text(6, HEADER / 2, first, font_size=12)
        card = written(markup.filled(drawn, own.__getitem__))
        nodes.append(group(x - width / 2, top, card + order))
    return depth * pitch + _height(1), "".join(edges + nodes)


def _middle(prefix: str) -> float:
    return float(WIDTH * (int(prefix or "0", 2) + 0.5) / 2 ** len(prefix))


def _row(count: int) -> int:
    return _ROW_HEIGHT if count > 1 else _LONE_ROW_HEIGHT


def _height(count: int) -> int:
    return HEADER + count * _row(count)


def _node(width: float, keys: list[str], name: str) -> Shape:
    row = _row(len(keys))
    cells = []
    for at, key in enumerate(keys):
        if at > 0:
            cells.append(shape("path", "rule", d=f"M5 {HEADER + at * row}H{width - 5}"))
        cells.append(cell_shape(key, key, False, (7, 26, width), HEADER + (at + 0.5) * row, row))
    heading = shape("text", "name", name, x=width / 2, y=HEADER / 2 + 1)
    return node_shape(width, _height(len(keys)), HEADER, [heading], cells)


def _edge(parent: float, child: float, bottom: float, label: str) -> str:
    # Nearer to the child, where two siblings' labels are further apart.
    x, y = parent + 0.6 * (child - parent), bottom - 0.4 * _GAP
    line = shape("path", "edge", d=f"M{parent} {bottom - _GAP}L{child} {bottom}")
    box = shape("rect", "", x=x - 16, y=y - 9, width=32, height=18, rx=5, fill=COLOURS["paper"])
    return written(line) + written(shape("g", "label", box, shape("text", "", label, x=x, y=y)))
