"""Folding runs of forced steps: nodes below which the search only ever took one way."""

from collections import defaultdict
from collections.abc import Sequence

from core.search.prefixes import Prefix

FOLDS_FROM = 33  # labels; in fewer, folding waits to be asked for
SHORTEST_RUN = 3


def unfolded(
    reached: Sequence[Prefix], created: Sequence[Prefix], kept: set[Prefix]
) -> dict[Prefix, Prefix]:
    """The nodes left to draw, each with the nearest such node above it.

    `reached` has parents before children. Forks, their branches' first nodes, dead ends and `kept`
    stay; so do the other `created` children of a node, unless a fold starts there.
    """
    ways = defaultdict[Prefix, list[Prefix]](list)
    for prefix in reached[1:]:
        ways[prefix[:-1]].append(prefix)

    def forced(prefix: Prefix) -> bool:
        # The first step stays, or a search that wastes no node would begin with nothing to see.
        alone = len(prefix) > 1 and len(ways[prefix]) == len(ways[prefix[:-1]]) == 1
        return alone and prefix not in kept

    parents: dict[Prefix, Prefix] = {(): ()}
    starts_fold = set()
    tops: list[Prefix] = [()]
    for top in tops:
        for first in ways[top]:
            run = [first]
            while forced(run[-1]):
                run += ways[run[-1]]
            if len(run) > SHORTEST_RUN:
                parents[run[-1]] = top
                starts_fold.add(top)
            else:
                parents |= {prefix: prefix[:-1] for prefix in run}
            tops.append(run[-1])
    known = set(reached)
    beside = (
        p for p in created if p not in known and p[:-1] in parents and p[:-1] not in starts_fold
    )
    return parents | {prefix: prefix[:-1] for prefix in beside}
