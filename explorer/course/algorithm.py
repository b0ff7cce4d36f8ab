"""Be the algorithm: one method on one seed's tree, as a list of questions."""

import math

from core.annotation.replay import Replay
from core.errors import InputError
from core.searching.events import Visited
from core.searching.method import Method
from core.searching.nodes import Node
from core.searching.prefixes import Prefix
from core.searching.trace import Trace, record_search
from core.sources.fair_trees import random_tree
from explorer.course.causes import Causes
from explorer.course.questions import Judgement, Question, TypedAnswers

MOST_STEPS = 40
_OTHER_RUN_SEEDS = range(1, 6)  # to find out whether a method goes by chance


class Exercise:
    """The questions follow the method's trace, so any method that uses no chance can be set."""

    def __init__(self, method: Method, seed: int) -> None:
        self.method = method
        self.seed = seed
        self.tree = random_tree(seed)
        self.trace = self._recorded(run_seed=0)
        self.replay = Replay(self.trace)
        others = (_visits(self._recorded(run_seed)) for run_seed in _OTHER_RUN_SEEDS)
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

    def judge(self, answers: TypedAnswers) -> list[Judgement]:
        """A judgement for each question, in their order. A missing answer is a wrong one."""
        causes = Causes(self.tree, self.replay, answers)
        judged = []
        for question in self.questions:
            typed = answers.get(question.key, "").strip()
            right = question.accepts(typed)
            cause = "" if right or not typed else causes.of(question, typed)
            judged.append(Judgement(question, typed, right, cause))
        return judged

    def _recorded(self, run_seed: int) -> Trace:
        return record_search(self.tree, self.method, self.tree.budget, run_seed)

    def _questions(self) -> list[Question]:
        """For each step, the new nodes' numbers and the next visit. The answer comes last."""
        steps = self.replay.steps
        asked = []
        for step in steps:
            for node in sorted(step.created, key=lambda node: node.prefix):
                if node.prefix:
                    asked += self._numbers(step.number, node)
            next_visit = None if step is steps[-1] else steps[step.number + 1].cause
            next_node = next_visit.prefix if next_visit else None
            starts_at_root = step.number == 0 and next_node == ()  # which goes without saying
            if not starts_at_root:
                asked.append(Question("visit", step.number, next_node))
        return [*asked, Question("answer", self.replay.last, self.trace.result.prefix)]

    def _numbers(self, step: int, node: Node) -> list[Question]:
        """The questions on a new node: its g, and its h and e if it has an estimate."""
        prefix = node.prefix
        parent = self.replay.stories[prefix[:-1]].node
        edge = self.tree.probabilities(parent.prefix)[prefix[-1]]
        g = math.exp(node.log_g)
        ask_g = Question("g", step, prefix, g, factors=(math.exp(parent.log_g), edge))
        if node.leaf or self.method.heuristic is None:
            return [ask_g]
        estimate = self.replay.estimates.get(prefix)
        edges_of_h = estimate.edges if estimate else ()
        factors_of_h = tuple(math.exp(each.log_probability) for each in edges_of_h)
        h = math.exp(node.log_h)
        e = math.exp(self.replay.log_e(node.log_g, node.log_h))
        return [
            ask_g,
            Question("h", step, prefix, h, factors=factors_of_h),
            Question("e", step, prefix, e, factors=(g, h**self.method.weight)),
        ]


def _visits(trace: Trace) -> list[Prefix]:
    """The visited nodes in their order, and then the answer."""
    visits = (event.prefix for event in trace.events if isinstance(event, Visited))
    return [*visits, trace.result.prefix]
