"""Where two searches of one tree part, and what only one of them visits."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.annotation.replay import Replay
from core.searching.prefixes import Prefix
from explorer.scene.notation import Labels, counted, listed

MOST_NAMED = 3


@dataclass(frozen=True)
class Comparison:
    parting: int | None
    only: tuple[list[Prefix], list[Prefix]]
    text: str
    choices: Sequence[tuple[Prefix, str]] = ()
    """The node that each search visits at the step where they part, with its tag."""


def compare(left: Replay, right: Replay, labels: Labels) -> Comparison:
    on_left, on_right = left.visited(), right.visited()
    only = _without(on_left, on_right), _without(on_right, on_left)
    numbers = range(1, max(left.last, right.last) + 1)
    parting = next((n for n in numbers if left.move(n) != right.move(n)), None)
    if parting is None:
        text = "The searches never part: both take the same steps in the same order."
        return Comparison(None, only, text)

    moves = {"left": left.move(parting), "right": right.move(parting)}
    names = labels.telling_apart(move or () for move in moves.values())
    text = (
        f"The searches part at step {parting:,}: the left {_describe(left, parting, names)}, "
        f"the right {_describe(right, parting, names)}."
    )
    if labels.graph:  # both may visit the goal, by different ways
        labels = labels.telling_apart(node for prefixes in only for node in prefixes[:MOST_NAMED])
    for side, prefixes in zip(moves, only, strict=True):
        if prefixes:
            text += f" Visited only on the {side}: {_some(prefixes, labels)}."
    if not any(only):
        text += " In the end both visit the same nodes."
    choices = [(move, f"{side}’s choice") for side, move in moves.items() if move is not None]
    return Comparison(parting, only, text, choices)


def _without(prefixes: list[Prefix], others: list[Prefix]) -> list[Prefix]:
    excluded = set(others)
    return [prefix for prefix in prefixes if prefix not in excluded]


def _describe(replay: Replay, number: int, labels: Labels) -> str:
    prefix = replay.move(number)
    if prefix is None:
        return "has finished"
    verb = labels.scale.words("draws leaf") if replay.ledger.is_draw(number) else "visits node"
    return f"{verb} {labels.node(prefix)}"


def _some(prefixes: list[Prefix], labels: Labels) -> str:
    if len(prefixes) > MOST_NAMED:
        return f"{counted(len(prefixes), 'node')} (◆)"
    names = listed([labels.node(prefix) for prefix in prefixes])
    return f"{'nodes' if prefixes[1:] else 'node'} {names} (◆)"
