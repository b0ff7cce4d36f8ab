"""One search's part of a scene: its numbers, its nodes' states, and a frame per step."""

from collections.abc import Sequence
from itertools import pairwise

from core.annotation.annotate import Annotations, Column
from core.annotation.optimum import Optimum
from core.annotation.replay import Replay, Step
from core.annotation.selection import DRAWN_WHOLE_UP_TO, Selection
from core.search.trace import Visited
from core.search.tree import Prefix
from explorer.scene.geometry import Cell, Geometry, Json
from explorer.scene.notation import Labels
from explorer.scene.routing import Curve, Hop
from explorer.scene.scale import Scale
from explorer.scene.sentences import moment, sentence
from explorer.scene.verdict import verdict


def cells(
    notes: Annotations, columns: Sequence[Column], scale: Scale
) -> tuple[Cell, Cell, list[Cell]]:
    """g, e and each heuristic. Without a heuristic h is 1, so e is g and g is what is in use."""
    used = next((column for column in columns if column.in_use), None)

    def log_h(column: Column | None, prefix: Prefix) -> float | None:
        if column is None or len(prefix) == notes.tree.depth:
            return 0.0
        return look.log_h if (look := column.looks.get(prefix)) else None

    def log_e(prefix: Prefix) -> float | None:
        return None if (h := log_h(used, prefix)) is None else notes.log_g[prefix] + h

    return (
        Cell("g", "g", used is None, {p: scale.value(notes.log_g[p]) for p in notes.drawn}),
        Cell("e", scale.e, False, {p: scale.value(log_e(p)) for p in notes.drawn}),
        [
            Cell(c.key, c.symbol, c.in_use, {p: scale.value(log_h(c, p)) for p in notes.drawn})
            for c in columns
        ],
    )


def hops(replay: Replay, selection: Selection) -> dict[int, Hop]:
    """From each visit to the next, by the step that makes the hop."""
    if selection.folded:
        return {}
    causes = [replay.steps[number].cause for number in selection.steps if number <= replay.last]
    return {
        number: (before.prefix, after.prefix)
        for number, (before, after) in enumerate(pairwise(causes), start=1)
        if isinstance(before, Visited)
        and isinstance(after, Visited)
        and selection.steps[number] == number
    }


def arrows(by_step: dict[int, Hop], curves: dict[Hop, Curve], geometry: Geometry) -> list[Json]:
    """In all but the smallest trees a jump shows only until the next, or they would tangle."""
    jumps = [step for step, (tail, head) in by_step.items() if head[:-1] != tail]
    until = {} if len(geometry.index) <= DRAWN_WHOLE_UP_TO else dict(pairwise(jumps))
    # A straight one may cross nodes, so it goes with its step.
    until |= {step: step + 1 for step in jumps if curves[by_step[step]].straight}
    return [
        {"step": step, "until": until.get(step), "ends": [geometry.index[end] for end in hop]}
        | vars(curves[hop])
        for step, hop in by_step.items()
    ]


def pane(
    replay: Replay, best: Optimum, selection: Selection, geometry: Geometry, labels: Labels
) -> Json:
    method, index = replay.method, geometry.index
    steps = [replay.steps[number] for number in selection.steps if number < replay.last]
    missed = best.reached_by(replay.result) is False
    return {
        "title": method.title,
        "frontier": method.frontier,
        "priority": method.priority,
        "sampling": replay.sampling,
        "pseudocode": [
            {"text": labels.scale.words(text), "moment": when} for text, when in method.pseudocode
        ],
        "states": [story.states if (story := replay.stories.get(p)) else [] for p in index],
        "frames": [_frame(replay, step, index, labels) for step in [*steps, replay.steps[-1]]],
        "answer": index[replay.result.prefix],
        "better": index[best.prefix] if missed else None,
        "verdict": verdict(replay, best, labels),
    }


def _frame(replay: Replay, step: Step, index: dict[Prefix, int], labels: Labels) -> Json:
    waiting = [prefix for prefix in step.frontier if prefix in index]
    return {
        "step": step.number,
        "current": index.get(step.cause.prefix) if step.cause else None,
        "sentence": sentence(replay, step, labels),
        "moment": moment(replay, step),
        "nodes": step.nodes,
        "evaluations": step.evaluations,
        "frontier": [index[prefix] for prefix in waiting],
        "frontierSize": step.frontier_size,
        "draws": [step.draws[prefix] for prefix in waiting] if step.draws else [],
    }
