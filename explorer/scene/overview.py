"""The map of a long search: where its visits went, by level and in a sentence."""

from itertools import accumulate
from string import ascii_uppercase

from core.annotation.annotate import Annotated
from core.annotation.ledger import NONE, Ledger
from core.annotation.waste import Waste
from core.searching.prefixes import Prefix, spell
from explorer.scene.notation import Labels, counted, listed
from explorer.scene.types import Overview

OFFERED_FROM = 100
"""With fewer visits, the tree itself shows where they went."""
FIRST_FROM = 300
MOST_SUBTREES = 4
_SIDES = "left", "right"


def overview(annotated: Annotated, labels: Labels) -> Overview | None:
    visits = [replay.result.nodes for replay in annotated.replays]
    wastes = annotated.waste
    if annotated.selection.whole or max(visits) < OFFERED_FROM:
        return None
    worst = max(range(len(wastes)), key=lambda side: wastes[side].total)
    subtrees = _heaviest(wastes[worst])
    who = "" if len(wastes) == 1 else f" on the {_SIDES[worst]}"
    return {
        "first": annotated.selection.partial or wastes[worst].total >= FIRST_FROM,
        "sentence": _sentence(wastes[worst], visits[worst], subtrees, who, labels),
        "subtrees": [
            (letter, spell(top))
            for letter, (top, _) in zip(ascii_uppercase, subtrees, strict=False)
        ],
        "wasted": [waste.by_level for waste in wastes],
        "shared": _shared(annotated) if who else None,
    }


def _heaviest(waste: Waste) -> list[tuple[Prefix, int]]:
    """The fewest subtrees that hold most of the waste, or else the largest few."""
    largest = waste.subtrees[:MOST_SUBTREES]
    for count, held in enumerate(accumulate(visits for _, visits in largest), start=1):
        if 2 * held > waste.total:
            return largest[:count]
    return largest


def _sentence(
    waste: Waste, visits: int, subtrees: list[tuple[Prefix, int]], who: str, labels: Labels
) -> str:
    if not waste.total:
        return f"None of the {visits:,} visits{who} was wasted: all lie on the answer’s path."
    was = "was" if waste.total == 1 else "were"
    start = f"Of {counted(visits, 'visit')}{who}, {waste.total:,} {was} wasted"
    if not subtrees:
        return f"{start}, by coming back to nodes on the answer’s path."
    labels = labels.telling_apart(top for top, _ in subtrees)
    named = [
        f"{labels.node(top)} ({letter}: {_percent(held, waste.total)})"
        for letter, (top, held) in zip(ascii_uppercase, subtrees, strict=False)
    ]
    if 2 * sum(held for _, held in subtrees) > waste.total:
        where = "most of them below"
    else:
        where = "and they are spread widely. The most lie below"
    return f"{start}, {where} {listed(named, MOST_SUBTREES)}."


def _percent(part: int, whole: int) -> str:
    """It never rounds to all or to nothing."""
    percent = round(100 * part / whole)
    if percent == 100 and part < whole:
        return "over 99%"
    return f"{percent}%" if percent else "under 1%"


def _shared(annotated: Annotated) -> tuple[int, int, int]:
    left, right = (replay.ledger for replay in annotated.replays)
    pairs = zip(left.visits, annotated.twins[0], strict=True)
    both = sum(1 for visits, twin in pairs if visits and twin != NONE and right.visits[twin])
    return both, _visited(left) - both, _visited(right) - both


def _visited(ledger: Ledger) -> int:
    return len(ledger.visits) - ledger.visits.count(0)
