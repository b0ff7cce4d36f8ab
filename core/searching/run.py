"""The bookkeeping that all methods share: nodes, counts, budgets and events."""

import heapq
import math
from collections.abc import Callable

from core.errors import InputError
from core.searching.budget import Budget, OutOfBudget
from core.searching.cache import CachedTree
from core.searching.estimates import Reporter
from core.searching.events import (
    Created,
    Finished,
    Hook,
    Noted,
    Pruned,
    Result,
    Sampled,
    Visited,
)
from core.searching.heuristic import Heuristic
from core.searching.nodes import DECIMALS, Node, Ranking, WideChildren, best_first, exceeds
from core.searching.prefixes import Prefix
from core.searching.tree import WIDE, BaseTree

OnStep = Callable[[int], object]
"""Called after each step with the number of nodes so far. That is far cheaper than events."""


class Run:
    """One search in progress, as `Method.solve` is handed it. You never make one yourself.

    A method drives it with `visit`, `expand`, `is_leaf`, `prune` and `finish`, and may use `queue`,
    `note` and `exceeds`. The run counts, records the events, and ends the search when a budget is
    spent. Its other members serve the built-in methods, and may change in any release.

    Attributes
    ----------
    root : Node
        A node has `prefix`, and `log_g`, `log_h` and `log_e`: the logarithms of its probability, of
        the method's heuristic, and of their product.
    seed : int
        For a method that draws random numbers.

    Examples
    --------
    >>> from core import Method, TableTree, search
    >>> class BestFirst(Method):
    ...     def solve(self, run):
    ...         queue = run.queue(run.root)
    ...         while True:
    ...             run.visit(node := queue.pop())
    ...             if run.is_leaf(node):
    ...                 return run.finish(node, proven=True)
    ...             queue.add_children(node)
    >>> search(TableTree({"": 0.6, "0": 0.95, "1": 0.5}), BestFirst()).prefix
    (0, 1)
    """

    exceeds = staticmethod(exceeds)

    def __init__(
        self,
        tree: BaseTree,
        budget: Budget,
        heuristic: Heuristic | None,
        rank: Ranking,
        seed: int,
        hook: Hook | None,
        on_step: OnStep | None,
    ) -> None:
        self.tree = CachedTree(tree, budget.evaluations)
        self.depth, self.seed, self.nodes = tree.depth, seed, 0
        self._heuristic, self._rank, self._hook, self._on_step = heuristic, rank, hook, on_step
        self._max_nodes: float = budget.nodes
        self._exhausted: str | None = None
        self._log_bound = 0.0
        self._created: list[Node] = []
        self._reporter = (
            Reporter(heuristic, tree, budget, hook) if heuristic and hook is not None else None
        )
        self._deferring = False
        self.root = self._create((), 0.0, 0.0)

    def is_leaf(self, node: Node) -> bool:
        """Whether a path ends at this node."""
        return node.leaf

    def visit(self, node: Node, reason: str = "chosen") -> None:
        """Take one step, to this node. A `reason` in your own words appears in its sentence."""
        if node is None:
            raise InputError(
                "run.visit takes a node, not None, which is what an empty queue gives."
            )
        self._spend(1)
        for child in node.children or ():  # visited again, so its children get a new chance
            child.pruned = False
        node.visited = True
        if self._hook is not None:
            count = self.tree.evaluations if self._reporter and self._reporter.unlisted else None
            self._hook(Visited(node.prefix, node.log_g, node.log_h, str(reason), count))

    def expand(self, node: Node) -> list[Node]:
        """All of a node's children, in the order of their values. A leaf has none."""
        if (children := self.begin_children(node)) is not None and node.wide is None:
            return children.copy()
        edges = self.tree.log_edges([node.prefix])[0] if node.wide else ()
        children = [self._wide_child(node, value, edge) for value, edge in enumerate(edges)]
        self.tell_others(node)
        return children

    def prune(self, node: Node, reason: str = "") -> None:
        """Give up on a node. A `reason` in your own words appears in the step's sentence."""
        if node.uncreated_child_of is not None:
            self.tell_others(node.uncreated_child_of, str(reason))
        elif self._hook is not None and not node.pruned:
            self._hook(Pruned(node.prefix, str(reason)))
        node.pruned = True

    def queue(
        self, *nodes: Node, keep: Callable[[float], bool] | None = None, reason: str = ""
    ) -> "Queue":
        """A queue that starts with `nodes`, and gives the node of the highest e = g · h first.

        It has `add_children(node)`, `pop()` and `prune(reason)`. The method's `frontier` and
        `weight` change its order. A node is pruned, for `reason`, if `keep(node.log_e)` is false as
        it enters the queue or as it leaves.
        """
        return Queue(self, self._rank, nodes, keep, reason)

    def note(self, name: str, value: Node | float | str) -> None:
        """Show a `value` under this `name` in the player: a node, a log probability, or a text."""
        if self._hook is None:
            return
        if isinstance(value, Node):
            self._hook(Noted(value.prefix, name, value.log_g))
        elif isinstance(value, float):
            self._hook(Noted((), name, value))
        else:
            self._hook(Noted((), name, text=str(value)))

    def finish(self, leaf: Node, *, proven: bool = False) -> Result:
        """End the search with `leaf` as its answer. `solve` returns what this gives.

        A claim that it is `proven` optimal stands only if no unexpanded node could hold a better
        leaf.
        """
        if not (isinstance(leaf, Node) and leaf.leaf):
            raise InputError(f"run.finish takes a leaf, not {getattr(leaf, 'prefix', leaf)!r:.60}.")
        log_bound = max(leaf.log_g, self._tighten_bound())
        proven = bool(proven) and log_bound <= leaf.log_g + 1e-9
        result = Result(
            prefix=leaf.prefix,
            labels=self.tree.labels(leaf.prefix),
            probability=math.exp(leaf.log_g),
            log_probability=leaf.log_g,
            nodes=self.nodes,
            evaluations=self.tree.evaluations,
            proven_optimal=proven,
            upper_bound=math.exp(leaf.log_g if proven else log_bound),
            exhausted_budget=self._exhausted,
        )
        if self._hook is not None:
            self._hook(Finished(leaf.prefix, result))
        return result

    # The rest serves the built-in methods and the queue, and is not part of the public interface.

    def defer_estimates(self) -> None:
        """From now on, estimate a node only when it reaches the front of the queue.

        This applies only to heuristics that ask for it, as it saves time only for costly ones.
        """
        if self._heuristic is not None and not self._exhausted and not self.root.leaf:
            self._deferring = self._heuristic.defers(self.tree)

    def estimate(self, node: Node) -> None:
        """Give a node its h."""
        asked, node.deferred = self._reporter or self._heuristic, False
        try:
            if asked is not None and not self._exhausted:
                node.log_h = asked.log_h(self.tree, node.prefix)
        except OutOfBudget as spent:
            # The node keeps its old h, which is still a bound. The search ends at its next visit.
            self._exhausted, self._max_nodes = spent.budget, self.nodes

    def begin_children(self, node: Node) -> list[Node] | None:
        """Create a node's children, and give those that exist. A wide node's are created later."""
        if node.children is None and not node.leaf:
            prefix, log_g, log_e = node.prefix, node.log_g, node.log_e
            if len(edges := self.tree.log_edges([prefix])[0]) > WIDE:
                node.wide, edges = WideChildren(self.tree, node, len(edges)), ()
            node.children = [
                self._create((*prefix, v), log_g + e, log_e) for v, e in enumerate(edges)
            ]
        return node.children

    def child(self, node: Node, value: int) -> Node:
        """One child, without creating a wide node's others."""
        if (children := self.begin_children(node)) and node.wide is None:
            return children[value]
        child = self._wide_child(node, value, self.tree.log_edges([node.prefix])[0][value])
        self.tell_others(node)
        return child

    def tell_others(self, node: Node, pruned: str | None = None) -> None:
        """Report a wide node's uncreated children, as queued or as pruned for that reason."""
        if node.wide is not None:
            node.wide.pruned = pruned
            if self._hook is not None:
                self._hook(node.wide.event())

    def sample(self, end: Node) -> None:
        """Count a path drawn at random: one node for each of its edges."""
        self._spend(len(end.prefix) or 1)
        end.visited = True
        if self._hook is not None:
            self._hook(Sampled(end.prefix, end.log_g))

    def prefetch(self, level: list[Node]) -> None:
        """Evaluate, in one call to the model, nodes of one level that will be expanded next."""
        room = min(self._max_nodes - self.nodes, self.tree.max_evaluations - self.tree.evaluations)
        room = min(room, WIDE) if self.tree.wide else room  # or the edges would fill the memory
        self.tree.log_edges([node.prefix for node in level[: int(room)] if not node.leaf])

    def descend(self, node: Node, reason: str) -> Node:
        """Follow the likeliest edges from a visited node down to a leaf."""
        while not node.leaf:
            node, *others = sorted(self._ways_on(node), key=best_first)
            if (parent := node.uncreated_child_of) is not None:
                node = self.child(parent, node.prefix[-1])
                others = [way for way in self._ways_on(parent) if way is not node]
            for other in others:
                self.prune(other, "greedy")
            self.visit(node, reason)
        return node

    def give_up(self, budget: str) -> Result:
        """Answer when the `budget` is spent: with the best leaf so far, or greedy's if better.

        If there is no leaf yet, it first follows the likeliest edges from the most promising node.
        """
        self._exhausted = self._exhausted or budget
        self._max_nodes = self.tree.max_evaluations = math.inf
        self._tighten_bound()  # now, as the completion's nodes get no estimates
        if leaves := [node for node in self._created if node.leaf]:
            start = min(leaves, key=best_first)
        else:
            start = min(self._open(), key=lambda node: (node.pruned, best_first(node)))
        best, greedy = self._complete(start), self.root
        while greedy.children is not None:
            ways = self._ways_on(greedy)
            greedy = min(ways, key=lambda n: (-round(n.log_g, DECIMALS), n.barred, n.prefix))
        if exceeds(greedy.log_g, best.log_g) or best.barred:
            best = min(best, self._complete(greedy), key=best_first)
        return self.finish(best)

    def _ways_on(self, node: Node) -> list[Node]:
        """The children that exist, and a stand-in for the others."""
        children = self.begin_children(node) or []
        return [*children, others] if node.wide and (others := node.wide.stand_in()) else children

    def _complete(self, node: Node) -> Node:
        if node.uncreated_child_of is not None:
            node = self.child(node.uncreated_child_of, node.prefix[-1])
        if not node.visited:
            self.visit(node, "budget")
        return self.descend(node, "budget")

    def _open(self) -> list[Node]:
        """The nodes that were not expanded. No leaf is likelier than the best of them allows."""
        others = filter(None, (node.wide.stand_in() for node in self._created if node.wide))
        return [*(node for node in self._created if node.children is None), *others]

    def _tighten_bound(self) -> float:
        trusted = self._heuristic is not None and self._heuristic.admissible
        best = max(node.log_g + (node.log_h if trusted else 0.0) for node in self._open())
        self._log_bound = min(self._log_bound, best)
        return self._log_bound

    def _spend(self, nodes: int) -> None:
        if self.nodes + nodes > self._max_nodes:
            raise OutOfBudget("nodes")
        self.nodes += nodes
        if self._on_step is not None:
            self._on_step(self.nodes)

    def _wide_child(self, parent: Node, value: int, log_edge: float) -> Node:
        assert parent.wide is not None
        assert parent.children is not None
        if value not in parent.wide.created:
            prefix = (*parent.prefix, value)
            parent.children.append(self._create(prefix, parent.log_g + log_edge, parent.log_e))
            parent.wide.add(parent.children[-1], log_edge)
        return parent.wide.created[value]

    def _create(self, prefix: Prefix, log_g: float, parents_log_e: float) -> Node:
        barred = log_g == -math.inf and self.tree.bars(prefix)
        node = Node(prefix, log_g, 0.0, self.tree.is_leaf(prefix), barred)
        if self._heuristic and not node.leaf and not self._exhausted:
            if self._deferring:  # no leaf below it can beat the parent's e
                node.deferred, node.log_h = True, min(0.0, parents_log_e - log_g)
            else:
                self.estimate(node)
        self._created.append(node)
        if self._hook is not None:
            aside = self._reporter if node.deferred else None
            self._hook(
                Created(prefix, log_g, aside.for_the_record(prefix) if aside else node.log_h)
            )
        return node


