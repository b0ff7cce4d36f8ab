"""Be the algorithm: one method on one seed's tree or on a graph, as a list of questions."""

from core.annotation.replay import Replay
from core.errors import InputError
from core.searching.events import Visited
from core.searching.method import Method
from core.searching.nodes import Node
from core.searching.prefixes import Prefix
from core.searching.trace import Trace, record_search
from core.searching.tree import BaseTree
from core.sources.fair_trees import random_tree
from explorer.course.causes import Causes
from explorer.course.graphs import SetGraph
from explorer.course.node_names import NodeNames, PlaceNames
from explorer.course.questions import Judgement, Kind, Question, TypedAnswers

MOST_STEPS = 40
_OTHER_RUN_SEEDS = range(1, 6)  # to find out whether a method goes by chance


class Exercise:
    """The questions follow the method's trace, so any method that uses no chance can be set."""

    def __init__(self, method: Method, seed: int, graph: SetGraph | None = None) -> None:
        self.method = method
        self.seed = seed
        self.graph = graph
        self.tree: BaseTree = random_tree(seed) if graph is None else graph.tree
        self.trace = self._recorded(run_seed=0)
        self.replay = Replay(self.trace)
        others = (_visits(self._recorded(run_seed)) for run_seed in _OTHER_RUN_SEEDS)
        if self.replay.sampling or any(visits != _visits(self.trace) for visits in others):
            raise InputError(
                f"{method.title} goes by chance, so nobody can work out its steps. "
                "Choose another method."
            )
        if self.replay.last > MOST_STEPS:
            kind = "tree" if graph is None else "graph"
            raise InputError(
                f"{method.title} takes {self.replay.last:,} steps on this {kind}, and an exercise "
                f"has at most {MOST_STEPS}."
            )
        if self.replay.is_stuck:
            raise InputError(
                f"{method.title} reaches no goal on this graph. Choose another method."
            )
        self.names = NodeNames()
        if graph is not None:
            self.names = PlaceNames(graph.tree.graph, self.replay.ledger.numbers)
        self.questions = self._questions()

    def judge(self, answers: TypedAnswers) -> list[Judgement]:
        """A judgement for each question, in their order. A missing answer is a wrong one."""
        causes = Causes(self.tree, self.replay, self.names, answers)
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
                asked.append(Question("visit", step.number, next_node, self.names.of(next_node)))
        leaf = self.trace.result.prefix
        return [*asked, Question("answer", self.replay.last, leaf, self.names.of(leaf))]

    def _numbers(self, step: int, node: Node) -> list[Question]:
        """The questions on a new node: its g, and its h and e if it has an estimate."""
        prefix = node.prefix
        parent = self.replay.stories[prefix[:-1]].node
        name = self.names.of(prefix)

        def ask(kind: Kind, log_value: float, *log_factors: float) -> Question:
            value, *factors = map(self.tree.number, (log_value, *log_factors))
            return Question(kind, step, prefix, name, value, tuple(factors), self.tree.in_costs)

        ask_g = ask("g", node.log_g, parent.log_g, self.tree.log_path(prefix)[-1])
        if node.leaf or self.method.heuristic is None:
            return [ask_g]
        estimate = self.replay.estimates.get(prefix)
        edges_of_h = estimate.edges if estimate else ()
        log_e = self.replay.log_e(node.log_g, node.log_h)
        return [
            ask_g,
            ask("h", node.log_h, *(each.log_probability for each in edges_of_h)),
            ask("e", log_e, node.log_g, self.replay.log_e(0.0, node.log_h)),
        ]


def _visits(trace: Trace) -> list[Prefix]:
    """The visited nodes in their order, and then the answer."""
    visits = (event.prefix for event in trace.events if isinstance(event, Visited))
    return [*visits, trace.result.prefix]
