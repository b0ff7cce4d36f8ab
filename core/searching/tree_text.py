"""A small tree as one line of text, for links.

A table's nodes come level by level, joined by `_`. Each is P(next label = 1); or the probabilities
of all its values, each followed by `~`; or `end`, where a path ends early. If the edges need not
sum to 1, the text starts with `partial:`.

A linear tree starts with `linear:`. Its labels are joined by `_`, and each is its score and then
the weight of each earlier label, joined by commas.
"""

import math

from core.errors import InputError
from core.searching.linear_tree import LinearTree
from core.searching.own_trees import TableTree
from core.searching.prefixes import Prefix

SmallTree = TableTree | LinearTree

MOST_CHARACTERS = 4_000
_LINEAR = "linear:"
_PARTIAL = "partial:"
_END = "end"


def spell_tree(tree: SmallTree) -> str:
    if isinstance(tree, LinearTree):
        return _spell_linear(tree)
    text = "_".join(map(_spell_entry, table_entries(tree).values()))
    return text if tree.outline.normalised else _PARTIAL + text


def table_entries(tree: TableTree) -> dict[Prefix, float | list[float] | None]:
    """What `TableTree` takes to make this tree, level by level and as briefly as it can."""
    entries: dict[Prefix, float | list[float] | None] = {}
    nodes: list[Prefix] = [()]
    for _ in range(tree.depth):
        children: list[Prefix] = []
        for node in nodes:
            edges = tree.table.get(node, ())
            if len(edges) == 2 and math.isclose(edges[0], 1 - edges[1], rel_tol=1e-12):
                entries[node] = edges[1]
            else:
                entries[node] = list(edges) or None
            children += [(*node, value) for value in range(len(edges))]
        nodes = children
    return entries


def _spell_entry(entry: float | list[float] | None) -> str:
    if entry is None:
        return _END
    if isinstance(entry, list):
        return "".join(f"{_spell_number(edge)}~" for edge in entry)
    return _spell_number(entry)


def _spell_linear(tree: LinearTree) -> str:
    scores, weights = tree.linear
    labels = [(score, *weights[level][:level]) for level, score in enumerate(scores)]
    return _LINEAR + "_".join(",".join(map(_spell_number, numbers)) for numbers in labels)


def _spell_number(number: float) -> str:
    return repr(number).removesuffix(".0").replace("+", "")  # in a link, + stands for a space


def parse_tree(text: str) -> SmallTree:
    return _parse_linear(text) if text.startswith(_LINEAR) else parse_table(text)


def parse_table(text: str) -> TableTree:
    entries = [_entry(piece) for piece in _pieces(text, _PARTIAL)]
    table: dict[Prefix, float | list[float] | None] = {}
    nodes: list[Prefix] = [()]
    while entries:
        if not nodes:
            raise InputError("The tree goes on although all its paths have ended.")
        if len(entries) < len(nodes):
            raise InputError(
                f"Label {len(nodes[0]) + 1} of the tree has {len(nodes)} nodes to be given, "
                f"and there are only {len(entries)}."
            )
        level = dict(zip(nodes, entries, strict=False))
        entries = entries[len(nodes) :]
        table.update(level)
        nodes = [(*node, value) for node in level for value in range(_width(level[node]))]
    return TableTree(table, normalised=not text.startswith(_PARTIAL))


def _pieces(text: str, opening: str) -> list[str]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A tree in a link has at most {MOST_CHARACTERS:,} characters.")
    return text.removeprefix(opening).split("_")


def _entry(piece: str) -> float | list[float] | None:
    if piece == _END:
        return None
    try:
        if "~" in piece:
            return list(map(float, piece.removesuffix("~").split("~")))
        return float(piece)
    except ValueError:
        raise InputError(f"{piece!r:.40} in the tree is not a probability.") from None


def _width(entry: float | list[float] | None) -> int:
    if entry is None:
        return 0
    return len(entry) if isinstance(entry, list) else 2


def _parse_linear(text: str) -> LinearTree:
    scores = []
    weights = []
    for level, piece in enumerate(_pieces(text, _LINEAR)):
        wrong = InputError(
            f"Label {level + 1} of the tree is its score and then a weight for each earlier label, "
            f"with commas between; not {piece!r:.40}."
        )
        try:
            score, *line = map(float, piece.split(","))
        except ValueError:
            raise wrong from None
        if len(line) != level:
            raise wrong
        scores.append(score)
        weights.append(line)
    return LinearTree(scores, weights)
