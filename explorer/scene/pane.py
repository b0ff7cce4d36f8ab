"""One search's part of a scene: its numbers, its nodes' states, and a frame per step."""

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
from explorer.scene.types import Arrow, Curve, Frame


def cells(
    drawn: DrawnNodes, replay: Replay, columns: Sequence[Column], scale: Scale
) -> tuple[Cell, Cell, list[Cell]]:
    """The cells for g, e and each heuristic. Without a heuristic, g is marked as in use."""
    used, nodes = next((column for column in columns if column.in_use), None), drawn.parents

    def log_h(column: Column | None, prefix: Prefix) -> float | None:
        if column is None or is_group(prefix) or drawn.tree.is_leaf(prefix):
            return 0.0
        return look.log_h if (look := column.looks.get(prefix)) else None

    def log_e(prefix: Prefix) -> float | None:
        return None if (h := log_h(used, prefix)) is None else replay.log_e(drawn.log_g[prefix], h)

    of_groups = {
        group: scale.of_group(drawn.log_g[group], drawn.log_g[group[:-1]] + log_best)
        for group, log_best in drawn.log_best.items()
    }
    return (
        Cell("g", "g", used is None, {p: scale.value(drawn.log_g[p]) for p in nodes} | of_groups),
        Cell("e", scale.e, False, {p: scale.value(log_e(p)) for p in nodes} | of_groups),
        [
            Cell(c.key, c.symbol, c.in_use, {p: scale.value(log_h(c, p)) for p in nodes})
            for c in columns
        ],
    )


def groups(
    drawn: DrawnNodes, replay: Replay, index: dict[Prefix, int], scale: Scale
) -> dict[str, list[tuple[int, dict[str, str]]]]:
    """A group's name, its g and its edge change as its members are created."""

    def texts(group: Prefix, count: int, log_sum: float, log_best: float) -> dict[str, str]:
        above = drawn.log_g[group[:-1]]
        return {
            "name": counted(count, "other"),
            "g": scale.of_group(above + log_sum, above + log_best),
            "edge": scale.of_group(log_sum, log_best),
        }

    return {
        str(index[group]): [
            (step, texts(group, count, log_sum, log_best))
            for step, count, log_sum, log_best in drawn.shrinking(replay, group)
        ]
        for group in drawn.counts
        if group[:-1] in replay.others
    }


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
    # A straight arrow may cross nodes, so it shows for one step only.
    until |= {step: step + 1 for step in jumps if curves[by_step[step]]["straight"]}
    return [
        Arrow(
            step=step,
            until=until.get(step),
            ends=[geometry.index[end] for end in hop],
            **curves[hop],
        )
        for step, hop in by_step.items()
    ]


def frames(
    replay: Replay, selection: Selection, index: dict[Prefix, int], labels: Labels
) -> list[Frame]:
    def noted(note: Noted) -> str:
        value = labels.scale.value(note.log_value)
        return note.text or (f"{labels.node(note.prefix)} (g = {value})" if note.prefix else value)

    steps = [*(replay.steps[n] for n in selection.steps if n < replay.last), replay.steps[-1]]
    return [
        {
            "step": step.number,
            "current": index.get(step.cause.prefix) if step.cause else None,
            "rival": index.get(step.rival.prefix)
            if step.rival and replay.method.priority
            else None,
            "mentioned": [index[prefix] for prefix in _mentioned(replay, step) if prefix in index],
            "clauses": clauses(replay, step, labels),
            "moment": moment(replay, step),
            "nodes": step.nodes,
            "evaluations": step.evaluations if step is not steps[-1] else replay.result.evaluations,
            "frontier": [index[prefix] for prefix in step.frontier if prefix in index],
            "frontierSize": step.frontier_size,
            "draws": [step.draws[p] for p in step.frontier if p in index and step.draws],
            "notes": [(name, noted(note)) for name, note in step.notes.items()],
        }
        for step in steps
    ]


def _mentioned(replay: Replay, step: Step) -> list[Prefix]:
    """A sentence names at most three of the created nodes, and three of the pruned ones."""
    created = sorted(step.created, key=replay.method.rank)
    prefixes = [node.prefix for node in created[:3]] + [event.prefix for event in step.pruned[:3]]
    return list(dict.fromkeys(prefixes))
