"""Tempting mistakes, each with a case in which it fails."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Mistake:
    """A heuristic that looks right. `case` has the URL parameters of a tree where it fails."""

    title: str
    formula: str
    why: str
    case: dict[str, Any]


GALLERY = (
    Mistake(
        "The greedy completion",
        "greedy",
        "It is one way down, and a bound must cover the best way.",
        {"data": "paper-tree"},
    ),
    Mistake(
        "A scaled bound",
        "0.9 * h_nl(2)",
        "Near the leaves the bound is exact, so any discount takes it below h*. The same "
        "discount everywhere happens to keep A*’s answer, which is why it goes unnoticed.",
        {"data": "paper-tree"},
    ),
    Mistake(
        "The mean in place of the maximum",
        "h_mean(2)",
        "The best path beats the average one. With two values, a level’s mean is always 0.5.",
        {"data": "paper-tree"},
    ),
    Mistake(
        "The weight-sign shortcut on a nonlinear model",
        "h_signs(3)",
        "Flipping one parent at a time misses an edge that is large only when two change "
        "together. This is the paper’s motive for h_nl.",
        {"data": "digit-segments", "base": "forest", "row": 1267},
    ),
)
