"""From a view to its page's scene, and to what can be exported of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from core.audit.audit import Audit
from core.catalogue import as_method
from core.problems.problem import Problem
from core.progress import Progress, silent
from core.search.method import Method
from core.search.methods.astar import AStar
from core.search.trace import Trace
from core.search.tree import Prefix
from explorer.scene.geometry import Json
from explorer.scene.lab import lab_scene
from explorer.scene.scale import COSTS, PROBABILITIES, Scale
from explorer.scene.scenes import compare_scene, explore_scene
from explorer.scene.stage import recorded
from explorer.scene.stored import with_its_picture
from explorer.view import View

PATHS = {"explore": "/", "compare": "/compare", "lab": "/lab"}
"""The pages that show a view, and where each is found."""


@dataclass(frozen=True)
class PageSearch:
    """A view on a page, with its data fitted. The lab needs its `audit`, or makes one."""

    page: str
    view: View
    problem: Problem
    audit: Callable[[Progress], Audit] | None = None
    focus: Prefix | None = None
    bounds: bool = True
    """Whether Explore's nodes have room for more than g."""

    @property
    def row(self) -> int:
        return self.problem.held_out[0] if self.view.row is None else self.view.row

    @property
    def method(self) -> Method:
        return AStar(self.view.heuristic()) if self.page == "lab" else as_method(self.view.method)

    @property
    def scale(self) -> Scale:
        return COSTS if self.view.costs and self.page != "lab" else PROBABILITIES

    def audited(self, progress: Progress = silent) -> Audit:
        if self.audit is not None:
            return self.audit(progress)
        tree, budget = self.problem.tree(self.row), self.problem.budget
        return Audit(tree, self.view.heuristic(), budget, self.view.seed, progress)

    def scene(self, scale: Scale | None = None, progress: Progress = silent) -> Json:
        view, problem, row, scale = self.view, self.problem, self.row, scale or self.scale
        if self.page == "lab":
            audit = self.audited(progress)
            return lab_scene(
                problem, row, view.heuristic(), audit, self.focus, progress, view.compact
            )
        if self.page == "compare":
            left = as_method(view.versus)
            return compare_scene(
                problem, row, left, self.method, view.seed, progress, scale, compact=view.compact
            )
        return explore_scene(
            problem,
            row,
            self.method,
            view.depth,
            view.seed,
            progress,
            scale,
            compact=view.compact,
            bounds=self.bounds,
        )

    def trace(self) -> Trace:
        """On the Compare page, of the right-hand search."""
        trace = recorded(self.problem, self.row, self.method, self.view.seed)
        return with_its_picture(replace(trace, d=self.view.d), self.problem, self.row)
