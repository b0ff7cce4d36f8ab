"""Which steps and nodes of one or two searches are drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.excerpt import NotRecordedError
from core.methods.bounds import widths
from core.tree import BaseTree, Prefix
from explorer.drawing.replay import Replay

MAX_NODES = 3_200
MAX_STEPS = 3_000
WHOLE_UP_TO = 15


@dataclass(frozen=True)
class Selection:
    """`prefixes` has parents before children. `whole` trees show unreached nodes from the start."""

    steps: list[int]
    prefixes: list[Prefix]
    whole: bool

    @property
    def notice(self) -> str:
        if self.steps[-1] == len(self.steps) - 1:
            return ""
        return (
            f"Too large to draw in full: after step {self.steps[-2]:,} the player skips to the "
            f"last, {self.steps[-1]:,}. The counts and the answer are those of the whole search."
        )


def select(tree: BaseTree, replays: Sequence[Replay], landmarks: Iterable[Prefix]) -> Selection:
    """The first steps, as many as fit, and the last; with the paths to `landmarks` in any case."""
    drawn: dict[Prefix, None] = {}

    def add(prefixes: Iterable[Prefix]) -> None:
        for prefix in prefixes:
            if prefix not in drawn:
                drawn.update(dict.fromkeys(prefix[:level] for level in range(len(prefix) + 1)))

    add(landmarks)
    for replay in replays:
        end = replay.steps[-1]
        add([replay.result.prefix, *end.frontier, *([end.cause.prefix] if end.cause else [])])
    whole = sum(widths(tree, range(tree.depth + 1))) <= WHOLE_UP_TO
    if whole:
        add(_leaves(tree))

    last, steps = max(replay.last for replay in replays), []
    for number in range(min(last, MAX_STEPS) + 1):
        going = [replay.steps[number] for replay in replays if number <= replay.last]
        created = [node.prefix for step in going for node in step.created]
        if len(drawn) + len(created) > MAX_NODES:
            break
        add(created)
        steps.append(number)
    return Selection(steps if steps[-1] == last else [*steps, last], list(drawn), whole)


def _leaves(tree: BaseTree, prefix: Prefix = ()) -> list[Prefix]:
    """Or, in a stored trace, as far down as it knows the tree."""
    try:
        values = range(len(tree.log_edges([prefix])[0]) if len(prefix) < tree.depth else 0)
    except NotRecordedError:
        return [prefix]
    return [leaf for value in values for leaf in _leaves(tree, (*prefix, value))] or [prefix]
