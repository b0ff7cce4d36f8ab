"""The steps of a heuristic's run, the source that they point into, and their words."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from core.auditing.stepping.values import short_float
from core.searching.edges import likeliest
from core.searching.prefixes import Prefix
from core.searching.reads import Reads
from core.searching.tree import WIDE

NODES_NAMED = 3
EDGES_QUOTED = 4

Kind = Literal["call", "line", "yield", "return", "raise", "term", "read", "gap"]


@dataclass(frozen=True)
class Listing:
    """The source of one function, by line number. A formula has a line for each of its terms."""

    file: str
    lines: dict[int, str]
    not_run: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Step:
    """One thing that the heuristic did, and its variables afterwards.

    A "read" stands in where no lines can be shown, and a "gap" for the middle of a long run.
    """

    kind: Kind
    reads: Reads = field(default_factory=Reads, repr=False)
    file: str = ""
    line: int | None = None
    code: str = ""
    function: str = ""
    depth: int = 0
    """How many calls of the user's own functions lie above this one."""
    variables: dict[str, str] = field(default_factory=dict)
    changed: tuple[str, ...] = ()
    value: str = ""
    """What was returned, yielded or raised; a term's value; or the number of steps in a gap."""
    prefixes: dict[str, Prefix] = field(default_factory=dict, repr=False)
    """The variables that may name a node."""
    holds: dict[str, set[Prefix]] = field(default_factory=dict, repr=False)
    """If the run was recorded with some nodes watched, the variables that hold any of them."""
    costs: bool = field(default=False, repr=False)
    """Whether what it read are a graph's costs."""

    def number(self, log_value: float) -> float:
        return 0.0 - log_value if self.costs else math.exp(log_value)

    @property
    def read(self) -> tuple[Prefix, ...]:
        return tuple(self.reads.edges)

    @property
    def bounds(self) -> dict[Prefix, float]:
        return {prefix: self.number(log_cap) for prefix, log_cap in self.reads.caps.items()}


def in_words(step: Step, name: Callable[[Prefix], str]) -> str:
    """Sentences on the step, in which `name` names the nodes. Empty if its line merely ran."""
    parts = [_what_it_read(step, name), _what_it_did(step)]
    if step.kind in ("term", "gap"):
        parts.reverse()
    return " ".join(parts).strip()


def _what_it_did(step: Step) -> str:
    function = step.function
    if function.startswith("<"):
        function = "The lambda" if function == "<lambda>" else "The comprehension"
    match step.kind:
        case "call":
            return f"{function} is called."
        case "yield":
            return f"{function} yields {step.value}."
        case "return":
            return f"{function} returns {step.value}."
        case "raise":
            return f"It raises {step.value}."
        case "term":
            return f"{step.code} is {step.value}."
        case "gap":
            return f"The run is long, so {step.value} steps are left out here."
    return ""


def _what_it_read(step: Step, name: Callable[[Prefix], str]) -> str:
    reads = step.reads
    sentences = []
    if len(reads.edges) == 1:
        [(prefix, edges)] = reads.edges.items()
        values = range(len(edges))[:EDGES_QUOTED]
        is_wide = len(edges) > WIDE  # the likeliest say most, and a recording has no others
        shown = likeliest(edges, EDGES_QUOTED) if is_wide else values
        quoted = [short_float(step.number(edges[value])) for value in shown]
        sentences.append(
            f"It reads the edges out of {name(prefix)}: {_listed(quoted, len(edges))}."
        )
    elif reads.edges:
        named = [name(prefix) for prefix in islice(reads.edges, NODES_NAMED)]
        sentences.append(f"It reads the edges out of {_listed(named, len(reads.edges))}.")
    if reads.caps and step.kind != "term":  # there, the bound is the term itself
        bounds = islice(step.bounds.items(), NODES_NAMED)
        answers = [f"{short_float(bound)} at {name(prefix)}" for prefix, bound in bounds]
        sentences.append(f"A built-in bound gives {_listed(answers, len(reads.caps))}.")
    if reads.weights:
        sentences.append("It reads the model’s weights.")
    return " ".join(sentences)


def _listed(first: list[str], count: int) -> str:
    """A list in words, of which only the `first` of `count` items are given."""
    if count > len(first):
        first = [*first, f"{count - len(first):,} more"]
    if count <= 1:
        return first[0] if first else "there are none"
    return f"{', '.join(first[:-1])} and {first[-1]}"


def add_reads(total: Reads, more: Reads) -> None:
    total.edges |= more.edges
    total.ends |= more.ends
    total.weights |= more.weights
    for prefix, log_cap in more.caps.items():
        total.cap(prefix, log_cap)
