"""Scenes: all that the player shows, as plain data. `player/types.js` describes their form."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from core.annotation.optimum import Optimum
from core.annotation.replay import Replay
from core.problems.problem import FittedProblem, Problem
from core.progress import Progress, silent
from core.search.method import Method
from core.search.trace import Result
from explorer.scene import digits
from explorer.scene.area import area
from explorer.scene.comparison import compare
from explorer.scene.geometry import Json
from explorer.scene.lookahead import lookahead
from explorer.scene.pane import cells
from explorer.scene.scale import PROBABILITIES, Scale
from explorer.scene.stage import Stage
from explorer.scene.verdict import label_table

MOST_FEATURES_SHOWN = 4


def explore_scene(
    problem: Problem,
    row: int,
    search: Method | Replay,
    d: int,
    seed: int = 0,
    progress: Progress = silent,
    scale: Scale = PROBABILITIES,
    best: Optimum | None = None,
    compact: bool | None = None,
    bounds: bool = True,
) -> Json:
    """One search and its side panel. Nodes hold g and, with `bounds`, the paper's heuristics."""
    stage = Stage(problem, row, [search], seed, progress, scale, best, compact=compact)
    [replay] = stage.replays
    columns = stage.notes.both_bounds(replay, d)
    g, e, estimates = cells(stage.notes, columns, scale)
    scene, geometry = stage.scene([[[g, e], estimates] if bounds else [[g]]])
    scene["details"] = {
        "glossary": scale.glossary,
        "area": area(replay, stage.notes, stage.selection, scale),
        "lookahead": lookahead(stage.notes, columns, geometry, d, stage.labels),
        **_answer(problem, row, replay.result, stage.best, stage.notes.tree.names),
    }
    return scene


def compare_scene(
    problem: Problem,
    row: int,
    left: Method,
    right: Method,
    seed: int = 0,
    progress: Progress = silent,
    scale: Scale = PROBABILITIES,
    compact: bool | None = None,
) -> Json:
    """Two searches in one layout, as in Figure 4. A node shows only what its search goes by."""
    stage = Stage(problem, row, [left, right], seed, progress, scale, compact=compact)
    grids = []
    for replay in stage.replays:
        used = stage.notes.in_use(replay)
        g, e, estimates = cells(stage.notes, [used] if used else [], scale)
        grids.append([[g, *estimates, e] if used else [g]])
    scene, geometry = stage.scene(grids)
    comparison = compare(stage.replays[0], stage.replays[1], stage.labels)
    for side, only in zip(scene["panes"], comparison.only, strict=True):
        side["only"] = [geometry.index[prefix] for prefix in only if prefix in geometry.index]
    return scene | {"headline": comparison.text, "jump": comparison.parting}


def _answer(
    problem: Problem, row: int, result: Result, best: Optimum, names: Sequence[str]
) -> Json:
    if not isinstance(problem, FittedProblem):
        return {"labels": label_table(result, best, None, names, ""), "pictures": []}
    truth = problem.truth(row)
    changed = problem.noisy and truth != tuple(problem.data.Y[row])
    title = "Noisy truth" if changed else "Truth"
    shown = [("Answer", result.labels), *([(title, truth)] if truth else [])]
    cells = problem.data.X[[row]]
    features = np.ravel(cells.toarray() if sparse.issparse(cells) else cells)
    table = label_table(result, best, truth, names, title)
    if len(given := problem.data.feature_names) <= MOST_FEATURES_SHOWN:
        values = (f"{name} = {x:g}" for name, x in zip(given, features, strict=True))
        table["summary"] = f"This row has {', '.join(values)}. {table['summary']}"
    return {
        "labels": table,
        "pictures": digits.pictures(problem.data.name, features, shown),
    }
