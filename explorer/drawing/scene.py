"""Scenes: all that the player shows, as plain data. `player/types.js` describes their form."""

from core.methods.method import Method
from core.progress import Progress, silent
from core.study.optimum import Optimum
from core.study.problem import FittedProblem, Problem
from core.trace import Result
from explorer.drawing import digits
from explorer.drawing.comparison import compare
from explorer.drawing.geometry import Json
from explorer.drawing.lookahead import lookahead
from explorer.drawing.notation import Labels
from explorer.drawing.pane import cells
from explorer.drawing.stage import Stage
from explorer.drawing.verdict import label_table

MOST_FEATURES_SHOWN = 4
GLOSSARY = (
    ("g", "The probability of the labels so far: the product of the edges from the root."),
    ("h", "An estimate of the best product below. h_l and h_nl never fall short of it."),
    ("e", "g × h, by which A* ranks its queue."),
)


def explore_scene(
    problem: Problem, row: int, method: Method, d: int, seed: int = 0, progress: Progress = silent
) -> Json:
    """One search, with both of the paper's heuristics in every node, and the side panel."""
    stage = Stage(problem, row, [method], seed, progress)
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
    stage = Stage(problem, row, [left, right], seed, progress)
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
