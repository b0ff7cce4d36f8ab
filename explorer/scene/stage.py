"""What all scenes share: searches recorded, their nodes chosen, and one layout."""

import math
from collections.abc import Sequence
from itertools import count

from core.annotation.annotate import Annotations
from core.annotation.folding import FOLDS_FROM
from core.annotation.optimum import Optimum, optimum
from core.annotation.replay import Replay
from core.annotation.selection import select
from core.heuristics.bounds import LevelMaxima
from core.problems.problem import FittedProblem, Problem
from core.progress import Progress, silent
from core.search.cache import CachedTree
from core.search.excerpt import Excerpt
from core.search.method import Method
from core.search.trace import Event, Sampled, Trace, Visited
from core.search.tree import Prefix
from core.study.measure import solve
from explorer.scene.geometry import Geometry, Grid, Json
from explorer.scene.notation import Labels
from explorer.scene.numbers import DASH
from explorer.scene.pane import arrows, hops, pane
from explorer.scene.scale import PROBABILITIES, Scale


def recorded(
    problem: Problem, row: int, method: Method, seed: int, progress: Progress = silent
) -> Trace:
    """`record`, within the problem's budget and with progress."""
    events: list[Event] = []
    steps, budget, tree = count(1), problem.budget, problem.tree(row)

    def note(event: Event) -> None:
        events.append(event)
        if isinstance(event, Visited | Sampled):
            step = next(steps)
            progress(min(1, step / budget.nodes), f"Searching: step {step:,}")

    read = CachedTree(tree, math.inf)
    solve(read, method, budget, seed, note)
    return Trace(method.name, tuple(events), Excerpt.of(tree, read.edges))


def _shows_a_dash(pane: Json, *, every_node: bool) -> bool:
    """Beside another pane, it leaves out that one's nodes, unless they lead to a better leaf."""
    every_node = every_node or pane["better"] is not None
    return any(
        text == DASH and (every_node or states)
        for texts in pane["values"].values()
        for text, states in zip(texts, pane["states"], strict=True)
    )


class Stage:
    """One or two searches of a row, ready to draw."""

    def __init__(
        self,
        problem: Problem,
        row: int,
        searches: Sequence[Method | Replay],
        seed: int,
        progress: Progress,
        scale: Scale = PROBABILITIES,
        best: Optimum | None = None,
        landmarks: Sequence[Prefix] = (),
        compact: bool | None = None,
    ) -> None:
        """The paths to `landmarks` are drawn too. `best` is searched for unless it is given."""
        tree = problem.tree(row)
        self.replays = [
            s if isinstance(s, Replay) else Replay(recorded(problem, row, s, seed, progress), s)
            for s in searches
        ]
        progress(1, "Finding the optimum and drawing the tree")
        self.best = best or optimum(problem, row)
        compact = tree.depth >= FOLDS_FROM if compact is None else compact
        self.selection = select(tree, self.replays, [self.best.prefix, *landmarks], compact=compact)
        self.notes = Annotations(tree, self.selection, problem.budget.evaluations)
        self.labels = Labels.of(tree, scale)
        self.h_l_looks = (
            isinstance(problem, FittedProblem)
            and not all(tree.monotone)
            and any(isinstance(replay.method.heuristic, LevelMaxima) for replay in self.replays)
        )
        self.training_row = row not in problem.held_out and (
            isinstance(problem, FittedProblem) and problem.truth(row) is not None
        )

    def scene(self, grids: Sequence[Grid]) -> tuple[Json, Geometry]:
        selection = self.selection
        geometry = Geometry(selection.parents, self.notes.tree.depth, grids, self.labels)
        visits = [hops(replay, selection) for replay in self.replays]
        distinct = list(dict.fromkeys(hop for by_step in visits for hop in by_step.values()))
        tree, drawn = geometry.tree(self.notes.log_drawn_edge, distinct)
        curves = dict(zip(distinct, drawn, strict=True))
        panes: list[Json] = [
            pane(replay, self.best, selection, geometry, self.labels)
            | geometry.cells(grid)
            | {"only": [], "tints": {}, "arrows": arrows(by_step, curves, geometry)}
            for replay, grid, by_step in zip(self.replays, grids, visits, strict=True)
        ]
        notices = [selection.notice, self.labels.notice]
        if self.h_l_looks:
            notices.append("Here h_l is found by looking, which costs as much as h_nl.")
        if any(_shows_a_dash(p, every_node=selection.whole or len(panes) == 1) for p in panes):
            notices.append(f"A dash ({DASH}) stands for a value that was not computed.")
        return {
            "headline": self.labels.scale.introduction,
            "costs": self.labels.scale.costs,
            "jump": None,
            "opening": None,
            "badge": {"good": None, "text": "Training row"} if self.training_row else None,
            "notice": " ".join(filter(None, notices)),
            "steps": selection.steps,
            "folded": selection.folded,
            "whole": selection.whole,
            "tree": tree,
            "panes": panes,
            "details": None,
        }, geometry
