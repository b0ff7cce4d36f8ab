"""Where a run parts from a path that it should have followed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.auditing.stepping.explanation import Explanation
from core.auditing.stepping.steps import Step
from core.searching.prefixes import Prefix

# The two usual ways to write a child: `(*node, value)` and `node + (value,)`.
_CHILD = (re.compile(r"\(\*(\w+), *(\w+),?\)"), re.compile(r"(\w+) *\+ *\((\w+),\)"))


class Parting(NamedTuple):
    node: Prefix
    """The furthest node of the path that the run was seen to handle."""
    step: int
    """The index of the last step that did."""
    holders: list[set[str]]
    """For each step, the variables that hold a node of the path, other than its first."""


def parting(explanation: Explanation, path: Sequence[Prefix]) -> Parting | None:
    """None unless the run was followed line by line, and passed the path's end by.

    `path` starts at the run's node. The run must have been recorded with the rest of it watched.
    """
    steps = explanation.steps
    is_followed = all(step.function for step in steps)
    if not is_followed or not _passes_by(steps, path):
        return None
    children = _children_written(explanation)
    held = [_held(step, children, path[1:]) for step in steps]
    for node in reversed(path):
        for index in reversed(range(len(steps))):
            step = steps[index]
            if node in step.read or any(node in held[index].get(it, ()) for it in step.changed):
                return Parting(node, index, [set(variables) for variables in held])
    return None


def _passes_by(steps: Sequence[Step], path: Sequence[Prefix]) -> bool:
    """Whether it went further elsewhere. If not, its arithmetic may be at fault instead."""
    read = {node for step in steps for node in step.read}
    bounded = {node for step in steps for node in step.reads.caps}
    if not bounded.isdisjoint(path):  # a built-in bound has allowed for the path
        return False
    return not read.issuperset(path[:-1]) or any(len(it) >= len(path[-1]) for it in read | bounded)


def _children_written(explanation: Explanation) -> set[tuple[str, str]]:
    """The names of each node and value that the source joins into a child."""
    lines = [line for listing in explanation.listings for line in listing.lines.values()]
    return {names for line in lines for form in _CHILD for names in form.findall(line)}


def _held(
    step: Step, children: set[tuple[str, str]], nodes: Sequence[Prefix]
) -> dict[str, set[Prefix]]:
    """A loop that skips a child never builds its prefix, so the child's value stands for it."""
    held = {name: set(its) for name, its in step.holds.items()}
    for parent, value in children:
        for node in nodes:
            if step.prefixes.get(parent) == node[:-1] and step.variables.get(value) == str(
                node[-1]
            ):
                held.setdefault(value, set()).add(node)
    return held
