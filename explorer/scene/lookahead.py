"""What a click on a node shows: the edges that its heuristic read, as in Figures 2, 3 and 5."""

from collections.abc import Sequence

from core.annotation.annotate import Annotations, Column, Look
from core.heuristics.bounds import BestPath, widths
from core.search.tree import Prefix
from explorer.scene.geometry import Geometry, Json
from explorer.scene.notation import Labels, counted
from explorer.scene.scale import Scale

WIDTH = 300
LEVEL = 52
MOST_LEVELS = 3
MOST_EDGES = 8


def lookahead(
    notes: Annotations, columns: Sequence[Column], geometry: Geometry, d: int, labels: Labels
) -> Json:
    """`fans[row]` is the small tree below any node of a row; `nodes` fill it in."""
    index, scale = geometry.index, labels.scale
    suffixes = {level: _suffixes(notes, level, d) for level in list(geometry.rows)[:-1]}
    nodes: list[Json] = []
    for prefix in index:
        looks = [column.looks.get(prefix) for column in columns]
        ends = [prefix + suffix for suffix in suffixes[len(prefix)]] if any(looks) else []
        nodes.append(
            {
                "title": labels.in_full(prefix),
                "g": _g_product(notes, prefix, scale),
                "edges": [scale.value(notes.edge(end)) for end in ends],
                "looks": [
                    look and _look(notes, column, look, ends, index, scale)
                    for column, look in zip(columns, looks, strict=True)
                ],
            }
        )
    return {
        "heuristics": [
            {
                "symbol": column.symbol,
                "inUse": column.in_use,
                "about": scale.words(_about(notes, column)),
            }
            for column in columns
        ],
        "leaf": scale.words("A leaf has no edges below it, so h = 1 and e = g."),
        "fans": [_fan(level, below, labels) for level, below in suffixes.items()],
        "nodes": nodes,
    }


def _about(notes: Annotations, column: Column) -> str:
    if column.bound is None:
        return "Your heuristic. Nothing guarantees that it is admissible."
    if column.bound.d == 0:
        return "With d = 0 nothing is looked at, and h = 1."
    d = column.bound.d
    levels = "the levels below" if d == "all" else f"the next {counted(d, 'level')}"
    if isinstance(column.bound, BestPath):
        return f"The likeliest path through {levels}."
    how = (
        "The signs of the weights say which two nodes of a level to evaluate."
        if all(notes.tree.monotone)
        else "Where no weights point to it, it is found by looking, which costs as much as h_nl."
    )
    return f"The largest edge on each of {levels}. {how}"


def _g_product(notes: Annotations, prefix: Prefix, scale: Scale) -> str:
    if len(prefix) < 2:
        return f"g = {scale.value(notes.log_g[prefix])}"
    parent, edge = notes.log_g[prefix[:-1]], notes.log_edge[prefix]
    combined = scale.combined([parent, edge], notes.log_g[prefix])
    return f"g = parent’s g {scale.operator} edge = {combined}"


def _look(
    notes: Annotations,
    column: Column,
    look: Look,
    ends: list[Prefix],
    index: dict[Prefix, int],
    scale: Scale,
) -> Json:
    """An edge's mark is n if new, i if inherited, - if not read; a capital if it is a factor."""
    factors = {edge.prefix for edge in look.edges}

    def mark(end: Prefix) -> str:
        letter = {True: "n", False: "i", None: "-"}[look.asked.get(end[:-1])]
        return letter.upper() if end in factors else letter

    arities, new = notes.tree.arities, sum(look.asked.values())
    read = ((*node, value) for node in look.asked for value in range(arities[len(node)]))
    product = scale.combined([edge.log_probability for edge in look.edges], look.log_h)
    beyond = max(map(len, look.asked), default=0) >= max(map(len, ends), default=0) > 0
    return {
        "product": f"{column.symbol} = {product}",
        "cost": f"{counted(new, 'new evaluation')}, {len(look.asked) - new:,} inherited."
        + (" The picture stops short of the deepest." if beyond else ""),
        "marks": "".join(map(mark, ends)),
        "inTree": {index[end]: mark(end) for end in read if end in index},
    }


def _suffixes(notes: Annotations, level: int, d: int) -> list[Prefix]:
    """The nodes of the small tree, relative to its top: as many levels as stay readable."""
    source = notes.tree
    levels = range(level, min(level + min(d, MOST_LEVELS), source.depth))
    found: list[Prefix] = []
    row: list[Prefix] = [()]
    for deeper, width in zip(levels, widths(source, levels), strict=True):
        if found and (width * source.arities[deeper] > MOST_EDGES or width > MOST_EDGES / 2):
            break
        row = [(*suffix, value) for suffix in row for value in range(source.arities[deeper])]
        found += row
    return found


def _fan(level: int, suffixes: list[Prefix], labels: Labels) -> Json:
    places: dict[Prefix, tuple[float, float]] = {(): (WIDTH / 2, 9)}
    edges, y = [], 9.0
    for length in range(1, max(map(len, suffixes), default=0) + 1):
        row = [suffix for suffix in suffixes if len(suffix) == length]
        crowded = len(row) > MOST_EDGES / 2
        y += LEVEL
        for position, suffix in enumerate(row):
            (x1, y1), x2 = places[suffix[:-1]], 8 + (WIDTH - 16) * (position + 0.5) / len(row)
            places[suffix] = x2, y
            # A crowded row is the last, so its labels can stand below it, at two heights.
            label = (
                (x2, y + 20 + 18 * (position % 2)) if crowded else (x1 + (x2 - x1) * 0.7, y - 22)
            )
            edges.append(
                {
                    "from": [round(x1), round(y1)],
                    "to": [round(x2), round(y)],
                    "label": list(map(round, label)),
                    "value": labels.symbol((0,) * level + suffix),
                }
            )
        y += 38 * crowded
    return {"width": WIDTH, "height": y + 11, "edges": edges}
