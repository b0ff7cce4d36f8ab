"""The bookkeeping that all methods share: nodes, counts, budgets and events."""

import math
from dataclasses import dataclass

from core.errors import check_count
from core.search.cache import MAX_EVALUATIONS, CachedTree, OutOfBudget
from core.search.heuristic import Heuristic
from core.search.trace import Created, Estimated, Finished, Hook, Pruned, Result, Sampled, Visited
from core.search.tree import BaseTree, Prefix

MAX_NODES = 100_000

# Equal products differ in their last bits; without rounding, that noise would break the ties.
DECIMALS = 11
ROUNDING = 10.0**-DECIMALS


@dataclass(frozen=True)
class Budget:
    nodes: int = MAX_NODES
    evaluations: int = MAX_EVALUATIONS

    def __post_init__(self) -> None:
        check_count("max_nodes", self.nodes, 1)
        check_count("max_evaluations", self.evaluations, 1)


@dataclass(slots=True, eq=False)
class Node:
    prefix: Prefix
    log_g: float
    log_h: float = 0.0
    children: "list[Node] | None" = None
    visited: bool = False
    pruned: bool = False


def best_first(node: Node) -> tuple[float, int, Prefix]:
    """Sorts the highest e first; ties go to the deeper node, then to the smaller prefix."""
    return -round(node.log_g + node.log_h, DECIMALS), -len(node.prefix), node.prefix


def _likeliest_first(node: Node) -> tuple[float, Prefix]:
    """Greedy's order among siblings, which takes no notice of h."""
    return -round(node.log_g, DECIMALS), node.prefix


def exceeds(log_a: float, log_b: float) -> bool:
    """Whether one probability is larger than another by more than rounding."""
    return round(log_a, DECIMALS) > round(log_b, DECIMALS)


class Run:
    """One search in progress. A method drives it; it counts, and tells the hook if there is one."""

    def __init__(
        self,
        tree: BaseTree,
        heuristic: Heuristic | None,
        budget: Budget,
        hook: Hook | None = None,
        seed: int = 0,
    ) -> None:
        self.tree = CachedTree(tree, budget.evaluations)
        self.depth = tree.depth
        self.seed = seed
        self.nodes = 0
        self._heuristic = heuristic
        self._max_nodes: float = budget.nodes
        self._hook = hook
        self._exhausted: str | None = None
        self._log_bound = 0.0
        self._created: list[Node] = []
        self.root = self._create((), 0.0)

    def is_leaf(self, node: Node) -> bool:
        return len(node.prefix) == self.depth

    def visit(self, node: Node, reason: str = "chosen") -> None:
        self._spend(1)
        node.visited = True
        if self._hook is not None:
            self._hook(Visited(node.prefix, node.log_g, node.log_h, reason))

    def sample(self, leaf: Node) -> None:
        """Count a path drawn at random: one node per label."""
        self._spend(self.depth)
        leaf.visited = True
        if self._hook is not None:
            self._hook(Sampled(leaf.prefix, leaf.log_g))

    def expand(self, node: Node) -> list[Node]:
        """The children of an inner node, created on first use."""
        if node.children is None:
            prefix, log_g = node.prefix, node.log_g
            edges = self.tree.log_edges([prefix])[0]
            node.children = [self._create((*prefix, v), log_g + e) for v, e in enumerate(edges)]
        return node.children

    def prefetch(self, level: list[Node]) -> None:
        """Evaluate, in one call to the link, nodes of one level that will be expanded next."""
        room = min(self._max_nodes - self.nodes, self.tree.max_evaluations - self.tree.evaluations)
        self.tree.log_edges([node.prefix for node in level[: int(room)]])

    def prune(self, node: Node, reason: str) -> None:
        if self._hook is not None and not node.pruned:
            self._hook(Pruned(node.prefix, reason))
        node.pruned = True

    def descend(self, node: Node, reason: str) -> Node:
        """Follow the likeliest edges from a visited node down to a leaf."""
        while not self.is_leaf(node):
            node, *others = sorted(self.expand(node), key=best_first)
            for other in others:
                self.prune(other, "greedy")
            self.visit(node, reason)
        return node

    def finish(self, leaf: Node, *, proven: bool) -> Result:
        log_bound = leaf.log_g if proven else max(leaf.log_g, self._tighten_bound())
        result = Result(
            prefix=leaf.prefix,
            labels=self.tree.labels(leaf.prefix),
            probability=math.exp(leaf.log_g),
            log_probability=leaf.log_g,
            nodes=self.nodes,
            evaluations=self.tree.evaluations,
            proven_optimal=proven,
            upper_bound=math.exp(log_bound),
            exhausted_budget=self._exhausted,
        )
        if self._hook is not None:
            self._hook(Finished(leaf.prefix, result))
        return result

    def give_up(self, budget: str) -> Result:
        """Answer with the best leaf so far, or with greedy's if that is better.

        Lacking any leaf, it first completes the most promising open node.
        """
        self._exhausted = self._exhausted or budget
        self._max_nodes = self.tree.max_evaluations = math.inf
        self._tighten_bound()  # now, as the completion's nodes get no estimates
        if leaves := [node for node in self._created if self.is_leaf(node)]:
            start = min(leaves, key=best_first)
        else:
            start = min(self._open(), key=lambda node: (node.pruned, best_first(node)))
        best, on_greedys_path = self._complete(start), self.root
        while on_greedys_path.children:
            on_greedys_path = min(on_greedys_path.children, key=_likeliest_first)
        if exceeds(on_greedys_path.log_g, best.log_g):
            best = min(best, self._complete(on_greedys_path), key=best_first)
        return self.finish(best, proven=False)

    def _complete(self, node: Node) -> Node:
        if not node.visited:
            self.visit(node, "budget")
        return self.descend(node, "budget")

    def _open(self) -> list[Node]:
        """Every leaf of the tree is one of these nodes, or lies below one."""
        return [node for node in self._created if node.children is None]

    def _tighten_bound(self) -> float:
        trusted = self._heuristic is not None and self._heuristic.admissible
        best = max(node.log_g + (node.log_h if trusted else 0.0) for node in self._open())
        self._log_bound = min(self._log_bound, best)
        return self._log_bound

    def _spend(self, nodes: int) -> None:
        if self.nodes + nodes > self._max_nodes:
            raise OutOfBudget("nodes")
        self.nodes += nodes

    def _create(self, prefix: Prefix, log_g: float) -> Node:
        node = Node(prefix, log_g)
        if self._heuristic and len(prefix) < self.depth and not self._exhausted:
            node.log_h = self._estimate(self._heuristic, prefix)
        self._created.append(node)
        if self._hook is not None:
            self._hook(Created(prefix, log_g, node.log_h))
        return node

    def _estimate(self, heuristic: Heuristic, prefix: Prefix) -> float:
        asked = self.tree.asked = None if self._hook is None else {}
        try:
            log_h = heuristic.log_h(self.tree, prefix)
        except OutOfBudget as spent:
            # 1 is always a bound, so this expansion can end in order; the next visit gives up.
            log_h, self._exhausted, self._max_nodes = 0.0, spent.budget, self.nodes
        self.tree.asked = None
        if self._hook is not None and asked is not None:
            edges = () if self._exhausted else heuristic.edges(self.tree, prefix)
            evaluated = tuple(p for p, fresh in asked.items() if fresh)
            reused = tuple(p for p, fresh in asked.items() if not fresh)
            self._hook(Estimated(prefix, log_h, edges, evaluated, reused))
        return log_h
