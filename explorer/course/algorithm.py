"""Be the algorithm: one method on one seed's tree, as a list of questions."""

import math

from core.annotation.replay import Replay
from core.data.random_tree import random_tree
from core.errors import InputError
from core.searching.events import Visited
from core.searching.method import Method
from core.searching.nodes import Node
from core.searching.trace import Trace, record_search
from explorer.course.causes import Causes
from explorer.course.questions import Answers, Judgement, Question

MOST_STEPS = 40
_OTHER_DRAWS = range(1, 6)


class Exercise:
    """The questions follow the method's trace, so any method that uses no chance can be set."""

    def __init__(self, method: Method, seed: int) -> None:
        self.method, self.seed, self.tree = method, seed, random_tree(seed)
        self.trace = self._recorded(0)
        self.replay = Replay(self.trace)
        others = (_visits(self._recorded(draw)) for draw in _OTHER_DRAWS)
        if self.replay.sampling or any(visits != _visits(self.trace) for visits in others):
            raise InputError(
                f"{method.title} goes by chance, so nobody can work out its steps. "
                "Choose another method."
            )
        if self.replay.last > MOST_STEPS:
            raise InputError(
                f"{method.title} takes {self.replay.last:,} steps on this tree, and an exercise "
                f"has at most {MOST_STEPS}."
            )
        self.questions = self._questions()

    def judge(self, answers: Answers) -> list[Judgement]:
        """A judgement for each question, in their order. A missing answer is a wrong one."""
        causes, judged = Causes(self.tree, self.replay, answers), []
        for question in self.questions:
            right = question.accepts(typed := answers.get(question.key, "").strip())
            cause = "" if right or not typed else causes.of(question, typed)
            judged.append(Judgement(question, typed, right, cause))
        return judged

    def _recorded(self, draw: int) -> Trace:
        return record_search(self.tree, self.method, self.tree.budget, draw)

    def _questions(self) -> list[Question]:
        steps, asked = self.replay.steps, []
        for step in steps:
            for node in sorted(step.created, key=lambda node: node.prefix):
                asked += self._numbers(step.number, node) if node.prefix else []
            cause = steps[step.number + 1].cause if step is not steps[-1] else None
            # The first visit is not asked for if it is the root, which goes without saying.
            if step.number or cause is None or cause.prefix:
                asked.append(Question("visit", step.number, cause.prefix if cause else None))
        return [*asked, Question("answer", self.replay.last, self.trace.result.prefix)]

    def _numbers(self, step: int, node: Node) -> list[Question]:
        prefix, parent = node.prefix, self.replay.stories[node.prefix[:-1]].node
        g, h = math.exp(node.log_g), math.exp(node.log_h)
        edge = self.tree.probabilities(parent.prefix)[prefix[-1]]
        asked = [Question("g", step, prefix, g, (math.exp(parent.log_g), edge))]
        if node.leaf or self.method.heuristic is None:
            return asked
        edges = estimate.edges if (estimate := self.replay.estimates.get(prefix)) else ()
        e = math.exp(self.replay.log_e(node.log_g, node.log_h))
        return [
            *asked,
            Question("h", step, prefix, h, tuple(math.exp(e.log_probability) for e in edges)),
            Question("e", step, prefix, e, (g, h**self.method.weight)),
        ]


def _visits(trace: Trace) -> list[object]:
    visits = (event.prefix for event in trace.events if isinstance(event, Visited))
    return [*visits, trace.result.prefix]
