"""The three ways to show a view: one search, two compared, or one with its heuristic audited."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

from core.annotation.annotate import annotate
from core.annotation.wanted import LAST_STEP, PLAYER, Wanted
from core.auditing.afresh import afresh
from core.auditing.audit import Audit
from core.catalogue import Catalogue
from core.errors import InputError
from core.progress import Progress, silent
from core.searching.budget import counter
from core.searching.heuristic import Heuristic
from core.searching.method import Method
from core.searching.methods.astar import AStar
from core.searching.prefixes import Prefix, spell
from core.searching.trace import Trace, record_search
from core.searching.tree import BaseTree
from core.sources.problem import Problem
from explorer.rows.row import Row
from explorer.scene.answer import as_leaf
from explorer.scene.hiding import NOTHING, Hidden
from explorer.scene.lab import annotate_audited, lab_method, lab_scene
from explorer.scene.row import NO_ROW, RowFacts
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import Drawing, compare_scene, explore_scene
from explorer.scene.stepping import with_code
from explorer.scene.types import Scene
from explorer.view import TRUTH, View

EXPLAINED = 20_000
"""How many estimates keep their reasons. They are heavy, and no picture lays out more."""


@dataclass(frozen=True)
class PageSearch(ABC):
    """A view with its data fitted. Each subclass makes another kind of scene of it."""

    name: ClassVar[str]
    """It tells the kinds apart in the keys of caches."""
    path: ClassVar[str]
    """Where the app shows this kind."""

    view: View
    problem: Problem
    catalogue: Catalogue = field(default_factory=Catalogue)
    focus: Prefix | None = None
    """A node that the visitor has asked to see."""
    bounds: bool = True
    """Whether the nodes have room for more than g. Only a single search goes by it."""
    shows_source: bool = False
    """Whether the scene may hold a plug-in's code and variables. Only the lab's scene has any."""

    @abstractmethod
    def drawing(self, wanted: Wanted = PLAYER, progress: Progress = silent) -> Drawing:
        """Search and annotate: for the player, or for figures of these steps."""

    def scene(
        self, scale: Scale | None = None, hidden: Hidden = NOTHING, progress: Progress = silent
    ) -> Scene:
        return self.drawing(progress=progress)(scale or self.scale, hidden)

    @property
    def row(self) -> int:
        return self.problem.held_out[0] if self.view.row is None else self.view.row

    @cached_property
    def row_on_screen(self) -> Row:
        view = self.view
        return Row(
            self.problem, self.row, view.edit, view.bits, view.given, view.rules, view.max_nodes
        )

    @property
    def tree(self) -> BaseTree:
        return self.row_on_screen.tree

    @property
    def tree_key(self) -> tuple[object, ...]:
        """All that the tree depends on, for a cache."""
        view = self.view
        return view.source, self.row, view.edit, view.bits, view.given, view.rules, view.max_nodes

    @cached_property
    def truth(self) -> Prefix | None:
        """None if the row has none, or the tree has no leaf for it."""
        labels = self.row_on_screen.facts.truth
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
        return self.catalogue.method(self.view.method)

    @property
    def scale(self) -> Scale:
        return COSTS if self.view.costs else PROBABILITIES

    def audited(self, progress: Progress = silent) -> Audit:
        """A lesson may quote the audit beside any kind of scene."""
        return Audit(self.tree, self._fresh_heuristic(), self.tree.budget, self.view.seed, progress)

    def shown_audit(self) -> Audit | None:
        """The audit, if the scene is of one."""
        return None

    def _fresh_heuristic(self) -> Heuristic:
        """With its memo emptied, since that may hold values from another tree."""
        return afresh(self.view.heuristic(self.catalogue), self.tree)()

    def trace(self) -> Trace:
        """Of two compared searches, the right-hand one."""
        trace = self._recorded(self._played(), silent, in_full=True)
        return annotate([trace], self.tree, wanted=LAST_STEP).trace

    def _played(self) -> Method:
        return self.method

    def _recorded(self, method: Method, progress: Progress, *, in_full: bool = False) -> Trace:
        """`in_full` keeps every estimate's reasons, unless the budget is too large for that."""
        explained = None if in_full and self.view.max_nodes is None else EXPLAINED
        budget = self.tree.budget
        method.check(self.tree, budget)
        on_step = counter(progress, "Searching", budget)
        trace = record_search(
            self.tree, method, budget, self.view.seed, on_step, explained=explained
        )
        return replace(trace, d=self.view.d)

    @property
    def _row_with_card(self) -> RowFacts:
        """For a scene with a headline of its own, which a row without a card would crowd out."""
        facts = self.row_on_screen.facts
        return NO_ROW if facts.card is None else facts


