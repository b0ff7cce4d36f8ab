"""What a student needs to know to work a method by hand, for the page and the printed sheet."""

import re

from core.catalogue import as_bound, built_in_kind
from core.heuristics.auto import Auto
from core.heuristics.bounds import BestPath, Bound, Depth, LevelMaxima
from core.heuristics.box import BoxBound
from core.heuristics.departures import Departures
from core.heuristics.formula import Formula
from core.heuristics.given import GIVEN
from core.searching.heuristic import Heuristic
from core.searching.method import Method, info_of
from core.searching.tree import BaseTree
from explorer.scene.notation import counted
from explorer.scene.scale import PROBABILITIES, Scale

_BEST_FIRST = (
    "Visit the queued node with the {highest} %s, and queue its children. Stop when you visit a "
    "leaf."
)
_RULES = {  # by kind of method; {0} is its first parameter, and `Scale.words` fills in the rest
    "uniform-cost": _BEST_FIRST % "g",
    "astar": _BEST_FIRST % "{e}",
    "weighted": _BEST_FIRST % "{e}",
    "graph": _BEST_FIRST % "{e}" + " If a new node has the state of a visited one, drop it. If it "
    "has that of a queued one, keep the one with the {higher} g, and in a tie the older.",
    "viterbi": "Go level by level, and on each from left to right. Of two nodes with one state, "
    "keep only the one with the {higher} g, and in a tie the older. Visit each node that is left. "
    "The answer is the best leaf that you visited.",
    "greedy": "Visit the child with the {higher} g, until you visit a leaf.",
    "beam": "Go level by level. On each, visit the {0} with the {highest} g, the best first, and "
    "prune the others. The answer is the best leaf that you visited.",
    "epsilon": "Visit the queued node with the highest g, and queue those of its children whose g "
    "is above {0}. Stop when you visit a leaf. If the queue runs empty, go greedily down from each "
    "node that lost all its children, in the order of their visits, and answer the best leaf.",
    "exhaustive": "Visit every node, level by level and from left to right. The answer is the "
    "best leaf.",
    "depth-first": "The queue is a stack: visit its deepest node, or of two the one with the "
    "{higher} {e}, and queue its children. Prune a node whose {e} is no {higher} than the best "
    "leaf visited so far. When nothing is left, answer that leaf.",
    "ida": "The threshold starts as the root’s {e}. The queue is a stack: visit its deepest node, "
    "or of two the one with the {higher} {e}, and queue those of its children whose {e} is "
    "{at least} the threshold. If nothing is left, {lower} the threshold to the {highest} {e} that "
    "was pruned, and visit the root again. Stop when you visit a leaf.",
    "discrepancy": "Go depth first, with a stack, to the likelier child before the other. A path "
    "may take the less likely child at most {0}. When nothing is left, answer the best leaf that "
    "you visited.",
}
_UNITS = {"beam": "node", "discrepancy": "time"}  # what a parameter counts, as in "2 nodes"
_WORDS = {  # what a formula may use, beside the bounds
    "greedy": "the product of the edges from the node to a leaf, taking the likelier each time",
    "h_star": "the largest product of edges along any path from the node to a leaf",
    "level": "the number of edges from the root to the node",
    "remaining": "the number of edges from the node to a leaf",
    "h_mean": "the product of each level’s mean edge, for as many levels below as its number says",
}
_G = "g is the {product} of the edges from the root to a node."
_ON_GRAPHS = (
    "A node is a path, and its state is the place that it has reached. A path never returns to a "
    "place that is on it. In a tie, take the deeper node, or else the one whose path has the edge "
    "that is listed first."
)
_ONLY_OF_TREES = (
    "epsilon",
    "discrepancy",
)  # their rules speak of probabilities, or of two children


