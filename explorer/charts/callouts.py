"""Where to put the numbers of a scatter plot's points, so that none covers another."""

import math
from collections.abc import Sequence

Point = tuple[float, float]

CLEARANCE = 19
_OFFSETS = [
    (radius * math.sin(turn * math.tau / 12), -radius * math.cos(turn * math.tau / 12))
    for radius in (20, 34, 50, 68)
    for turn in (0, 6, 1, 11, 5, 7, 2, 10, 4, 8, 3, 9)
]


def offsets(points: Sequence[Point], width: float, height: float) -> list[Point]:
    """For each point, the nearest free place inside the plot. All in pixels, y downwards."""
    taken, found = list(points), []
    for x, y in points:
        inside = [(dx, dy) for dx, dy in _OFFSETS if 0 < x + dx < width and 0 < y + dy < height]
        room = [min(math.dist((x + dx, y + dy), other) for other in taken) for dx, dy in inside]
        dx, dy = inside[
            next((i for i, r in enumerate(room) if r >= CLEARANCE), room.index(max(room)))
        ]
        taken.append((x + dx, y + dy))
        found.append((dx, dy))
    return found
