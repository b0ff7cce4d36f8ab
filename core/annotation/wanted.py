"""What a picture is wanted of: which steps, and which node."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.errors import InputError
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

NodeName = str | Sequence[int]


@dataclass(frozen=True)
class Wanted:
    steps: Sequence[int] | None = None
    """The steps of figures, beside the search's last. None is for the player, which has them all.

    The last of them is drawn even if it would be folded away.
    """
    node: NodeName | None = None
    """A node to draw, even if the search never saw it."""
    reads: bool = True
    """Whether to draw the edges that its heuristic read too, where the search did not take them."""


PLAYER = Wanted()
LAST_STEP = Wanted(steps=())


def node_named(tree: BaseTree, name: NodeName) -> Prefix:
    """A node by its prefix, by its digits or as root. In a graph, by its path, as in S > A > C."""
    if not isinstance(name, str):
        return tree.node(name)
    graph = tree.outline.graph
    text = name.strip()
    if graph is None:
        return tree.node(text.removeprefix("root"))
    if text in ("", "root") and text not in graph.names:
        return ()
    try:
        return graph.prefix_of(re.split(" *(?:-*>|→|,) *", text))
    except InputError as error:
        raise InputError(f"{error} Name a node by its whole path, as in S > A > C.") from error
