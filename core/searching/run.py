"""`Run`: all that a method does to a tree goes through it, and is counted and recorded."""

import math
from collections.abc import Callable, Hashable

from core.errors import InputError
from core.searching.budget import Budget, Meter, OnStep
from core.searching.cache import CachedTree
from core.searching.estimates import Estimates
from core.searching.events import Finished, Hook, Noted, NotedAt, Result, Visited
from core.searching.explored import Explored
from core.searching.heap import NodeHeap
from core.searching.heuristic import Heuristic
from core.searching.nodes import Node, exceeds, tolerance
from core.searching.queue import Queue
from core.searching.tree import BaseTree


class Run:
    """One search in progress, as `Method.solve` is handed it. You never make one yourself.

    A method drives it with `visit`, `expand`, `is_leaf`, `prune` and `finish`, and may use `queue`,
    `note`, `state`, `merge` and `exceeds`. The run counts, records the events, and ends the search
    when a budget is spent. Its other members serve the built-in methods, and may change.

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
    ...             node = queue.pop()
    ...             run.visit(node)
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
        new_heap: Callable[[], NodeHeap],
        seed: int,
        hook: Hook | None,
        on_step: OnStep | None,
        explained: int | None,
    ) -> None:
        self.seed = seed
        self.hook = hook
        self.tree = CachedTree(tree, budget.evaluations)
        self.meter = Meter(budget.nodes, on_step)
        self.estimates = Estimates(heuristic, self.tree, self.meter, hook, explained)
        self.explored = Explored(self.tree, self.estimates, hook)
        self.root = self.explored.root
        self._new_heap = new_heap
        self._log_bound = 0.0

    def is_leaf(self, node: Node) -> bool:
        """Whether a path ends at this node."""
        return node.leaf

    def visit(self, node: Node, reason: str = "chosen") -> None:
        """Take one step, to this node. A `reason` in your own words appears in its sentence."""
        if node is None:
            raise InputError(
                "run.visit takes a node, not None, which is what an empty queue gives."
            )
        self.meter.count_step(1)
        for child in node.children or ():  # visited again, so its children get a new chance
            child.pruned = False
        node.visited = True
        if self.hook is not None:
            evaluations = self.tree.evaluations if self.estimates.has_unlisted else None
            self.hook(Visited(node.prefix, node.log_g, node.log_h, str(reason), evaluations))

    def expand(self, node: Node) -> list[Node]:
        """All of a node's children, in the order of their values. A leaf has none."""
        return self.explored.all_children(node)

    def prune(self, node: Node, reason: str = "") -> None:
        """Give up on a node. A `reason` in your own words appears in the step's sentence."""
        self.explored.prune(node, reason)

    def state(self, node: Node) -> Hashable:
        """A value that is equal for two nodes only if the tree says that they have one future."""
        return self.tree.state_key(node.prefix)

    def merge(self, node: Node, into: Node) -> None:
        """Give up on a node, as another of the same state goes on for it. It leaves any queue."""
        if node is into or into.meets is not None or self.state(node) != self.state(into):
            raise InputError(
                "run.merge takes a node, and another of the same state that is not merged itself."
            )
        self.explored.merge(node, into)

    def queue(
        self, *nodes: Node, keep: Callable[[float], bool] | None = None, reason: str = ""
    ) -> Queue:
        """A queue that starts with `nodes`, and gives the node of the highest e = g · h first.

        It has `add_children(node)`, `pop()` and `prune(reason)`. The method's `frontier` and
        `weight` change its order. A node is pruned, for `reason`, if `keep(node.log_e)` is false as
        it enters the queue or as it leaves.
        """
        return Queue(nodes, self.explored, self.estimates, self._new_heap(), keep, reason)

    def note(self, name: str, value: Node | float | str, *, at: Node | None = None) -> None:
        """Show a `value` under this `name` in the player: beside the tree, or `at` a node.

        A float is a log probability, and a whole number or a text shows as it is. Beside the tree,
        the value may also be a node.
        """
        if at is not None and (isinstance(value, Node) or not isinstance(at, Node)):
            raise InputError("With at=node, run.note takes a number or a text.")
        if self.hook is None:
            return
        kind = Noted if at is None else NotedAt
        prefix = () if at is None else at.prefix
        if isinstance(value, Node):
            self.hook(Noted(value.prefix, name, value.log_g))
        elif isinstance(value, float):
            self.hook(kind(prefix, name, value))
        else:
            self.hook(kind(prefix, name, text=str(value)))

    def finish(self, leaf: Node, *, proven: bool = False) -> Result:
        """End the search with `leaf` as its answer. `solve` returns what this gives.

        A claim that it is `proven` optimal stands only if no unexpanded node could hold a better
        leaf. If a search of a graph has reached no goal, give the node at which it got stuck.
        """
        if not (isinstance(leaf, Node) and (leaf.leaf or self.tree.outline.graph)):
            raise InputError(f"run.finish takes a leaf, not {getattr(leaf, 'prefix', leaf)!r:.60}.")
        log_g = leaf.log_g if leaf.leaf else -math.inf
        log_bound = max(log_g, self.tighten_bound(self.explored.unexpanded()))
        proven = bool(proven) and leaf.leaf and log_bound <= log_g + tolerance(log_g)
        result = Result(
            prefix=leaf.prefix,
            labels=self.tree.labels(leaf.prefix),
            probability=math.exp(log_g),
            log_probability=log_g,
            nodes=self.meter.nodes,
            evaluations=self.tree.evaluations,
            proven_optimal=proven,
            upper_bound=math.exp(log_g if proven else log_bound),
            exhausted_budget=self.meter.exhausted,
            read_weights=self.tree.asked_for_weights and self.tree.linear is not None,
        )
        if self.hook is not None:
            self.hook(Finished(leaf.prefix, result))
        return result

    def tighten_bound(self, unexpanded: list[Node]) -> float:
        """The logarithm of a probability that no leaf exceeds: the lowest one known so far."""
        if self.estimates.admissible:
            log_bound = max((node.log_g + node.log_h for node in unexpanded), default=-math.inf)
        else:
            log_bound = max((node.log_g for node in unexpanded), default=-math.inf)
        self._log_bound = min(self._log_bound, log_bound)
        return self._log_bound
