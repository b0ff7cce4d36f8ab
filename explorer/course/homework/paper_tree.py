"""An exercise's tree for paper: the player's shapes, with room for handwriting.

Nothing in the blank tree depends on the search, not even the order in which it is drawn.
"""

from explorer.course.algorithm import Exercise
from explorer.course.picture import picture, solved
from explorer.course.questions import name_of
from explorer.exports.markup import group, text, written
from explorer.exports.palette import COLOURS
from explorer.scene.shapes import HEADER, cell_shape, node_shape, shape
from explorer.scene.types import Shape

WIDTH = 712
_INNER, _LEAF, _ROW, _GAP = 116, 82, 27, 46
_ALONE = 34  # the height of a row that has its node to itself


def visits_of(exercise: Exercise) -> list[str]:
    """The nodes in the order of their visits, from the first on."""
    return [name_of(step.cause.prefix) for step in exercise.replay.steps if step.cause]


def tree_svg(exercise: Exercise, filled: bool) -> tuple[float, str]:
    """The tree's height and markup. If `filled`, it has the numbers, steps and answer."""
    scene = picture(exercise, solved(exercise) if filled else {})
    values, depth = scene["panes"][0]["values"], exercise.tree.depth
    pitch = _height(len(values)) + _GAP
    visits = visits_of(exercise) if filled else []
    edges, nodes = [], []
    for index, node in sorted(enumerate(scene["tree"]["nodes"]), key=lambda n: n[1]["prefix"]):
        prefix, leaf = node["prefix"], node["level"] == depth
        x, top, name = _middle(prefix), node["level"] * pitch, prefix or name_of(())
        if edge := node["edge"]:
            edges.append(_edge(_middle(prefix[:-1]), x, top, edge["label"]))
        width, keys = (_LEAF, ["g"]) if leaf else (_INNER, list(values))
        drawn = _node(width, keys, name)
        steps = [str(step) for step, visited in enumerate(visits, start=1) if visited == name]
        if steps:
            answer = name == name_of(exercise.trace.result.prefix)
            drawn["attributes"]["data-state"] = "answer" if answer else "expanded"
        own = {key: values[key][index] for key in keys}
        first = f"{steps[0]}{', …' if steps[1:] else '.'}" if steps else ""
        order = text(6, HEADER / 2, first, font_size=12)
        nodes.append(group(x - width / 2, top, written(drawn, own.__getitem__) + order))
    return depth * pitch + _height(1), "".join(edges + nodes)


def _middle(prefix: str) -> float:
    return float(WIDTH * (int(prefix or "0", 2) + 0.5) / 2 ** len(prefix))


def _row(count: int) -> int:
    return _ROW if count > 1 else _ALONE


def _height(count: int) -> int:
    return HEADER + count * _row(count)


def _node(width: float, keys: list[str], name: str) -> Shape:
    row, cells = _row(len(keys)), []
    for at, key in enumerate(keys):
        cells += [shape("path", "rule", d=f"M5 {HEADER + at * row}H{width - 5}")] * bool(at)
        cells.append(cell_shape(key, key, False, (7, 26, width), HEADER + (at + 0.5) * row, row))
    heading = shape("text", "name", name, x=width / 2, y=HEADER / 2 + 1)
    return node_shape(width, _height(len(keys)), HEADER, [heading], cells)


def _edge(parent: float, child: float, bottom: float, label: str) -> str:
    # Nearer to the child, where two siblings' labels are further apart.
    x, y = parent + 0.6 * (child - parent), bottom - 0.4 * _GAP
    line = shape("path", "edge", d=f"M{parent} {bottom - _GAP}L{child} {bottom}")
    box = shape("rect", "", x=x - 16, y=y - 9, width=32, height=18, rx=5, fill=COLOURS["paper"])
    return written(line) + written(shape("g", "label", box, shape("text", "", label, x=x, y=y)))
