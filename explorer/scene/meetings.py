"""Where two paths meet: what is said of it, and the arrow from the dropped node to the other."""

import math
from collections.abc import Iterator, Mapping

from core.annotation.replay import Replay, Step
from core.searching.nodes import Node, exceeds
from explorer.scene.geometry import Geometry
from explorer.scene.notation import Labels
from explorer.scene.routing import ROUTED_UP_TO, Hop, Rectangle
from explorer.scene.types import Arrow, Curve, Point

MOST_TOLD = 1  # with two, a sentence that has pictures takes a third line
BOW, HEAD = 30, 9


def told(replay: Replay, step: Step) -> list[tuple[Node, Node]]:
    """The nodes that a step merges, each with the one that it meets. Any loss comes first."""
    stories = replay.stories
    pairs = [(stories[event.prefix].node, stories[event.meets].node) for event in step.merged]
    return sorted(pairs, key=lambda pair: not exceeds(pair[0].log_g, pair[1].log_g))


def clauses(replay: Replay, step: Step, labels: Labels) -> Iterator[str]:
    pairs = told(replay, step)
    for dropped, kept in pairs[:MOST_TOLD]:
        yield meeting(dropped, kept, labels)
    if more := len(pairs[MOST_TOLD:]):
        yield f"{more:,} more {'is' if more == 1 else 'are'} merged"


def meeting(dropped: Node, kept: Node, labels: Labels) -> str:
    own, other = labels.scale.apart(dropped.log_g, kept.log_g)
    meets = f"{labels.node(dropped.prefix)} (g = {own}) meets {labels.node(kept.prefix)} ({other})"
    if exceeds(dropped.log_g, kept.log_g):
        return f"{meets} too late: it is better, but that state is closed"
    return f"{meets} and {'loses' if exceeds(kept.log_g, dropped.log_g) else 'is no better'}"


def hops(replay: Replay, geometry: Geometry) -> list[tuple[int, Hop]]:
    """Each drawn node that is merged, with the one that it meets, and first the step of that."""
    found = []
    for prefix in geometry.index:
        met = replay.meeting(prefix)
        if met and met[1].prefix in geometry.index:
            found.append((met[0], (prefix, met[1].prefix)))
    return found


def arrows(replay: Replay, geometry: Geometry, curves: Mapping[Hop, Curve]) -> list[Arrow]:
    """`curves` lead round the other nodes. In a tree too large for that, the arrows would tangle,
    so each shows only at its own step.
    """
    found = []
    for step, hop in hops(replay, geometry):
        tail, head = (geometry.boxes[end] for end in hop)
        found.append(
            Arrow(
                kind="meets",
                step=step,
                until=None if len(geometry.index) <= ROUTED_UP_TO else step + 1,
                ends=[geometry.index[end] for end in hop],
                **(_bow(tail, head) if len(hop[0]) == len(hop[1]) else curves[hop]),
            )
        )
    return found


def _bow(tail: Rectangle, head: Rectangle) -> Curve:
    """Between two nodes of one row. A straight arrow to a neighbour would be too short to see."""
    towards = math.copysign(0.3, head.x - tail.x)
    x1, y1 = tail.x + towards * tail.width, tail.y + tail.height / 2
    x2, y2 = head.x - towards * head.width, head.y + head.height / 2
    x, y = (x1 + x2) / 2, max(y1, y2) + BOW
    angle = math.atan2(y - y2, x - x2)
    barbs = [
        (x2 + HEAD * math.cos(angle + t), y2 + HEAD * math.sin(angle + t)) for t in (-0.4, 0.4)
    ]
    return {
        "line": f"M{_at((x1, y1))}Q{_at((x, y))} {_at((x2, y2))}",
        "head": f"M{_at(barbs[0])}L{_at((x2, y2))} {_at(barbs[1])}",
        "straight": False,
    }


def _at(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"
