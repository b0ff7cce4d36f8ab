"""Comparing a heuristic with h*, the true best product below each node.

A small tree is checked whole. In a large one, h* is found only for the optimal path, the nodes that
A* creates, and a random sample.
"""

import math
import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from core.auditing.best_leaves import WHOLE_UP_TO, BestLeaves
from core.auditing.report import Check, Inconsistency, Report, falls_short
from core.progress import Progress, part, silent
from core.searching.budget import MAX_EVALUATIONS, Budget, OutOfBudget
from core.searching.cache import CachedTree
from core.searching.events import Created, Event, Result, Visited
from core.searching.heuristic import Heuristic
from core.searching.method import run_search
from core.searching.methods.astar import AStar
from core.searching.nodes import Node
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

# These limit the audit of a tree that is too large to check whole.
SAMPLED_NODES = 200
SHARE_PER_NODE = 0.1
"""Finding one node's h* may take this share of the budget that is left."""
EXTRA_LEVELS = 8
"""In a tree of this depth, as many extra nodes are checked as the budget has nodes."""


class Audit:
    """Making one runs the audit and sets `report`. Other heuristics can then use the same nodes."""

    def __init__(
        self,
        tree: BaseTree,
        heuristic: Heuristic,
        budget: Budget,
        seed: int = 0,
        progress: Progress = silent,
    ) -> None:
        self.heuristic = heuristic
        self.truth = BestLeaves(tree)
        self.tree = self.truth.tree
        self.complete = self.truth.solve_all(part(progress, 0, 3))
        if self.complete:
            self.budget = Budget(WHOLE_UP_TO, MAX_EVALUATIONS)
            result, created = self.search(heuristic, part(progress, 1, 3))
            # From the top, so that an error names the simplest node.
            nodes = sorted(self.truth.best, key=len)
        else:
            self.budget = budget
            result, created = self.search(heuristic, part(progress, 0, 3))
            nodes = self._solve_some([*created, *self._sample(seed)], part(progress, 1, 3))
        self._inner = [prefix for prefix in nodes if not self.tree.is_leaf(prefix)]
        self.report = self._report(result, created, part(progress, 2, 3))

    def search(
        self, heuristic: Heuristic, progress: Progress = silent
    ) -> tuple[Result, dict[Prefix, Node]]:
        """Run A*, and give its result and nodes. Its counts ignore what the audit has read."""
        created: dict[Prefix, Node] = {}

        def note(event: Event) -> None:
            if isinstance(event, Created):
                created[event.prefix] = Node(event.prefix, event.log_g, event.log_h)
            elif isinstance(event, Visited):
                created[event.prefix].visited = True
                progress(min(1, len(created) / 2 / self.budget.nodes), "Running A*")

        heuristic.check(self.tree, self.budget.evaluations)
        result, _ = run_search(self.tree, AStar(heuristic), self.budget, hook=note)
        return result, created

    def check(
        self,
        heuristic: Heuristic,
        progress: Progress = silent,
        known: dict[Prefix, float] | None = None,
    ) -> tuple[Check, ...]:
        """h at the inner nodes, as far as the budget goes. `known` has some log h already."""
        heuristic.check(self.tree, self.budget.evaluations)
        cache = self.tree if self.complete else CachedTree(self.tree, self.budget.evaluations)
        best = self.truth.best
        known = known or {}
        checks = [
            Check(prefix, known[prefix], *best[prefix]) for prefix in self._inner if prefix in known
        ]
        rest = [prefix for prefix in self._inner if prefix not in known]
        doing = f"Checking {len(self._inner):,} inner nodes"
        with suppress(OutOfBudget):
            for done, prefix in enumerate(rest):
                progress(done / len(rest), doing)
                checks.append(Check(prefix, heuristic.log_h(cache, prefix), *best[prefix]))
        return tuple(sorted(checks, key=lambda check: (len(check.prefix), check.prefix)))

    def against(self, second: Heuristic) -> Report:
        """The report, with whether its heuristic dominates `second`."""
        dominates, fails_at = self.dominance(self.check(second))
        return replace(self.report, dominates=dominates, dominance_fails_at=fails_at)

    def dominance(self, second: Sequence[Check]) -> tuple[bool | None, Prefix | None]:
        """Whether the audited h is nowhere above `second`, and else the highest node where it is.

        The verdict is None if only part of the tree was checked, and no such node was found.
        """
        second_log_h = {check.prefix: check.log_h for check in second}
        for check in self.report.checks:
            if falls_short(second_log_h.get(check.prefix, math.inf), check.log_h):
                return False, check.prefix
        return (True if self.complete else None), None

    def _report(self, result: Result, created: dict[Prefix, Node], progress: Progress) -> Report:
        if result.exhausted_budget:
            checks = self.check(self.heuristic, progress)
            culprit = None
        else:
            # A user's function may give other values when asked again, so the search's are kept.
            known = {prefix: node.log_h for prefix, node in created.items()}
            checks = self.check(self.heuristic, progress, known)
            culprit = self._culprit(result, created.values())
        changed_answer = None
        if culprit is not None:
            changed_answer = True
        elif () in self.truth.best and not result.exhausted_budget:
            changed_answer = False
        leaves = sum(self.tree.is_leaf(prefix) for prefix in self.truth.best)
        return Report(
            complete=self.complete,
            nodes_checked=len(checks) + leaves,
            checks=checks,
            violations=tuple(check for check in checks if check.is_violation),
            inconsistencies=self._inconsistencies(checks),
            result=result,
            changed_answer=changed_answer,
            culprit=culprit,
        )

    def _sample(self, seed: int) -> list[Prefix]:
        """Nodes drawn evenly, whatever their g, as a heuristic must hold on unlikely paths too."""
        chance = random.Random(seed)
        tree = self.tree
        nodes = []
        for _ in range(min(SAMPLED_NODES, self.budget.nodes // tree.depth)):
            node: Prefix = ()
            for _ in range(chance.randrange(tree.depth)):
                if not tree.is_leaf(node):
                    [edges] = tree.log_edges([node])
                    node = (*node, chance.randrange(len(edges)))
            nodes.append(node)
        return nodes

    def _solve_some(self, nodes: Sequence[Prefix], progress: Progress) -> list[Prefix]:
        """Find h* as far as the budget goes, and give the nodes to check.

        They are the optimal path, `nodes`, and some extra ones that were solved along the way.
        """
        progress(0, "Finding the optimum")
        self.truth.solve((), self.budget.nodes)
        best = self.truth.best
        left = self.budget.nodes
        wanted = [*best, *nodes]
        # The deepest first: they cost least, and shorten the searches from above them.
        for done, node in enumerate(sorted(nodes, key=len, reverse=True)):
            progress(done / len(nodes), f"Finding h* for {len(nodes):,} nodes")
            left -= self.truth.solve(node, math.ceil(left * SHARE_PER_NODE))
        # A node's cost grows with the depth, so a deep tree gets fewer of the extra ones.
        extra = islice(reversed(best), self.budget.nodes * EXTRA_LEVELS // self.tree.depth)
        return [node for node in dict.fromkeys([*wanted, *extra]) if node in best]

    def _culprit(self, result: Result, created: Iterable[Node]) -> Check | None:
        """The node that A* left in its queue although a better leaf lies below it, if any."""
        best = self.truth.best
        queued = [node for node in created if not node.visited and node.prefix in best]
        optimum = best[()][1] if () in best else ()
        on_path = [node for node in queued if node.prefix == optimum[: len(node.prefix)]]
        if not queued:
            return None

        def log_best_leaf(node: Node) -> float:
            log_h_star, _ = best[node.prefix]
            return node.log_g + log_h_star

        node = max(on_path or queued, key=log_best_leaf)
        if falls_short(result.log_probability, log_best_leaf(node)):
            return Check(node.prefix, node.log_h, *best[node.prefix])
        return None

    def _inconsistencies(self, checks: Sequence[Check]) -> tuple[Inconsistency, ...]:
        log_h_of = {check.prefix: check.log_h for check in checks}
        found = []
        for prefix, log_h in log_h_of.items():
            [edges] = self.tree.log_edges([prefix])
            for value, edge in enumerate(edges):
                child = (*prefix, value)
                if child in log_h_of:
                    log_needed = edge + log_h_of[child]
                elif edge > log_h and self.tree.is_leaf(child):
                    log_needed = edge  # at a leaf, h is 1
                else:
                    continue
                if falls_short(log_h, log_needed):
                    found.append(
                        Inconsistency(prefix, child, math.exp(log_h), math.exp(log_needed))
                    )
        return tuple(found)


def with_audit(report: Report, audit: Audit) -> Report:
    """A copy of the report that remembers its audit, which `explorer.show` needs to draw it.

    The audit is not a field, so that comparing reports and `dataclasses.asdict` leave it out.
    """
    report = replace(report)
    vars(report)["_audit"] = audit
    return report


def audit_of(report: Report) -> Audit | None:
    """The audit that `with_audit` attached. None for a report that was copied or pickled."""
    return vars(report).get("_audit")
