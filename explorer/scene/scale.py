"""The ways to write a search's numbers: as probabilities, as −log costs, or as a graph's costs."""

import math
import re
from collections.abc import Sequence

from core.searching.nodes import exceeds
from core.searching.tree import BaseTree, log
from explorer.scene.numbers import DASH, digits_apart, plain_cost, probability, told_apart
from explorer.scene.types import ScaleName

# What stands for each {placeholder} in a phrase: with probabilities, and with costs.
_WORDS = {
    "highest": ("highest", "lowest"),
    "low": ("low", "high"),
    "likeliest": ("likeliest", "cheapest"),
    "largest": ("largest", "cheapest"),
    "≤": ("≤", "≥"),
    "≥": ("≥", "≤"),
    "<": ("<", ">"),
    ">": (">", "<"),
    "e": ("e", "f"),
    "times": ("·", "+"),
    "1": ("1", "0"),
    "ε": ("ε", "−ln ε"),
    "h^W": ("h^W", "W · h"),
    "more probable": ("more probable", "cheaper"),
    "most probable": ("most probable", "cheapest"),
    "likelier": ("likelier", "cheaper"),
    "less likely": ("less likely", "dearer"),
    "probability": ("probability", "cost"),
    "product": ("product", "sum"),
    "below": ("below", "above"),
    "above": ("above", "below"),
    "less": ("less", "more"),
    "more": ("more", "less"),
    "higher": ("higher", "lower"),
    "lower": ("lower", "raise"),
    "at least": ("at least", "at most"),
    "×": ("×", "+"),
}
_OF_GRAPHS = {
    "leaf": "goal",
    "leaves": "goals",
    "root": "start",
    "smaller prefix": "earlier edge",
    "decision": "move",
    "decisions": "moves",
}
"""The textbook's words for a graph, in place of those for a chain."""
_CHAIN_WORD = re.compile(rf"\b({'|'.join(_OF_GRAPHS)})\b")


class Scale:
    """Probabilities: multiplied, and the highest wins."""

    name: ScaleName = "probabilities"
    costs = False
    of_graph = False
    e = "e"
    operator = "×"
    g_of_group = "Σg"
    introduction = (
        "Each level of this tree adds one decision. "
        "The search looks for the leaf whose edges multiply to the highest probability, g."
    )
    meanings = (
        "The probability of the decisions so far: the product of the edges from the root.",
        "An estimate of the best product below a node. A built-in bound is never too low.",
    )

    def on(self, tree: BaseTree) -> "Scale":
        """The scale for that tree. A graph has only the one in which it was written."""
        if tree.outline.graph is None:
            return self
        return GRAPH_COSTS if tree.in_costs else GRAPH_PROBABILITIES

    def formula(self, *weights: float) -> str:
        """The formula of e, for searches that give h these weights."""
        weight = f"{weights[0]:g}" if len(set(weights)) == 1 else "W"
        if weight == "1":
            return f"g {self.operator} h"
        h = f"{weight} × h" if self.costs else f"h^{weight}"
        return f"g {self.operator} {h}"

    def glossary(self, weight: float) -> list[tuple[str, str]]:
        e = f"{self.formula(weight)}, by which A* ranks its queue."
        g, h = map(self.words, self.meanings)
        return [("g", g), ("h", h), (self.e, e)]

    def terms(self, *weights: float) -> dict[str, str]:
        """The tooltip of each number, by its key, and of each entry of the legend."""
        what = "cost" if self.costs else "probability"
        # With a weight, e is no longer a bound.
        e = f"the best {what} to hope for from here" if set(weights) == {1} else "its priority"
        terms = {
            "g": f"the {what} of the decisions so far",
            "e": f"{self.formula(*weights)}: {e}",
            "h": "an estimate of the best way on",
            "h_l": "a bound on the rest, from the best edge of each level ahead",
            "h_nl": "a bound on the rest, from the best path through the levels ahead",
            "h_flip": "a bound on the rest, from greedy’s path and the departures from it",
            "h_box": "a bound on the rest, from what each later model can give at best",
            "h_auto": "a bound on the rest: h_flip or h_box, whichever suits",
            "h_star": "the truth about the best way on",
            "edges": f"the {what} of one decision, given those before it",
            "current": "the node that this step visits",
            "queued": "found, and waiting for its turn",
            "expanded": "visited: the nodes below it have been created",
            "pruned": "given up by the method",
            "merged": "dropped, as another node has the same state and so the same future",
            "same state": "from a merged node to the one that goes on for it",
            "answer": "the leaf that the search ends with",
            "not reached": "the search has not come this far",
            "better leaf": "{more probable} than the answer",
            "order of visits": "from one visited node to the next",
            "in use": "the estimate that this search goes by",
        }
        return {self.words(key): self.words(text) for key, text in terms.items()}

    def value(self, log_value: float | None, digits: int = 3) -> str:
        return probability(log_value, digits)

    def log_of(self, number: float) -> float:
        """The logarithm behind one of this scale's numbers."""
        return -number if self.costs else log(number)

    def digits_apart(self, log_a: float, log_b: float) -> int:
        """How many digits it takes to see that two numbers differ."""
        return digits_apart(log_a, log_b)

    def of_group(self, log_sum: float, log_best: float) -> str:
        """The number of several nodes that are drawn as one."""
        return self.value(log_sum)

    def cost_note(self, log_value: float) -> str:
        """What follows a probability in a sentence, so that it can be found in a tree of costs."""
        return f" (cost {self.value(log_value)})" if self.costs else ""

    def worth(self, log_value: float, beside: float | None = None) -> str:
        """A leaf's worth in a sentence, as in "probability 0.2". It is told apart from `beside`."""
        text, _ = told_apart(log_value, log_value if beside is None else beside)
        return f"probability {text}{self.cost_note(log_value)}"

    def apart(self, log_a: float, log_b: float) -> tuple[str, str]:
        return told_apart(log_a, log_b)

    def words(self, text: str) -> str:
        """A phrase such as "the {highest} {e}", as it reads on this scale.

        It must not hold a user's names yet, since some words change for a graph.
        """

        def word(placeholder: re.Match[str]) -> str:
            if placeholder[1] not in _WORDS:
                return placeholder[0]
            of_probabilities, of_costs = _WORDS[placeholder[1]]
            return of_costs if self.costs else of_probabilities

        text = re.sub(r"\{(.+?)\}", word, text)
        return _CHAIN_WORD.sub(lambda found: _OF_GRAPHS[found[1]], text) if self.of_graph else text

    def combined(self, log_parts: Sequence[float], log_total: float) -> str:
        total = self.value(log_total)
        parts = f" {self.operator} ".join(map(self.value, log_parts))
        return f"{parts} = {total}" if log_parts[1:] else total


