"""Why a student's answer went wrong: each usual slip is made on purpose, to see which one fits."""

import math
from collections.abc import Callable, Iterator

from core.annotation.replay import Replay
from core.heuristics.bounds import BestPath, LevelMaxima
from core.heuristics.completions import greedy_completion
from core.searching.cache import CachedTree
from core.searching.nodes import Node, exceeds
from core.searching.prefixes import Prefix, unspell
from core.searching.tree import BaseTree
from explorer.course.questions import (
    ROOT,
    STOP,
    Question,
    TypedAnswers,
    decimal,
    is_near,
    name_of,
    number_in,
)
from explorer.scene.scale import PROBABILITIES

Slips = Iterator[tuple[float, str]]
"""The number that each usual mistake would give, with its explanation; the likeliest first."""

_ADDED = "Probably added instead of multiplying."
_ON_CREATING = (
    "Probably stopped on creating a leaf. A leaf waits its turn like any other node, since a "
    "better one may still be found."
)
_HALF_A_HUNDREDTH = 0.00501  # the most that rounding to two decimals changes


class Causes:
    """Explains one student's wrong answers to one exercise."""

    def __init__(self, tree: BaseTree, replay: Replay, answers: TypedAnswers) -> None:
        self._tree = CachedTree(tree)
        self._replay = replay
        self._answers = answers

    def of(self, question: Question, typed: str) -> str:
        """A sentence or two on a wrong answer; none if no usual slip explains it."""
        if question.value is not None and question.node is not None:
            return self._of_number(question, self._replay.stories[question.node].node, typed)
        if typed == STOP and question.kind == "visit":
            return self._of_stopping(question.step)
        picked = () if typed == ROOT else unspell(typed)
        if picked is None or not self._exists(picked):
            return "The tree has no such node."
        if question.kind == "answer":
            return self._of_answer(picked, question.step)
        return self._of_visit(question, picked)

    def _exists(self, prefix: Prefix) -> bool:
        return len(prefix) <= self._tree.depth and all(value < 2 for value in prefix)

    def _of_number(self, question: Question, node: Node, typed: str) -> str:
        number = number_in(typed)
        if number is None:
            return "That is not a number."
        slips = {"g": self._g_slips, "h": self._h_slips, "e": self._e_slips}[question.kind]
        for value, cause in slips(node):
            if is_near(typed, value):
                return cause
        error = abs(number - (question.value or 0))
        if number == round(number, 2) and error <= _HALF_A_HUNDREDTH:
            return "Probably rounded too far: give three decimals."
        return ""

    def _g_slips(self, node: Node) -> Slips:
        edges = list(map(math.exp, self._tree.log_path(node.prefix)))
        *above, edge = edges
        parent = node.prefix[:-1]
        typed_parents_g = self._typed("g", parent)
        yield math.prod(above) + edge, _ADDED
        yield sum(edges), _ADDED
        yield edge, "That is the last edge alone. g is the product of all edges from the root."
        yield math.prod(above) * (1 - edge), "Probably took the edge to the other child."
        if typed_parents_g is not None:
            yield typed_parents_g * edge, f"It follows from the wrong g at `{name_of(parent)}`."
        if parent in self._replay.stories:
            parents_e = math.exp(self._log_e(self._replay.stories[parent].node))
            yield parents_e * edge, "Probably started from the parent’s e instead of its g."

    def _h_slips(self, node: Node) -> Slips:
        bound = self._replay.bound
        prefix = node.prefix
        tree = self._tree
        if isinstance(bound, BestPath | LevelMaxima):
            d = len(bound.levels(tree, len(prefix)))
            yield sum(math.exp(edge.log_probability) for edge in bound.edges(tree, prefix)), _ADDED
            if d == 1:
                log_h = type(bound)(2).log_h(tree, prefix)
                yield math.exp(log_h), "Probably looked two levels ahead instead of one."
            if d == 2:
                log_h = type(bound)(1).log_h(tree, prefix)
                yield math.exp(log_h), "Probably looked one level ahead instead of two."
            yield (
                math.exp(LevelMaxima(d).log_h(tree, prefix)),
                "Probably took the largest edge on each level, as h_l does. "
                "For h_nl, the edges must form one path.",
            )
        yield (
            greedy_completion(tree, prefix),
            "Probably followed the likelier edge each time. The other branch counts too.",
        )
        if isinstance(bound, LevelMaxima):
            yield (
                math.exp(BestPath(bound.d).log_h(tree, prefix)),
                "Probably took the best path, as h_nl does. "
                "h_l takes the largest edge on each level, wherever it is.",
            )
        yield math.exp(node.log_e), "That is g · h. h covers only the edges below the node."

    def _e_slips(self, node: Node) -> Slips:
        g = math.exp(node.log_g)
        h = math.exp(node.log_h)
        weight = self._replay.method.weight
        typed_g = self._typed("g", node.prefix)
        typed_h = self._typed("h", node.prefix)
        yield g + h, _ADDED
        if typed_g is not None and typed_h is not None:
            yield typed_g + typed_h, _ADDED
            typed_e = typed_g * min(typed_h, 10) ** weight  # the power of a huge h would overflow
            yield typed_e, "It follows from the wrong g or h of this node."
        yield g * h, f"Probably left out the weight: h is raised to the power {decimal(weight)}."
        yield (g * h) ** weight, "Probably raised g to the power too. Only h is raised."
        yield g, "That is g alone. Multiply it by h."
        yield h, "That is h alone. Multiply it by g."

    def _typed(self, kind: str, prefix: Prefix) -> float | None:
        return number_in(self._answers.get(f"{kind} {name_of(prefix)}", ""))

    def _log_e(self, node: Node) -> float:
        return self._replay.log_e(node.log_g, node.log_h)

    def _state(self, prefix: Prefix, step: int) -> str:
        story = self._replay.stories.get(prefix)
        taken = [state for at, state in story.states if at <= step] if story else []
        return taken[-1] if taken else "unreached"

    def _in_states(self, step: int, *states: str) -> list[Node]:
        stories = self._replay.stories.items()
        return [story.node for prefix, story in stories if self._state(prefix, step) in states]

    def _of_stopping(self, step: int) -> str:
        visit = self._replay.steps[step].cause
        if visit and self._tree.is_leaf(visit.prefix):
            return "This method goes on after a leaf, as a better one may still be found."
        if any(node.leaf for node in self._in_states(step, "queued")):
            return _ON_CREATING
        return "No leaf has been visited yet." if not self._visited_leaves(step) else ""

    def _visited_leaves(self, step: int) -> list[Prefix]:
        visits = (earlier.cause for earlier in self._replay.steps[: step + 1])
        return [visit.prefix for visit in visits if visit and self._tree.is_leaf(visit.prefix)]

    def _of_visit(self, question: Question, picked: Prefix) -> str:
        state = self._state(picked, question.step)
        if state != "queued":
            return self._of_unqueued(picked, state)
        if question.node is None:
            return "It stops as soon as it takes a leaf." if self._replay.method.priority else ""
        stories = self._replay.stories
        return self._of_order(stories[picked].node, stories[question.node].node, question.step)

    def _of_unqueued(self, picked: Prefix, state: str) -> str:
        name = f"`{name_of(picked)}`"
        if state == "expanded":
            return f"{name} has been visited already."
        if state == "pruned":
            why = PROBABILITIES.words(self._replay.method.why_pruned)
            return f"{name} was pruned {why}".strip() + "."
        return f"{name} is not waiting for a visit: its parent comes first."

    def _of_order(self, picked: Node, right: Node, step: int) -> str:
        """Why one queued node may have been `picked` ahead of the `right` one."""
        method = self._replay.method
        if method.frontier == "stack" and len(picked.prefix) < len(right.prefix):
            return "A stack gives the newest nodes first, whatever the older ones’ numbers."
        rivals = self._in_states(step, "queued")
        if not method.priority:  # it goes by level first
            if len(picked.prefix) > len(right.prefix):
                return "Probably went down a level too soon."
            rivals = [rival for rival in rivals if len(rival.prefix) == len(right.prefix)]
        if not exceeds(self._log_e(right), self._log_e(picked)):
            return ""

        if method.heuristic and _leads(picked, rivals, by=lambda node: node.log_g):
            return "Probably went by g instead of e."
        new = self._replay.steps[step].created
        if method.priority and picked in new and right not in new:
            if picked.leaf:
                return _ON_CREATING
            return "Probably looked only at the new nodes. The older ones are still queued."
        if method.heuristic and _leads(picked, rivals, by=lambda node: node.log_h):
            return "Probably went by h instead of e."
        unvisited = self._in_states(step, "queued", "pruned")
        if _leads(picked, unvisited, by=lambda node: -self._log_e(node)):
            number = "e" if method.heuristic else "g"
            return f"That has the lowest {number}. With probabilities, the highest goes first."
        return ""

    def _of_answer(self, picked: Prefix, step: int) -> str:
        if not self._tree.is_leaf(picked):
            return "An answer is a leaf."
        if picked in self._visited_leaves(step):
            return "Of the leaves that were visited, the answer is the one with the highest g."
        return f"The search never visited `{name_of(picked)}`."


def _leads(node: Node, rivals: list[Node], by: Callable[[Node], float]) -> bool:
    """Whether no rival has a higher number."""
    return not any(exceeds(by(rival), by(node)) for rival in rivals)
