"""The two ways to write a search's numbers: as probabilities, or as the textbook's −log costs."""

import math
from collections.abc import Sequence

from explorer.scene.numbers import DASH, probability, told_apart


class Scale:
    """Probabilities: multiplied, and the highest wins."""

    costs = False
    e = "e"
    operator = "×"
    introduction = (
        "A probabilistic classifier chain (PCC) decides one label on each level of this tree. "
        "The search looks for the leaf whose edges multiply to the highest probability, g."
    )
    glossary = (
        ("g", "The probability of the labels so far: the product of the edges from the root."),
        (
            "h",
            "A bound on the best product below. h_nl follows the best path for d levels; h_l takes "
            "each level’s largest edge.",
        ),
        ("e", "g × h, by which A* ranks its queue."),
    )

    def value(self, log_value: float | None, digits: int = 3) -> str:
        return probability(log_value, digits)

    def apart(self, log_a: float, log_b: float) -> tuple[str, str]:
        return told_apart(log_a, log_b)

    def words(self, text: str) -> str:
        """One of our own phrases about probabilities, as it reads on this scale."""
        return text

    def combined(self, log_parts: Sequence[float], log_total: float) -> str:
        total = self.value(log_total)
        parts = f" {self.operator} ".join(map(self.value, log_parts))
        return f"{parts} = {total}" if log_parts[1:] else total


class Costs(Scale):
    """Costs: added, and the lowest wins."""

    costs = True
    e = "f"
    operator = "+"
    introduction = (
        "An edge costs −ln of its probability, so the most probable leaf is the one whose edges "
        "add up to the lowest cost, g."
    )
    glossary = (
        ("g", "The cost of the labels so far: the sum of the edges from the root."),
        ("h", "An estimate of the cheapest way on. h_l and h_nl never exceed it."),
        ("f", "g + h, by which A* ranks its queue."),
    )
    _PHRASES = (
        ("highest e = g · h", "lowest f = g + h"),
        ("highest e", "lowest f"),
        ("highest g", "lowest g"),
        ("g > ε", "g < −ln ε"),
        ("g ≤ ε", "g ≥ −ln ε"),
        ("h = 1", "h = 0"),
        ("e = g", "f = g"),
        ("largest edge", "cheapest edge"),
        ("likeliest", "cheapest"),
        ("too low", "too high"),
    )

    def value(self, log_value: float | None, digits: int = 3) -> str:
        if log_value is None:
            return DASH
        if log_value in (0, -math.inf):
            return "∞" if log_value else "0"
        return "−" * (log_value > 0) + probability(math.log(abs(log_value)), digits)

    def apart(self, log_a: float, log_b: float) -> tuple[str, str]:
        texts = [(self.value(log_a, digits), self.value(log_b, digits)) for digits in range(3, 13)]
        differ = len(set(told_apart(log_a, log_b))) > 1
        return next((pair for pair in texts if differ and pair[0] != pair[1]), texts[0])

    def words(self, text: str) -> str:
        for phrase, instead in self._PHRASES:
            text = text.replace(phrase, instead)
        return text


PROBABILITIES, COSTS = Scale(), Costs()
