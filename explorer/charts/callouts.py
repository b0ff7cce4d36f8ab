"""Where to put the numbers of a scatter plot's points, so that none covers another."""

import math
from collections.abc import Sequence

Point = tuple[float, float]

CLEARANCE = 19
# Rings of places round a point, by the hours of a clock. Those above and below it come first.
_OFFSETS = [
    (radius * math.sin(hour * math.tau / 12), -radius * math.cos(hour * math.tau / 12))
    for radius in (20, 34, 50, 68)
    for hour in (0, 6, 1, 11, 5, 7, 2, 10, 4, 8, 3, 9)
]


def offsets(points: Sequence[Point], width: float, height: float) -> list[Point]:
    """For each point, the nearest free place inside the plot. All in pixels, y downwards."""
    taken = list(points)
    found = []
    for x, y in points:
        room = {
            (dx, dy): min(math.dist((x + dx, y + dy), other) for other in taken)
            for dx, dy in _OFFSETS
            if 0 < x + dx < width and 0 < y + dy < height
        }
        free = [offset for offset in room if room[offset] >= CLEARANCE]
        dx, dy = free[0] if free else max(room, key=lambda offset: room[offset])
        taken.append((x + dx, y + dy))
        found.append((dx, dy))
    return found
