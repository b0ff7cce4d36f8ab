"""Why a student's answer probably went wrong."""

from collections.abc import Callable

from core.annotation.replay import Replay
from core.searching.nodes import Node, exceeds
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree
from explorer.course.node_names import STOP, NodeNames
from explorer.course.questions import Question, TypedAnswers, is_near, number_in
from explorer.course.slips import CostSlips, ProbabilitySlips
from explorer.scene.scale import PROBABILITIES

_ON_CREATING = (
    "Probably stopped on creating a leaf. A leaf waits its turn like any other node, since a "
    "better one may still be found."
)
_HALF_A_HUNDREDTH = 0.00501  # the most that rounding to two decimals changes


class Causes:
    """Explains one student's wrong answers to one exercise."""

    def __init__(
        self, tree: BaseTree, replay: Replay, names: NodeNames, answers: TypedAnswers
    ) -> None:
        self._tree = tree
        self._replay = replay
        self._names = names
        self._words = PROBABILITIES.on(tree).words
        kind = CostSlips if tree.in_costs else ProbabilitySlips
        self._slips = kind(tree, replay, names, answers)

    def of(self, question: Question, typed: str) -> str:
        """A sentence or two on a wrong answer; none if no usual slip explains it."""
        if question.value is not None and question.node is not None:
            return self._of_number(question, self._replay.stories[question.node].node, typed)
        if typed == STOP and question.kind == "visit":
            return self._words(self._of_stopping(question.step))
        picked = self._names.node(typed)
        if picked is None or len(picked) > self._tree.depth:
            return "" if self._tree.outline.graph else "The tree has no such node."
        if question.kind == "answer":
            return self._of_answer(picked, question.step)
        return self._of_visit(question, picked)

    def _of_number(self, question: Question, node: Node, typed: str) -> str:
        number = number_in(typed)
        if number is None:
            return "That is not a number."
        slips = {"g": self._slips.g, "h": self._slips.h, "e": self._slips.e}[question.kind]
        for value, cause in slips(node):
            if is_near(typed, value):
                return cause
        error = abs(number - (question.value or 0))
        if number == round(number, 2) and error <= _HALF_A_HUNDREDTH:
            return "Probably rounded too far: give three decimals."
        return ""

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
            stops = self._words("It stops as soon as it takes a leaf.")
            return stops if self._replay.method.priority else ""
        stories = self._replay.stories
        why = self._of_order(stories[picked].node, stories[question.node].node, question.step)
        return self._words(why)

    def _of_unqueued(self, picked: Prefix, state: str) -> str:
        name = f"`{self._names.of(picked)}`"
        if state == "expanded":
            return f"{name} has been visited already."
        if state == "merged":
            return f"{name} was dropped, as another node has its state."
        if state == "pruned":
            why = self._words(self._replay.method.why_pruned)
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
            return "Probably went by g instead of {e}."
        new = self._replay.steps[step].created
        if method.priority and picked in new and right not in new:
            if picked.leaf:
                return _ON_CREATING
            return "Probably looked only at the new nodes. The older ones are still queued."
        if method.heuristic and _leads(picked, rivals, by=lambda node: node.log_h):
            return "Probably went by h instead of {e}."
        unvisited = self._in_states(step, "queued", "pruned")
        if _leads(picked, unvisited, by=lambda node: -self._log_e(node)):
            number = "{e}" if method.heuristic else "g"
            if self._tree.in_costs:
                return f"That has the highest {number}. With costs, the lowest goes first."
            return f"That has the lowest {number}. With probabilities, the highest goes first."
        return ""

    def _of_answer(self, picked: Prefix, step: int) -> str:
        if not self._tree.is_leaf(picked):
            return self._words("An answer is a leaf.")
        if picked in self._visited_leaves(step):
            return self._words(
                "Of the leaves that were visited, the answer is the one with the {highest} g."
            )
        return f"The search never visited `{self._names.of(picked)}`."


def _leads(node: Node, rivals: list[Node], by: Callable[[Node], float]) -> bool:
    """Whether no rival has a higher number."""
    return not any(exceeds(by(rival), by(node)) for rival in rivals)