class Queue:
    """The queued nodes, in order. It creates a wide node's children only as their turn comes."""

    def __init__(
        self,
        run: Run,
        rank: Ranking,
        nodes: tuple[Node, ...],
        keep: Callable[[float], bool] | None,
        reason: str,
    ) -> None:
        self._run, self._rank, self._keep, self._reason = run, rank, keep, reason
        self._heap = sorted((rank(node), node) for node in nodes)

    def add_children(self, node: Node) -> int:
        """Expand a node and queue its children. Returns how many were added."""
        before = len(self._heap)
        for child in self._run.begin_children(node) or ():
            self._add(child)
        if node.wide is not None:
            self._run.tell_others(node)
            self._add(node.wide.stand_in())
        return len(self._heap) - before

    def pop(self) -> Node | None:
        """Take out the next node; None if there is none left."""
        while self._heap:
            _, node = heapq.heappop(self._heap)
            if self._keep is not None and not self._keep(node.log_e):
                self._run.prune(node, self._reason)
            elif node.deferred:
                self._run.estimate(node)
                self._add(node)
            elif (parent := node.uncreated_child_of) is None:
                return node
            else:
                self._add(self._run.child(parent, node.prefix[-1]))
                self._add(parent.wide.stand_in() if parent.wide else None)
        return None

    def prune(self, reason: str = "") -> None:
        """Prune all that is left."""
        for _, node in sorted(self._heap):
            self._run.prune(node, reason)
        self._heap.clear()

    def _add(self, node: Node | None) -> None:
        if node is not None and (self._keep is None or self._keep(node.log_e)):
            heapq.heappush(self._heap, (self._rank(node), node))
        elif node is not None:
            self._run.prune(node, self._reason)
