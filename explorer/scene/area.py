"""Probability as area: where a search's mass stands at each step, and the bound that is left."""

import heapq
import math
from bisect import bisect_right
from itertools import accumulate

from core.annotation.annotate import Annotations
from core.annotation.replay import Replay, Story
from core.annotation.selection import Selection
from core.search.run import DECIMALS, exceeds
from core.search.tree import Prefix
from explorer.scene.geometry import Json
from explorer.scene.scale import Scale

KINDS = ("explored", "waiting", "out")

Life = list[tuple[int, str]]
"""From which step a node's mass is of which kind, or "split" among its children."""


def area(replay: Replay, notes: Annotations, selection: Selection, scale: Scale) -> Json:
    """`blocks` has, per drawn node, its left end, its width and its life."""
    # A folded tree would leave holes in the icicle, so it has none.
    prefixes = [] if selection.folded else selection.prefixes
    depth = notes.tree.depth
    best = _best_leaves(replay, depth)
    lives = {p: _life(replay, story, best, depth) for p, story in replay.stories.items()}
    masses, bounds = _masses(replay, lives), _bounds(replay, lives)
    left: dict[Prefix, float] = {(): 0.0}
    for prefix in prefixes[1:]:
        before = sum(map(math.exp, notes.tree.log_edges([prefix[:-1]])[0][: prefix[-1]]))
        left[prefix] = left[prefix[:-1]] + before * math.exp(notes.log_g[prefix[:-1]])
    answer = replay.result.log_probability
    low = min(value for value in (answer, *best) if value > -math.inf) if answer > -math.inf else -1

    def height(log_value: float) -> float | None:
        share = (log_value - low) / (bounds[0] - low) if exceeds(bounds[0], low) else 0.5
        return round(1 - share if scale.costs else share, 4) if log_value > -math.inf else None

    return {
        "blocks": [
            [round(left[p], 6), round(math.exp(notes.log_g[p]), 6), lives.get(p, [])]
            for p in prefixes
        ],
        "answer": {"text": scale.value(answer), "height": height(answer)},
        "frames": [
            {
                "shares": [_percent(masses[kind][step]) for kind in KINDS],
                "bound": {"text": scale.value(bounds[step]), "height": height(bounds[step])},
                "leaf": {"text": scale.value(best[step]), "height": height(best[step])},
            }
            for step in selection.steps
        ],
    }


def _best_leaves(replay: Replay, depth: int) -> list[float]:
    """After each step, the best log g of any leaf created so far."""
    by_step = (
        max((n.log_g for n in step.created if len(n.prefix) == depth), default=-math.inf)
        for step in replay.steps
    )
    return list(accumulate(by_step, max))


def _life(replay: Replay, story: Story, best: list[float], depth: int) -> Life:
    node = story.node
    done = "explored" if len(node.prefix) == depth else "split"
    kinds = {"expanded": done, "pruned": "out"}
    life = [(step, kinds.get(state, "waiting")) for step, state in story.states]
    if replay.method.priority and life[-1][1] == "waiting":
        # Once a better leaf is in the queue, this node's turn will never come.
        e = round(node.log_g + node.log_h, DECIMALS)
        beaten = bisect_right(best, e, key=lambda value: round(value, DECIMALS))
        if beaten <= replay.last or not replay.result.exhausted_budget:
            life.append((max(life[-1][0], min(beaten, replay.last)), "out"))
    return life


def _masses(replay: Replay, lives: dict[Prefix, Life]) -> dict[str, list[float]]:
    changes = {kind: [0.0] * (replay.last + 1) for kind in (*KINDS, "split")}
    for prefix, life in lives.items():
        mass, before = math.exp(replay.stories[prefix].node.log_g), "split"
        for step, kind in life:
            changes[before][step] -= mass
            changes[kind][step] += mass
            before = kind
    return {kind: list(accumulate(changes[kind])) for kind in KINDS}


def _bounds(replay: Replay, lives: dict[Prefix, Life]) -> list[float]:
    """After each step, what no leaf can exceed. Only an admissible h may tighten it."""
    heuristic = replay.method.heuristic
    trusted = heuristic is not None and heuristic.admissible
    waiting: list[tuple[float, float]] = []
    bounds = [0.0]
    for step in replay.steps:
        for node in step.created:
            split = next((at for at, kind in lives[node.prefix] if kind == "split"), math.inf)
            heapq.heappush(waiting, (-(node.log_g + (node.log_h if trusted else 0)), split))
        while waiting and waiting[0][1] <= step.number:
            heapq.heappop(waiting)
        bounds.append(min(bounds[-1], -waiting[0][0]) if waiting else bounds[-1])
    return bounds[1:]


def _percent(share: float) -> str:
    if share < 1e-12 or share > 1 - 1e-12:
        return f"{abs(share):.0%}"
    return "under 0.1%" if share < 0.001 else "over 99.9%" if share > 0.999 else f"{share:.1%}"
