"""A user's own small tree as one line of text, for links.

Inner nodes come level by level, joined by `_`. Each is P(next label = 1), or for any other number
of values their probabilities, each followed by `~`.
"""

from itertools import product

from core.errors import InputError
from core.searching.own_trees import TableTree
from core.searching.prefixes import Prefix

MOST_CHARACTERS = 4_000


def spell_tree(tree: TableTree) -> str:
    nodes = sorted(tree.table, key=lambda prefix: (len(prefix), prefix))
    return "_".join(_spell_edges(tree.table[prefix]) for prefix in nodes)


def _spell_edges(edges: tuple[float, ...]) -> str:
    numbers = [repr(edge).removesuffix(".0") for edge in edges]
    return numbers[1] if len(edges) == 2 else "".join(f"{number}~" for number in numbers)


def parse_tree(text: str) -> TableTree:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A tree in a link has at most {MOST_CHARACTERS:,} characters.")
    entries = [_entry(piece) for piece in text.split("_")]
    table: dict[Prefix, float | list[float]] = {}
    arities: list[int] = []
    while entries:
        nodes = list(product(*map(range, arities)))
        level, entries = entries[: len(nodes)], entries[len(nodes) :]
        if len(level) < len(nodes):
            raise InputError(
                f"Label {len(arities) + 1} of the tree has {len(nodes)} nodes to be given, "
                f"and there are only {len(level)}."
            )
        counts = {len(entry) if isinstance(entry, list) else 2 for entry in level}
        if len(counts) > 1:
            raise InputError(
                f"Label {len(arities) + 1} of the tree varies in its number of values."
            )
        arities.append(counts.pop())
        table.update(zip(nodes, level, strict=True))
    return TableTree(table)


def _entry(piece: str) -> float | list[float]:
    try:
        if "~" in piece:
            return list(map(float, piece.removesuffix("~").split("~")))
        return float(piece)
    except ValueError:
        raise InputError(f"{piece!r:.40} in the tree is not a probability.") from None