class Costs(Scale):
    """Costs: added, and the lowest wins."""

    name: ScaleName = "log-costs"
    costs = True
    e = "f"
    operator = "+"
    g_of_group = "g"
    introduction = (
        "An edge costs −ln of its probability, so the most probable leaf is the one whose edges "
        "add up to the lowest cost, g."
    )
    meanings = (
        "The cost of the decisions so far: the sum of the edges from the root.",
        "An estimate of the cheapest way on to a leaf. A built-in bound is never too high.",
    )

    def value(self, log_value: float | None, digits: int = 3) -> str:
        if log_value is None:
            return DASH
        if log_value in (0, -math.inf):
            return "∞" if log_value else "0"
        if abs(log_value) < 1e-14:  # the digits would be those of a sum's rounding error
            return "0.00"
        sign = "−" if log_value > 0 else ""
        return sign + probability(math.log(abs(log_value)), digits)

    def of_group(self, log_sum: float, log_best: float) -> str:
        """The lowest of their costs, since the cost of their sum would be below all of them."""
        return "∞" if log_best == -math.inf else f"≥ {self.value(log_best)}"

    def apart(self, log_a: float, log_b: float) -> tuple[str, str]:
        texts = [(self.value(log_a, digits), self.value(log_b, digits)) for digits in range(3, 13)]
        differ = len(set(told_apart(log_a, log_b))) > 1
        return next((pair for pair in texts if differ and pair[0] != pair[1]), texts[0])


class GraphProbabilities(Scale):
    of_graph = True
    introduction = (
        "Each node is a path from the start. The search looks for the path to a goal whose edges "
        "multiply to the highest probability, g."
    )


class GraphCosts(Costs):
    """A graph's own costs, written out as they were typed."""

    name = "costs"
    of_graph = True
    introduction = (
        "Each node is a path from the start. The search looks for the path to a goal whose edges "
        "add up to the lowest cost, g."
    )

    def value(self, log_value: float | None, digits: int = 3) -> str:
        return plain_cost(log_value, digits)

    def worth(self, log_value: float, beside: float | None = None) -> str:
        text, _ = self.apart(log_value, log_value if beside is None else beside)
        return f"cost {text}"

    def apart(self, log_a: float, log_b: float) -> tuple[str, str]:
        digits = self.digits_apart(log_a, log_b)
        return self.value(log_a, digits), self.value(log_b, digits)

    def digits_apart(self, log_a: float, log_b: float) -> int:
        if not (exceeds(log_a, log_b) or exceeds(log_b, log_a)):
            return 3
        return next((n for n in range(3, 13) if self.value(log_a, n) != self.value(log_b, n)), 3)


PROBABILITIES, COSTS = Scale(), Costs()
GRAPH_PROBABILITIES, GRAPH_COSTS = GraphProbabilities(), GraphCosts()
