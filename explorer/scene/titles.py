"""Heuristics in plain words, for menus, which cannot show a symbol's subscript."""

import re

from core.catalogue import as_bound
from explorer.scene.notation import SYMBOL, counted

_BOUNDS = {
    "h_nl": ("best path", "level"),
    "h_l": ("largest edges", "level"),
    "h_flip": ("greedy’s path", "departure"),
    "h_box": ("model’s ranges", None),
    "h_auto": ("automatic bound", None),
}


def plain_title(name: str) -> str:
    """A built-in heuristic such as h_nl:2, or a method's title that holds one, in plain words."""
    bound = as_bound(name)
    if bound is not None:
        kind, unit = _BOUNDS[bound.symbol]
        if unit is None:
            return kind
        return f"{kind}, {f'all {unit}s' if bound.d == 'all' else counted(bound.d, unit)}"

    def in_words(symbol: re.Match[str]) -> str:
        own = symbol[0].replace("^", ":")
        return plain_title(own) if as_bound(own) else symbol[0]

    return name if "h = " in name else re.sub(SYMBOL, in_words, name)
