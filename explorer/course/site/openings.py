"""The first content of the exercises and the playground, which shows before Python has loaded."""

from collections.abc import Sequence
from pathlib import Path

from core.catalogue import ANY_ASTAR, KINDS, OWN_FORMULA, Catalogue
from core.plugins import PluginFiles
from core.searching.heuristic import UserHeuristic
from core.searching.kinds import HEURISTIC
from core.searching.methods.astar import AStar
from core.searching.tree_text import parse_tree, spell_tree
from core.sources.fair_trees import random_tree
from core.sources.kinds.worked_tree import EDGES
from explorer.course.exercises import TITLES, Graphs, reply
from explorer.course.site.examples import examples, next_edge
from explorer.course.site.results import YOURS, Json, searched

RANDOM_TREES = 40
_PRESETS = {"paper-tree": "The paper’s tree", "greedy-trap": "Greedy’s trap"}


def playground() -> Json:
    presets = [{"title": title, "tree": EDGES[name]} for name, title in _PRESETS.items()]
    methods = [
        {
            "key": kind.key,
            "title": "A*, or your own Method" if kind is ANY_ASTAR else kind.title,
            "usesCode": HEURISTIC in kind.parameters,
            "parameters": [
                {"label": p.label, "help": p.help, "default": str(p.default)}
                for p in kind.parameters
                if p is not HEURISTIC
            ],
        }
        for kind in (ANY_ASTAR, *KINDS)
        if kind is not OWN_FORMULA  # the editor takes formulas
    ]
    first = AStar(UserHeuristic(next_edge.heuristic, YOURS))
    return {
        "examples": examples(),
        "presets": presets,
        "random": [spell_tree(random_tree(seed)) for seed in range(RANDOM_TREES)],
        "methods": methods,
        "opening": searched(parse_tree(presets[0]["tree"]), first),
    }


def exercise(plugins: Sequence[Path], graphs: Graphs) -> Json:
    """The reply to each link of the index, by its `lesson`."""
    catalogue = Catalogue(PluginFiles(list(map(str, plugins))))
    return {lesson: reply({"lesson": lesson}, catalogue, graphs) for lesson in TITLES}
