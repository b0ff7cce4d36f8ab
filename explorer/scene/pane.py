"""One search's part of a scene: its numbers, its arrows, and a frame for each step."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from core.annotation.columns import Column
from core.annotation.drawn import DrawnNodes, is_group
from core.annotation.replay import Replay, Step
from core.annotation.selection import DRAWN_WHOLE_UP_TO, Selection
from core.searching.events import Noted, Visited
from core.searching.prefixes import Prefix
from explorer.scene.geometry import Cell, Geometry
from explorer.scene.notation import Labels, counted
from explorer.scene.routing import Hop
from explorer.scene.scale import Scale
from explorer.scene.sentences import clauses, moment
from explorer.scene.timelines import timeline, value_at
from explorer.scene.types import Arrow, Curve, Frame, Shown


def cells(
    drawn: DrawnNodes, replay: Replay, columns: Sequence[Column], scale: Scale
) -> tuple[Cell, Cell, list[Cell]]:
    """The cells for g, e and each heuristic. Without a heuristic, g is marked as in use."""
    used = next((column for column in columns if column.in_use), None)

    def log_h(column: Column | None, prefix: Prefix) -> float | None:
        if column is None or is_group(prefix) or drawn.tree.is_leaf(prefix):
            return 0.0
        look = column.looks.get(prefix)
        return look.log_h if look else None

    def log_e(prefix: Prefix) -> float | None:
        estimate = log_h(used, prefix)
        return None if estimate is None else replay.log_e(drawn.log_g[prefix], estimate)

    g = {prefix: scale.value(drawn.log_g[prefix]) for prefix in drawn.parents}
    e = {prefix: scale.value(log_e(prefix)) for prefix in drawn.parents}
    for group, log_best in drawn.log_best.items():
        g[group] = e[group] = scale.of_group(drawn.log_g[group], drawn.log_g[group[:-1]] + log_best)
    estimates = []
    for column in columns:
        h = {prefix: scale.value(log_h(column, prefix)) for prefix in drawn.parents}
        estimates.append(Cell(column.key, column.symbol, column.in_use, h))
    return Cell("g", "g", used is None, g), Cell("e", scale.e, False, e), estimates


def groups(
    drawn: DrawnNodes, replay: Replay, index: dict[Prefix, int], scale: Scale, shown: Shown
) -> dict[str, list[tuple[int, dict[str, str]]]]:
    """A group's name, its g and its edge change whenever one of its members shows by itself."""
    lit = defaultdict[int, list[tuple[int, bool]]](list)
    for (step, nodes), (until, _) in pairwise([*shown["highlights"], (sys.maxsize, [])]):
        for node, _ in nodes:
            lit[node] += [(step, True), (until, False)]

    def shows(node: int, step: int) -> bool:
        return bool(value_at(shown["states"][node], step, "")) or value_at(lit[node], step, False)

    def texts(group: Prefix, siblings: list[Prefix], step: int) -> dict[str, str]:
        unseen = (prefix for prefix in siblings if not shows(index[prefix], step))
        count, log_sum, log_best = drawn.members(group, unseen)
        above = drawn.log_g[group[:-1]]
        return {
            "name": counted(count, "other"),
            "g": scale.of_group(above + log_sum, above + log_best),
            "edge": scale.of_group(log_sum, log_best),
        }

    def changes(group: Prefix) -> list[tuple[int, dict[str, str]]]:
        siblings = [prefix for prefix in drawn.children[group[:-1]] if prefix in index]
        nodes = (index[prefix] for prefix in siblings)
        steps = {step for node in nodes for step, _ in (*shown["states"][node][:1], *lit[node])}
        return timeline(
            (it, texts(group, siblings, it)) for it in sorted({0, *steps} - {sys.maxsize})
        )

    return {str(index[it]): changes(it) for it in drawn.counts if it[:-1] in replay.others}


def hops(replay: Replay, selection: Selection) -> dict[int, Hop]:
    """By step, the node that was visited before it and the node that it visits."""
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


def arrows(by_step: dict[int, Hop], curves: dict[Hop, Curve], geometry: Geometry) -> list[Arrow]:
    """The arrows between visits. In a large tree they would tangle, so old jumps disappear."""
    jumps = [step for step, (tail, head) in by_step.items() if head[:-1] != tail]
    until = {} if len(geometry.index) <= DRAWN_WHOLE_UP_TO else dict(pairwise(jumps))
    for step in jumps:
        if curves[by_step[step]]["straight"]:  # it may cross nodes, so it shows for one step only
            until[step] = step + 1
    return [
        Arrow(
            kind="visit",
            step=step,
            until=until.get(step),
            ends=[geometry.index[end] for end in hop],
            **curves[hop],
        )
        for step, hop in by_step.items()
    ]


def told_steps(replay: Replay, selection: Selection, stop: int | None) -> list[Step]:
    """The steps that get a frame: those that are drawn and the last, but none after `stop`."""
    steps = [replay.steps[number] for number in selection.steps if number < replay.last]
    steps.append(replay.steps[-1])
    return [step for step in steps if stop is None or step.number <= stop]


def frames(
    replay: Replay, steps: Sequence[Step], index: dict[Prefix, int], labels: Labels
) -> list[Frame]:
    return [_frame(replay, step, index, labels) for step in steps]


def _frame(replay: Replay, step: Step, index: dict[Prefix, int], labels: Labels) -> Frame:
    frontier = [prefix for prefix in step.frontier if prefix in index]
    return {
        "step": step.number,
        "current": index.get(step.cause.prefix) if step.cause else None,
        "clauses": clauses(replay, step, labels),
        "moment": moment(replay, step),
        "nodes": step.nodes,
        "evaluations": step.evaluations,
        "frontier": [index[prefix] for prefix in frontier],
        "frontierSize": step.frontier_size,
        "draws": [step.draws[prefix] for prefix in frontier] if step.draws else [],
        "notes": [
            (labels.scale.words(name), noted(note, labels)) for name, note in step.notes.items()
        ],
    }


def noted(note: Noted, labels: Labels) -> str:
    if note.text:
        return note.text
    value = labels.scale.value(note.log_value)
    return f"{labels.node(note.prefix)} (g = {value})" if note.prefix else value
