"""Scenes: all that the player shows, as plain data. `player/types.js` describes their form."""

from collections.abc import Sequence
from itertools import count

from core.methods.bounds import LevelMaxima
from core.methods.method import Method
from core.study.measure import solve
from core.study.optimum import Optimum, optimum
from core.study.problem import FittedProblem, Problem, Progress, silent
from core.trace import Event, Result, Sampled, Trace, Visited
from explorer.drawing import digits
from explorer.drawing.annotations import Annotations
from explorer.drawing.comparison import compare
from explorer.drawing.geometry import Geometry, Grid, Json
from explorer.drawing.lookahead import lookahead
from explorer.drawing.notation import DASH, Labels
from explorer.drawing.pane import arrows, cells, hops, pane
from explorer.drawing.replay import Replay
from explorer.drawing.selection import select
from explorer.drawing.verdict import label_table

INTRODUCTION = (
    "Each level of this tree decides one label, and the search looks for the leaf whose edges "
    "multiply to the highest probability, g."
)
MOST_FEATURES_SHOWN = 4
GLOSSARY = (
    ("g", "The probability of the labels so far: the product of the edges from the root."),
    ("h", "An estimate of the best product below. h_l and h_nl never fall short of it."),
    ("e", "g × h, by which A* ranks its queue."),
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


class _Stage:
    """One or two searches of a row, recorded and ready to draw."""

    def __init__(
        self, problem: Problem, row: int, methods: Sequence[Method], seed: int, progress: Progress
    ) -> None:
        tree = problem.tree(row)
        self.labels = Labels(problem.label_names, problem.label_values)
        self.replays = [_replay(problem, row, method, seed, progress) for method in methods]
        progress(1, "Finding the optimum and drawing the tree")
        self.best = optimum(problem, row)
        self.selection = select(tree, self.replays, [self.best.prefix])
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
            | {"only": [], "arrows": arrows(by_step, curves, geometry)}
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
            "badge": "Training row" if self.training_row else "",
            "notice": " ".join(filter(None, notices)),
            "steps": selection.steps,
            "whole": selection.whole,
            "tree": tree,
            "panes": panes,
            "details": None,
        }, geometry


def explore_scene(
    problem: Problem, row: int, method: Method, d: int, seed: int = 0, progress: Progress = silent
) -> Json:
    """One search, with both of the paper's heuristics in every node, and the side panel."""
    stage = _Stage(problem, row, [method], seed, progress)
    [replay] = stage.replays
    columns = stage.notes.both_bounds(replay, d)
    g, e, estimates = cells(stage.notes, columns)
    scene, geometry = stage.scene([[[g, e], estimates]])
    scene["details"] = {
        "glossary": GLOSSARY,
        "lookahead": lookahead(stage.notes, columns, geometry.index, d, stage.labels),
        **_answer(problem, row, replay.result, stage.best, stage.labels),
    }
    return scene


def compare_scene(
    problem: Problem,
    row: int,
    left: Method,
    right: Method,
    seed: int = 0,
    progress: Progress = silent,
) -> Json:
    """Two searches in one layout, as in Figure 4. A node shows only what its search goes by."""
    stage = _Stage(problem, row, [left, right], seed, progress)
    grids = []
    for replay in stage.replays:
        used = stage.notes.in_use(replay)
        g, e, estimates = cells(stage.notes, [used] if used else [])
        grids.append([[g, *estimates, e] if used else [g]])
    scene, geometry = stage.scene(grids)
    comparison = compare(stage.replays[0], stage.replays[1], stage.labels)
    for side, only in zip(scene["panes"], comparison.only, strict=True):
        side["only"] = [geometry.index[prefix] for prefix in only if prefix in geometry.index]
    return scene | {"headline": comparison.text, "jump": comparison.parting}


def _answer(problem: Problem, row: int, result: Result, best: Optimum, labels: Labels) -> Json:
    if not isinstance(problem, FittedProblem):
        return {"labels": label_table(result, best, None, labels, ""), "pictures": []}
    truth = problem.truth(row)
    title = "Truth" if truth == tuple(problem.data.Y[row]) else "Noisy truth"
    shown = [("Answer", result.labels), (title, truth)]
    table = label_table(result, best, truth, labels, title)
    if len(names := problem.data.feature_names) <= MOST_FEATURES_SHOWN:
        features = (f"{n} = {x:g}" for n, x in zip(names, problem.data.X[row], strict=True))
        table["summary"] = f"This row has {', '.join(features)}. {table['summary']}"
    return {
        "labels": table,
        "pictures": digits.pictures(problem.data.name, problem.data.X[row], shown),
    }
