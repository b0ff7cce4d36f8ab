"""What each step shows of the tree. This is decided here, and nowhere else.

The result is a few timelines, so its size follows what changes. The player and the exports only
look things up in them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from core.annotation.annotate import Annotated
from core.annotation.drawn import DrawnNodes
from core.annotation.replay import Replay, Step
from core.searching.prefixes import Prefix
from explorer.scene import meetings
from explorer.scene.pane import told_steps
from explorer.scene.plan import PanePlan
from explorer.scene.timelines import timeline, value_at
from explorer.scene.types import Shown

MOST_MENTIONED = 3
"""A sentence names at most this many of the created nodes, and as many of the pruned ones."""
MOST_OUTLINED = 150

_Worded = list[tuple[Prefix, str]]


@dataclass
class _Emphasis:
    """What one step draws attention to. `types.Shown` explains the parts."""

    focus: Prefix
    caption: str
    highlights: dict[Prefix, str] = field(default_factory=dict)
    paths: _Worded = field(default_factory=list)
    tags: _Worded = field(default_factory=list)
    mentioned: _Worded = field(default_factory=list)


class Showing:
    """One search of a scene. `index` numbers the drawn nodes."""

    def __init__(
        self,
        annotated: Annotated,
        drawn: DrawnNodes,
        index: dict[Prefix, int],
        replay: Replay,
        plan: PanePlan,
    ) -> None:
        self._selection = annotated.selection
        self._drawn = drawn
        self._index = index
        self._replay = replay
        self._plan = plan
        self._states = {prefix: self._states_of(prefix) for prefix in index}
        self._landmarks = [(prefix, tag) for prefix, tag in plan.landmarks if prefix in index]
        self._better = None
        self._better_caption = "the best way" if annotated.tree.outline.graph else "a better leaf"
        self._greedy = None
        if plan.stop is None and annotated.optimum.reached_by(replay.result) is False:
            self._better = annotated.optimum.prefix
        if plan.greedy:
            self._greedy = plan.greedy.prefix

    def timelines(self) -> Shown:
        by_step = list(self._emphases())
        index = self._index

        def numbered(nodes: _Worded) -> list[tuple[int, str]]:
            return [(index[prefix], words) for prefix, words in nodes]

        return {
            "states": list(self._states.values()),
            "flags": self._flags(),
            "focus": timeline((step, (index[it.focus], it.caption)) for step, it in by_step),
            "highlights": timeline(
                (step, numbered(list(it.highlights.items()))) for step, it in by_step
            ),
            "paths": timeline((step, numbered(it.paths)) for step, it in by_step),
            "tags": timeline((step, numbered(it.tags)) for step, it in by_step),
            "mentioned": timeline((step, numbered(it.mentioned)) for step, it in by_step),
        }

    def _states_of(self, prefix: Prefix) -> list[tuple[int, str]]:
        states: list[tuple[int, str]] = list(self._drawn.states(self._replay, prefix))
        if self._plan.stop is not None:
            states = _up_to(states, self._plan.stop)
        if self._selection.whole and not value_at(states, 0, None):
            states.insert(0, (0, "unreached"))
        return states

    def _flags(self) -> dict[str, dict[str, list[tuple[int, bool]]]]:
        flags: dict[str, dict[str, list[tuple[int, bool]]]] = {}
        for name, leaf in (("better", self._better), ("greedy", self._greedy)):
            if leaf is not None:
                flags[name] = {str(self._index[leaf]): [(self._replay.last, True)]}
        for prefix in self._plan.only_here:
            if prefix in self._index:
                dealt_with = timeline(
                    (step, state not in ("queued", "unreached"))
                    for step, state in self._states[prefix]
                )
                flags.setdefault("only", {})[str(self._index[prefix])] = dealt_with
        if self._selection.partial:  # the player gives these to the nodes that it lays out
            flags["more"] = {}
            if self._plan.only_here:
                flags.setdefault("only", {})
        return flags

    def _emphases(self) -> Iterator[tuple[int, _Emphasis]]:
        last = self._replay.last
        previous = None
        for step in told_steps(self._replay, self._selection, self._plan.stop):
            yield step.number, self._emphasis(step, previous, step.number)
            previous = step
        # Beside a longer search the slider goes on, so landmarks may come and go after the end.
        due = self._plan.landmark_step
        if due is not None:
            for number in (due, due + 1):
                if number > last:
                    yield number, self._emphasis(self._replay.steps[last], None, number)

    def _emphasis(self, step: Step, previous: Step | None, slider_step: int) -> _Emphasis:
        finished = step.number == self._replay.last and self._plan.stop is None
        if finished and not self._replay.is_stuck:
            answer = self._replay.result.prefix
            emphasis = _Emphasis(answer, "answer", {answer: "answer"}, [(answer, "answer")])
        else:
            emphasis = self._visit(step, previous)

        if finished and self._plan.landmark_step is None:
            emphasis.tags += self._landmarks
            emphasis.paths += [(prefix, "asked") for prefix, _ in self._landmarks]
        elif slider_step == self._plan.landmark_step:
            emphasis.tags += self._landmarks
        if finished and self._better is not None:
            emphasis.paths.append((self._better, "better"))
            emphasis.mentioned.append((self._better, self._better_caption))
        if finished and self._greedy is not None:
            # The sentence then speaks of greedy's pick, and not of the step.
            emphasis.paths.append((self._greedy, "greedy"))
            emphasis.tags.append((self._greedy, "greedy’s pick"))
        else:
            emphasis.mentioned += self._mentioned(step)

        for end, _ in [*emphasis.paths, *emphasis.tags]:
            self._reveal(end, step.number, emphasis.highlights)
        emphasis.tags = _once_each(emphasis.tags, but=[emphasis.focus])
        tagged = [prefix for prefix, _ in emphasis.tags]
        emphasis.mentioned = _once_each(emphasis.mentioned, but=[emphasis.focus, *tagged])
        return emphasis

    def _visit(self, step: Step, previous: Step | None) -> _Emphasis:
        if step.cause is None:
            return _Emphasis((), "start", self._outline())
        current = step.cause.prefix
        if current not in self._index:  # folded away, at a step that the other pane draws
            return _Emphasis((), "")
        caption = "now visiting"
        if previous and previous.cause and not self._replay.sampling:
            before = previous.cause.prefix
            if before in self._index and current[: len(before)] != before:
                caption = "switched to here"
        return _Emphasis(current, caption, {current: "current"}, [(current, "current")])

    def _outline(self) -> dict[Prefix, str]:
        """Before the first step, a tree shows faintly what it will grow into."""
        selection = self._selection
        is_exercise = self._plan.stop is not None
        if is_exercise or selection.whole or selection.skips or len(self._index) > MOST_OUTLINED:
            return {}
        return {prefix: "unreached" for prefix in self._index if not self._shows(prefix, 0)}

    def _mentioned(self, step: Step) -> _Worded:
        """The nodes in the step's sentence, as far as they show."""
        method = self._replay.method
        named = []
        for dropped, kept in meetings.told(self._replay, step)[: meetings.MOST_TOLD]:
            named += [(dropped.prefix, "merged"), (kept.prefix, "same state")]
        created = sorted(step.created, key=method.rank)
        named += [(node.prefix, "") for node in created[:MOST_MENTIONED]]
        named += [(event.prefix, "") for event in step.pruned[:MOST_MENTIONED]]
        if step.rival and method.priority:
            named.append((step.rival.prefix, "runner-up"))
        return [(prefix, words) for prefix, words in named if self._shows(prefix, step.number)]

    def _shows(self, prefix: Prefix, step: int) -> bool:
        return value_at(self._states.get(prefix, ()), step, None) is not None

    def _reveal(self, prefix: Prefix, step: int, highlights: dict[Prefix, str]) -> None:
        """Shows a node and the way to it, although the search has not been there."""
        while prefix and not self._shows(prefix, step):
            highlights.setdefault(prefix, "unreached")
            prefix = self._drawn.parents[prefix]


def _up_to(states: list[tuple[int, str]], stop: int) -> list[tuple[int, str]]:
    """What the last step dropped stays queued, since that would tell which node comes next."""
    kept = [(step, state) for step, state in states if step <= stop]
    unpruned = [change for change in kept if change not in ((stop, "pruned"), (stop, "merged"))]
    if kept and not unpruned:
        return [(stop, "queued")]
    return unpruned


def _once_each(nodes: _Worded, but: Sequence[Prefix]) -> _Worded:
    """Each node in the place where it first comes, with the first words that it is given."""
    found: dict[Prefix, str] = {}
    for prefix, words in nodes:
        if prefix not in but and not found.get(prefix):
            found[prefix] = words
    return list(found.items())
