"""The map of a long search: where its visits went, by level and in a sentence."""

from itertools import accumulate
from operator import itemgetter
from string import ascii_uppercase

from core.annotation.annotate import Annotated
from core.annotation.ledger import NONE, Ledger
from core.annotation.waste import Waste
from core.searching.prefixes import Prefix, spell
from explorer.scene.notation import Labels, counted, listed
from explorer.scene.record_types import Overview

OFFERED_FROM = 50
"""With fewer visits, the tree itself shows where they went."""
FIRST_FROM = 300
MOST_PLACES = 4
_SIDES = "left", "right"

_Place = tuple[Prefix | None, int]
"""The top of a subtree, or None for the answer's path; and the visits that were wasted there."""


def overview(annotated: Annotated, labels: Labels) -> Overview | None:
    visits = [replay.result.nodes for replay in annotated.replays]
    wastes = annotated.waste
    if annotated.selection.whole or max(visits) < OFFERED_FROM:
        return None
    worst = max(range(len(wastes)), key=lambda side: wastes[side].total)
    places = _heaviest(wastes[worst])
    tops = (top for top, _ in places if top is not None)
    letters = dict(zip(tops, ascii_uppercase, strict=False))
    who = "" if len(wastes) == 1 else f" on the {_SIDES[worst]}"
    if annotated.replays[worst].result.exhausted_budget:
        who += " until the budget ran out"
    return {
        "first": annotated.selection.partial or wastes[worst].total >= FIRST_FROM,
        "sentence": _sentence(wastes[worst], visits[worst], places, letters, who, labels),
        "subtrees": [(letter, spell(top)) for top, letter in letters.items()],
        "wasted": [waste.by_level for waste in wastes],
        "shared": _shared(annotated) if len(wastes) == 2 else None,
    }


def _heaviest(waste: Waste) -> list[_Place]:
    """The fewest places that hold most of the waste, or else the largest few."""
    places: list[_Place] = [*waste.subtrees, (None, waste.on_path)]
    largest = sorted(filter(itemgetter(1), places), key=itemgetter(1), reverse=True)[:MOST_PLACES]
    for count, held in enumerate(accumulate(visits for _, visits in largest), start=1):
        if 2 * held > waste.total:
            return largest[:count]
    return largest


def _sentence(
    waste: Waste,
    visits: int,
    places: list[_Place],
    letters: dict[Prefix, str],
    who: str,
    labels: Labels,
) -> str:
    if not waste.total:
        return f"None of the {visits:,} visits{who} was wasted: all lie on the answer’s path."
    labels = labels.telling_apart(letters)
    named = []
    for top, held in places:
        share = _percent(held, waste.total)
        if top is None:
            named.append(f"in returns to the answer’s path ({share})")
        else:
            named.append(f"below {labels.node(top)} ({letters[top]}: {share})")
    is_most = 2 * sum(held for _, held in places) > waste.total
    where = "most of them" if is_most else "and they are spread widely. The most lie"
    was = "was" if waste.total == 1 else "were"
    return (
        f"Of {counted(visits, 'visit')}{who}, {waste.total:,} {was} wasted, {where} "
        f"{listed(named, MOST_PLACES)}."
    )


def _percent(part: int, whole: int) -> str:
    """It never rounds to all or to nothing."""
    percent = round(100 * part / whole)
    if percent == 100 and part < whole:
        return "over 99%"
    return f"{percent}%" if percent else "under 1%"


def _shared(annotated: Annotated) -> tuple[int, int, int]:
    left, right = (_visited(replay.ledger) for replay in annotated.replays)
    pairs = zip(left, annotated.twins[0], strict=True)
    both = sum(1 for visited, twin in pairs if visited and twin != NONE and right[twin])
    return both, sum(left) - both, sum(right) - both


def _visited(ledger: Ledger) -> list[bool]:
    """A draw starts at the root, although it does not count that as a visit."""
    return [True, *map(bool, ledger.visits[1:])]