def instructions(method: Method, tree: BaseTree) -> list[str]:
    """The method's rule, and then what its numbers mean."""
    scale = PROBABILITIES.on(tree)
    sentences = [_rule(method, scale), scale.words(_G)]
    if method.heuristic is not None:
        e = f"{scale.e} = {scale.formula(method.weight)}"
        if method.weight != 1 and not scale.costs:
            e = f"For e, raise h to the power {method.weight:g}, and then multiply it by g"
        h = _h_on_graph(method.heuristic) if scale.of_graph else _h(method.heuristic)
        sentences += [h, e + scale.words(". At a leaf h is {1}, so {e} is g.")]
    if scale.of_graph:
        sentences.append(_ON_GRAPHS)
    if not scale.costs:
        sentences.append("Three decimals are enough.")
    return list(filter(None, sentences))


def _rule(method: Method, scale: Scale) -> str:
    """The method's rule from `_RULES`. Any other method is explained by its pseudocode."""
    if found := built_in_kind(method.name):
        kind, values = found
        key, _, _ = kind.key.partition(":")
        if key in _UNITS:
            values = [counted(value, _UNITS[key]) for value in values]
        if key in _RULES and not (scale.of_graph and key in _ONLY_OF_TREES):
            return scale.words(_RULES[key]).format(*values)
    lines = (scale.words(line.text).strip() for line in info_of(method).pseudocode)
    code = "; ".join(lines).replace(":;", ":")
    return f"The method: {code}." if code else ""


def _h_on_graph(heuristic: Heuristic) -> str:
    if heuristic.name == GIVEN:
        return "h is in the table."
    if isinstance(heuristic, Formula) and set(re.findall("[a-z_]+", heuristic.text)) <= {GIVEN}:
        return f"h = {heuristic.text.replace(GIVEN, 'the table’s h')}."
    return f"The heuristic is {heuristic.title}; the start shows its h as an example."


def _h(heuristic: Heuristic) -> str:
    if isinstance(heuristic, Formula):
        words = dict.fromkeys(re.findall(r"([a-z_]+)(?:\((\w+)\))?", heuristic.text))
        meanings = (_in_formula(name, d) for name, d in words)
        return " ".join(filter(None, [f"h = {heuristic.text}.", *meanings]))
    if meaning := _meaning(as_bound(heuristic.name)):
        return f"h is {meaning}."
    return f"The heuristic is {heuristic.title}; the root shows its h as an example."


def _in_formula(name: str, d: str) -> str:
    """The sentence for one name in a formula. Words such as `min` and `if` need none."""
    if name in _WORDS:
        return f"In it, {name} is {_WORDS[name]}."
    meaning = _meaning(as_bound(f"{name}:{d}" if d else name))
    written = f"{name}({d})" if d else name
    return f"In it, {written} is {meaning}." if meaning else ""


def _meaning(bound: Bound | None) -> str:
    """How to work out a built-in bound on an exercise's tree, which has no model behind it."""
    if isinstance(bound, Auto):
        return _meaning(Departures(1))
    if isinstance(bound, BoxBound):
        return "1 at every node, since this tree has no model for h_box to read"
    if not isinstance(bound, BestPath | LevelMaxima | Departures):
        return ""
    if bound.d == 0:
        return "1"
    if isinstance(bound, Departures):
        return _departures(bound.d)
    if bound.d == 1:
        return "the larger of the two edges below a node"
    levels = "levels" if bound.d == "all" else f"next {bound.d} levels (or as many as are left)"
    if isinstance(bound, BestPath):
        return f"the largest product of edges along one path through the {levels} below a node"
    return (
        f"the product of the largest edge on each of the {levels} below a node. "
        "These edges need not form a path"
    )


def _departures(d: Depth) -> str:
    if d == "all":
        return _WORDS["h_star"]
    text = (
        "found from greedy’s path, which takes the likelier edge each time from the node to a "
        "leaf. Multiply the edges of that path. Then, for each edge that leaves the path, multiply "
        "the edges from the node to the end of that edge"
    )
    if d > 1:
        text += (
            f", and multiply by h at that end, found in the same way. A path may leave {d} times "
            "in all, and after the last time the rest counts as 1"
        )
    return f"{text}. Take the largest of these products"
