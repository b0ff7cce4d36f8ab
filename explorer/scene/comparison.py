"""Where two searches of one tree part, and what only one of them visits."""

from dataclasses import dataclass

from core.annotation.replay import Replay
from core.searching.events import Sampled
from core.searching.prefixes import Prefix
from explorer.scene.notation import Labels, counted, listed


@dataclass(frozen=True)
class Comparison:
    parting: int | None
    only: tuple[list[Prefix], list[Prefix]]
    text: str
    rivals: tuple[Prefix | None, ...] = ()
    """The node that each search visits at the step where they part."""


def compare(left: Replay, right: Replay, labels: Labels) -> Comparison:
    a, b = left.visited(), right.visited()
    only = _without(a, b), _without(b, a)
    for number in range(1, max(left.last, right.last) + 1):
        if _move(left, number) != _move(right, number):
            names = labels.telling_apart(_move(replay, number) or () for replay in (left, right))
            moves = (_describe(replay, number, names) for replay in (left, right))
            text = "The searches part at step {:,}: the left {}, the right {}.".format(
                number, *moves
            )
            for side, prefixes in zip(("left", "right"), only, strict=True):
                text += (
                    f" Visited only on the {side}: {_some(prefixes, labels)}." if prefixes else ""
                )
            text += "" if any(only) else " In the end both visit the same nodes."
            return Comparison(number, only, text, (_move(left, number), _move(right, number)))
    return Comparison(
        None, only, "The searches never part: both take the same steps in the same order."
    )


def _without(prefixes: list[Prefix], others: list[Prefix]) -> list[Prefix]:
    excluded = set(others)
    return [prefix for prefix in prefixes if prefix not in excluded]


def _move(replay: Replay, number: int) -> Prefix | None:
    cause = replay.steps[number].cause if number <= replay.last else None
    return cause.prefix if cause else None


def _describe(replay: Replay, number: int, labels: Labels) -> str:
    if (prefix := _move(replay, number)) is None:
        return "has finished"
    verb = "draws leaf" if isinstance(replay.steps[number].cause, Sampled) else "visits node"
    return f"{verb} {labels.node(prefix)}"


def _some(prefixes: list[Prefix], labels: Labels) -> str:
    if len(prefixes) > 3:
        return f"{counted(len(prefixes), 'node')} (◆)"
    names = listed([labels.node(prefix) for prefix in prefixes])
    return f"{'nodes' if prefixes[1:] else 'node'} {names} (◆)"
