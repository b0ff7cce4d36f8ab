"""Monte Carlo tree search, by the rule UCT: select, add one node, draw a path, pass it up."""

import math
import random
from dataclasses import dataclass, field

from core.searching.completion import descend
from core.searching.draws import count_draw, draw_path, report_draw
from core.searching.edges import likeliest
from core.searching.events import Result
from core.searching.kinds import MethodKind, Parameter
from core.searching.method import Method
from core.searching.nodes import Node, best_first
from core.searching.run import Run


@dataclass(eq=False)
class _Added:
    """A node of the method's own tree. `log_sum` adds up the leaves that its rounds reached."""

    node: Node
    children: dict[int, "_Added"] = field(default_factory=dict)
    visits: int = 0
    log_sum: float = -math.inf

    @property
    def log_value(self) -> float:
        return self.log_sum - math.log(self.visits)

    def add(self, log_g: float) -> None:
        self.visits += 1
        low, high = sorted([self.log_sum, log_g])
        self.log_sum = high if low == -math.inf else high + math.log1p(math.exp(low - high))


class MonteCarloTreeSearch(Method):
    frontier = "leaves drawn"
    pseudocode = (
        ("tree ← {root}", "start"),
        "repeat N times:",
        "  follow the best UCT scores down",
        ("  add a child; draw a path from it", "sample"),
        "  pass its leaf’s g up the tree",
        ("return the drawn leaf of best g", "answer"),
    )

    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        self.name = f"mcts:{rounds}"
        self.title = f"Monte Carlo tree search, N = {rounds}"

    def solve(self, run: Run) -> Result:
        chance = random.Random(run.seed)
        root = _Added(run.root)
        best = None
        for _ in range(self.rounds):
            path = _select(run, root, best.log_g if best else -math.inf)
            end = draw_path(run, path[-1].node, chance)
            count_draw(run, end)
            for added in path:
                added.add(end.log_g if end.leaf else -math.inf)
                run.note("visits", added.visits, at=added.node)
                run.note("value", added.log_value, at=added.node)
            report_draw(run, end, selected=len(path) - 1)
            if end.leaf:
                best = min(best or end, end, key=best_first)
        return run.finish(best or descend(run, run.root, "dead-end"))


def _select(run: Run, root: _Added, log_best: float) -> list[_Added]:
    """Down by the best scores, until a node has a child to add: its likeliest untried one."""
    path = [root]
    while not (parent := path[-1]).node.leaf:
        edges = run.tree.log_edges_below(parent.node.prefix)
        for value in likeliest(edges, 1, without=parent.children):
            if edges[value] > -math.inf:
                parent.children[value] = _Added(run.explored.child(parent.node, value))
                return [*path, parent.children[value]]
        if not parent.children:
            break
        path.append(max(parent.children.values(), key=lambda it: _score(it, parent, log_best)))
    return path


def _score(child: _Added, parent: _Added, log_best: float) -> float:
    """The value counts as a share of the best leaf so far, as probabilities may all be tiny."""
    share = 0.0 if child.log_sum == -math.inf else math.exp(child.log_value - log_best)
    return share + math.sqrt(2 * math.log(parent.visits) / child.visits)


ROUNDS = Parameter("Rounds N", "Each round adds one node, and draws one path.", default=20, low=1)
KIND = MethodKind(
    "mcts",
    "Monte Carlo tree search",
    MonteCarloTreeSearch,
    (ROUNDS,),
    about="Draws paths at random, more and more often below the nodes that have paid off.",
)
