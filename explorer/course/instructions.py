"""What a student needs to know to work a method by hand, for the page and the printed sheet."""

from core.catalogue import as_bound, built_in_kind
from core.heuristics.bounds import BestPath, LevelMaxima
from core.search.method import Method, info_of
from explorer.scene.notation import counted
from explorer.scene.scale import PROBABILITIES

_BEST_FIRST = (
    "Visit the queued node with the highest {}, and queue its children. Stop when you visit a leaf."
)
_RULES = {  # by kind of method; a number in braces is one of its parameters
    "uniform-cost": _BEST_FIRST.format("g"),
    "astar": _BEST_FIRST.format("e"),
    "weighted": _BEST_FIRST.format("e"),
    "greedy": "Visit the child with the higher g, until you visit a leaf.",
    "beam": "Go level by level. On each, visit the {0} with the highest g, the best first, and "
    "prune the others. The answer is the best leaf that you visited.",
    "epsilon": "Visit the queued node with the highest g, and queue those of its children whose g "
    "is above {0}. Stop when you visit a leaf. If the queue runs empty, go greedily down from each "
    "node that lost all its children, in the order of their visits, and answer the best leaf.",
    "exhaustive": "Visit every node, level by level and from left to right. The answer is the "
    "best leaf.",
    "depth-first": "The queue is a stack: visit its deepest node, or of two the one with the "
    "higher e, and queue its children. "
    " Prune a node whose e is no higher than the best leaf visited so far. When "
    "nothing is left, answer that leaf.",
    "ida": "The threshold starts as the root’s e. The queue is a stack: visit its deepest "
    "node, or of two the one "
    "with the higher e, and queue those of its children whose e is at least the threshold. If "
    "nothing is left, lower the threshold to the highest e that was pruned, and visit the root "
    "again. Stop when you visit a leaf.",
    "discrepancy": "Go depth first, with a stack, to the likelier child before the other. "
    "A path may take the "
    "less likely child at most {0}. When nothing is left, answer the best leaf that you visited.",
}
_UNITS = {"beam": "node", "discrepancy": "time"}
_G = "g is the product of the edges from the root to a node."


def instructions(method: Method) -> list[str]:
    """The method's rule, and then what its numbers mean."""
    sentences = [_rule(method), _G]
    if method.heuristic is not None:
        e = "e = g × h"
        if method.weight != 1:
            e = f"For e, raise h to the power {method.weight:g}, and then multiply it by g"
        sentences += [_h(method), f"{e}. At a leaf h is 1, so e is g."]
    return [*filter(None, sentences), "Three decimals are enough."]


def _rule(method: Method) -> str:
    if found := built_in_kind(method.name):
        key, values = found[0].key.partition(":")[0], found[1]
        if key in _RULES:
            spelt = (counted(v, _UNITS[key]) if key in _UNITS else v for v in values)
            return _RULES[key].format(*spelt)
    lines = (PROBABILITIES.words(line.text).strip() for line in info_of(method).pseudocode)
    return f"The method: {code}." if (code := "; ".join(lines).replace(":;", ":")) else ""


def _h(method: Method) -> str:
    assert method.heuristic is not None
    bound = as_bound(method.heuristic.name)
    if not isinstance(bound, BestPath | LevelMaxima):
        title = method.heuristic.title
        return f"The heuristic is {title}; the root shows its h as an example."
    if bound.d in (0, 1):
        return "h is the larger of the two edges below a node." if bound.d else "h is 1."
    levels = "levels" if bound.d == "all" else f"next {bound.d} levels (or as many as are left)"
    if isinstance(bound, BestPath):
        return (
            f"h is the largest product of edges along one path through the {levels} below a node."
        )
    return (
        f"For h, take the largest edge on each of the {levels} below a node, and multiply them. "
        "They need not form a path."
    )
