"""Which steps and nodes of one or two searches are drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from core.annotation.folding import unfolded
from core.annotation.replay import Replay
from core.heuristics.bounds import children
from core.searching.budget import OutOfBudget
from core.searching.excerpt import NotRecordedError
from core.searching.nodes import best_first
from core.searching.prefixes import Prefix
from core.searching.tree import BaseTree

MOST_DRAWN, MAX_STEPS, MAX_FOLDED_STEPS = 3_200, 3_000, 6_000
DRAWN_WHOLE_UP_TO = 15
MOST_SIBLINGS, UNVISITED_DRAWN = 10, 2


@dataclass(frozen=True)
class Selection:
    steps: list[int]
    parents: dict[Prefix, Prefix]
    """Each drawn node, with the nearest drawn node above it. Parents come before children."""
    covered: list[Prefix]
    """The drawn nodes and those that are folded away between them, again parents first."""
    cut_after: int | None
    """The step after which the picture skips to the last one, if there were too many."""
    whole: bool = False
    """Whether it is the whole tree, so that nodes can show before they are reached."""
    folded_steps: int = 0

    @property
    def folded(self) -> bool:
        return len(self.covered) > len(self.parents)


def select(
    tree: BaseTree, replays: Sequence[Replay], landmarks: Sequence[Prefix], *, compact: bool
) -> Selection:
    """Choose what to draw: as many of the first steps as fit, and the last step.

    The paths to the answers and to `landmarks` are always drawn, and a small tree is drawn whole.
    """
    ends = [*landmarks, *(replay.result.prefix for replay in replays)]
    last_visits = (replay.steps[-1].cause for replay in replays)
    ends += [visit.prefix for visit in last_visits if visit]
    if nodes := _every_node(tree):
        return replace(_plain(replays, [*ends, *sorted(nodes)], set()), whole=True)
    crowd = _crowd(replays)
    if not compact:
        queued = (p for replay in replays for p in replay.steps[-1].frontier if p not in crowd)
        return _plain(replays, [*ends, *queued], crowd)
    last = max(replay.last for replay in replays)
    upto = min(last, MAX_FOLDED_STEPS)
    found = _folded(replays, ends, upto, crowd)
    while len(found.parents) > MOST_DRAWN and upto > 1:
        upto //= 2
        found = _folded(replays, ends, upto, crowd)
    return found


def _crowd(replays: Sequence[Replay]) -> set[Prefix]:
    """The unvisited nodes that have too many siblings to be drawn one by one."""
    crowd: set[Prefix] = set()
    kept: set[Prefix] = set()
    for replay in replays:
        for below in replay.children.values():
            if len(below) > MOST_SIBLINGS:
                nodes = sorted((story.node for story in below), key=best_first)
                kept.update(node.prefix for node in nodes[:UNVISITED_DRAWN])
                crowd.update(node.prefix for node in nodes)
    if not crowd:
        return crowd
    for replay in replays:
        rivals = (step.rival.prefix for step in replay.steps if step.rival)
        kept.update(replay.visited(), rivals if replay.method.priority else ())
    return crowd - kept


def _add(closed: dict[Prefix, None], prefixes: Iterable[Prefix]) -> None:
    """Add these nodes and their ancestors to an ordered set, parents first."""
    for prefix in prefixes:
        level = len(prefix)
        while level >= 0 and prefix[:level] not in closed:
            level -= 1
        closed.update(dict.fromkeys(prefix[:below] for below in range(level + 1, len(prefix) + 1)))


def _plain(replays: Sequence[Replay], ends: list[Prefix], crowd: set[Prefix]) -> Selection:
    drawn: dict[Prefix, None] = {}
    _add(drawn, ends)
    last = max(replay.last for replay in replays)
    steps = [0]
    for number in range(min(last, MAX_STEPS) + 1):
        going = [replay.steps[number] for replay in replays if number <= replay.last]
        created = [n.prefix for step in going for n in step.created if n.prefix not in crowd]
        if len(drawn) + len(created) > MOST_DRAWN:
            break
        _add(drawn, created)
        steps.append(number)
    parents = {prefix: prefix[:-1] for prefix in drawn}
    cut_after = None if steps[-1] == last else steps[-1]
    return Selection(sorted({*steps, last}), parents, list(drawn), cut_after)


def _folded(
    replays: Sequence[Replay], ends: list[Prefix], upto: int, crowd: set[Prefix]
) -> Selection:
    steps = [step for replay in replays for step in replay.steps[1 : upto + 1]]
    reached: dict[Prefix, None] = {}
    _add(reached, [*ends, *(step.cause.prefix for step in steps if step.cause)])
    created = [node.prefix for step in steps for node in step.created if node.prefix not in crowd]
    parents = unfolded(list(reached), created, set(ends))
    last = max(replay.last for replay in replays)
    shown = {step.number for step in steps if step.cause and step.cause.prefix in parents}
    covered = [*reached, *(prefix for prefix in parents if prefix not in reached)]
    numbers = sorted({0, *shown, last})
    cut_after = upto if upto < last else None
    return Selection(numbers, parents, covered, cut_after, folded_steps=upto - len(shown))


def _every_node(tree: BaseTree) -> list[Prefix] | None:
    """All nodes of a small tree, and None for a large one. A stored trace gives those it knows."""
    nodes: list[Prefix] = [()]
    for node in nodes:
        if max(len(nodes), tree.fewest_nodes) > DRAWN_WHOLE_UP_TO:
            return None
        try:
            if not tree.is_leaf(node):
                nodes += children([node], tree.log_edges([node]))
        except (NotRecordedError, OutOfBudget):
            if tree.outline.ends_early:
                return None
    return nodes
