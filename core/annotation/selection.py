"""Which steps and nodes of one or two searches are drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from core.annotation.folding import unfolded
from core.annotation.replay import Replay, Step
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
    whole: bool = False
    """Whether it is the whole tree, so that nodes can show before they are reached."""
    partial: bool = False
    """Whether the search is too large to lay out, so that only a few of its steps are."""
    folded_steps: int = 0

    @property
    def skips(self) -> bool:
        """Whether some steps are not drawn."""
        return len(self.steps) <= self.steps[-1]

    @property
    def folded(self) -> bool:
        return len(self.covered) > len(self.parents)


def select(
    tree: BaseTree,
    replays: Sequence[Replay],
    landmarks: Sequence[Prefix],
    figure_steps: Sequence[int] | None,
    *,
    compact: bool,
) -> Selection:
    """Choose what to draw: every step if they fit, or else the first, `figure_steps` and the last.

    The paths to the answers and to `landmarks` are always drawn, and a small tree is drawn whole.
    """
    ends = [*landmarks, *(replay.result.prefix for replay in replays)]
    for replay in replays:
        visits = map(replay.move, [replay.last, *(figure_steps or ())[-1:]])
        ends += [prefix for prefix in visits if prefix is not None]
    last = max(replay.last for replay in replays)
    small_tree = _every_node(tree)
    if small_tree:
        ends += sorted(small_tree)
    whole = bool(small_tree)
    folds = compact and not whole
    if last <= (MAX_FOLDED_STEPS if folds else MAX_STEPS):
        every_step = range(last + 1)
        found = (_folded if folds else _plain)(replays, ends, every_step)
        if len(found.parents) <= MOST_DRAWN:
            return replace(found, whole=whole)
    numbers = sorted({0, *(number for number in figure_steps or () if number < last), last})
    if folds and figure_steps is not None:  # the player folds for itself
        return replace(_folded(replays, ends, numbers), partial=True)
    return replace(_plain(replays, ends, numbers), whole=whole, partial=True)


def _steps(replays: Sequence[Replay], numbers: Sequence[int]) -> list[tuple[Replay, Step]]:
    """Step by step, those of each search that is still going."""
    return [(it, it.steps[number]) for number in numbers for it in replays if number <= it.last]


def _rivals(steps: Iterable[tuple[Replay, Step]]) -> list[Prefix]:
    """The runners-up that the sentences of these steps name, and the nodes that meet there."""
    named = []
    for replay, step in steps:
        if step.rival and replay.method.priority:
            named.append(step.rival.prefix)
        named += [end for event in step.merged for end in (event.prefix, event.meets)]
    return named


def _crowd(replays: Sequence[Replay], steps: list[tuple[Replay, Step]]) -> set[Prefix]:
    """The unvisited nodes that have too many siblings to be drawn one by one."""
    crowd: set[Prefix] = set()
    kept = set(_rivals(steps))
    parents = {
        (replay, node.prefix[:-1]) for replay, step in steps for node in step.created if node.prefix
    }
    for replay, parent in parents:
        below = replay.children[parent]
        if len(below) > MOST_SIBLINGS:
            nodes = sorted((story.node for story in below), key=best_first)
            kept.update(node.prefix for node in nodes[:UNVISITED_DRAWN])
            crowd.update(node.prefix for node in nodes)
    return {p for p in crowd - kept if not any(replay.visits(p) for replay in replays)}


def _add(closed: dict[Prefix, None], prefixes: Iterable[Prefix]) -> None:
    """Add these nodes and their ancestors to an ordered set, parents first."""
    for prefix in prefixes:
        level = len(prefix)
        while level >= 0 and prefix[:level] not in closed:
            level -= 1
        closed.update(dict.fromkeys(prefix[:below] for below in range(level + 1, len(prefix) + 1)))


def _plain(replays: Sequence[Replay], ends: list[Prefix], numbers: Sequence[int]) -> Selection:
    steps = _steps(replays, numbers)
    crowd = _crowd(replays, steps)
    drawn: dict[Prefix, None] = {}
    _add(drawn, ends)
    if len(numbers) > numbers[-1]:  # all steps are drawn, so the last queue is listed in full
        _add(drawn, (p for it in replays for p in it.steps[-1].frontier if p not in crowd))
    _add(drawn, (n.prefix for _, step in steps for n in step.created if n.prefix not in crowd))
    _add(drawn, (step.cause.prefix for _, step in steps if step.cause))
    _add(drawn, _rivals(steps))
    return Selection(list(numbers), {prefix: prefix[:-1] for prefix in drawn}, list(drawn))


def _folded(replays: Sequence[Replay], ends: list[Prefix], numbers: Sequence[int]) -> Selection:
    steps = _steps(replays, numbers)
    crowd = _crowd(replays, steps)
    created = [n.prefix for _, step in steps for n in step.created if n.prefix not in crowd]
    stay = set(ends)
    reached: dict[Prefix, None] = {}
    _add(reached, [*ends, *(step.cause.prefix for _, step in steps if step.cause)])
    parents = unfolded(list(reached), created, stay)
    shown = {step.number for _, step in steps if step.cause and step.cause.prefix in parents}
    # The runner-up in a drawn step's sentence is drawn too, even if it branches off inside a fold.
    rivals = _rivals((replay, step) for replay, step in steps if step.number in shown)
    if hidden := [prefix for prefix in rivals if prefix not in parents]:
        _add(reached, hidden)
        parents = unfolded(list(reached), created, {*parents.keys() & reached, *hidden})
    covered = [*reached, *(prefix for prefix in parents if prefix not in reached)]
    drawn_steps = sorted({0, *shown, numbers[-1]})
    return Selection(drawn_steps, parents, covered, folded_steps=len(numbers) - len(drawn_steps))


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