class SingleSearch(PageSearch):
    name = "explore"
    path = "/"

    def drawing(self, wanted: Wanted = PLAYER, progress: Progress = silent) -> Drawing:
        row = self.row_on_screen.facts
        is_about_a_node = self.focus is not None or wanted.node is not None
        trace = self._recorded(self.method, progress, in_full=is_about_a_node)
        asked = [self.asked_about] if self.asked_about else []
        annotated = annotate(
            [trace],
            self.tree,
            landmarks=[*asked, *self._in_focus()],
            extras=row.extras(trace.result),
            compact=self.view.compact,
            wanted=wanted,
            progress=progress,
        )
        tags = [(node, "the truth" if node == self.truth else "asked about") for node in asked]
        return lambda scale, hidden: explore_scene(annotated, scale, row, self.bounds, hidden, tags)

    def _in_focus(self) -> list[Prefix]:
        """A browser may name any node, or none of this tree's."""
        with suppress(InputError):
            return [] if self.focus is None else [self.tree.node(spell(self.focus))]
        return []


class ComparedSearches(PageSearch):
    """The view's `versus` on the left, and its `method` on the right."""

    name = "compare"
    path = "/compare"

    def drawing(self, wanted: Wanted = PLAYER, progress: Progress = silent) -> Drawing:
        methods = [self.catalogue.method(self.view.versus), self.method]
        traces = [self._recorded(method, progress) for method in methods]
        annotated = annotate(
            traces,
            self.tree,
            both_bounds=False,
            compact=self.view.compact,
            wanted=wanted,
            progress=progress,
        )
        return lambda scale, hidden: compare_scene(annotated, scale, self._row_with_card, hidden)


@dataclass(frozen=True)
class AuditedSearch(PageSearch):
    """A* with the view's heuristic, and where that heuristic fails. It shows no costs."""

    name = "lab"
    path = "/lab"

    audit: Callable[[Progress], Audit] | None = None
    """Gives the audit from a cache. Without it, each scene audits anew."""

    @property
    def method(self) -> Method:
        return AStar(self.view.heuristic(self.catalogue))

    @property
    def scale(self) -> Scale:
        return PROBABILITIES

    def audited(self, progress: Progress = silent) -> Audit:
        if self.audit is None:
            return super().audited(progress)
        return self.audit(progress)

    def shown_audit(self) -> Audit:
        return self.audited()

    def _played(self) -> Method:
        return lab_method(self.audited().report, self._fresh_heuristic())

    def drawing(self, wanted: Wanted = PLAYER, progress: Progress = silent) -> Drawing:
        audit = self.audited(progress)
        trace = self._recorded(lab_method(audit.report, self._fresh_heuristic()), progress)
        annotated = annotate_audited(
            trace,
            self.tree,
            audit,
            self.focus,
            self.view.compact,
            flaws_drawn=1,
            wanted=wanted,
            progress=progress,
        )

        def draw(_: Scale, hidden: Hidden) -> Scene:
            scene = lab_scene(annotated, audit, self._row_with_card, hidden)
            return with_code(scene, audit, self.focus, shows_source=self.shows_source)

        return draw


BY_PATH: dict[str, type[PageSearch]] = {
    kind.path: kind for kind in (SingleSearch, ComparedSearches, AuditedSearch)
}
"""What a link to each of these pages shows."""
