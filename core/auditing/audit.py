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

SAMPLE = 200
# No single node of a partial audit may take more than this share of what is left.
SHARE_PER_NODE = 0.1
EXTRA_LEVELS = 8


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
        self.heuristic, self.truth = heuristic, BestLeaves(tree)
        self.tree = self.truth.tree
        self.complete = self.truth.solve_all(part(progress, 0, 3))
        self.budget = Budget(WHOLE_UP_TO, MAX_EVALUATIONS) if self.complete else budget
        result, created = self.search(heuristic, part(progress, int(self.complete), 3))
        if self.complete:
            # From the top, so that an error names the simplest node.
            nodes = sorted(self.truth.best, key=len)
        else:
            nodes = self._solve_some([*created, *self._sample(seed)], part(progress, 1, 3))
        self._inner = [prefix for prefix in nodes if not self.tree.is_leaf(prefix)]
        # The search's own values where it has them, should the function not repeat itself.
        known = {} if result.exhausted_budget else {p: n.log_h for p, n in created.items()}
        checks = self.check(heuristic, part(progress, 2, 3), known)
        culprit = None if result.exhausted_budget else self._culprit(result, created.values())
        settled = () in self.truth.best and not result.exhausted_budget
        self.report = Report(
            complete=self.complete,
            nodes_checked=len(checks) + sum(map(self.tree.is_leaf, self.truth.best)),
            checks=checks,
            violations=tuple(c for c in checks if falls_short(c.log_h, c.log_h_star)),
            inconsistencies=self._inconsistencies(checks),
            result=result,
            changed_answer=True if culprit else False if settled else None,
            culprit=culprit,
        )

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
        return run_search(self.tree, AStar(heuristic), self.budget, hook=note)[0], created

    def check(
        self,
        heuristic: Heuristic,
        progress: Progress = silent,
        known: dict[Prefix, float] | None = None,
    ) -> tuple[Check, ...]:
        """h at the audit's inner nodes, as far as the budget goes."""
        heuristic.check(self.tree, self.budget.evaluations)
        cache = self.tree if self.complete else CachedTree(self.tree, self.budget.evaluations)
        best, known, inner = self.truth.best, known or {}, self._inner
        checks = [Check(p, known[p], *best[p]) for p in inner if p in known]
        rest = [prefix for prefix in inner if prefix not in known]
        doing = f"Checking {len(inner):,} inner nodes"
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
        """Whether the audited h is nowhere above `second`; if it is, the highest such node."""
        first = self.report.checks
        other = {check.prefix: check.log_h for check in second}
        above = (c.prefix for c in first if falls_short(other.get(c.prefix, math.inf), c.log_h))
        fails_at = next(above, None)
        return (self.complete or None) if fails_at is None else False, fails_at

    def _sample(self, seed: int) -> list[Prefix]:
        """Nodes drawn evenly, whatever their g, as a heuristic must hold on unlikely paths too."""
        chance, tree = random.Random(seed), self.tree
        nodes = []
        for _ in range(min(SAMPLE, self.budget.nodes // tree.depth)):
            node: Prefix = ()
            for _ in range(chance.randrange(tree.depth)):
                if not tree.is_leaf(node):
                    node = (*node, chance.randrange(len(tree.log_edges([node])[0])))
            nodes.append(node)
        return nodes

    def _solve_some(self, nodes: Sequence[Prefix], progress: Progress) -> list[Prefix]:
        """The nodes to check: the optimal path, `nodes`, then some of the paths below those."""
        progress(0, "Finding the optimum")
        self.truth.solve((), self.budget.nodes)
        best, left = self.truth.best, self.budget.nodes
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
        node = max(on_path or queued, key=lambda n: n.log_g + best[n.prefix][0], default=None)
        if node and falls_short(result.log_probability, node.log_g + best[node.prefix][0]):
            return Check(node.prefix, node.log_h, *best[node.prefix])
        return None

    def _inconsistencies(self, checks: Sequence[Check]) -> tuple[Inconsistency, ...]:
        log_h, found = {check.prefix: check.log_h for check in checks}, []
        for prefix, mine in log_h.items():
            for value, edge in enumerate(self.tree.log_edges([prefix])[0]):
                if (below := log_h.get(child := (*prefix, value))) is None:
                    below = 0.0 if edge > mine and self.tree.is_leaf(child) else -math.inf
                if falls_short(mine, needed := edge + below):
                    found.append(Inconsistency(prefix, child, math.exp(mine), math.exp(needed)))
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
