"""Methods and heuristics in plain words, for menus, which cannot show a symbol's subscript."""

import re

from core.catalogue import as_bound
from explorer.scene.notation import SYMBOL, counted

METHODS = {
    "astar:h_nl": (
        "A*, best path ahead",
        "A* visits the node with the best hope. It bounds what is left by the likeliest path "
        "through the next d levels, which the paper calls h_nl.",
    ),
    "astar:h_l": (
        "A*, largest edges",
        "A* visits the node with the best hope. It bounds what is left by the largest edge of "
        "each of the next d levels, which the paper calls h_l.",
    ),
    "astar:h_l:all": (
        "A*, all largest edges",
        "A*, with what is left bounded by the largest edge of every level below.",
    ),
    "astar:h_flip": (
        "A*, greedy’s path",
        "A*, with what is left bounded by greedy’s path and up to d departures from it: h_flip. "
        "It wastes hardly a node where the model is sure of most labels.",
    ),
    "astar:h_box": (
        "A*, model’s ranges",
        "A*, with each later label bounded by the most that its model can give: h_box. It does "
        "best where labels are uncertain and depend little on one another.",
    ),
    "astar:auto": (
        "A*, automatic",
        "A* with h_flip, h_box or both, whichever suits the model and the row.",
    ),
}
ABOUT = {name: about for name, (_, about) in METHODS.items()} | {
    "uniform-cost": "Always visits the likeliest node so far. Its answer is the most probable.",
    "astar:formula": "A* with an estimate of your own. A wrong one can lose the best answer.",
    "epsilon": "Like uniform-cost, but it gives up nodes whose probability is at most ε.",
    "greedy": "Takes the likelier branch each time, and never turns back.",
    "beam": "Goes level by level, and keeps only the B likeliest nodes of each.",
    "mc-mode": "Draws paths at random, and answers the one that came up most often.",
    "mc-best": "Draws paths at random, and answers the most probable of them.",
    "exhaustive": "Visits every node of the tree.",
    "depth-first": "Runs down to a leaf, then turns back to what could still beat it.",
    "ida": "Repeats a depth-first search, and lowers its threshold each time.",
    "weighted": "A* that leans on its estimate: quicker, and within a known factor of the best.",
    "discrepancy": "Follows greedy’s choices, but may leave them K times on a path.",
}
"""By the key of each kind of method."""


_BOUNDS = {
    "h_nl": ("best path", "level"),
    "h_l": ("largest edges", "level"),
    "h_flip": ("greedy’s path", "departure"),
    "h_box": ("model’s ranges", None),
    "h_auto": ("automatic bound", None),
}


def plain_title(name: str) -> str:
    """For a built-in heuristic such as h_nl:2, or a method's title that holds one."""
    if (bound := as_bound(name)) is not None:
        kind, unit = _BOUNDS[bound.symbol]
        if unit is None:
            return kind
        return f"{kind}, {f'all {unit}s' if bound.d == 'all' else counted(bound.d, unit)}"

    def in_words(symbol: re.Match[str]) -> str:
        own = symbol[0].replace("^", ":")
        return plain_title(own) if as_bound(own) else symbol[0]

    return name if "h = " in name else re.sub(SYMBOL, in_words, name)
