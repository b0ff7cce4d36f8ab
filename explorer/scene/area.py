"""The Area tab: how the probability is shared out at each step, and the bound on any leaf."""

import heapq
import math
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from core.annotation.drawn import OTHERS, RULED_OUT, DrawnNodes, is_group
from core.annotation.replay import Replay
from core.annotation.selection import Selection
from core.annotation.story import Story
from core.searching.nodes import DECIMALS, Node, exceeds
from core.searching.prefixes import Prefix
from explorer.scene.scale import Scale
from explorer.scene.types import Area

KINDS = {"explored": "leaves visited", "queued": "queued", "out": "pruned or beaten"}

Life = list[tuple[int, str]]
"""The steps at which a node's probability changes its kind, each with the new kind.

A kind is one of `KINDS`, "split" once the node's children hold it, or "gone" if it is not shown.
"""


def area(replay: Replay, drawn: DrawnNodes, selection: Selection, scale: Scale) -> Area:
    by_step = (max((n.log_g for n in s.created if n.leaf), default=-math.inf) for s in replay.steps)
    best = list(accumulate(by_step, max))
    stories = [*replay.stories.values(), *(s for each in replay.others.values() for s in each)]
    lives = {story: _life(replay, story, best) for story in stories}
    masses = _masses(replay, lives)
    bounds = _bounds(replay, stories)
    kinds = dict(KINDS)
    if replay.sampling:
        kinds["queued"] = "not drawn"
    if not drawn.tree.outline.normalised:
        kinds["ruled-out"] = "ruled out"
    answer = replay.result.log_probability
    low = min(value for value in (answer, *best) if value > -math.inf) if answer > -math.inf else -1

    def level(log_value: float) -> tuple[str, float | None]:
        share = (log_value - low) / (bounds[0] - low) if exceeds(bounds[0], low) else 0.5
        height = round(1 - share if scale.costs else share, 4) if log_value > -math.inf else None
        return scale.value(log_value), height

    def life(prefix: Prefix) -> Life:
        if is_group(prefix):  # a group counts as beaten once its likeliest member is
            below = [
                *replay.children.get(prefix[:-1], ()),
                *replay.others.get(prefix[:-1], ())[-1:],
            ]
            members = (s.node for s in below if s.others or s.node.prefix not in drawn.parents)
            node = min(members, key=replay.method.rank, default=Node(prefix, 0.0))
            return _life(replay, Story(node, drawn.states(replay, prefix)), best)
        if prefix in drawn.barred:
            story = replay.stories.get(prefix)
            return [(story.states[0][0], "ruled-out")] if story else []
        own = lives[replay.stories[prefix]] if prefix in replay.stories else []
        if not prefix or prefix[:-1] not in replay.others:
            return own
        # Until a wide node's child is created, it fares as the others do.
        shared = (change for story in replay.others[prefix[:-1]] for change in lives[story])
        born = own[0][0] if own else math.inf
        return [(step, kind) for step, kind in shared if step < born and kind != "split"] + own

    # A folded tree would leave holes in the icicle, so it has none.
    left = {} if selection.folded else _left_ends(drawn)
    return {
        "kinds": kinds,
        "blocks": [(round(x, 6), round(drawn.mass(p), 6), life(p)) for p, x in left.items()],
        "answer": level(answer),
        "frames": [
            (
                [_percent(masses[kind][step]) for kind in kinds],
                level(bounds[step]),
                level(best[step]),
            )
            for step in selection.steps
        ],
    }


def _left_ends(drawn: DrawnNodes) -> dict[Prefix, float]:
    left: dict[Prefix, float] = {(): 0.0}
    for parent in drawn.parents:
        groups = [(*parent, end) for end in (OTHERS, RULED_OUT) if (*parent, end) in drawn.parents]
        shares = {p: drawn.mass(p) for p in (*drawn.children.get(parent, ()), *groups)}
        if shares and (*parent, OTHERS) not in shares:  # siblings that are not drawn leave a gap
            for value, edge in enumerate(drawn.tree.edges.get(parent, ())):
                shares.setdefault((*parent, value), math.exp(drawn.log_g[parent] + edge))
        x = left[parent]
        barred = sorted(prefix for prefix in shares if prefix in drawn.barred)
        for prefix in sorted(shares):
            if prefix in barred[1:]:  # their probability is known only together: one block
                left[prefix] = left[barred[0]]
            else:
                left[prefix] = x
                x += shares[prefix]
    return {prefix: left[prefix] for prefix in drawn.parents}


def _life(replay: Replay, story: Story, best: list[float]) -> Life:
    """`best` has, after each step, the best log g of any leaf created so far."""
    node = story.node
    unreached = "queued" if replay.sampling else "gone"
    done = "explored" if node.leaf else "split"
    kinds = {"expanded": done, "pruned": "out", "merged": "out", "unreached": unreached}
    life = [(step, kinds.get(state, state)) for step, state in story.states]
    if replay.method.priority and story.state == "queued":
        # Once a better leaf is in the queue, this node's turn will never come.
        e = round(replay.log_e(node.log_g, node.log_h), DECIMALS)
        beaten = bisect_right(best, e, key=lambda value: round(value, DECIMALS))
        if beaten <= replay.last or not replay.result.exhausted_budget:
            life.append((max(life[-1][0], min(beaten, replay.last)), "out"))
    return life


def _masses(replay: Replay, lives: dict[Story, Life]) -> dict[str, list[float]]:
    changes = {kind: [0.0] * (replay.last + 1) for kind in (*KINDS, "split", "gone", "ruled-out")}
    for story, life in lives.items():
        mass = math.exp(story.others.log_mass if story.others else story.node.log_g)
        before = "gone"
        for step, kind in life:
            if kind == "split" and not story.others and story.node.prefix not in replay.children:
                kind = "out"  # visited, and never expanded
            changes[before][step] -= mass
            changes[kind][step] += mass
            before = kind
    found = {kind: list(accumulate(changes[kind])) for kind in KINDS}
    found["ruled-out"] = [1 - sum(shares) for shares in zip(*found.values(), strict=True)]
    return found


def _bounds(replay: Replay, stories: list[Story]) -> list[float]:
    """After each step, a log g that no leaf can exceed. It uses h only if h is a built-in bound."""
    bounds = [0.0]
    born = defaultdict[int, list[Story]](list)
    for story in stories:
        born[story.states[0][0]].append(story)
    unsplit: list[tuple[float, float]] = []
    for number in range(replay.last + 1):
        for story in born[number]:
            node = story.node
            splits = story.others or node.prefix in replay.children
            steps = (step for step, state in story.states if state == "expanded" and splits)
            log_e = node.log_e if replay.bound else node.log_g
            met = None if story.others else replay.meeting(node.prefix)
            gives_way = met[0] if met and not exceeds(node.log_g, met[1].log_g) else math.inf
            heapq.heappush(unsplit, (-log_e, next(steps, gives_way)))
        while unsplit and unsplit[0][1] <= number:
            heapq.heappop(unsplit)
        bounds.append(min(bounds[-1], -unsplit[0][0]) if unsplit else bounds[-1])
    return bounds[1:]


def _percent(share: float) -> str:
    if share < 1e-12 or share > 1 - 1e-12:
        return f"{abs(share):.0%}"
    if share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if share > 0.999 else f"{share:.1%}"
