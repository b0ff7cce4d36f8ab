"""A whole search in few bytes, from which the player works out any step."""

import base64
import math
import sys
import zlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, TypedDict

from core.annotation.replay import Replay
from core.searching.events import Sampled, Visited
from core.searching.excerpt import Excerpt

DRAW = 0
"""Stands in `whyVisited` for a step that is no visit."""


class PackedLedger(TypedDict):
    """The columns of a `Ledger`, each as `packed` writes it.

    `estimates` has the logarithm of each heuristic by its key, with NaN where it is not known.
    `own` is the key of the one that the search goes by.
    `twins` numbers each node as the search beside this one does. `whyVisited` and `whyPruned` are
    places in `reasons`. `meets` has pairs of nodes, of which the first was merged into the second.
    """

    parents: str
    values: str
    visits: str
    logG: str
    estimates: dict[str, str]
    own: str | None
    earlyLeaves: str
    deadEnds: str
    ruledOut: str
    meets: str
    twins: str
    changedNodes: str
    changedTo: str
    whyPruned: str
    current: str
    whyVisited: str
    selected: str
    again: str
    createdBy: str
    changedBy: str
    nodesBy: str
    evaluationsBy: str
    frontierSizes: str
    reasons: list[str]
    depth: int
    weight: float


def packed(typecode: str, numbers: Iterable[float]) -> str:
    """The typecode of an `array`, and then its little-endian bytes, deflated and in base 64."""
    column: array[Any] = array(typecode, numbers)
    if sys.byteorder == "big":
        column.byteswap()
    return typecode + base64.b64encode(zlib.compress(column, level=1)).decode()


def pack(
    replay: Replay,
    tree: Excerpt,
    depth: int,
    estimates: Mapping[str, Sequence[float]],
    own: str | None,
    twins: Sequence[int],
) -> PackedLedger:
    ledger = replay.ledger
    created = ledger.created
    log_g = [event.log_g for event in created]
    codes = {"": DRAW}
    why_visited = [
        codes.setdefault(cause.reason or "chosen", len(codes)) if type(cause) is Visited else DRAW
        for cause in ledger.causes
    ]
    why_pruned = array("i", [DRAW]) * len(ledger.changed_to)
    for change, reason in ledger.prunings.items():
        why_pruned[change] = codes.setdefault(reason, len(codes))
    zeros = compress(range(len(log_g)), map((-math.inf).__eq__, log_g))
    ruled_out = (node for node in zeros if tree.rules_out(created[node].prefix))
    early = (ledger.numbers[leaf] for leaf in tree.early_leaves if leaf in ledger.numbers)
    dead_ends = filter(tree.is_dead_end, ledger.numbers if tree.outline.graph else ())
    meets = (end for node, (_, other) in ledger.meetings.items() for end in (node, other))
    causes = ledger.causes if ledger.sampling else ()
    return {
        "parents": packed("i", ledger.parents),
        "values": packed("i", [0, *(event.prefix[-1] for event in created[1:])]),
        "visits": packed("i", ledger.visits),
        "logG": packed("d", log_g),
        "estimates": {key: packed("d", column) for key, column in estimates.items()},
        "own": own,
        "earlyLeaves": packed("i", sorted(early)),
        "deadEnds": packed("i", map(ledger.numbers.__getitem__, dead_ends)),
        "ruledOut": packed("i", ruled_out),
        "meets": packed("i", meets),
        "twins": packed("i", twins),
        "changedNodes": packed("i", ledger.changed_nodes),
        "changedTo": packed("B", ledger.changed_to),
        "whyPruned": packed("i", why_pruned),
        "current": packed("i", ledger.current),
        "whyVisited": packed("i", why_visited),
        "selected": packed("i", (it.selected if type(it) is Sampled else 0 for it in causes)),
        "again": packed("B", ledger.again),
        "createdBy": packed("i", ledger.created_by),
        "changedBy": packed("i", ledger.changed_by),
        "nodesBy": packed("i", ledger.nodes_by),
        "evaluationsBy": packed("i", ledger.evaluations_by),
        "frontierSizes": packed("d", ledger.frontier_sizes),
        "reasons": list(codes),
        "depth": depth,
        "weight": replay.method.weight,
    }
