"""What all scenes share: searches recorded, their nodes chosen, and one layout."""

from collections.abc import Sequence
from itertools import count

from core.methods.bounds import LevelMaxima
from core.methods.method import Method
from core.progress import Progress
from core.study.measure import solve
from core.study.optimum import Optimum, optimum
from core.study.problem import FittedProblem, Problem
from core.trace import Event, Sampled, Trace, Visited
from core.tree import Prefix
from explorer.drawing.annotations import Annotations
from explorer.drawing.geometry import Geometry, Grid, Json
from explorer.drawing.notation import DASH, Labels
from explorer.drawing.pane import arrows, hops, pane
from explorer.drawing.replay import Replay
from explorer.drawing.selection import select

INTRODUCTION = (
    "Each level of this tree decides one label, and the search looks for the leaf whose edges "
    "multiply to the highest probability, g."
)


def _replay(problem: Problem, row: int, method: Method, seed: int, progress: Progress) -> Replay:
    events: list[Event] = []
    steps, budget = count(1), problem.budget

    def note(event: Event) -> None:
        events.append(event)
        if isinstance(event, Visited | Sampled):
            step = next(steps)
            progress(min(1, step / budget.nodes), f"Searching: step {step:,}")

    solve(problem.tree(row), method, budget, seed, note)
    return Replay(Trace(method.name, tuple(events)), method)


class Stage:
    """One or two searches of a row, recorded and ready to draw."""

    def __init__(
        self,
        problem: Problem,
        row: int,
        methods: Sequence[Method],
        seed: int,
        progress: Progress,
        best: Optimum | None = None,
        landmarks: Sequence[Prefix] = (),
    ) -> None:
        """The paths to `landmarks` are drawn too. `best` is searched for unless it is given."""
        tree = problem.tree(row)
        self.labels = Labels(problem.label_names, problem.label_values)
        self.replays = [_replay(problem, row, method, seed, progress) for method in methods]
        progress(1, "Finding the optimum and drawing the tree")
        self.best = best or optimum(problem, row)
        self.selection = select(tree, self.replays, [self.best.prefix, *landmarks])
        self.notes = Annotations(tree, self.selection.prefixes, problem.budget.evaluations)
        self.h_l_looks = (
            isinstance(problem, FittedProblem)
            and not all(tree.monotone)
            and any(isinstance(method.heuristic, LevelMaxima) for method in methods)
        )
        self.training_row = row not in problem.held_out

    def scene(self, grids: Sequence[Grid]) -> tuple[Json, Geometry]:
        selection = self.selection
        geometry = Geometry(selection.prefixes, self.notes.tree.depth, grids, self.labels)
        visits = [hops(replay, selection) for replay in self.replays]
        distinct = list(dict.fromkeys(hop for by_step in visits for hop in by_step.values()))
        tree, drawn = geometry.tree(self.notes.log_edge, distinct)
        curves = dict(zip(distinct, drawn, strict=True))
        panes: list[Json] = [
            pane(replay, self.best, selection, geometry, self.labels)
            | geometry.cells(grid)
            | {"only": [], "tints": {}, "arrows": arrows(by_step, curves, geometry)}
            for replay, grid, by_step in zip(self.replays, grids, visits, strict=True)
        ]
        notices = [selection.notice]
        if self.h_l_looks:
            notices.append("Here h_l is found by looking, which costs as much as h_nl.")
        if any(DASH in texts for p in panes for texts in p["values"].values()):
            notices.append(f"A dash ({DASH}) stands for a value that was not computed.")
        return {
            "headline": INTRODUCTION,
            "jump": None,
            "badge": {"good": None, "text": "Training row"} if self.training_row else None,
            "notice": " ".join(filter(None, notices)),
            "steps": selection.steps,
            "whole": selection.whole,
            "tree": tree,
            "panes": panes,
            "details": None,
        }, geometry
