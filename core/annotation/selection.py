"""Which steps and nodes of one or two searches are drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.annotation.folding import unfolded
from core.annotation.replay import Replay
from core.heuristics.bounds import widths
from core.search.excerpt import NotRecordedError
from core.search.tree import BaseTree, Prefix
from explorer.scene.notation import counted

MOST_DRAWN = 3_200
MAX_STEPS = 3_000
MAX_FOLDED_STEPS = 6_000
DRAWN_WHOLE_UP_TO = 15


@dataclass(frozen=True)
class Selection:
    """`whole` trees show unreached nodes from the start."""

    steps: list[int]
    parents: dict[Prefix, Prefix]
    """Each drawn node, with the nearest drawn one above it; those come first."""
    covered: list[Prefix]
    """The drawn nodes and all that lie above them, in the same kind of order."""
    whole: bool
    cut_after: int | None
    folded_steps: int

    @property
    def prefixes(self) -> list[Prefix]:
        return list(self.parents)

    @property
    def folded(self) -> bool:
        return len(self.covered) > len(self.parents)

    @property
    def notice(self) -> str:
        notices = []
        if self.folded:
            notices.append(f"Folded away: {counted(self.folded_steps, 'forced step')}.")
        if self.cut_after is not None:
            notices.append(
                f"Too large to draw in full: after step {self.cut_after:,} the player skips to "
                f"the last, {self.steps[-1]:,}. The counts and the answer are the whole search’s."
            )
        return " ".join(notices)


def select(
    tree: BaseTree, replays: Sequence[Replay], landmarks: Sequence[Prefix], *, compact: bool = False
) -> Selection:
    """The first steps, as many as fit, and the last; with the paths to `landmarks` in any case."""
    ends = [*landmarks, *(replay.result.prefix for replay in replays)]
    ends += [cause.prefix for replay in replays if (cause := replay.steps[-1].cause)]
    if sum(widths(tree, range(tree.depth + 1))) <= DRAWN_WHOLE_UP_TO:
        return _plain(replays, [*ends, *_leaves(tree)], whole=True)
    if not compact:
        return _plain(replays, [*ends, *(p for r in replays for p in r.steps[-1].frontier)])
    last = max(replay.last for replay in replays)
    upto = min(last, MAX_FOLDED_STEPS)
    while len((found := _folded(replays, ends, upto, last)).parents) > MOST_DRAWN and upto > 1:
        upto //= 2
    return found


def _add(closed: dict[Prefix, None], prefixes: Iterable[Prefix]) -> None:
    """Each node, after those above it."""
    for prefix in prefixes:
        level = len(prefix)
        while level >= 0 and prefix[:level] not in closed:
            level -= 1
        closed.update(dict.fromkeys(prefix[:below] for below in range(level + 1, len(prefix) + 1)))


def _plain(replays: Sequence[Replay], ends: list[Prefix], *, whole: bool = False) -> Selection:
    drawn: dict[Prefix, None] = {}
    _add(drawn, ends)
    last, steps = max(replay.last for replay in replays), [0]
    for number in range(1, min(last, MAX_STEPS) + 1):
        going = [replay.steps[number] for replay in replays if number <= replay.last]
        created = [node.prefix for step in going for node in step.created]
        if len(drawn) + len(created) > MOST_DRAWN:
            break
        _add(drawn, created)
        steps.append(number)
    parents, cut_after = {p: p[:-1] for p in drawn}, None if steps[-1] == last else steps[-1]
    return Selection(sorted({*steps, last}), parents, list(drawn), whole, cut_after, 0)


def _folded(replays: Sequence[Replay], ends: list[Prefix], upto: int, last: int) -> Selection:
    steps = [step for replay in replays for step in replay.steps[1 : upto + 1]]
    reached: dict[Prefix, None] = {}
    _add(reached, [*ends, *(step.cause.prefix for step in steps if step.cause)])
    created = [node.prefix for step in steps for node in step.created]
    parents = unfolded(list(reached), created, set(ends))
    shown = {step.number for step in steps if step.cause and step.cause.prefix in parents}
    covered = [*reached, *(prefix for prefix in parents if prefix not in reached)]
    numbers, cut_after = sorted({0, *shown, last}), upto if upto < last else None
    return Selection(numbers, parents, covered, False, cut_after, upto - len(shown))


def _leaves(tree: BaseTree, prefix: Prefix = ()) -> list[Prefix]:
    """Or, in a stored trace, as far down as it knows the tree."""
    try:
        values = range(len(tree.log_edges([prefix])[0]) if len(prefix) < tree.depth else 0)
    except NotRecordedError:
        return [prefix]
    return [leaf for value in values for leaf in _leaves(tree, (*prefix, value))] or [prefix]
