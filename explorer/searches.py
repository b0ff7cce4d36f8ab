"""From a view to its page's scene, and to what can be exported of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from core.annotation.annotate import annotate
from core.auditing.audit import Audit
from core.catalogue import Catalogue
from core.errors import InputError
from core.progress import Progress, silent
from core.searching.budget import OnStep
from core.searching.method import Method
from core.searching.methods.astar import AStar
from core.searching.prefixes import Prefix
from core.searching.trace import Trace, record_search
from core.searching.tree import BaseTree
from core.sources.problem import Problem, check_auditable
from explorer.rows.row import Row
from explorer.scene.answer import as_leaf
from explorer.scene.hiding import NOTHING, Hidden
from explorer.scene.lab import annotate_audited, lab_scene
from explorer.scene.notation import counted
from explorer.scene.row import NO_ROW
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import compare_scene, explore_scene
from explorer.scene.types import Scene
from explorer.view import TRUTH, View

PATHS = {"explore": "/", "compare": "/compare", "lab": "/lab"}
"""The pages that show a view, and where each is found."""


@dataclass(frozen=True)
class PageSearch:
    """A view on a page, with its data fitted. The lab needs its `audit`, or makes one."""

    page: str
    view: View
    problem: Problem
    catalogue: Catalogue = field(default_factory=Catalogue)
    audit: Callable[[Progress], Audit] | None = None
    focus: Prefix | None = None
    bounds: bool = True
    """Whether Explore's nodes have room for more than g."""

    @property
    def row(self) -> int:
        return self.problem.held_out[0] if self.view.row is None else self.view.row

    @cached_property
    def subject(self) -> Row:
        view = self.view
        return Row(self.problem, self.row, view.edit, view.bits, view.given, view.rules)

    @property
    def tree(self) -> BaseTree:
        return self.subject.tree

    @property
    def tree_key(self) -> tuple[object, ...]:
        """All that the tree depends on, for a cache."""
        view = self.view
        return view.setup, self.row, view.edit, view.bits, view.given, view.rules

    @cached_property
    def truth(self) -> Prefix | None:
        """None if the row has none, or the tree has no leaf for it."""
        labels = self.subject.facts.truth
        return None if labels is None else as_leaf(labels, self.tree.order, self.tree.values)

    @cached_property
    def asked_about(self) -> Prefix | None:
        """The node that the view's `why` names, if this tree has it."""
        if self.view.why == TRUTH:
            return self.truth
        with suppress(InputError):
            return self.tree.node(self.view.why) or None
        return None

    @property
    def method(self) -> Method:
        if self.page == "lab":
            return AStar(self.view.heuristic(self.catalogue))
        return self.catalogue.method(self.view.method)

    @property
    def scale(self) -> Scale:
        return COSTS if self.view.costs and self.page != "lab" else PROBABILITIES

    def audited(self, progress: Progress = silent) -> Audit:
        if self.audit is not None:
            return self.audit(progress)
        check_auditable(self.view.setup)
        heuristic = self.view.heuristic(self.catalogue)
        return Audit(self.tree, heuristic, self.tree.budget, self.view.seed, progress)

    def scene(
        self, scale: Scale | None = None, hidden: Hidden = NOTHING, progress: Progress = silent
    ) -> Scene:
        scale, row = scale or self.scale, self.subject.facts
        if self.page != "explore" and row.card is None:  # their own headline needs the room
            row = NO_ROW
        left = [self.catalogue.method(self.view.versus)] if self.page == "compare" else []
        audit = self.audited(progress) if self.page == "lab" else None
        traces = [self._recorded(method, progress) for method in (*left, self.method)]
        progress(1, "Finding the optimum and drawing the tree")
        compact, on_step = self.view.compact, self._counter("Looking for the optimum", progress)
        if audit is not None:
            annotated = annotate_audited(traces[0], self.tree, audit, self.focus, compact)
            return lab_scene(annotated, audit, row, hidden)
        if left:
            annotated = annotate(
                traces, self.tree, both_bounds=False, compact=compact, on_step=on_step
            )
            return compare_scene(annotated, scale, row, hidden)
        extras = row.extras(traces[0].result)
        asked = [self.asked_about] if self.asked_about else []
        annotated = annotate(
            traces, self.tree, landmarks=asked, extras=extras, compact=compact, on_step=on_step
        )
        tags = [(node, "the truth" if node == self.truth else "asked about") for node in asked]
        return explore_scene(annotated, scale, row, self.bounds, hidden, tags)

    def trace(self) -> Trace:
        """On the Compare page, of the right-hand search."""
        return annotate([self._recorded(self.method, silent)], self.tree).trace

    def _recorded(self, method: Method, progress: Progress) -> Trace:
        method.check(self.tree, budget := self.tree.budget)
        on_step = self._counter("Searching", progress)
        trace = record_search(self.tree, method, budget, self.view.seed, on_step)
        return replace(trace, d=self.view.d)

    def _counter(self, doing: str, progress: Progress) -> OnStep:
        most = self.tree.budget.nodes
        return lambda n: progress(min(1, n / most), f"{doing}: {counted(n, 'node')} so far")
