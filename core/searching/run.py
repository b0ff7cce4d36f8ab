"""`Run`: all that a method does to a tree goes through it, and is counted and recorded."""

import math
from collections.abc import Callable

from core.errors import InputError
from core.searching.budget import Budget, Meter, OnStep
from core.searching.cache import CachedTree
from core.searching.estimates import Estimates
from core.searching.events import Finished, Hook, Noted, Result, Visited
from core.searching.explored import Explored
from core.searching.heap import NodeHeap
from core.searching.heuristic import Heuristic
from core.searching.nodes import Node, exceeds
from core.searching.queue import Queue
from core.searching.tree import BaseTree

_PROOF_TOLERANCE = 1e-9  # on logarithms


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

    def queue(
        self, *nodes: Node, keep: Callable[[float], bool] | None = None, reason: str = ""
    ) -> Queue:
        """A queue that starts with `nodes`, and gives the node of the highest e = g · h first.

        It has `add_children(node)`, `pop()` and `prune(reason)`. The method's `frontier` and
        `weight` change its order. A node is pruned, for `reason`, if `keep(node.log_e)` is false as
        it enters the queue or as it leaves.
        """
        return Queue(nodes, self.explored, self.estimates, self._new_heap(), keep, reason)

    def note(self, name: str, value: Node | float | str) -> None:
        """Show a `value` under this `name` in the player: a node, a log probability, or a text."""
        if self.hook is None:
            return
        if isinstance(value, Node):
            self.hook(Noted(value.prefix, name, value.log_g))
        elif isinstance(value, float):
            self.hook(Noted((), name, value))
        else:
            self.hook(Noted((), name, text=str(value)))

    def finish(self, leaf: Node, *, proven: bool = False) -> Result:
        """End the search with `leaf` as its answer. `solve` returns what this gives.

        A claim that it is `proven` optimal stands only if no unexpanded node could hold a better
        leaf.
        """
        if not (isinstance(leaf, Node) and leaf.leaf):
            raise InputError(f"run.finish takes a leaf, not {getattr(leaf, 'prefix', leaf)!r:.60}.")
        log_bound = max(leaf.log_g, self.tighten_bound(self.explored.unexpanded()))
        proven = bool(proven) and log_bound <= leaf.log_g + _PROOF_TOLERANCE
        result = Result(
            prefix=leaf.prefix,
            labels=self.tree.labels(leaf.prefix),
            probability=math.exp(leaf.log_g),
            log_probability=leaf.log_g,
            nodes=self.meter.nodes,
            evaluations=self.tree.evaluations,
            proven_optimal=proven,
            upper_bound=math.exp(leaf.log_g if proven else log_bound),
            exhausted_budget=self.meter.exhausted,
            read_weights=self.tree.asked_for_weights and self.tree.linear is not None,
        )
        if self.hook is not None:
            self.hook(Finished(leaf.prefix, result))
        return result

    def tighten_bound(self, unexpanded: list[Node]) -> float:
        """The logarithm of a probability that no leaf exceeds: the lowest one known so far."""
        if self.estimates.admissible:
            log_bound = max(node.log_g + node.log_h for node in unexpanded)
        else:
            log_bound = max(node.log_g for node in unexpanded)
        self._log_bound = min(self._log_bound, log_bound)
        return self._log_bound
