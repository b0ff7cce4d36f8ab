"""The numbers that a method puts into its nodes with `run.note`. They change from step to step."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from core.annotation.drawn import DrawnNodes
from core.annotation.packing import packed
from core.annotation.replay import Replay
from core.searching.events import NotedAt
from core.searching.prefixes import Prefix
from explorer.scene.geometry import Cell
from explorer.scene.notation import shortened
from explorer.scene.record_types import PackedNotes
from explorer.scene.scale import Scale

MOST_NAMES = 4
LONGEST = 10  # characters, of a name and of a text

_Notes = list[tuple[int, NotedAt]]


def noted_cells(drawn: DrawnNodes, replay: Replay, scale: Scale) -> list[Cell]:
    """A node's cell is empty until the method fills it."""
    cells = []
    for key, name, notes in _named(replay):
        symbol = shortened(name.replace("_", " ").replace("^", " "), LONGEST)
        longest = max((_text(note, scale) for _, note in notes), key=len)
        cells.append(Cell(key, symbol, False, dict.fromkeys(drawn.parents, ""), longest))
    return cells


def noted_timelines(
    replay: Replay, index: dict[Prefix, int], steps: Sequence[int], scale: Scale
) -> dict[str, dict[str, list[tuple[int, str]]]]:
    """By key and by drawn node, its text as these steps show it."""
    found = {}
    for key, _, notes in _named(replay):
        changes = defaultdict[int, dict[int, NotedAt]](dict)
        for step, note in notes:
            if note.prefix in index:
                changes[index[note.prefix]][steps[bisect_left(steps, step)]] = note
        found[key] = {
            str(node): [(step, _text(note, scale)) for step, note in by_step.items()]
            for node, by_step in changes.items()
        }
    return found


def packed_notes(replay: Replay, scale: Scale) -> list[PackedNotes]:
    numbers = replay.ledger.numbers
    return [
        {
            "key": key,
            "nodes": packed("i", (numbers[note.prefix] for _, note in notes)),
            "steps": packed("i", (step for step, _ in notes)),
            "texts": [_text(note, scale) for _, note in notes],
        }
        for key, _, notes in _named(replay)
    ]


def _named(replay: Replay) -> list[tuple[str, str, _Notes]]:
    """Each name's key, the name, and its notes. The keys keep users' text out of style sheets."""
    first = list(replay.ledger.notes_in_nodes.items())[:MOST_NAMES]
    return [(f"note{place}", name, notes) for place, (name, notes) in enumerate(first, start=1)]


def _text(note: NotedAt, scale: Scale) -> str:
    return shortened(note.text, LONGEST) if note.text else scale.value(note.log_value)
